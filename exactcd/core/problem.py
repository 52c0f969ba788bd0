"""The one problem that every objective becomes, in Python integers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from exactcd.core.layer import Pair
from exactcd.core.numbers import common_denominator
from exactcd.core.partition import Labels, blocks_of, community_count

Volumes = dict[int, int]
"""A node's or a set's positive volume in each penalty, by the penalty's position."""


@dataclass(frozen=True)
class Problem:
    """Maximise the *gain* of a partition: the total weight of the pairs that it keeps together.

        weight(i, j) = attraction[i, j] - Σ_l costs[l] * (out[i][l] * into[j][l] + out[j][l] * into[i][l])

    Costs and volumes are positive, so only a pair in `attraction` can have a positive weight.
    The objective's value is `offset + unit * gain`.
    """

    attraction: dict[Pair, int]  # keys have i < j; any sign, but never zero
    costs: tuple[int, ...]
    out: Sequence[Volumes]
    into: Sequence[Volumes]  # the same object as `out` if every penalty is a squared volume
    unit: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.out)

    @property
    def symmetric(self) -> bool:
        """Whether every penalty is a squared volume."""
        return self.into is self.out

    def value(self, gain: int) -> Fraction:
        """Return the objective's value at a partition with this gain."""
        return self.offset + self.unit * gain

    def penalty(self, out: Volumes, into: Volumes) -> int:
        """Return Σ_l costs[l] * out[l] * into[l]."""
        total = 0
        for position, volume in out.items():
            if position in into:
                total += self.costs[position] * volume * into[position]
        return total

    def weight(self, i: int, j: int) -> int:
        """Return what keeping two different nodes together is worth."""
        pull = self.attraction.get((i, j) if i < j else (j, i), 0)
        one_way = self.penalty(self.out[i], self.into[j])
        return pull - one_way - (one_way if self.symmetric else self.penalty(self.out[j], self.into[i]))

    @cached_property
    def neighbours(self) -> list[dict[int, int]]:
        """`attraction` by node."""
        rows: list[dict[int, int]] = [{} for _ in range(self.size)]
        for (i, j), pull in self.attraction.items():
            rows[i][j] = rows[j][i] = pull
        return rows

    @cached_property
    def positive(self) -> dict[Pair, int]:
        """The pairs of positive weight. A set is *connected* if these pairs connect it."""
        if self.symmetric and len(self.costs) == 1:  # the common case, without a call for each pair
            volume, twice = [volumes.get(0, 0) for volumes in self.out], 2 * self.costs[0]
            weights = [pull - twice * volume[i] * volume[j] for (i, j), pull in self.attraction.items()]
        else:
            weights = [pull > 0 and self.weight(i, j) for (i, j), pull in self.attraction.items()]
        return {pair: weight for pair, weight in zip(self.attraction, weights, strict=True) if weight > 0}

    @cached_property
    def linked(self) -> list[int]:
        """For each node, the bitmask of those with which it has a positive pair. For small problems only."""
        masks = [0] * self.size
        for i, j in self.positive:
            masks[i] |= 1 << j
            masks[j] |= 1 << i
        return masks

    @cached_property
    def _own_penalty(self) -> list[int]:
        return list(map(self.penalty, self.out, self.into))

    @cached_property
    def granule(self) -> int:
        """A positive integer that divides every gain, so that a bound may be rounded down to a multiple."""
        outs, intos = [0] * len(self.costs), [0] * len(self.costs)
        for divisors, volumes in ((outs, self.out), (intos, self.into)):
            for node in volumes:
                for position, volume in node.items():
                    divisors[position] = math.gcd(divisors[position], volume)
        copies = 2 if self.symmetric else 1
        steps = (copies * cost * out * into for cost, out, into in zip(self.costs, outs, intos, strict=True))
        return math.gcd(*self.attraction.values(), *steps) or 1

    def block_gain(self, block: Sequence[int]) -> int:
        """Return the total weight of the pairs inside one set."""
        members = set(block)
        twice = sum([pull for i in block for j, pull in self.neighbours[i].items() if j in members])
        out = summed(self.out[i] for i in block)
        into = out if self.symmetric else summed(self.into[i] for i in block)
        return twice // 2 - self.penalty(out, into) + sum([self._own_penalty[i] for i in block])

    def gain(self, labels: Labels) -> int:
        """Return the total weight of the pairs that a partition keeps together."""
        pull = sum([pull for (i, j), pull in self.attraction.items() if labels[i] == labels[j]])
        return pull + sum(self._own_penalty) - sum(map(self.penalty, *self._volumes_of(labels)))

    def _volumes_of(self, groups: Labels) -> tuple[list[Volumes], list[Volumes]]:
        blocks = blocks_of(groups)
        out = [summed([self.out[i] for i in block]) for block in blocks]
        return out, out if self.symmetric else [summed([self.into[i] for i in block]) for block in blocks]

    def contracted(self, groups: Labels) -> "Problem":
        """Return the problem whose nodes are the groups. Its gains leave out `self.gain(groups)`."""
        attraction: dict[Pair, int] = {}
        for (i, j), pull in self.attraction.items():
            first, second = groups[i], groups[j]
            if first != second:
                pair = (first, second) if first < second else (second, first)
                attraction[pair] = attraction.get(pair, 0) + pull
        attraction = {pair: pull for pair, pull in attraction.items() if pull}
        return Problem(
            attraction, self.costs, *self._volumes_of(groups), self.unit, self.value(self.gain(groups))
        )

    def parts(self, groups: Labels) -> list["Problem"]:
        """Return the problem inside each group, with its nodes in their present order."""
        if community_count(groups) == 1:
            return [self]
        return [self.restricted(block) for block in blocks_of(groups)]

    def restricted(self, nodes: Sequence[int]) -> "Problem":
        """Return the problem on some nodes, given in ascending order."""
        place = {node: place for place, node in enumerate(nodes)}
        attraction = {
            (first, place[j]): pull
            for i, first in place.items()
            for j, pull in self.neighbours[i].items()
            if j > i and j in place
        }
        out = [self.out[i] for i in nodes]
        return Problem(
            attraction, self.costs, out, out if self.symmetric else [self.into[i] for i in nodes], self.unit
        )

    def repulsion(self, i: int, j: int) -> int:
        """Return an extra cost for keeping i with j, past which one of them is better off alone."""
        return 1 + min(sum(pull for pull in self.neighbours[node].values() if pull > 0) for node in (i, j))

    def rounded_up(self, gain: int) -> int:
        """Return the least multiple of the granule that is no less. As a repulsion, it keeps the granule."""
        return -(-gain // self.granule) * self.granule

    def repelled(self, repulsions: Mapping[Pair, int]) -> "Problem":
        """Return the problem in which keeping each pair i < j together costs that much more."""
        attraction = dict(self.attraction)
        for pair, repulsion in repulsions.items():
            attraction[pair] = attraction.get(pair, 0) - repulsion
        return replace(self, attraction={pair: pull for pair, pull in attraction.items() if pull})

    @cached_property
    def spread(self) -> int:
        """A bound on the sum of the absolute pair weights, and so on the difference of any two gains."""
        return sum(map(abs, self.attraction.values())) + self.penalty(summed(self.out), summed(self.into))


def summed(volumes: Iterable[Volumes]) -> Volumes:
    """Return the volumes of a set from those of its members."""
    total: Volumes = {}
    for member in volumes:
        for position, volume in member.items():
            total[position] = total.get(position, 0) + volume
    return total


@dataclass
class ProblemBuilder:
    """Collects an objective's rational terms, and brings them over one denominator."""

    size: int
    _pairs: list[tuple[Fraction, Mapping[Pair, int]]] = field(default_factory=list)
    _penalties: list[tuple[Fraction, Mapping[int, int], Mapping[int, int]]] = field(default_factory=list)

    def add_pairs(self, factor: Fraction, pairs: Mapping[Pair, int]) -> None:
        """Add `factor * pairs[i, j]` whenever i <= j are together. A pair (i, i) always is."""
        if factor:
            self._pairs.append((factor, pairs))

    def add_penalty(self, cost: Fraction, out: Mapping[int, int], into: Mapping[int, int]) -> None:
        """Subtract `cost * out(C) * into(C)` for each community C. None of these may be negative."""
        if cost < 0 or min(out.values(), default=0) < 0 or min(into.values(), default=0) < 0:
            raise ValueError("a penalty's cost and volumes must not be negative")
        if cost and out and into:
            self._penalties.append((cost, out, into))

    def build(self) -> Problem:
        """Return the problem."""
        denominator = common_denominator([t[0] for t in self._pairs] + [t[0] for t in self._penalties])
        attraction: dict[Pair, int] = {}
        constant = 0
        for factor, pairs in self._pairs:
            multiple = int(factor * denominator)
            for pair, weight in pairs.items():
                if pair[0] == pair[1]:
                    constant += multiple * weight
                else:
                    attraction[pair] = attraction.get(pair, 0) + multiple * weight
        costs = tuple(int(cost * denominator) for cost, _, _ in self._penalties)
        out = self._by_node([volumes for _, volumes, _ in self._penalties])
        symmetric = all(one is other or one == other for _, one, other in self._penalties)
        into = out if symmetric else self._by_node([volumes for _, _, volumes in self._penalties])
        for cost, (_, one, other) in zip(costs, self._penalties, strict=True):
            constant -= cost * sum([volume * other.get(node, 0) for node, volume in one.items()])
        attraction = {pair: pull for pair, pull in attraction.items() if pull}
        return Problem(
            attraction, costs, out, into, Fraction(1, denominator), Fraction(constant, denominator)
        )

    def _by_node(self, penalties: list[Mapping[int, int]]) -> list[Volumes]:
        rows: list[Volumes] = [{} for _ in range(self.size)]
        for position, volumes in enumerate(penalties):
            for node, volume in volumes.items():
                if volume:
                    rows[node][position] = volume
        return rows
