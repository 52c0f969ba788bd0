"""The kernel that lists the exact covers of least loss. It proves, so it uses int64 alone.

`columns.covers` searches a short list in Python integers. Here the list is long and the duals are loose, so
each step tightens them: a node takes the least share that any of its sets' losses can spare.
"""

import numpy as np

from exactcd.core.jit import inner_kernel, kernel
from exactcd.solvers.graph import Array

MAX_COVERS = 2_000
MAX_STEPS = 2_000_000


@inner_kernel
def _tighten(offsets: Array, members: Array, rows: Array, budget: int, nodes: Array) -> tuple[int, int]:
    """Move loss out of the rows (set, loss) and out of the budget; return that loss, and the scarcest node.

    nodes[0] marks the covered nodes. The loss is past the budget if a node is in no set.
    """
    covered, holders, spare = nodes[0], nodes[1], nodes[2]
    for i in range(len(covered)):
        holders[i], spare[i] = 0, 0 if covered[i] else budget + 1
    for row in range(len(rows)):
        first, last = offsets[rows[row, 0]], offsets[rows[row, 0] + 1]
        share = rows[row, 1] // (last - first)
        for place in range(first, last):
            holders[members[place]] += 1
            spare[members[place]] = min(spare[members[place]], share)
    moved, scarcest = 0, -1
    for i in range(len(covered)):
        moved += spare[i]
        if moved > budget:
            return moved, scarcest
        if not covered[i] and (scarcest < 0 or holders[i] < holders[scarcest]):
            scarcest = i
    for row in range(len(rows) if moved else 0):
        for place in range(offsets[rows[row, 0]], offsets[rows[row, 0] + 1]):
            rows[row, 1] -= spare[members[place]]
    return moved, scarcest


@kernel
def search(
    size: int, offsets: Array, members: Array, losses: Array, budget: int, margin: int
) -> tuple[int, Array]:
    """Return a budget and all covers within it, each as its nodes' sets; or none, if that is too much work.

    The budget falls to `margin` above the least loss. Needs 0 <= losses <= budget < 2**61. Rising losses
    make it quicker.
    """
    nodes = np.zeros((3, size), np.int64)
    covered = nodes[0]  # one more than the number of the node's set
    found, found_loss, count = np.empty((MAX_COVERS, size), np.int32), np.empty(MAX_COVERS, np.int64), 0
    # Each level has its usable rows, the loss so far, the node to cover, and the next row to try.
    rows = np.empty((4 * len(losses) + 1, 2), np.int64)
    first, spent = np.zeros(size + 2, np.int64), np.zeros(size + 1, np.int64)
    wanted, tried = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64)
    for k in range(len(losses)):
        rows[k, 0], rows[k, 1] = k, losses[k]
    first[1], depth, fresh, steps = len(losses), 0, True, MAX_STEPS
    while depth >= 0:
        begin, end = first[depth], first[depth + 1]
        if fresh:
            steps -= 10 + end - begin
            moved, wanted[depth] = _tighten(offsets, members, rows[begin:end], budget - spent[depth], nodes)
            spent[depth] += moved
            tried[depth], fresh = begin, False
            if wanted[depth] < 0 and spent[depth] <= budget:
                if spent[depth] + margin < budget:
                    budget, kept = spent[depth] + margin, 0
                    for k in range(count):
                        if found_loss[k] <= budget:
                            found[kept], found_loss[kept], kept = found[k], found_loss[k], kept + 1
                    count = kept
                if count == MAX_COVERS:
                    return budget, found[:0]
                found[count], found_loss[count], count = covered, spent[depth], count + 1
        else:
            taken = rows[tried[depth] - 1, 0]
            for place in range(offsets[taken], offsets[taken + 1]):
                covered[members[place]] = 0
        if steps < 0:
            return budget, found[:0]
        row = tried[depth]
        while row < end and not fresh:
            taken, left = rows[row, 0], budget - spent[depth] - rows[row, 1]
            row += 1
            for place in range(offsets[taken], offsets[taken + 1] if left >= 0 else 0):
                fresh |= members[place] == wanted[depth]
        if not fresh:
            depth -= 1
            continue
        tried[depth] = row
        for place in range(offsets[taken], offsets[taken + 1]):
            covered[members[place]] = taken + 1
        if 2 * end - begin > len(rows):
            rows = np.concatenate((rows, rows))
        filled = end
        for other in range(begin, end):
            if rows[other, 1] <= left:
                place, last = offsets[rows[other, 0]], offsets[rows[other, 0] + 1]
                while place < last and not covered[members[place]]:
                    place += 1
                if place == last:
                    rows[filled, 0], rows[filled, 1], filled = rows[other, 0], rows[other, 1], filled + 1
        steps -= (end - begin) // 4
        depth += 1
        first[depth + 1], spent[depth] = filled, budget - left
    return budget, found[:count]
