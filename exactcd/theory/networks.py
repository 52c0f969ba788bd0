"""The families of networks that the claims speak of, and a short way to write a small one."""

from collections.abc import Sequence
from itertools import combinations

from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number


def written(*layers: str) -> Multiplex:
    """Return the multiplex with these edge lists. An edge is two digits, and after a colon its weight.

    >>> written("01 23:2", "")
    Multiplex(4 nodes; '1': 2 edges, '2': 0 edges)
    """
    edges = [[(int(edge[0]), int(edge[1]), edge[3:] or 1) for edge in layer.split()] for layer in layers]
    return Multiplex.from_edges(1 + max(max(edge[:2]) for layer in edges for edge in layer), *edges)


def clique_after_empty_layers(size: int, empty: int) -> Multiplex:
    """Return Vaiana and Muldoon's Example 1."""
    return Multiplex.from_edges(size, *[[]] * empty, combinations(range(size), 2))


def ring_of_cliques(count: int, size: int, links: Sequence[Number]) -> Multiplex:
    """Return a layer for each weight in `links`: cliques, each tied to the next by one such edge."""
    nodes = count * size
    starts = range(0, nodes, size)
    cliques = [(u, v, 1) for start in starts for u, v in combinations(range(start, start + size), 2)]
    ties = [(start + size - 1, (start + size) % nodes) for start in starts]
    return Multiplex.from_edges(nodes, *([*cliques, *((u, v, link) for u, v in ties)] for link in links))
