"""Mergers to test the claims on, and the partitions that the derivations compare."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from typing import Any

from exactcd.core.partition import Labels
from exactcd.core.result import lists_all
from exactcd.objectives.multilayer import Multilayer
from exactcd.theory.bounds import (
    LayerLabels,
    Merger,
    communities_of,
    find_mergers,
    mergers_between,
    neighbours,
)
from exactcd.theory.checks.trial import Case, Inapplicable, Trial, Unsolved
from exactcd.theory.optima import best_showing, mergers_among, optima_of, stacked

MERGERS_TRIED = 8
MERGED = "merged"
"""The label of K in layer β. Block r has the label ("block", r) unless it survives."""


@dataclass(frozen=True)
class Candidate:
    """Communities of an optimum of one layer, and their union as a community of a coupled layer."""

    trial: Trial
    merger: Merger
    real: bool  # whether the union is a community of an optimum of that layer too

    @property
    def objective(self) -> Multilayer:
        """The objective at the trial's ω."""
        return self.trial.coupled

    def case(self, holds: bool, values: Mapping[str, Any], **data: Any) -> Case:
        """Return a case at this merger."""
        exact = self.trial.layer_optima[self.merger.source].proved
        return Case(holds, describe(self.trial, self.merger), values, self.data | data, exact)

    def partition(self, survivors: Sequence[int], *, split: bool = False) -> Labels:
        """Return the partition in which these blocks have K's label in layer α.

        With `split`, layer β has the blocks too. Elsewhere the layers have their own optima, and a community
        of a third layer takes the label of a block that it meets, so that there is persistence to lose.
        """
        merger = self.merger
        layers: list[dict[int, Hashable]] = []
        for number, own in enumerate(self.trial.layer_optima):
            labels: dict[int, Hashable] = dict(own.partitions[0])
            if number not in (merger.source, merger.target):
                met = {
                    labels.get(block[0]): ("block", r) if r else MERGED
                    for r, block in enumerate(merger.blocks)
                }
                layers.append({node: met.get(label, label) for node, label in labels.items()})
                continue
            for r, block in enumerate(merger.blocks):
                merged = r in survivors or (number == merger.target and not split)
                labels.update(dict.fromkeys(block, MERGED if merged else ("block", r)))
            layers.append(labels)
        return stacked(self.objective, layers)

    def gap(self, survivors: Sequence[int] = (0,), objective: Multilayer | None = None) -> Fraction:
        """Return Q(P_all) - Q(P_merge) by the literal formula."""
        objective = objective or self.objective
        everything = self.partition(range(len(self.merger.blocks)))
        return objective.value_at(everything) - objective.value_at(self.partition(survivors))

    def separation(self, layer: int) -> Fraction:
        """Return what one layer alone gains from keeping the blocks apart."""
        term, own = self.objective.sums[layer], self.trial.layer_optima[layer].partitions[0]
        fresh = len(self.trial.network.nodes)
        apart = {node: fresh + r for r, block in enumerate(self.merger.blocks) for node in block}
        return term.at({**own, **apart}) - term.at({**own, **dict.fromkeys(apart, fresh)})

    @property
    def newman_girvan(self) -> bool:
        """Whether layer α meets the hypotheses of eq. 13."""
        term = self.objective.sums[self.merger.source]
        return term.null == "configuration" and not term.layer.directed and bool(term.layer.edges)

    @cached_property
    def data(self) -> dict[str, Any]:
        """The paper's symbols, added up from the edges and not through `bounds`."""
        blocks, term = self.merger.blocks, self.objective.sums[self.merger.source]
        block_of = {node: r for r, block in enumerate(blocks) for node in block}
        degree, external, internal = ([Fraction(0)] * len(blocks) for _ in range(3))
        for pair, weight in term.layer.edges.items():
            for near, far in (pair, pair[::-1]):
                if near in block_of:
                    degree[block_of[near]] += weight
                    if far in block_of:
                        (internal if block_of[far] == block_of[near] else external)[block_of[near]] += weight
        sizes = [len(block) for block in blocks]
        return {
            "t": len(blocks),
            "N": sizes,
            "z": sizes.index(max(sizes)) + 1,
            "d": degree,
            "e": external,
            "ell": internal,
            "m": sum(term.layer.edges.values()),
            "S": self.separation(self.merger.source),
            "gamma": term.gamma,
            "omega": self.objective.omega,
        }


