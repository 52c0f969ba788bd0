"""Other libraries' graphs, matrices and edge tables as layers.

Objects are known by their attributes, so none of those libraries is imported.
"""

import hashlib
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, Parts, some
from exactcd.core.edge_tables import add_edge_table
from exactcd.core.errors import InputError
from exactcd.core.matrices import add_matrix, is_matrix, plain_values, slices

_FILE_OPTIONS = ("format", "encoding", "variable", "labels", "case")
_NAME_ATTRIBUTES = ("_nx_name", "name", "id")  # from_networkx, igraph itself, and leidenalg's temporal graphs

Edge = tuple[int, int, Mapping[Any, Any]]


def layers_from(source: Any, *, nodes: Iterable[Hashable] | None = None, **options: Any) -> Parts:
    """Return the nodes, the layers, the choices made, and the couplings.

    `source` is a networkx or igraph graph, a NumPy or SciPy matrix, a stack of matrices or a pandas table; or
    a list or dict of these, one for each layer. One graph or table is split by its attribute `layer`.
    `nodes` labels the rows of matrices, and otherwise adds isolated nodes and fixes their order.
    """
    choices = Choices.of({"signed": True, **options})  # in memory, the objective refuses negative weights
    if misplaced := [name for name in _FILE_OPTIONS if getattr(choices, name)]:
        raise InputError(f"{misplaced[0]} is an option for files, but this network is in memory")
    draft = Draft()
    labels = None if nodes is None else _distinct(_plain(nodes), "nodes")
    draft.add_nodes(labels or ())
    if is_matrix(source) and len(source.shape) == 3:
        source = slices(source, draft)
    elif isinstance(source, Iterator | ValuesView):
        source = list(source)
    several = isinstance(source, Mapping | list | tuple)
    named = source.items() if isinstance(source, Mapping) else enumerate(source if several else [source], 1)
    members = {str(name): member for name, member in named}
    if several and len(members) < len(source):
        raise InputError(f"two layers have the same name as text: {some(source, 20)}")
    _require_alignable(members, labels, draft)
    for name, member in members.items():
        if _is_networkx(member) or _is_igraph(member):
            _add_graph(draft, name, member, choices, split=not several)
        elif is_matrix(member):
            add_matrix(draft, name, member, labels, choices)
        elif hasattr(member, "columns") and hasattr(member, "iloc"):
            _add_frame(draft, name, member, choices)
        else:
            hint = "; exactcd.read takes files" * isinstance(member, str | os.PathLike)
            raise InputError(
                f"layer {name!r} is a {type(member).__name__}, not a networkx or igraph graph, "
                f"a NumPy or SciPy matrix, or a pandas table{hint}"
            )
    parts = draft.finish(choices)
    content = (parts.nodes, [list(layer.edges.items()) for layer in parts.layers], parts.couplings)
    parts.reading.update(source="memory", sha256=_digest(content))
    return parts


def _digest(content: Any) -> str | None:
    try:
        return hashlib.sha256(ascii(content).encode()).hexdigest()
    except ValueError:  # Python does not print integers of thousands of digits
        return None


def _is_networkx(source: Any) -> bool:
    return hasattr(source, "is_multigraph") and hasattr(source, "edges")


def _is_igraph(source: Any) -> bool:
    return hasattr(source, "get_edgelist") and hasattr(source, "vs")


def _plain(values: Any) -> list[Any]:
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _distinct(labels: list[Any], what: str) -> list[Any]:
    seen = set()
    for label in labels:
        if label is None or label in seen:
            problem = "one has no name" if label is None else f"two are called {label!r}"
            raise InputError(f"the {what} need distinct names, but {problem}")
        seen.add(label)
    return labels


def _name_attribute(graph: Any) -> str | None:
    return next((name for name in _NAME_ATTRIBUTES if name in graph.vs.attributes()), None)


def graph_nodes(graph: Any) -> list[Hashable]:
    """Return the labels of a networkx or igraph graph's nodes, in its own order."""
    if not _is_igraph(graph):
        return list(graph)
    attribute = _name_attribute(graph)
    return list(range(graph.vcount())) if attribute is None else _distinct(graph.vs[attribute], "vertices")


