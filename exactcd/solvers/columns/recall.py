"""Handing columns and duals from one solve to the next, through `Task.memory`."""

import numpy as np

from exactcd.solvers.columns.model import NO_SETS, Sets, chosen
from exactcd.solvers.graph import Array, origin_of
from exactcd.solvers.task import Task

SETS_PER_NODE = 2


def remember(task: Task, size: int, sets: Sets) -> None:
    """Store sets of this problem's nodes as rows of flags over the original nodes, newest first."""
    if task.memory is None:
        return
    origin = origin_of(task, size)
    flags = np.zeros((sets.number, size + 1), bool)  # the last column serves the origin -1
    flags[np.repeat(np.arange(sets.number), np.diff(sets.offsets)), sets.members] = True
    older = task.memory.get("columns")
    rows = flags[:, origin]
    if older is not None and older.shape[1] == len(origin):
        rows = np.vstack([rows, older])
    task.memory["columns"] = rows[: min(SETS_PER_NODE * len(origin), 50_000_000 // len(origin))]


def recall(task: Task, size: int) -> Sets:
    """Return the stored sets, on this problem's nodes."""
    origin = origin_of(task, size)
    rows = None if task.memory is None else task.memory.get("columns")
    if rows is None or rows.shape[1] != len(origin):
        return NO_SETS
    leaders = np.empty(size + 1, np.int64)
    leaders[origin] = np.arange(len(origin))
    rows = rows[:, leaders[:size]]
    sets = Sets(np.concatenate([[0], np.cumsum(rows.sum(axis=1))]), np.nonzero(rows)[1].copy())
    return chosen(sets, np.flatnonzero(np.diff(sets.offsets) > 1))


def remember_shifts(task: Task, shifts: Array) -> None:
    """Store how far each dual ended from its node's share of the optimum, spread over the original nodes."""
    if task.memory is None:
        return
    origin = origin_of(task, len(shifts))
    here = origin >= 0
    stored = task.memory.get("shifts")
    stored = stored.copy() if stored is not None and len(stored) == len(origin) else np.zeros(len(origin))
    stored[here] = (shifts / np.bincount(origin[here]))[origin[here]]
    task.memory["shifts"] = stored


def recall_shifts(task: Task, size: int) -> Array:
    """Return the stored shifts on this problem's nodes. They change less between solves than duals do."""
    origin = origin_of(task, size)
    stored = None if task.memory is None else task.memory.get("shifts")
    if stored is None or len(stored) != len(origin):
        return np.zeros(size)
    return np.bincount(origin[origin >= 0], stored[origin >= 0], size)
