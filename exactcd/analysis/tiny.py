"""Exact optima of whole stacks of tiny networks, in compiled int64 arithmetic that cannot overflow."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactcd.core.jit import compiled, kernel
from exactcd.core.numbers import common_denominator
from exactcd.core.partition import Labels
from exactcd.solvers.subsets import blocks_reaching, extend_best, fill_inside

Integers = NDArray[np.int64]

MAX_ITEMS = 14
"""The most nodes or node copies. A partition is packed into an int64, four bits to a label."""

HEADROOM = 2**61
EARLY, SIMULTANEOUS, MULTILAYER = range(3)
KINDS = {"ef": EARLY, "sf": SIMULTANEOUS, "multilayer": MULTILAYER}

_fill_inside, _extend_best, _blocks_reaching = map(compiled, (fill_inside, extend_best, blocks_reaching))

fraction = lru_cache(1 << 16)(Fraction)
"""`Fraction(p, q)`. Tiny networks have few distinct values, and looking one up beats reducing it."""


@dataclass(frozen=True)
class Formula:
    """An objective without its network: undirected layers, one γ, and the configuration null model."""

    kind: str
    alpha: tuple[Fraction, ...]  # one for each layer, though `multilayer` ignores their values
    gamma: Fraction
    omega: Fraction = Fraction(0)
    categorical: bool = False

    def items(self, nodes: int) -> int:
        """Return the number of things to partition."""
        return nodes * len(self.alpha) if self.kind == "multilayer" else nodes

    @cached_property
    def _shares(self) -> list[int]:
        denominator = common_denominator(self.alpha)
        return [int(share * denominator) for share in self.alpha]

    def largest_scale(self, nodes: int) -> int:
        """Return the largest product of the layers' totals that the kernels can take; 0 if there is none.

        With that product s, both the denominator and the sum of the absolute weights are at most factor * s².
        """
        (p, q), layers = self.gamma.as_integer_ratio(), len(self.alpha)
        factor = (p + q) * sum(self._shares) ** 2
        if self.kind == "multilayer":
            factor = self.omega.denominator * (p + q) * layers + self.omega.numerator * q * nodes * layers**2
        return math.isqrt(HEADROOM // factor) if self.items(nodes) <= MAX_ITEMS else 0

    def weigh(self, matrices: Integers) -> tuple[Integers, Integers]:
        """Return flat matrices W and denominators d, such that a partition's value is Σ_ij W_ij δ(i, j) / d.

        `matrices[network, layer]` is an adjacency matrix. d is 0 for a network that is left to the general
        solver: one that is directed, signed or too heavy for int64, or on which the objective is undefined.
        """
        count, _, nodes, _ = matrices.shape
        limit = self.largest_scale(nodes)
        weights = np.zeros((count, self.items(nodes) ** 2 if limit else 0), np.int64)
        denominators = np.zeros(count, np.int64)
        if limit:
            shares = np.array([1] * len(self.alpha) if self.kind == "multilayer" else self._shares, np.int64)
            omega = self.omega if self.kind == "multilayer" else 0
            numbers = (*self.gamma.as_integer_ratio(), *omega.as_integer_ratio(), limit)
            matrices = np.ascontiguousarray(matrices)
            _weigh(matrices, KINDS[self.kind], shares, self.categorical, numbers, weights, denominators)
        return weights, denominators


@kernel
def _weigh(
    matrices: Any, kind: int, shares: Any, categorical: bool, numbers: Any, weights: Any, denominators: Any
) -> None:
    p, q, omega_p, omega_q, limit = numbers
    count, layers, nodes, _ = matrices.shape
    degrees, totals = np.zeros((layers, nodes), np.int64), np.zeros(layers, np.int64)
    mixed, share_sum = np.zeros(nodes, np.int64), shares.sum()
    for row in range(count):
        scale, usable = 1, True
        for l in range(layers):
            total = 0
            for i in range(nodes):
                degree = 0
                for j in range(nodes):
                    entry = matrices[row, l, i, j]
                    usable &= (entry >= 0) & (entry <= limit) & (entry == matrices[row, l, j, i])
                    degree += entry
                degrees[l, i] = degree
                total += degree
            totals[l] = total
            if usable and shares[l] and (total or kind != MULTILAYER):
                usable = 0 < total <= limit // scale
                scale *= total
        if not usable:
            continue
        size = nodes * layers if kind == MULTILAYER else nodes
        mixed[:] = 0
        for l in range(layers):
            if not shares[l] or not totals[l]:
                continue
            multiple, corner = scale // totals[l], 0
            if kind == EARLY:  # the penalty follows, on the mixed degrees
                pull, push = q * share_sum * scale * shares[l] * multiple, 0
                for i in range(nodes):
                    mixed[i] += shares[l] * multiple * degrees[l, i]
            elif kind == SIMULTANEOUS:
                pull, push = q * scale * shares[l] * multiple, p * shares[l] * multiple * multiple
            else:
                pull, push, corner = q * scale * omega_q, p * multiple * omega_q, l * nodes * (size + 1)
            for i in range(nodes):
                for j in range(nodes):
                    weights[row, corner + i * size + j] += (
                        pull * matrices[row, l, i, j] - push * degrees[l, i] * degrees[l, j]
                    )
        if kind == EARLY:
            for i in range(nodes):
                for j in range(nodes):
                    weights[row, i * size + j] -= p * mixed[i] * mixed[j]
            denominators[row] = q * (share_sum * scale) ** 2
        elif kind == SIMULTANEOUS:
            denominators[row] = q * share_sum * scale**2
        else:
            for l in range(layers):
                for other in range(layers):
                    if abs(l - other) == 1 or (categorical and l != other):
                        for i in range(nodes):
                            weights[row, (l * nodes + i) * size + other * nodes + i] = omega_p * q * scale
            denominators[row] = q * scale * omega_q


@kernel
def optimise(weights: Any, size: int, wanted: int) -> tuple[Any, Any, Any]:
    """Return the top of Σ_ij W_ij δ(i, j) for each row W, with up to `wanted` packed optima of each.

    Row r's optima are `packed[ends[r]:ends[r + 1]]`. The first has connected communities, since
    it takes the least community at each step, and one that splits at no loss is not the least.
    """
    everything = (1 << size) - 1
    inside, best = np.zeros(everything + 1, np.int64), np.zeros(everything + 1, np.int64)
    tops, ends = np.zeros(len(weights), np.int64), np.zeros(len(weights) + 1, np.int64)
    packed = np.zeros(len(weights) + wanted, np.int64)
    # Each step of the walk leaves at most its own choices behind, and these at least halve in number.
    stack = np.zeros((everything + 2, 3), np.int64)
    found = 0
    for row in range(len(weights)):
        _fill_inside(weights[row], size, inside)
        _extend_best(inside, best, best, 2, everything)
        _extend_best(inside, best, best, everything, everything + 1)
        tops[row] = 2 * best[everything]
        for node in range(size):
            tops[row] += weights[row, node * (size + 1)]
        if found + wanted > len(packed):
            packed = np.concatenate((packed, np.zeros_like(packed)))
        stack[0, 0], stack[0, 1], stack[0, 2], height = everything, 0, 0, 1
        while height and found - ends[row] < wanted:
            height -= 1
            subset, labels, label = stack[height, 0], stack[height, 1], stack[height, 2]
            if not subset:
                packed[found] = labels
                found += 1
                continue
            for block in _blocks_reaching(inside, best, subset, best[subset]):
                grown = labels
                for node in range(size):
                    grown |= (block >> node & 1) * label << 4 * node
                stack[height, 0], stack[height, 1], stack[height, 2] = subset ^ block, grown, label + 1
                height += 1
        ends[row + 1] = found
    return tops, packed[:found], ends


@lru_cache(1 << 16)
def unpacked(packed: int, size: int) -> Labels:
    """Return the labels of a packed partition.

    >>> unpacked(0x1100, 4)
    (0, 0, 1, 1)
    """
    return tuple([packed >> 4 * node & 15 for node in range(size)])
