"""Late fusion under every choice among the layers' tied optima."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import as_text
from exactcd.core.partition import Labels, community_count, grouped
from exactcd.core.result import Result, lists_all
from exactcd.objectives.fusion import Modularity
from exactcd.objectives.late_fusion import RULES, TransientFusion
from exactcd.theory.optima import Solving

MAX_CHOICES = 100
"""The default cap on the choices that are solved, and on the tied optima that are taken from one layer."""

LAYER_SHARE = 1 / 3


@dataclass(frozen=True)
class LayerTies:
    """One layer's candidates for its transient partition, grouped by the transient graph that they give."""

    name: str
    groups: tuple[tuple[Labels, ...], ...]  # the tie rule's choice comes first
    optimum: Result | None  # None if the user gave the partition
    complete: bool = True  # whether `groups` covers every tied optimum
    excluded: int = 0  # optima of singletons only, which have no cluster network

    @property
    def transient_graphs(self) -> int:
        """The number of distinct transient graphs that were found."""
        return len(self.groups)

    def to_dict(self) -> dict[str, Any]:
        """Return the layer's ties as JSON values."""
        record = {"name": self.name, "given": self.optimum is None, "transient_graphs": self.transient_graphs}
        if self.optimum is not None:
            keys = ("status", "value", "optima_count", "count_is_exact")
            record |= {key: value for key, value in self.optimum.to_dict().items() if key in keys}
        return record | {"complete": self.complete}


@dataclass(frozen=True)
class Choice:
    """One transient multiplex, and the optimum of late fusion on it."""

    objective: TransientFusion
    count: int  # the choices of transient partitions that give this multiplex
    result: Result

    @property
    def transient(self) -> dict[str, list[list[Any]]]:
        """One such choice, in the user's labels."""
        return {
            name: grouped(labels, self.objective.items) for name, labels in self.objective.transient.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the choice as JSON values."""
        keys = ("status", "value", "upper_bound", "communities", "optima_count", "count_is_exact")
        solved = {key: value for key, value in self.result.to_dict().items() if key in keys}
        return {"transient": self.transient, "count": self.count, **solved}


@dataclass(frozen=True)
class TiedChoices:
    """The results of late fusion over the tied choices. The first choice is the one that `solve` makes."""

    layers: tuple[LayerTies, ...]
    choices: tuple[Choice, ...]
    cap: int

    @property
    def transient_graphs(self) -> int:
        """The number of distinct transient multiplexes that were found, whether or not all were solved."""
        return math.prod(layer.transient_graphs for layer in self.layers)

    @property
    def capped(self) -> bool:
        """Whether the cap left out some choice."""
        counts = (layer.optimum.optima_count or 0 for layer in self.layers if layer.optimum)
        return max(self.transient_graphs, *counts, 0) > self.cap

    @property
    def complete(self) -> bool:
        """Whether every choice was solved, so that `value_range` is exact."""
        solved = sum(choice.result.status == "optimal" for choice in self.choices)
        return solved == self.transient_graphs and all(layer.complete for layer in self.layers)

    @property
    def value_range(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest LF value over the choices."""
        values = [choice.result.value for choice in self.choices]
        return min(values), max(values)

    def to_dict(self) -> dict[str, Any]:
        """Return the analysis as JSON values."""
        return {
            "layers": [layer.to_dict() for layer in self.layers],
            "transient_graphs": self.transient_graphs,
            "value_range": list(map(as_text, self.value_range)),
            "choices": [choice.to_dict() for choice in self.choices],
            "cap": self.cap,
            "capped": self.capped,
            "complete": self.complete,
        }


def tied_choices(late: TransientFusion, solver: Solving, cap: int, max_optima: int) -> TiedChoices:
    """Solve `late` once for each distinct transient multiplex, up to `cap` of them."""
    given = {name: tuple(labels) for name, labels in late.parameters["transient"].items()}
    layers = tuple(
        LayerTies(term.layer.name, ((given[term.layer.name],),), None)
        if term.layer.name in given
        else _layer_ties(late, term.layer, solver, cap)
        for _, term in late.active
    )
    choices: list[Choice] = []
    for groups in islice(_spread([layer.groups for layer in layers]), cap):
        if choices and solver.deadline.expired():
            break
        solver.state = f"late fusion, choice {len(choices) + 1}"
        transient = {layer.name: group[0] for layer, group in zip(layers, groups, strict=True)}
        objective = TransientFusion(
            late.network, alpha=late.alpha, gamma=late.gamma, transient=transient, rule=late.rule
        )
        starts = [choice.result.labels for choice in choices[-1:]]
        result = solver(objective, starts, all=True, max_optima=max_optima)
        if (
            not choices or result.status == "optimal"
        ):  # a later choice that was cut short would distort the range
            choices.append(Choice(objective, math.prod(map(len, groups)), result))
    return TiedChoices(layers, tuple(choices), cap)


def _layer_ties(late: TransientFusion, layer: Layer, solver: Solving, cap: int) -> LayerTies:
    solver.state = f"layer {layer.name!r} alone"
    alone = Modularity(Multiplex.from_layers(late.items, [layer]), gamma=late.gamma)
    result = solver(alone, share=LAYER_SHARE, all=True, max_optima=cap)
    by_rule, listed = (result.ties.first_connected, result.ties.listed) if result.ties else (None, ())
    tied = list(dict.fromkeys([by_rule or result.labels, *listed]))
    usable = [labels for labels in tied if late.rule != "cluster" or community_count(labels) < len(labels)]
    if not usable:
        raise InputError(
            f"the only optimum of layer {layer.name!r} has only singletons, so its cluster network has no "
            "edges; use the absorbing rule"
        )
    groups: dict[frozenset[Any], list[Labels]] = {}
    for labels in usable:
        if groups and solver.deadline.expired():
            break
        groups.setdefault(frozenset(RULES[late.rule](layer, labels).edges.items()), []).append(labels)
    complete = lists_all(result.ties) and sum(map(len, groups.values())) == len(usable)
    return LayerTies(
        layer.name, tuple(map(tuple, groups.values())), result, complete, len(tied) - len(usable)
    )


def _spread(options: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """Yield every combination, those of early options first, so that a cap varies all the layers."""
    for top in range(max(map(len, options))):
        for first, choices in enumerate(options):
            if top < len(choices):
                before, after = (
                    (o[:top] for o in options[:first]),
                    (o[: top + 1] for o in options[first + 1 :]),
                )
                yield from product(*before, [choices[top]], *after)
