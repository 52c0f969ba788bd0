"""The project's own network file."""

import json
from collections.abc import Hashable
from typing import Any

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, replacing, require_writable
from exactcd.core.multiplex import Multiplex, as_multiplex
from exactcd.core.numbers import as_text
from exactcd.io.source import Source

FORMAT = "exactcd-network/1"
_OWN_KEYS = ("format", "nodes", "layers", "couplings")


def load_json(source: Source) -> Any:
    """Return a file's JSON value. Decimals stay text, so that they are read exactly."""
    try:
        return json.loads(source.decoded(), parse_float=str, parse_constant=str, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"this is not valid JSON ({error.msg})") from None
    except KeyError as error:
        raise InputError(f"{source.path}: an object has the key {error} twice") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{source.path}: a number is too long, or lists are nested too deeply") from None


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in members:
        if key in record:
            raise KeyError(key)
        record[key] = value
    return record


def label_from_json(value: Any, where: str, depth: int = 0) -> Hashable:
    """Return a node's label; JSON writes a tuple as a list."""
    if isinstance(value, list) and depth < 10:
        return tuple(label_from_json(part, where, depth + 1) for part in value)
    if not isinstance(value, str | int):
        raise InputError(f"{where}: a node's label must be text or a whole number, not {str(value)[:40]}")
    return value


def label_to_json(label: Any) -> Any:
    """Return a node's label as a JSON value. One that is not text, a whole number or a tuple becomes text."""
    if isinstance(label, tuple):
        return [label_to_json(part) for part in label]
    return int(label) if hasattr(label, "__index__") else str(label)


def read_json(source: Source, choices: Choices, format: str) -> Draft:
    """Read a file that `write` made, or one typed in its format."""
    return draft_of(load_json(source), str(source.path))


def draft_of(record: Any, name: str) -> Draft:
    """Return the draft of a parsed network file, which messages call `name`."""
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        found = f", not {record['format']!r}" if isinstance(record, dict) and "format" in record else ""
        raise InputError(f'{name} is not a network file: its "format" must be "{FORMAT}"{found}')
    draft = Draft()
    for node in _list(record, "nodes", name):
        label = label_from_json(node, name)
        if label in draft.position:
            raise InputError(f"{name}: two nodes are both called {label!r}")
        draft.node(label)

    def position(node: Any, origin: str, number: int) -> int:
        if type(node) in (str, int) and node in draft.position:
            return draft.position[node]
        label = label_from_json(node, f"{origin} {number}")
        if label not in draft.position:
            raise InputError(f'{origin} {number}: node {label!r} is not in "nodes"')
        return draft.position[label]

    for place, layer in enumerate(_list(record, "layers", name), 1):
        edges = _list(layer, "edges", f"{name}, layer {place}")
        title, directed = str(layer.get("name", place)), layer.get("directed", False)
        if title in draft.layers:
            raise InputError(f"{name}: two layers are both called {title!r}")
        where = f"{name}, layer {title!r},"
        if not isinstance(directed, bool):
            raise InputError(f'{where} "directed" must be true or false')
        rows = draft.rows(title, directed, f"{where} edge")
        declared = _list(layer, "nodes", where[:-1]) if "nodes" in layer else []
        draft.layers[title] = {position(node, f"{where} node", at) for at, node in enumerate(declared, 1)}
        for number, edge in enumerate(edges, 1):
            if not isinstance(edge, list) or len(edge) not in (2, 3):
                raise InputError(f"{rows.origin} {number}: an edge is [node, node] or [node, node, weight]")
            u, v = position(edge[0], rows.origin, number), position(edge[1], rows.origin, number)
            rows.add(u, v, number, _weight(edge[2:]))
    for number, edge in enumerate(_list(record, "couplings", name) if "couplings" in record else [], 1):
        rows = draft.rows(None, False, f"{name}, coupling", simple=True)
        if not isinstance(edge, list) or len(edge) not in (4, 5):
            raise InputError(f"{rows.origin} {number}: a coupling is [node, layer, node, layer, weight]")
        first, second = ((position(edge[at], rows.origin, number), str(edge[at + 1])) for at in (0, 2))
        if first[1] == second[1] or not {first[1], second[1]} <= draft.layers.keys():
            raise InputError(f"{rows.origin} {number}: a coupling must join two of the file's layers")
        rows.add(first, second, number, _weight(edge[4:]))
    return draft


def _weight(rest: list[Any]) -> Any:
    return 1 if not rest else rest[0] if type(rest[0]) is int or rest[0] else json.dumps(rest[0])


def _list(record: Any, key: str, where: str) -> list[Any]:
    if not isinstance(record, dict) or not isinstance(record.get(key), list):
        raise InputError(f'{where} needs a list called "{key}"')
    return record[key]


def network_from_dict(record: Any) -> Multiplex:
    """Return the network that `network_to_dict` describes."""
    nodes, layers, reading, couplings = draft_of(record, "the network").finish(Choices(signed=True))
    return Multiplex.from_layers(nodes, layers, couplings=couplings, reading=reading)


def network_to_dict(network: Any, /, **about: Any) -> dict[str, Any]:
    """Return the contents of a network file. `about` holds free keys, such as `description`."""
    network = as_multiplex(network)
    if taken := [key for key in about if key in _OWN_KEYS]:
        raise InputError(f"the key {taken[0]!r} belongs to the network itself")
    labels, names = [label_to_json(node) for node in network.nodes], network.layer_names
    if len(set(map(repr, labels))) < len(labels):
        raise InputError("two nodes have labels that are the same as text, so they cannot be written")
    layers = [
        {
            "name": layer.name,
            **({"directed": True} if layer.directed else {}),
            **({"nodes": [labels[node] for node in sorted(layer.declared)]} if layer.declared else {}),
            "edges": [[labels[u], labels[v], as_text(weight)] for (u, v), weight in layer.edges.items()],
        }
        for layer in network.layers
    ]
    record = {"format": FORMAT, **about, "nodes": labels, "layers": layers}
    if network.couplings:
        record["couplings"] = [
            [labels[u], names[first], labels[v], names[second], as_text(weight)]
            for ((u, first), (v, second)), weight in network.couplings.items()
        ]
    return record


def write(network: Any, path: PathLike, /, **about: Any) -> None:
    """Write a network as JSON, with free keys such as `description` and `source`. `read` gives it back."""
    require_network_path(path)
    write_json(network_to_dict(network, **about), path)


def require_network_path(path: PathLike) -> None:
    """Refuse a destination for `write`."""
    if not str(path).lower().endswith(".json"):
        raise InputError(f"cannot write {path}: networks are written as JSON, so the name must end in .json")
    require_writable(path)


def write_json(record: dict[str, Any], path: PathLike) -> None:
    """Write an object with one key on each line, and likewise each object in a list."""

    def dumped(value: Any) -> str:
        if isinstance(value, list | tuple) and value and all(isinstance(part, dict) for part in value):
            return "[\n  " + ",\n  ".join(json.dumps(part, default=str) for part in value) + "\n ]"
        return json.dumps(value, default=str)

    members = ",\n".join(f" {json.dumps(key)}: {dumped(value)}" for key, value in record.items())
    with replacing(path) as stream:
        stream.write(f"{{\n{members}\n}}\n")
