"""Kernels of the elimination pricer. They prove, so they use int64 alone, within the model's headroom.

Eliminating a node leaves a table with one entry for each choice of its remaining neighbours, its *scope*.
An entry lists *states*: ways to choose among the nodes eliminated into it. A state is a row
(value, two origins, volumes). The rest of a set matters to it only through its volume w >= 0, and takes
2 * volumes @ w from its value, so a state is dropped if for every such w another is as good. Choosing
nothing is always possible, so every list holds the empty state or one that is never worse.
"""

from typing import NamedTuple

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.graph import Array

VALUE, ORIGIN, PARTNER, VOLUME = range(4)
NOTHING = -1
FINISHED, OUT_OF_ROOM, STOPPED = range(3)

# `work` is cut into equal regions.
SO_FAR, FACTOR, PRODUCT, ENTRY, SPARE = range(5)
REGIONS = 5

COARSE = 27
"""Values lose this many bits, in the safe direction, before they are multiplied by volumes."""


class Plan(NamedTuple):
    """Bucket b eliminates node[b]. A mask has a bit for each scope node, and then one for that node."""

    node: Array
    scope_at: Array
    scope: Array
    link: Array  # the attraction between the bucket's node and each scope node
    child_at: Array
    child: Array
    child_bits: Array  # by bucket: which bits of its parent's mask make up its own
    table_at: Array
    volume: Array


class Store(NamedTuple):
    """Entry e has the states pool[entry_at[e]:entry_at[e + 1]]; `work` is scratch space."""

    entry_at: Array
    pool: Array
    origins: Array  # an origin below the number of nodes is that node; a later one joins two origins
    work: Array
    stop: Array


@kernel
def _extract(mask: int, bits: int) -> int:
    result, place = 0, 0
    while bits:
        result |= ((mask & bits & -bits) != 0) << place
        bits, place = bits & (bits - 1), place + 1
    return result


@kernel
def _push_on_hull(
    work: Array, first: int, top: int, value: int, origin: int, partner: int, volume: int
) -> int:
    """Append a state whose one volume is no less than any in work[first:top]; return the new top."""
    if top > first and value <= work[top - 1, VALUE]:
        return top
    if top > first and volume == work[top - 1, VOLUME]:
        top -= 1
    while top > first + 1:
        rise = ((work[top - 1, VALUE] - work[top - 2, VALUE]) >> COARSE) + 1
        next_rise = (value - work[top - 1, VALUE]) >> COARSE
        if rise * (volume - work[top - 1, VOLUME]) > next_rise * (
            work[top - 1, VOLUME] - work[top - 2, VOLUME]
        ):
            break
        top -= 1
    work[top, VALUE], work[top, ORIGIN], work[top, PARTNER], work[top, VOLUME] = (
        value,
        origin,
        partner,
        volume,
    )
    return top + 1


@kernel
def _beats(work: Array, strong: int, weak: int) -> bool:
    """Whether, for every w, `strong` or else the empty state is as good as `weak`."""
    if work[strong, VALUE] < work[weak, VALUE]:
        return False
    for l in range(VOLUME, work.shape[1]):
        # Where `strong` is larger, a fraction of it must still be worth as much as `weak`.
        if work[strong, l] > work[weak, l]:
            scaled = (work[strong, VALUE] >> COARSE) * work[weak, l]
            if scaled < ((work[weak, VALUE] >> COARSE) + 1) * work[strong, l]:
                return False
    return True


@kernel
def _copy(target: Array, to: int, source: Array, row: int) -> None:
    for l in range(target.shape[1]):
        target[to, l] = source[row, l]


