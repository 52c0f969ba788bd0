"""The values of ω at which some global optimum shows a merger, read off the exact map over ω."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps import Face, ParameterMap
from exactcd.analysis.maps.families import varied
from exactcd.analysis.maps.surds import real_text, with_approximation
from exactcd.core.numbers import as_decimal
from exactcd.core.result import lists_all
from exactcd.objectives.multilayer import Multilayer
from exactcd.theory.bounds import LayerLabels, Merger
from exactcd.theory.optima import Solving, best_showing

MAX_TIES = 100
"""With more tied optima than this, a solve under constraints decides whether one shows a merger."""

End = Any
"""A Fraction, or infinity."""

Intervals = tuple[tuple[End, End], ...]
"""Closed intervals, disjoint and ascending. Optimality is a closed condition, so no end is open."""


@dataclass(frozen=True)
class Window:
    """A set of values of ω. It includes `shown` and lies within `possible`; they differ if time ran out."""

    shown: Intervals
    possible: Intervals

    @property
    def confirmed(self) -> bool:
        """Whether the set is known exactly."""
        return self.shown == self.possible

    @property
    def threshold_range(self) -> tuple[End, End]:
        """The least and the greatest value that `threshold` can have."""
        low, high = (spans[-1][1] if spans else Fraction(0) for spans in (self.shown, self.possible))
        return low, high

    @property
    def threshold(self) -> End | None:
        """The greatest ω in the set, 0 if it is empty, and None if that is not known."""
        low, high = self.threshold_range
        return low if low == high else None

    def __and__(self, other: "Window") -> "Window":
        return Window(_common(self.shown, other.shown), _common(self.possible, other.possible))

    def to_dict(self) -> dict[str, Any]:
        """Return the window as JSON values."""
        return {
            "threshold": None if self.threshold is None else real_text(self.threshold),
            "threshold_range": list(map(real_text, self.threshold_range)),
            "shown": [list(map(real_text, span)) for span in self.shown],
            "confirmed": self.confirmed,
        }

    def __str__(self) -> str:
        spans = " and ".join(" to ".join(map(with_approximation, dict.fromkeys(span))) for span in self.shown)
        if self.confirmed:
            return spans or "none"
        most = self.threshold_range[1]
        rest = "not confirmed" + ("" if most == math.inf else f" up to {with_approximation(most)}")
        return f"{spans}; otherwise {rest}" if spans else rest


class Windows:
    """Decides, face by face of a map over 0 <= ω < ∞, whether any of the tied optima there shows a merger."""

    def __init__(self, objective: Multilayer, found: ParameterMap, solver: Solving) -> None:
        self.objective, self.map, self.solver = objective, found, solver
        self._optima: dict[Fraction, tuple[Sequence[Sequence[LayerLabels]], bool]] = {}

    def of(self, merger: Merger, *, limit: End = math.inf, at_zero: bool = False) -> Window:
        """No optimum can show it above `limit`. `at_zero` says that one is known to show it at ω = 0."""
        states: dict[tuple[End, End], bool | None] = {}
        for corner in self.map.corners:
            known = at_zero and not corner.start
            states[corner.start, corner.start] = known or (
                corner.start <= limit and self._shows(corner, merger)
            )
        for region in self.map.regions:
            start, end = region.start, region.end
            if region.confirmed:
                # A partition that is optimal inside a region is optimal at its ends too.
                excluded = end > limit or any(states.get((x, x)) is False for x in (start, end))
                states[start, end] = not excluded and self._shows(region, merger)
            elif start < limit:
                states[start, min(end, limit)] = None
        return Window(
            _joined(span for span, state in states.items() if state),
            _joined(span for span, state in states.items() if state is not False),
        )

    def _shows(self, face: Face, merger: Merger) -> bool | None:
        if not face.confirmed:
            return None
        if merger.shown_by(self.objective.by_layer(face.labels)):
            return True
        start: End = face.start
        omega = start + 1 if face.end == math.inf else (start + face.end) / 2
        self.solver.state = f"ties at ω = {as_decimal(omega)}"
        # One list of ties serves every merger. Uncoupled layers tie in too many ways for that.
        if omega and omega not in self._optima and not self.solver.deadline.expired():
            ties = self.solver(self._at(omega), [face.labels], 1 / 2, all=True, max_optima=MAX_TIES).ties
            self._optima[omega] = (
                list(map(self.objective.by_layer, ties.listed if ties else ())),
                lists_all(ties),
            )
        listed, complete = self._optima.get(omega, ([], False))
        if (shown := any(map(merger.shown_by, listed))) or complete:
            return shown
        if self.solver.deadline.expired():
            return None
        return best_showing(self._at(omega), merger, self.map.value(omega), self.solver)

    def _at(self, omega: Fraction) -> Any:
        return varied(self.objective, omega=omega)


def _joined(spans: Iterable[tuple[End, End]]) -> Intervals:
    joined: list[tuple[End, End]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _common(first: Intervals, second: Intervals) -> Intervals:
    overlaps = ((max(a, c), min(b, d)) for a, b in first for c, d in second)
    return _joined((start, end) for start, end in overlaps if start <= end)
