"""Multilayer modularity (Mucha et al., Science 328, 2010)."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from exactcd.core.errors import InputError, require_choice
from exactcd.core.layer import Layer, Pair
from exactcd.core.numbers import Number, as_text, non_negative
from exactcd.core.partition import Labels
from exactcd.core.problem import ProblemBuilder
from exactcd.objectives.base import Objective, PerLayer, Terms, per_layer, per_layer_text
from exactcd.objectives.null_models import (
    LayerSum,
    inside,
    null_name,
    null_per_layer,
    refuse_negative_weights,
)

COUPLINGS = ("ordinal", "categorical", "given")
PRESENCES = ("all", "active")
MAX_COPIES = 5_000_000
MAX_COUPLINGS = 20_000_000


class Multilayer(Objective):
    """Q = Σ_l Σ_ij (A_ijl - γ_l R_ijl) δ + 2ω * persistence, over the nodes' copies in the layers.

    Weights are raw and the sum is not normalised; `terms` has the value divided by 2μ. Persistence counts
    the coupled pairs of copies that share a community. `coupling` joins a node's copies in consecutive
    layers (`ordinal`) or in all (`categorical`), or takes the network's own edges between layers, times
    ω (`given`). With `presence="active"`, a node has no copy in a layer that lacks it, and is not coupled
    across the gap.

    `omega` is a number, a dict over coupled pairs of layer names, or a dict over nodes.

    >>> from exactcd import Multiplex
    >>> crossed = Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 2), (1, 3)])
    >>> Multilayer(crossed, omega="1/2", coupling="ordinal").score([0, 0, 1, 1, 0, 1, 0, 1])
    Fraction(6, 1)
    """

    name = "multilayer"

    def __init__(
        self,
        network: Any,
        *,
        omega: Number | Mapping[Any, Number],
        coupling: str,
        gamma: PerLayer = 1,
        presence: str = "all",
        null: Any = "configuration",
    ) -> None:
        super().__init__(network)
        require_choice("coupling", coupling, COUPLINGS)
        require_choice("presence", presence, PRESENCES)
        self.coupling, self.presence = coupling, presence
        self.gammas = per_layer(gamma, self.network, "gamma", shared=True)
        self.nulls = null_per_layer(null, self.network)
        self.omega: Fraction | dict[Any, Fraction] = (
            {key: non_negative(value, f"omega for {key!r}") for key, value in omega.items()}
            if isinstance(omega, Mapping)
            else non_negative(omega, "omega")
        )
        nodes, layers = self.network.nodes, self.network.layers
        present = [range(len(nodes)) if presence == "all" else self._active(l) for l in range(len(layers))]
        self._refuse_size(sum(map(len, present)))
        self.sums = [LayerSum(*term) for term in zip(layers, self.gammas, self.nulls, present, strict=True)]
        # Copies are numbered layer by layer; `places[l][node]` is a copy's position in `items`.
        self.places: list[dict[int, int]] = []
        items: list[Hashable] = []
        for term in self.sums:
            if term.null == "configuration":
                refuse_negative_weights(term.layer, self.network)
            self.places.append({node: place for place, node in enumerate(term.nodes, len(items))})
            items.extend((nodes[node], term.layer.name) for node in term.nodes)
        self.items = tuple(items)
        self.couplings = self._couplings()

    def _active(self, layer: int) -> list[int]:
        coupled = (node for copies in self.network.couplings for node, l in copies if l == layer)
        return sorted(self.network.layers[layer].active.union(coupled))

    def _refuse_size(self, copies: int) -> None:
        if not copies:
            raise InputError("no node is active in any layer")
        if copies > MAX_COPIES:
            raise InputError(f"there are {copies:,} node copies, past the limit of {MAX_COPIES:,}")
        most = copies * (len(self.network.layers) - 1) // 2
        if self.coupling == "categorical" and most > MAX_COUPLINGS:
            raise InputError(f"there are up to {most:,} couplings, past the limit of {MAX_COUPLINGS:,}")

    @cached_property
    def coupled_layers(self) -> list[Pair]:
        """The pairs of layer positions that are coupled."""
        if self.coupling == "given":
            return sorted({(min(a, b), max(a, b)) for (_, a), (_, b) in self.network.couplings})
        positions = range(len(self.network.layers))
        return list(pairwise(positions) if self.coupling == "ordinal" else combinations(positions, 2))

    def _couplings(self) -> dict[Pair, Fraction]:
        """The strength of each coupled pair of copies, zeros included."""
        strength, places = self._strength(), self.places
        if self.coupling != "given":
            self._refuse_couplings()
            return {
                (place, places[b][node]): strength(node, a, b)
                for a, b in self.coupled_layers
                for node, place in places[a].items()
                if node in places[b]
            }
        if not self.network.couplings:
            raise InputError("coupling 'given' needs a network that lists edges between its layers")
        couplings = {}
        for copies, weight in self.network.couplings.items():
            (u, a), (v, b) = sorted(copies, key=lambda copy: copy[::-1])
            couplings[places[a][u], places[b][v]] = weight * strength(u, a, b)
        return couplings

    def _strength(self) -> Callable[[int, int, int], Fraction]:
        omega, network = self.omega, self.network
        if not isinstance(omega, dict):
            return lambda node, a, b: omega
        if omega and all(key in network.position for key in omega):
            if self.coupling == "given":
                raise InputError("omega for each node needs ordinal or categorical coupling")
            if missing := [node for node in network.nodes if node not in omega]:
                raise InputError(f"omega has no value for node {missing[0]!r}")
            return lambda node, a, b: omega[network.nodes[node]]
        by_pair = {}
        for key, value in omega.items():
            if not isinstance(key, tuple) or len(key) != 2:
                raise InputError(f"omega's keys must be all nodes or all pairs of layers, but one is {key!r}")
            pair = tuple(sorted(map(network.layer_position, key)))
            if pair not in self.coupled_layers or pair in by_pair:
                raise InputError(
                    f"omega names layers {key!r} twice, or {self.coupling} coupling does not join them"
                )
            by_pair[pair] = value
        for a, b in self.coupled_layers:
            if (a, b) not in by_pair:
                raise InputError(
                    f"omega has no value for layers {network.layer_names[a]!r} and {network.layer_names[b]!r}"
                )
        return lambda node, a, b: by_pair[a, b]

    @cached_property
    def _coupling_layer(self) -> Layer:
        return Layer("couplings", {pair: weight for pair, weight in self.couplings.items() if weight})

    def by_layer(self, labels: Labels) -> list[dict[int, int]]:
        """Return each layer's labels, by node position."""
        return [{node: labels[place] for node, place in places.items()} for places in self.places]

    def _layer_values(self, labels: Labels) -> list[Fraction]:
        return [term.at(community) for term, community in zip(self.sums, self.by_layer(labels), strict=True)]

    def value_at(self, labels: Labels) -> Fraction:
        return sum(self._layer_values(labels), inside(self._coupling_layer, labels))

    @property
    def normaliser(self) -> Fraction | None:
        """2μ, the total weight of layers and couplings over ordered pairs; None if it is zero."""
        return sum((term.total for term in self.sums), 2 * self._coupling_layer.weight) or None

    def terms_at(self, labels: Labels) -> Terms:
        value = self.value_at(labels)
        return Terms(
            value,
            dict(zip(self.network.layer_names, self._layer_values(labels), strict=True)),
            persistence=sum(labels[i] == labels[j] for i, j in self.couplings),
            normalised=value / self.normaliser if self.normaliser else None,
        )

    def _reduce(self, builder: ProblemBuilder) -> None:
        for term, places in zip(self.sums, self.places, strict=True):
            term.add_to(builder, Fraction(1), places)
        builder.add_pairs(self._coupling_layer.adjacency.unit, self._coupling_layer.adjacency.pairs)

    @property
    def parameters(self) -> dict[str, Any]:
        omega = self.omega
        return {
            "objective": self.name,
            "gamma": per_layer_text(self.gammas),
            "omega": [[key, as_text(x)] for key, x in omega.items()]
            if isinstance(omega, dict)
            else as_text(omega),
            "coupling": self.coupling,
            "presence": self.presence,
            "null": null_name(self.nulls[0]),
        }
