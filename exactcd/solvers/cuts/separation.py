"""Kernels that find rows which the relaxation violates. Every row is valid, however it was found."""

import heapq

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.graph import Array

LARGEST_SIDES = 14


@kernel
def paths(
    x: Array, start: Array, head: Array, matters: Array, least: float, seed: int
) -> tuple[Array, Array]:
    """For each pair that matters, find the most violated path along the given arcs; return (offsets, nodes).

    A pair that does not matter costs nothing, so its x is just set to the least that the paths allow.
    """
    np.random.seed(seed)
    size = len(x)
    offsets, nodes = [0], [0][:0]
    distance, before, apartness = np.empty(size), np.empty(size, np.int64), np.empty(size)
    # Only arcs that are partly kept can lie on a violated path. Each costs a little, so that short paths win.
    kept_at, kept, length, count = np.zeros(size + 1, np.int64), np.empty_like(head), np.empty(len(head)), 0
    for i in range(size):
        for arc in range(start[i], start[i + 1]):
            if x[i, head[arc]] > least:
                kept[count], length[count], count = head[arc], 1 - x[i, head[arc]], count + 1
        kept_at[i + 1] = count
    toll = least * (0.5 + np.random.random(2 * count + 1))
    for source in range(size - 1):
        distance[:] = 1.0
        distance[source], apartness[source], shift = 0.0, 0.0, int(np.random.random() * count)
        heap = [(0.0, source)]
        while heap:
            reached, i = heapq.heappop(heap)
            if reached > distance[i]:
                continue
            for arc in range(kept_at[i], kept_at[i + 1]):
                j, further = kept[arc], reached + length[arc] + toll[arc + shift]
                if further < distance[j]:
                    distance[j], before[j], apartness[j] = further, i, apartness[i] + length[arc]
                    heapq.heappush(heap, (further, j))
        for end in range(source + 1, size):
            implied = 1 - apartness[end] if distance[end] < 1 else 0.0
            if not matters[source, end]:
                x[source, end] = x[end, source] = implied
            elif implied > x[source, end] + least and before[end] != source:
                i = end
                while i != source:
                    nodes.append(i)
                    i = before[i]
                nodes.append(source)
                offsets.append(len(nodes))
    return np.array(offsets), np.array(nodes)


@kernel
def sides(x: Array, tries: int, least: float, seed: int) -> tuple[Array, Array, Array]:
    """From random pairs in doubt, look for violated sides by a short tabu search; return their `Rows`."""
    np.random.seed(seed)
    size = len(x)
    offsets, nodes, shapes = [0], [0][:0], [0][:0]
    doubtful = np.flatnonzero(np.abs(x.ravel() - 0.5) < 0.45)
    side, best, pull, until = (
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(size),
        np.empty(size, np.int64),
    )
    for _ in range(min(tries, len(doubtful))):
        pair = doubtful[int(np.random.random() * len(doubtful))]
        side[:], until[:], best[:] = 0, 0, 0
        for k in range(size):
            pull[k] = 0.02 * (np.random.random() - 0.5)
        noise = pull.copy()
        # side is +1 in S and -1 in T, and pull[k] is Σ side[j] x[k, j]. Each node of S costs 1.
        excess, members, top = 0.0, 0, 0.0
        for step in range(2 * LARGEST_SIDES if np.random.random() < 0.3 else 9):
            pick, new_side, gain = (pair // size, 1, 0.0) if step == 0 else (pair % size, -1, 0.0)
            if step > 1:
                pick, gain = -1, -np.inf
                for k in range(size):
                    if until[k] > step:
                        continue
                    if side[k]:
                        choice, change = 0, side[k] * pull[k] + (side[k] > 0)
                    elif members == LARGEST_SIDES or abs(pull[k]) < 0.05:
                        continue
                    else:
                        choice, change = (-1, pull[k]) if pull[k] > 0 else (1, -pull[k] - 1)
                    if change > gain:
                        pick, new_side, gain = k, choice, change
                if pick < 0:
                    break
            move = new_side - side[pick]
            excess -= move * (pull[pick] - noise[pick]) + (new_side > 0) - (side[pick] > 0)
            members += 1 if new_side else -1
            side[pick], until[pick] = new_side, step + 5
            for k in range(size):
                pull[k] += move * x[pick, k]
            pull[pick] -= move * x[pick, pick]
            if excess > least and excess / np.sqrt(members * (members - 1) / 2) > top:
                top = excess / np.sqrt(members * (members - 1) / 2)
                for k in range(size):
                    best[k] = side[k]
        if top > 0:
            for wanted in (1, -1):
                for k in range(size):
                    if best[k] == wanted:
                        nodes.append(k)
                if wanted > 0:
                    shapes.append(len(nodes) - offsets[-1])
            offsets.append(len(nodes))
    return np.array(offsets), np.array(nodes), np.array(shapes)


@kernel
def cliques(x: Array, fewest: Array, tries: int, least: float, seed: int) -> tuple[Array, Array]:
    """Greedily grow sets whose pairs are together less than fewest[their size]; return (offsets, nodes)."""
    np.random.seed(seed)
    size = len(x)
    offsets, nodes, members = [0], [0][:0], np.empty(len(fewest), np.int64)
    for _ in range(tries):
        cost, together, best, top = 0.05 * np.random.random(size), 0.0, 0, 0.0
        for count in range(1, min(len(fewest), size + 1)):
            pick = members[count - 1] = np.argmin(cost)
            for k in range(count - 1):
                together += x[pick, members[k]]
            for k in range(size):
                cost[k] += x[pick, k]
            cost[pick] = np.inf
            if fewest[count] - together > least and (fewest[count] - together) / count > top:
                best, top = count, (fewest[count] - together) / count
        if best:
            for k in range(best):
                nodes.append(members[k])
            offsets.append(len(nodes))
    return np.array(offsets), np.array(nodes)
