"""`mergers`: the bound Ω on each merger between coupled layers, and the ω at which it is really lost."""

import math
import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from exactcd.analysis import maps
from exactcd.analysis.maps.surds import real_text
from exactcd.api.subjects import as_objective
from exactcd.core.errors import InputError
from exactcd.core.numbers import Number, as_text
from exactcd.io.partitions import read_partition
from exactcd.objectives.base import Objective
from exactcd.objectives.multilayer import Multilayer
from exactcd.theory.bounds import Merger, broken_hypotheses, find_mergers
from exactcd.theory.optima import (
    DEFAULT_SECONDS,
    LayerOptima,
    Solving,
    layer_optima,
    mergers_among,
)
from exactcd.theory.windows import End, Window, Windows

LAYER_SHARE = 1 / 3
"""The part of the remaining time that one layer's own optimum may take."""

MAP_SHARE = 2 / 3
"""The part that the map over ω may take. The rest is for the ties on its faces."""


@dataclass(frozen=True)
class MergerReport:
    """Communities of layer `source` that form one in layer `target`, in the user's labels."""

    source: str
    target: str
    kind: str  # `merger` if `source` comes first in the order of the layers, or else `split`
    blocks: list[list[Any]]
    theta: int
    slope: Fraction
    intercept: Fraction
    bound: Fraction  # Ω
    window: Window  # where some global optimum shows it
    caveats: tuple[str, ...]  # the hypotheses that fail, so that `threshold` may exceed Ω
    tied: bool  # whether it depends on the choice among a layer's tied optima

    @property
    def layers(self) -> tuple[str, str]:
        """The two layers, in the network's order."""
        return (self.source, self.target) if self.kind == "merger" else (self.target, self.source)

    @property
    def threshold(self) -> End | None:
        """The greatest ω at which some global optimum shows the merger; None if time ran out."""
        return self.window.threshold

    def to_dict(self) -> dict[str, Any]:
        """Return the merger as JSON values."""
        plain = {name: getattr(self, name) for name in ("source", "target", "kind", "blocks", "theta")}
        line = {name: as_text(getattr(self, name)) for name in ("slope", "intercept", "bound")}
        return plain | line | self.window.to_dict() | {"caveats": list(self.caveats), "tied": self.tied}


@dataclass(frozen=True)
class Keeping:
    """The values of ω at which each of several mergers is shown by some optimum."""

    count: int
    bound: Fraction  # the least Ω
    window: Window

    @classmethod
    def of(cls, mergers: Sequence[MergerReport]) -> "Keeping":
        """Combine at least one merger."""
        window = reduce(operator.and_, (merger.window for merger in mergers))
        return cls(len(mergers), min(merger.bound for merger in mergers), window)

    def to_dict(self) -> dict[str, Any]:
        """Return the range as JSON values."""
        return {"count": self.count, "bound": as_text(self.bound), **self.window.to_dict()}


