"""Edge tables with a header, plain edge lists, and muxViz's lists with their node and layer tables."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, some
from exactcd.core.edge_tables import EDGE_ROLES, add_edge_table, edge_roles
from exactcd.core.errors import InputError
from exactcd.core.rows import WEIGHT_NAMES, Rows, heading, is_number
from exactcd.io.source import Source, is_count, quoted, words
from exactcd.io.tables import Table, look_alikes, read_bare_table, read_table

LAYOUTS = {
    "edgelist": ("source", "target", "weight"),
    "muxviz": ("layer", "source", "target", "weight"),
    "muxviz-extended": ("source", "source_layer", "target", "target_layer", "weight"),
}
"""The columns of each format that has no header. The weight may be left out."""

_PRINTED_EDGE = re.compile(r"(\S+) (\S+) \{(.*)\}")
_PRINTED_ATTRIBUTE = re.compile(r"'([^']+)': ('[^']*'|[^,]*)")


def read_edges(source: Source, choices: Choices, format: str) -> Draft:
    """Read a table of edges. Its header, the options or its shape say what the columns are."""
    draft = Draft()
    if choices.columns:
        table = _named_table(source, choices.columns)
    elif (printed := _networkx_list(source)) is not None:
        table, format = printed, "edgelist"
    elif (headed := read_table(source, EDGE_ROLES, ("source", "target"))) is not None:
        table, format = headed, "muxviz" if format == "edges" else format
    else:
        table = read_bare_table(source)
        format = format if format in LAYOUTS else _layout(table, format, draft)
        if len(LAYOUTS[format]) - len(table.columns) not in (0, 1):
            layout = " ".join(LAYOUTS[format])
            raise table.error(0, f"there are {len(table.columns)} cells, but {format} rows are `{layout}`")
        table.header = list(LAYOUTS[format][: len(table.columns)])
    if not table.lines:
        raise InputError(f"{source.path} has a header but no edges")
    draft.found["format"] = format if format in LAYOUTS else "csv"
    draft.found["separator"] = {" ": "white space", "\t": "tab"}.get(table.separator, table.separator)
    draft.notes += table.notes
    roles = edge_roles(table.header)
    nodes = [table.columns[roles[role]] for role in ("source", "target") if role in roles]
    layers = [table.columns[place] for role, place in roles.items() if role.endswith("layer")]
    for kind, labelled in (("node", nodes), ("layer", layers)):
        labels = _distinct_labels(table, labelled, kind, choices, draft)
        if format.startswith("muxviz"):
            _apply_table(table, labelled, kind, _in_order(labels), choices, draft)
    names = [name or f"column {place}" for place, name in enumerate(table.header, 1)]
    if not table.header[0] and not choices.columns:
        names[0] = ""  # the row numbers that pandas and R write
    columns = dict(zip(names, table.columns, strict=True))
    others = add_edge_table(
        draft, columns, table.lines, source.origin, choices, semicolons=table.separator == ";"
    )
    weights = WEIGHT_NAMES.union(map(heading, choices.weight or ()), [""])
    if unused := [name for name in others if heading(name) not in weights]:
        draft.notes.append(f"The column(s) {some(unused)} were not used.")
    if (
        all(map(is_count, draft.layers))
        and list(draft.layers) != _in_order(draft.layers)
        and not choices.layers
    ):
        draft.notes.append(f"The layers keep the file's order, {some(draft.layers)}; --layers sets another.")
    return draft


def _named_table(source: Source, names: Sequence[str]) -> Table:
    """Apply `--columns`, in which `-` skips a column and a last `header` skips the file's own first row."""
    has_header = names[-1] == "header"
    names = names[: len(names) - has_header]
    table = read_bare_table(source, skip_header=has_header)
    if (
        table.lines
        and {"source", "target"} <= edge_roles([x[0] for x in table.columns if len(x[0]) > 1]).keys()
    ):
        table = read_bare_table(source, skip_header=True)
    if not table.lines:
        return table
    if len(names) != len(table.columns):
        raise table.error(0, f"there are {len(table.columns)} cells, but --columns names {len(names)}")
    kept = [place for place, name in enumerate(names) if name not in ("", "-")]
    if len({heading(names[place]) for place in kept}) < max(2, len(kept)):
        raise InputError("--columns needs source and target, and no name twice")
    table.header, table.columns = [names[at] for at in kept], [table.columns[at] for at in kept]
    return table


def _networkx_list(source: Source) -> Table | None:
    """Return the table in lines such as `a b {'weight': 2}`, which `networkx.write_edgelist` writes."""
    ends: list[str] = []
    rows = Rows(None, None)
    for line, text in enumerate(map(str.strip, source.lines), 1):
        if (match := _PRINTED_EDGE.fullmatch(text)) is None:
            if not text or text.startswith("#"):
                continue
            if not ends:
                return None
            raise source.error(line, f"{quoted(text)} is not `node node {{attributes}}`")
        ends += match[1], match[2]
        rows.add_record((0, 0), line, {key: x.strip("' ") for key, x in _PRINTED_ATTRIBUTE.findall(match[3])})
    attributes = {name: [x or "" for x in column] for name, column in rows.attributes.items()}
    columns = {**attributes, "source": ends[::2], "target": ends[1::2]}
    return Table(source, list(columns), list(columns.values()), rows.lines, " ") if ends else None


