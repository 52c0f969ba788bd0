"""An anchor: feasible duals of one problem, with every connected set that comes close to them."""

from collections.abc import Set
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from exactcd.core.layer import Pair
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem
from exactcd.solvers.between.deep_listing import deep_listing
from exactcd.solvers.columns import setwise
from exactcd.solvers.columns.model import Model, Sets
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

FINER_BITS = 40
"""A link that a problem lacks is given an attraction this many bits below the problem's unit."""


@dataclass(frozen=True, eq=False)
class Anchor:
    """A set's *loss* is its duals less its rounded gain. A partition is worth at most `top` less its losses.

    No set that the links connect has a negative loss, and those that lose less than `depth` are in `sets`.
    """

    model: Model
    links: Set[Pair]
    duals: Array
    depth: int
    sets: Sets

    @cached_property
    def top(self) -> Fraction:
        """An upper bound on the objective."""
        return self.model.problem.offset + self.model.scale.unit * sum(self.duals.tolist())

    @cached_property
    def reach(self) -> Fraction:
        """`depth` in the objective's units."""
        return self.model.scale.unit * self.depth

    def losses(self, sets: Sets) -> Array:
        """Return the sets' losses, which are never more than the true ones."""
        return -setwise.gains(self.model.tables, self.model.own - self.duals, *sets)


def anchor(
    problem: Problem, links: Set[Pair], reach: Fraction, start: Labels, hints: Sets, task: Task
) -> Anchor | None:
    """Return an anchor of about this reach, unless it takes too many sets, or too much work or time."""
    if not problem.symmetric:
        return None
    model = Model(_linked(problem, links))
    listing = deep_listing(model, start, hints, reach // model.scale.unit, task)
    if listing is None or listing.threshold >= 0:
        return None
    sets = listing.connected_sets(model)
    # A listed set may gain a little. Raising a dual only adds to losses, so the list stays complete.
    gains, raises = setwise.gains(model.tables, model.own - listing.duals, *sets), np.zeros_like(model.own)
    np.maximum.at(raises, sets.members[sets.offsets[:-1]], gains)
    return Anchor(model, links, listing.duals + raises, -listing.threshold, sets)


def _linked(problem: Problem, links: Set[Pair]) -> Problem:
    """Return the problem with every link attractive, as at ω = 0 a coupling is not. No gain falls."""
    if all(problem.attraction.get(pair, 0) > 0 for pair in links):
        return problem
    attraction = {pair: pull << FINER_BITS for pair, pull in problem.attraction.items()}
    attraction.update({pair: max(1, attraction.get(pair, 0)) for pair in links})
    costs = tuple(cost << FINER_BITS for cost in problem.costs)
    return replace(problem, attraction=attraction, costs=costs, unit=problem.unit / 2**FINER_BITS)
