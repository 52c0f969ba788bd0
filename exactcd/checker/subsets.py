"""A small problem needs no proof: the checker solves it."""

from fractions import Fraction

from . import reading as read
from .problem import Problem

MAX_NODES = 24
MAX_VISITS = 200_000_000


def optimum(problem: Problem, limit: int | None) -> Fraction:
    """Solve the last node, then the last two, and so on, each by placing its nodes in turn.

    The nodes still to be placed gain at most their own optimum among themselves, which is known by then,
    and each at most its best link to one community so far.
    """
    read.at_most(size := problem.size, MAX_NODES, "nodes")
    full = [[problem.weight(i, j) * (i != j) for j in range(size)] for i in range(size)]
    order = sorted(range(size), key=lambda i: -sum(map(abs, full[i])))
    later = [[full[i][j] for j in order[place + 1 :]] for place, i in enumerate(order)]
    best, visits = [0] * (size + 1), 0  # best[k] is the optimum of the nodes from place k on

    def extend(first: int, node: int, gain: int, links: list[list[int]]) -> None:
        """`links[c][k]` is the weight from community c to the node at place `node + k`."""
        nonlocal visits
        read.at_most(visits := visits + 1, MAX_VISITS, "partial partitions")
        if node == size:
            best[first] = max(best[first], gain)
            return
        options = links if len(links) == limit else [*links, [0] * (size - node)]
        reach = sum(map(max, zip(*options, strict=True)))
        if node > first and gain + reach + best[node] <= best[first]:
            return
        tails = [row[1:] for row in links]
        for c in sorted(range(len(options)), key=lambda c: -options[c][0]):
            joined = [a + b for a, b in zip(options[c][1:], later[node], strict=True)]
            extend(first, node + 1, gain + options[c][0], [*tails[:c], joined, *tails[c + 1 :]])

    for first in reversed(range(size)):
        # A partition to start from: the new node alone or, under a limit, all nodes together.
        best[first] = best[first + 1] if limit is None else sum(map(sum, later[first:]))
        extend(first, first, 0, [])
    return Fraction(best[0], problem.scale)
