"""Choosing between the exact pricers by trying them, since structure alone does not tell which is quicker."""

import math

from exactcd.solvers.columns.elimination import Elimination, best_order
from exactcd.solvers.columns.flows import Flows
from exactcd.solvers.columns.model import Model
from exactcd.solvers.columns.pricing import Priced, Pricer
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

MICROSECONDS_PER_ENTRY = 0.8
"""About the least that elimination spends on each entry of its tables."""

NARROW_ENTRIES_PER_NODE = 100
FIRST_BUDGET = 3_000.0
CHALLENGER_SHARE = 0.2


class Race:
    """The pricer that last finished gets most of the budget, which doubles until one of them finishes.

    Budgets count work, not time, so the outcome does not depend on the machine or its load.
    """

    def __init__(self, model: Model, task: Task) -> None:
        self.model, self.task = model, task
        self.flows = Flows(model, task)
        self.pricers: list[Pricer] = [self.flows]
        self.least_cost: dict[Pricer, float] = {self.flows: 0.0}
        self.budget = FIRST_BUDGET
        self.work = 0.0
        self._order = best_order(model, tries=1)
        self._entries = self._order[0] if self._order else math.inf
        if self._entries < 12 * model.size:
            self._add_elimination(front=True)

    def _add_elimination(self, *, front: bool) -> None:
        assert self._order is not None
        entries, order = self._order
        if entries > 20_000:
            entries, order = best_order(self.model, tries=min(30, entries // 5_000)) or self._order
        elimination = Elimination(self.model, order, self.task)
        self.pricers.insert(0 if front else 1, elimination)
        self.least_cost[elimination], self._order = entries * MICROSECONDS_PER_ENTRY, None

    @property
    def narrow(self) -> bool:
        """Whether the network is so nearly a tree that elimination is sure to be quick."""
        return self._entries < NARROW_ENTRIES_PER_NODE * self.model.size

    def is_cheap(self, round_work: float) -> bool:
        """Whether a pass of elimination is known to cost no more than a round of the master."""
        leader = self.pricers[0]
        return leader is not self.flows and self.least_cost[leader] < round_work

    def price(self, duals: Array, tolerance: int, level: int | None) -> Priced | None:
        """Give each pricer one turn. Returns None if none finished; the next call then allows more."""
        if self._order and self._order[0] * MICROSECONDS_PER_ENTRY < self.budget:
            self._add_elimination(front=False)
        for rank, pricer in enumerate(self.pricers):
            budget = self.budget * (CHALLENGER_SHARE if rank and pricer is self.flows else 1)
            if rank and budget < self.least_cost[pricer]:
                continue
            priced = pricer.price(duals, tolerance, level, budget)
            self.work += pricer.work
            if priced is not None:
                if pricer is not self.flows:
                    self.least_cost[pricer] = pricer.work
                    self.budget = max(self.budget, 2 * pricer.work)
                self.pricers.insert(0, self.pricers.pop(rank))
                return priced
            if pricer is not self.flows:
                self.least_cost[pricer] = 3 * budget
        self.budget *= 2
        return None
