"""The kernel that solves the relaxation, by a proximal method. It only suggests multipliers.

The programme has very many short rows and is very degenerate, which slows the simplex method badly. Here x
is pulled towards a centre, each row's multiplier takes a step in turn, and the centre follows x.
"""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.cuts.judging import FREE
from exactcd.solvers.cuts.rows import Matrix
from exactcd.solvers.graph import Array

PASSES = 2
"""Passes over the rows for each move of the centre."""


@kernel
def _reduced(matrix: Matrix, weight: Array, multipliers: Array) -> Array:
    bounds, variables, right, _ = matrix
    reduced = weight.copy()
    for r in range(len(right)):
        for k in range(bounds[2 * r], bounds[2 * r + 2]):
            reduced[variables[k]] -= multipliers[r] if k < bounds[2 * r + 1] else -multipliers[r]
    return reduced


@kernel
def sweep(
    matrix: Matrix,
    pursued: Array,
    weight: Array,
    step: Array,
    x: Array,
    multipliers: Array,
    sweeps: int,
    stop: Array,
) -> float:
    """Move x and the multipliers towards the optimum for `pursued`, and return their bound for `weight`.

    A variable whose step is 0 is fixed.
    """
    bounds, variables, right, _ = matrix
    # Each variable's unclipped position, x + step * reduced weight, sits beside its step.
    point, stride, reduced = (
        np.empty((len(x), 2)),
        np.empty(len(right)),
        _reduced(matrix, pursued, multipliers),
    )
    for v in range(len(x)):
        point[v, 0], point[v, 1] = x[v] + step[v] * reduced[v], step[v]
    for r in range(len(right)):
        total = 0.1
        for k in range(bounds[2 * r], bounds[2 * r + 2]):
            total += step[variables[k]]
        stride[r] = 1 / total
    for _ in range(sweeps):
        if stop[0]:
            break
        for again in range(PASSES):
            for r in range(len(right)):
                if again and multipliers[r] == 0:
                    continue
                first, middle, last = bounds[2 * r], bounds[2 * r + 1], bounds[2 * r + 2]
                excess = -float(right[r])
                for k in range(first, middle):
                    excess += min(max(point[variables[k], 0], 0.0), 1.0)
                for k in range(middle, last):
                    excess -= min(max(point[variables[k], 0], 0.0), 1.0)
                change = max(excess * stride[r], -multipliers[r])
                if change != 0:
                    multipliers[r] += change
                    for k in range(first, middle):
                        point[variables[k], 0] -= change * point[variables[k], 1]
                    for k in range(middle, last):
                        point[variables[k], 0] += change * point[variables[k], 1]
        for v in range(len(x)):
            clipped = min(max(point[v, 0], 0.0), 1.0)
            point[v, 0], x[v] = point[v, 0] + clipped - x[v], clipped
    bound, reduced = 0.0, _reduced(matrix, weight, multipliers)
    for r in range(len(right)):
        bound += multipliers[r] * right[r]
    for v in range(len(x)):
        bound += max(reduced[v], 0.0) if step[v] else reduced[v] * x[v]
    return bound


@kernel
def scatter(weights: Array, state: Array, pairs: Array, values: Array, x: Array) -> float:
    """Put the variables' values into x and every other pair at its best; return what those others add."""
    size, rest = len(x), 0.0
    for i in range(size):
        for j in range(size):
            x[i, j] = (weights[i, j] > 0) if state[i, j] == FREE else state[i, j]
            rest += weights[i, j] * x[i, j] / 2
    for v in range(len(pairs)):
        i, j = pairs[v] // size, pairs[v] % size
        rest -= weights[i, j] * x[i, j]
        x[i, j] = x[j, i] = values[v]
    return rest
