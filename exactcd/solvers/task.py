"""What every method is asked, and what it answers."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from exactcd.core.deadline import Deadline
from exactcd.core.partition import Labels, blocks_of, canonical
from exactcd.core.problem import Problem

MAX_LISTED = 100_000
"""The most near-optimal partitions that a method lists for one connected problem."""

MAX_SETS = 30_000
"""The most sets that a pricer lists; a gap that admits more is closed by branching."""

Proof = dict[str, Any]
"""A step of a certificate; see docs/certificates.md."""


class Memory(dict[str, Any]):
    """What solves of related problems on the same nodes leave for each other: hints, never facts."""


@dataclass(frozen=True)
class Task:
    """A request to maximise a problem's gain."""

    deadline: Deadline = field(default_factory=Deadline)
    method: str = "auto"
    seed: int = 0
    threads: int = 1
    starts: tuple[Labels, ...] = ()
    slack: int | None = None  # if given, also list the partitions that come this close to the optimum
    max_communities: int | None = None
    with_proof: bool = False
    work_limit: float = math.inf  # like a time limit in microseconds, but the same on every machine
    max_sets: int = MAX_SETS
    memory: Memory | None = None
    report: Callable[[int, int], None] = lambda gain, bound: None
    # For `memory`: the node that holds each original node, or -1. It is empty if they are the same.
    origin: tuple[int, ...] = ()

    def for_groups(self, groups: Labels, base: int) -> "Task":
        """Return this task for the problem whose nodes are the groups, and whose gains are `base` lower."""
        leaders = [block[0] for block in blocks_of(groups)] if self.starts else []
        return replace(
            self,
            starts=tuple(canonical(start[node] for node in leaders) for start in self.starts),
            report=lambda gain, bound: self.report(gain + base, bound + base),
            origin=self._moved(enumerate(groups), len(groups)),
        )

    def for_part(self, nodes: list[int], size: int, report: Callable[[int, int], None]) -> "Task":
        """Return this task for the problem on some of the `size` nodes."""
        return replace(
            self,
            starts=tuple(canonical(start[node] for node in nodes) for start in self.starts),
            report=report,
            origin=self._moved(zip(nodes, count()), size),
        )

    def _moved(self, places: Iterable[tuple[int, int]], size: int) -> tuple[int, ...]:
        if self.memory is None:
            return ()
        place = dict(places)
        return tuple(place.get(node, -1) for node in self.origin or range(size))


@dataclass(frozen=True)
class Outcome:
    """A partition, its gain, and an exact upper bound on every gain.

    `near` answers `Task.slack`, and may be None if the method did not finish. It holds every *irreducible*
    partition within the slack, one in which splitting any community would lose gain, and may hold others
    within it. All the rest are mergers of these. Under `max_communities` it holds all of them.
    """

    labels: Labels
    gain: int
    bound: int
    method: str
    proof: Proof | None = None
    near: list[Labels] | None = None
    near_is_whole: bool = True  # False if `near` stopped at MAX_LISTED, or when time ran out
    floats_say_optimal: bool = False
    work: float = 0.0

    @property
    def proved(self) -> bool:
        """Whether no partition is better."""
        return self.gain >= self.bound


def unsolved(problem: Problem, task: Task, method: str, candidates: Iterable[Labels] = ()) -> Outcome:
    """Return the best partition at hand, with the bound that keeps every positive pair and no other."""
    limit = task.max_communities or problem.size
    usable = [labels for labels in (*candidates, *task.starts) if max(labels) < limit]
    usable += [(0,) * problem.size] + [tuple(range(problem.size))] * (limit >= problem.size)
    gain, labels = max(((problem.gain(labels), labels) for labels in usable), key=lambda entry: entry[0])
    return Outcome(labels, gain, sum(problem.positive.values()), method, {"kind": "positive"})
