"""The order in which to eliminate nodes: greedily by least fill-in."""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.graph import Array

TOO_WIDE = 1 << 40


@kernel
def _fill_in(rows: Array, degree: Array, node: int, widest: int, mark: Array) -> int:
    """Score a node by the pairs of its neighbours that are not adjacent, then by its degree."""
    if degree[node] > widest:
        return TOO_WIDE
    for k in range(degree[node]):
        mark[rows[node, k]] = 1
    present = 0
    for k in range(degree[node]):
        other = rows[node, k]
        for j in range(degree[other]):
            present += mark[rows[other, j]]
    for k in range(degree[node]):
        mark[rows[node, k]] = 0
    return (degree[node] * (degree[node] - 1) - present) * 64 + degree[node]


@kernel
def least_fill(start: Array, head: Array, widest: int, noise: Array) -> tuple[Array, Array, Array]:
    """Return (order, offsets, scopes): each node with the neighbours that it has when eliminated.

    The order is cut short if some node would have more than `widest` neighbours. `noise` breaks ties.
    """
    size = len(start) - 1
    degree = start[1:] - start[:-1]
    rows = np.empty((size, min(size, degree.max() + 16 * widest)), np.int32)
    score, mark, stale = np.empty(size, np.int64), np.zeros(size, np.int64), np.ones(size, np.bool_)
    for node in range(size):
        for k in range(degree[node]):
            rows[node, k] = head[start[node] + k]
    order, offsets, scopes = [0][:0], [0], [0][:0]
    for _ in range(size):
        node = 0
        for other in range(size):
            if stale[other]:
                score[other], stale[other] = _fill_in(rows, degree, other, widest, mark) + noise[other], False
            if score[other] < score[node]:
                node = other
        if score[node] >= TOO_WIDE:
            break
        for k in range(degree[node]):
            near, kept = rows[node, k], 0
            scopes.append(near)
            for j in range(degree[near]):
                if rows[near, j] != node:
                    rows[near, kept], mark[rows[near, j]], kept = rows[near, j], 1, kept + 1
            degree[near] = kept
            for j in range(degree[node]):
                if j != k and not mark[rows[node, j]]:
                    if degree[near] == rows.shape[1]:
                        return np.array(order), np.array(offsets), np.array(scopes)
                    rows[near, degree[near]] = rows[node, j]
                    degree[near] += 1
            for j in range(kept):
                mark[rows[near, j]] = 0
                stale[rows[near, j]] |= degree[near] > kept
            stale[near] = True
        order.append(node)
        offsets.append(len(scopes))
        score[node] = 2 * TOO_WIDE
    return np.array(order), np.array(offsets), np.array(scopes)
