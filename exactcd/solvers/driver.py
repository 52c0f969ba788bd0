"""The way in to the methods: split a problem into independent parts, shrink each, and choose a method."""

from collections.abc import Callable
from dataclasses import replace

from exactcd.core.deadline import setting_up
from exactcd.core.errors import InputError, require_choice
from exactcd.core.partition import community_count, components, lifted
from exactcd.core.problem import Problem
from exactcd.core.result import Ties
from exactcd.solvers import enumeration, subsets
from exactcd.solvers.parts import Parts, split_proof
from exactcd.solvers.reductions import merges
from exactcd.solvers.task import Outcome, Task, unsolved
from exactcd.solvers.ties import all_ties, connected_optima

METHODS = ("auto", "enumerate", "subsets", "ilp", "columns", "cuts")

SMALL = 12
"""Up to this size `auto` takes the subset programme."""

SECONDS_PER_PAIR = 1e-5
"""About what splitting and shrinking take for each attraction."""

UNLIMITED_WORK = 4_000.0
"""The microseconds for each node that a problem with `max_communities` spends without that limit."""


def optimise(problem: Problem, task: Task) -> Outcome:
    """Maximise the gain with the method that the task names."""
    if direct := _direct_method(problem, task):
        return direct(problem, task)
    # The reductions keep only the optimum, and on a large network they can outlast a short time limit.
    if task.slack is not None or task.deadline.remaining < SECONDS_PER_PAIR * (
        len(problem.attraction) - 10_000
    ):
        return _search(problem, task)
    if task.max_communities is not None:
        return _solve_limited(problem, task, task.max_communities)
    return _solve_parts(problem, task).outcome()


def optimise_with_ties(problem: Problem, task: Task, wanted: int) -> tuple[Outcome, Ties | None]:
    """Also count the tied optima and list up to `wanted` of them, if the optimum is proved."""
    task = replace(task, slack=0)
    if _direct_method(problem, task) or task.max_communities is not None:
        parts = Parts(problem, (0,) * problem.size, task)
        parts.solve(optimise)
    else:
        parts = _solve_parts(problem, task)
    outcome = parts.outcome()
    if not outcome.proved:
        return outcome, None
    only = parts.outcomes[0]
    if task.max_communities is not None:
        listed = sorted({only.labels, *(only.near or ())})
        return outcome, Ties(
            len(listed), only.near is not None and only.near_is_whole, tuple(listed[:wanted])
        )
    if task.method == "enumerate" and only.near and only.near_is_whole:
        # The reference method has seen every tie, so it does not rely on counting neutral ones.
        connected, whole = connected_optima(problem, only, task.deadline)
        return outcome, Ties(len(only.near), True, tuple(only.near[:wanted]), connected[0] if whole else None)
    found = [
        connected_optima(*part, task.deadline) for part in zip(parts.problems, parts.outcomes, strict=True)
    ]
    optima, whole = [partitions for partitions, _ in found], all(whole for _, whole in found)
    return outcome, all_ties(problem, parts.groups, optima, whole, wanted, task.deadline)


def _direct_method(problem: Problem, task: Task) -> Callable[[Problem, Task], Outcome] | None:
    """Return the method if it takes the problem as it stands; refuse one that does not fit."""
    require_choice("method", task.method, METHODS)
    if task.method == "enumerate":
        return enumeration.solve
    if task.method == "subsets" or (task.method == "auto" and problem.size <= SMALL):
        return subsets.solve
    if task.method == "ilp":
        if task.slack is not None or task.with_proof:
            raise InputError("method 'ilp' works in floating point, so it gives no ties and no certificate")
        with setting_up():
            from exactcd.solvers import ilp
        return ilp.solve
    if task.method == "columns" and not problem.symmetric:
        raise InputError("method 'columns' cannot take directed layers; use --method auto or cuts")
    if task.method == "columns" and task.max_communities is not None:
        raise InputError("method 'columns' cannot limit the number of communities; use --method auto or cuts")
    return None


def _solve_limited(problem: Problem, task: Task, limit: int) -> Outcome:
    """Try the unlimited problem first: its bound holds here too, and its optimum may fit the limit."""
    with task.deadline.within(task.deadline.remaining / 2) as share:
        unlimited = replace(task, deadline=share, max_communities=None, report=lambda gain, bound: None)
        # It is usually the easier one, but not always.
        free = _solve_parts(problem, replace(unlimited, work_limit=UNLIMITED_WORK * problem.size)).outcome()
    # Below a split, the checker drops the limit as well.
    free = replace(free, proof=split_proof([0] * problem.size, [free.proof]))
    if community_count(free.labels) <= limit:
        if free.proved:
            return free
        task = replace(task, starts=(*task.starts, free.labels))
    limited = _search(problem, task)
    return limited if limited.bound <= free.bound else replace(limited, bound=free.bound, proof=free.proof)


def _solve_parts(problem: Problem, task: Task) -> Parts:
    parts = Parts(problem, components(problem.size, problem.positive), task)
    parts.solve(_shrink)
    return parts


def _shrink(problem: Problem, task: Task) -> Outcome:
    """Merge what is provably together, and solve the rest."""
    if problem.size <= 2 or (task.method == "auto" and problem.size <= SMALL):
        return _search(problem, task)
    with task.deadline.within(task.deadline.remaining / 5) as share:
        groups, steps = merges(problem, share, keep_ties=task.slack is not None)
    if not steps:
        return _search(problem, task)
    merged = problem.contracted(groups)
    base = int((merged.offset - problem.offset) / problem.unit)
    # Near-optimal partitions are listed for one problem, so only a plain solve may split it again.
    splits = task.slack is None and any(components(merged.size, merged.positive))
    inner = (optimise if splits else _search)(merged, task.for_groups(groups, base))
    return replace(
        inner,
        labels=lifted(inner.labels, groups),
        gain=inner.gain + base,
        bound=inner.bound + base,
        proof={"kind": "merge", "steps": [list(step) for step in steps], "then": inner.proof},
        near=None if inner.near is None else [lifted(labels, groups) for labels in inner.near],
    )


def _search(problem: Problem, task: Task) -> Outcome:
    if problem.size == 1:
        return replace(unsolved(problem, task, "subsets"), near=[(0,)])
    if problem.size == 2 or (task.method == "auto" and problem.size <= SMALL):
        return subsets.solve(problem, task)
    with setting_up():
        from exactcd.solvers import strategy
    return strategy.solve(problem, task, optimise)
