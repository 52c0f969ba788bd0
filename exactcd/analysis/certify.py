"""`certify`: is someone's partition the best, and if not, by how much does it miss?"""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from exactcd.analysis import agreement
from exactcd.api.late_fusion import LateFusion
from exactcd.api.solve import solve
from exactcd.api.subjects import as_objective
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError, InternalError
from exactcd.core.files import PathLike, require_writable
from exactcd.core.numbers import Number, as_text, with_decimal
from exactcd.core.partition import Labels, grouped
from exactcd.core.result import Communities, Progress, Result
from exactcd.io.partitions import read_partitions
from exactcd.objectives.base import Objective
from exactcd.solvers.task import Task

Verdict = Literal["optimal", "suboptimal", "undecided"]

MAX_STARTS = 10
"""How many of the given partitions, best first, warm-start the solver."""


@dataclass(frozen=True, repr=False)
class Judgement:
    """How one partition stands against the optimum."""

    name: str
    labels: Labels
    value: Fraction
    verdict: Verdict
    result: Result  # the one solve that all judgements share
    rivals: tuple[Labels, ...]  # every partition at hand whose value is `best`

    @property
    def best(self) -> Fraction:
        """The highest value found, which is the optimum if it equals `upper_bound`."""
        return self.result.value

    @property
    def upper_bound(self) -> Fraction:
        """No partition has a higher value."""
        return self.result.upper_bound

    @property
    def gap(self) -> Fraction:
        """The most by which the value lies below the optimum; exactly that, once the optimum is proved."""
        return self.upper_bound - self.value

    @property
    def relative_gap(self) -> Fraction | None:
        """The most by which the value lies below the optimum, as a share of it. None if that may be <= 0."""
        if self.best <= 0:
            return None if self.gap else Fraction(0)
        return max(1 - self.value / optimum for optimum in (self.best, self.upper_bound))

    @cached_property
    def nearest_labels(self) -> Labels:
        """The labels of `nearest`."""
        if self.value == self.best:
            return self.labels
        return max(self.rivals, key=lambda rival: agreement.ari(self.labels, rival))

    @property
    def nearest(self) -> Communities:
        """Among the partitions found with the value `best`, the one with the highest ARI to this one."""
        return grouped(self.nearest_labels, self.result.items)

    @property
    def better(self) -> Communities | None:
        """A partition with a higher value, if one was found."""
        return self.nearest if self.value < self.best else None

    @cached_property
    def differing(self) -> list[Hashable]:
        """The fewest nodes that must change community to reach `nearest`."""
        return [self.result.items[place] for place in agreement.differing(self.labels, self.nearest_labels)]

    @property
    def ari(self) -> Fraction:
        """The adjusted Rand index against `nearest`."""
        return agreement.ari(self.labels, self.nearest_labels)

    @property
    def nmi(self) -> float:
        """The normalised mutual information against `nearest`."""
        return agreement.nmi(self.labels, self.nearest_labels)

    def to_dict(self) -> dict[str, Any]:
        """Return what is particular to this partition, as JSON values."""
        return {
            "name": self.name,
            "verdict": self.verdict,
            "value": as_text(self.value),
            "gap": as_text(self.gap),
            "relative_gap": None if self.relative_gap is None else as_text(self.relative_gap),
            "ari": as_text(self.ari),
            "nmi": self.nmi,
            "differing": self.differing,
        }

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary()})"

    def _summary(self) -> str:
        relation = "=" if self.best == self.upper_bound else "<="
        return f"{self.verdict}, value={with_decimal(self.value)}, gap{relation}{with_decimal(self.gap)}"


