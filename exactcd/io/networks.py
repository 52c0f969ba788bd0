"""`read` and `toy`: from what a user names to a multiplex."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, some
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike, bundled
from exactcd.core.multiplex import Multiplex
from exactcd.io.alignment import apply_labels, merged
from exactcd.io.formats import SUFFIXES, read_draft
from exactcd.io.network_json import require_network_path, write
from exactcd.io.source import Source, quoted

Paths = PathLike | Iterable[PathLike] | Mapping[str, PathLike]


def read(path: Paths, **options: Any) -> Multiplex:
    """Read a network. What was chosen in reading is in its `reading`; what is ambiguous is refused.

    `path` is a file or `toy:NAME`. For one file for each layer, give a list of files, a dict from layer name
    to file, a folder, a pattern such as `"wave*.gml"`, or `"a.gml,b.gml"`. The options are `READING_OPTIONS`.

    >>> read("toy:fusion-a", layers="2")
    Multiplex(6 nodes; '2': 5 edges)
    """
    choices = Choices.of(options)
    if isinstance(path, str) and path.startswith("toy:"):
        draft = _one_file(_toy_path(path.removeprefix("toy:")), choices)
        draft.found["source"] = path
    elif isinstance(files := _files(path), dict):
        draft = _layer_files(files, choices)
    elif choices.format == "muxviz-config" or (not choices.format and files.name.endswith("config.txt")):
        draft = _muxviz_config(Source.open(files, choices.encoding), choices)
    else:
        draft = _one_file(files, choices)
    if not draft.position or not draft.layers:
        raise InputError(f"{draft.found['source']} has no {'layers' if draft.position else 'nodes'}")
    nodes, layers, reading, couplings = draft.finish(choices)
    return Multiplex.from_layers(nodes, layers, couplings=couplings, reading=reading)


def load(source: Any, /, **options: Any) -> Multiplex:
    """Return the network that `source` is or names: files, `toy:NAME`, a multiplex, or graphs in memory."""
    if names_files(source):
        return read(source, **options)
    if not isinstance(source, Multiplex):
        return Multiplex(source, **options)
    choices = Choices.of(options)
    if fixed := [name for name in choices.to_dict() if name != "layers"]:
        raise InputError(f"{', '.join(fixed)} can only be set when a network is read")
    return source if choices.layers is None else source.select(choices.layers)


def convert(source: Any, output: PathLike, /, **options: Any) -> Multiplex:
    """Save a network as JSON with the reading options applied, and with a record of them. Return it."""
    require_network_path(output)
    network = load(source, **{"signed": True, **options})
    write(network, output, converted_from=dict(network.reading))
    return network


def toy(name: str) -> Multiplex:
    """Return a bundled network; `toy_names` lists them.

    >>> toy("fusion-four-node")
    Multiplex(4 nodes; '1': 1 edge, '2': 1 edge)
    """
    return read(f"toy:{name}")


def toy_names() -> list[str]:
    """Return the names of the bundled networks."""
    return sorted(path.stem for path in bundled("toy_networks").glob("*.json"))


def names_files(source: Any) -> bool:
    """Return whether `source` is something that `read` takes, and not a network in memory."""
    if isinstance(source, Mapping | list | tuple):
        parts = source.values() if isinstance(source, Mapping) else source
        return bool(parts) and all(isinstance(part, str | os.PathLike) for part in parts)
    return isinstance(source, str | os.PathLike)


def _toy_path(name: str) -> Path:
    require_choice("toy network", name.lower(), toy_names())
    return bundled("toy_networks") / f"{name.lower()}.json"


def _files(path: Any) -> Path | dict[str, Path]:
    """Return the one file that `path` names, or each layer's file."""
    if not isinstance(path, Mapping | str | os.PathLike) and isinstance(path, Iterable):
        path = list(path)
    if not names_files(path):
        raise InputError("read takes a file, or a list or dict of files; Multiplex takes graphs in memory")
    if isinstance(path, Mapping):
        return {str(name): Path(file) for name, file in path.items()}
    if isinstance(path, list):
        paths = [Path(file) for file in path]
    elif os.path.isdir(path):
        paths = _visible(file for file in Path(path).iterdir() if file.suffix.lower() in SUFFIXES)
        if len({SUFFIXES[file.suffix.lower()] for file in paths}) != 1:
            found = (
                f"files of several formats ({some(x.name for x in paths)})" if paths else "no network files"
            )
            raise InputError(f"the folder {path} has {found}; name the files, as in a.gml,b.gml")
    elif os.path.exists(path):
        return Path(path)
    else:
        paths = []
        for part in os.fspath(path).split(","):
            matches = [part] if os.path.exists(part) else glob.glob(part)
            paths += _visible(map(Path, matches)) or [Path(part)]
    if len(paths) == 1:
        return paths[0]
    for name in (lambda file: file.stem, str):
        if len(files := {name(file): file for file in paths}) == len(paths):
            return files
    raise InputError(f"a file is named twice in {some(map(str, paths))}")


