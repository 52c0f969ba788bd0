"""A problem's attractions, and the origin of its nodes, as arrays."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from exactcd.core.problem import Problem
from exactcd.solvers.task import Task

Array = np.ndarray[Any, Any]


class Arcs(NamedTuple):
    """Each attraction as two arcs. Those that leave node i are start[i]:start[i + 1]."""

    start: Array
    head: Array
    pair: Array  # the arc's position in `problem.attraction`
    reverse: Array


def origin_of(task: Task, size: int) -> Array:
    """Return `Task.origin` in full, for a problem of this size."""
    return np.array(task.origin or range(size), np.int64)


def arcs_of(problem: Problem) -> Arcs:
    """Return the arcs, in memory linear in their number."""
    ends = np.fromiter(chain.from_iterable(problem.attraction), np.int64, 2 * len(problem.attraction))
    order = np.argsort(ends, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    start = np.searchsorted(ends[order], np.arange(problem.size + 1))
    return Arcs(start, ends[order ^ 1], order >> 1, place[order ^ 1])
