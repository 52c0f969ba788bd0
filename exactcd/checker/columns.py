"""Duals y for the nodes. A partition's gain is Σ y plus the *reduced gains*, gain(C) - y(C), of its sets.

Splitting a set where no positive attraction holds it together loses nothing, so only *connected* sets
matter. A pricer lists all those whose reduced gain may exceed the threshold t <= 0. If no reduced gain is
positive, a partition whose reduced gains sum to more than t consists of listed sets.
"""

import math
from bisect import bisect_left
from collections.abc import Generator
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any

from . import elimination, flows
from . import reading as read
from .problem import Problem
from .reading import require

MAX_NODES = 20_000
MAX_VOLUMES = 5_000_000
MAX_LISTED = 1_000_000
MAX_COVER_STATES = 5_000_000


def bound(problem: Problem, step: dict[str, Any]) -> Fraction:
    read.at_most(size := problem.size, MAX_NODES, "nodes")
    require(problem.out == problem.into, "it needs undirected volumes")
    unit, duals = read.rational(step.get("unit"), "unit"), read.integers(step.get("duals"), "duals", size)
    threshold, pricer = (
        read.integer(step.get("threshold"), "threshold"),
        read.record(step.get("pricer"), "pricer"),
    )
    require(unit > 0 and threshold <= 0, "unit must be positive, and threshold must not be")
    kind = read.choice(pricer.get("kind"), "the pricer's kind", ("elimination", "flows"))
    order = read.distinct(pricer.get("order"), "order", size, size)

    # Fixed point, rounded so that Σ links + Σ alone - |Σ volumes|² is at least a set's reduced gain.
    top, bottom = (1 / (unit * problem.scale)).as_integer_ratio()
    penalties = sorted(set().union(*problem.out))
    read.at_most(size * len(penalties), MAX_VOLUMES, "volumes")
    links = [{j: -(-pull * top // bottom) for j, pull in row.items() if pull} for row in problem.attraction]
    alone = [-(-problem.penalty(k, k) * top // bottom) - y for k, y in zip(problem.out, duals, strict=True)]
    volumes = [
        tuple(math.isqrt(problem.costs[l] * k.get(l, 0) ** 2 * top // bottom) for l in penalties) or (0,)
        for k in problem.out
    ]
    if kind == "elimination":
        listed = elimination.sets_above(threshold, links, alone, volumes, order)
    else:
        listed = flows.sets_above(threshold, links, alone, volumes, order, pricer.get("trees"))

    room, losses = -threshold * bottom, []  # a loss is minus a reduced gain, times `bottom`
    with read.within(kind):
        for count, members in enumerate(listed, 1):
            read.at_most(count, MAX_LISTED, "listed sets")
            if _is_connected(members, links):
                loss = sum([duals[i] for i in members]) * bottom - problem.inside(members) * top
                if loss < 0:
                    raise read.Rejected(f"the set {sorted(members)!s:.200} gains more than its duals")
                if loss < room:
                    losses.append((loss, members))
    return unit * (sum(duals) - Fraction(_least_loss(size, sorted(losses), room), bottom))


def _is_connected(members: list[int], links: list[dict[int, int]]) -> bool:
    reached, left = members[:1], set(members[1:])
    for i in reached:
        near = [j for j, link in links[i].items() if link > 0 and j in left]
        left.difference_update(near)
        reached += near
    return not left


def _least_loss(size: int, sets: list[tuple[int, list[int]]], room: int) -> int:
    """Return the least total loss of an exact cover by `sets`, or `room` if there is none below that."""
    holders = [0] * size  # for each node, the bit mask of the sets that hold it
    for number, (_, members) in enumerate(sets):
        for node in members:
            holders[node] |= 1 << number
    known: dict[tuple[int, ...], tuple[int, int]] = {}  # nodes -> the answer, and the room that it was for
    Search = Generator[tuple[list[int], int, int], int, int]

    def search(left: list[int], usable: int, room: int) -> Search:
        """`usable` has every set inside `left` whose loss is below `room`. To yield is to recurse."""
        usable &= (1 << bisect_left(sets, (room, []))) - 1
        if not all(holders[node] & usable for node in left):
            return room
        spent = 0
        for part in _independent_parts(left, usable, holders):
            best, tried = known.get(key := tuple(part), (0, 0))
            if best == tried < room - spent:  # all that is known is that nothing lies below `tried`
                best = tried = room - spent
                choices = min((holders[node] & usable for node in part), key=int.bit_count)
                while choices:
                    loss, members = sets[(choices & -choices).bit_length() - 1]
                    choices &= choices - 1
                    if loss >= best:
                        break
                    clashing, taken = reduce(or_, [holders[node] for node in members]), set(members)
                    rest = [node for node in part if node not in taken]
                    best = loss + (yield rest, usable & ~clashing, best - loss)
                known[key] = best, tried
                read.at_most(len(known), MAX_COVER_STATES, "states in the search for covers")
            spent += best
            if spent >= room:
                return room
        return spent

    stack = [search(list(range(size)), (1 << len(sets)) - 1, room)]
    answer: Any = None
    while stack:
        try:
            stack.append(search(*stack[-1].send(answer)))
            answer = None
        except StopIteration as finished:
            stack.pop()
            answer = finished.value
    return int(answer)


def _independent_parts(nodes: list[int], usable: int, holders: list[int]) -> list[list[int]]:
    """Split the nodes so that no usable set meets two parts, smallest first."""
    parts = []
    while nodes:
        reach, before = holders[nodes[0]] & usable, 0
        while reach != before:
            before = reach
            for node in nodes:
                if holders[node] & reach:
                    reach |= holders[node] & usable
        parts.append([node for node in nodes if holders[node] & reach])
        nodes = [node for node in nodes if not holders[node] & reach]
    return sorted(parts, key=len)