def _visible(paths: Iterable[Path]) -> list[Path]:
    """Leave out dotfiles, such as the companions that macOS adds, and put `wave2` before `wave10`."""
    return sorted(
        (path for path in paths if not path.name.startswith(".")),
        key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(30), str(path)),
    )


def _one_file(path: Path, choices: Choices) -> Draft:
    draft = read_draft(Source.open(path, choices.encoding), choices)
    apply_labels([draft], choices)
    return draft


def _layer_files(files: Mapping[str, Path], choices: Choices) -> Draft:
    drafts = {name: read_draft(Source.open(file, choices.encoding), choices) for name, file in files.items()}
    apply_labels(list(drafts.values()), choices)
    whole = merged(drafts)
    parts = whole.found["files"]
    whole.found.update(
        source=",".join(part["source"] for part in parts),
        format=",".join(dict.fromkeys(part["format"] for part in parts)),
        sha256=hashlib.sha256("".join(part["sha256"] for part in parts).encode()).hexdigest(),
        labels=parts[0].pop("labels"),
    )
    whole.notes.append(f"The files give the layers {some(whole.layers, 12)}, in this order.")
    return whole


def _muxviz_config(source: Source, choices: Choices) -> Draft:
    """Read rows of `edge list;layer label;node table`, whose paths are often those of another machine."""
    from exactcd.io.edge_lists import read_id_table

    def beside(written: str, line: int) -> Path:
        for path in (source.path.parent / written, source.path.parent / PureWindowsPath(written).name):
            if os.path.isfile(path):
                return path
        raise source.error(line, f"{quoted(written)} is not there, nor beside this file")

    files: dict[str, Path] = {}
    tables: dict[Path, int] = {}
    for line, text in enumerate(source.lines, 1):
        edges, label, table, *_ = [cell.strip() for cell in f"{text};;".split(";")]
        if edges or label or table:
            if (name := label or str(len(files) + 1)) in files:
                raise source.error(line, f"two layers are both called {name!r}")
            files[name] = beside(edges, line)
            if table:
                tables.setdefault(beside(table, line), line)
    if not files:
        raise InputError(f"{source.path} is empty")
    draft = _layer_files(files, replace(choices, format="edgelist"))
    draft.notes.append(f"The layers were read from {some(map(str, files.values()))}.")
    for path in tables:
        labels = read_id_table(Source.open(path, choices.encoding), draft)
        if strays := [key for key in draft.position if key not in labels]:
            raise source.error(tables[path], f"node {strays[0]} has edges but is not in {path.name}")
        draft.reorder(labels)
        draft.names = {key: label for key, label in labels.items() if label}
    draft.found.update(source=str(source.path), format="muxviz-config")
    apply_labels([draft], choices)
    return draft
