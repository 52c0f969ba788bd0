"""Looking for gainful sets without proving that there are none, which is far cheaper than an exact pass."""

import numpy as np

from exactcd.core.partition import Labels, blocks_of
from exactcd.solvers.columns import tabu
from exactcd.solvers.columns.flows import Flows
from exactcd.solvers.columns.model import NO_SETS, Model, Sets, chosen, joined, sets_of
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

TABU_STEPS, TABU_STARTS, TABU_SINGLES = 30, 150, 30

THOROUGH_SHARE = 0.2
"""The share of an exact pass's cost that is spent on trying to avoid it."""

REGION_FACTOR = 3
"""A community's region is this many times its size."""


class Scouts:
    """Heuristic pricers, from quick to thorough."""

    def __init__(self, model: Model, task: Task, tolerance: int) -> None:
        self.model, self.task, self.tolerance = model, task, tolerance
        self.random = np.random.default_rng(task.seed)
        self.work = 0.0
        self._cleared: dict[int, bytes] = {}  # by a community's first node: the duals of a vain search

    def quick(self, duals: Array, support: Sets) -> Sets:
        """Search from the columns in use, and from some single nodes."""
        singles = self.random.permutation(self.model.size)[: min(TABU_SINGLES, 4 + self.model.size // 6)]
        larger = chosen(support, np.flatnonzero(np.diff(support.offsets) > 1)[:TABU_STARTS])
        return self._tabu(duals, joined(larger, Sets(np.arange(len(singles) + 1), singles)), TABU_STEPS)

    def thorough(self, duals: Array, columns: Sets, incumbent: Labels, pass_cost: float) -> Sets:
        """Search for a while before an exact pass that may cost so much."""
        if self.model.size > 1_000 and pass_cost:
            return self._in_regions(duals, incumbent, pass_cost)
        found, until = NO_SETS, self.work + THOROUGH_SHARE * pass_cost - 2_000
        sizes = np.diff(columns.offsets)
        while self.work < until and found.number < 10 and not self.task.deadline.expired():
            drawn = chosen(columns, self.random.choice(columns.number, 40, p=sizes / sizes.sum())).as_lists()
            starts = []
            for first, second in zip(drawn[::2], drawn[1::2], strict=True):
                pool = np.union1d(first, second) if self.random.random() < 0.5 else np.array(first)
                starts.append(self.random.permutation(pool)[: 1 + self.random.integers(len(pool))].tolist())
            found = joined(found, self._tabu(duals, sets_of(starts), 3 * TABU_STEPS))
        return found

    def _tabu(self, duals: Array, starts: Sets, steps: int) -> Sets:
        self.work += 300 + 0.5 * (len(starts.members) + steps * starts.number)
        alone, seed = self.model.own - duals, int(self.random.integers(2**32))
        return Sets(*tabu.search(self.model.tables, alone, *starts, steps, self.tolerance, seed))

    def _in_regions(self, duals: Array, incumbent: Labels, pass_cost: float) -> Sets:
        """In a large network, search around each community whose duals have moved."""
        found, neighbours = NO_SETS, self.model.problem.neighbours
        blocks = [block for block in blocks_of(incumbent) if 5 < len(block) < self.model.size / 10]
        for block in blocks:
            nodes, reached, size = list(block), set(block), REGION_FACTOR * len(block)
            for node in nodes:
                if len(nodes) < size:
                    nodes += (fresh := [other for other in neighbours[node] if other not in reached])
                    reached.update(fresh)
            region = np.array(nodes)
            coarse = (duals[region] >> 20).tobytes()
            if self.task.deadline.expired() or self._cleared.get(block[0]) == coarse:
                continue
            flows = Flows(self.model, self.task, region)
            priced = flows.price(duals, self.tolerance, None, pass_cost / len(blocks))
            self.work += flows.work
            if priced and priced.gainful.number:
                found = joined(found, priced.gainful)
            else:
                self._cleared[block[0]] = coarse
        return found
