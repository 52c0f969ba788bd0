"""Column generation on one problem, up to the point where only branching can help."""

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from exactcd.core.partition import blocks_of, from_blocks
from exactcd.solvers.columns.closing import Closing
from exactcd.solvers.columns.covers import TooHardError
from exactcd.solvers.columns.flows import Flows
from exactcd.solvers.columns.master import Master
from exactcd.solvers.columns.model import Model, Sets, sets_of
from exactcd.solvers.columns.pricing import Listing, Priced
from exactcd.solvers.columns.race import Race
from exactcd.solvers.columns.recall import recall, recall_shifts, remember, remember_shifts
from exactcd.solvers.columns.scouts import Scouts
from exactcd.solvers.graph import Array
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.subproblem import Subproblem

FIRST_WEIGHT, LEAST_WEIGHT = 1e-2, 1e-5
"""The strength of the penalty that holds the duals near their centre."""

# Gains in this module are in mean attractions.
TOLERANCE = 1e-6
"""The gain above which a set is worth adding to the master."""
NARROW_GAP = 0.05
"""A gap that is listed at once, without first making sure that no set gains."""

NO_GAP = 1e-4

QUICK_WORK, SIDE_SHARE = 200_000.0, 0.15
"""A solve that takes more work than the first gives this share of the rest to rough bounds."""

FIRST_SURCHARGE, LEAST_SURCHARGE = 0.15, 0.002
"""How much a rough bound adds, as a share of all attractions."""