@kernel
def _absorb(work: Array, first: int, top: int, source: int, source_top: int, shift: int) -> int:
    """Add to work[first:top] the states work[source:source_top], each joined with the state work[shift].

    Returns the new top, or -1 if the region is too small.
    """
    room = len(work) // REGIONS
    if top - first + source_top - source >= room:
        return -1
    base, origin = work[shift, VALUE], work[shift, ORIGIN]
    if work.shape[1] == VOLUME + 1:
        # With one volume the lists are upper hulls in order of volume, and merge in linear time.
        own = work[shift, VOLUME]
        waiting = end = (SPARE + 1) * room
        while top > first and work[top - 1, VOLUME] > own:
            top, waiting = top - 1, waiting - 1
            _copy(work, waiting, work, top)
        while source < source_top or waiting < end:
            if waiting == end or (source < source_top and own + work[source, VOLUME] < work[waiting, VOLUME]):
                value = base + work[source, VALUE] - 2 * own * work[source, VOLUME]
                top = _push_on_hull(
                    work, first, top, value, origin, work[source, ORIGIN], own + work[source, VOLUME]
                )
                source += 1
            else:
                value, volume = work[waiting, VALUE], work[waiting, VOLUME]
                top = _push_on_hull(
                    work, first, top, value, work[waiting, ORIGIN], work[waiting, PARTNER], volume
                )
                waiting += 1
        return top
    new = SPARE * room
    for row in range(source, source_top):
        work[new, VALUE], work[new, ORIGIN], work[new, PARTNER] = (
            base + work[row, VALUE],
            origin,
            work[row, ORIGIN],
        )
        for l in range(VOLUME, work.shape[1]):
            work[new, VALUE] -= 2 * work[shift, l] * work[row, l]
            work[new, l] = work[shift, l] + work[row, l]
        beaten, kept = work[new, VALUE] <= 0, top
        while kept > first and not beaten:
            kept -= 1
            beaten = _beats(work, kept, new)
        if not beaten:
            for kept in range(top - 1, first - 1, -1):
                if _beats(work, new, kept):
                    top -= 1
                    _copy(work, kept, work, top)
            _copy(work, top, work, new)
            top += 1
    return top


@kernel
def _settle(work: Array, source: int, source_top: int, origins: Array, used: Array) -> int:
    """Move a list into SO_FAR, giving each state one origin; return its length, or -1 if out of room."""
    if source_top < 0 or used[0] + source_top - source > len(origins):
        return -1
    for row in range(source, source_top):
        one, other = work[row, ORIGIN], work[row, PARTNER]
        _copy(work, row - source, work, row)
        work[row - source, ORIGIN], work[row - source, PARTNER] = max(one, other), NOTHING
        if one != NOTHING and other != NOTHING:
            origins[used[0], 0], origins[used[0], 1], work[row - source, ORIGIN] = one, other, used[0]
            used[0] += 1
    return source_top - source


