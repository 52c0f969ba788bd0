"""The one module that drives HiGHS for linear programmes. Its answers are hints until checked exactly."""

from typing import Any

import highspy
import numpy as np

from exactcd.core.deadline import Deadline
from exactcd.core.errors import InternalError
from exactcd.solvers.graph import Array

ITERATIONS_PER_CALL = 1_000
"""HiGHS cannot be interrupted cheaply, so it runs in slices."""


def _checked(status: Any) -> None:
    # HiGHS reports errors as return values.
    if status == highspy.HighsStatus.kError:
        raise InternalError("HiGHS rejected a call")


class CoverProgramme:
    """Maximise values @ x over 0 <= x <= upper, where the columns must add up to 1 in every row."""

    def __init__(self, rows: int) -> None:
        self._highs = highspy.Highs()
        self._set(output_flag=False, threads=1, presolve="off", simplex_scale_strategy=0)
        # New columns leave the basis primal feasible.
        self._set(simplex_strategy=4, simplex_iteration_limit=ITERATIONS_PER_CALL)
        nothing = np.zeros(0, np.int32)
        ones = np.ones(rows)
        _checked(self._highs.addRows(rows, ones, ones, 0, np.zeros(rows, np.int32), nothing, np.zeros(0)))
        self.iterations = 0

    def _set(self, **options: Any) -> None:
        for name, value in options.items():
            _checked(self._highs.setOptionValue(name, value))

    def add(self, values: Array, offsets: Array, rows: Array, entries: Array) -> None:
        """Add unbounded columns; column k has `entries` in rows[offsets[k]:offsets[k + 1]]."""
        count = len(values)
        lower, upper = np.zeros(count), np.full(count, np.inf)
        starts, rows = offsets[:-1].astype(np.int32), rows.astype(np.int32)
        _checked(self._highs.addCols(count, -values, lower, upper, len(rows), starts, rows, entries))

    def change_first(self, values: Array, upper: Array) -> None:
        """Set the values and upper bounds of the first columns."""
        columns = np.arange(len(values), dtype=np.int32)
        _checked(self._highs.changeColsCost(len(values), columns, -values))
        _checked(self._highs.changeColsBounds(len(values), columns, np.zeros(len(values)), upper))

    def delete(self, columns: Array) -> None:
        """Remove columns, given in ascending order."""
        _checked(self._highs.deleteCols(len(columns), columns.astype(np.int32)))

    def solve(self, deadline: Deadline) -> tuple[Array, Array] | None:
        """Return x and the rows' duals, or None if time ran out or HiGHS failed from scratch too."""
        retried = False
        while not deadline.expired():
            self._highs.run()
            self.iterations += self._highs.getInfo().simplex_iteration_count
            status = self._highs.getModelStatus()
            if status == highspy.HighsModelStatus.kOptimal:
                solution = self._highs.getSolution()
                return np.array(solution.col_value), -np.array(solution.row_dual)
            if status != highspy.HighsModelStatus.kIterationLimit:
                if retried:
                    break
                retried = True
                self._highs.clearSolver()
                self._set(threads=0)  # accepts a scheduler that someone else started in this thread
        return None
