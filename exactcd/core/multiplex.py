"""A multiplex network: layers over one list of nodes."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from exactcd.core.display import network_html
from exactcd.core.errors import InputError
from exactcd.core.graphs import layers_from
from exactcd.core.layer import Layer
from exactcd.core.numbers import Exact, Number, rational

Copy = tuple[int, int]
"""A node's copy in a layer, as (node position, layer position)."""

Couplings = Mapping[tuple[Copy, Copy], Exact]


class Multiplex:
    """Layers over shared nodes, aligned by label.

    `source` is a networkx or igraph graph or a matrix, a list of them, a dict from layer name to one, or
    a pandas table of edges. An edge's weight is its attribute `weight` where it has one; `weight=None`
    makes every edge count 1. docs/networks.md lists the other options.

    >>> import networkx as nx
    >>> Multiplex({"work": nx.Graph([("a", "b")]), "lunch": nx.Graph([("c", "b")])})
    Multiplex(3 nodes; 'work': 1 edge, 'lunch': 1 edge)
    """

    nodes: tuple[Hashable, ...]
    layers: tuple[Layer, ...]
    couplings: Couplings  # edges between layers that the source lists, each unordered pair once
    reading: Mapping[str, Any]  # the choices made in reading, as JSON values; every result records them

    def __init__(self, source: Any, **options: Any) -> None:
        self._fill(*layers_from(source, **options))

    @classmethod
    def from_layers(
        cls,
        nodes: Iterable[Hashable],
        layers: Iterable[Layer],
        *,
        couplings: Couplings | None = None,
        reading: Mapping[str, Any] | None = None,
    ) -> "Multiplex":
        """Build a multiplex from layers whose edges join positions in `nodes`."""
        network = cls.__new__(cls)
        network._fill(nodes, layers, reading, couplings)
        return network

    @classmethod
    def from_edges(
        cls, size: int, *layers: Iterable[tuple[int, int] | tuple[int, int, Number]]
    ) -> "Multiplex":
        """Build an undirected multiplex on the nodes 0..size-1, with layers named "1", "2", ...

        >>> Multiplex.from_edges(4, [(0, 1), (2, 3)], [(1, 2, "3/5")])
        Multiplex(4 nodes; '1': 2 edges, '2': 1 edge)
        """
        built = [
            Layer.summing(str(number), ((u, v, rational(w[0], "weight") if w else 1) for u, v, *w in edges))
            for number, edges in enumerate(layers, 1)
        ]
        for layer in built:
            if strays := layer.active.difference(range(size)):
                raise InputError(f"layer {layer.name!r} has node {min(strays)!r}, outside 0..{size - 1}")
        return cls.from_layers(range(size), built)

    def _fill(
        self,
        nodes: Iterable[Hashable],
        layers: Iterable[Layer],
        reading: Mapping[str, Any] | None = None,
        couplings: Couplings | None = None,
    ) -> None:
        self.nodes, self.layers = tuple(nodes), tuple(layers)
        self.couplings, self.reading = couplings or {}, reading or {}
        if not self.nodes or not self.layers:
            raise InputError("the network has no nodes" if self.layers else "the network has no layers")
        for kind, names in (("node", self.nodes), ("layer", self.layer_names)):
            seen: set[Hashable] = set()
            for name in names:
                if name in seen:
                    raise InputError(f"two {kind}s are both called {name!r}")
                seen.add(name)

    @property
    def layer_names(self) -> tuple[str, ...]:
        """The layers' names, in order."""
        return tuple(layer.name for layer in self.layers)

    @cached_property
    def position(self) -> dict[Hashable, int]:
        """Each node's place in `nodes`."""
        return {node: position for position, node in enumerate(self.nodes)}

    def layer_position(self, name: object) -> int:
        """Return the place of the layer called `name`."""
        names = self.layer_names
        if str(name) not in names:
            raise InputError(f"unknown layer {name!r}; the layers are {', '.join(map(repr, names))}")
        return names.index(str(name))

    def select(self, names: Iterable[object]) -> "Multiplex":
        """Return the named layers, in the order given, over the same nodes."""
        kept = [self.layer_position(name) for name in names]
        moved = {old: new for new, old in enumerate(kept)}
        couplings = {
            ((u, moved[first]), (v, moved[second])): weight
            for ((u, first), (v, second)), weight in self.couplings.items()
            if first in moved and second in moved
        }
        layers = [self.layers[position] for position in kept]
        reading = {**self.reading, "layers": [layer.name for layer in layers]}
        return Multiplex.from_layers(self.nodes, layers, couplings=couplings, reading=reading)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Multiplex):
            return NotImplemented
        return (self.nodes, self.layers, self.couplings) == (other.nodes, other.layers, other.couplings)

    def __hash__(self) -> int:
        return hash((self.nodes, self.layer_names))

    def _repr_html_(self) -> str:
        return network_html(self)

    def __repr__(self) -> str:
        layers = ", ".join(
            f"{layer.name!r}: {len(layer.edges)} edge{'s' * (len(layer.edges) != 1)}" for layer in self.layers
        )
        return f"Multiplex({len(self.nodes)} nodes; {layers})"


def as_multiplex(source: Any) -> Multiplex:
    """Return `source` if it is a multiplex, or else the multiplex made from it."""
    return source if isinstance(source, Multiplex) else Multiplex(source)
