"""`solve_many`: many problems at once, on one machine or many."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, overload

import numpy as np

from exactcd.analysis.checkpoints import open_checkpoint
from exactcd.analysis.runner import BatchProgress, Meter, run_jobs
from exactcd.analysis.stacks import Stack, objective_at, stacks_from, whole
from exactcd.analysis.tiny import Formula, Integers, fraction, optimise, unpacked
from exactcd.api.solve import solve
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels
from exactcd.core.result import Result, Ties
from exactcd.objectives.base import Objective
from exactcd.objectives.multilayer import Multilayer

STEPS_PER_JOB = 2**27
"""The size of a job of tiny problems, in steps of the dynamic programme: some tens of milliseconds."""
MAX_ROWS_PER_JOB = 2048
SMALL_ITEMS, SMALL_PER_JOB = 16, 32
"""Problems up to this size are quick under the general solver too, and travel several to a job."""


@dataclass(frozen=True)
class _Solved:
    """Rows of a stack from `start` on. A row whose denominator is 0 was left to the general solver."""

    stack: Stack
    start: int
    numerators: list[int]
    denominators: list[int]
    packed: list[int]
    seconds: float

    @property
    def positions(self) -> Sequence[int]:
        return self.stack.positions[self.start : self.start + len(self.packed)]

    def values(self) -> list[Fraction]:
        divisors = [d or 1 for d in self.denominators] if 0 in self.denominators else self.denominators
        return list(map(fraction, self.numerators, divisors))

    def labels(self) -> list[Labels]:
        size = len(self.stack.example.items)
        return list(
            map({packed: unpacked(packed, size) for packed in set(self.packed)}.__getitem__, self.packed)
        )

    def results(self) -> list[Result]:
        stack, example, rows = (
            self.stack,
            self.stack.example,
            slice(self.start, self.start + len(self.packed)),
        )
        each, zero = self.seconds / len(self.packed), Fraction(0)
        shared = vars(Result((), (), zero, zero, "subsets", each, 0.0, example.parameters, {}))
        results, new, assign = [], object.__new__, object.__setattr__
        for items, reading, labels, value in zip(
            stack.items[rows], stack.readings[rows], self.labels(), self.values(), strict=True
        ):
            # A frozen dataclass's constructor would take several times as long as the solve did.
            own = shared.copy()
            own["items"], own["reading"], own["labels"] = items, reading, labels
            own["value"] = own["upper_bound"] = value
            if "notes" in reading:
                own["notes"] = tuple(reading["notes"])
            results.append(result := new(Result))
            assign(result, "__dict__", own)
        if isinstance(example, Multilayer):
            couplings = 2 * sum(example.couplings.values())
            for result, total in zip(
                results, whole(stack.matrices[rows]).sum(axis=(1, 2, 3)).tolist(), strict=True
            ):
                vars(result)["normalised"] = result.value / (total + couplings) if total + couplings else None
        return results


class Batch(Sequence[Result]):
    """The results of `solve_many`, in the order of the problems.

    `values` and `labels` give every problem's at once, without making a `Result` for each.
    """

    def __init__(self, count: int, tiny: list[_Solved], general: dict[int, Result]) -> None:
        self._count, self._tiny, self._general = count, tiny, general

    def _gathered(
        self, of_tiny: Callable[[_Solved], list[Any]], of_result: Callable[[Result], Any]
    ) -> list[Any]:
        gathered: list[Any] = [None] * self._count
        for part in self._tiny:
            if isinstance(positions := part.positions, range):
                gathered[positions.start : positions.stop] = of_tiny(part)
            else:
                for position, entry in zip(positions, of_tiny(part), strict=True):
                    gathered[position] = entry
        for position, result in self._general.items():
            gathered[position] = of_result(result)
        return gathered

    @cached_property
    def values(self) -> list[Fraction]:
        """Each problem's value. They are all optima if `all_optimal` is true."""
        return self._gathered(_Solved.values, lambda result: result.value)

    @cached_property
    def labels(self) -> list[Labels]:
        """Each problem's partition, as one community number for each node or node copy."""
        return self._gathered(_Solved.labels, lambda result: result.labels)

    @property
    def all_optimal(self) -> bool:
        """Whether every result has the status `optimal`."""
        return all(result.status == "optimal" for result in self._general.values())

    @cached_property
    def _results(self) -> list[Result]:
        return self._gathered(_Solved.results, lambda result: result)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        return self._results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"Batch({self._count:,} results, {'all' if self.all_optimal else 'not all'} optimal)"


