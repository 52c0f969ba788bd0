"""The upper envelope of affine functions over a segment or a convex polygon, in integers."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from exactcd.core.numbers import Exact

Point = tuple[int, ...]
"""Homogeneous coordinates in lowest terms: (w, x, y) is (x/w, y/w), or for w = 0 a direction's far end."""

Polygon = list[Point]
"""The corners of a convex polygon in order, or the two ends of a segment."""


def point_at(*coordinates: Exact) -> Point:
    """Return the point with these coordinates.

    >>> point_at(Fraction(1, 2), Fraction(2, 3))
    (6, 3, 4)
    """
    scale = math.lcm(*(x.denominator for x in coordinates))
    return (scale, *(int(x * scale) for x in coordinates))


def coordinates_of(point: Point) -> tuple[Fraction, ...]:
    """Return the coordinates of a finite point."""
    return tuple(Fraction(x, point[0]) for x in point[1:])


def _reduced(vector: Iterable[int]) -> Point:
    entries = tuple(vector)
    divisor = math.gcd(*entries)
    return tuple(x // divisor for x in entries)


def between(corners: Sequence[Point]) -> Point:
    """Return a point strictly inside a segment or polygon: the mediant, which keeps the numbers small."""
    return _reduced(map(sum, zip(*corners, strict=True)))


def dot(first: Sequence[int], second: Sequence[int]) -> int:
    """Return the inner product."""
    return sum(map(mul, first, second))


class Plane(NamedTuple):
    """An affine function, as its constant and slopes over one denominator, in lowest terms."""

    numerators: tuple[int, ...]
    denominator: int

    @classmethod
    def of(cls, *coefficients: Exact) -> "Plane":
        """Return the function with this constant and these slopes."""
        denominator, *numerators = point_at(*coefficients)
        return cls(tuple(numerators), denominator)

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        """The constant, then the slopes."""
        return tuple(Fraction(x, self.denominator) for x in self.numerators)

    def at(self, point: Point) -> Fraction:
        """Return the value at a point, or the slope towards an infinite one."""
        return Fraction(dot(self.numerators, point), self.denominator * (point[0] or 1))

    def over(self, other: "Plane") -> tuple[int, ...]:
        """Return a positive multiple of the difference from `other`."""
        pairs = zip(self.numerators, other.numerators, strict=True)
        return tuple(x * other.denominator - y * self.denominator for x, y in pairs)


def clipped(polygon: Polygon, side: Sequence[int]) -> Polygon:
    """Return the part of a polygon or segment where `dot(side, point) >= 0`."""
    heights = [dot(side, corner) for corner in polygon]
    kept = []
    for k, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
        if heights[k - 1] * height < 0:
            ends = zip(polygon[k - 1], corner, strict=True)
            kept.append(_reduced(x * abs(height) + y * abs(heights[k - 1]) for x, y in ends))
        if height >= 0:
            kept.append(corner)
    return list(dict.fromkeys(kept))  # a segment is crossed once in each direction


class Envelope:
    """The cell of each plane that is the highest on a part of the domain with an interior."""

    def __init__(self, domain: Polygon) -> None:
        self.domain = domain
        self.cells: dict[Plane, Polygon] = {}
        self._tops: dict[Point, tuple[int, int]] = {}  # the height of each corner, as a quotient

    @property
    def corners(self) -> list[Point]:
        """The corners of all cells."""
        return list(self._tops)

    def add(self, plane: Plane) -> bool:
        """Raise the envelope to a plane, and say whether that changed it."""
        numerators, denominator = plane
        buried = {
            corner
            for corner, (top, below) in self._tops.items()
            if dot(numerators, corner) * below > top * denominator
        }
        if self.cells and not buried:
            return False
        cells, own = {}, self.domain
        for other, cell in self.cells.items():
            if not buried.isdisjoint(cell):
                own = clipped(own, plane.over(other))
                cell = clipped(cell, other.over(plane))
            if len(cell) >= len(numerators):
                cells[other] = cell
        cells[plane] = own
        tops = {corner: top for corner, top in self._tops.items() if corner not in buried}
        tops.update((corner, (dot(numerators, corner), denominator)) for corner in own)
        # One statement, so that Ctrl-C cannot leave the two out of step.
        self.cells, self._tops = cells, tops
        return True

    def highest(self, point: Point) -> list[Plane]:
        """Return the planes whose cells hold a point."""
        best: list[Plane] = []
        top, below = 0, 1
        for plane in self.cells:
            height = dot(plane.numerators, point)
            excess = height * below - top * plane.denominator
            if excess > 0 or not best:
                best, top, below = [plane], height, plane.denominator
            elif not excess:
                best.append(plane)
        return best
