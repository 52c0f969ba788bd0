"""Exact covers of the nodes by listed columns, in Python integers."""

from bisect import bisect_right
from collections.abc import Generator, Iterator
from functools import reduce
from operator import or_

from exactcd.core.deadline import Deadline

Cover = tuple[int, ...]
Found = tuple[int, Cover] | None
Search = Generator["Search", Found, Found]


class TooHardError(Exception):
    """The search ran out of steps or time."""


class Covers:
    """A cover loses the sum of its columns' losses, none negative. Sets of columns are bitmasks."""

    def __init__(
        self, size: int, columns: list[tuple[int, list[int]]], steps: int, deadline: Deadline
    ) -> None:
        """`columns` holds (loss, members)."""
        # In order of loss, a budget allows a prefix of the columns, and a mask's lowest bit is its cheapest.
        columns = sorted(columns, key=lambda column: column[0])
        self.losses = [loss for loss, _ in columns]
        self.members = [members for _, members in columns]
        holders = [bytearray(len(columns) // 8 + 1) for _ in range(size)]
        for number, members in enumerate(self.members):
            for node in members:
                holders[node][number >> 3] |= 1 << (number & 7)
        self.holders = [int.from_bytes(mask, "little") for mask in holders]
        # Nodes that lie in the same columns are one constraint.
        self.rows = frozenset(self.holders)
        self.steps, self._allowed, self.deadline = steps, steps, deadline
        self._clashes: dict[int, int] = {}
        self._solved: dict[frozenset[int], tuple[int, Cover | None]] = {}

    def best(self, budget: int) -> Found:
        """Return a cover of least loss, if that is within the budget."""
        return self._best(self.rows, budget)

    def within(self, budget: int) -> Iterator[Cover]:
        """Yield every cover whose loss is within the budget."""
        stack: list[tuple[frozenset[int], int, Cover]] = [(self.rows, budget, ())]
        while stack:
            rows, left, taken = stack.pop()
            if not rows:
                self.steps = self._allowed  # listing ties is progress, however many there are
                yield taken
                continue
            for column, rest in self._choices(self._affordable(rows, left)):
                if self._best(rest, left - self.losses[column]) is not None:
                    stack.append((rest, left - self.losses[column], (*taken, column)))

    def _affordable(self, rows: frozenset[int], budget: int) -> frozenset[int]:
        allowed = (1 << bisect_right(self.losses, budget)) - 1
        return frozenset([row & allowed for row in rows])

    def _choices(self, rows: frozenset[int]) -> Iterator[tuple[int, frozenset[int]]]:
        """Yield each column of the row with the fewest, and the rows that are left once it is taken."""
        options = min(rows, key=int.bit_count)
        while options:
            bit = options & -options
            options ^= bit
            column = bit.bit_length() - 1
            if column not in self._clashes:
                self._clashes[column] = reduce(or_, (self.holders[node] for node in self.members[column]))
            usable = ~self._clashes[column]
            self.steps -= len(rows)
            yield column, frozenset([row & usable for row in rows if not row & bit])

    def _best(self, rows: frozenset[int], budget: int) -> Found:
        """Run `_split` and `_branch`, which yield to each other: chains are too long for Python's stack."""
        stack, answer = [self._split(rows, budget)], None
        while stack:
            try:
                stack.append(stack[-1].send(answer))
                answer = None
            except StopIteration as finished:
                stack.pop()
                answer = finished.value
        return answer

    def _split(self, rows: frozenset[int], budget: int) -> Search:
        """A row is the mask of the usable columns that hold an uncovered node."""
        if self.steps < 0 or self.deadline.expired():
            raise TooHardError
        rows = self._affordable(rows, budget)
        if budget < 0 or 0 in rows:
            return None
        total, cover = 0, Cover()
        for part in _independent(rows):
            found = yield self._branch(part, budget - total)
            if found is None:
                return None
            total, cover = total + found[0], cover + found[1]
        return total, cover

    def _branch(self, rows: frozenset[int], budget: int) -> Search:
        # The memo holds the least loss with its cover, or a loss that no cover gets below.
        if rows not in self._solved:
            self._solved[rows] = max(self.losses[(row & -row).bit_length() - 1] for row in rows), None
        least, cover = self._solved[rows]
        if cover is None and least <= budget:
            limit, floor = budget, least
            least = budget + 1
            for column, rest in self._choices(rows):
                if self.losses[column] > limit or limit < floor:
                    break
                if found := (yield self._split(rest, limit - self.losses[column])):
                    least, cover = found[0] + self.losses[column], (column, *found[1])
                    limit = least - 1
            self._solved[rows] = least, cover
        return (least, cover) if cover is not None and least <= budget else None


def _independent(rows: frozenset[int]) -> list[frozenset[int]]:
    """Split the rows into groups that share no column, smallest first."""
    groups: list[tuple[int, list[int]]] = []
    for row in rows:
        reach, members, others = row, [row], []
        for group in groups:
            if group[0] & row:
                reach |= group[0]
                members += group[1]
            else:
                others.append(group)
        groups = [*others, (reach, members)]
    return [frozenset(members) for _, members in sorted(groups, key=lambda group: len(group[1]))]
