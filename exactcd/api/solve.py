"""`solve`: from an objective to a result in the user's labels."""

from collections.abc import Callable, Iterable
from typing import Any

from exactcd.api.late_fusion import LateFusion
from exactcd.api.subjects import as_objective
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InternalError
from exactcd.core.files import PathLike
from exactcd.core.numbers import Number
from exactcd.core.result import Progress, Result
from exactcd.solvers.driver import optimise, optimise_with_ties
from exactcd.solvers.task import Memory, Task


def solve(
    subject: Any,
    /,
    *,
    method: str = "auto",
    time_limit: Number | None = None,
    all: bool = False,
    max_optima: int = 1000,
    starts: Iterable[Any] = (),
    threads: int | None = None,
    seed: int = 0,
    certificate: PathLike | None = None,
    progress: Callable[[Progress], None] | None = None,
    memory: Memory | None = None,
    **options: Any,
) -> Result:
    """Return a partition of maximum value, or the best one found in time with an exact upper bound."""
    objective = as_objective(subject, **options)
    deadline = Deadline(time_limit)
    notes: list[str] = []
    if isinstance(objective, LateFusion):
        objective = objective.settled(Task(deadline))
        notes += objective.notes
    task = Task(deadline, method, seed, threads or 1, tuple(map(objective.labels, starts)), memory=memory)
    problem = objective.problem
    outcome, ties = optimise_with_ties(problem, task, max_optima) if all else (optimise(problem, task), None)
    value = objective.value_at(outcome.labels)
    if value != problem.value(outcome.gain):
        raise InternalError("the objective's formula and its reduction disagree")
    return Result(
        objective.items,
        outcome.labels,
        value,
        problem.value(outcome.bound),
        outcome.method,
        deadline.seconds,
        deadline.setup_seconds,
        objective.parameters,
        objective.network.reading,
        normalised=value / objective.normaliser if objective.normaliser else None,
        ties=ties,
        notes=tuple(notes),
    )
