"""Handing rows, multipliers and the point from one solve to the next, through `Task.memory`."""

import numpy as np

from exactcd.solvers.cuts.rows import CLIQUE, Rows
from exactcd.solvers.graph import Array, origin_of
from exactcd.solvers.task import Task


def remember(task: Task, rows: Rows, multipliers: Array, x: Array) -> None:
    """Store a root relaxation."""
    if task.memory is not None:
        task.memory["rows"] = origin_of(task, len(x)), rows, multipliers, x.copy()


def recall(task: Task, x: Array) -> tuple[Rows, Array] | None:
    """Return the stored rows that are valid on this problem's nodes, with multipliers, and update `x`."""
    if task.memory is None or "rows" not in task.memory:
        return None
    old_origin, (offsets, nodes, shapes), multipliers, old_x = task.memory["rows"]
    if len(origin := origin_of(task, len(x))) != len(old_origin):
        return None
    new_node = np.full(len(old_x) + 1, -1)  # the last entry serves the origin -1
    new_node[old_origin] = origin
    kept = np.flatnonzero(new_node[:-1] >= 0)
    x[np.ix_(new_node[kept], new_node[kept])] = old_x[np.ix_(kept, kept)]
    nodes, owner = new_node[nodes], np.repeat(np.arange(len(shapes)), np.diff(offsets))
    # A row is valid on any distinct nodes, but a clique only under its own limit on communities.
    usable = (multipliers > 0) & (shapes != CLIQUE)
    usable[owner[nodes < 0]] = False
    keys = np.sort(owner * (len(x) + 1) + nodes + 1)
    usable[keys[1:][keys[1:] == keys[:-1]] // (len(x) + 1)] = False
    ends = np.concatenate([[0], np.cumsum(np.diff(offsets)[usable])])
    return Rows(ends, nodes[usable[owner]], shapes[usable]), multipliers[usable]