def solve_many(
    subjects: Iterable[Any],
    /,
    *,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
    progress: Callable[[BatchProgress], None] | bool | None = None,
    **options: Any,
) -> Batch:
    """Solve each problem, and return the results in order. They do not depend on who did the work.

    `subjects` holds anything that `solve` takes, and `options` are those of `solve`. For many tiny networks
    the quickest input is one array, `[network, node, node]` or `[network, layer, node, node]`.

    Work runs on `workers` processes (default: every core, once that pays), or on the dask cluster at
    `scheduler`. With a `checkpoint` file, finished work is kept, and the same call resumes from there.

    >>> import networkx as nx
    >>> solve_many([nx.cycle_graph(6), nx.barbell_graph(3, 0)]).values
    [Fraction(1, 6), Fraction(5, 14)]
    """
    subjects = _as_sequence(subjects)
    options = {name: value for name, value in options.items() if value is not None}
    solving = {name: options.pop(name) for name in inspect.signature(solve).parameters if name in options}
    for name in solving.keys() & {"certificate", "memory"}:
        raise InputError(f"the problems of a batch cannot share one {name}; use solve for that")
    solving = {name: list(value) if isinstance(value, Iterator) else value for name, value in solving.items()}
    Deadline(solving.get("time_limit"))  # refuses a bad limit, which tiny problems would never look at
    plain = solving.keys() <= {"method", "time_limit", "seed", "threads"}
    built: dict[int, Objective] = {}
    use_kernels = plain and solving.get("method", "auto") in ("auto", "subsets")
    stacks = stacks_from(subjects, options, built) if use_kernels else []

    def objectives(positions: Any) -> dict[int, Objective]:
        return {i: built.get(i) or objective_at(subjects, i, options) for i in positions.tolist()}

    is_general = np.ones(len(subjects), bool)
    for stack in stacks:
        is_general[slice(None) if isinstance(stack.positions, range) else stack.positions] = False
    general = objectives(np.flatnonzero(is_general))
    inputs = checkpoint and _inputs(subjects, stacks, general, options, solving, built)
    meter = Meter(len(subjects), "problems", progress)
    with open_checkpoint(checkpoint, inputs) as saved:
        run = partial(run_jobs, workers=workers, scheduler=scheduler, checkpoint=saved)
        tiny = _solve_stacks(stacks, run, meter)
        left = [
            part.positions[row]
            for part in tiny
            if 0 in part.denominators
            for row in _zeros(part.denominators)
        ]
        general.update(objectives(np.array(left, int)))
        results = _solve_objectives(
            general, {"threads": 1, **solving}, partial(run, checkpoint=saved and saved.next_stage()), meter
        )
    return Batch(len(subjects), tiny, results)


def _zeros(numbers: list[int]) -> list[int]:
    return [row for row, number in enumerate(numbers) if not number]


def _as_sequence(subjects: Any) -> Any:
    if isinstance(subjects, np.ndarray) and (subjects.dtype != object or subjects.ndim > 1):
        if subjects.ndim not in (3, 4) or subjects.shape[-1] != subjects.shape[-2]:
            raise InputError(
                f"the array has shape {subjects.shape}, but a batch is [network, node, node] "
                "or [network, layer, node, node]"
            )
        return subjects
    one = isinstance(subjects, str | Mapping | Multiplex | Objective) or hasattr(subjects, "is_directed")
    if one or not isinstance(subjects, Iterable):
        raise InputError(f"solve_many takes a list of problems, not one {type(subjects).__name__}")
    return list(subjects)


def _inputs(
    subjects: Any,
    stacks: list[Stack],
    general: dict[int, Objective],
    options: dict[str, Any],
    solving: dict[str, Any],
    built: dict[int, Objective],
) -> Any:
    """Return all that the results depend on."""
    described = {**general}
    for stack in stacks:
        if not isinstance(subjects, np.ndarray):  # the matrices have lost any weight that is not whole
            for row in np.flatnonzero((stack.matrices < 0).any(axis=(1, 2, 3))).tolist():
                position = stack.positions[row]
                described[position] = built.get(position) or objective_at(subjects, position, options)
    return (
        "solve_many",
        sorted(solving.items()),
        subjects if isinstance(subjects, np.ndarray) else len(subjects),
        [(np.array(stack.positions), stack.matrices, stack.formula) for stack in stacks],
        [
            (i, o.parameters, getattr(o, "nulls", None), o.items, o.network.layers, o.network.couplings)
            for i, o in described.items()
        ],
    )


