"""Kernels of the minimum-cut pricer, which grows a set from each root under a tangent bound.

For any tangent T, -vol² <= T² - 2 T vol. What remains is linear, and for any split of each attraction
between its ends it is at most the sum of the nodes' positive *loads*. The bound is computed in int64 from
the tangent and the split; floats only choose the tangent and the node to branch on.
"""

from typing import NamedTuple

import numpy as np

from exactcd.core.jit import inner_kernel, kernel
from exactcd.solvers.columns.model import Tables
from exactcd.solvers.graph import Array

FREE, INSIDE, OUTSIDE, LIVE = range(4)
GAINFUL, LISTED, LEFT, TOKENS = range(4)
BOUNDED, EXHAUSTED, FIXED = -1, -2, -3  # tokens of the certificate's trees

TANGENT_STEP = 1 << 10
"""Tangents are multiples of this, which costs the bound next to nothing."""

Found = tuple[int, Array, Array]
"""(steps, a row of zeros and then each record's kind, subtree and end in the contents, the contents)"""


class Work(NamedTuple):
    """The search's state. An undecided node is *live* if the set can reach it through undecided nodes."""

    state: Array
    trail: Array  # the decided nodes, in order
    live: Array
    held: Array  # for each arc, its tail's share of a positive attraction
    load: Array
    total: Array  # the set's volumes
    tangent: Array
    rank: Array  # -1 unless live
    queue: Array
    # The relaxation mixes some completions: their members, volumes, linear worth, and amounts.
    holds: Array
    bulk: Array
    worth: Array
    mix: Array
    share: Array


@inner_kernel
def _survey(tables: Tables, alone: Array, work: Work, decided: int) -> tuple[int, int, int]:
    """Mark the live nodes and set their loads at tangent 0; return (the set's gain, nodes, arcs)."""
    start, head, _, pull, volume = tables
    state, trail, live, held, load, total = work[:6]
    twice, count, arcs = 0, 0, 0
    for l in range(len(total)):
        total[l] = work.tangent[l] = 0
    for k in range(decided):
        i = trail[k]
        if state[i] == INSIDE:
            twice += 2 * alone[i]
            for l in range(len(total)):
                total[l] += volume[i, l]
            for arc in range(start[i], start[i + 1]):
                j = head[arc]
                if state[j] == INSIDE:
                    twice += pull[arc]
                elif state[j] == FREE and pull[arc] > 0:
                    state[j], live[count], count = LIVE, j, count + 1
    k = 0
    while k < count:
        i, k = live[k], k + 1
        amount = alone[i]
        for l in range(len(total)):
            amount -= 2 * total[l] * volume[i, l]
        for arc in range(start[i], start[i + 1]):
            j = head[arc]
            if state[j] == FREE and pull[arc] > 0:
                state[j], live[count], count = LIVE, j, count + 1
            amount += held[arc] * (state[j] == LIVE) + pull[arc] * (state[j] == INSIDE)
        load[i], arcs = amount, arcs + start[i + 1] - start[i]
    gain = twice // 2
    for l in range(len(total)):
        gain -= total[l] ** 2
    return gain, count, arcs


@inner_kernel
def _level(tables: Tables, work: Work, count: int, enough: int) -> int:
    """Shift shares from positive loads to negative ones; return the sum of the positive loads.

    If that is more than `enough`, so is the load of the live nodes left with rank == len(rank).
    """
    start, head, reverse, _, _ = tables
    live, held, load, rank, queue = work.live, work.held, work.load, work.rank, work.queue
    unreached = len(rank)
    while True:
        reached, surplus = 0, 0
        for k in range(count):
            i = live[k]
            short = load[i] < 0
            rank[i], queue[reached] = reached if short else unreached, i
            reached, surplus = reached + short, surplus + max(load[i], 0)
        if surplus <= enough:
            return surplus
        # Search back from the negative loads; a node that is not reached is stuck with its load.
        sinks, front, stuck = reached, 0, surplus
        while front < reached < count:
            j, front = queue[front], front + 1
            for arc in range(start[j], start[j + 1]):
                i = head[arc]
                if (rank[i] == unreached) & (held[reverse[arc]] > 0):
                    rank[i], queue[reached], reached, stuck = reached, i, reached + 1, stuck - load[i]
        if stuck == surplus or stuck - enough > (surplus - enough) >> 3:
            return surplus
        for k in range(reached - 1, sinks - 1, -1):
            i = queue[k]
            amount = load[i]
            # First fill what the neighbours lack, then pass the rest on towards the negative loads.
            for fill_only in (True, False):
                for arc in range(start[i], start[i + 1] if amount > 0 else 0):
                    j = head[arc]
                    moved = min(amount, held[arc], max(-load[j], 0) if fill_only else amount)
                    moved *= (rank[j] >= 0) & (rank[j] < k)
                    held[arc], load[j], amount = held[arc] - moved, load[j] + moved, amount - moved
                    held[reverse[arc]] += moved
            load[i] = amount


