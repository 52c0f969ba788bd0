"""Exact pricing by eliminating nodes one at a time, for networks of small treewidth."""

import numpy as np

from exactcd.solvers.columns import buckets
from exactcd.solvers.columns.model import NO_SETS, Model, Sets
from exactcd.solvers.columns.ordering import least_fill
from exactcd.solvers.columns.pricing import Listing, Priced, Pricer, threshold_for
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task

WIDEST = 18
MAX_ENTRIES = 1_000_000
MICROSECONDS_PER_STEP = 0.02
MAX_BYTES = 1 << 30


def best_order(model: Model, tries: int) -> tuple[int, tuple[Array, Array, Array]] | None:
    """Return the number of table entries and the order that needs fewest, or None if all are too wide."""
    random, best = np.random.default_rng(0), None
    for attempt in range(tries):
        noise = (
            random.integers(0, 100 + 200 * (attempt % 3), model.size)
            if attempt
            else np.zeros(model.size, np.int64)
        )
        order = least_fill(model.tables.start, model.tables.head, WIDEST, noise)
        entries = int((1 << np.diff(order[1])).sum())
        if len(order[0]) == model.size and entries <= MAX_ENTRIES and (best is None or entries < best[0]):
            best = entries, order
    return best


class Elimination(Pricer):
    """One pass finds, for every node, the best set in which it is the last to be eliminated."""

    def __init__(self, model: Model, order: tuple[Array, Array, Array], task: Task) -> None:
        self.model, self.max_sets = model, task.max_sets
        self.stop = np.frombuffer(task.deadline.flag, np.uint8)
        self.plan = _plan(model, *order)
        self.recipe = {"kind": "elimination", "order": order[0].tolist()}
        self.work = 0.0
        self._states, self._longest = 16 * int(self.plan.table_at[-1]) + 100_000, 4096
        self._allocate()

    def _allocate(self) -> None:
        width = buckets.VOLUME + self.model.tables.volume.shape[1]
        self.store = buckets.Store(
            np.zeros(self.plan.table_at[-1] + 1, np.int64),
            np.empty((self._states, width), np.int64),
            np.empty((2 * self._states, 2), np.int32),
            np.empty((buckets.REGIONS * self._longest, width), np.int64),
            self.stop,
        )

    def _grow(self) -> bool:
        if (
            self.stop[0]
            or 4 * (self.store.pool.nbytes + self.store.origins.nbytes + self.store.work.nbytes) > MAX_BYTES
        ):
            return False
        self._states, self._longest = 4 * self._states, 4 * self._longest
        self._allocate()
        return True

    def price(self, duals: Array, tolerance: int, level: int | None, budget: float) -> Priced | None:
        """See `Pricer.price`. Raising the duals on the way yields a bound from every pass."""
        status, most = buckets.OUT_OF_ROOM, int(budget / MICROSECONDS_PER_STEP)
        while status == buckets.OUT_OF_ROOM:
            alone = self.model.own - duals
            status, steps, gains, best = buckets.fill(self.plan, self.store, alone, most)
            self.work = steps * MICROSECONDS_PER_STEP
            if status == buckets.STOPPED or (status == buckets.OUT_OF_ROOM and not self._grow()):
                return None
        feasible = Listing(self.model.own - alone, 0, NO_SETS, self.recipe)
        gainful = Sets(*buckets.trace(self.store.origins, self.model.size, best[gains > tolerance]))
        if level is not None and not gainful.number and (threshold := threshold_for(feasible.duals, level)):
            status, *listed = buckets.listing(self.plan, self.store, alone, threshold, self.max_sets)
            if status == buckets.FINISHED:
                return Priced(listing=Listing(feasible.duals, threshold, Sets(*listed), self.recipe))
        return Priced(gainful, feasible)


def _plan(model: Model, order: Array, offsets: Array, scope: Array) -> buckets.Plan:
    size, tables = model.size, model.tables
    rank = np.argsort(order)
    widths = np.diff(offsets)
    owner = np.repeat(np.arange(size), widths)
    # With each scope in falling rank, a child's mask is a choice of its parent's bits, in the same order.
    scope = scope[np.lexsort((-rank[scope], owner))]
    children = np.flatnonzero(widths)
    parent = np.full(size, size)
    parent[children] = rank[scope[offsets[children + 1] - 1]]
    keys = owner * size + (size - 1 - rank[scope])
    bit = np.searchsorted(keys, parent[owner] * size + (size - 1 - rank[scope])) - offsets[parent[owner]]
    child_bits = np.zeros(size, np.int64)
    np.add.at(child_bits, owner, 1 << bit)
    tail, link = rank[np.repeat(np.arange(size), np.diff(tables.start))], np.zeros(len(scope), np.int64)
    forward = tail < rank[tables.head]
    link[np.searchsorted(keys, (tail * size + size - 1 - rank[tables.head])[forward])] = tables.pull[forward]
    child = np.argsort(parent, kind="stable")
    child_at = np.searchsorted(parent[child], np.arange(size + 1))
    table_at = np.concatenate([[0], np.cumsum(1 << widths)])
    return buckets.Plan(order, offsets, scope, link, child_at, child, child_bits, table_at, tables.volume)
