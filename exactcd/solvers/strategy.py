"""Sharing the work on one problem among the methods that fit it. They share its incumbent and its bound.

The shares follow the problem's structure and how the methods fare. They count work, not time, so the
partition that comes out depends on neither the machine nor the number of threads.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from exactcd.core.problem import Problem
from exactcd.solvers import subsets
from exactcd.solvers.columns.branching import explore
from exactcd.solvers.columns.generation import Generation
from exactcd.solvers.cuts.tree import Tree
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.parts import Method
from exactcd.solvers.pieces import LARGEST_SIZE, Pieces
from exactcd.solvers.subproblem import Subproblem
from exactcd.solvers.task import Outcome, Task

MAX_COLUMNS_NODES = 10_000
MAX_CUTS_NODES = 1_200

HOPELESS_WORK = 20e6
"""What a problem that no method can close gets for its bound when there is no time limit, in microseconds."""

MICROSECONDS_PER_SUBSET_STEP = 0.0004

SMALL_GAP, WIDE_GAP = 2.5, 5.0
"""In mean positive weights: branch-and-cut closes the first quickly, and the second rarely."""


@dataclass
class _Runner:
    method: str
    steps: Iterator[float]
    share: Callable[[], float]
    wait: float = 0.0  # the work that the others get before this one starts
    work: float = 0.0
    turn: float = 0.0  # work over share; the lowest goes next


def solve(problem: Problem, task: Task, solve_piece: Method) -> Outcome:
    """Run the methods in turns until one closes the problem."""
    plan = _Plan(problem, task, solve_piece)
    runners, root = plan.runners(), plan.root
    limit = task.work_limit
    if task.deadline.limit == math.inf and problem.size > (
        MAX_COLUMNS_NODES if plan.columns_fit else MAX_CUTS_NODES
    ):
        limit = min(limit, HOPELESS_WORK)
    method, total = min(runners, key=lambda runner: runner.wait).method, 0.0
    while runners and not root.closed and total < limit and not task.deadline.expired():
        ready = [runner for runner in runners if runner.wait <= total] or [min(runners, key=lambda r: r.wait)]
        runner = min(ready, key=lambda runner: runner.turn)
        if not runner.work:
            runner.turn = min((other.turn for other in ready if other.work), default=0.0)
        bound, work = root.bound, next(runner.steps, None)
        method = runner.method if root.bound < bound or root.closed else method
        if work is None:
            runners.remove(runner)
            continue
        total, runner.work, runner.turn = (
            total + work,
            runner.work + work + 1,
            runner.turn + work / runner.share(),
        )
    if plan.generation is not None:
        plan.generation.remember()
    return replace(root.outcome(method), work=total)


class _Plan:
    def __init__(self, problem: Problem, task: Task, solve_piece: Method) -> None:
        self.problem, self.task, self.solve_piece = problem, task, solve_piece
        self.root, self.heuristic = Subproblem(problem, task), Heuristic(problem, task)
        self.root.offer(*self.heuristic.first())
        self.columns_fit = problem.symmetric and task.max_communities is None and task.method != "cuts"
        self.generation: Generation | None = None
        self.tree: Tree | None = None
        self.pieces: Pieces | None = None

    def runners(self) -> list[_Runner]:
        size, method = self.problem.size, self.task.method
        columns = _Runner("columns", self._columns(), lambda: 1.0)
        cuts = _Runner("cuts", self._cuts(), self._cuts_share)
        cuts_fit = method != "columns" and size <= MAX_CUTS_NODES
        if cuts_fit and _suits_pair_variables(self.problem):
            columns.wait = 4.0 * size**2
        else:
            cuts.wait = min(4.0 * size**2 + 10_000, 0.3 * size**2 + 700_000)
        runners = [columns] * (self.columns_fit and size <= MAX_COLUMNS_NODES)
        runners += [cuts] * cuts_fit
        if method == "auto" and size <= subsets.MAX_NODES:
            # Its cost is known beforehand, so it caps what the others may waste.
            cost = MICROSECONDS_PER_SUBSET_STEP * 3**size * (self.task.max_communities or 1)
            runners.insert(0, _Runner("subsets", self._subsets(), lambda: 1.0, wait=cost - 5_000))
        if size > LARGEST_SIZE:
            name = "cuts" if method == "cuts" or not self.problem.symmetric else "columns"
            runners.insert(0, _Runner(name, self._pieces(), self._pieces_share))
        return runners

    def _cuts_share(self) -> float:
        assert self.tree is not None
        if self.generation is not None and self.generation.race.narrow:
            return 0.1
        if self.tree.gap < WIDE_GAP:
            return 6.0 if self.tree.gap < SMALL_GAP else 1.0
        return 0.1 if self.tree.branched else 0.7

    def _pieces_share(self) -> float:
        """Pieces seldom close a problem, so they fall back once their bound is good or another is better."""
        assert self.pieces is not None
        root = self.root
        return 2.0 if self.pieces.bound <= root.bound and 100 * root.bound > 101 * root.gain else 0.05

    def _columns(self) -> Iterator[float]:
        self.generation = Generation(self.root, self.heuristic)
        self.generation.recall()
        yield from explore(self.root, self.generation)

    def _cuts(self) -> Iterator[float]:
        self.tree = Tree(self.root, self.heuristic)
        yield from self.tree.run()

    def _subsets(self) -> Iterator[float]:
        outcome = subsets.solve(self.problem, self.task)
        self.root.offer(outcome.gain, outcome.labels)
        self.root.bound_by(outcome.bound, lambda: outcome.proof or {})
        if outcome.near is not None:
            self.root.finish(outcome.near)
            if not outcome.near_is_whole:
                self.root.highest_dropped = outcome.gain
        yield 0.0

    def _pieces(self) -> Iterator[float]:
        self.pieces = Pieces(self.root, self.solve_piece)
        yield from self.pieces.run()


def _suits_pair_variables(problem: Problem) -> bool:
    """Dense problems do, and those with several volumes unless they are nearly trees.

    A dense one without triangles, such as a bipartite one, does not: its relaxation is weak.
    """
    degree = 2 * len(problem.attraction) / problem.size
    if len(problem.costs) > 2 and degree > 4:
        return True
    if degree <= 9 or (len(problem.costs) < 2 and problem.size > 200):
        return False
    linked = problem.linked
    return any(linked[i] & linked[j] for i, j in problem.positive)