@inner_kernel
def _blend(worth: Array, bulk: Array, mix: Array, atoms: int, mean: Array) -> float:
    """Improve the mixture of the sets met so far; set its mean volume, and return its relaxed gain."""
    width = len(mean)
    for l in range(width):
        mean[l] = 0.0
        for a in range(atoms):
            mean[l] += mix[a] * bulk[a, l]
    for _ in range(6 * atoms):
        up, down, high, low = 0, 0, -np.inf, np.inf
        for a in range(atoms):
            slope = worth[a]
            for l in range(width):
                slope -= 2 * mean[l] * bulk[a, l]
            if slope > high:
                up, high = a, slope
            if slope < low and mix[a] > 0:
                down, low = a, slope
        if high - low < 1e4:
            break
        curve = 1.0
        for l in range(width):
            curve += 2 * (bulk[up, l] - bulk[down, l]) ** 2
        step = min(mix[down], (high - low) / curve)
        mix[up], mix[down] = mix[up] + step, mix[down] - step
        for l in range(width):
            mean[l] += step * (bulk[up, l] - bulk[down, l])
    relaxed = 0.0
    for a in range(atoms):
        relaxed += mix[a] * worth[a]
    for l in range(width):
        relaxed -= mean[l] ** 2
    return relaxed


@inner_kernel
def _repulsion(tables: Tables, work: Work, count: int, atom: int) -> int:
    """Return the negative attractions inside a completion, which the bound leaves out."""
    twice = 0
    for i in work.live[:count]:
        for arc in range(tables.start[i], tables.start[i + 1] if work.holds[atom, i] else 0):
            j = tables.head[arc]
            twice += min(tables.pull[arc], 0) * (work.state[j] == LIVE) * work.holds[atom, j]
    return twice // 2


@inner_kernel
def _tighten(
    tables: Tables, work: Work, gain: int, count: int, wanted: Array, threshold: int, tolerance: int
) -> tuple[int, int, bool]:
    """Try tangents, from `wanted` on, until the bound is at most `threshold` or plainly cannot get there.

    Returns (the bound, the completions met, whether the last of them gains over `tolerance`).
    """
    live, load, tangent, holds, bulk, worth = (
        work.live,
        work.load,
        work.tangent,
        work.holds,
        work.bulk,
        work.worth,
    )
    volume, bound = tables.volume, gain
    work.mix[:] = 0.0
    work.mix[0] = 1.0  # completion 0 adds nothing
    for atom in range(1, len(worth)):
        bound = gain
        for l in range(len(tangent)):
            change = int(wanted[l] / TANGENT_STEP + 0.5) * TANGENT_STEP - tangent[l]
            tangent[l] += change
            bound += tangent[l] ** 2
            for k in range(count):
                load[live[k]] -= 2 * change * volume[live[k], l]
        bound += _level(tables, work, count, threshold - bound)
        if bound <= threshold:
            return bound, atom, False
        value = 0
        for k in range(count):
            holds[atom, live[k]] = work.rank[live[k]] == len(work.rank)
            value += load[live[k]] * holds[atom, live[k]]
        reached = gain
        for l in range(len(tangent)):
            size = 0
            for k in range(count):
                size += volume[live[k], l] * holds[atom, live[k]]
            bulk[atom, l], value, reached = size, value + 2 * tangent[l] * size, reached - size * size
        worth[atom] = value
        if (
            reached + value > tolerance
            and reached + value + _repulsion(tables, work, count, atom) > tolerance
        ):
            return bound, atom + 1, True
        if gain + _blend(worth, bulk, work.mix, atom + 1, wanted) > threshold:
            return bound, atom + 1, False
    return bound, len(worth), False


@inner_kernel
def _choose(tables: Tables, work: Work, count: int, atoms: int) -> int:
    """Return the live node to branch on: one in doubt, and heavily tied to others in doubt. -1 if none."""
    start, head, _, pull, _ = tables
    state, live, share = work.state, work.live, work.share
    for k in range(count):
        share[live[k]] = 0.0
        for atom in range(1, atoms):
            share[live[k]] += work.mix[atom] * work.holds[atom, live[k]]
    pick, top = -1, -1.0
    for k in range(count):
        i, ties = live[k], 0.0
        if state[i] == LIVE:
            for arc in range(start[i], start[i + 1]):
                j = head[arc]
                doubt = (state[j] == LIVE) * (1.0 + 4.0 * ((share[j] > 0) & (share[j] < 0.999)))
                ties += max(pull[arc], 0) * (doubt - 0.3 * (state[j] == OUTSIDE))
                # The bound ignores a negative pair of live nodes until one of them is decided.
                ties -= 20.0 * min(pull[arc], 0) * (state[j] == LIVE) * share[i] * share[j]
            merit = (max(ties, 0.0) + 1.0) * (0.2 + min(share[i], 1 - share[i]))
            if merit > top:
                pick, top = i, merit
    return pick


