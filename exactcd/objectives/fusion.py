"""Modularity of one layer, and its early and simultaneous fusion over several."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactcd.core.errors import EmptyLayerError, InputError
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number, as_text, common_denominator
from exactcd.core.partition import Labels
from exactcd.core.problem import ProblemBuilder
from exactcd.objectives.base import Objective, PerLayer, Terms, per_layer, per_layer_text
from exactcd.objectives.null_models import (
    LayerSum,
    null_name,
    null_per_layer,
    refuse_negative_weights,
    volumes,
)


class Fusion(Objective):
    """An objective in which all layers share one partition, and layer l has the share `alpha[l]`."""

    def __init__(
        self, network: Any, *, alpha: PerLayer | None = None, gamma: PerLayer = 1, null: Any = "configuration"
    ) -> None:
        super().__init__(network)
        self._refuse_couplings()
        layers = self.network.layers
        shares = per_layer([1] * len(layers) if alpha is None else alpha, self.network, "alpha", shared=False)
        if not (total := sum(shares)):
            raise InputError("alpha is zero for every layer; at least one share must be positive")
        self.alpha = tuple(share / total for share in shares)
        self.gammas = per_layer(gamma, self.network, "gamma", shared=True)
        self.nulls = null_per_layer(null, self.network)
        nodes = range(len(self.items))
        self.active = [
            (share, LayerSum(layer, resolution, model, nodes))
            for share, layer, resolution, model in zip(
                self.alpha, layers, self.gammas, self.nulls, strict=True
            )
            if share
        ]
        for _, term in self.active:
            if not term.layer.edges:
                raise EmptyLayerError(
                    f"layer {term.layer.name!r} has zero weight, so its modularity is undefined"
                    + ("; give it alpha 0, or leave it out with --layers" if len(layers) > 1 else "")
                )
            if term.null == "configuration":
                refuse_negative_weights(term.layer, self.network)

    @property
    def gamma(self) -> Fraction:
        """The resolution that all active layers share."""
        if len({term.gamma for _, term in self.active}) > 1:
            raise InputError(
                "early and late fusion mix the layers into one graph, which has one gamma; "
                "a gamma for each layer needs --objective sf or multilayer"
            )
        return self.active[0][1].gamma

    @cached_property
    def _mixture(self) -> LayerSum:
        mixed = mixture([(share, term.layer) for share, term in self.active])
        return LayerSum(mixed, self.gamma, "configuration", range(len(self.items)))

    def _simultaneous_at(self, labels: Labels) -> Fraction:
        return sum((share * term.at(labels) / term.total for share, term in self.active), Fraction(0))

    def _early_at(self, labels: Labels) -> Fraction:
        if self.nulls[0] != "configuration":  # a fixed R mixes linearly, like A
            return self._simultaneous_at(labels)
        return self._mixture.at(labels) / self._mixture.total

    def _delta_at(self, labels: Labels) -> Fraction:
        """Δ = Σ_C Cov_α(out_l(C), in_l(C)), with each layer's volumes scaled to sum to 1."""
        outs: list[dict[int, Fraction]] = []
        intos: list[dict[int, Fraction]] = []
        for _, term in self.active:
            matrix = term.layer.adjacency
            for scaled, degrees in ((outs, matrix.out), (intos, matrix.into)):
                scaled.append({c: Fraction(v, matrix.total) for c, v in volumes(degrees, labels).items()})
        shares = [share for share, _ in self.active]
        delta = Fraction(0)
        for community in set(labels):
            rows = [
                (a, o.get(community, 0), i.get(community, 0))
                for a, o, i in zip(shares, outs, intos, strict=True)
            ]
            mean_out, mean_in = sum(a * o for a, o, _ in rows), sum(a * i for a, _, i in rows)
            delta += sum(a * (o - mean_out) * (i - mean_in) for a, o, i in rows)
        return delta

    def terms_at(self, labels: Labels) -> Terms:
        can_mix = self.nulls[0] == "configuration" and len({term.gamma for _, term in self.active}) == 1
        return Terms(
            self.value_at(labels),
            {term.layer.name: term.at(labels) / term.total for _, term in self.active},
            q_sf=self._simultaneous_at(labels),
            q_ef=self._early_at(labels) if can_mix else None,
            delta=self._delta_at(labels) if can_mix else None,
        )

    def _reduce(self, builder: ProblemBuilder) -> None:
        for share, term in self.active:
            term.add_to(builder, share / term.total)

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            "objective": self.name,
            "alpha": [as_text(share) for share in self.alpha],
            "gamma": per_layer_text(self.gammas),
            "null": null_name(self.nulls[0]),
        }


