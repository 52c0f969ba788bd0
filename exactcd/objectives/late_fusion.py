"""Late fusion at given transient partitions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any

from exactcd.core.errors import InputError, require_choice
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Exact
from exactcd.core.partition import Labels, blocks_of
from exactcd.core.problem import ProblemBuilder
from exactcd.objectives.base import PerLayer, Terms
from exactcd.objectives.fusion import EarlyFusion, Fusion

MAX_TRANSIENT_PAIRS = 5_000_000
"""Both rules fill communities with edges, so a layer's size can grow quadratically."""


def absorbing(layer: Layer, transient: Labels) -> Layer:
    """Return τ(G, T), with total weight 1.

    Edges inside a community stay. An edge between two communities gives half its weight to each,
    spread evenly over that community's pairs, or as a loop if it is a singleton.
    """
    total = layer.weight
    rows: list[tuple[int, int, Exact]] = []
    absorbed: dict[int, Fraction] = {}
    for (u, v), weight in layer.edges.items():
        if transient[u] == transient[v]:
            rows.append((u, v, weight / total))
        else:
            for community in (transient[u], transient[v]):
                absorbed[community] = absorbed.get(community, 0) + weight / (2 * total)
    blocks = blocks_of(transient)
    _pair_count(layer, [blocks[community] for community in absorbed])
    for community, moved in absorbed.items():
        block = blocks[community]
        pairs = list(combinations(block, 2)) or [(block[0], block[0])]
        each = moved / len(pairs)
        rows.extend((u, v, each) for u, v in pairs)
    return Layer.summing(layer.name, rows)


def cluster_network(layer: Layer, transient: Labels) -> Layer:
    """Return a clique on each community, all edges of equal weight and total 1 (after Appendix F)."""
    blocks = blocks_of(transient)
    if not (count := _pair_count(layer, blocks)):
        raise InputError(
            f"the transient partition of layer {layer.name!r} has only singletons, so its cluster network "
            "has no edges; use the absorbing rule"
        )
    each = Fraction(1, count)
    return Layer(layer.name, {pair: each for block in blocks for pair in combinations(block, 2)})


def _pair_count(layer: Layer, blocks: list[list[int]]) -> int:
    count = sum(comb(len(block), 2) for block in blocks)
    if count > MAX_TRANSIENT_PAIRS:
        raise InputError(
            f"the transient layer of {layer.name!r} would have {count:,} edges, "
            f"past the limit of {MAX_TRANSIENT_PAIRS:,}"
        )
    return count


RULES: dict[str, Callable[[Layer, Labels], Layer]] = {"absorbing": absorbing, "cluster": cluster_network}


class TransientFusion(Fusion):
    """Q_LF = Q_EF on the transient layers τ(G_l, T_l). `exactcd.LateFusion` also chooses the T_l."""

    name = "lf"

    def __init__(
        self,
        network: Any,
        *,
        alpha: PerLayer | None = None,
        gamma: PerLayer = 1,
        transient: Sequence[Any] | Mapping[str, Any] | None = None,
        rule: str = "absorbing",
    ) -> None:
        super().__init__(network, alpha=alpha, gamma=gamma)
        require_choice("late-fusion rule", rule, RULES)
        self.rule = rule
        _ = self.gamma  # refuses a gamma that differs by layer
        for _, term in self.active:
            if term.layer.directed:
                raise InputError(
                    f"layer {term.layer.name!r} is directed, but late fusion is defined for undirected "
                    "layers only; read it with --direction sum or max"
                )
        names = self.network.layer_names
        if not isinstance(transient, Mapping):
            partitions = [None] * len(names) if transient is None else list(transient)
            if len(partitions) != len(names):
                raise InputError(
                    f"there are {len(partitions)} transient partitions for {len(names)} layer(s)"
                )
            transient = dict(zip(names, partitions, strict=True))
        self._transient = {
            names[self.network.layer_position(name)]: self.labels(partition)
            for name, partition in transient.items()
            if partition is not None
        }

    @property
    def transient(self) -> dict[str, Labels]:
        """The transient partition of each active layer, by name."""
        return {term.layer.name: self._transient[term.layer.name] for _, term in self.active}

    @cached_property
    def transient_network(self) -> Multiplex:
        """The transient layers. A layer whose alpha is zero stays as it is."""
        chosen = self.transient
        layers = [
            RULES[self.rule](layer, chosen[layer.name]) if layer.name in chosen else layer
            for layer in self.network.layers
        ]
        return Multiplex.from_layers(self.network.nodes, layers)

    @cached_property
    def _fused(self) -> EarlyFusion:
        return EarlyFusion(self.transient_network, alpha=self.alpha, gamma=self.gamma)

    def value_at(self, labels: Labels) -> Fraction:
        return self._fused.value_at(labels)

    def terms_at(self, labels: Labels) -> Terms:
        theta = self._fused._simultaneous_at(labels) - self._simultaneous_at(labels)
        return replace(super().terms_at(labels), theta=theta, delta_transient=self._fused._delta_at(labels))

    def _reduce(self, builder: ProblemBuilder) -> None:
        self._fused._reduce(builder)

    @property
    def parameters(self) -> dict[str, Any]:
        transient = {name: list(labels) for name, labels in self._transient.items()}
        return {**super().parameters, "rule": self.rule, "transient": transient}
