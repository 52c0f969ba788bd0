"""Kernels that evaluate sets, and look for gainful ones by tabu search. They only suggest."""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.columns.model import Tables
from exactcd.solvers.graph import Array


@kernel
def shares(tables: Tables, own: Array, offsets: Array, members: Array) -> Array:
    """Return each member's half of the pairs that it is in. A set's shares sum to its value."""
    start, head, _, pull, volume = tables
    inside, share = np.full(len(own), -1), np.zeros(len(members))
    for k in range(len(offsets) - 1):
        for place in range(offsets[k], offsets[k + 1]):
            inside[members[place]] = k
        for place in range(offsets[k], offsets[k + 1]):
            i, attach = members[place], 0
            for arc in range(start[i], start[i + 1]):
                attach += pull[arc] * (inside[head[arc]] == k)
            share[place] = attach / 2 + own[i]
        for l in range(volume.shape[1]):
            total = 0
            for place in range(offsets[k], offsets[k + 1]):
                total += volume[members[place], l]
            for place in range(offsets[k], offsets[k + 1]):
                share[place] -= total * volume[members[place], l]
    return share


@kernel
def search(
    tables: Tables, alone: Array, offsets: Array, members: Array, steps: int, least: int, seed: int
) -> tuple[Array, Array]:
    """From each set, keep flipping the best node that is not tabu; return the best sets above `least`."""
    np.random.seed(seed)
    start, head, _, pull, volume = tables
    size, width = volume.shape
    base = alone.copy()
    for i in range(size):
        for l in range(width):
            base[i] -= volume[i, l] ** 2
    # The nodes in or next to the set are packed into the first `count` slots, so that the scan is short.
    slot, node = np.full(size, -1), np.empty(size, np.int64)
    worth, sign, until = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    mass, total, score = (
        np.empty((width, size), np.int64),
        np.empty(width, np.int64),
        np.empty(size, np.int64),
    )
    flips = np.empty(size + 20 * steps, np.int64)
    found_offsets, found = [0], [0][:0]
    for k in range(len(offsets) - 1):
        given = offsets[k + 1] - offsets[k]
        count, value, inside, best, best_step, step = 0, 0, 0, least, -1, 0
        total[:] = 0
        while step < min(max(given, best_step) + steps, len(flips)):
            if step < given:
                i = members[offsets[k] + step]
            else:
                for s in range(count):
                    score[s] = worth[s]
                for l in range(width):
                    twice = 2 * total[l]
                    for s in range(count):
                        score[s] -= twice * mass[l, s]
                pick, top = -1, -(1 << 62)
                for s in range(count):
                    change = sign[s] * score[s]
                    if (
                        change > top
                        and (until[s] <= step or value + change > best)
                        and (inside > 1 or sign[s] > 0)
                    ):
                        pick, top = s, change
                if pick < 0:
                    break
                i = node[pick]
            for arc in range(start[i] - 1, start[i + 1]):
                j = head[arc] if arc >= start[i] else i
                if slot[j] < 0:
                    slot[j], node[count], worth[count], sign[count], until[count] = count, j, base[j], 1, 0
                    for l in range(width):
                        mass[l, count] = volume[j, l]
                    count += 1
                if j != i:
                    worth[slot[j]] += sign[slot[i]] * pull[arc]
            s, direction = slot[i], sign[slot[i]]
            value += direction * worth[s]
            for l in range(width):
                value -= direction * 2 * total[l] * volume[i, l]
                total[l] += direction * volume[i, l]
                worth[s] += direction * 2 * volume[i, l] ** 2  # a member does not repel itself
            sign[s], inside, flips[step] = -direction, inside + direction, s
            if step >= given:
                until[s] = step + 3 + int(np.random.random() * 8)
            step += 1
            if value > best and step >= given:
                best, best_step = value, step
        for undone in range(max(best_step, 0), step):
            sign[flips[undone]] *= -1
        for s in range(count):
            slot[node[s]] = -1
            if sign[s] < 0:
                found.append(node[s])
        if best_step >= 0:
            found_offsets.append(len(found))
    return np.array(found_offsets), np.array(found)


@kernel
def connected(tables: Tables, offsets: Array, members: Array) -> Array:
    """Return whether positive attractions connect each set."""
    start, head, _, pull, _ = tables
    waiting_in, queue = np.full(len(start), -1), np.empty(len(start), np.int64)
    result = np.empty(len(offsets) - 1, np.bool_)
    for k in range(len(result)):
        for place in range(offsets[k] + 1, offsets[k + 1]):
            waiting_in[members[place]] = k
        queue[0], front, count = members[offsets[k]], 0, 1
        while front < count:
            for arc in range(start[queue[front]], start[queue[front] + 1]):
                if pull[arc] > 0 and waiting_in[head[arc]] == k:
                    waiting_in[head[arc]], queue[count], count = -1, head[arc], count + 1
            front += 1
        result[k] = count == offsets[k + 1] - offsets[k]
    return result
