"""Kernels that answer a question for each of many sets. All but `shares` are exact."""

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
def gains(tables: Tables, alone: Array, offsets: Array, members: Array) -> Array:
    """Return each set's rounded gain; `alone` is own - dual."""
    start, head, _, pull, volume = tables
    inside, result = np.full(len(alone), -1), np.empty(len(offsets) - 1, np.int64)
    for k in range(len(result)):
        gain = 0
        for place in range(offsets[k], offsets[k + 1]):
            i = members[place]
            gain += alone[i]
            for arc in range(start[i], start[i + 1]):
                gain += pull[arc] * (inside[head[arc]] == k)
            inside[i] = k
        for l in range(volume.shape[1]):
            total = 0
            for place in range(offsets[k], offsets[k + 1]):
                total += volume[members[place], l]
            gain -= total * total
        result[k] = gain
    return result


@kernel
def distinct(size: int, offsets: Array, members: Array) -> Array:
    """Return the numbers of the sets that equal no earlier one."""
    masks = np.zeros((len(offsets) - 1, size // 60 + 1), np.int64)
    slots, kept, count = np.full(2 * len(masks) + 1, -1), np.empty(len(masks), np.int64), 0
    for k in range(len(masks)):
        key = 0
        for place in range(offsets[k], offsets[k + 1]):
            masks[k, members[place] // 60] |= 1 << members[place] % 60
        for word in masks[k]:
            key = (key * 31 + word % 2147483647) % 2147483647
        slot = key * 48271 % 2147483647 % len(slots)
        while slots[slot] >= 0:
            same = True
            for word in range(masks.shape[1]):
                same &= masks[k, word] == masks[slots[slot], word]
            if same:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], kept[count], count = k, k, count + 1
    return kept[:count]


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
