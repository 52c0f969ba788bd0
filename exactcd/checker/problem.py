"""Pair weights, and the ways to restrict them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from .reading import common_denominator, renumbered

Vector = dict[int, int]
"""Positive volumes, by the number of the penalty."""


@dataclass(frozen=True)
class Problem:
    """A partition's *gain* is the sum of `weight(i, j) / scale` over the pairs that it keeps together.

    Costs and volumes are never negative, so a pair's weight is at most its attraction.
    """

    attraction: list[dict[int, int]]  # symmetric, with no diagonal
    costs: list[int]
    out: list[Vector]
    into: list[Vector]
    scale: int

    @property
    def size(self) -> int:
        return len(self.attraction)

    def penalty(self, out: Vector, into: Vector) -> int:
        return sum([self.costs[l] * volume * into[l] for l, volume in out.items() if l in into])

    def weight(self, i: int, j: int) -> int:
        penalty = self.penalty(self.out[i], self.into[j]) + self.penalty(self.out[j], self.into[i])
        return self.attraction[i].get(j, 0) - penalty

    def positive_pairs(self) -> Iterator[tuple[int, int, int]]:
        for i, row in enumerate(self.attraction):
            for j, pull in row.items():
                if i < j and pull > 0 and (weight := self.weight(i, j)) > 0:
                    yield i, j, weight

    def inside(self, block: list[int]) -> int:
        """Return the total weight of the pairs in one set."""
        members = set(block)
        pull = sum([a for i in block for j, a in self.attraction[i].items() if i < j and j in members])
        whole = self.penalty(total(self.out[i] for i in block), total(self.into[i] for i in block))
        return pull - whole + sum(self.penalty(self.out[i], self.into[i]) for i in block)

    def gain(self, labels: list[int]) -> Fraction:
        return Fraction(sum(self.inside(block) for block in blocks(labels) if len(block) > 1), self.scale)

    def rounded_down(self, bound: Fraction) -> Fraction:
        """Round a bound down to a multiple of the *granule*, which divides every weight and so every gain."""
        outs, intos, lopsided = dict[int, int](), dict[int, int](), set()
        for out, into in zip(self.out, self.into, strict=True):
            for l in out.keys() | into.keys():
                outs[l] = math.gcd(outs.get(l, 0), out.get(l, 0))
                intos[l] = math.gcd(intos.get(l, 0), into.get(l, 0))
                if out.get(l) != into.get(l):
                    lopsided.add(l)
        steps = [self.costs[l] * outs[l] * intos[l] * (1 if l in lopsided else 2) for l in outs]
        granule = Fraction(
            math.gcd(*steps, *(math.gcd(*row.values()) for row in self.attraction)), self.scale
        )
        return bound // granule * granule if granule else Fraction(0)

    def contracted(self, groups: list[int]) -> "Problem":
        """Return the problem whose nodes are the groups. Its gains leave out `self.gain(groups)`."""
        members = blocks(groups)
        rows: list[dict[int, int]] = [{} for _ in members]
        for group, row in zip(groups, self.attraction, strict=True):
            for j, pull in row.items():
                if groups[j] != group:
                    rows[group][groups[j]] = rows[group].get(groups[j], 0) + pull
        out, into = ([total(side[i] for i in block) for block in members] for side in (self.out, self.into))
        return Problem(rows, self.costs, out, into, self.scale)

    def restricted(self, block: list[int]) -> "Problem":
        place = {node: place for place, node in enumerate(block)}
        rows = [{place[j]: pull for j, pull in self.attraction[i].items() if j in place} for i in block]
        out, into = ([side[i] for i in block] for side in (self.out, self.into))
        return Problem(rows, self.costs, out, into, self.scale)

    def repelled(self, repulsions: list[tuple[int, int, Fraction]]) -> "Problem":
        """Lower some attractions. A partition that keeps all these pairs apart keeps its gain."""
        finer = common_denominator(amount * self.scale for _, _, amount in repulsions)
        rows = [{j: pull * finer for j, pull in row.items()} for row in self.attraction]
        for i, j, amount in repulsions:
            rows[i][j] = rows[j][i] = rows[i].get(j, 0) - int(amount * self.scale * finer)
        return Problem(rows, [cost * finer for cost in self.costs], self.out, self.into, self.scale * finer)


def total(vectors: Iterable[Vector]) -> Vector:
    sums: Vector = {}
    for vector in vectors:
        for l, volume in vector.items():
            sums[l] = sums.get(l, 0) + volume
    return sums


def blocks(labels: list[int]) -> list[list[int]]:
    """Return the members of each community, given labels that are numbered by first appearance."""
    members: list[list[int]] = [[] for _ in range(max(labels) + 1)]
    for node, label in enumerate(labels):
        members[label].append(node)
    return members


def find(leader: list[int], node: int) -> int:
    """Return a node's root in a union-find forest."""
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node


def components(size: int, links: Iterable[Iterable[int]]) -> list[int]:
    leader = list(range(size))
    for i, j in links:
        leader[find(leader, i)] = find(leader, j)
    return renumbered(find(leader, node) for node in range(size))