def _solve_stacks(stacks: list[Stack], run: Callable[..., Any], meter: Meter) -> list[_Solved]:
    spans = []
    for stack in stacks:
        rows = min(MAX_ROWS_PER_JOB, STEPS_PER_JOB // 3 ** len(stack.example.items))
        spans += [(stack, start, start + rows) for start in range(0, len(stack.matrices), rows)]
    jobs = ((stack.formula, stack.matrices[start:stop]) for stack, start, stop in spans)
    parts = []
    with closing(run(_solve_rows, jobs, pace="kernel")) as answers:
        for (stack, start, _), (answer, resumed) in zip(spans, answers, strict=True):
            parts.append(part := _Solved(stack, start, *answer))
            meter.add(len(part.packed) - part.denominators.count(0), resumed=resumed)
    return parts


def _solve_rows(job: tuple[Formula, Integers]) -> tuple[list[int], list[int], list[int], float]:
    formula, matrices = job
    clock = Deadline()
    weights, denominators = formula.weigh(whole(matrices))
    tops = packed = denominators
    if denominators.any():
        tops, packed, _ = optimise(weights, formula.items(matrices.shape[-1]), 1)
    return tops.tolist(), denominators.tolist(), packed.tolist(), clock.seconds


def _solve_objectives(
    objectives: dict[int, Objective], options: dict[str, Any], run: Callable[..., Any], meter: Meter
) -> dict[int, Result]:
    small = [entry for entry in objectives.items() if len(entry[1].items) <= SMALL_ITEMS]
    jobs = [[entry] for entry in objectives.items() if len(entry[1].items) > SMALL_ITEMS]
    pace = "slow" if jobs else "quick"
    step = max(1, min(SMALL_PER_JOB, len(small) // SMALL_PER_JOB))
    jobs += [small[start : start + step] for start in range(0, len(small), step)]
    results = {}
    work = partial(_solve_each, options)
    with closing(run(work, jobs, record=_encoded, restore=_decoded, pace=pace)) as answers:
        for job, (answer, resumed) in zip(jobs, answers, strict=True):
            for (position, objective), found in zip(job, answer, strict=True):
                results[position] = Result(objective.items, reading=objective.network.reading, **found)
            meter.add(len(job), resumed=resumed)
    return results


def _solve_each(options: dict[str, Any], job: list[tuple[int, Objective]]) -> list[dict[str, Any]]:
    """Return the fields of each result, without those that the caller has: labels need not be JSON."""
    answers = []
    for position, objective in job:
        try:
            result = solve(objective, **options)
        except InputError as error:
            raise InputError(f"problem {position}: {error}") from None
        if result.interrupted:
            raise KeyboardInterrupt
        answers.append(
            {f.name: getattr(result, f.name) for f in fields(result) if f.name not in ("items", "reading")}
        )
    return answers


def _encoded(value: Any) -> Any:
    """Return a JSON value that keeps Python's types apart. Hexadecimal has no limit on digits."""
    if isinstance(value, Fraction):
        return {"fraction": [hex(value.numerator), hex(value.denominator)]}
    if isinstance(value, int) and value.bit_length() > 64:
        return {"integer": hex(value)}
    if isinstance(value, Ties):
        return {"ties": _encoded(vars(value))}
    if isinstance(value, Mapping):
        return {"dict": [_encoded(list(entry)) for entry in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": _encoded(list(value))}
    if isinstance(value, list):
        return list(map(_encoded, value))
    return value if isinstance(value, int | float | str | None) else str(value)


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "fraction": lambda parts: Fraction(*(int(part, 16) for part in parts)),
    "integer": partial(int, base=16),
    "ties": lambda saved: Ties(**saved),
    "dict": dict,
    "tuple": tuple,
}


def _decoded(saved: Any) -> Any:
    if isinstance(saved, dict):
        ((kind, content),) = saved.items()
        return _DECODERS[kind](_decoded(content))
    return list(map(_decoded, saved)) if isinstance(saved, list) else saved
