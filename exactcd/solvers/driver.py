"""The way in to the methods."""

from dataclasses import replace

from exactcd.core.errors import require_choice
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem
from exactcd.core.result import Ties
from exactcd.solvers import enumeration, subsets
from exactcd.solvers.task import Outcome, Task
from exactcd.solvers.ties import all_ties, connected_optima

METHODS = ("auto", "enumerate", "subsets", "ilp", "columns", "cuts")


def optimise(problem: Problem, task: Task) -> Outcome:
    """Maximise the gain with the method that the task names."""
    require_choice("method", task.method, METHODS)
    return (enumeration if task.method == "enumerate" else subsets).solve(problem, task)


def optimise_with_ties(problem: Problem, task: Task, wanted: int) -> tuple[Outcome, Ties | None]:
    """Also count the tied optima and list up to `wanted` of them, if the optimum is proved."""
    outcome = optimise(problem, replace(task, slack=0))
    if not outcome.proved:
        return outcome, None
    groups: Labels = (0,) * problem.size
    optima, whole = connected_optima(problem, outcome, task.deadline)
    return outcome, all_ties(problem, groups, [optima], whole, wanted, task.deadline)
