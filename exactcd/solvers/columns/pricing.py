"""What an exact pricer answers."""

from dataclasses import dataclass
from typing import Protocol

from exactcd.solvers.columns import setwise
from exactcd.solvers.columns.model import LOWEST_THRESHOLD, NO_SETS, Model, Sets, chosen
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Proof


@dataclass(frozen=True)
class Listing:
    """Every connected set whose rounded gain at these duals is above the threshold, and perhaps others."""

    duals: Array
    threshold: int  # at most 0
    sets: Sets
    recipe: Proof  # lets the checker make the list again

    def connected_sets(self, model: Model) -> Sets:
        """Return only the connected ones."""
        return chosen(self.sets, setwise.connected(model.tables, *self.sets).nonzero()[0])


@dataclass(frozen=True)
class Priced:
    """What a pass found. It is empty if the pricer gave up."""

    gainful: Sets = NO_SETS  # some sets that gain more than the tolerance
    listing: Listing | None = None


class Pricer(Protocol):
    """Searches all connected sets in exact integers."""

    work: float  # a deterministic estimate of the last pass's cost, in microseconds

    def price(self, duals: Array, tolerance: int, level: int | None, budget: float) -> Priced | None:
        """Look for gainful sets. If there is none, list what a partition needs to be worth over `level`.

        Without a level, or with gainful sets, any listing is empty and only shows its duals feasible.
        Returns None if that takes more work than `budget`.
        """


def threshold_for(duals: Array, level: int) -> int:
    """Return the gain that a set must exceed to be part of a partition worth more than `level`."""
    return max(LOWEST_THRESHOLD, min(0, level - sum(duals.tolist())))
