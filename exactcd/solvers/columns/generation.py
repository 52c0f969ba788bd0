"""Column generation on one problem, up to the point where only branching can help."""

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from exactcd.core.partition import blocks_of, from_blocks
from exactcd.solvers.columns import tabu
from exactcd.solvers.columns.closing import Closing
from exactcd.solvers.columns.covers import TooHardError
from exactcd.solvers.columns.flows import Flows
from exactcd.solvers.columns.master import Master
from exactcd.solvers.columns.model import Model, Sets, chosen, joined, sets_of
from exactcd.solvers.columns.pricing import Listing, Priced
from exactcd.solvers.columns.race import Race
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

SLOW_PASS = 100_000.0
"""The work after which a pass that is still running is worth a rough bound on the side."""

TABU_STEPS, TABU_STARTS, TABU_SINGLES = 30, 150, 30


class Generation:
    """Alternates between the master and pricing, and records bounds and partitions in the subproblem."""

    def __init__(self, node: Subproblem, heuristic: Heuristic) -> None:
        self.node, self.task, self.heuristic = node, node.task, heuristic
        self.model = Model(node.problem)
        self.master = Master(self.model, self.task.seed)
        self.race = Race(self.model, self.task)
        self.tolerance = int(TOLERANCE * self.model.mean_pull) + 1
        self.random = np.random.default_rng(self.task.seed)
        self.weight = FIRST_WEIGHT
        self._surcharge, self._side_work = 0.2, 0.0
        self._centre_on_incumbent()

    @property
    def work(self) -> float:
        """A deterministic estimate of the microseconds spent so far."""
        return (
            self.race.work + self._side_work + self.master.programme.iterations * (10 + self.model.size / 20)
        )

    def _shares(self) -> Array:
        """Each node's share of its community's value, which is close to an optimal dual."""
        sets = sets_of(blocks_of(self.node.labels))
        self.master.add(sets)
        centre = np.empty(self.model.size)
        centre[sets.members] = self.master.shares(sets)
        return centre

    def _centre_on_incumbent(self) -> None:
        self.master.centre_on(self._shares(), self.weight)

    def inherit(self, columns: list[list[int]], duals: Array | None = None) -> None:
        """Start from a related problem's columns, and from its duals in this model's fixed point."""
        self.master.add(sets_of(columns))
        if duals is not None:
            self.master.centre_on(duals / self.model.mean_pull, self.weight)

    def _gap(self) -> float:
        target = max(-self.node.problem.spread, self.node.target)
        return float(self.master.y.sum() - self.model.down(target) / self.model.mean_pull)

    def _level(self) -> int:
        """The largest fixed-point amount at which a partition is still of no interest."""
        granule = self.node.problem.granule
        return self.model.up((self.node.target // granule + 1) * granule) - 1

    def run(self) -> Iterator[None]:
        """Go on, pausing now and then, until the subproblem is closed or only branching can help."""
        master, node = self.master, self.node
        lowest, incumbent, rounds = np.inf, node.gain, 0
        while not node.closed and master.solve(self.task.deadline):
            yield
            rounds += 1
            support, _ = master.support()
            if self._gap() > 1e-4:
                self._round_to_partition(support, patience=2 + rounds // 8)
            if node.gain > incumbent:
                incumbent = node.gain
                self._centre_on_incumbent()
                continue
            duals = self.model.duals(master.y)
            if master.add(self._tabu_sets(duals, support)):
                continue
            narrow = self._gap() < NARROW_GAP
            priced = yield from self._price(duals, self._level() if narrow else None)
            if master.add(priced.gainful) or node.closed:
                continue
            if (
                self._gap() > 1e-4
                and master.penalised
                and self.weight > LEAST_WEIGHT
                and master.y.sum() < lowest - 1e-4
            ):
                # The penalty may be all that keeps the duals from going lower.
                lowest, self.weight = master.y.sum(), self.weight / 10
                master.centre_on(master.y, self.weight)
                continue
            if not narrow:
                node.offer(*self.heuristic.improved(node.labels, patience=20 + self.model.size // 4))
                yield from self._price(duals, self._level())
            if node.gain == incumbent:
                return

    def _price(self, duals: Array, level: int | None) -> Generator[None, None, Priced]:
        """Run an exact pass, and draw from it what bound and partition it has."""
        while (priced := self.race.price(duals, self.tolerance, level)) is None:
            if self.task.deadline.expired():
                return Priced()
            if self.race.budget > SLOW_PASS and (priced := self._rough_pass(duals)):
                break
            yield
        if priced.listing:
            self._close(priced.listing)
        return priced

    def _rough_pass(self, duals: Array) -> Priced | None:
        """Price at raised duals, which is far quicker, so that stopping early still leaves a bound."""
        while self.node.root is self.node and self._side_work < self.race.work / 4:
            raised = duals + (self._surcharge * self.model.most_dual / 2).astype(np.int64)
            flows = Flows(self.model, self.task)
            priced = flows.price(
                np.minimum(raised, self.model.most_dual), self.tolerance, None, self.race.work / 2
            )
            self._side_work += flows.work
            if priced is None or not priced.listing:
                return priced
            self._close(priced.listing)
            self._surcharge *= 0.6
        return None

    def _round_to_partition(self, support: Sets, patience: int) -> None:
        """Take the master's columns greedily, and polish the result."""
        taken: set[int] = set()
        blocks = []
        for block in support.as_lists():
            blocks.append([member for member in block if member not in taken])
            taken.update(block)
        self.node.offer(*self.heuristic.improved(from_blocks(blocks, self.model.size), patience))

    def _tabu_sets(self, duals: Array, support: Sets) -> Sets:
        singles = self.random.permutation(self.model.size)[: min(TABU_SINGLES, 4 + self.model.size // 6)]
        larger = np.flatnonzero(np.diff(support.offsets) > 1)[:TABU_STARTS]
        starts = joined(chosen(support, larger), Sets(np.arange(len(singles) + 1), singles))
        seed = int(self.random.integers(2**32))
        return Sets(
            *tabu.search(self.model.tables, self.model.own - duals, *starts, TABU_STEPS, self.tolerance, seed)
        )

    def _close(self, listing: Listing) -> None:
        node, closing = self.node, Closing(self.model, listing, self.task.deadline)
        with suppress(TooHardError):
            bound = closing.unlisted
            if (best := closing.best()) is not None:
                gain = node.problem.gain(best)
                node.offer(gain, best)
                bound = max(bound, gain)
            node.bound_by(bound, closing.proof())
            if closing.unlisted <= node.target:
                node.finish(closing.reaching(node.target + 1))
