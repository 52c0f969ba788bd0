"""The `.mpx` files of multinet and uunet."""

from collections.abc import Iterator

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft
from exactcd.core.rows import heading
from exactcd.io.source import Source, quoted
from exactcd.io.tables import split_cells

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
    """Read a multiplex or multilayer file. Without #EDGES, the rows before any section are edges."""
    draft = Draft()
    sections: dict[str, list[Row]] = {name: [] for name in ("opening", *_SECTIONS)}
    separator = max(",;\t", key="".join(source.lines[-200:]).count)
    for section, row in _rows(source, separator):
        sections[section].append(row)
    if not sections["edges"]:
        sections["edges"] = sections.pop("opening")
    for line, cells in sections.get("opening", ()):
        if len(cells) > 2:
            raise source.error(
                line, "this may be an edge or a title; move it under #EDGES, or start it with --"
            )
        draft.notes.append(f"Skipped the title on line {line}, {quoted(source.lines[line - 1])}.")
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
                layer_name,
                first == second and directed.get(first, False),
                source.origin,
                simple=True,
                semicolons=separator == ";",
            )
            pair = (u, v) if first == second else ((u, first), (v, second))
            rows.add_record(pair, line, dict(zip(known, values, strict=False)))
    return draft


def _rows(source: Source, separator: str) -> Iterator[tuple[str, Row]]:
    section = "opening"
    for line, raw in enumerate(source.lines, 1):
        text = raw.strip().rstrip(separator)
        if not text or text.startswith("--"):
            continue
        if text.startswith("#") and separator not in text:
            word, _, rest = text.partition(" ")
            if heading(text) in _SECTIONS:
                section = heading(text)
            elif heading(word) in ("type", "version"):  # older files have `#TYPE multiplex`
                yield heading(word), (line, [rest.strip()])
            else:
                raise source.error(line, f"cannot read the section {quoted(text)}")
            continue
        cells = (
            split_cells(text, separator) if '"' in text else [cell.strip() for cell in text.split(separator)]
        )
        yield section, (line, cells or [""])


def _filled(source: Source, line: int, cells: list[str], layout: str) -> list[str]:
    count = layout.count(",") + 1
    if len(cells) < count or "" in cells[:count]:
        raise source.error(line, f"{quoted(source.lines[line - 1])} is not `{layout}`")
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