class Generation:
    """Alternates between the master and pricing, and records bounds and partitions in the subproblem."""

    def __init__(self, node: Subproblem, heuristic: Heuristic) -> None:
        self.node, self.task, self.heuristic = node, node.task, heuristic
        self.model = Model(node.problem)
        self.master = Master(self.model, self.task.seed)
        self.race = Race(self.model, self.task)
        self.tolerance = int(TOLERANCE * self.model.mean_pull) + 1
        self.scouts = Scouts(self.model, self.task, self.tolerance)
        self.weight = FIRST_WEIGHT
        self._surcharge = FIRST_SURCHARGE if node.root is node else 0.0  # only the root's bound is reported
        self._side_work, self._has_rough_bound = 0.0, False
        self._heuristic_work, self._last_pass, self._next_rounding = 0.0, 0.0, 0
        self._centre_on_incumbent()

    @property
    def work(self) -> float:
        """A deterministic estimate of the microseconds spent so far."""
        return self.race.work + self._side_work + self._heuristic_work + self.scouts.work + self.master.work

    def _shares(self) -> Array:
        """Each node's share of its community's value, which is close to an optimal dual."""
        sets = sets_of(blocks_of(self.node.labels))
        shares = np.empty(self.model.size)
        shares[sets.members] = self.master.shares(sets)
        return shares

    def _centre_on_incumbent(self) -> None:
        self.master.add(sets_of(blocks_of(self.node.labels)))
        self.master.centre_on(self._shares(), self.weight)

    def recall(self) -> None:
        """Start from the columns and duals of earlier solves, if the task has a memory."""
        if self.task.memory:
            self.master.add(recall(self.task, self.model.size))
            self.master.centre_on(self._shares() + recall_shifts(self.task, self.model.size), self.weight)

    def remember(self) -> None:
        """Leave the columns and duals for later solves, if the task has a memory."""
        if self.task.memory is not None and len(self.master.x):
            remember(self.task, self.model.size, self.master.tight())
            remember_shifts(self.task, self.master.y - self._shares())

    def inherit(self, columns: list[list[int]], duals: Array) -> None:
        """Start from a parent's columns, and from its duals in this model's fixed point."""
        self.master.add(sets_of(columns))
        self.master.centre_on(duals / self.model.mean_pull, self.weight)

    @property
    def _target(self) -> int:
        return max(-self.node.problem.spread, self.node.target)

    def _gap(self) -> float:
        return float(self.master.y.sum() - self.model.scale.down(self._target) / self.model.mean_pull)

    def run(self) -> Iterator[None]:
        """Go on, pausing now and then, until the subproblem is closed or only branching can help."""
        master, node = self.master, self.node
        lowest, incumbent, rounds = np.inf, node.gain, 0
        while not node.closed and master.solve(self.task.deadline):
            yield
            rounds += 1
            support, _ = master.support()
            if self._gap() > NO_GAP and rounds >= self._next_rounding:
                self._next_rounding = rounds + 1 + rounds // 12
                self._round_to_partition(support, patience=2 + rounds // 8)
            if node.gain > incumbent:
                incumbent = node.gain
                self._centre_on_incumbent()
                continue
            duals = self._duals()
            if master.add(self.scouts.quick(duals, support)):
                master.add((self._side_pass(duals) or Priced()).gainful)
                continue
            if master.add(self.scouts.thorough(duals, master.sets, node.labels, self._last_pass)):
                continue
            narrow = self._gap() < NARROW_GAP
            priced = yield from self._price(duals, self.model.scale.level(node.target) if narrow else None)
            if master.add(priced.gainful) or node.closed:
                continue
            falling = master.penalised and master.y.sum() < lowest - NO_GAP
            if self._gap() > NO_GAP and falling and self.weight > LEAST_WEIGHT:
                # The penalty may be all that keeps the duals from going lower.
                lowest, self.weight = master.y.sum(), self.weight / 10
                master.centre_on(master.y, self.weight)
                continue
            if not narrow:
                node.offer(*self.heuristic.improved(node.labels, patience=20 + self.model.size // 4))
                yield from self._price(duals, self.model.scale.level(node.target))
            if node.gain == incumbent:
                return

    def _duals(self) -> Array:
        """Return the master's duals, raised by most of what a coarse granule leaves to spare."""
        model = self.model
        spare = model.scale.level(self._target) / model.mean_pull - self.master.y.sum()
        return model.duals(self.master.y + max(0.0, 0.9 * spare) / model.size)

    def _price(self, duals: Array, level: int | None) -> Generator[None, None, Priced]:
        """Run an exact pass, with rough ones on the side while it lasts."""
        before = self.race.work
        while (priced := self._use(self.race.price(duals, self.tolerance, level))) is None:
            if self.task.deadline.expired():
                return Priced()
            self._rough_pass(duals)
            yield
        self._last_pass = max(self._last_pass, self.race.work - before)
        return priced

    def _side_pass(self, duals: Array) -> Priced | None:
        """While tabu search still finds columns, spend a little on a bound, in case time runs out."""
        race = self.race
        if not race.narrow or race.elimination_cost > QUICK_WORK:
            return self._rough_pass(duals)
        if self._side_work + race.elimination_cost > self.work * SIDE_SHARE:
            return None
        self._side_work += race.elimination_cost
        return self._use(race.eliminate(duals, self.tolerance, None))

    def _rough_pass(self, duals: Array) -> Priced | None:
        """Price at raised duals, which is far quicker, so that stopping early still leaves a bound."""
        priced = None
        while self._surcharge > LEAST_SURCHARGE and self._side_work < (self.work - QUICK_WORK) * SIDE_SHARE:
            raised = duals + (self._surcharge * self.model.most_dual / 2).astype(np.int64)
            flows = Flows(self.model, self.task)
            budget = self.work * SIDE_SHARE
            priced = self._use(flows.price(raised, self.tolerance, None, budget))
            self._side_work += flows.work + 1_000
            if priced is None or not priced.listing:
                self._surcharge = min(1.0, self._surcharge * (1.0 if self._has_rough_bound else 1.5))
                break
            self._surcharge, self._has_rough_bound = self._surcharge * 0.6, True
        return priced

    def _use(self, priced: Priced | None) -> Priced | None:
        """Draw from a pass what bound and partition it has."""
        if priced and priced.listing:
            self._close(priced.listing)
        return priced

    def _round_to_partition(self, support: Sets, patience: int) -> None:
        """Take the master's columns greedily, and polish the result."""
        taken: set[int] = set()
        blocks = []
        self._heuristic_work += patience * (self.model.size + len(self.model.tables.head) / 10) / 2
        for block in support.as_lists():
            blocks.append([member for member in block if member not in taken])
            taken.update(block)
        self.node.offer(*self.heuristic.improved(from_blocks(blocks, self.model.size), patience))

    def _close(self, listing: Listing) -> None:
        node, closing = self.node, Closing(self.model, listing, self.task.deadline)
        self._heuristic_work += 2 * len(listing.sets.members)
        with suppress(TooHardError):
            bound = closing.unlisted
            if (best := closing.best()) is not None:
                gain = node.problem.gain(best)
                node.offer(gain, best)
                bound = max(bound, gain)
            node.bound_by(bound, closing.proof)
            if closing.unlisted <= node.target:
                node.finish(closing.reaching(node.target + 1))
