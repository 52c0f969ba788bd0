"""The lower convex hull of heights over a line or a plane. Floats choose a simplex, and shares are exact."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from exactcd.analysis.maps.envelope import Point
from exactcd.solvers.graph import Array

ROUNDING = 1e-9


class LowerHull:
    """Of all ways to mix the points into another one, its simplices give the least mixed height."""

    def __init__(self, order: int) -> None:
        """`order` is the number of a simplex's corners."""
        self.points: list[Point] = []
        self._order = order
        self._places, self._heights = np.zeros((0, order)), np.zeros(0)
        self._simplices, self._inverses = np.zeros((0, order), np.int64), np.zeros((0, order, order))

    def add(self, point: Point, place: Array, height: float) -> None:
        """Add a finite point, which lies at `place` in floats."""
        last, old = len(self.points), self._simplices.tolist()
        self.points.append(point)
        self._places = places = np.vstack([self._places, place])
        self._heights = heights = np.append(self._heights, height)
        sides = {
            side for simplex in old or [[*range(last)]] for side in combinations(simplex, self._order - 1)
        }
        fresh = [(*side, last) for side in sorted(sides)]
        simplices = np.array([*old, *fresh], np.int64).reshape(-1, self._order)
        simplices = simplices[np.abs(np.linalg.det(places[simplices])) > ROUNDING]
        inverses = np.linalg.inv(places[simplices])
        planes = np.einsum("kij,kj->ki", inverses, heights[simplices])
        lowest = (planes @ places.T <= heights + ROUNDING * np.abs(heights).max()).all(axis=1)
        self._simplices, self._inverses = simplices[lowest], inverses[lowest]

    def around(self, places: Array) -> tuple[Array, Array]:
        """Return the numbers of the points around each place, and the height there: infinite if outside."""
        if not len(self._simplices):
            return np.zeros((len(places), 0), np.int64), np.full(len(places), np.inf)
        shares = places @ self._inverses
        best = shares.min(axis=2).argmax(axis=0)
        shares, simplices = shares[best, np.arange(len(places))], self._simplices[best]
        heights = (shares * self._heights[simplices]).sum(axis=1)
        return simplices, np.where(shares.min(axis=1) > -ROUNDING, heights, np.inf)


def shares_of(corners: Sequence[Point], point: Point) -> list[Fraction] | None:
    """Return the shares that mix a simplex's corners into a point, or None if it is not within them.

    >>> shares_of([(1, 0), (2, 3)], (2, 1))
    [Fraction(2, 3), Fraction(1, 3)]
    """
    if not (whole := _determinant(corners) * point[0]):
        return None
    parts = (_determinant([*corners[:k], point, *corners[k + 1 :]]) for k in range(len(corners)))
    shares = [Fraction(part * corner[0], whole) for part, corner in zip(parts, corners, strict=True)]
    return shares if min(shares) >= 0 else None


def _determinant(rows: Sequence[Point]) -> int:
    if len(rows) == 2:
        return rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0]
    (a, b, c), (d, e, f), (g, h, i) = rows
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
