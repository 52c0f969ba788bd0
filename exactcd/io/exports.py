"""A result's partition in the shapes that other libraries use."""

from collections.abc import Hashable, Mapping
from itertools import count
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.graphs import graph_nodes
from exactcd.core.multiplex import Multiplex
from exactcd.core.result import Result
from exactcd.io.partitions import has_copies


def to_networkx(result: Result) -> list[set[Any]] | dict[str, list[set[Any]]]:
    """Return a list of sets of nodes; for the multilayer objective, such a list for each layer.

    >>> import exactcd as cd
    >>> to_networkx(cd.solve("toy:fusion-four-node"))
    [{0, 1}, {2, 3}]
    """
    if not has_copies(result):
        return [set(community) for community in result.communities]
    layers: dict[str, list[set[Any]]] = {}
    for name, labels in _by_layer(result).items():
        communities: dict[int, set[Any]] = {}
        for node, label in labels.items():
            communities.setdefault(label, set()).add(node)
        layers[name] = list(communities.values())
    return layers


def to_leidenalg(result: Result, graphs: Any = None) -> list[int] | list[list[int]]:
    """Return a membership list; for the multilayer objective, one for each layer.

    The order is the network's. Pass the igraph graph (for multilayer, a list or dict of one for each layer)
    to get its own order of vertices instead.

    >>> import exactcd as cd
    >>> to_leidenalg(cd.solve("toy:fusion-four-node"))
    [0, 0, 1, 1]
    """
    if not has_copies(result):
        return _ordered(dict(zip(result.items, result.labels, strict=True)), graphs)
    layers = _by_layer(result)
    if graphs is None:
        graphs = [None] * len(layers)
    elif isinstance(graphs, Mapping):
        named = {str(name): graph for name, graph in graphs.items()}
        graphs = [named[name] for name in layers if name in named]
    if not isinstance(graphs, list | tuple) or len(graphs) != len(layers):
        raise InputError(f"give one graph for each of the layers {', '.join(map(repr, layers))}")
    return [_ordered(labels, graph) for labels, graph in zip(layers.values(), graphs, strict=True)]


def to_genlouvain(result: Result, network: Multiplex | None = None) -> list[list[int]]:
    """Return GenLouvain's S: labels from 1, with a row for each node and a column for each layer.

    Under the fusion objectives there is one column. GenLouvain has every node in every layer, so a result
    with `presence="active"` needs its `network`, and each absent copy gets a label of its own.

    >>> import exactcd as cd
    >>> to_genlouvain(cd.solve("toy:fusion-four-node"))
    [[1], [1], [2], [2]]
    """
    if not has_copies(result):
        return [[label + 1] for label in result.labels]
    layers = _by_layer(result)
    if network is not None:
        nodes, names = list(network.nodes), list(network.layer_names)
        if not all(
            name in names and labels.keys() <= network.position.keys() for name, labels in layers.items()
        ):
            raise InputError("the result does not belong to this network")
    elif result.parameters.get("presence") == "active":
        raise InputError("with presence='active', to_genlouvain needs the network to place the absent copies")
    else:
        nodes, names = list(next(iter(layers.values()))), list(layers)
    unused = count(max(result.labels) + 1)
    return [
        [(layers[name][node] if node in layers.get(name, ()) else next(unused)) + 1 for name in names]
        for node in nodes
    ]


def _by_layer(result: Result) -> dict[str, dict[Hashable, int]]:
    # Under presence="active" a layer may have no copy at all, and it must still take its place.
    names = result.reading.get("layers", ()) if result.parameters.get("presence") == "active" else ()
    layers: dict[str, dict[Hashable, int]] = {name: {} for name in names}
    copies: tuple[Any, ...] = result.items
    for (node, name), label in zip(copies, result.labels, strict=True):
        layers.setdefault(name, {})[node] = label
    return layers


def _ordered(labels: dict[Hashable, int], graph: Any) -> list[int]:
    if graph is None:
        return list(labels.values())
    as_text = {str(node): label for node, label in labels.items()}
    nodes = graph_nodes(graph)
    if strays := [node for node in nodes if node not in labels and str(node) not in as_text]:
        raise InputError(f"the graph has the vertex {strays[0]!r}, which the result lacks")
    return [labels[node] if node in labels else as_text[str(node)] for node in nodes]
