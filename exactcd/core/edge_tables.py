"""Edge tables, from a file or from pandas: what their columns mean, and their rows as a draft."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, some
from exactcd.core.errors import InputError
from exactcd.core.rows import heading

Roles = Mapping[str, Collection[str]]
"""For each role that a column can have, the headings that announce it, best first."""


_NOUNS = ("node", "actor", "vertex", "id", "name", "label", "nodeid")
_WORDS = (
    *(("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt")),
    *(("source", "destination"), ("origin", "destination"), ("sender", "receiver"), ("ego", "alter")),
)
_ENDS = (
    *_WORDS,
    *((a + noun, b + noun) for a, b in _WORDS for noun in _NOUNS),
    *((noun + a, noun + b) for a, b in _WORDS for noun in _NOUNS),
    *((noun + a, noun + b) for noun in (*_NOUNS, "v", "n", "gene", "protein") for a, b in ("12", "ab")),
    *(("u", "v"), ("i", "j"), ("start", "end")),
)
"""The headings of an edge's two ends, best first."""

NODE_HEADINGS = ("node", "nodes", "nodeid", "actor", "vertex", "id", "name", "nodename", "nodelabel", "label")
LAYER_HEADINGS = ("layer", "layers", "layerid", "layername", "layerlabel", "slice")
EDGE_ROLES: Roles = {
    "source": [source for source, _ in _ENDS],
    "target": [target for _, target in _ENDS],
    "source_layer": ("sourcelayer", "fromlayer", "layerfrom", "layersource", "layer1", "layera"),
    "target_layer": ("targetlayer", "tolayer", "layerto", "layertarget", "layer2", "layerb"),
    "layer": (*LAYER_HEADINGS, "relation", "relationship", "relationtype", "edgetype", "tietype", "type"),
    "directed": ("directed", "dir"),
}

_DIRECTIONS = {"directed": True, "undirected": False}
_FLAGS = {**_DIRECTIONS, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def find_roles(header: Sequence[Any], roles: Roles) -> dict[str, int]:
    """Return the position of the column that has each role.

    >>> find_roles(["To", "Weight", "From"], EDGE_ROLES)
    {'source': 2, 'target': 0}
    """
    places = {heading(name): place for place, name in reversed(list(enumerate(header)))}
    found = {role: next((places[x] for x in names if x in places), None) for role, names in roles.items()}
    return {role: place for role, place in found.items() if place is not None}


def edge_roles(header: Sequence[Any]) -> dict[str, int]:
    """Return `find_roles` for edges. The ends' headings go together: in `from,to,source`, `from` is one."""
    places = {heading(name): place for place, name in enumerate(header)}
    ends = next(((places[a], places[b]) for a, b in _ENDS if a in places and b in places), ())
    return {**find_roles(header, EDGE_ROLES), **dict(zip(("source", "target"), ends, strict=False))}


def add_edge_table(
    draft: Draft,
    columns: Mapping[str, list[Any]],
    lines: list[int],
    origin: str,
    choices: Choices,
    *,
    layer: str = "1",
    semicolons: bool = False,
) -> list[str]:
    """Add a table's rows to a draft, and return its attributes. `layer` names them if no column does."""
    attributes = dict(columns)
    cells = _take_roles(draft, attributes, choices, origin.rpartition(", ")[0])
    for role, column in cells.items():
        if "" in column:
            raise InputError(f"{origin} {lines[column.index('')]}: the {role.replace('_', ' ')} is empty")
    position, labels = draft.position, chain.from_iterable(zip(cells["source"], cells["target"], strict=True))
    ends = [position.setdefault(label, len(position)) for label in labels]
    pairs: list[Any] = list(zip(ends[::2], ends[1::2], strict=True))
    layers: list[Any] = list(
        map(str, cells.get("layer") or cells.get("source_layer") or [layer] * len(pairs))
    )
    directions: list[bool | None] = [None] * len(pairs)
    for index, flag in enumerate(cells.get("directed", ())):
        if str(flag).casefold() not in _FLAGS:
            raise InputError(f"{origin} {lines[index]}: {flag!r} is neither directed nor undirected")
        directions[index] = _FLAGS[str(flag).casefold()]
    for index, other in enumerate(map(str, cells.get("target_layer", ()))):
        for name in (layers[index], other):
            draft.layers.setdefault(name, set())
        if other != layers[index]:
            pairs[index] = ((pairs[index][0], layers[index]), (pairs[index][1], other))
            layers[index], directions[index] = None, False
    draft.add_columns(layers, directions, pairs, lines, attributes, origin, semicolons=semicolons)
    return list(attributes)


def _take_roles(
    draft: Draft, columns: dict[str, list[Any]], choices: Choices, source: str
) -> dict[str, list[Any]]:
    """Remove the columns that say where an edge lies, and return them by role."""
    cells = {}
    if (asked := choices.layer_attribute) is not None:
        alike = [name for name in columns if name.casefold() == asked.casefold()]
        if not alike:
            raise InputError(f"{source} has no column {asked!r}; its columns are {some(columns, 20)}")
        cells["layer"] = columns.pop(alike[0])
    for name in [name for name in columns if heading(name) in ("type", "direction")]:
        if all(str(cell).casefold() in _DIRECTIONS for cell in columns[name]):  # as Gephi writes it
            cells["directed"] = columns.pop(name)
    header = list(columns)
    found = {role: header[at] for role, at in edge_roles(header).items() if role not in cells}
    cells.update({role: columns.pop(name) for role, name in found.items()})
    if renamed := {role: name for role, name in found.items() if name != role}:
        draft.found["columns"] = renamed
    if not {"source", "target"} <= cells.keys():
        raise InputError(
            f"{source} has no source and target columns among {some(header, 20)}; "
            "say what the columns are, such as --columns layer,source,target,weight"
        )
    layer_roles = sorted(role for role in cells if role.endswith("layer"))
    if layer_roles not in ([], ["layer"], ["source_layer", "target_layer"]):
        raise InputError(f"{source} needs one layer column, or both source_layer and target_layer")
    if "layer" in found and heading(found["layer"]) not in LAYER_HEADINGS:
        draft.notes.append(f"The layers are taken from the column {found['layer']!r}.")
    return cells