def candidates(
    trial: Trial,
    *,
    only_neighbour: bool = False,
    newman_girvan: bool = False,
    real: bool = False,
    such_that: Callable[[Candidate], bool] = bool,
) -> list[Candidate]:
    """Return up to `MERGERS_TRIED` candidates that meet the named hypotheses, real mergers first.

    An identity between two partitions holds whether or not layer β favours the merger, so unless `real`
    is set, the union of two, and of all, communities of each layer's optimum is tried too.
    """
    objective = trial.coupled
    if real and not all(own.proved for own in trial.layer_optima):
        raise Unsolved("the layers' own optima were not proved in time")
    layers = range(len(objective.sums))
    sources = [layer for layer in layers if not only_neighbour or len(neighbours(objective, layer)) == 1]
    if not sources:
        raise Inapplicable(
            "every layer is coupled to several others, and the claim needs one that is coupled to one"
        )
    among = mergers_among(objective, trial.layer_optima)
    found = (Candidate(trial, merger, True) for merger in among if merger.whole and merger.source in sources)
    supposed = (
        Candidate(trial, merger, False) for merger in _supposed(trial, sources) if merger not in among
    )
    usable = (
        candidate
        for candidate in (found if real else chain(found, supposed))
        if sorted(chain(*candidate.merger.blocks)) == list(candidate.merger.merged)  # no node of K is absent
        and (candidate.newman_girvan or not newman_girvan)
        and such_that(candidate)
    )
    chosen = list(islice(usable, MERGERS_TRIED))
    if (
        newman_girvan
        and not chosen
        and (not trial.configuration or any(l.directed for l in trial.network.layers))
    ):
        raise Inapplicable("the claim assumes undirected layers and the Newman–Girvan null model")
    if not chosen and len(objective.items) < len(objective.sums) * len(trial.network.nodes):
        raise Inapplicable("some nodes are absent from a layer, and no merger was found among the others")
    return chosen


def _supposed(trial: Trial, sources: Sequence[int]) -> Iterator[Merger]:
    objective = trial.coupled
    for source in sources:
        own = trial.layer_optima[source].partitions[0]
        for target in neighbours(objective, source):
            present = objective.places[target]
            blocks = [
                block for block in communities_of(own).values() if all(node in present for node in block)
            ]
            blocks.sort(key=len, reverse=True)
            for count in {2, min(len(blocks), 5)}:
                union = dict.fromkeys(chain(*blocks[:count]), 0)
                yield from mergers_between(objective, source, own, target, union)


def describe(trial: Trial, merger: Merger) -> str:
    """Return a merger in the user's labels."""
    names = trial.network.layer_names
    return (
        f"the merger of {trial.text(merger.blocks)} from layer {names[merger.source]!r} into "
        f"{names[merger.target]!r}"
    )


def some_optimum_shows(trial: Trial, objective: Multilayer, merger: Merger) -> bool:
    """Decide it by solving, never by the bound under test."""
    result = trial.optimum(objective)
    if any(merger.shown_by(objective.by_layer(labels)) for labels in optima_of(result)):
        return True
    shown = False if lists_all(result.ties) else best_showing(objective, merger, result.value, trial.solver)
    if shown is None:
        raise Unsolved("the best partition that shows a merger was not proved in time")
    return shown


def mergers_of_optima(trial: Trial, omega: Fraction, *, every: bool) -> Iterator[tuple[Merger, Fraction]]:
    """Yield the mergers that some listed optimum shows, or that `every` optimum does, with the optimum."""
    objective = trial.multilayer(omega)
    result = trial.optimum(objective)
    if every and not lists_all(result.ties):
        raise Unsolved("the tied optima are too many to list")
    optima: list[list[LayerLabels]] = [list(objective.by_layer(labels)) for labels in optima_of(result)]
    found = chain.from_iterable(find_mergers(objective, layers) for layers in optima)
    for merger in dict.fromkeys(found):
        if not every or all(map(merger.shown_by, optima)):
            yield merger, result.value
