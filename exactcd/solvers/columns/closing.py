"""From a listing to an exact bound: rescore the sets in Python integers, and search their covers."""

from collections.abc import Iterator

from exactcd.core.deadline import Deadline
from exactcd.core.numbers import as_text
from exactcd.core.partition import Labels, from_blocks
from exactcd.solvers.columns.covers import Cover, Covers
from exactcd.solvers.columns.model import Model
from exactcd.solvers.columns.pricing import Listing
from exactcd.solvers.task import Proof

MAX_COVER_STEPS = 3_000_000


class Closing:
    """A partition's gain is the sum of the duals, less the losses of its communities.

    Once no loss is negative, a partition that uses an unlisted set gains at most `unlisted`.
    """

    def __init__(self, model: Model, listing: Listing, deadline: Deadline) -> None:
        self.model, self.listing = model, listing
        problem = model.problem
        blocks = listing.connected_sets(model).as_lists()
        # Losses are counted in the finer of the two units, that of gains or that of duals.
        self._dual_unit, self._gain_unit = 1 << max(0, -model.scale.shift), 1 << max(0, model.scale.shift)
        gains = [problem.block_gain(block) * self._gain_unit for block in blocks]
        self.duals: list[int] = listing.duals.tolist()
        for block, gain in zip(blocks, gains, strict=True):
            # Raising a dual only lowers gains, so the listing stays complete.
            self.duals[block[0]] += max(0, -(self._loss(block, gain) // self._dual_unit))
        self.total = sum(self.duals)
        self.unlisted = model.scale.gain_at_most(self.total + listing.threshold)
        self._budget = -listing.threshold * self._dual_unit - 1
        columns = [(self._loss(block, gain), block) for block, gain in zip(blocks, gains, strict=True)]
        self._covers = Covers(model.size, columns, MAX_COVER_STEPS, deadline)

    def _loss(self, block: list[int], gain: int) -> int:
        return sum([self.duals[node] for node in block]) * self._dual_unit - gain

    def _labels(self, cover: Cover) -> Labels:
        return from_blocks((self._covers.members[column] for column in cover), self.model.size)

    def best(self) -> Labels | None:
        """Return the best partition, unless none is worth more than the duals plus the threshold."""
        found = self._covers.best(self._budget)
        return None if found is None else self._labels(found[1])

    def reaching(self, gain: int) -> Iterator[Labels]:
        """Yield the partitions into listed sets that gain at least so much."""
        return map(self._labels, self._covers.within(self.total * self._dual_unit - gain * self._gain_unit))

    def proof(self) -> Proof:
        """Return the step that bounds every gain by `unlisted` or by that of `best`."""
        return {
            "kind": "columns",
            "unit": as_text(self.model.scale.unit),
            "duals": self.duals,
            "threshold": self.listing.threshold,
            "pricer": self.listing.recipe,
        }
