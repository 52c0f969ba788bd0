"""An envelope in floats, for planning."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from exactcd.analysis.maps.envelope import Envelope, Plane, Point
from exactcd.solvers.graph import Array

LARGEST = 2**100
SHORTLIST = 4


def _quotient(above: int, below: int) -> float:
    return max(-LARGEST * below, min(above, LARGEST * below)) / below


class Sketch:
    """Follows an envelope as it rises. A *place* is a row (1, x) or (1, x, y).

    Each axis counts in the coordinate of a point inside the domain, and heights in `unit`, so that floats
    serve at any scale.
    """

    def __init__(self, envelope: Envelope, inside: Point, unit: Fraction) -> None:
        self._envelope, self._inside, self._unit = envelope, inside, unit
        self._place, self._row = cache(self._as_place), cache(self._as_row)

    def _as_place(self, point: Point) -> list[float]:
        terms = zip(point, self._inside, strict=True)
        return [_quotient(x * self._inside[0], point[0] * scale) for x, scale in terms]

    def _as_row(self, plane: Plane) -> list[float]:
        below = plane.denominator * self._inside[0] * self._unit.numerator
        terms = zip(plane.numerators, self._inside, strict=True)
        return [_quotient(slope * scale * self._unit.denominator, below) for slope, scale in terms]

    def level(self, value: Fraction) -> float:
        """Return a value as a height."""
        return _quotient(value.numerator * self._unit.denominator, value.denominator * self._unit.numerator)

    def places(self, points: Sequence[Point]) -> Array:
        """Return the places of finite points."""
        return np.array([self._place(point) for point in points])

    def _rows(self) -> Array:
        return np.array([self._row(plane) for plane in self._envelope.cells])

    def heights(self, places: Array) -> Array:
        """Return the envelope's heights."""
        return np.asarray((places @ self._rows().T).max(axis=-1))

    def sags(self, places: Array, others: Array) -> Array:
        """Return how far the envelope hangs below the middle of each chord. The two ends are broadcast."""
        rows = self._rows()
        chord = places, others, (places + others) / 2
        first, second, middle = ((each @ rows.T).max(axis=-1) for each in chord)
        return np.asarray((first + second) / 2 - middle)

    def nearest(self, places: Array, others: Array) -> tuple[Array, Array]:
        """Return, for each place, the other one to which the envelope sags least, and that sag."""
        rows = self._rows()
        mine, theirs = (rows[(each @ rows.T).argmax(axis=1)] for each in (places, others))
        # How far each end's plane falls short at the other end picks a few, which keeps large maps quick.
        apart = ((mine[:, None] - theirs) * (places[:, None] - others)).sum(axis=2)
        close = np.argsort(apart, axis=1, kind="stable")[:, :SHORTLIST]
        sags = self.sags(places[:, None], others[close])
        return close[np.arange(len(places)), sags.argmin(axis=1)], sags.min(axis=1)
