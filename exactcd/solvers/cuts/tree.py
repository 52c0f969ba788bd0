"""The `cuts` method: a tree of relaxations, closed by exact bounds or by fixing the deciding pairs."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from exactcd.core.layer import Pair
from exactcd.core.numbers import as_text
from exactcd.core.partition import Labels, community_count, components
from exactcd.solvers.cuts import judging
from exactcd.solvers.cuts.judging import APART, FREE, TOGETHER
from exactcd.solvers.cuts.recall import remember
from exactcd.solvers.cuts.relaxation import Multipliers, Relaxation
from exactcd.solvers.cuts.rows import NO_ROWS, Rows
from exactcd.solvers.cuts.weights import Weights
from exactcd.solvers.graph import Array
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.subproblem import Subproblem
from exactcd.solvers.task import Proof
from exactcd.solvers.workers import side_by_side

NEAR_GAP = 0.05
"""The gap, in mean positive weights, below which fixing may settle a node."""

ROOT_STALL, STALL = (10, 0.03), (3, 0.15)
"""A node is branched on once so many rounds have not taken that share off its gap."""

BEST_FIRST_ENTRIES = 30_000_000
"""Once the open nodes hold this many matrix entries, the search goes depth first, which needs no more."""

BATCH = 2
"""Nodes are taken in fixed batches, so that threads change nothing but the time."""

HEADROOM = 2.0**60


@dataclass
class _Node:
    bound: int  # an amount; the least on the path from the root
    relaxation: Relaxation | None
    state: Array | None = None  # after the fixings that `multipliers` allow
    rows: Rows = NO_ROWS
    multipliers: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    pair: Pair | None = None
    children: list["_Node"] = field(default_factory=list)
    settled: Labels | None = None
    closed: bool = False


class Tree:
    """Branch-and-cut for one problem."""

    def __init__(self, whole: Subproblem, heuristic: Heuristic) -> None:
        self.whole, self.task, self.heuristic = whole, whole.task, heuristic
        self.weights = Weights(whole.problem, limited=self.task.max_communities is not None)
        trivial = int(np.maximum(self.weights.whole, 0).sum()) // 2
        self.root = _Node(trivial, Relaxation(self.weights, self.task))
        self.gap = np.inf  # between the bound and the incumbent, in mean positive weights
        self.branched = 0

    @property
    def _level(self) -> int:
        return self.weights.scale.level(max(self.whole.target, -self.whole.problem.spread - 1))

    def run(self) -> Iterator[float]:
        """Close the problem, unless time runs out. Pauses now and then, yielding the work since the last."""
        for work in self._tighten(self.root):
            self._publish(self.root.bound)
            yield work
        relaxation = self.root.relaxation
        assert relaxation is not None
        remember(self.task, relaxation.latest.rows, relaxation.latest.values, relaxation.x)
        tick = count()
        waiting: list[tuple[int, int, _Node]] = []
        deep: list[_Node] = []
        batch = [self.root]
        while True:
            for node in batch:
                for child in self._expand(node):
                    if (
                        len(waiting) * self.weights.size**2 > BEST_FIRST_ENTRIES
                        or len(waiting) > 20_000
                        or deep
                    ):
                        deep.append(child)
                    else:
                        heapq.heappush(waiting, (-child.bound, next(tick), child))
            self._publish(
                max([node.bound for node in deep] + [-entry[0] for entry in waiting[:1]], default=None)
            )
            if not waiting and not deep:
                return self.whole.finish()
            if self.task.deadline.expired():
                return
            batch = [
                deep.pop() if deep else heapq.heappop(waiting)[2]
                for _ in range(min(BATCH, len(deep) + len(waiting)))
            ]
            threads = self.task.threads if self.weights.size > 60 else 1
            yield sum(side_by_side(lambda node: sum(self._tighten(node)), batch, threads))

    def _publish(self, open_bound: int | None) -> None:
        amount = self._level if open_bound is None else max(open_bound, self._level)
        self.gap = (amount - self._level) / self.weights.mean
        self.whole.bound_by(max(self.whole.gain, self.weights.scale.gain_at_most(amount)), self._proof)

    def _tighten(self, node: _Node) -> Iterator[float]:
        """Improve a node's relaxation until that closes the node or stalls."""
        relaxation = node.relaxation
        assert relaxation is not None
        patience, wanted = ROOT_STALL if node is self.root else STALL
        gaps: list[float] = []
        while not self.task.deadline.expired() and node.bound > self._level:
            before = relaxation.work
            relaxation.improve()
            if node is self.root and relaxation.rounds % 8 == 0 and self.gap > NEAR_GAP:
                self._round(relaxation)
            gaps.append(relaxation.best.estimate - self._level / self.weights.mean)
            if gaps[-1] < NEAR_GAP or (node is self.root and relaxation.latest is relaxation.best):
                self._judge(node, relaxation.latest)
                if node.closed:
                    return
                if gaps[-1] < NEAR_GAP and relaxation.nudged_from is None and self._incumbent_in_the_way():
                    relaxation.nudge()
                    gaps = gaps[-1:]
            yield relaxation.work - before
            if len(gaps) > patience and gaps[-1] > (1 - wanted) * gaps[-1 - patience] - 1e-5:
                break
        node.closed = node.bound <= self._level
        if not node.closed:
            self._judge(node, relaxation.best)

    def _incumbent_in_the_way(self) -> bool:
        """Whether the level is too close to the incumbent, or below it, for a bound alone to get there."""
        return bool(self._level - self.weights.scale.down(self.whole.gain) < 1e-3 * self.weights.mean)

    def _judge(self, node: _Node, suggested: Multipliers) -> None:
        """Bound a node exactly. If that closes it or is its best, keep the multipliers and fixings."""
        assert node.relaxation is not None
        amounts = suggested.values * self.weights.mean
        lengths = np.diff(suggested.matrix.bounds[::2].astype(np.int64))
        # Any non-negative multipliers are valid, so wild ones can go. The margin dwarfs the sum's error.
        usable = (amounts >= 0).all() and (amounts * lengths).sum() < HEADROOM
        multipliers = (amounts if usable else np.zeros(len(amounts))).astype(np.int64)
        state = node.relaxation.state.copy()
        bound, fixed = judging.judge(self.weights.whole, state, suggested.matrix, multipliers, self._level)
        node.closed = bound <= self._level or bool(fixed and not judging.close(state))
        if not node.closed and not (self.weights.deciding & (state == FREE)).any():
            node.closed, node.settled = True, self._partition(state == TOGETHER)
        if node.closed or node.state is None or bound < node.bound:
            node.bound, node.state = min(node.bound, bound), state
            node.rows, node.multipliers = suggested.rows, multipliers

    def _partition(self, together: Array) -> Labels:
        tails, heads = np.nonzero(np.triu(together & self.weights.deciding))
        return components(self.weights.size, zip(tails.tolist(), heads.tolist(), strict=True))

    def _round(self, relaxation: Relaxation) -> None:
        self.whole.offer(*self.heuristic.improved(self._partition(relaxation.x > 0.6), patience=3))

    def _expand(self, node: _Node) -> list[_Node]:
        """Take what a tightened node has found, and return the children that are still open."""
        relaxation, state = node.relaxation, node.state
        node.relaxation = node.state = None
        assert relaxation is not None
        if not self.task.with_proof:
            node.rows, node.multipliers = NO_ROWS, node.multipliers[:0].copy()
        if node.settled and community_count(node.settled) <= (self.task.max_communities or self.weights.size):
            self.whole.offer(self.whole.problem.gain(node.settled), node.settled)
            self.whole.keep_near([node.settled])
        if node.closed:
            return []
        assert state is not None
        relaxation.state = state
        self._round(relaxation)
        self.branched += 1
        node.pair = relaxation.branching_pair()
        children = [_Node(node.bound, relaxation.child(node.pair, value)) for value in (TOGETHER, APART)]
        node.children = children if self.task.with_proof else []
        return [child for child in children if child.relaxation is not None]

    def _proof(self) -> Proof:
        numbers: dict[tuple[Any, ...], int] = {}
        nodes, steps = [self.root], []
        for node in nodes:
            used = np.flatnonzero(node.multipliers)
            rows = node.rows.described()
            step: dict[str, Any] = {
                "rows": [numbers.setdefault(rows[r], len(numbers)) for r in used.tolist()],
                "multipliers": node.multipliers[used].tolist(),
                "children": list(range(len(nodes), len(nodes) + len(node.children))),
            }
            steps.append({**step, "pair": list(node.pair)} if node.pair else step)
            nodes += node.children
        rows_used = [[kind, *map(list, sides)] for kind, *sides in numbers]
        unit = as_text(self.weights.scale.unit)
        return {"kind": "cuts", "unit": unit, "target": self._level, "rows": rows_used, "nodes": steps}
