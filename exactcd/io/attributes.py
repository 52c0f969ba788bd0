"""`attributes`: a table of node attributes as a similarity layer."""

import os
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from exactcd.core.choices import Choices, listed
from exactcd.core.draft import some
from exactcd.core.edge_tables import NODE_HEADINGS, find_roles
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike
from exactcd.core.graphs import frame_column
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Exact, whole_number
from exactcd.core.rows import Rows, decimal_mark, exact, heading, is_blank, is_number
from exactcd.io.network_json import require_network_path, write
from exactcd.io.networks import load, names_files
from exactcd.io.similarity import METRICS, matching_edges, neighbour_edges
from exactcd.io.source import Source
from exactcd.io.tables import look_alikes, read_table


@dataclass
class _Table:
    keys: dict[str, list[Any]]  # the columns that may hold the nodes, best first
    rows: Rows  # for its attributes, and its way of naming a row
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)


def attributes(
    network: Any,
    table: Any,
    /,
    *,
    similarity: str | None = None,
    neighbours: int | None = None,
    metric: str | None = None,
    pairs: str = "all",
    use: Any = None,
    name: str = "attributes",
    output: PathLike | None = None,
    **reading: Any,
) -> Multiplex:
    """Return the network with one more layer, which joins nodes whose attributes are alike.

    `table` is a file or a pandas table with a row for each node, or a dict from node to its attributes. `use`
    chooses among the attributes. By default an edge's weight is the matching coefficient, over all `pairs`
    or those that are `edges` already. With `neighbours=k`, each node is joined instead to its k nearest by
    `metric`. With `network=None` the table's nodes and the new layer are the whole network.

    >>> colours = {0: ["red", 1], 1: ["red", 2], 2: ["blue", 2], 3: ["blue", 2]}
    >>> attributes("toy:fusion-four-node", colours).layers[-1].edges
    {(0, 1): Fraction(1, 2), (1, 2): Fraction(1, 2), (1, 3): Fraction(1, 2), (2, 3): 1}
    """
    similarity = similarity or ("matching" if neighbours is None else "neighbours")
    require_choice("--similarity", similarity, ("matching", "neighbours"))
    require_choice("--pairs", pairs, ("all", "edges"))
    require_choice("--metric", metric or "cosine", METRICS)
    if similarity == "matching" and (neighbours is not None or metric is not None):
        raise InputError("--neighbours and --metric have no meaning for the matching coefficient")
    if similarity == "neighbours" and (neighbours is None or pairs != "all"):
        raise InputError("nearest neighbours need --neighbours K, and are sought among all pairs")
    if output is not None:
        require_network_path(output)
    text = Choices.of(reading)
    if not names_files(network):  # then these are the table's alone
        reading = {key: value for key, value in reading.items() if key not in ("encoding", "decimal", "case")}
    base = None if network is None else load(network, **{"signed": True, **reading})
    found = _table(table, text.encoding)
    nodes, order = _aligned(found, base)
    names = _used(found.rows, use)
    notes = [*(base.reading.get("notes", ()) if base else ()), *found.notes]
    made = {**found.found, "layer": name, "attributes": names, "similarity": similarity}
    metric = metric or "cosine"
    if similarity == "neighbours" and metric != "matching":
        columns: list[list[Any]] = _numbers(found.rows, names, text.decimal)
    else:
        columns = [_categories(key, found.rows.attributes[key], text, notes) for key in names]
        if blanks := sum(column.count(None) for column in columns):
            notes.append(f"{blanks:,} missing value(s) match nothing.")
    columns = [[column[row] for row in order] for column in columns]
    layers = base.layers if base else ()
    if similarity == "matching":
        joined = sorted(
            {(min(pair), max(pair)) for layer in layers for pair in layer.edges if pair[0] != pair[1]}
        )
        edges = matching_edges(columns, joined if pairs == "edges" else None)
        made["pairs"] = pairs
    else:
        edges, tied = neighbour_edges(columns, whole_number(neighbours, "neighbours", 1), metric)
        made.update(neighbours=int(neighbours or 0), metric=metric)
        notes += [f"{tied:,} node(s) had tied neighbours; the earlier nodes were taken."] * bool(tied)
    notes.append(f"Layer {name!r} compares the attribute(s) {some(names, 12)}.")
    record = dict(base.reading) if base else {}
    record.update(
        layers=[*(layer.name for layer in layers), name],
        similarity_layers=[*record.get("similarity_layers", ()), made],
        notes=notes,
    )
    layer = Layer(name, edges)
    result = Multiplex.from_layers(
        nodes, [*layers, layer], couplings=base.couplings if base else None, reading=record
    )
    if output is not None:
        write(result, output, converted_from=record)
    return result