class SimultaneousFusion(Fusion):
    """Q_SF = Σ_l α_l Q(G_l, P): the weighted mean of the layers' modularities.

    `alpha` is divided by its sum, and defaults to equal shares. `gamma` may differ by layer.

    >>> layers = Multiplex.from_edges(3, [(0, 1)], [(1, 2)])
    >>> SimultaneousFusion(layers).score([{0, 1}, {2}])
    Fraction(-1, 4)
    """

    name = "sf"

    def value_at(self, labels: Labels) -> Fraction:
        return self._simultaneous_at(labels)


class EarlyFusion(Fusion):
    """Q_EF = Q(Σ_l α_l G_l, P): the modularity of the mixture of the normalised layers.

    `alpha` is divided by its sum, and defaults to equal shares.

    >>> layers = Multiplex.from_edges(3, [(0, 1)], [(1, 2)])
    >>> EarlyFusion(layers).score([{0, 1}, {2}])
    Fraction(-1, 8)
    """

    name = "ef"

    def __init__(
        self, network: Any, *, alpha: PerLayer | None = None, gamma: PerLayer = 1, null: Any = "configuration"
    ) -> None:
        super().__init__(network, alpha=alpha, gamma=gamma, null=null)
        _ = self.gamma  # refuses a gamma that differs by layer

    def value_at(self, labels: Labels) -> Fraction:
        return self._early_at(labels)

    def _reduce(self, builder: ProblemBuilder) -> None:
        if self.nulls[0] == "configuration":
            self._mixture.add_to(builder, 1 / self._mixture.total)
        else:
            super()._reduce(builder)


class Modularity(EarlyFusion):
    """Newman–Girvan modularity of one graph: Q = Σ_C [w_in(C)/m - γ (vol(C)/2m)²].

    A loop of weight w adds w to w_in and 2w to the volume, as in networkx. A directed graph
    gets the Leicht–Newman null model, out(C) * in(C) / m².

    >>> import networkx as nx
    >>> Modularity(nx.barbell_graph(3, 0)).score([{0, 1, 2}, {3, 4, 5}])
    Fraction(5, 14)
    """

    def __init__(self, graph: Any, *, gamma: Number = 1, null: Any = "configuration", **reading: Any) -> None:
        network = graph if isinstance(graph, Multiplex) and not reading else Multiplex(graph, **reading)
        if len(network.layers) > 1:
            raise InputError(
                f"Modularity takes one layer, but the network has {len(network.layers)}; "
                "select one, or use EarlyFusion, SimultaneousFusion, LateFusion or Multilayer"
            )
        super().__init__(network, gamma=gamma, null=null)


def mixture(shares: Sequence[tuple[Fraction, Layer]]) -> Layer:
    """Return a positive multiple of Σ α_l A_l / Σ_ij A_l,ij. It is directed if any layer is."""
    if len(shares) == 1:
        return shares[0][1]
    directed = any(layer.directed for _, layer in shares)
    factors = [share / layer.adjacency.total for share, layer in shares]
    denominator = common_denominator(factors)
    rows = []
    for factor, (_, layer) in zip(factors, shares, strict=True):
        multiple, scale = int(factor * denominator), layer.adjacency.unit.denominator
        for (u, v), weight in layer.edges.items():
            scaled = multiple * weight.numerator * (scale // weight.denominator)
            rows.append((u, v, scaled))
            if directed and not layer.directed:
                rows.append((v, u, scaled))
    return Layer.summing("mixture", rows, directed=directed)
