"""Inequalities that every partition satisfies, where x_ij is 1 if i and j are together.

- path v_0..v_k: Σ x(v_t, v_t+1) - x(v_0, v_k) <= k - 1
- sides S, T (Grötschel and Wakabayashi, 1990): x(S:T) - x(S) - x(T) <= min(|S|, |T|)
- clique K, under a limit on communities: -x(K) <= -(the fewest pairs that so few communities keep together)
"""

from typing import Any, NamedTuple

import numpy as np

from exactcd.core.jit import kernel
from exactcd.solvers.graph import Array

PATH, CLIQUE = 0, -1


class Rows(NamedTuple):
    """Row r is on nodes[offsets[r]:offsets[r + 1]]. Its shape is PATH, CLIQUE, or its first side's size."""

    offsets: Array
    nodes: Array
    shapes: Array

    def described(self) -> list[tuple[Any, ...]]:
        """Return the rows as a certificate writes them."""
        nodes, offsets = self.nodes.tolist(), self.offsets.tolist()
        rows: list[tuple[Any, ...]] = []
        for r, shape in enumerate(self.shapes.tolist()):
            members = tuple(nodes[offsets[r] : offsets[r + 1]])
            if shape > 0:
                rows.append(("sides", members[:shape], members[shape:]))
            else:
                rows.append(("path" if shape == PATH else "clique", members))
        return rows


class Matrix(NamedTuple):
    """Row r has +1 at variables[bounds[2r]:bounds[2r + 1]], then -1 up to bounds[2r + 2]."""

    bounds: Array
    variables: Array
    right: Array
    pairs: Array  # each variable's pair, as i * size + j with i < j


NO_ROWS = Rows(np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64))


@kernel
def fewest_together(count: int, limit: int) -> int:
    """Return the fewest pairs kept together when `count` nodes form at most `limit` communities."""
    each, extra = count // limit, count % limit
    return limit * each * (each - 1) // 2 + extra * each


@kernel
def _pair(first: int, second: int, size: int) -> int:
    return min(first, second) * size + max(first, second)


@kernel
def matrix_of(rows: Rows, size: int, limit: int) -> Matrix:
    """Write the rows out over the pairs that they use."""
    offsets, nodes, shapes = rows
    room = 0
    for r in range(len(shapes)):
        count = offsets[r + 1] - offsets[r]
        room += count if shapes[r] == PATH else count * (count - 1) // 2
    bounds, right = np.zeros(2 * len(shapes) + 1, np.uint32), np.empty(len(shapes), np.int64)
    variables, filled = np.empty(room, np.uint32), 0
    for r in range(len(shapes)):
        first, last, middle = offsets[r], offsets[r + 1], offsets[r] + max(shapes[r], 0)
        if shapes[r] == PATH:
            for a in range(first, last):
                variables[filled], filled = (
                    _pair(nodes[a], nodes[a + 1 if a + 1 < last else first], size),
                    filled + 1,
                )
            bounds[2 * r + 1], right[r] = filled - 1, last - first - 2
        else:
            for a in range(first, middle):
                for b in range(middle, last):
                    variables[filled], filled = _pair(nodes[a], nodes[b], size), filled + 1
            bounds[2 * r + 1] = filled
            for a in range(first, last):
                for b in range(a + 1, middle if a < middle else last):
                    variables[filled], filled = _pair(nodes[a], nodes[b], size), filled + 1
            right[r] = (
                -fewest_together(last - first, limit)
                if shapes[r] == CLIQUE
                else min(middle - first, last - middle)
            )
        bounds[2 * r + 2] = filled
    number, pairs, count = np.full(size * size, -1, np.int32), np.empty(min(room, size * size), np.int64), 0
    for k in range(room):
        if number[variables[k]] < 0:
            number[variables[k]], pairs[count], count = count, variables[k], count + 1
        variables[k] = number[variables[k]]
    return Matrix(bounds, variables, right, pairs[:count])


@kernel
def _key(rows: Rows, r: int) -> int:
    """A hash that ignores the order within a side; a clash only loses a row."""
    key = rows.shapes[r]
    for a in range(rows.offsets[r], rows.offsets[r + 1]):
        place = a - rows.offsets[r]
        role = place + 2 if rows.shapes[r] == PATH else int(place < rows.shapes[r])
        mixed = (rows.nodes[a] * 4099 + role + 1) * 6364136223846793005
        key += (mixed ^ (mixed >> 29)) * 1442695040888963407
    return key | 1


@kernel
def merged(old: Rows, keep: Array, multipliers: Array, new: Rows) -> tuple[Rows, Array]:
    """Return the old rows that are kept and then the new ones that differ, with their multipliers."""
    total = len(old.shapes) + len(new.shapes)
    offsets, shapes = np.zeros(total + 1, np.int64), np.empty(total, np.int64)
    nodes, kept, count = np.empty(len(old.nodes) + len(new.nodes), np.int64), np.zeros(total), 0
    seen = np.zeros(3 * total + 1, np.int64)
    for number in range(total):
        is_old = number < len(keep)
        rows, r = (old, number) if is_old else (new, number - len(keep))
        if is_old and not keep[r]:
            continue
        key = _key(rows, r)
        slot = (key >> 8) % len(seen)
        while seen[slot] and seen[slot] != key:
            slot = (slot + 1) % len(seen)
        if is_old or not seen[slot]:
            seen[slot], shapes[count], kept[count] = key, rows.shapes[r], multipliers[r] if is_old else 0.0
            offsets[count + 1] = offsets[count] + rows.offsets[r + 1] - rows.offsets[r]
            for a in range(offsets[count + 1] - offsets[count]):
                nodes[offsets[count] + a] = rows.nodes[rows.offsets[r] + a]
            count += 1
    return Rows(offsets[: count + 1], nodes[: offsets[count]], shapes[:count]), kept[:count]
