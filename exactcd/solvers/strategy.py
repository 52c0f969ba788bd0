"""Solving one problem that nothing splits or shrinks any further."""

from exactcd.core.problem import Problem
from exactcd.solvers.columns.branching import explore
from exactcd.solvers.columns.generation import Generation
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.parts import Method
from exactcd.solvers.subproblem import Subproblem
from exactcd.solvers.task import Outcome, Task


def solve(problem: Problem, task: Task, solve_piece: Method) -> Outcome:
    """Run column generation from the heuristic's partition."""
    root, heuristic = Subproblem(problem, task), Heuristic(problem, task)
    root.offer(*heuristic.first())
    if problem.symmetric and not task.max_communities and problem.size < 3000:
        for _ in explore(root, Generation(root, heuristic)):
            pass
    return root.outcome("columns")
