"""The master: set partitioning over the columns found so far, with stabilised duals."""

import numpy as np

from exactcd.core.deadline import Deadline
from exactcd.solvers.columns import setwise
from exactcd.solvers.columns.model import NO_SETS, Model, Sets, chosen, joined
from exactcd.solvers.graph import Array
from exactcd.solvers.highs import CoverProgramme

PIECES = ((0.0, 0.1), (0.1, 0.3), (0.3, 1.0))
"""(distance from the centre, slope) of each piece of the penalty on a dual, in mean attractions."""

COLUMNS_PER_ROW = 4
"""Past this many, the columns that look least useful are dropped."""


class Master:
    """The programme is very degenerate, so a light penalty holds its duals near a centre."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model, size = model, model.size
        self.programme = CoverProgramme(size)
        self.penalty_columns = count = 2 * len(PIECES) * size
        self._signs = np.repeat([1.0, -1.0] * len(PIECES), size)
        self.programme.add(np.zeros(count), np.arange(count + 1), np.arange(count) % size, self._signs)
        random = np.random.default_rng(seed)
        self._distances = np.repeat([distance for distance, _ in PIECES], 2 * size)
        self._slopes = np.repeat([slope for _, slope in PIECES], 2 * size) * random.uniform(0.8, 1.2, count)
        self._tags = random.integers(0, 2**62 // size, size)
        self.sets = NO_SETS
        self.values = np.zeros(0)
        self._keys: dict[int, None] = {}  # in the order of the columns
        self._room = 200 + COLUMNS_PER_ROW * size
        self.x, self.y = np.zeros(0), np.zeros(size)
        self.penalised = False
        self.work = 0.0  # a deterministic estimate of the microseconds spent in HiGHS
        self.add(Sets(np.arange(size + 1), np.arange(size)))

    def tight(self) -> Sets:
        """Return the columns of two or more nodes that hold the duals where they are."""
        return chosen(self.sets, np.flatnonzero((self._losses() < 1e-3) & (np.diff(self.sets.offsets) > 1)))

    def _losses(self) -> Array:
        return np.add.reduceat(self.y[self.sets.members], self.sets.offsets[:-1]) - self.values

    def shares(self, sets: Sets) -> Array:
        """Return each member's share of its set's value."""
        return setwise.shares(self.model.tables, self.model.own, *sets) / self.model.mean_pull

    def centre_on(self, centre: Array, weight: float) -> None:
        """Move the penalty on the duals, and set its strength."""
        values = self._signs * np.tile(centre, 2 * len(PIECES)) - self._distances
        self.programme.change_first(values, weight * self._slopes)

    def add(self, sets: Sets) -> int:
        """Add the sets that are not columns yet, and return their number."""
        if not sets.number:
            return 0
        fresh = []
        for k, key in enumerate(np.add.reduceat(self._tags[sets.members], sets.offsets[:-1]).tolist()):
            if key not in self._keys:
                self._keys[key] = None
                fresh.append(k)
        if fresh:
            sets = chosen(sets, np.array(fresh))
            values = setwise.gains(self.model.tables, self.model.own, *sets) / self.model.mean_pull
            self.programme.add(values, *sets, np.ones(len(sets.members)))
            self.sets, self.values = joined(self.sets, sets), np.concatenate([self.values, values])
        return len(fresh)

    def solve(self, deadline: Deadline) -> bool:
        """Update `x` and `y`; False if that could not be done."""
        before, size = self.programme.iterations, self.model.size
        solution = self.programme.solve(deadline)
        density = len(self.sets.members) / self.sets.number
        self.work += 100 + size + (self.programme.iterations - before) * (8 + size * density / 300)
        if solution is None:
            return False
        x, self.y = solution
        self.x, self.penalised = x[self.penalty_columns :], x[: self.penalty_columns].max() > 1e-9
        if self.sets.number > self._room:
            self._drop_idle()
        return True

    def _drop_idle(self) -> None:
        losses = self._losses()
        idle = (losses > max(np.median(losses), 1e-3)) & (np.diff(self.sets.offsets) > 1)
        self.programme.delete(self.penalty_columns + np.flatnonzero(idle))
        self._keys = dict.fromkeys(
            key for key, gone in zip(self._keys, idle.tolist(), strict=True) if not gone
        )
        self.sets, self.values, self.x = (
            chosen(self.sets, np.flatnonzero(~idle)),
            self.values[~idle],
            self.x[~idle],
        )
        self._room += (
            self._room // 20
        )  # growing room rules out dropping and finding the same columns for ever

    def support(self) -> tuple[Sets, Array]:
        """Return the columns in use and their amounts, largest first."""
        used = np.flatnonzero(self.x > 1e-9)
        used = used[np.argsort(-self.x[used], kind="stable")]
        return chosen(self.sets, used), self.x[used]