@dataclass(frozen=True, repr=False)
class Certification(Judgement):
    """The judgement of the best partition given, with those of all of them in `judgements`."""

    judgements: tuple[Judgement, ...]

    @property
    def hits(self) -> int:
        """How many of the partitions are proved optimal."""
        return sum(judgement.verdict == "optimal" for judgement in self.judgements)

    @property
    def undecided(self) -> int:
        """How many of the partitions are neither proved optimal nor beaten."""
        return sum(judgement.verdict == "undecided" for judgement in self.judgements)

    @property
    def hit_rate(self) -> Fraction:
        """The share of the partitions that are proved optimal."""
        return Fraction(self.hits, len(self.judgements))

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd certify --json` prints."""
        solved = self.result.to_dict()
        shared = (
            "upper_bound",
            "status",
            "method",
            "seconds",
            "setup_seconds",
            "parameters",
            "reading",
            "notes",
        )
        return {
            **super().to_dict(),
            "best": solved["value"],
            **{key: solved[key] for key in shared},
            "better": self.better,
            "hits": self.hits,
            "undecided": self.undecided,
            "hit_rate": as_text(self.hit_rate),
            "partitions": [judgement.to_dict() for judgement in self.judgements],
        }

    def _summary(self) -> str:
        count = len(self.judgements)
        return super()._summary() + (f"; {self.hits} of {count} optimal" if count > 1 else "")


def certify(
    subject: Any,
    /,
    partition: Any = None,
    *,
    partitions: Iterable[Any] | Mapping[Any, Any] | None = None,
    method: str = "auto",
    time_limit: Number | None = None,
    max_optima: int = 100,
    threads: int | None = None,
    seed: int = 0,
    certificate: PathLike | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> Certification:
    """Judge a partition, or many with one solve: `optimal` by exact proof, `suboptimal`, or `undecided`.

    `subject` and the options are those of `solve`. A partition is a file, or has any shape that
    docs/certify.md lists. `partitions` is a list of them, or a dict by name. The nearest optimum is sought
    among up to `max_optima` tied ones; with 1 the solver does not look for ties.

    >>> import networkx as nx
    >>> answer = certify(nx.barbell_graph(3, 0), [0, 0, 1, 1, 1, 1])
    >>> answer.verdict, answer.gap, answer.differing
    ('suboptimal', Fraction(23, 98), [2])
    """
    if (partition is None) == (partitions is None):
        raise InputError("give either a partition, or several as `partitions`")
    if certificate is not None:
        require_writable(certificate)
    objective = asked = as_objective(subject, **options)
    given = _one_or_many(objective, partition) if partitions is None else _many(objective, partitions)
    if isinstance(asked, LateFusion):  # no partition has a value until the layers are solved
        deadline = Deadline(time_limit)
        settled = deadline.supervise(lambda: asked.settled(Task(deadline)))
        if settled is None or deadline.interrupted:
            raise KeyboardInterrupt
        objective, time_limit = settled, deadline.remaining
    values = {labels: objective.value_at(labels) for labels in dict.fromkeys(x for _, x in given)}
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    result = solve(
        objective,
        method=method,
        time_limit=time_limit,
        all=max_optima != 1 and method != "ilp",
        max_optima=max_optima,
        starts=ranked[:MAX_STARTS],
        threads=threads,
        seed=seed,
        progress=progress,
        certificate=certificate,
        judged=[labels for _, labels in given],
    )
    if values[ranked[0]] > result.value:
        raise InternalError("the solver returned a partition that is worse than the one it started from")
    if objective is not asked:  # other transient partitions make another objective, bounded only by 1
        result = replace(result, upper_bound=Fraction(1))
    tied = (labels for labels in ranked if values[labels] == result.value)
    rivals = tuple(dict.fromkeys([result.labels, *tied, *(result.ties.listed if result.ties else ())]))

    def verdict(value: Fraction) -> Verdict:
        if objective is not asked:
            return "undecided"
        return (
            "suboptimal" if value < result.value else "optimal" if result.status == "optimal" else "undecided"
        )

    judgements = tuple(Judgement(name, x, values[x], verdict(values[x]), result, rivals) for name, x in given)
    top = max(judgements, key=lambda judgement: judgement.value)
    return Certification(top.name, top.labels, top.value, top.verdict, result, rivals, judgements)


def _one_or_many(objective: Objective, partition: Any) -> list[tuple[str, Labels]]:
    """Read one partition or, if that fails and it cannot be a faulty list of communities, a list of them."""
    try:
        return _read(objective, "1", partition)
    except InputError:
        if not isinstance(partition, list | tuple) or not any(_is_whole(objective, x) for x in partition):
            raise
    return _many(objective, partition)


def _is_whole(objective: Objective, entry: Any) -> bool:
    """Whether a list's entry is a partition, and is not just a community that holds every node."""
    if isinstance(entry, list | tuple) and set(map(str, entry)) == set(map(str, objective.items)):
        return False
    try:
        objective.labels(entry)
    except InputError:
        return False
    return True


def _many(objective: Objective, partitions: Any) -> list[tuple[str, Labels]]:
    if isinstance(partitions, str | os.PathLike):
        partitions = [partitions]
    given = []
    for name, partition in partitions.items() if hasattr(partitions, "items") else enumerate(partitions, 1):
        try:
            given += _read(objective, str(name), partition)
        except InputError as error:
            if isinstance(partition, str | os.PathLike):
                raise
            raise InputError(f"partition {name}: {error}") from None
    if not given:
        raise InputError("there are no partitions to judge")
    return given


def _read(objective: Objective, name: str, partition: Any) -> list[tuple[str, Labels]]:
    if not isinstance(partition, str | os.PathLike):
        return [(name, objective.labels(partition))]
    columns, given = read_partitions(partition), []
    if any(heading.casefold() == "community" for heading in columns):  # then `degree`, say, is not a run
        columns = {heading: x for heading, x in columns.items() if heading.casefold().startswith("community")}
    for heading, assignment in columns.items():
        name = os.fspath(partition) + (f", column {heading}" if len(columns) > 1 else "")
        try:
            given.append((name, objective.labels(assignment)))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return given