@kernel
def _product(store: Store, entries: Array, count: int, around: Array, used: Array) -> int:
    """List in SO_FAR the joint states of some entries, each less what the volumes `around` take from it.

    Returns the list's length, or -1 if out of room or told to stop.
    """
    entry_at, pool, origins, work, stop = store
    room = len(work) // REGIONS
    for l in range(work.shape[1]):
        work[0, l] = 0
    work[0, ORIGIN] = work[0, PARTNER] = NOTHING
    length, empty = 1, True
    for k in range(count):
        first = 0 if empty else FACTOR * room
        top = first
        for row in range(entry_at[entries[k]], entry_at[entries[k] + 1]):
            value = pool[row, VALUE]
            for l in range(len(around)):
                value -= 2 * around[l] * pool[row, VOLUME + l]
            if value > 0 or pool[row, ORIGIN] == NOTHING:
                if len(around) == 1:
                    top = _push_on_hull(
                        work, first, top, value, pool[row, ORIGIN], NOTHING, pool[row, VOLUME]
                    )
                else:
                    _copy(work, top, pool, row)
                    work[top, VALUE], top = value, top + 1
        if top - first == 1 and work[first, ORIGIN] == NOTHING:
            continue
        if empty:
            length, empty = top, False
            continue
        few, few_top, many, many_top = (
            (0, length, first, top) if length < top - first else (first, top, 0, length)
        )
        product = PRODUCT * room
        for row in range(many, many_top):
            _copy(work, product + row - many, work, row)
        product += many_top - many
        for shift in range(few, few_top):
            if stop[0]:
                return -1
            if work[shift, ORIGIN] != NOTHING and product >= 0:
                product = _absorb(work, PRODUCT * room, product, many, many_top, shift)
        used[1] += (
            (few_top - few) * (many_top - many) * (1 if len(around) == 1 else 1 + (many_top - many) // 24)
        )
        length = _settle(work, PRODUCT * room, product, origins, used)
        if length < 0:
            break
    return length


@kernel
def _node_value(plan: Plan, bucket: int, mask: int, alone: Array, around: Array) -> int:
    """Return what the bucket's node adds to a set with the volumes `around` and the scope nodes `mask`."""
    node = plan.node[bucket]
    value = alone[node]
    for place in range(plan.scope_at[bucket], plan.scope_at[bucket + 1]):
        value += plan.link[place] * (mask & 1)
        mask >>= 1
    for l in range(len(around)):
        value -= plan.volume[node, l] * (plan.volume[node, l] + 2 * around[l])
    return value


@kernel
def fill(plan: Plan, store: Store, alone: Array, most: int) -> tuple[int, int, Array, Array]:
    """Fill the tables; `alone` is own - dual. Returns (status, steps, gains, origins).

    gains[b] is the best rounded gain, if positive, of a connected set whose last node is node[b], or of a
    set that is better still. That node's dual rises by it at once, in `alone`, so no set gains in the end.
    """
    entry_at, pool, origins, work, stop = store
    size, width = plan.volume.shape
    room = len(work) // REGIONS
    gains, best = np.zeros(size, np.int64), np.full(size, NOTHING)
    entries, around, used = np.empty(size, np.int64), np.empty(width, np.int64), np.zeros(2, np.int64)
    used[0], filled, entry, own = size, 0, ENTRY * room, (FACTOR + 1) * room - 1
    for bucket in range(size):
        node, bits = plan.node[bucket], plan.scope_at[bucket + 1] - plan.scope_at[bucket]
        for mask in range(1 << bits):
            if stop[0] or used[1] > most:
                return STOPPED, used[1], gains, best
            around[:] = 0
            for bit in range(bits):
                if mask >> bit & 1:
                    for l in range(width):
                        around[l] += plan.volume[plan.scope[plan.scope_at[bucket] + bit], l]
            top = entry
            for inside in range(2):
                count = 0
                for place in range(plan.child_at[bucket], plan.child_at[bucket + 1]):
                    child = plan.child[place]
                    below = _extract(mask | inside << bits, plan.child_bits[child])
                    if below:
                        entries[count], count = plan.table_at[child] + below, count + 1
                value = _node_value(plan, bucket, mask, alone, around)
                for l in range(width):
                    around[l] += inside * plan.volume[node, l]
                length = _product(store, entries, count, around, used)
                if length < 0:
                    return OUT_OF_ROOM, used[1], gains, best
                used[1] += 4 + length
                if not inside:
                    for row in range(length):
                        _copy(work, top, work, row)
                        top += 1
                    continue
                # The product has paid for its overlap with this node already, and `_absorb` charges it again.
                work[own, VALUE], work[own, ORIGIN] = value, node
                for l in range(width):
                    around[l] -= plan.volume[node, l]
                    work[own, VOLUME + l] = plan.volume[node, l]
                    for row in range(length):
                        work[row, VALUE] += 2 * plan.volume[node, l] * work[row, VOLUME + l]
                top = _absorb(work, entry, top, 0, length, own)
            length = _settle(work, entry, top, origins, used)
            if length < 0 or filled + length > len(pool):
                return OUT_OF_ROOM, used[1], gains, best
            entry_at[plan.table_at[bucket] + mask] = filled
            for row in range(length):
                if mask:
                    _copy(pool, filled, work, row)
                    for l in range(width):
                        pool[filled, VALUE] += 2 * around[l] * work[row, VOLUME + l]
                    filled += 1
                elif work[row, VALUE] > gains[bucket]:
                    gains[bucket], best[bucket] = work[row, VALUE], work[row, ORIGIN]
            if not mask:
                alone[node] -= gains[bucket]
        entry_at[plan.table_at[bucket + 1]] = filled
    return FINISHED, used[1], gains, best


@kernel
def trace(origins: Array, size: int, tops: Array) -> tuple[Array, Array]:
    """Return the sets that some origins stand for."""
    offsets, members, waiting = [0], [0][:0], np.empty(size + 1, np.int64)
    for top in tops:
        waiting[0], count = top, 1
        while count:
            origin, count = waiting[count - 1], count - 1
            if origin < size:
                members.append(origin)
            else:
                waiting[count], waiting[count + 1], count = origins[origin, 0], origins[origin, 1], count + 2
        offsets.append(len(members))
    return np.array(offsets), np.array(members)


@kernel
def listing(plan: Plan, store: Store, alone: Array, threshold: int, most: int) -> tuple[int, Array, Array]:
    """List the sets, all connected ones among them, that gain more than `threshold`; give up past `most`.

    Needs the tables filled for the same duals. They have dropped ties, so here they only bound completions.
    """
    size, width = plan.volume.shape
    offsets, found = [0], [0][:0]
    # pending[:count] are the entries still to decide. Each frame undoes its own change to that stack.
    pending, buckets, members = (
        np.empty(size + 1, np.int64),
        np.empty(size + 1, np.int64),
        np.empty(size, np.int64),
    )
    frames, around, used = np.empty((size + 1, 5), np.int64), np.zeros(width, np.int64), np.zeros(2, np.int64)
    for root in range(size):
        pending[0], buckets[0], count, chosen, value, depth = plan.table_at[root], root, 1, 0, 0, 0
        inside = 1
        while True:
            if store.stop[0] or len(offsets) > most:
                return STOPPED, np.array(offsets), np.array(found)
            bucket, count = buckets[count - 1], count - 1
            mask, node = pending[count] - plan.table_at[bucket], plan.node[bucket]
            frame, depth = frames[depth], depth + 1
            frame[0], frame[1], frame[2], frame[3], frame[4] = bucket, pending[count], count, value, inside
            if inside:
                value += _node_value(plan, bucket, mask, alone, around)
                members[chosen], chosen = node, chosen + 1
                for l in range(width):
                    around[l] += plan.volume[node, l]
            mask |= inside << plan.scope_at[bucket + 1] - plan.scope_at[bucket]
            for place in range(plan.child_at[bucket], plan.child_at[bucket + 1]):
                child = plan.child[place]
                below = _extract(mask, plan.child_bits[child])
                if below:
                    pending[count], buckets[count], count = plan.table_at[child] + below, child, count + 1
            used[0] = size
            length = _product(store, pending, count, around, used)
            if length < 0:
                return OUT_OF_ROOM, np.array(offsets), np.array(found)
            if value + store.work[:length, VALUE].max() > threshold:
                if count:
                    inside = 1
                    continue
                for k in range(chosen):
                    found.append(members[k])
                offsets.append(len(found))
            inside = 0
            while depth and not inside:
                frame, depth = frames[depth - 1], depth - 1
                count, value, inside = frame[2] + 1, frame[3], frame[4]
                buckets[count - 1], pending[count - 1] = frame[0], frame[1]
                if inside:
                    chosen -= 1
                    for l in range(width):
                        around[l] -= plan.volume[members[chosen], l]
            if not depth:
                break
            inside = 0
    return FINISHED, np.array(offsets), np.array(found)
