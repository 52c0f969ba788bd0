"""The problem in int64 fixed point, rounded so that no set looks worse than it is."""

from math import isqrt
from typing import NamedTuple

import numpy as np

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
    return Sets(np.cumsum([0, *map(len, blocks)]), members)


def chosen(sets: Sets, numbers: Array) -> Sets:
    """Return the sets with the given numbers."""
    lengths = sets.offsets[numbers + 1] - sets.offsets[numbers]
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return Sets(
        offsets,
        sets.members[np.repeat(sets.offsets[numbers] - offsets[:-1], lengths) + np.arange(offsets[-1])],
    )


def joined(first: Sets, second: Sets) -> Sets:
    """Return the sets of both."""
    offsets = np.concatenate([first.offsets, first.offsets[-1] + second.offsets[1:]])
    return Sets(offsets, np.concatenate([first.members, second.members]))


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
        arcs = arcs_of(problem)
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
        scaled = np.clip(np.nan_to_num(suggested * self.mean_pull), 0, 2.0**SPREAD_BITS)
        duals = np.ceil(scaled).astype(np.int64)
        return duals if scaled.sum() < 2.0 ** (SPREAD_BITS + 1) else np.minimum(duals, self.most_dual)
