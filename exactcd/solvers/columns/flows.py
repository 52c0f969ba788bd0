"""Exact pricing by growing sets under a minimum-cut bound, for networks too wide to eliminate."""

import numpy as np

from exactcd.solvers.columns import growth
from exactcd.solvers.columns.model import NO_SETS, Model, Sets, chosen, joined, sets_of
from exactcd.solvers.columns.pricing import Listing, Priced, Pricer, threshold_for
from exactcd.solvers.graph import Array
from exactcd.solvers.task import Task
from exactcd.solvers.workers import side_by_side

VISITS_PER_SUBTREE = 300
STEPS_PER_SUBTREE = 1_000_000
ROOT_STEPS_PER_WAVE = 300_000
SUBTREES_PER_WAVE = 64
MICROSECONDS_PER_STEP = 0.008

ROUNDING_ALLOWANCE = 2e-5
"""In mean attractions: how much deeper to list, so that the duals can then be raised until no set gains."""

Subtree = tuple[tuple[int, ...], list[int]]
"""(its place in preorder, the root's rank and then the decisions: v for in and ~v for out)"""


class Flows(Pricer):
    """The search is cut into subtrees, taken in fixed waves, so that threads change nothing but the time."""

    def __init__(self, model: Model, task: Task, region: Array | None = None) -> None:
        """A `region` confines the search to some nodes. It then finds gainful sets, but proves nothing."""
        self.model, self.task = model, task
        self.stop = np.frombuffer(task.deadline.flag, np.uint8)
        self.order = np.argsort(-model.most_dual, kind="stable")
        # Waves are sized by this, so that each is short and other methods get their turn.
        self._visit_cost = 1 + len(model.tables.head) * model.tables.volume.shape[1]
        self._threaded = len(model.tables.head) > 400  # below that, a call is too short to hand over
        self._first_root = 0
        if region is not None:
            self.order = self.order[np.argsort(np.isin(self.order, region), kind="stable")]
            self._first_root = model.size - len(region)
        self.work = 0.0
        self._question: tuple[bytes, int, int | None] | None = None
        self._roots: list[Subtree] = []
        self._waiting: list[Subtree] = []
        self._gainful = NO_SETS
        self._listed: list[Sets] = []
        self._tokens: list[tuple[tuple[int, ...], list[int]]] = []

    def price(self, duals: Array, tolerance: int, level: int | None, budget: float) -> Priced | None:
        """See `Pricer.price`. Asked the same again, it goes on where its budget ran out."""
        allowance = int(ROUNDING_ALLOWANCE * self.model.mean_pull) + 20
        threshold = tolerance if level is None else threshold_for(duals, level - allowance)
        alone, question = self.model.own - duals, (duals.tobytes(), tolerance, level)
        self.work = 0.0
        if question != self._question:
            self._question, self._waiting, self._listed, self._tokens = question, [], [], []
            self._roots = [((rank,), [rank]) for rank in range(self._first_root, self.model.size)]
            self._gainful = NO_SETS
        while self._roots or self._waiting:
            if self.work > budget:
                return None
            self._gainful = joined(
                self._gainful, self._search(self._next_wave(), alone, threshold, tolerance)
            )
            too_many = sum(sets.number for sets in self._listed) > self.task.max_sets
            # Every root gets a first look, since one pass should bring many columns.
            if (self._gainful.number and not self._roots) or too_many or self.task.deadline.expired():
                self._question = None
                return Priced(self._gainful)
        self._question = None
        if self._first_root:
            return Priced()
        trees: list[list[int]] = [[] for _ in self.order]
        for place, tokens in sorted(self._tokens, key=lambda entry: entry[0]):
            trees[place[0]] += tokens
        recipe = {"kind": "flows", "order": self.order.tolist(), "trees": trees}
        if level is None:
            return Priced(listing=Listing(duals + tolerance, 0, NO_SETS, recipe))
        return Priced(listing=Listing(duals, threshold, joined(*self._listed), recipe))

    def _next_wave(self) -> list[list[Subtree]]:
        """Return some subtrees, shared out among calls of the kernel."""
        source, size, calls = self._waiting, SUBTREES_PER_WAVE, SUBTREES_PER_WAVE // 2
        if self._roots:
            # Most roots have little to search, so a call takes many.
            source, size, calls = self._roots, max(16, ROOT_STEPS_PER_WAVE // self._visit_cost), 8
        calls = calls if self._threaded else 1
        wave = source[-size:]
        del source[-size:]
        return [wave[k::calls] for k in range(min(calls, len(wave)))]

    def _search(self, calls: list[list[Subtree]], alone: Array, threshold: int, tolerance: int) -> Sets:
        """Search some subtrees for a while; keep what they list and leave, and return the gainful sets."""

        def call(subtrees: list[Subtree]) -> growth.Found:
            at, prefixes = sets_of([decisions for _, decisions in subtrees])
            limits = (
                threshold,
                tolerance,
                min(VISITS_PER_SUBTREE, max(20, STEPS_PER_SUBTREE // self._visit_cost)),
            )
            tables, with_tokens = self.model.tables, self.task.with_proof
            return growth.search(tables, alone, self.order, at, prefixes, *limits, with_tokens, self.stop)

        answers = side_by_side(call, calls, self.task.threads)
        self.work += MICROSECONDS_PER_STEP * sum(steps for steps, _, _ in answers)
        found = joined(*(Sets(records[:, 2], contents) for _, records, contents in answers))
        kinds, owners, _ = np.concatenate([records[1:] for _, records, _ in answers]).T
        self._listed.append(chosen(found, np.flatnonzero(kinds == growth.LISTED)))
        others = np.flatnonzero(kinds >= growth.LEFT)
        ends = np.cumsum([len(records) - 1 for _, records, _ in answers])
        callers = np.searchsorted(ends, others, side="right").tolist()
        contents = chosen(found, others).as_lists()
        for k, caller, content in zip(others.tolist(), callers, contents, strict=True):
            place = calls[caller][owners[k]][0]
            if kinds[k] == growth.LEFT:
                self._waiting.append(((*place, k), content))
            else:
                self._tokens.append((place, content))
        return chosen(found, np.flatnonzero(kinds == growth.GAINFUL))
