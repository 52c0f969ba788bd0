"""Kernels of the heuristic: Leiden's moves (Traag, Waltman and van Eck, 2019), perturbed and repeated.

All in floats, since they only suggest. Node i and a set C are worth attraction(i, C) - probe[i] @ mass[C].
"""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.graph import Array

Graph = tuple[Array, Array, Array, Array, Array]  # start, head, pull, mass, probe

NOISE = 1e-10
"""A move must gain this much of the mean attraction, or rounding errors could make moves cycle."""


@kernel
def _shuffled(size: int) -> Array:
    order = np.empty(size, np.int64)
    for k in range(size):
        other = int(np.random.random() * (k + 1))
        order[k] = order[other]
        order[other] = k
    return order


@kernel
def _totals(mass: Array, label: Array, slots: int) -> Array:
    total = np.zeros((slots, mass.shape[1]))
    for i in range(len(label)):
        for l in range(mass.shape[1]):
            total[label[i], l] += mass[i, l]
    return total


@kernel
def _move_nodes(graph: Graph, label: Array, limit: int) -> None:
    """Move single nodes while that gains. A positive `limit` keeps the labels below it."""
    start, head, pull, mass, probe = graph
    size, width = mass.shape
    slots = max(size, limit) + 1
    total, members = _totals(mass, label, slots), np.zeros(slots, np.int64)
    for i in range(size):
        members[label[i]] += 1
    empty, empties = np.empty(slots, np.int64), 0
    for c in range(slots):
        if not members[c]:
            empty[empties], empties = c, empties + 1
    attach, seen, near = np.zeros(slots), np.full(slots, -1), np.empty(slots, np.int64)
    queue, queued, front, waiting = _shuffled(size), np.ones(size, np.bool_), 0, size
    for visit in range(100 * size):
        if not waiting:
            break
        i, front, waiting = queue[front], (front + 1 if front + 1 < size else 0), waiting - 1
        own, count, queued[i] = label[i], 1, False
        near[0], attach[own], seen[own] = own, NOISE, visit
        for c in range(limit):
            if c != own:
                near[count], attach[c], seen[c], count = c, 0.0, visit, count + 1
        for arc in range(start[i], start[i + 1]):
            c = label[head[arc]]
            if seen[c] != visit:
                near[count], attach[c], seen[c], count = c, 0.0, visit, count + 1
            attach[c] += pull[arc]
        for l in range(width):
            total[own, l] -= mass[i, l]
        best, top = own, -np.inf
        for k in range(count):
            worth = attach[near[k]]
            for l in range(width):
                worth -= probe[i, l] * total[near[k], l]
            if worth > top:
                best, top = near[k], worth
        if top < 0 and members[own] > 1 and not limit:
            best, empties = empty[empties - 1], empties - 1
        for l in range(width):
            total[best, l] += mass[i, l]
        if best != own:
            label[i] = best
            members[own] -= 1
            members[best] += 1
            if not members[own] and not limit:
                empty[empties], empties = own, empties + 1
            for arc in range(start[i], start[i + 1]):
                j = head[arc]
                if not queued[j] and (label[j] != best or pull[arc] < 0):
                    queue[(front + waiting) % size], queued[j], waiting = j, True, waiting + 1


@kernel
def _renumber(label: Array) -> int:
    number, count = np.full(label.max() + 1, -1), 0
    for i in range(len(label)):
        if number[label[i]] < 0:
            number[label[i]], count = count, count + 1
        label[i] = number[label[i]]
    return count


@kernel
def _refine(graph: Graph, label: Array) -> Array:
    """Grow small groups inside each community; the next level moves them whole."""
    start, head, pull, mass, probe = graph
    size, width = mass.shape
    group, alone, total = np.arange(size), np.ones(size, np.bool_), mass.copy()
    attach, seen, near = np.zeros(size), np.full(size, -1), np.empty(size, np.int64)
    for i in _shuffled(size):
        if not alone[i]:
            continue
        count = 0
        for arc in range(start[i], start[i + 1]):
            if label[head[arc]] == label[i]:
                c = group[head[arc]]
                if seen[c] != i:
                    near[count], attach[c], seen[c], count = c, 0.0, i, count + 1
                attach[c] += pull[arc]
        best, top = -1, 0.0
        for k in range(count):
            worth = attach[near[k]]
            for l in range(width):
                worth -= probe[i, l] * total[near[k], l]
            worth *= 0.5 + np.random.random()
            if worth > top:
                best, top = near[k], worth
        if best >= 0:
            group[i], alone[i], alone[best] = best, False, False
            for l in range(width):
                total[best, l] += mass[i, l]
    return group


