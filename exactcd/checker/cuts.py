"""A branch-and-cut tree. x_ij is 1 if i and j are together; the pair i < j has the key i * size + j.

For multipliers m >= 0 of rows a·x <= b that all partitions satisfy, W·x <= m·b + (W - Σ m a)·x.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Any

from . import reading as read
from .problem import Problem, components
from .reading import require

MAX_NODES = 4_000
MAX_COEFFICIENTS = 50_000_000

Row = tuple[list[int], list[int], int]
"""The keys with coefficient 1, those with -1, and the right side."""


class State:
    """Pairs fixed together or apart, closed under transitivity. Sets of nodes are bit masks."""

    def __init__(self, group: list[int], members: list[int], foes: list[int]) -> None:
        self.group, self.members, self.foes = group, members, foes  # the last two by group

    def copy(self) -> "State":
        return State(self.group[:], self.members[:], self.foes[:])

    def fix(self, i: int, j: int, together: bool) -> bool:
        """Fix a pair. Return False if no partition is left."""
        a, b = self.group[i], self.group[j]
        if a == b or self.foes[a] & self.members[b]:
            return together == (a == b)
        if together:
            self.group = [a if group == b else group for group in self.group]
            self.members[a] |= self.members[b]
            self.foes[a] |= self.foes[b]
        else:  # groups are apart if one's foes meet the other's members
            self.foes[a] |= 1 << j
            self.foes[b] |= 1 << i
        return True

    def sort(self, keys: Iterable[int]) -> tuple[list[int], list[int]]:
        """Return the pairs that are fixed together, and those that are free."""
        group, members, foes, size = self.group, self.members, self.foes, len(self.group)
        together, free = [], []
        for key in keys:
            a, b = group[key // size], group[key % size]
            if a == b:
                together.append(key)
            elif not foes[a] & members[b]:
                free.append(key)
        return together, free


def bound(problem: Problem, step: dict[str, Any], limit: int | None) -> Fraction:
    read.at_most(size := problem.size, MAX_NODES, "nodes")
    unit, target = read.rational(step.get("unit"), "unit"), read.integer(step.get("target"), "target")
    require(unit > 0, "unit must be positive")
    rows, nodes = _rows(step.get("rows"), size, limit), read.sequence(step.get("nodes"), "nodes")
    require(nodes, "the tree has no root")
    top, bottom = (1 / (unit * problem.scale)).as_integer_ratio()
    weights = [0] * size**2  # rounded up, so that W_ij > 0 just if w_ij > 0
    for i, j in combinations(range(size), 2):
        weights[i * size + j] = -(-problem.weight(i, j) * top // bottom)
    positive = [key for key, weight in enumerate(weights) if weight > 0]
    gain, seen = unit * target, {0}
    start = State(list(range(size)), [1 << i for i in range(size)], [0] * size)
    # An entry: a tree node, its state, the least bound above it, the pairs of non-zero weight that were free
    # in its parent, and the weight of those that were together.
    stack = [(0, start, sum(weights[key] for key in positive), [k for k, w in enumerate(weights) if w], 0)]
    while stack:
        number, state, ceiling, free, kept = stack.pop()
        with read.within(f"node {number}"):
            node = read.record(nodes[number], "it")
            reached, shift = _combination(node, rows)
            children = read.distinct(node.get("children", []), "children", len(nodes))
            require(len(children) <= 2 and seen.isdisjoint(children), "its children do not form a tree")
            pair = read.distinct(node.get("pair"), "pair", size, 2) if len(children) == 2 else []
        seen.update(children)
        joined, free = state.sort(free)
        kept += sum([weights[key] for key in joined])
        shifted_together, shifted_free = state.sort(shift)
        reduced = {key: weights[key] for key in free}
        reduced.update({key: weights[key] + shift[key] for key in shifted_free})
        reached += (
            kept + sum([shift[k] for k in shifted_together]) + sum([r for r in reduced.values() if r > 0])
        )
        if reached <= target:
            continue
        # A partition that goes against r_ij loses |r_ij|, and those at or below the target are covered.
        forced = [(key, r > 0) for key, r in reduced.items() if abs(r) >= reached - target]
        if not all(state.fix(key // size, key % size, together) for key, together in forced):
            continue
        if (settled := _settled(state, positive, limit)) is not None:
            if limit is None or max(settled) < limit:
                gain = max(gain, problem.gain(settled))
            continue
        ceiling = min(ceiling, reached)
        if not children:
            gain = max(gain, unit * ceiling)
        for child, together in zip(children, (True, False), strict=False):
            branch = state.copy()
            if not pair or branch.fix(pair[0], pair[1], together):
                stack.append((child, branch, ceiling, free, kept))
    return gain


def _settled(state: State, positive: list[int], limit: int | None) -> list[int] | None:
    """Return a partition that is as good as any other left, if the fixed pairs determine one."""
    size = len(state.group)
    if limit is not None:
        undecided = state.sort(a * size + b for a, b in combinations(set(state.group), 2))[1]
        return None if undecided else read.renumbered(state.group)
    together, free = state.sort(positive)
    return None if free else components(size, (divmod(key, size) for key in together))


def _combination(node: dict[str, Any], rows: list[Row]) -> tuple[int, dict[int, int]]:
    """Return m·b and -Σ m a."""
    used = read.sequence(node.get("rows", []), "rows")
    multipliers = read.integers(node.get("multipliers", []), "multipliers", len(used), signed=False)
    right, shift = 0, dict[int, int]()
    for number, multiplier in zip(used, multipliers, strict=True):
        plus, minus, side = rows[read.index(number, "a row's number", len(rows))]
        right += multiplier * side
        for key in plus:
            shift[key] = shift.get(key, 0) - multiplier
        for key in minus:
            shift[key] = shift.get(key, 0) + multiplier
    return right, shift


def _rows(value: Any, size: int, limit: int | None) -> list[Row]:
    def keys(pairs: Iterable[tuple[int, int]]) -> list[int]:
        return [i * size + j if i < j else j * size + i for i, j in pairs]

    rows, coefficients = [], 0
    for number, row in enumerate(read.sequence(value, "rows")):
        with read.within(f"row {number}"):
            kinds = ("path", "sides") if limit is None else ("path", "sides", "clique")
            kind = read.choice(next(iter(read.sequence(row, "it")), None), "its kind", kinds)
            lists = [read.sequence(x, "a side") for x in read.sequence(row, "it", 2 + (kind == "sides"))[1:]]
            nodes = read.distinct([node for side in lists for node in side], "the list of nodes", size)
            coefficients += len(nodes) if kind == "path" else math.comb(len(nodes), 2)
            read.at_most(coefficients, MAX_COEFFICIENTS, "coefficients")
            if kind == "path":  # if every step of the path is together, so are its ends
                require(len(nodes) > 2, "a path needs three nodes")
                rows.append((keys(pairwise(nodes)), keys([(nodes[0], nodes[-1])]), len(nodes) - 2))
            elif kind == "sides":  # s and t nodes in one community add (s + t - (s - t)²) / 2 <= min(s, t)
                inside = keys(pair for side in lists for pair in combinations(side, 2))
                rows.append((keys(product(lists[0], lists[1])), inside, min(map(len, lists))))
            elif limit is not None:  # the fewest pairs are together when the parts are as equal as can be
                small, larger = divmod(len(nodes), limit)
                rows.append(([], keys(combinations(nodes, 2)), -limit * math.comb(small, 2) - larger * small))
    return rows
