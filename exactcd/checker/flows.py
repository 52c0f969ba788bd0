"""Listing sets by replaying a search tree for each root.

Nodes are IN, OUT or undecided. The *live* ones are the undecided nodes that IN reaches through undecided
nodes along positive links; a connected set that extends IN adds only live nodes. For any tangent T,
-|x|² <= |T|² - 2 T·x. And however a positive link is split between its ends, a set that holds both gets no
more than their two shares. So an extension gains at most |T|² + Σ max(0, load) over the live nodes.
"""

from collections.abc import Iterator
from operator import add, mul, sub
from typing import Any

from . import reading as read

LEAF, LISTED, EXCLUDE = -1, -2, -3


class Search:
    def __init__(self, links: list[dict[int, int]], alone: list[int], volumes: list[tuple[int, ...]]) -> None:
        self.links, self.alone, self.volumes = links, alone, volumes
        # shares[i][j] + shares[j][i] is the link, and neither is negative.
        self.shares = [
            {j: (a + (i < j)) // 2 for j, a in row.items() if a > 0} for i, row in enumerate(links)
        ]
        self.near = [set(row) for row in self.shares]
        self.givers = [{i for i in row if self.shares[i][j]} for j, row in enumerate(self.shares)]
        # For an undecided node: `alone`, its links to IN, and its shares of links to undecided nodes.
        self.base = [own + sum(row.values()) for own, row in zip(alone, self.shares, strict=True)]
        self.undecided = set(range(len(links)))
        self.inside: list[int] = []
        self.linear, self.volume = 0, (0,) * len(volumes[0])  # IN's rounded gain is linear - |volume|²

    def decide(self, node: int) -> None:
        """Make an undecided node OUT."""
        self.undecided.remove(node)
        for j in self.near[node] & self.undecided:
            self.base[j] -= self.shares[j][node]

    def reopen(self, node: int) -> None:
        """Undo the latest `decide`."""
        for j in self.near[node] & self.undecided:
            self.base[j] += self.shares[j][node]
        self.undecided.add(node)

    def turn(self, node: int, sign: int) -> None:
        """Move the latest decided node from OUT to IN (sign 1), or back (sign -1)."""
        link = self.links[node]
        self.inside.append(node) if sign > 0 else self.inside.pop()
        self.linear += sign * (self.alone[node] + sum([link[j] for j in self.inside if j in link]))
        self.volume = tuple(map(add if sign > 0 else sub, self.volume, self.volumes[node]))
        for j in link.keys() & self.undecided:
            self.base[j] += sign * link[j]

    def gain(self) -> int:
        return self.linear - sum(map(mul, self.volume, self.volume))

    def live(self) -> set[int]:
        left, front = set(self.undecided), set(self.inside)
        while front and left:
            front = left & set().union(*[self.near[i] for i in front])
            left -= front
        return self.undecided - left

    def _loads(self, threshold: int, tangent: list[int]) -> tuple[dict[int, int], int]:
        """Return the live nodes' loads, and the most that they may add."""
        slope = [2 * (v + t) for v, t in zip(self.volume, tangent, strict=True)]
        load = {i: self.base[i] - sum(map(mul, self.volumes[i], slope)) for i in self.live()}
        return load, threshold - self.gain() - (sum(map(mul, tangent, tangent)) if load else 0)

    def stays_below(self, threshold: int, tangent: list[int]) -> bool:
        """Whether no extension of IN exceeds the threshold."""
        return self._fits(*self._loads(threshold, tangent))

    def excludes(self, threshold: int, tangent: list[int], nodes: list[int]) -> bool:
        """Whether no extension of IN that holds one of the nodes exceeds the threshold."""
        load, room = self._loads(threshold, tangent)
        nodes = [node for node in nodes if node in load]
        while True:
            excess = _surplus(load) - room
            nodes = [node for node in nodes if excess + min(0, load[node]) > 0]
            if not nodes or not self._shift_shares(load):
                break
        for node in nodes:  # a bonus that keeps the load positive makes it count in full
            bonus = abs(load[node]) + sum(self.shares[node].values())
            load[node] += bonus
            if not self._fits(load, room + bonus):
                return False
            load[node] -= bonus
        return True

    def _fits(self, load: dict[int, int], room: int) -> bool:
        while _surplus(load) > room:
            if not self._shift_shares(load):
                return False
        return True

    def _shift_shares(self, load: dict[int, int]) -> bool:
        """Move shares from positive loads towards negative ones, along shortest paths. False if none can."""
        shares, base, givers = self.shares, self.base, self.givers
        levels = [{i for i, x in load.items() if x < 0}]
        left, sources = load.keys() - levels[0], {i for i, x in load.items() if x > 0}
        while levels[-1] and not sources.isdisjoint(left):
            levels.append(left & set().union(*[givers[j] for j in levels[-1]]))
            left -= levels[-1]
        for depth in range(len(levels) - 1, 0, -1):
            for i in levels[depth]:
                if (spare := load[i]) <= 0:
                    continue
                mine = shares[i]
                for j in sorted(self.near[i] & levels[depth - 1], key=load.__getitem__):
                    if amount := spare if spare < mine[j] else mine[j]:
                        mine[j] -= amount
                        shares[j][i] += amount
                        load[j] += amount
                        base[j] += amount
                        givers[i].add(j)
                        if not mine[j]:
                            givers[j].remove(i)
                        if not (spare := spare - amount):
                            break
                base[i] -= load[i] - spare
                load[i] = spare
        return not sources <= left


def _surplus(load: dict[int, int]) -> int:
    return sum([x for x in load.values() if x > 0])


def sets_above(
    threshold: int,
    links: list[dict[int, int]],
    alone: list[int],
    volumes: list[tuple[int, ...]],
    order: list[int],
    trees: Any,
) -> Iterator[list[int]]:
    """Yield every connected set whose rounded gain exceeds the threshold, and perhaps some others."""
    search, width = Search(links, alone, volumes), len(volumes[0])
    for number, (root, tree) in enumerate(zip(order, read.sequence(trees, "trees", len(order)), strict=True)):
        with read.within(f"tree {number}"):
            tokens, at, path = read.integers(tree, "it"), 0, []  # the branches taken: (node, whether IN)
            search.decide(root)
            search.turn(root, 1)
            while True:
                read.require(at < len(tokens), "it is cut short")
                token, at = tokens[at], at + 1
                if token in search.undecided:
                    search.decide(token)
                    search.turn(token, 1)
                    path.append((token, True))
                    continue
                if token == EXCLUDE and at + width < len(tokens):
                    tangent, count, at = tokens[at : at + width], tokens[at + width], at + width + 1
                    nodes, at = tokens[at : at + count], at + count
                    read.require(
                        len(search.undecided.intersection(nodes)) == count, "an exclusion is malformed"
                    )
                    if not search.excludes(threshold, tangent, nodes):
                        raise read.Rejected(f"the exclusion before token {at} does not reach the threshold")
                    for node in nodes:
                        search.decide(node)
                        path.append((node, False))
                    continue
                if token == LEAF and at + width <= len(tokens):
                    if not search.stays_below(threshold, tokens[at : at + width]):
                        raise read.Rejected(f"the leaf at token {at - 1} does not reach the threshold")
                    at += width
                elif token != LISTED or search.live():
                    raise read.Rejected(f"token {at - 1} is neither an undecided node nor a valid leaf")
                elif search.gain() > threshold:
                    yield list(search.inside)
                while path and not path[-1][1]:
                    search.reopen(path.pop()[0])
                if not path:
                    break
                search.turn(path[-1][0], -1)
                path[-1] = (path[-1][0], False)
            read.require(at == len(tokens), "it has tokens after its end")
            search.turn(root, -1)