def _require_alignable(members: Mapping[str, Any], labels: Sequence[Hashable] | None, draft: Draft) -> None:
    """Layers without labels have only their numbers, which must then mean the same in every layer."""
    sizes = {}
    for name, member in members.items():
        if _is_igraph(member) and _name_attribute(member) is None and member.vcount():
            sizes[name] = member.vcount()
        elif is_matrix(member) and labels is None and member.shape:
            sizes[name] = member.shape[0]
    if not sizes or len(members) == 1:
        return
    advice = 'give matrices nodes=[...], and igraph graphs the vertex attribute "name"'
    if len(sizes) < len(members):
        raise InputError(f"layer {next(iter(sizes))!r} has no node labels to align with the others; {advice}")
    if len(set(sizes.values())) > 1:
        raise InputError(
            f"the layers have {some(sizes.values())} nodes and no labels to align them by; {advice}"
        )
    if any(map(_is_igraph, members.values())):
        draft.notes.append("The graphs have no vertex names, so a vertex's number is its label.")


def _add_graph(draft: Draft, name: str, graph: Any, choices: Choices, *, split: bool) -> None:
    labels = graph_nodes(graph)
    if draft.layers and labels and draft.position and draft.position.keys().isdisjoint(labels):
        draft.notes.append(f"Layer {name!r} shares no node with the layers before it.")
    place = [draft.node(label) for label in labels]
    edges: list[Edge]
    if _is_igraph(graph):
        edges = [(place[edge.source], place[edge.target], edge.attributes()) for edge in graph.es]
    else:
        edges = [(draft.position[u], draft.position[v], data) for u, v, data in graph.edges(data=True)]
    attribute = choices.layer_attribute or (
        "layer" if split and any("layer" in e[2] for e in edges) else None
    )
    layers: dict[str, list[Edge]] = {} if attribute else {name: edges}
    for edge in edges if attribute else ():
        if edge[2].get(attribute) is None:
            u, v = (list(draft.position)[end] for end in edge[:2])
            raise InputError(f"edge {u!r}-{v!r} has no attribute {attribute!r} to name its layer")
        layers.setdefault(str(edge[2][attribute]), []).append(edge)
    if attribute:
        # A graph lists its edges node by node, so their order says nothing about the layers' order.
        layers = {key: layers[key] for key in _sorted_names(edge[2][attribute] for edge in edges)}
        draft.notes.append(f"The attribute {attribute!r} gives the layers {some(layers, 12)}, in this order.")
    for key, members in layers.items():
        if key in draft.layers:
            raise InputError(f"two layers are both called {key!r}")
        directed = graph.is_directed()
        rows = draft.rows(key, directed, from_graph=True, optional_weights=True)
        rows.pairs = [(u, v) if directed or u <= v else (v, u) for u, v, _ in members]
        rows.describe_with([data for _, _, data in members])
        rows.attributes.pop(attribute or "", None)
        draft.layers[key] = set() if attribute else set(place)


def _sorted_names(values: Iterable[Any]) -> list[str]:
    names = set(map(str, values))
    try:
        return sorted(names, key=lambda name: (float(name), name))
    except ValueError:
        return sorted(names)


def _add_frame(draft: Draft, name: str, frame: Any, choices: Choices) -> None:
    header = _distinct(_plain(frame.columns), "table's columns")
    if choices.columns is None and len(frame) == len(header) and set(frame.index) == set(header):
        return add_matrix(draft, name, frame.loc[header].to_numpy(), header, choices)
    if choices.columns is not None and len(choices.columns) != len(header):
        raise InputError(f"the table has {len(header)} columns, but columns= names {len(choices.columns)}")
    titled = zip(choices.columns or map(str, header), header, strict=True)
    columns = {title: frame_column(frame[key]) for title, key in titled if title != "-"}
    add_edge_table(draft, columns, frame.index.tolist(), "the table, row", choices, layer=name)
    if not len(frame):
        draft.layers.setdefault(name, set())


def frame_column(series: Any) -> list[Any]:
    """Return a pandas column as Python values, with "" for a missing one."""
    values = plain_values(series.to_numpy()) if series.dtype.kind == "f" else series.tolist()
    return ["" if gap else value for value, gap in zip(values, series.isna().tolist(), strict=True)]
