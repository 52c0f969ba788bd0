"""How alike two partitions of the same items are."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from exactcd.core.errors import InputError
from exactcd.core.partition import canonical, components

Label = TypeVar("Label", bound=Hashable)
Membership = Sequence[Hashable]


def ari(first: Membership, second: Membership) -> Fraction:
    """Return the adjusted Rand index of Hubert and Arabie, exactly: 1 for equal partitions, 0 by chance.

    >>> ari([0, 0, 1, 1], [0, 0, 1, 2])
    Fraction(4, 7)
    """
    both = _pairs(_overlaps(first, second).values())
    one, other = _pairs(Counter(first).values()), _pairs(Counter(second).values())
    if both == one == other:
        return Fraction(1)
    total = math.comb(len(first), 2)
    return Fraction(2 * (both * total - one * other), (one + other) * total - 2 * one * other)


def nmi(first: Membership, second: Membership) -> float:
    """Return the mutual information over the mean of the two entropies, as igraph's `nmi` does.

    >>> round(nmi([0, 0, 1, 1], [0, 0, 1, 2]), 6)
    0.8
    """
    overlaps, one, other = _overlaps(first, second), Counter(first), Counter(second)
    if len(overlaps) == len(one) == len(other):
        return 1.0
    entropies = _entropy(one.values(), len(first)) + _entropy(other.values(), len(first))
    return max(0.0, 2 - 2 * _entropy(overlaps.values(), len(first)) / entropies)


def differing(first: Membership, second: Membership) -> list[int]:
    """Return the positions of the fewest items that must change community to turn one into the other.

    >>> differing([0, 0, 0, 1, 1], [1, 1, 0, 0, 0])
    [2]
    """
    one, other, size = canonical(first), canonical(second), len(first)
    overlaps = _overlaps(one, other)
    linked = components(2 * size, ((a, size + b) for a, b in overlaps))
    tangles: dict[int, dict[tuple[int, int], int]] = {}
    for (a, b), count in overlaps.items():
        tangles.setdefault(linked[a], {})[a, b] = count
    kept = {pair for tangle in tangles.values() for pair in _best_matching(tangle)}
    return [position for position, pair in enumerate(zip(one, other, strict=True)) if pair not in kept]


def _best_matching(overlaps: dict[tuple[int, int], int]) -> Iterable[tuple[int, int]]:
    """Pair communities one to one so that they share the most items."""
    largest = {a: (a, b) for a, b in sorted(overlaps, key=overlaps.__getitem__)}
    if len({b for _, b in largest.values()}) == len(largest):
        return largest.values()
    if len({b for _, b in overlaps}) == 1:
        return [max(overlaps, key=overlaps.__getitem__)]

    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    pairs = list(overlaps)
    rows, columns = canonical(a for a, _ in pairs), canonical(b for _, b in pairs)
    height, width = max(rows) + 1, max(columns) + 1
    # A spare column for each row lets it stay unmatched; 1 is added since a zero would mean no entry.
    weights = [overlaps[pair] + 1 for pair in pairs] + [1] * height
    matrix = csr_matrix((weights, ([*rows, *range(height)], [*columns, *range(width, width + height)])))
    chosen = set(zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True))
    return [pair for pair, row, column in zip(pairs, rows, columns, strict=True) if (row, column) in chosen]


def _overlaps(first: Sequence[Label], second: Sequence[Label]) -> Counter[tuple[Label, Label]]:
    if len(first) != len(second):
        raise InputError(f"the partitions have {len(first):,} and {len(second):,} items")
    return Counter(zip(first, second, strict=True))


def _pairs(sizes: Iterable[int]) -> int:
    return sum([size * (size - 1) for size in sizes]) // 2


def _entropy(sizes: Iterable[int], total: int) -> float:
    return -math.fsum(size / total * math.log(size / total) for size in sizes)
