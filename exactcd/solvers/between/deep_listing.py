"""Listing the sets that come within a depth of good duals.

The duals need not be the best, and no primal solution is wanted, so a projection stands in for the master.
It works in floats, and only suggests; the pricer's listing is exact at whatever duals it gets.
"""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.core.partition import Labels, blocks_of
from exactcd.solvers.columns import setwise
from exactcd.solvers.columns.model import Model, Sets, chosen, joined, sets_of
from exactcd.solvers.columns.pricing import Listing
from exactcd.solvers.columns.race import Race
from exactcd.solvers.columns.scouts import Scouts
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

# Gains in this module are in mean attractions.
TOLERANCE = 0.01
"""What a listed set may gain."""

HINT_LOSS = 0.2
"""A hint that loses less than this at the first duals is projected on from the start."""

FIRST_LIFT = 10.0
"""How far a community of the start can give back its members' duals. It presses their sum down."""

SWEEPS = 300


@kernel
def _project(offsets: Array, members: Array, values: Array, lifts: Array, duals: Array) -> None:
    """Hildreth's method: each set in turn lifts its members until it breaks even, or takes a lift back."""
    for _ in range(SWEEPS):
        largest = 0.0
        for k in range(len(values)):
            gain, size = values[k], offsets[k + 1] - offsets[k]
            for place in range(offsets[k], offsets[k + 1]):
                gain -= duals[members[place]]
            if gain > 0 or lifts[k] > 0:
                change = max(gain / size, -lifts[k])
                lifts[k] += change
                largest = max(largest, abs(change) * size)
                for place in range(offsets[k], offsets[k + 1]):
                    duals[members[place]] += change
        if largest < TOLERANCE / 4:
            break


def deep_listing(model: Model, start: Labels, hints: Sets, depth: int, task: Task) -> Listing | None:
    """List the sets of all partitions that come within `depth`, in fixed point, of a good one.

    `hints` are sets that may gain. Returns None if that takes too many sets, or too much work or time.
    """
    tables, pull = model.tables, model.mean_pull
    tolerance = int(TOLERANCE * pull)
    scouts, race = Scouts(model, task, tolerance), Race(model, task)

    def spent() -> bool:
        return scouts.work + race.work > task.work_limit or task.deadline.expired()

    sets, suggested = sets_of(blocks_of(start)), np.empty(model.size)
    suggested[sets.members] = setwise.shares(tables, model.own, *sets) / pull
    level = int(setwise.gains(tables, model.own, *sets).sum()) - depth
    lifts = np.full(sets.number, FIRST_LIFT)
    hinted = setwise.gains(tables, model.own - model.duals(suggested), *hints) > -HINT_LOSS * pull
    fresh = joined(Sets(np.arange(model.size + 1), np.arange(model.size)), chosen(hints, hinted.nonzero()[0]))
    while not spent():
        sets, lifts = joined(sets, fresh), np.concatenate([lifts, np.zeros(fresh.number)])
        _project(*sets, setwise.gains(tables, model.own, *sets) / pull, lifts, suggested)
        duals = model.duals(suggested)
        fresh = scouts.quick(duals, chosen(sets, lifts.nonzero()[0]))
        while not fresh.number and not spent():
            if priced := race.price(duals, tolerance, level):
                if not priced.gainful.number:
                    return priced.listing
                fresh = priced.gainful
        fresh = chosen(fresh, setwise.distinct(model.size, *fresh))
    return None
