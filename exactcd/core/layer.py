"""One layer of a multiplex, with exact weights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exactcd.core.numbers import Exact, common_denominator

Pair = tuple[int, int]


@dataclass(frozen=True)
class Adjacency:
    """A layer's matrix A in integers, which is all that modularity needs. A is `unit` times these.

    `pairs[i, j]` is A_ij + A_ji for i < j, and A_ii for i = j. An undirected loop of weight w has A_ii = 2w.
    """

    unit: Fraction
    pairs: dict[Pair, int]
    out: dict[int, int]  # row sums, for the nodes that have one
    into: dict[int, int]  # column sums; the same object as `out` in an undirected layer
    total: int  # the sum of |A_ij| over ordered pairs: 2m, or m in a directed layer


@dataclass(frozen=True)
class Layer:
    """Edges between node positions. Weights are non-zero, and an undirected key has u <= v."""

    name: str
    edges: Mapping[Pair, Exact]
    directed: bool = False
    declared: frozenset[int] = (
        frozenset()
    )  # nodes that the source places in this layer, with or without edges

    @classmethod
    def summing(
        cls, name: str, edges: Iterable[tuple[int, int, Exact]], *, directed: bool = False
    ) -> "Layer":
        """Build a layer from (u, v, weight) rows, adding up parallel ones."""
        weights: dict[Pair, Exact] = {}
        for u, v, weight in edges:
            pair = (u, v) if directed or u <= v else (v, u)
            weights[pair] = weights.get(pair, 0) + weight
        return cls(name, {pair: weight for pair, weight in weights.items() if weight}, directed)

    @cached_property
    def active(self) -> frozenset[int]:
        """The nodes that have a copy in this layer under `presence="active"`."""
        return self.declared.union(*self.edges)

    @property
    def weight(self) -> Fraction:
        """The sum of the edges' absolute weights, m."""
        return self.adjacency.unit * self.adjacency.total / (1 if self.directed else 2)

    @cached_property
    def adjacency(self) -> Adjacency:
        """The layer's matrix, over a common denominator."""
        denominator = common_denominator(self.edges.values())
        copies = 1 if self.directed else 2
        pairs: dict[Pair, int] = {}
        out: dict[int, int] = {}
        into: dict[int, int] = {} if self.directed else out
        total = 0
        for (u, v), exact in self.edges.items():
            weight = exact.numerator * (denominator // exact.denominator)
            pair = (u, v) if u <= v else (v, u)
            pairs[pair] = pairs.get(pair, 0) + copies * weight
            out[u] = out.get(u, 0) + weight
            into[v] = into.get(v, 0) + weight
            total += copies * abs(weight)
        return Adjacency(Fraction(1, denominator), pairs, out, into, total)
