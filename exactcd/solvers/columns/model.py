"""The problem in int64 fixed point, rounded so that no set looks worse than it is."""

from itertools import accumulate
from math import isqrt
from typing import NamedTuple

import numpy as np

from exactcd.core.jit import kernel
from exactcd.core.problem import Problem
from exactcd.solvers.graph import Array, arcs_of
from exactcd.solvers.scale import Scale

SPREAD_BITS = 56
"""Attractions and the squared total volumes sum to about 2**56 at most.

Duals are not negative and sum to about 2**58 at most, and tangents stay below the total volume, so every
sum that a pricer forms stays below 2**61, and every volume below 2**28.
"""

LOWEST_THRESHOLD = -(1 << 60)


class Tables(NamedTuple):
    """The *rounded gain* of a set is Σ pull + Σ (own - dual) - Σ_l (Σ volume[:, l])²."""

    start: Array
    head: Array
    reverse: Array
    pull: Array
    volume: Array


class Sets(NamedTuple):
    """Set k is members[offsets[k]:offsets[k + 1]], in any order."""

    offsets: Array
    members: Array

    @property
    def number(self) -> int:
        """How many sets there are."""
        return len(self.offsets) - 1

    def as_lists(self) -> list[list[int]]:
        """Return the sets as lists of Python integers."""
        members, offsets = self.members.tolist(), self.offsets.tolist()
        return [members[offsets[k] : offsets[k + 1]] for k in range(self.number)]


def sets_of(blocks: list[list[int]]) -> Sets:
    """Pack lists of nodes."""
    members = np.array([node for block in blocks for node in block], np.int64)
    return Sets(np.array([0, *accumulate(map(len, blocks))]), members)


def chosen(sets: Sets, numbers: Array) -> Sets:
    """Return the sets with the given numbers."""
    return Sets(*_gathered(*sets, numbers))


@kernel
def _gathered(offsets: Array, members: Array, numbers: Array) -> tuple[Array, Array]:
    ends = np.zeros(len(numbers) + 1, np.int64)
    for k in range(len(numbers)):
        ends[k + 1] = ends[k] + offsets[numbers[k] + 1] - offsets[numbers[k]]
    taken = np.empty(ends[-1], np.int64)
    for k in range(len(numbers)):
        for place in range(ends[k + 1] - ends[k]):
            taken[ends[k] + place] = members[offsets[numbers[k]] + place]
    return ends, taken


def joined(*parts: Sets) -> Sets:
    """Return the sets of all the parts."""
    starts = accumulate((len(part.members) for part in parts), initial=0)
    ends = [part.offsets[1:] + start for part, start in zip(parts, starts, strict=False)]
    return Sets(np.concatenate([[0], *ends]), np.concatenate([part.members for part in parts]))


NO_SETS = sets_of([])


class Model:
    """A problem's `Tables`, and the scale that they are in."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.size = problem, problem.size
        self.scale = scale = Scale(problem, SPREAD_BITS)
        used = sorted(set().union(*problem.out))
        column = {position: k for k, position in enumerate(used)}
        width = max(1, len(used))
        volume, own = [0] * (problem.size * width), []
        for node, volumes in enumerate(problem.out):
            total = 0
            for position, amount in volumes.items():
                square = problem.costs[position] * amount * amount
                volume[node * width + column[position]] = isqrt(scale.down(square))
                total += square
            own.append(scale.up(total))
        self.arcs = arcs = arcs_of(problem)
        pull = np.array([scale.up(pull) for pull in problem.attraction.values()], np.int64)[arcs.pair]
        self.tables = Tables(
            arcs.start, arcs.head, arcs.reverse, pull, np.array(volume, np.int64).reshape(-1, width)
        )
        self.own = np.array(own, np.int64)
        running = np.concatenate([[0], np.cumsum(np.maximum(pull, 0))])
        self.most_dual = running[arcs.start[1:]] - running[arcs.start[:-1]]
        # The linear programme counts in mean attractions, which suits HiGHS's absolute tolerances.
        self.mean_pull = max(1.0, running[-1] / max(1, np.count_nonzero(pull > 0)))

    def duals(self, suggested: Array) -> Array:
        """Return fixed-point duals, within the range that keeps the kernels from overflowing."""
        scaled = np.fmin(np.fmax(suggested * self.mean_pull, 0), 2.0**SPREAD_BITS)  # these also drop NaN
        duals = np.ceil(scaled).astype(np.int64)
        return duals if scaled.sum() < 2.0 ** (SPREAD_BITS + 1) else np.minimum(duals, self.most_dual)
