"""A small problem needs no proof: the checker solves it."""

from fractions import Fraction

from . import reading as read
from .problem import Problem

MAX_NODES = 22
MAX_VISITS = 200_000_000


def optimum(problem: Problem, limit: int | None) -> Fraction:
    read.at_most(size := problem.size, MAX_NODES, "nodes")
    weights = [[problem.weight(i, j) for j in range(i)] for i in range(size)]
    return Fraction(
        _free(weights) if limit is None or limit >= size else _limited(weights, limit), problem.scale
    )


def _free(weights: list[list[int]]) -> int:
    """Add the nodes one by one. Sets are bit masks; `best` holds each one's optimum, `inside` its gain."""
    best, inside = [0], [0]
    for row in weights:
        links = [0]
        for weight in row:
            links += [link + weight for link in links]
        joined = list(map(int.__add__, inside, links))  # the gain of each set together with the new node
        if row is weights[-1]:
            break
        extended, everyone = best[:], len(best) - 1  # at first, the new node stays alone
        for mates, gain in enumerate(joined):
            if gain > extended[mates]:  # or else some split of this community is as good
                extended[mates], others = gain, everyone ^ mates
                rest = others
                while rest:
                    if gain + best[rest] > extended[mates | rest]:
                        extended[mates | rest] = gain + best[rest]
                    rest = (rest - 1) & others
        best, inside = best + extended, inside + joined
    return max(map(int.__add__, joined, reversed(best)))


def _limited(weights: list[list[int]], limit: int) -> int:
    """Solve the first node, then the first two, and so on, each by placing its nodes from last to first.

    The nodes still to be placed gain at most their own optimum among themselves, which is known by then,
    and each at most its best link to one community.
    """
    best, visits = [0], 0  # best[k] is the optimum of the first k nodes

    def place(left: int, gain: int, links: list[list[int]]) -> None:
        """`links[c][i]` is the weight from community c to the node i < left."""
        nonlocal visits
        read.at_most(visits := visits + 1, MAX_VISITS, "partial partitions")
        options = links if len(links) == limit else [*links, [0] * left]
        if not left:
            best[-1] = max(best[-1], gain)
        elif not links or gain + sum(map(max, zip(*options, strict=True))) + best[left] > best[-1]:
            shorter = [row[:-1] for row in links]
            for c in sorted(range(len(options)), key=lambda c: -options[c][-1]):
                joined = list(map(int.__add__, options[c], weights[left - 1]))
                place(left - 1, gain + options[c][-1], [*shorter[:c], joined, *shorter[c + 1 :]])

    for count in range(1, len(weights) + 1):
        best.append(sum(map(sum, weights[:count])))  # all together
        place(count, 0, [])
    return best[-1]