@kernel
def _prepare(tables: Tables) -> Work:
    size, width = tables.volume.shape
    held = np.empty_like(tables.pull)
    for arc in range(len(held)):
        held[arc] = (max(tables.pull[arc], 0) + (arc < tables.reverse[arc])) // 2
    nodes, sums, atoms = np.zeros((4, size + 1), np.int64), np.zeros((2, width), np.int64), 7 + 4 * width
    state, rank, holds = np.empty(size, np.int8), np.full(size, -1), np.zeros((atoms, size), np.bool_)
    bulk, worth, mix, share = np.zeros((atoms, width)), np.zeros(atoms), np.zeros(atoms), np.zeros(size)
    trail, live, load, queue = nodes[0], nodes[1], nodes[2], nodes[3]
    return Work(state, trail, live, held, load, sums[0], sums[1], rank, queue, holds, bulk, worth, mix, share)


@kernel
def search(
    tables: Tables,
    alone: Array,
    order: Array,
    prefix_at: Array,
    prefixes: Array,
    threshold: int,
    tolerance: int,
    visits: int,
    with_tokens: bool,
    stop: Array,
) -> Found:
    """Search some subtrees, each given as its root's rank in `order` and the decisions below that root.

    A root's tree covers the sets that hold it and no earlier node. The records are: each set above
    `threshold` (LISTED); a set that gains over `tolerance`, which ends its subtree (GAINFUL); after `visits`
    tree nodes, the subtrees still to search, in preorder (LEFT); and the certificate's tokens (TOKENS).
    """
    size, width = tables.volume.shape
    work, steps = _prepare(tables), 0
    state, trail, live = work[:3]
    branches, tangents = np.empty(size + 1, np.int64), np.zeros((size + 2, width))
    records, contents = [(0, 0, 0)], [0][:0]
    for owner in range(len(prefix_at) - 1):
        root, decided, depth, tokens = prefixes[prefix_at[owner]], 1, 0, [0][:0]
        for k in range(size):
            state[order[k]] = OUTSIDE if k < root else FREE
        trail[0], state[order[root]] = order[root], INSIDE
        for decision in prefixes[prefix_at[owner] + 1 : prefix_at[owner + 1]]:
            trail[decided], decided = max(decision, ~decision), decided + 1
            state[trail[decided - 1]] = INSIDE if decision >= 0 else OUTSIDE
        for visit in range(visits + 1):
            if visit == visits or stop[0]:
                for level in range(depth + 1, 0, -1):
                    if level > depth or state[trail[branches[level]]] == INSIDE:
                        contents.append(root)
                        for k in range(1, decided if level > depth else branches[level] + 1):
                            inside = state[trail[k]] == INSIDE and (level > depth or k < branches[level])
                            contents.append(trail[k] if inside else ~trail[k])
                        records.append((LEFT, owner, len(contents)))
                break
            gain, count, arcs = _survey(tables, alone, work, decided)
            bound, atoms, completed, wanted = gain, 0, False, tangents[depth + 1]
            if count and gain <= tolerance:
                for l in range(width):
                    wanted[l] = tangents[depth, l]
                bound, atoms, completed = _tighten(tables, work, gain, count, wanted, threshold, tolerance)
            steps += 20 + arcs * (2 + atoms)
            gainful = completed or gain > tolerance
            if gainful or (bound > threshold and not count):
                for k in range(decided):
                    if state[trail[k]] == INSIDE:
                        contents.append(trail[k])
                for k in range(count * completed):
                    if work.holds[atoms - 1, live[k]]:
                        contents.append(live[k])
                records.append((GAINFUL if gainful else LISTED, owner, len(contents)))
            before, pick = decided, -1
            if bound > threshold and not gainful:
                for k in range(count):
                    if bound + work.load[live[k]] <= threshold:
                        state[live[k]], trail[decided], decided = OUTSIDE, live[k], decided + 1
                pick = _choose(tables, work, count, atoms)
            for k in range(count):
                work.rank[live[k]] = -1
                if state[live[k]] == LIVE:
                    state[live[k]] = FREE
            if gainful:
                break
            if with_tokens:
                if decided > before or (count and bound <= threshold):
                    tokens.append(FIXED if decided > before else BOUNDED)
                    for l in range(width):
                        tokens.append(work.tangent[l])
                for k in range(before - 1, decided if decided > before else 0):
                    tokens.append(trail[k] if k >= before else decided - before)
                if pick >= 0 or not count:
                    tokens.append(pick if count else EXHAUSTED)
            if pick >= 0:
                depth += 1
                branches[depth], state[pick], trail[decided], decided = decided, INSIDE, pick, decided + 1
            elif decided == before:
                while depth and state[trail[branches[depth]]] == OUTSIDE:
                    depth -= 1
                if not depth:
                    break
                while decided > branches[depth] + 1:
                    decided -= 1
                    state[trail[decided]] = FREE
                state[trail[decided - 1]] = OUTSIDE
        if with_tokens:
            for token in tokens:
                contents.append(token)
            records.append((TOKENS, owner, len(contents)))
    return steps, np.array(records), np.array(contents)
