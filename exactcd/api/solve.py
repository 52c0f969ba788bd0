"""`solve`: from an objective to a result in the user's labels."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from exactcd.api.constraints import Groups, constraints_for
from exactcd.api.late_fusion import LateFusion
from exactcd.api.subjects import as_objective
from exactcd.core.deadline import Deadline, setting_up
from exactcd.core.errors import InputError, InternalError, require_choice
from exactcd.core.files import PathLike, require_writable
from exactcd.core.numbers import Number, whole_number
from exactcd.core.partition import Labels, lifted
from exactcd.core.result import Progress, Result, Ties
from exactcd.io.partitions import require_partition_path, write_partition
from exactcd.objectives.base import Objective
from exactcd.solvers.constraints import Constrained, Constraints
from exactcd.solvers.driver import METHODS, optimise, optimise_with_ties
from exactcd.solvers.ranking import MAX_RANKED, best_partitions
from exactcd.solvers.task import Memory, Outcome, Task, unsolved

INSTANT_NODES = 7
"""A solve this small is over before Ctrl-C could matter, so it needs no thread.

HiGHS always gets one, since a caller's thread may have started its scheduler with other settings.
"""


def solve(
    subject: Any,
    /,
    *,
    method: str = "auto",
    time_limit: Number | None = None,
    all: bool = False,
    max_optima: int = 1000,
    top: int | None = None,
    together: Groups = (),
    apart: Groups = (),
    max_communities: int | None = None,
    starts: Iterable[Any] = (),
    threads: int | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    certificate: PathLike | None = None,
    judged: Iterable[Any] = (),
    progress: Callable[[Progress], None] | None = None,
    memory: Memory | None = None,
    **options: Any,
) -> Result:
    """Return a partition of maximum value, or the best one found in time with an exact upper bound.

    `subject` is an objective, or a network (graphs, a path or `toy:NAME`) with the command line's objective
    and reading options as keywords. Ctrl-C ends the solve like a time limit, and sets `Result.interrupted`.

    - `all`: count the tied optima, and list the first `max_optima`.
    - `top`: rank that many best partitions; `Result.margin` is the lead over the runner-up.
    - `together`, `apart`: groups of nodes that must share a community, or must all be in different ones.
    - `starts`: partitions to start from. `memory`: hints shared between related solves.
    - `output`: a CSV or JSON file for the partition.
    - `certificate`: a file for the proof, which `verify` checks. It also states the values of `judged`.
    - `progress`: called now and then with the value and the bound.

    A hexagon splits into two paths (three ways) or three edges (two ways):

    >>> import networkx as nx
    >>> result = solve(nx.cycle_graph(6), all=True)
    >>> result.status, result.value, result.optima_count
    ('optimal', Fraction(1, 6), 5)
    """
    require_choice("method", method, METHODS)
    if top is not None and whole_number(top, "top", 1) > MAX_RANKED:
        raise InputError(f"top is {top:,}, past the limit of {MAX_RANKED:,}")
    if top is not None and method == "ilp":
        raise InputError("method 'ilp' works in floating point, so it cannot rank partitions")
    if output is not None:
        require_partition_path(output)
    if certificate is not None:
        require_writable(certificate)
    objective = as_objective(subject, **options)
    constraints = constraints_for(objective, together, apart, max_communities)
    task = Task(
        method=method,
        seed=whole_number(seed, "seed", 0),
        threads=thread_count(threads),
        starts=tuple(map(objective.labels, starts)),
        max_communities=constraints.max_communities,
        with_proof=certificate is not None,
        memory=memory,
        deadline=Deadline(time_limit),
    )
    job = _Job(objective, constraints, task, whole_number(max_optima, "max_optima", 1) if all else None, top)
    if len(objective.items) <= INSTANT_NODES and method in ("auto", "subsets", "enumerate"):
        answer: _Answer | None = job.run()
    else:
        answer = task.deadline.supervise(job.run, lambda: job.show(progress))
    answer = answer or job.given_up()
    result = job.result(answer)
    if output is not None:
        write_partition(result, output)
    if certificate is not None:
        with setting_up():
            from exactcd.certificates.write import write_certificate
        unit = answer.objective.problem.unit
        repulsions = {pair: cost * unit for pair, cost in answer.posed.repulsions().items()}
        enforced = replace(constraints, repulsions=repulsions) if constraints else None
        write_certificate(
            certificate,
            answer.objective,
            result.labels,
            result.upper_bound,
            answer.outcome.proof or {},
            enforced,
            judged=[objective.labels(partition) for partition in judged],
        )
    return result


def thread_count(threads: int | None) -> int:
    """Return the number of threads that was asked for, by default one for each core."""
    return os.cpu_count() or 1 if threads is None else whole_number(threads, "threads", 1)


@dataclass
class _Answer:
    objective: Objective
    posed: Constrained
    outcome: Outcome
    ties: Ties | None = None
    ranked: list[tuple[int, Labels]] | None = None


@dataclass
class _Job:
    objective: Objective
    constraints: Constraints
    task: Task
    optima_wanted: int | None
    top: int | None
    latest: list[Fraction] = field(default_factory=list)  # the value and the bound so far

    def run(self) -> _Answer:
        objective, deadline = self._settled(), self.task.deadline
        began = deadline.seconds
        posed = Constrained(objective.problem, self.constraints)
        problem = posed.problem()

        def report(gain: int, bound: int) -> None:
            self.latest = [problem.value(gain), problem.value(bound)]

        # On a large network, winding up and scoring the answer take about as long as posing the problem did.
        with deadline.within(max(0.0, deadline.remaining - 2 * (deadline.seconds - began))) as share:
            task = replace(self.task.for_groups(posed.groups, 0), report=report, deadline=share)
            if self.optima_wanted is None:
                answer = _Answer(objective, posed, optimise(problem, task))
            else:
                answer = _Answer(objective, posed, *optimise_with_ties(problem, task, self.optima_wanted))
            if self.top and answer.outcome.proved and posed.allows(answer.outcome.labels):
                answer.ranked = best_partitions(
                    posed, answer.outcome, self.top, replace(task, report=lambda *_: None)
                )
        return answer

    def _settled(self) -> Objective:
        if not isinstance(self.objective, LateFusion):
            return self.objective
        deadline = self.task.deadline
        with deadline.within(deadline.remaining * 0.8) as share:
            return self.objective.settled(Task(share, seed=self.task.seed, threads=self.task.threads))

    def given_up(self) -> _Answer:
        """The answer when Ctrl-C came while kernels were still compiling."""
        if isinstance(self.objective, LateFusion):
            raise KeyboardInterrupt  # without its transient layers there is no objective to score by
        posed = Constrained(self.objective.problem, self.constraints)
        return _Answer(
            self.objective, posed, unsolved(posed.problem(), self.task.for_groups(posed.groups, 0), "auto")
        )

    def show(self, progress: Callable[[Progress], None] | None) -> None:
        if progress and self.latest:
            progress(Progress(self.task.deadline.seconds, *self.latest))

    def result(self, answer: _Answer) -> Result:
        objective, posed, outcome, ties = answer.objective, answer.posed, answer.outcome, answer.ties
        problem, groups, deadline = posed.problem(), posed.groups, self.task.deadline
        found = posed.mended(outcome.labels)
        if not posed.allows(found):
            reason = "no partition meets" if outcome.proved else "time ran out before a partition met"
            raise InputError(
                f"{reason} both `apart` and the limit of {self.constraints.max_communities} communities"
            )

        def checked(labels: Labels, gain: int) -> tuple[Fraction, Labels]:
            whole = lifted(labels, groups)
            if (value := objective.value_at(whole)) != problem.value(gain):
                raise InternalError("the objective's formula and its reduction disagree")
            return value, whole

        value, labels = checked(found, outcome.gain if found == outcome.labels else problem.gain(found))
        if ties and self.constraints.together:
            listed = tuple(lifted(tie, groups) for tie in ties.listed)
            ties = replace(ties, listed=listed, first_connected=None)
        # Other transient partitions make another objective, of which only this much is known.
        bound = problem.value(outcome.bound) if objective is self.objective else Fraction(1)
        if objective is not self.objective:
            ties = answer.ranked = None
        notes = list(objective.notes)
        if value < bound and deadline.remaining == math.inf and not outcome.floats_say_optimal:
            notes.append("This problem is past what the methods can close, so the result is a bound.")
        if self.optima_wanted and not ties:
            notes.append("The optimum was not proved in time, so its ties are not counted.")
        if self.top and answer.ranked is None:
            notes.append("The ranking was not proved in time, so none is given.")
        return Result(
            objective.items,
            labels,
            value,
            bound,
            outcome.method,
            parameters={**objective.parameters, **self._recorded_constraints()},
            reading=objective.network.reading,
            floats_say_optimal=outcome.floats_say_optimal and objective is self.objective,
            interrupted=deadline.interrupted,
            normalised=value / objective.normaliser if objective.normaliser else None,
            ties=ties,
            ranked=tuple(checked(labels, gain) for gain, labels in answer.ranked or ()) or None,
            notes=tuple(notes),
            seconds=deadline.seconds,
            setup_seconds=deadline.setup_seconds,
        )

    def _recorded_constraints(self) -> dict[str, Any]:
        items, constraints = self.objective.items, self.constraints
        recorded = {
            "together": [[items[i], items[j]] for i, j in constraints.together],
            "apart": [[items[i], items[j]] for i, j in constraints.apart],
            "max_communities": constraints.max_communities,
        }
        return {name: value for name, value in recorded.items() if value}
