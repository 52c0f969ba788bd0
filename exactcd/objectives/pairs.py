"""Clique partitioning: raw pair weights with no null model."""

from fractions import Fraction
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.partition import Labels
from exactcd.core.problem import ProblemBuilder
from exactcd.objectives.base import Objective


class PairWeights(Objective):
    """The sum of the weights, of either sign, of the edges inside communities.

    >>> from exactcd import Multiplex
    >>> PairWeights(Multiplex.from_edges(3, [(0, 1, 2), (1, 2, 1), (0, 2, -4)])).score([0, 0, 0])
    Fraction(-1, 1)
    """

    name = "pairs"

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        if len(self.network.layers) > 1:
            raise InputError(
                f"the pairs objective takes one layer, but the network has {len(self.network.layers)}; "
                "choose one with --layers"
            )
        self.layer = self.network.layers[0]

    def value_at(self, labels: Labels) -> Fraction:
        return Fraction(sum(weight for (u, v), weight in self.layer.edges.items() if labels[u] == labels[v]))

    def _reduce(self, builder: ProblemBuilder) -> None:
        matrix = self.layer.adjacency
        builder.add_pairs(matrix.unit / (1 if self.layer.directed else 2), matrix.pairs)