@dataclass(frozen=True, repr=False)
class Mergers:
    """Every merger and split, and the range of ω on which the optimum depends on the coupling."""

    mergers: tuple[MergerReport, ...]
    omega_min: End | None  # below it every optimum is optimal in each layer; None if time ran out
    omega_max: End | None  # above it no node changes label in any optimum; None if time ran out
    complete: bool  # whether nothing was left unconfirmed
    notes: tuple[str, ...]  # if there is no merger, the first says so
    objective: Multilayer
    seconds: float
    interrupted: bool = False

    @property
    def keeps_all(self) -> Keeping | None:
        """The range of ω that keeps all the mergers, if there are any."""
        return Keeping.of(self.mergers) if self.mergers else None

    @property
    def pairs(self) -> dict[tuple[str, str], Keeping]:
        """The same for each pair of layers that has a merger. ω is still common to the whole network."""
        groups: dict[tuple[str, str], list[MergerReport]] = {}
        for merger in self.mergers:
            groups.setdefault(merger.layers, []).append(merger)
        return {pair: Keeping.of(group) for pair, group in groups.items()}

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd mergers --json` prints."""
        ends = {"omega_min": self.omega_min, "omega_max": self.omega_max}
        return {
            "mergers": [merger.to_dict() for merger in self.mergers],
            "keeps_all": self.keeps_all and self.keeps_all.to_dict(),
            "pairs": [{"layers": list(pair), **keeping.to_dict()} for pair, keeping in self.pairs.items()],
            **{name: None if end is None else real_text(end) for name, end in ends.items()},
            "complete": self.complete,
            "seconds": self.seconds,
            "parameters": {
                name: value for name, value in self.objective.parameters.items() if name != "omega"
            },
            "reading": dict(self.objective.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        rows = (f"Ω = {merger.bound}, threshold = {merger.threshold}" for merger in self.mergers)
        return f"Mergers({'; '.join(rows) or 'none'})"


def mergers(
    subject: Any,
    /,
    *,
    partition: Any = None,
    partial: bool = False,
    thresholds: bool = True,
    time_limit: Number | None = DEFAULT_SECONDS,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> Mergers:
    """Find each merger and split between coupled layers, with its bound Ω = aγ + b and its true threshold.

    `subject` is a network, with `coupling` and any of `gamma`, `presence` and `null`, or a `Multilayer`.
    The communities are those of the layers' own optima, or of `partition`, which labels every node in every
    layer and may be a file. `partial` adds blocks that join a community larger than their union.
    Thresholds need the exact map over ω, which `thresholds=False` skips.

    >>> from exactcd import Multiplex
    >>> mergers(Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1), (0, 2), (0, 3)]), coupling="ordinal")
    Mergers(Ω = 1/2, threshold = 1/6)
    """
    options = {name: value for name, value in options.items() if value is not None}
    solver = Solving.taking(options, time_limit, progress)
    objective = _objective(subject, options)
    if len(objective.sums) == 1:
        note = "The network has one layer, so there is no merger between layers and ω plays no part."
        return Mergers((), math.inf, Fraction(0), True, (note,), objective, solver.deadline.seconds)

    own: list[LayerOptima] = []
    if partition is None:
        own = layer_optima(objective, solver, LAYER_SHARE)
        found = mergers_among(objective, own)
    else:
        given = read_partition(partition) if isinstance(partition, str | os.PathLike) else partition
        layers = objective.by_layer(objective.labels(given))
        found = dict.fromkeys(find_mergers(objective, layers, partial=True), False)
    chosen = {merger: tied for merger, tied in found.items() if partial or merger.whole}

    # A map with no time to run confirms nothing, which is what skipping it should report.
    seconds = solver.deadline.remaining * (MAP_SHARE if chosen else 1) if thresholds else 0
    over_omega = maps.map(
        objective,
        omega=(0, math.inf),
        ties=False,
        time_limit=seconds,
        progress=progress,
        **solver.options,
    )
    if over_omega.interrupted:
        solver.interrupt()
    windows, proved = Windows(objective, over_omega, solver), all(layer.proved for layer in own)
    reports = tuple(
        _report(objective, merger, windows, at_zero=bool(own) and proved, tied=tied)
        for merger, tied in chosen.items()
    )
    omega_min, omega_max = _extremes(over_omega)
    settled = None not in (omega_min, omega_max) and all(report.window.confirmed for report in reports)
    notes = [
        *_merger_notes(reports, len(found) - len(chosen), bool(own)),
        *_layer_notes(objective, own, solver),
    ]
    if thresholds and not settled:
        notes.append(_shortfall(reports, over_omega, solver))
    complete = settled and all(layer.complete for layer in own)
    clock = solver.deadline
    return Mergers(
        reports, omega_min, omega_max, complete, tuple(notes), objective, clock.seconds, clock.interrupted
    )


def _objective(subject: Any, options: dict[str, Any]) -> Multilayer:
    if "omega" in options or isinstance(getattr(subject, "omega", None), Mapping):
        raise InputError(
            "mergers varies ω itself. For couplings of unequal strength, list them in the network and "
            "use --coupling given"
        )
    guessed = not isinstance(subject, Objective) and "coupling" not in options
    defaults = (
        {}
        if isinstance(subject, Objective)
        else {"objective": "multilayer", "omega": 1, "coupling": "ordinal"}
    )
    objective = as_objective(subject, **defaults | options)
    if not isinstance(objective, Multilayer):
        raise InputError(
            "mergers are between the layers of the multilayer objective; pass a network or a Multilayer"
        )
    if guessed and len(objective.sums) > 2:
        raise InputError(
            "with more than two layers, say which are coupled: --coupling ordinal or categorical"
        )
    return objective


def _report(
    objective: Multilayer, merger: Merger, windows: Windows, *, at_zero: bool, tied: bool
) -> MergerReport:
    names, nodes = objective.network.layer_names, objective.network.nodes
    caveats = tuple(broken_hypotheses(objective, merger))
    return MergerReport(
        names[merger.source],
        names[merger.target],
        "merger" if merger.source < merger.target else "split",
        [[nodes[node] for node in block] for block in merger.blocks],
        merger.theta,
        merger.slope,
        merger.intercept,
        merger.bound,
        windows.of(merger, limit=math.inf if caveats else merger.bound, at_zero=at_zero),
        caveats,
        tied,
    )


def _extremes(over_omega: maps.ParameterMap) -> tuple[End | None, End | None]:
    """The first and the last breakpoint. With none, one partition is optimal at every ω."""
    first, last = over_omega.regions[0], over_omega.regions[-1]
    return first.end if first.confirmed else None, last.start if last.confirmed else None


def _layer_notes(objective: Multilayer, own: Sequence[LayerOptima], solver: Solving) -> Iterator[str]:
    for name, layer in zip(objective.network.layer_names, own, strict=False):
        if not layer.proved:
            yield (
                f"{solver.stopped} before layer {name!r} was solved; its best partition found stands in for "
                "its optimum."
            )
        elif not layer.complete:
            yield (
                f"Only {len(layer.partitions)} of the tied optima of layer {name!r} were searched for "
                "mergers; --partition names the one that you want."
            )


def _merger_notes(reports: Sequence[MergerReport], partial: int, from_optima: bool) -> Iterator[str]:
    if not reports:
        where = "the layers' own optima" if from_optima else "the given partition"
        yield (
            f"There is no merger in {where}: no community is the union of several communities of a coupled "
            "layer."
        )
    if partial:
        yield (
            f"In {partial} more case(s), whole communities lie within a community larger than their union; "
            "--partial lists them."
        )
    if sum(report.tied for report in reports) > 1:
        yield (
            "Mergers that depend on a tie may exclude each other: a range keeps each in some optimum, not "
            "all in one."
        )


def _shortfall(reports: Sequence[MergerReport], over_omega: maps.ParameterMap, solver: Solving) -> str:
    open_count = sum(report.threshold is None for report in reports)
    missing = [f"{open_count} of {len(reports)} threshold(s)"] * bool(open_count)
    missing += [
        name for name, end in zip(("ω_min", "ω_max"), _extremes(over_omega), strict=True) if end is None
    ]
    return (
        f"{solver.stopped}. Not confirmed: {', '.join(missing) or 'some ranges below their thresholds'}. "
        "θ and Ω are exact regardless. Raise --time-limit, or pick two layers with --layers."
    )
