"""Merging nodes that are provably together.

If i and j are apart, consider moving i to j's community, or j to i's. For any p, q >= 0, q times the first
move's gain plus p times the second's is at least

    (p + q) weight(i, j) - Σ_k |q weight(i, k) - p weight(j, k)|.

If that is not negative, one move loses nothing, so some optimum joins the two; if it is positive, all do.
With p = 0 this merges pendant nodes and dominant pairs. With p : q the ratio of their sizes it merges twins
and near twins.
"""

from collections import deque
from math import gcd

from exactcd.core.deadline import Deadline
from exactcd.core.partition import Labels, components
from exactcd.core.problem import Problem, Volumes, summed

Step = tuple[int, int, int, int]
"""(i, j, p, q)"""


def merges(problem: Problem, deadline: Deadline, *, keep_ties: bool) -> tuple[Labels, list[Step]]:
    """Return groups that some optimum keeps whole (with `keep_ties`, every one), and the steps to them."""
    graph = _ShrinkingGraph(problem)
    steps: list[Step] = []
    waiting, queued = deque(range(problem.size)), [True] * problem.size
    while waiting and not deadline.expired():
        i = waiting.popleft()
        queued[i] = False
        step = graph.step_for(i, least=1 if keep_ties else 0)
        if step is not None:
            steps.append(step)
            for changed in graph.merge(*step[:2]):
                if not queued[changed]:
                    queued[changed] = True
                    waiting.append(changed)
    return components(problem.size, (step[:2] for step in steps)), steps


class _ShrinkingGraph:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.rows = [dict(row) for row in problem.neighbours]
        self.out = list(problem.out)
        self.into = self.out if problem.symmetric else list(problem.into)
        self.all_out, self.all_into = summed(self.out), summed(self.into)
        self.strength = [sum(map(abs, row.values())) for row in self.rows]

    def _weight(self, i: int, j: int) -> int:
        penalty = self.problem.penalty
        return (
            self.rows[i].get(j, 0) - penalty(self.out[i], self.into[j]) - penalty(self.out[j], self.into[i])
        )

    def step_for(self, i: int, least: int) -> Step | None:
        """Return a step whose margin is at least `least`. The tests on attractions alone only save time."""
        row, strength = self.rows[i], self.strength[i]
        if not row:
            return None
        heaviest = max(row.values())
        for j, pull in row.items():
            if pull <= 0 or 2 * pull < heaviest:
                continue
            if 3 * pull > 2 * strength and self._margin(i, j, 0, 1) >= least:
                return i, j, 0, 1
            other = self.rows[j]
            if not 0 <= len(other) - len(row) <= 1 or len(row.keys() & other.keys()) < len(other) - 2:
                continue
            common = gcd(strength, self.strength[j])
            p, q = strength // common, self.strength[j] // common
            unlike = sum([abs(q * row.get(k, 0) - p * other.get(k, 0)) for k in row.keys() | other.keys()])
            if unlike < 2 * (p + q) * pull and self._margin(i, j, p, q) >= least:
                return i, j, p, q
        return None

    def _margin(self, i: int, j: int, p: int, q: int) -> int:
        """The bound in the module's docstring, with the nodes that neither attracts taken in bulk."""
        margin = (p + q) * self._weight(i, j)
        # With p = 0 the bulk is as good as the single terms, and j may be a hub.
        near = (self.rows[i].keys() | (self.rows[j].keys() if p else ())) - {i, j}
        for k in near:
            margin -= abs(q * self._weight(i, k) - p * self._weight(j, k))
            if margin < 0:
                return margin
        for side, other_side, total in (
            (self.out, self.into, self.all_into),
            (self.into, self.out, self.all_out),
        ):
            counted = summed(other_side[k] for k in (i, j, *near))
            for l in side[i].keys() | side[j].keys():
                difference = abs(q * side[i].get(l, 0) - p * side[j].get(l, 0))
                margin -= self.problem.costs[l] * difference * (total.get(l, 0) - counted.get(l, 0))
        return margin

    def merge(self, i: int, j: int) -> list[int]:
        """Merge two nodes into the one with more neighbours; return the nodes worth another look."""
        if len(self.rows[i]) > len(self.rows[j]):
            i, j = j, i
        moved, self.rows[i] = self.rows[i], {}
        for k, pull in moved.items():
            del self.rows[k][i]
            self.strength[k] -= abs(pull)
            if k != j:
                before = self.rows[j].pop(k, 0)
                self.rows[k].pop(j, 0)
                if before + pull:
                    self.rows[j][k] = self.rows[k][j] = before + pull
                for end in (j, k):
                    self.strength[end] += abs(before + pull) - abs(before)
        sides: list[list[Volumes]] = [self.out] if self.problem.symmetric else [self.out, self.into]
        for side in sides:
            side[j] = summed((side[i], side[j]))
        return list(moved)
