"""The relaxation at one node of the tree: its rows, its point, and the best multipliers so far."""

from copy import copy
from typing import NamedTuple

import numpy as np

from exactcd.core.layer import Pair
from exactcd.solvers.cuts import ascent, judging, separation
from exactcd.solvers.cuts.judging import FREE, TOGETHER
from exactcd.solvers.cuts.recall import recall
from exactcd.solvers.cuts.rows import CLIQUE, NO_ROWS, PATH, Matrix, Rows, fewest_together, matrix_of, merged
from exactcd.solvers.cuts.weights import Weights
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

# Weights in this module are in mean positive weights.
STEP, STEP_FLOOR = 3.0, 0.05
"""A variable's proximal step is STEP / (|weight| + STEP_FLOOR)."""
LEAST_VIOLATION = 0.01
FEWEST_SWEEPS, MOST_SWEEPS = 15, 50
SIDES_TRIES = 300
PLAIN_ROUNDS = 6
"""Paths alone are enough for many problems, and much cheaper, so the other rows wait this long."""
NUDGE = 2e-3


class Multipliers(NamedTuple):
    """Rows with their multipliers, and the bound that floats say they give."""

    estimate: float
    rows: Rows
    matrix: Matrix
    values: Array


class Relaxation:
    """Alternates between adding violated rows and improving the multipliers."""

    def __init__(self, weights: Weights, task: Task) -> None:
        self.weights, self.task = weights, task
        size = weights.size
        self.state = np.full((size, size), FREE, np.int8)
        np.fill_diagonal(self.state, TOGETHER)
        self.x = (weights.whole > 0).astype(float)
        tails, heads = np.nonzero(weights.deciding)
        self._arcs = np.searchsorted(tails, np.arange(size + 1)), heads.copy()
        self.latest = self.best = Multipliers(np.inf, NO_ROWS, matrix_of(NO_ROWS, size, 1), np.zeros(0))
        self.rounds, self.work = 0, 0.0
        if recalled := recall(task, self.x):
            rows, values = recalled
            self.latest = Multipliers(np.inf, rows, matrix_of(rows, size, 1), values)
            self.rounds = PLAIN_ROUNDS
        self.nudged_from: Array | None = None

    def child(self, pair: Pair, value: int) -> "Relaxation | None":
        """Return a copy in which one more pair is fixed, or None if that is contradictory."""
        child = copy(self)
        child.state, child.x, child.nudged_from, child.work = self.state.copy(), self.x.copy(), None, 0.0
        child.best = self.latest._replace(estimate=np.inf)
        child.state[pair] = child.state[pair[::-1]] = value
        return child if judging.close(child.state) else None

    def nudge(self) -> None:
        """From now on, reward each deciding pair a little for leaving its present value.

        If x stays all the same, the multipliers leave every such pair a margin, by which it can be fixed.
        """
        self.nudged_from = self.x > 0.5

    def improve(self) -> None:
        """Add rows and sweep once more."""
        size, floats, state = self.weights.size, self.weights.floats, self.state
        self.rounds += 1
        np.copyto(self.x, state, where=state != FREE)
        rows, values = self._separated()
        matrix = matrix_of(rows, size, self.task.max_communities or 1)
        pairs = matrix.pairs
        free = state.ravel()[pairs] == FREE
        weight, x = floats.ravel()[pairs], self.x.ravel()[pairs]
        step = free * STEP / (np.abs(weight) + STEP_FLOOR)
        pursued = weight
        if self.nudged_from is not None:
            pursued = weight + NUDGE * self.weights.deciding.ravel()[pairs] * (
                1 - 2.0 * self.nudged_from.ravel()[pairs]
            )
        # Sweeping about as long as separation takes, which grows with the pairs, balances the two.
        balanced = 35 * size * size // (1 + len(matrix.variables))
        sweeps = min(max(FEWEST_SWEEPS, balanced), MOST_SWEEPS, 2 + self.rounds)
        stop = np.frombuffer(self.task.deadline.flag, np.uint8)
        estimate = ascent.sweep(matrix, pursued, weight, step, x, values, sweeps, stop)
        estimate += ascent.scatter(floats, state, pairs, x, self.x)
        self.latest = Multipliers(estimate, rows, matrix, values)
        if estimate < self.best.estimate:
            self.best = self.latest
        self.work += 100 + 0.003 * sweeps * len(matrix.variables) + 0.08 * size * size + 8 * size

    def _separated(self) -> tuple[Rows, Array]:
        size, x, limit = self.weights.size, self.x, self.task.max_communities
        seed = (self.task.seed * 1_000_003 + self.rounds) % 2**32
        matters = (self.weights.whole != 0) | (self.state != FREE)
        matters.ravel()[self.latest.matrix.pairs] = True
        offsets, nodes = separation.paths(x, *self._arcs, matters, LEAST_VIOLATION, seed)
        found = [Rows(offsets, nodes, np.full(len(offsets) - 1, PATH))]
        if self.rounds > PLAIN_ROUNDS:
            found.append(Rows(*separation.sides(x, SIDES_TRIES + size // 4, 0.1, seed)))
        if limit:
            fewest = np.array(
                [fewest_together(count, limit) for count in range(min(size, 2 * limit + 1) + 1)]
            )
            tries = 1 + min(4 * size, 200 * size // limit**2)  # a row has about limit² entries
            offsets, nodes = separation.cliques(x, fewest, tries, 0.05, seed)
            found.append(Rows(offsets, nodes, np.full(len(offsets) - 1, CLIQUE)))
        rows, values = self.latest.rows, self.latest.values
        keep = values > 0
        for new in found:
            rows, values = merged(rows, keep, values, new)
            keep = values >= 0
        return rows, values

    def branching_pair(self) -> Pair:
        """Return a free pair that is in doubt, between groups of nodes that carry much weight."""
        weights, state = self.weights, self.state
        doubt = np.minimum(self.x, 1 - self.x) + 1e-3 * weights.deciding
        if self.nudged_from is not None:
            doubt += 0.1 * weights.deciding * (self.nudged_from != (self.x > 0.5))
        leader = (state == TOGETHER).argmax(axis=1)
        stake = (
            np.bincount(leader, (np.abs(weights.floats) * doubt * (state == FREE)).sum(axis=1))[leader] + 1e-9
        )
        merit = np.where(
            state == FREE, doubt * np.outer(stake, stake) ** 0.4 * (1 + 5 * weights.deciding), -1.0
        )
        i, j = divmod(int(merit.argmax()), weights.size)
        return min(i, j), max(i, j)
