"""Choosing between the exact pricers by trying them, since structure alone does not tell which is quicker."""

import math

from exactcd.solvers.columns.elimination import Elimination, best_order
from exactcd.solvers.columns.flows import Flows
from exactcd.solvers.columns.model import Model
from exactcd.solvers.columns.pricing import Priced
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

MICROSECONDS_PER_ENTRY = 3.0
"""A first guess at what elimination spends on each entry of its tables."""

NARROW_ENTRIES_PER_NODE = 100
SLICE = 30_000.0
"""The work after which a pass of `Flows` pauses."""


class Race:
    """Growing sets goes first, for as long as elimination is expected to take; less if it lost last time.

    Budgets count work, not time, so the outcome depends on neither the machine nor its load.
    """

    def __init__(self, model: Model, task: Task) -> None:
        self.model, self.task = model, task
        self.work = 0.0
        self._flows = Flows(model, task)
        self._order = best_order(model, tries=1)
        self._elimination: Elimination | None = None
        entries = self._order[0] if self._order else math.inf
        self.narrow = entries < NARROW_ENTRIES_PER_NODE * model.size
        self.elimination_cost = entries * MICROSECONDS_PER_ENTRY
        self._patience = 0.0 if entries < NARROW_ENTRIES_PER_NODE / 8 * model.size else 1.0
        self._spent = 0.0

    def price(self, duals: Array, tolerance: int, level: int | None) -> Priced | None:
        """Work on a pass for a while. Returns None if it is not finished; the next call goes on with it."""
        allowed = self._patience * self.elimination_cost - self._spent
        if allowed > 0:
            priced = self._flows.price(duals, tolerance, level, min(allowed, SLICE))
            self.work, self._spent = self.work + self._flows.work, self._spent + self._flows.work
            if priced is not None:
                self._patience, self._spent = 1.0, 0.0
            return priced
        priced = self.eliminate(duals, tolerance, level)
        if priced is None:
            self._patience = 0.5
        else:
            # Each loss makes the next try shorter, down to none.
            self._patience, self._spent = self._patience / 4 * (self._patience > 0.1), 0.0
        return priced

    def eliminate(self, duals: Array, tolerance: int, level: int | None) -> Priced | None:
        """Run a pass of elimination, unless it takes far longer than expected."""
        assert self._order is not None
        if self._elimination is None:
            tries = min(30, self._order[0] // 5_000)
            order = best_order(self.model, tries) if tries > 1 else None
            self._elimination = Elimination(self.model, (order or self._order)[1], self.task)
        budget = (30 if self.narrow else 5) * self.elimination_cost
        priced = self._elimination.price(duals, tolerance, level, budget)
        self.work += self._elimination.work
        self.elimination_cost = 2 * budget if priced is None else self._elimination.work
        return priced
