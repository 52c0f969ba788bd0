"""Kernels that turn multipliers into an exact bound, and fix the pairs that it decides. int64 alone."""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.cuts.rows import Matrix
from exactcd.solvers.graph import Array

FREE, APART, TOGETHER = -1, 0, 1


@kernel
def judge(weights: Array, state: Array, matrix: Matrix, multipliers: Array, target: int) -> tuple[int, int]:
    """Return the bound and how many pairs it fixes in `state`: those whose other value cannot beat `target`.

    Needs multipliers >= 0, and Σ |weight| + Σ multiplier * (its row's length) below 2**61.
    """
    bounds, variables, right, pairs = matrix
    size, reduced, bound, fixed = len(state), weights.ravel().copy(), 0, 0
    for r in range(len(right)):
        bound += multipliers[r] * right[r]
        for k in range(bounds[2 * r], bounds[2 * r + 2]):
            reduced[pairs[variables[k]]] -= multipliers[r] if k < bounds[2 * r + 1] else -multipliers[r]
    for i in range(size):
        for j in range(i + 1, size):
            bound += (
                max(reduced[i * size + j], 0) if state[i, j] == FREE else reduced[i * size + j] * state[i, j]
            )
    if bound > target:
        for i in range(size):
            for j in range(i + 1, size):
                if state[i, j] == FREE and bound - abs(reduced[i * size + j]) <= target:
                    state[i, j] = state[j, i] = TOGETHER if reduced[i * size + j] > 0 else APART
                    fixed += 1
    return bound, fixed


@kernel
def close(state: Array) -> bool:
    """Fix every pair that transitivity decides; return False if the fixed pairs contradict each other."""
    size = len(state)
    leader, queue = np.full(size, -1), np.empty(size, np.int64)
    for first in range(size):
        if leader[first] < 0:
            leader[first], queue[0], front, count = first, first, 0, 1
            while front < count:
                for j in range(size):
                    if state[queue[front], j] == TOGETHER and leader[j] < 0:
                        leader[j], queue[count], count = first, j, count + 1
                front += 1
    for i in range(size):
        for j in range(size):
            if state[i, j] == APART:
                if leader[i] == leader[j]:
                    return False
                state[leader[i], leader[j]] = APART
    for i in range(size):
        for j in range(size):
            state[i, j] = TOGETHER if leader[i] == leader[j] else state[leader[i], leader[j]]
    return True
