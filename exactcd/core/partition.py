"""Partitions of the positions 0..n-1, as canonical label tuples."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

Labels = tuple[int, ...]
"""One community number for each position, numbered by first appearance.

Equal partitions have equal tuples, and comparing tuples gives the *canonical order*.
"""


def canonical(membership: Iterable[Hashable]) -> Labels:
    """Renumber communities by first appearance.

    >>> canonical("bbab")
    (0, 0, 1, 0)
    """
    numbers: dict[Hashable, int] = {}
    return tuple([numbers.setdefault(label, len(numbers)) for label in membership])


def grouped(labels: Labels, items: Iterable[Item]) -> list[list[Item]]:
    """Return the items of each community."""
    groups: list[list[Item]] = [[] for _ in range(community_count(labels))]
    for label, item in zip(labels, items, strict=True):
        groups[label].append(item)
    return groups


def item_text(item: object) -> str:
    """Return a node as text; a node's copy reads `node@layer`."""
    return "@".join(map(str, item)) if isinstance(item, tuple) else str(item)


def blocks_of(labels: Labels) -> list[list[int]]:
    """Return the positions in each community."""
    return grouped(labels, range(len(labels)))


def from_blocks(blocks: Iterable[Iterable[int]], size: int) -> Labels:
    """Return the labels of disjoint blocks. A position in no block stays alone."""
    membership = list(range(-size, 0))
    for label, block in enumerate(blocks):
        for position in block:
            membership[position] = label
    return canonical(membership)


def community_count(labels: Labels) -> int:
    """Return the number of communities."""
    return max(labels, default=-1) + 1


def lifted(labels: Sequence[int], groups: Sequence[int]) -> Labels:
    """Turn a partition of groups into one of their members; `groups[i]` is the group of member i."""
    return canonical([labels[group] for group in groups])


def components(size: int, links: Iterable[tuple[int, int]]) -> Labels:
    """Return the connected components of a graph on 0..size-1."""
    leader = list(range(size))

    def find(position: int) -> int:
        while leader[position] != position:
            leader[position] = position = leader[leader[position]]
        return position

    for first, second in links:
        leader[find(first)] = find(second)
    return canonical(map(find, range(size)))


def all_partitions(size: int) -> Iterator[Labels]:
    """Yield every partition of `size` positions, in canonical order.

    >>> list(all_partitions(3))
    [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2)]
    """
    if not size:
        yield ()
        return
    for shorter in all_partitions(size - 1):
        for label in range(community_count(shorter) + 1):
            yield (*shorter, label)
