"""How many multiplexes there are up to relabelling, by Burnside's lemma."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import factorial, gcd, prod


@cache
def count_networks(nodes: int, layers: int) -> int:
    """Count unweighted, undirected, loop-free multiplexes. Layers may be empty, and keep their order.

    >>> [count_networks(nodes, 2) for nodes in (3, 4, 5, 6)]
    [20, 276, 10688, 1601952]
    """
    mean_fixed = Fraction(0)
    for cycles in _cycle_types(nodes, nodes):
        pair_orbits = sum(length // 2 for length in cycles) + sum(
            gcd(*two) for two in combinations(cycles, 2)
        )
        centraliser = prod(cycles) * prod(map(factorial, Counter(cycles).values()))
        mean_fixed += Fraction(2 ** (layers * pair_orbits), centraliser)
    return int(mean_fixed)


def _cycle_types(total: int, longest: int) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    for first in range(min(total, longest), 0, -1):
        for rest in _cycle_types(total - first, first):
            yield (first, *rest)
