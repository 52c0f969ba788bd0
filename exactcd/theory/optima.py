"""Questions about optima that mergers, comparisons and checks share."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import isqrt
from typing import Any

from exactcd.analysis.maps.solver import Solver
from exactcd.core.deadline import Deadline
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number
from exactcd.core.partition import Labels, canonical
from exactcd.core.problem import ProblemBuilder
from exactcd.core.result import Result, lists_all
from exactcd.objectives.base import Objective
from exactcd.objectives.multilayer import Multilayer
from exactcd.objectives.null_models import LayerSum
from exactcd.solvers.task import Memory
from exactcd.theory.bounds import Block, LayerLabels, Merger, communities_of, mergers_between

DEFAULT_SECONDS = 60
"""The time limit of `prove`, `mergers` and `compare`, each of which can ask for very many solves."""

MAX_LAYER_OPTIMA = 32
"""The most tied optima of one layer among which mergers are sought."""

MAX_NODE_VISITS = 4_000_000
"""Coupled layers' optima are compared in all pairs. Fewer are kept where the work would exceed this."""


class Solving(Solver):
    """Solves unrelated objectives on one clock."""

    @classmethod
    def taking(
        cls, options: dict[str, Any], time_limit: Number | None, progress: Callable[[str], None] | None
    ) -> "Solving":
        """Start the clock, and move the solver's options out of `options`."""
        chosen: dict[str, Any] = {
            name: options.pop(name) for name in ("method", "threads", "seed") if name in options
        }
        return cls(Deadline(time_limit), chosen, progress)

    def __call__(
        self, objective: Objective, starts: Iterable[Labels] = (), share: float = 1, **options: Any
    ) -> Result:
        self.memory = Memory()
        return super().__call__(objective, starts, share, **options)

    @property
    def stopped(self) -> str:
        """Why work was left undone, as the start of a sentence."""
        return "Ctrl-C came" if self.deadline.interrupted else "Time ran out"


def optima_of(result: Result) -> tuple[Labels, ...]:
    """Return the listed optima, or the one partition that was found."""
    return result.ties.listed if result.ties else (result.labels,)


class _OneLayer(Objective):
    """One layer's part of multilayer modularity."""

    name = "layer"

    def __init__(self, term: LayerSum) -> None:
        # Under the configuration null model an isolated node ties in every community. Leaving such nodes
        # out keeps those ties from crowding out the others.
        nodes = term.nodes
        if term.null == "configuration":
            nodes = sorted({node for pair in term.layer.edges for node in pair}) or nodes[:1]
        super().__init__(Multiplex.from_layers(nodes or [0], [term.layer]))
        self.term = replace(term, nodes=nodes)

    def value_at(self, labels: Labels) -> Fraction:
        return self.term.at(dict(zip(self.term.nodes, labels, strict=False)))

    def _reduce(self, builder: ProblemBuilder) -> None:
        self.term.add_to(builder, Fraction(1), {node: place for place, node in enumerate(self.term.nodes)})


@dataclass(frozen=True)
class LayerOptima:
    """The optima of one layer by itself, with isolated nodes left alone; or the best partition found."""

    partitions: tuple[LayerLabels, ...]
    isolated: frozenset[int]  # the nodes that tie in every community
    value: Fraction
    proved: bool
    complete: bool  # whether `partitions` has all of them
    step: Fraction  # two partitions of different value differ by at least this


def layer_optima(objective: Multilayer, solver: Solving, share: float = 1) -> list[LayerOptima]:
    """Solve each layer by itself. Each may take `share` of the time that is left."""
    found = []
    visits = 2 * len(objective.coupled_layers) * len(objective.network.nodes)
    wanted = max(1, min(MAX_LAYER_OPTIMA, isqrt(MAX_NODE_VISITS // (visits or 1))))
    for term in objective.sums:
        solver.state = f"layer {term.layer.name!r} alone"
        layer = _OneLayer(term)
        result = solver(layer, share=share, all=True, max_optima=wanted)
        alone = {node: -1 - node for node in term.nodes}
        partitions = tuple(
            alone | dict(zip(layer.term.nodes, labels, strict=False)) for labels in optima_of(result)
        )
        isolated = (
            frozenset(term.nodes).difference(*term.layer.edges)
            if term.null == "configuration"
            else frozenset()
        )
        step = layer.problem.unit * layer.problem.granule
        found.append(
            LayerOptima(
                partitions, isolated, result.value, result.status == "optimal", lists_all(result.ties), step
            )
        )
    return found


def mergers_among(objective: Multilayer, own: Sequence[LayerOptima]) -> dict[Merger, bool]:
    """Return the mergers between any of the layers' optima, each with whether it depends on a tie."""
    found: dict[Merger, bool] = {}
    for first, second in objective.coupled_layers:
        for source, target in ((first, second), (second, first)):
            counts: Counter[Merger] = Counter()
            free = own[source].isolated, own[target].isolated
            for pair in product(own[source].partitions, own[target].partitions):
                apart, together = _with_isolated_placed(*pair, *free)
                counts.update(mergers_between(objective, source, apart, target, together))
            choices, loose = len(own[source].partitions) * len(own[target].partitions), free[0] | free[1]
            for merger, count in counts.items():
                found[merger] = count < choices or not loose.isdisjoint(merger.merged)
    return found


def _with_isolated_placed(
    apart: LayerLabels, together: LayerLabels, free_apart: frozenset[int], free_together: frozenset[int]
) -> tuple[LayerLabels, LayerLabels]:
    """Put isolated nodes, which tie everywhere, where the least coupling would: they then hide no merger.

    In the target a node follows the rest of its block. In the source it joins the largest of the blocks
    that merge, and stays a block of its own if there are not two others.
    """
    apart, together = dict(apart), dict(together)
    hosted: dict[int, list[Block]] = {}
    for block in communities_of(apart).values():
        hosts = {together[node] for node in block if node in together and node not in free_together}
        if len(hosts) == 1 and block[0] not in free_apart:
            [host] = hosts
            together.update(dict.fromkeys(free_together.intersection(block), host))
            hosted.setdefault(host, []).append(block)
    for node in free_apart & together.keys():
        if len(blocks := hosted.get(together[node], [])) > 1:
            apart[node] = apart[max(blocks, key=len)[0]]
    return apart, together


def stacked(objective: Multilayer, layers: Sequence[Mapping[int, Hashable]]) -> Labels:
    """Return the partition of all copies that gives each layer these labels. It undoes `by_layer`."""
    return canonical(
        labels[node] for labels, places in zip(layers, objective.places, strict=True) for node in places
    )


def best_showing(objective: Multilayer, merger: Merger, optimum: Fraction, solver: Solving) -> bool | None:
    """Whether some partition that shows the merger attains `optimum`; None if time ran out.

    This solves under constraints, so it does not depend on listing the tied optima.
    """
    names, nodes = objective.network.layer_names, objective.network.nodes
    in_target = objective.places[merger.target]
    merged = (
        merger.merged
        if merger.whole
        else [node for block in merger.blocks for node in block if node in in_target]
    )
    together, apart = [], []
    for layer, block in (*((merger.source, block) for block in merger.blocks), (merger.target, merged)):
        first, *others = ((nodes[node], names[layer]) for node in block)
        together += [(first, other) for other in others]
        if layer == merger.source or merger.whole:
            outside = sorted(objective.places[layer].keys() - set(block))
            apart += [(first, (nodes[node], names[layer])) for node in outside]
    result = solver(objective, share=1 / 2, together=together, apart=apart)
    if result.upper_bound < optimum:
        return False
    return True if result.value == optimum else None
