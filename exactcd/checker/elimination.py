"""Listing sets by eliminating the nodes in a given order.

A node's *scope* is its neighbours when it is eliminated, and its parent is the first of them to go. The
nodes below it meet the rest of a set only through links to the scope, and through their volume v: beside a
rest of volume w, a choice of them is *worth* its own value minus 2 v·w. A *table* holds (v, value) for enough
choices that, for any w that can occur, one of them is worth as much as every other. The empty choice is
always possible, and is left out.
"""

from collections.abc import Iterator
from operator import add, mul
from typing import Any

from . import reading as read

MAX_ROWS = 2**24
MAX_STATES = 50_000_000
MAX_VISITS = 100_000_000

Table = list[tuple[Any, int]]


class OneVolume:
    """Volumes are integers. `low` is always a lower bound on the volume of the rest."""

    plus, times = staticmethod(add), staticmethod(mul)

    @staticmethod
    def pruned(states: Table, low: int) -> Table:
        """Keep the rising part of the upper hull of the points (volume, worth at `low`)."""
        hull, last = [(0, 0)], 0
        for v, value in sorted(states):
            if value - 2 * v * low > last:
                last = value - 2 * v * low
                while len(hull) > 1:
                    (v0, value0), (v1, value1) = hull[-2:]
                    if (value1 - value0) * (v - v1) > (value - value1) * (v1 - v0):
                        break
                    hull.pop()
                hull.append((v, value))
        return hull[1:]


class ManyVolumes:
    """Volumes are tuples."""

    @staticmethod
    def plus(a: Any, b: Any) -> Any:
        return tuple(map(add, a, b))

    @staticmethod
    def times(a: Any, b: Any) -> Any:
        return sum(map(mul, a, b))

    @staticmethod
    def pruned(states: Table, low: Any) -> Table:
        """Drop a state if a blend of a better one with the empty choice has its worth and no more volume."""
        kept: list[tuple[int, Any, int]] = []
        for worth, v, value in sorted(
            [(x - 2 * sum(map(mul, v, low)), v, x) for v, x in states], reverse=True
        ):
            if worth <= 0:
                break
            for better, u, _ in kept:
                for mine, theirs in zip(v, u):  # noqa: B905 (the hottest loop)
                    if worth * theirs > better * mine:
                        break
                else:
                    break
            else:
                kept.append((worth, v, value))
        return [(v, value) for _, v, value in kept]


def sets_above(
    threshold: int,
    links: list[dict[int, int]],
    alone: list[int],
    vectors: list[tuple[int, ...]],
    order: list[int],
) -> Iterator[list[int]]:
    """Yield every connected set whose rounded gain exceeds the threshold, and perhaps some others."""
    single = len(vectors[0]) < 2
    algebra: Any = OneVolume if single else ManyVolumes
    plus, times, pruned = algebra.plus, algebra.times, algebra.pruned
    volume: list[Any] = [sum(vector) for vector in vectors] if single else vectors
    zero = 0 if single else (0,) * len(vectors[0])
    scopes, children = _tree(links, order)

    def combined(first: Table, second: Table, low: Any) -> Table:
        both = [(plus(u, v), x + y - 2 * times(u, v)) for u, x in first for v, y in second]
        return pruned(first + second + both, low)

    def joining(node: int, inside: frozenset[int]) -> int:
        """What a node adds beside no volume, when `inside` is the part of its scope that is in the set."""
        link = links[node]
        return alone[node] - times(volume[node], volume[node]) + sum([link[j] for j in inside if j in link])

    def below(node: int, inside: frozenset[int], low: Any) -> Table:
        states: Table = []
        for child in children[node]:
            if table := tables[child].get(inside & scopes[child]):
                states = combined(states, table, low) if states else table
        return states

    # A connected set that has nothing in a scope, but some node above it, has nothing below it.
    tables: dict[int, dict[frozenset[int], Table]] = {}
    stored = 0
    for node in order:
        choices, own, tables[node] = [(frozenset[int](), zero)], volume[node], {}
        for j in scopes[node]:
            choices += [(inside | {j}, plus(low, volume[j])) for inside, low in choices]
        for inside, low in choices[1:]:
            gain, under = joining(node, inside), below(node, inside | {node}, plus(low, own))
            states = [(own, gain)] + [(plus(v, own), x + gain - 2 * times(v, own)) for v, x in under]
            if table := pruned(states + below(node, inside, low), low):
                tables[node][inside] = table
                read.at_most(stored := stored + len(table), MAX_STATES, "states")

    # Backtrack from the set's last node. `pending` is a linked list of (node, its scope's members in the set,
    # a table for it and all later entries together, the later entries).
    visits = 0
    stack: list[Any] = [((), zero, 0, (node, frozenset(), [], None)) for node in order]
    while stack:
        read.at_most(visits := visits + 1, MAX_VISITS, "partial sets")
        members, held, value, pending = stack.pop()
        if pending is None:
            yield list(members)
            continue
        node, inside, _, later = pending
        gain = joining(node, inside) - 2 * times(held, volume[node])
        options = [((*members, node), plus(held, volume[node]), value + gain, inside | {node})]
        for grown, low, reached, chosen in options + [(members, held, value, inside)] * bool(members):
            rest, states = later, later[2] if later else []
            for child in children[node]:
                if part := chosen & scopes[child]:
                    if table := tables[child].get(part):
                        states = combined(states, table, low)
                    rest = (child, part, states, rest)
            if reached + max([0] + [x - 2 * times(v, low) for v, x in states]) > threshold:
                stack.append((grown, low, reached, rest))


def _tree(links: list[dict[int, int]], order: list[int]) -> tuple[list[frozenset[int]], list[list[int]]]:
    """Return each node's scope and children."""
    rank = {node: place for place, node in enumerate(order)}
    scopes = [frozenset(j for j in row if rank[j] > rank[i]) for i, row in enumerate(links)]
    children: list[list[int]] = [[] for _ in order]
    rows = 0
    for node in order:
        read.at_most(rows := rows + 2 ** len(scopes[node]), MAX_ROWS, "table rows")
        if scopes[node]:
            parent = min(scopes[node], key=rank.__getitem__)
            scopes[parent] |= scopes[node] - {parent}
            children[parent].append(node)
    return scopes, children