def _table(table: Any, encoding: str | None) -> _Table:
    if isinstance(table, str | os.PathLike):
        source = Source.open(table, encoding)
        read = read_table(source, {"node": NODE_HEADINGS}, ("node",))
        if read is None:
            raise InputError(f"{table} needs a header with a `node` column and one for each attribute")
        columns = {name: cells for name, cells in zip(read.header, read.columns, strict=True) if name}
        rows = Rows(None, None, source.origin, lines=read.lines, semicolons=read.separator == ";")
        found = _Table({}, rows, read.notes, {"source": str(table), "sha256": source.sha256})
    elif hasattr(table, "iloc") and hasattr(table, "columns"):
        columns = {str(name): frame_column(table[name]) for name in table.columns}
        found = _Table({}, Rows(None, None, "the table, row", lines=table.index.tolist()))
    elif hasattr(table, "items"):
        entries = dict(table.items())
        found = _Table({"node": list(entries)}, Rows(None, None, "the table, node", lines=list(entries)))
        found.rows.describe_with([_record(values) for values in entries.values()])
        return found
    else:
        raise InputError("the attributes must be a file, a pandas table, or a dict from node to attributes")
    while (place := find_roles(list(columns), {"node": NODE_HEADINGS}).get("node")) is not None:
        key = list(columns)[place]
        found.keys[key] = columns[key]
        del columns[key]
    if hasattr(table, "iloc"):
        found.keys["the index"] = table.index.tolist()
    # `label` and `name` may be attributes all the same, if `use` asks for them.
    found.rows.attributes = {**columns, **{key: found.keys[key] for key in found.keys if key != "the index"}}
    return found


def _record(values: Any) -> Mapping[Any, Any]:
    if isinstance(values, Mapping):
        return values
    several = hasattr(values, "__iter__") and not isinstance(values, str)
    return dict(enumerate(values if several else [values], 1))


def _aligned(table: _Table, network: Multiplex | None) -> tuple[list[Hashable], list[int]]:
    """Return the nodes, and each one's row."""
    texts = set() if network is None else set(map(str, network.nodes))
    key = max(table.keys, key=lambda key: len(texts.intersection(map(str, table.keys[key]))))
    table.rows.attributes.pop(key, None)
    row_of: dict[str, int] = {}
    for row, node in enumerate(table.keys[key]):
        if is_blank(node) or row_of.setdefault(str(node), row) != row:
            problem = "the node is empty" if is_blank(node) else f"node {node!r} is listed twice"
            raise InputError(f"{table.rows.where(row)}{problem}")
    nodes = [] if network is None else list(network.nodes)
    if missing := [node for node in nodes if str(node) not in row_of]:
        raise InputError(f"the attribute table has no row for the node(s) {some(missing)}")
    new = [node for node in table.keys[key] if str(node) not in texts]
    if new and network is not None:
        table.notes.append(
            f"{len(new):,} node(s) are only in the attribute table and were added: {some(new)}."
        )
    return nodes + new, [row_of[str(node)] for node in nodes + new]


def _used(rows: Rows, use: Any) -> list[str]:
    if use is None:
        names = [name for name in rows.attributes if heading(name) not in NODE_HEADINGS]
    else:
        spelling = {name.casefold(): name for name in rows.attributes}
        names = [
            name if name in rows.attributes else spelling.get(name.casefold(), name) for name in listed(use)
        ]
    if strays := [name for name in names if name not in rows.attributes]:
        raise InputError(f"there is no attribute {strays[0]!r}; the table has {some(rows.attributes, 20)}")
    if not names or not rows.lines:
        raise InputError(
            "the attribute table has no rows, or no column but the nodes' own; --use names others"
        )
    return names


def _categories(name: str, column: list[Any], choices: Choices, notes: list[str]) -> list[Hashable]:
    """`1`, `01` and `1.0` are one value, as they would be in a spreadsheet."""
    texts = ["" if is_blank(value) or value != value else str(value) for value in column]
    values: dict[str, Hashable] = {text: text or None for text in texts}
    for text in filter(is_number, values):
        with suppress(InputError):
            values[text] = exact(text, choices.decimal or "point")
    if others := look_alikes(values) if choices.case != "keep" else {}:
        other, first = next(iter(others.items()))
        if choices.case == "ignore":
            values.update({other: values[first] for other, first in others.items()})
        else:
            notes.append(f"In {name!r}, {first!r} and {other!r} differ; --case ignore would make them equal.")
    if marks := [text for text in values if text.casefold() in ("na", "n/a", "nan", "null")]:
        notes.append(f"In {name!r}, {marks[0]!r} is a value like any other; leave a missing value empty.")
    return [values[text] for text in texts]


def _numbers(rows: Rows, names: list[str], decimal: str | None) -> list[list[Exact]]:
    decimal = decimal or decimal_mark((rows, rows.attributes[name]) for name in names)
    known: dict[tuple[type, Any], Exact] = {}
    for name in names:
        for row, value in enumerate(rows.attributes[name]):
            try:
                if (type(value), value) not in known:
                    known[type(value), value] = exact(value, decimal)
            except (InputError, TypeError):
                raise InputError(
                    f"{rows.where(row)}attribute {name!r} is {value!r:.40}, but this metric needs "
                    "finite numbers; use --metric matching for categories, or --use to choose attributes"
                ) from None
    return [[known[type(value), value] for value in rows.attributes[name]] for name in names]
