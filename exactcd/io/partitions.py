"""Partition files: CSV with the header `node,community` or `node,layer,community`, and JSON."""

from collections.abc import Hashable, Iterable
from typing import Any

from exactcd.core.draft import some
from exactcd.core.edge_tables import LAYER_HEADINGS, NODE_HEADINGS
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, require_writable
from exactcd.core.partition import Labels
from exactcd.core.result import Result
from exactcd.core.rows import heading
from exactcd.io.network_json import label_from_json, label_to_json, load_json, write_json
from exactcd.io.source import Source
from exactcd.io.tables import read_table, write_table

FORMAT = "exactcd-partition/1"

Assignment = dict[Hashable, Hashable]
"""The community of each node, or of each (node, layer) pair. `Objective.labels` takes it as it is."""

_COMMUNITY_HEADINGS = (
    *("community", "communityid", "communities", "cluster", "clusterid", "cid", "membership"),
    *("module", "partition", "group", "block", "modularityclass", "class"),
)
_ROLES = {"node": NODE_HEADINGS, "layer": LAYER_HEADINGS, "community": _COMMUNITY_HEADINGS}


def read_partition(path: PathLike, *, column: str | None = None, encoding: str | None = None) -> Assignment:
    """Read one partition: that in `column`, or else the `community` column, or else the only one."""
    partitions = _read(Source.open(path, encoding), column, only_one=True)
    if len(partitions) > 1:
        raise InputError(f"{path} has the partitions {some(partitions)}, but only one is wanted here")
    return next(iter(partitions.values()))


def read_partitions(path: PathLike, *, encoding: str | None = None) -> dict[str, Assignment]:
    """Read every partition in a file, by heading: each column besides the node and the layer is one."""
    return _read(Source.open(path, encoding), None, only_one=False)


def _read(source: Source, column: str | None, *, only_one: bool) -> dict[str, Assignment]:
    if source.path.suffix.lower() != ".csv" and source.decoded().lstrip().startswith(("{", "[")):
        return {"community": _from_json(source)}
    table = read_table(source, _ROLES, ("node", "community")) or read_table(source, _ROLES, ("node",))
    if table is None:
        raise InputError(f"{source.path} needs the header node,community or node,layer,community")
    keys = [role for role in ("node", "layer") if role in table.roles]
    others = {
        name: at for at, name in enumerate(table.header) if name and at not in map(table.roles.get, keys)
    }
    # Beside a partition, `name` or `label` describes the node; alone, `label` is the partition.
    places = {name: at for name, at in others.items() if heading(name) not in NODE_HEADINGS} or others
    if column is not None:
        places = {name: at for name, at in others.items() if name.casefold() == column.casefold()}
    elif only_one and "community" in table.roles:
        places = {table.header[table.roles["community"]]: table.roles["community"]}
    if not places:
        raise InputError(f"{source.path} has no column {column or 'community'!r}")
    if not table.lines:
        raise InputError(f"{source.path} has a header but no rows")
    cells = [table.column(role) for role in keys]
    items: list[Any] = cells[0] if len(keys) == 1 else list(zip(*cells, strict=True))
    first_row: dict[Hashable, int] = {}
    for row, item in enumerate(items):
        if first_row.setdefault(item, row) != row:
            raise table.error(row, f"{_name(item)} is listed already (line {table.lines[first_row[item]]})")
    for name, place in places.items():
        if "" in table.columns[place]:
            row = table.columns[place].index("")
            raise table.error(row, f"{_name(items[row])} has nothing in the column {name!r}")
    return {name: dict(zip(items, table.columns[at], strict=True)) for name, at in places.items()}


def _name(item: Any) -> str:
    return f"node {item[0]!r} in layer {item[1]!r}" if isinstance(item, tuple) else f"node {item!r}"


def _from_json(source: Source) -> Assignment:
    """Read what `write_partition` or `solve --json` wrote, a list of communities, or labels by node."""
    record = load_json(source)
    if isinstance(record, dict) and not any(isinstance(value, list | dict) for value in record.values()):
        return record
    if isinstance(record, dict):
        if record.get("format", FORMAT) != FORMAT:
            raise InputError(f"{source.path} has the format {record['format']!r}, not {FORMAT!r}")
        record = record.get("communities")
    if not isinstance(record, list) or not all(isinstance(community, list) for community in record):
        raise InputError(f'{source.path} needs "communities", a list of lists of nodes')
    assignment: Assignment = {}
    for number, community in enumerate(record):
        for member in community:
            item = label_from_json(member, str(source.path))
            if item in assignment:
                raise InputError(f"{source.path} lists {member!r} twice")
            assignment[item] = number
    return assignment


def require_partition_path(path: PathLike) -> None:
    """Refuse a destination for `write_partition`, before long work is spent on the partition."""
    if not str(path).lower().endswith((".csv", ".tsv", ".json")):
        raise InputError(f"cannot write a partition to {path}: the name must end in .csv, .tsv or .json")
    require_writable(path)


def write_partition(
    partition: Result | Iterable[Iterable[Any]], path: PathLike, *, layered: bool = False
) -> None:
    """Write a result, or a list of communities, as CSV, TSV or JSON, according to the file's name.

    `layered` says that the communities hold (node, layer) pairs; a result knows that itself. In a table, a
    result's other optima or runners-up follow as `community_2`, `community_3`, ... JSON holds all of it.
    """
    require_partition_path(path)
    columns: list[Labels]
    if isinstance(partition, Result):
        layered, items = has_copies(partition), partition.items
        rivals = partition.ties.listed if partition.ties else [x for _, x in partition.ranked or ()]
        columns = list(dict.fromkeys([partition.labels, *rivals]))
        communities, record = partition.communities, partition.to_dict()
    else:
        communities, record = [list(community) for community in partition], {}
        items = tuple(item for community in communities for item in community)
        columns = [tuple(number for number, community in enumerate(communities) for _ in community)]
    if str(path).lower().endswith(".json"):
        listed = [[label_to_json(item) for item in community] for community in communities]
        return write_json({"format": FORMAT, **record, "communities": listed}, path)
    keys: list[Any] = list(items) if layered else [(item,) for item in items]
    if len({tuple(map(str, key)) for key in keys}) < len(keys):
        raise InputError(f"cannot write {path}: two nodes are the same as text; write JSON instead")
    header = [
        "node",
        *["layer"] * layered,
        "community",
        *(f"community_{k + 1}" for k in range(1, len(columns))),
    ]
    write_table(path, header, ([*key, *labels] for key, *labels in zip(keys, *columns, strict=True)))


def has_copies(result: Result) -> bool:
    """Return whether a result partitions (node, layer) pairs. A node's own label may be a pair too."""
    return result.parameters.get("objective") == "multilayer"
