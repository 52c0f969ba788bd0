"""The kernel that looks for gainful sets by tabu search. It only suggests."""

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.columns.model import Tables
from exactcd.solvers.graph import Array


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
