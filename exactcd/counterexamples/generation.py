"""Every unweighted multiplex once up to relabelling, by orderly generation (Read 1978).

A network is a string of *colours*, one for each pair 01, 02, 12, 03, ..., whose bits say which layers have
that edge. It is *canonical* if no relabelling gives a greater string. Dropping the last node of a canonical
network leaves a canonical one, so the *candidates* on n nodes are the canonical networks on n - 1, each
with every possible last column. They are numbered by their count of edges, and any range of them can be
tested on its own: no network on n nodes is ever compared with another, or kept.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactcd.analysis.tiny import Integers
from exactcd.core.jit import kernel
from exactcd.counterexamples.counting import count_networks

CANDIDATES_PER_CALL = 1 << 16


def count_candidates(nodes: int, layers: int) -> int:
    """Return the end of the range that `networks` draws from."""
    return count_networks(nodes - 1, layers) << layers * (nodes - 1)


def networks(nodes: int, layers: int, start: int, stop: int) -> Integers:
    """Return the canonical networks among candidates start..stop-1, as [network, layer, node, node].

    >>> networks(3, 1, 0, count_candidates(3, 1)).sum(axis=(1, 2, 3)) // 2
    array([0, 1, 2, 3])
    """
    strings = _strings(nodes, layers, start, stop)
    later, earlier = np.tril_indices(nodes, -1)
    colours = np.zeros((len(strings), 1, nodes, nodes), strings.dtype)
    colours[:, 0, later, earlier] = colours[:, 0, earlier, later] = strings
    bits = np.arange(layers, dtype=strings.dtype)[::-1].reshape(-1, 1, 1)
    return (colours >> bits & 1).astype(np.int64)


def _strings(nodes: int, layers: int, start: int, stop: int) -> NDArray[Any]:
    found = [np.zeros((0, nodes * (nodes - 1) // 2), np.min_scalar_type(2**layers - 1))]
    for parents, columns in _segments(nodes, layers):
        size = len(parents) * len(columns)
        for first in range(max(start, 0), min(stop, size), CANDIDATES_PER_CALL):
            last = min(first + CANDIDATES_PER_CALL, stop, size)
            found.append(_canonical_extensions(parents, columns, first, last))
        start, stop = start - size, stop - size
    return np.concatenate(found)


@lru_cache(2)
def _segments(nodes: int, layers: int) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """Return the candidates as products of parents and last columns, fewest edges first."""
    kind = np.min_scalar_type(2**layers - 1)
    if nodes == 1:
        return [(np.zeros((1, 0), kind), np.zeros((1, 0), kind))]
    parents = _by_edges(_strings(nodes - 1, layers, 0, count_candidates(nodes - 1, layers)), layers)
    columns = _by_edges(np.indices((2**layers,) * (nodes - 1), kind).reshape(nodes - 1, -1).T[::-1], layers)
    order = sorted((old + new, -old, new) for old in parents for new in columns)
    return [(parents[-minus_old], columns[new]) for _, minus_old, new in order]


def _by_edges(strings: NDArray[Any], layers: int) -> dict[int, NDArray[Any]]:
    edges = sum((strings >> bit & 1).sum(axis=1, dtype=np.int16) for bit in range(layers))
    return {count: np.ascontiguousarray(strings[edges == count]) for count in np.unique(edges).tolist()}


@kernel
def _canonical_extensions(parents: Any, columns: Any, start: int, stop: int) -> Any:
    """Return the canonical strings among parents[k // len(columns)] + columns[k % len(columns)]."""
    last, known = columns.shape[1], parents.shape[1]
    colour = np.zeros((last + 1, last + 1), np.int64)
    order = np.zeros(last + 2, np.int64)
    found = np.zeros((stop - start, known + last), parents.dtype)
    count = 0
    for candidate in range(start, stop):
        parent, column = divmod(candidate, len(columns))
        if candidate == start or not column:
            for j in range(last):
                for i in range(j):
                    colour[i, j] = colour[j, i] = parents[parent, j * (j - 1) // 2 + i]
        for i in range(last):
            colour[i, last] = colour[last, i] = columns[column, i]
        if _is_canonical(colour, order):
            for pair in range(known + last):
                found[count, pair] = parents[parent, pair] if pair < known else columns[column, pair - known]
            count += 1
    return found[:count].copy()


@kernel
def _is_canonical(colour: Any, order: Any) -> bool:
    """Try orders of the nodes, place by place, for as long as their strings equal the network's own."""
    size = len(colour)
    place, used, node = 0, 0, 0
    while True:
        if node == size:
            if not place:
                return True
            place -= 1
            used ^= 1 << order[place]
            node = order[place] + 1
            continue
        difference = -(used >> node & 1)
        earlier = 0
        while not difference and earlier < place:
            difference = colour[order[earlier], node] - colour[earlier, place]
            earlier += 1
        if difference > 0:
            return False
        if difference < 0 or place == size - 1:
            node += 1
        else:
            order[place] = node
            place, used, node = place + 1, used | 1 << node, 0
