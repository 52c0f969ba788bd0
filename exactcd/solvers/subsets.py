"""A dynamic programme over subsets, in time 3ⁿ.

The three table functions run as plain Python on exact integers for tiny problems, where numba would
take longer to load, and compiled on rounded-up int64 weights for the rest.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from exactcd.core.deadline import setting_up
from exactcd.core.errors import InputError
from exactcd.core.partition import Labels, from_blocks
from exactcd.core.problem import Problem
from exactcd.solvers.task import MAX_LISTED, Outcome, Task, unsolved

MAX_NODES = 22
PLAIN_NODES = 12
"""Up to this size, plain Python is quicker than loading numba."""
PLAIN_NODES_ONCE_LOADED = 5
SUBSETS_PER_CALL = 1024
HEADROOM_BITS = 60


def fill_inside(weights: Any, size: int, inside: Any) -> None:
    """Set inside[S] to the weight of the pairs in each bitmask S; `weights` is the flattened matrix."""
    inside[0] = 0
    for node in range(size):
        bit = 1 << node
        # First the weight between the node and each set of earlier nodes, then the pairs inside that set.
        inside[bit] = 0
        for other in range(node):
            for mates in range(1 << other):
                inside[bit + (1 << other) + mates] = inside[bit + mates] + weights[node * size + other]
        for mates in range(bit):
            inside[bit + mates] += inside[mates]


def extend_best(inside: Any, rest: Any, best: Any, start: int, stop: int) -> None:
    """Set best[S] to the top of inside[T] + rest[S - T], for every other bitmask S from start to stop.

    With `rest` the same table as `best`, that is the top gain of a partition of S. Node 0's community is
    chosen first, so only the even bitmasks and the full one are ever asked for. Needs start >= 1, `rest`
    filled at the even ones below it, and the sum of absolute pair weights below 2**62.
    """
    for subset in range(start, stop, 2):
        # Choosing the lowest node's community first meets each partition once.
        anchor = subset & -subset
        others = subset ^ anchor
        top = inside[anchor] + rest[others]
        mates = others
        while mates:
            total = inside[anchor | mates] + rest[others ^ mates]
            if total > top:
                top = total
            mates = (mates - 1) & others
        best[subset] = top


def blocks_reaching(inside: Any, rest: Any, subset: int, floor: int) -> list[int]:
    """Return the communities T of the lowest node of `subset` with inside[T] + rest[subset - T] >= floor."""
    anchor = subset & -subset
    others = mates = subset ^ anchor
    blocks = []
    while True:
        if inside[anchor | mates] + rest[others ^ mates] >= floor:
            blocks.append(anchor | mates)
        if not mates:
            return blocks
        mates = (mates - 1) & others


class _OutOfTime(Exception):
    pass


class _Tables:
    """Upper bounds on the gain of every subset, and the exact search that they guide."""

    def __init__(self, problem: Problem, task: Task) -> None:
        self.problem, self.task = problem, task
        size = self.size = problem.size
        weights = [0] * size**2
        for i in range(size):
            for j in range(i):
                weights[i * size + j] = problem.weight(i, j)
        self.run: Callable[[Any], Any] = lambda function: function
        table: Callable[[list[int]], Any] = list
        self.shift = 0
        if size > (PLAIN_NODES_ONCE_LOADED if "exactcd.core.jit" in sys.modules else PLAIN_NODES):
            with setting_up():
                import numpy as np

                from exactcd.core.jit import compiled
            self.run, table = compiled, lambda values: np.array(values, np.int64)
            self.shift = max(0, sum(map(abs, weights)).bit_length() - HEADROOM_BITS)
        # Rounding a weight up adds less than one unit, so a table's entry is at most this far too high.
        self.error = size * size // 2 if self.shift else 0
        self.inside = table([0] * (1 << size))
        self.run(fill_inside)(table([-(-weight >> self.shift) for weight in weights]), size, self.inside)
        self.limited = task.max_communities is not None and task.max_communities < size
        # levels[k] allows k + 1 communities; without a limit the one level refers to itself.
        self.levels = [self.inside] if self.limited else []
        for _ in range(task.max_communities - 1 if self.limited and task.max_communities else 1):
            self.levels.append(self.inside.copy())
            rest = self.levels[self._below(len(self.levels) - 1)]
            for start in (*range(2, 1 << size, SUBSETS_PER_CALL), (1 << size) - 1):
                self._check_clock()
                stop = min(start + SUBSETS_PER_CALL, 1 << size)
                self.run(extend_best)(self.inside, rest, self.levels[-1], start, stop)
        self.solved: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {}

    def _check_clock(self) -> None:
        if self.task.deadline.expired():
            raise _OutOfTime

    def _below(self, level: int) -> int:
        return level - 1 if self.limited else level

    def _members(self, block: int) -> list[int]:
        return [node for node in range(self.size) if block >> node & 1]

    def _connected(self, block: int) -> bool:
        reached = unexplored = block & -block
        while unexplored:
            node = unexplored.bit_length() - 1
            fresh = self.problem.linked[node] & block & ~reached
            reached, unexplored = reached | fresh, unexplored ^ (1 << node) | fresh
        return reached == block

    def _choices(self, subset: int, level: int, floor: int) -> Iterator[tuple[int, int]]:
        """Yield the first communities, with their exact gains, whose bound is at least `floor`."""
        self._check_clock()
        blocks = [subset]
        if level or not self.limited:
            floor = floor if isinstance(self.inside, list) else max(floor, -(2 << HEADROOM_BITS))
            blocks = self.run(blocks_reaching)(self.inside, self.levels[self._below(level)], subset, floor)
        for block in blocks:
            if self.task.max_communities is not None or self._connected(block):
                exact = (
                    self.problem.block_gain(self._members(block)) if self.shift else int(self.inside[block])
                )
                yield block, exact

    def best(self, subset: int, level: int) -> tuple[int, tuple[int, ...]]:
        """Return the exact optimum of a subset, and its communities."""
        if not subset:
            return 0, ()
        if (subset, level) not in self.solved:
            options = []
            for block, gain in self._choices(subset, level, int(self.levels[level][subset]) - self.error):
                rest_gain, rest = self.best(subset ^ block, self._below(level))
                options.append((gain + rest_gain, (block, *rest)))
                if not self.shift:
                    break
            self.solved[subset, level] = max(options)
        return self.solved[subset, level]

    def reaching(self, subset: int, level: int, floor: int) -> Iterator[tuple[int, ...]]:
        """Yield the partitions of a subset whose exact gain is at least `floor`."""
        if not subset:
            if floor <= 0:
                yield ()
            return
        for block, gain in self._choices(subset, level, floor >> self.shift):
            for rest in self.reaching(subset ^ block, self._below(level), floor - gain):
                yield (block, *rest)

    def labels(self, blocks: tuple[int, ...]) -> Labels:
        return from_blocks(map(self._members, blocks), self.size)


def solve(problem: Problem, task: Task) -> Outcome:
    """Fill the tables, then decide among the few partitions that rounding leaves in doubt."""
    if problem.size > MAX_NODES:
        raise InputError(
            f"method 'subsets' takes at most {MAX_NODES} nodes or node copies, but there are "
            f"{problem.size:,}; use --method auto"
        )
    everything = (1 << problem.size) - 1
    try:
        tables = _Tables(problem, task)
        top = len(tables.levels) - 1
        gain, blocks = tables.best(everything, top)
    except _OutOfTime:
        return unsolved(problem, task, "subsets")
    near = None
    if task.slack is not None:
        try:
            found = islice(tables.reaching(everything, top, gain - task.slack), MAX_LISTED)
            near = [tables.labels(partition) for partition in found]
        except _OutOfTime:
            pass
    whole = near is None or len(near) < MAX_LISTED
    return Outcome(tables.labels(blocks), gain, gain, "subsets", {"kind": "subsets"}, near, whole)
