"""One layer's sum Σ_ij (A_ij - γ R_ij) δ(i, j), for each null model R."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactcd.core.errors import InputError, require_choice
from exactcd.core.layer import Layer, Pair
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import rational
from exactcd.core.problem import ProblemBuilder

NULL_MODELS = ("configuration", "potts")

Null = str | Layer
"""`configuration` (R_ij = k_i k_j / 2m, or out * in / m), `potts` (R_ij = 1), or R itself as a layer."""

Membership = Sequence[int] | Mapping[int, int]


@dataclass(frozen=True)
class LayerSum:
    """Σ_ij (A_ij - γ R_ij) δ(i, j) over ordered pairs of `nodes`, with i = j included."""

    layer: Layer
    gamma: Fraction
    null: Null
    nodes: Sequence[int]

    @property
    def total(self) -> Fraction:
        """Σ_ij |A_ij|, which turns the sum into modularity."""
        return self.layer.adjacency.unit * self.layer.adjacency.total

    def at(self, community: Membership) -> Fraction:
        """Evaluate the sum, where `community[node]` is a node's label in this layer."""
        matrix = self.layer.adjacency
        if isinstance(self.null, Layer):
            present = set(self.nodes)
            expected = inside(self.null, {node: community[node] for node in present}, present)
        elif self.null == "potts":
            sizes = volumes(dict.fromkeys(self.nodes, 1), community)
            expected = Fraction(sum(size * size for size in sizes.values()))
        else:
            out, into = volumes(matrix.out, community), volumes(matrix.into, community)
            products = sum(volume * into.get(label, 0) for label, volume in out.items())
            expected = matrix.unit * Fraction(products, matrix.total or 1)
        return inside(self.layer, community) - self.gamma * expected

    def add_to(
        self, builder: ProblemBuilder, factor: Fraction, place: Mapping[int, int] | None = None
    ) -> None:
        """Add `factor` times the sum. `place` maps nodes to positions in the problem, in the same order."""
        matrix = self.layer.adjacency
        builder.add_pairs(factor * matrix.unit, _moved_pairs(matrix.pairs, place))
        if isinstance(self.null, Layer):
            supplied = self.null.adjacency
            builder.add_pairs(-factor * self.gamma * supplied.unit, _moved_pairs(supplied.pairs, place))
        elif self.null == "potts":
            ones = _moved(dict.fromkeys(self.nodes, 1), place)
            builder.add_penalty(factor * self.gamma, ones, ones)
        elif matrix.total:
            cost = factor * self.gamma * matrix.unit / matrix.total
            builder.add_penalty(cost, _moved(matrix.out, place), _moved(matrix.into, place))


def inside(layer: Layer, community: Membership, among: set[int] | None = None) -> Fraction:
    """Return Σ_ij A_ij δ(i, j), over all nodes or only those in `among`."""
    pairs: Iterable[tuple[Pair, int]] = layer.adjacency.pairs.items()
    if among is not None:
        pairs = [(pair, weight) for pair, weight in pairs if among.issuperset(pair)]
    return layer.adjacency.unit * sum([weight for (i, j), weight in pairs if community[i] == community[j]])


def volumes(degrees: Mapping[int, int], community: Membership) -> dict[int, int]:
    """Return the sum of the degrees in each community."""
    sums: dict[int, int] = {}
    for node, degree in degrees.items():
        sums[community[node]] = sums.get(community[node], 0) + degree
    return sums


def _moved(values: Mapping[int, int], place: Mapping[int, int] | None) -> Mapping[int, int]:
    return values if place is None else {place[node]: value for node, value in values.items()}


def _moved_pairs(pairs: Mapping[Pair, int], place: Mapping[int, int] | None) -> Mapping[Pair, int]:
    if place is None:
        return pairs
    return {(place[i], place[j]): weight for (i, j), weight in pairs.items() if i in place and j in place}


def null_per_layer(null: Any, network: Multiplex) -> tuple[Null, ...]:
    """Return each layer's null model.

    `null` is a name, a matrix R in the order of `network.nodes`, a stack of one such matrix for each layer,
    or a multiplex that holds R as its weights and is aligned by node label.
    """
    if isinstance(null, str):
        require_choice("null model", null, NULL_MODELS)
        return (null,) * len(network.layers)
    if isinstance(null, Multiplex):
        matrices = _aligned(null, network)
    else:
        stack = [_dense(matrix) for matrix in _dense(null)]
        is_stack = (
            bool(stack) and hasattr(stack[0], "__len__") and any(hasattr(x, "__len__") for x in stack[0])
        )
        matrices = [
            _matrix_as_layer(matrix, len(network.nodes)) for matrix in (stack if is_stack else [stack])
        ]
    if len(matrices) not in (1, len(network.layers)):
        raise InputError(f"there are {len(matrices)} null matrices for {len(network.layers)} layer(s)")
    return tuple(matrices * (len(network.layers) // len(matrices)))


def _dense(matrix: Any) -> Any:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def _aligned(null: Multiplex, network: Multiplex) -> list[Layer]:
    if strays := [node for node in null.nodes if node not in network.position]:
        raise InputError(f"the null model has node {strays[0]!r}, which the network lacks")
    if len(null.layers) > 1:
        null = null.select(network.layer_names)
    place = [network.position[node] for node in null.nodes]
    return [
        Layer.summing(
            layer.name,
            ((place[u], place[v], w) for (u, v), w in layer.edges.items()),
            directed=layer.directed,
        )
        for layer in null.layers
    ]


def _matrix_as_layer(rows: Any, size: int) -> Layer:
    if len(rows) != size or any(not hasattr(row, "__len__") or len(row) != size for row in rows):
        raise InputError(f"a null matrix must have {size} rows and columns, one for each node")
    entries = (
        (i, j, rational(entry, f"null matrix entry ({i}, {j})"))
        for i, row in enumerate(rows)
        for j, entry in enumerate(row)
    )
    return Layer.summing("null", entries, directed=True)


def null_name(null: Null) -> str:
    """Return what a result records of a null model."""
    return null if isinstance(null, str) else "matrix"


def refuse_negative_weights(layer: Layer, network: Multiplex) -> None:
    """Refuse a layer on which the configuration null model is undefined."""
    for (u, v), weight in layer.edges.items():
        if weight.numerator < 0:
            raise InputError(
                f"edge {network.nodes[u]!r}-{network.nodes[v]!r} in layer {layer.name!r} has the negative "
                f"weight {weight}, but the configuration null model needs non-negative weights. "
                "For signed weights use --null potts, a null matrix or --objective pairs"
            )
