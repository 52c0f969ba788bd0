"""All pair weights as a matrix: in int64 rounded up, for bounds, and in floats, for the relaxation."""

import numpy as np

from exactcd.core.problem import Problem
from exactcd.solvers.graph import Array
from exactcd.solvers.scale import Scale


class Weights:
    """Dense, so only for problems of moderate size."""

    def __init__(self, problem: Problem, limited: bool) -> None:
        size = self.size = problem.size
        exact = np.zeros((size, size), object)
        for position, cost in enumerate(problem.costs):
            senders = [i for i in range(size) if position in problem.out[i]]
            receivers = [i for i in range(size) if position in problem.into[i]]
            out = np.array([cost * problem.out[i][position] for i in senders], object)
            into = np.array([problem.into[i][position] for i in receivers], object)
            exact[np.ix_(senders, receivers)] -= np.outer(out, into)
        for pair, pull in problem.attraction.items():
            exact[pair] += pull
        upper = np.triu_indices(size, 1)
        # Rounding every pair up adds under 2**-30 of the spread, and leaves ample room for multipliers.
        self.scale = Scale(problem, 30 + 2 * size.bit_length())
        self.whole = np.zeros((size, size), np.int64)
        self.whole[upper] = self.scale.up(exact[upper] + exact.T[upper])
        self.whole += self.whole.T
        # Without a limit, the positive pairs that are kept decide the partition.
        self.deciding: Array = ~np.eye(size, dtype=bool) if limited else self.whole > 0
        self.mean = float(self.whole[self.whole > 0].mean()) if (self.whole > 0).any() else 1.0
        # A limit forces negative pairs together, and they may be all that there is.
        if limited and self.whole.any():
            self.mean = max(self.mean, float(np.median(np.abs(self.whole[self.whole != 0]))))
        self.floats = self.whole / self.mean