def _layout(table: Table, format: str, draft: Draft) -> str:
    """Return the format of a table without a header, where its shape allows only one."""
    columns, width = table.columns, len(table.columns)
    numbers = all(is_number(column[0]) for column in columns)
    if width == 2 and (numbers or format == "edges"):
        return "edgelist"
    if format == "edges" or (numbers and table.separator == " "):
        if width == 5:
            return "muxviz-extended"
        if width == 4 and _may_be_extended(table):
            raise table.error(
                0,
                "four columns may be `layer node node weight` (--format muxviz) or "
                "`node layer node layer` (--format muxviz-extended), and these rows fit both",
            )
        if width == 4:
            return "muxviz"
        if width == 3 and not any(map(is_number, columns[2])):
            draft.notes.append("The rows were read as `layer node node`.")
            return "muxviz"
        if width == 3:
            raise table.error(
                0,
                "three columns may be `node node weight` (--format edgelist) or "
                "`layer node node` (--format muxviz)",
            )
    example = ",".join({2: ("source", "target"), 3: LAYOUTS["edgelist"]}.get(width, LAYOUTS["muxviz"]))
    raise table.error(
        0,
        f"{quoted(table.source.lines[table.lines[0] - 1])} is not a header with source and target columns. "
        f"Add one, or say what the columns are: --columns {example} if this line is an edge, or "
        f"--columns {example},header if it is not",
    )


def _may_be_extended(table: Table) -> bool:
    """Whether nearly every row, read as `node layer node layer`, stays in a layer or at a node."""
    first, second, third, fourth = table.columns
    if len({a for a, b in zip(second, fourth, strict=True) if a == b}) < 2:
        return False
    fitting = sum(a == b or u == v for u, a, v, b in zip(first, second, third, fourth, strict=True))
    return 4 * fitting > 3 * len(first)


def _distinct_labels(
    table: Table, columns: list[list[str]], kind: str, choices: Choices, draft: Draft
) -> list[str]:
    """Return the labels in order, after dealing with those that differ only in letter case, or as little."""
    labels = dict.fromkeys(chain.from_iterable(zip(*columns, strict=True)))
    if choices.case == "keep" or not (others := look_alikes(labels)):
        return list(labels)
    joined = others if choices.case == "ignore" else look_alikes(labels, exactly=True)
    if joined:
        for column in columns:
            column[:] = [joined.get(label, label) for label in column]
        other, first = next(iter(joined.items()))
        draft.notes.append(f"{len(joined)} {kind} label(s) were respelt, such as {other!r} as {first!r}.")
    if other := next((label for label in others if label not in joined), ""):
        row = _first_row(columns, other)
        clash = f"the {kind}s {others[other]!r} and {other!r} differ only in letter case or form"
        if kind == "layer":
            raise table.error(row, f"{clash}; use --case ignore to join them, or --case keep")
        draft.notes.append(f"Line {table.lines[row]}: {clash}. They stay apart; --case ignore joins them.")
    return [label for label in labels if label not in joined]


def _first_row(columns: list[list[str]], label: str) -> int:
    return min(column.index(label) for column in columns if label in column)


def _in_order(ids: Iterable[str]) -> list[str]:
    """Numbers are muxViz's order of nodes and layers. Other ids keep the order of the file."""
    listed = list(ids)
    return sorted(listed, key=int) if all(map(is_count, listed)) else listed


def _apply_table(
    table: Table, columns: list[list[str]], kind: str, ids: list[str], choices: Choices, draft: Draft
) -> None:
    """Add the nodes or the layers, with the order and labels of their table beside a muxViz file."""
    labels: dict[str, str] = {}
    if (path := _table_beside(table.source.path, kind)) and any(map(is_count, ids)):
        labels = read_id_table(Source.open(path, choices.encoding), draft)
        if strays := [key for key in ids if key not in labels]:
            raise table.error(_first_row(columns, strays[0]), f"{kind} {strays[0]} is not in {path.name}")
        ids = list(labels)
    if kind == "node":
        draft.add_nodes(ids)
        draft.names = {key: label for key, label in labels.items() if label}
        return
    if len(set(labels.values()) - {""}) == len(ids) and choices.labels != "ids":
        for column in columns:
            column[:] = [labels[key] for key in column]
        ids, draft.layer_ids = list(labels.values()), labels
    draft.layers = {name: set() for name in ids}


def _table_beside(path: Path, kind: str) -> Path | None:
    stems = dict.fromkeys([path.stem, re.sub(r"(?i)[_-](multiplex|extended|edges)$", "", path.stem)])
    beside = (path.with_name(f"{stem}_{kind}s.txt") for stem in stems)
    return next((candidate for candidate in beside if candidate.is_file()), None)


def read_id_table(source: Source, draft: Draft) -> dict[str, str]:
    """Return the label of each id in a muxViz table. It is "" unless a heading announces labels."""
    draft.found.setdefault("tables", {})[source.path.name] = source.sha256
    labels: dict[str, str] = {}
    header: list[str] = []
    for line, text in enumerate(source.lines, 1):
        marks = [mark for mark in "\t;," if re.match(rf"\w+{mark}", text)]
        cells = [cell.strip(' "\r\n') for cell in text.split(marks[0])] if marks else words(text)
        if not any(cells) or text.startswith("#"):
            continue
        if not is_count(cells[0]):
            if labels:
                raise source.error(line, f"{quoted(text)} does not start with a number")
            header = [heading(cell) for cell in cells]
            continue
        if cells[0] in labels:
            raise source.error(line, f"id {cells[0]} is listed twice")
        place = next((at for at, name in enumerate(header) if name in ("nodelabel", "layerlabel")), None)
        # A label may hold spaces, so it takes the cells that the other columns leave.
        spare = max(0, len(cells) - len(header))
        labels[cells[0]] = "" if place is None else " ".join(cells[place : place + spare + 1]).strip()
    return labels
