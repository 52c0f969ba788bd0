"""The `.mpx` files of multinet and uunet."""

import csv
from collections.abc import Iterator

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft
from exactcd.core.rows import heading
from exactcd.io.source import Source, quoted

_SECTIONS = (
    *(
        "version",
        "type",
        "layers",
        "actors",
        "vertices",
        "nodes",
        "edges",
        "intralayeredges",
        "interlayeredges",
    ),
    *("actorattributes", "vertexattributes", "nodeattributes", "edgeattributes"),
)
_DIRECTIONS = {"directed": True, "undirected": False}

Row = tuple[int, list[str]]


def read_mpx(source: Source, choices: Choices, format: str) -> Draft:
    """Read a multiplex or multilayer file. Rows before any section are edges."""
    draft = Draft()
    sections: dict[str, list[Row]] = {name: [] for name in _SECTIONS}
    for section, row in _rows(source):
        sections[section].append(row)
    multilayer = False
    for line, cells in sections["type"]:
        if cells[0].lower() not in ("multiplex", "multilayer"):
            raise source.error(line, f"the type is {cells[0]!r}, not multiplex or multilayer")
        multilayer = cells[0].lower() == "multilayer"
    directed = _layers(source, sections["layers"], draft)
    for line, cells in sections["actors"]:
        draft.node(_filled(source, line, cells, "actor")[0])
    for line, cells in sections["vertices"] + sections["nodes"]:
        actor, layer = _filled(source, line, cells, "actor,layer")
        draft.layers.setdefault(layer, set()).add(draft.node(actor))
    # A row's values are those of its layer's own attributes, and then those of the global ones.
    attributes: dict[frozenset[str], list[str]] = {}
    for line, cells in sections["edgeattributes"]:
        if not 2 <= len(cells) <= 4:
            raise source.error(line, "an edge attribute is `layer,name,type` or `name,type`")
        attributes.setdefault(frozenset(cells[:-2]), []).append(cells[-2])
    layouts = {"edges": multilayer, "intralayeredges": False, "interlayeredges": True}
    names: dict[tuple[str, str], list[str]] = {}
    for section, two_layers in layouts.items():
        for line, cells in sections[section]:
            if two_layers:
                source_actor, first, target_actor, second = _filled(
                    source, line, cells, "actor,layer,actor,layer"
                )
            else:
                source_actor, target_actor, first = _filled(source, line, cells, "actor,actor,layer")
                second = first
            u, v = draft.node(source_actor), draft.node(target_actor)
            if (first, second) not in names:
                own, shared = (attributes.get(frozenset(key), []) for key in ((first, second), ()))
                names[first, second] = own + shared
                for layer in (first, second):
                    draft.layers.setdefault(layer, set())
            values, known = cells[3 + two_layers :], names[first, second]
            if any(values[len(known) :]):
                raise source.error(line, "this edge has more values than #EDGE ATTRIBUTES declares")
            layer_name = first if first == second else None
            rows = draft.rows(
                layer_name, first == second and directed.get(first, False), source.origin, simple=True
            )
            pair = (u, v) if first == second else ((u, first), (v, second))
            rows.add_record(pair, line, dict(zip(known, values, strict=False)))
    return draft


def _rows(source: Source) -> Iterator[tuple[str, Row]]:
    section = "edges"
    for line, raw in enumerate(source.lines, 1):
        text = raw.strip()
        if not text.strip(",") or text.startswith("--"):
            continue
        if text.startswith("#") and heading(text) not in _SECTIONS:
            word, _, rest = text.partition(" ")
            if heading(word) in ("type", "version"):  # older files have `#TYPE multiplex`
                yield heading(word), (line, [rest.strip()])
                continue
            if "," not in text.rstrip(","):
                raise source.error(line, f"cannot read the section {quoted(text)}")
        elif text.startswith("#"):
            section = heading(text)
            continue
        try:
            cells = next(csv.reader([text], skipinitialspace=True)) if '"' in text else text.split(",")
        except csv.Error as error:
            raise source.error(line, str(error)) from None
        while len(cells) > 1 and not cells[-1].strip():
            cells.pop()
        yield section, (line, [cell.strip() for cell in cells])


def _filled(source: Source, line: int, cells: list[str], layout: str) -> list[str]:
    count = layout.count(",") + 1
    if len(cells) < count or "" in cells[:count]:
        raise source.error(line, f"{quoted(source.lines[line - 1])} is not `{layout}`, separated by commas")
    return cells[:count]


def _layers(source: Source, rows: list[Row], draft: Draft) -> dict[str, bool]:
    """Return whether each declared layer is directed."""
    directed = {}
    for line, cells in rows:
        place = next((at for at in (1, 2) if cells[at:] and cells[at].lower() in _DIRECTIONS), None)
        if place is None:
            raise source.error(line, "a layer is declared as `name,DIRECTED` or `name,UNDIRECTED`")
        if cells[0] == cells[place - 1]:
            if cells[0] in directed:
                raise source.error(line, f"layer {cells[0]!r} is declared twice")
            draft.layers.setdefault(cells[0], set())
            directed[cells[0]] = _DIRECTIONS[cells[place].lower()]
        elif _DIRECTIONS[cells[place].lower()]:
            draft.notes.append(f"Line {line}: couplings have no direction, so arcs between layers are edges.")
    return directed
