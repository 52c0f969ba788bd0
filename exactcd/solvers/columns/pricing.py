"""What an exact pricer answers."""

from dataclasses import dataclass
from typing import Protocol

from exactcd.solvers.columns.model import LOWEST_THRESHOLD, NO_SETS, Sets
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Proof

MAX_SETS = 30_000
"""The most sets that a listing holds; a gap that admits more is closed by branching."""


@dataclass(frozen=True)
class Listing:
    """Every connected set whose rounded gain at these duals is above the threshold, and perhaps others."""

    duals: Array
    threshold: int  # at most 0
    sets: Sets
    recipe: Proof  # lets the checker make the list again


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