@kernel
def _aggregate(graph: Graph, group: Array, count: int) -> Graph:
    start, head, pull, mass, probe = graph
    first, following = np.full(count, -1), np.empty(len(group), np.int64)
    for i in range(len(group)):
        following[i], first[group[i]] = first[group[i]], i
    new_start, new_head, new_pull = np.zeros(count + 1, np.int64), np.empty_like(head), np.empty_like(pull)
    place, filled = np.full(count, -1), 0
    for c in range(count):
        i = first[c]
        while i >= 0:
            for arc in range(start[i], start[i + 1]):
                other = group[head[arc]]
                if other != c:
                    if place[other] < new_start[c]:
                        place[other], new_head[filled], new_pull[filled] = filled, other, 0.0
                        filled += 1
                    new_pull[place[other]] += pull[arc]
            i = following[i]
        new_start[c + 1] = filled
    return (
        new_start,
        new_head[:filled],
        new_pull[:filled],
        _totals(mass, group, count),
        _totals(probe, group, count),
    )


@kernel
def _climb(graph: Graph, label: Array, limit: int) -> float:
    """Run one pass over all levels, and return the partition's worth up to a constant."""
    _renumber(label)
    level, coarse, home = graph, label.copy(), np.arange(len(label))
    while True:
        _move_nodes(level, coarse, limit)
        _renumber(coarse)
        group = _refine(level, coarse)
        count = _renumber(group)
        if count == len(group):
            break
        level, finer, coarse = _aggregate(level, group, count), coarse, np.empty(count, np.int64)
        for i in range(len(group)):
            coarse[group[i]] = finer[i]
        for i in range(len(home)):
            home[i] = group[home[i]]
    start, head, pull, mass, probe = graph
    for i in range(len(label)):
        label[i] = coarse[home[i]]
    total, worth = _totals(mass, label, len(coarse)), 0.0
    for i in range(len(label)):
        for arc in range(start[i], start[i + 1]):
            worth += pull[arc] * (label[head[arc]] == label[i])
        for l in range(mass.shape[1]):
            worth -= probe[i, l] * total[label[i], l]
    return worth


@kernel
def _perturb(graph: Graph, label: Array, limit: int) -> None:
    """Around a random node, dissolve the communities, or make a ball into one."""
    start, head = graph[0], graph[1]
    size = len(label)
    communities = _renumber(label)
    ball, reached = np.empty(size, np.int64), np.zeros(size, np.bool_)
    ball[0], count, front = int(np.random.random() * size), 1, 0
    reached[ball[0]] = True
    wanted = 2 + int(np.random.random() * 2 * size / communities)
    while front < count < wanted:
        for arc in range(start[ball[front]], start[ball[front] + 1]):
            if not reached[head[arc]] and count < wanted and graph[2][arc] > 0:
                ball[count], reached[head[arc]], count = head[arc], True, count + 1
        front += 1
    kind = np.random.random()
    if kind < 0.5:
        target = int(np.random.random() * limit) if limit else communities
        for k in range(count):
            label[ball[k]] = target
        return
    touched = np.zeros(communities, np.bool_)
    for k in range(count):
        touched[label[ball[k]]] = True
    for i in range(size):
        if touched[label[i]]:
            label[i] = int(np.random.random() * limit) if limit else communities + i


@kernel
def search(graph: Graph, best: Array, limit: int, patience: int, seed: int, stop: Array) -> None:
    """Improve `best` in place until `patience` perturbations in a row have failed."""
    np.random.seed(seed)
    top = _climb(graph, best, limit)
    current, worth, failures = best.copy(), top, 0
    while failures < patience and not stop[0]:
        trial = current.copy()
        _perturb(graph, trial, limit)
        reached = _climb(graph, trial, limit)
        for _ in range(3):
            if abs(reached - worth) < 1e-7 or stop[0]:
                break
            before, reached = reached, _climb(graph, trial, limit)
            if reached < before + 1e-7:
                break
        failures += 1
        # Accepting a small loss lets the search cross between nearly equal optima.
        if reached > worth + 0.15 * np.log(np.random.random() + 1e-300):
            current, worth = trial, reached
        if reached > top + 1e-7:
            top, failures = reached, 0
            for i in range(len(best)):
                best[i] = trial[i]
