"""Early fusion of two layers, as the first layer's share a varies.

A partition's value is quadratic in a, and so affine in (a, s) along the arc s = a². The arc between two
values of a lies in the triangle of its chord and its two tangents. So a partition is optimal on a piece of
the arc once it is optimal at the corners of its cell within such triangles. Those corners are rational even
where the breakpoints are not.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactcd.analysis.maps.envelope import (
    Plane,
    Point,
    Polygon,
    between,
    clipped,
    coordinates_of,
    dot,
    point_at,
)
from exactcd.analysis.maps.families import Family
from exactcd.analysis.maps.result import Face, Faces
from exactcd.analysis.maps.surds import Surd, roots
from exactcd.analysis.maps.survey import Survey
from exactcd.core.partition import Labels
from exactcd.core.problem import ProblemBuilder
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion, mixture
from exactcd.objectives.null_models import LayerSum

Share = Fraction | Surd

KNOT_DENOMINATOR = 100
"""Triangles meet at rationals this simple near each irrational breakpoint. Any others would be valid."""


class ArcFamily(Family):
    """Early fusion of two layers, extended from the arc to the points (a, s) near it."""

    objective: EarlyFusion

    def __init__(self, objective: EarlyFusion) -> None:
        super().__init__(objective, ("alpha1",))
        self._middle = self._with(Fraction(1, 2))

    def at(self, point: Point) -> Objective:
        share, square = coordinates_of(point)
        return self._with(share) if square == share * share else _OffArc(self, point)

    def _coefficients(self, labels: Labels) -> list[Fraction]:
        constant, rise = super()._coefficients(labels)
        leading = 2 * rise - 4 * (self._middle.value_at(labels) - constant)
        return [constant, rise - leading, leading]


class _OffArc(Objective):
    """Q_EF with s in place of a²: the penalty is s v₁² + 2(a - s) v₁v₂ + (1 - 2a + s) v₂²."""

    name = "ef"

    def __init__(self, family: ArcFamily, point: Point) -> None:
        super().__init__(family.objective.network)
        self.family, self.point = family, point

    def value_at(self, labels: Labels) -> Fraction:
        return self.family.plane(labels).at(self.point)

    def _reduce(self, builder: ProblemBuilder) -> None:
        (a, s), gamma = coordinates_of(self.point), self.family.objective.gamma
        first, second = self.network.layers
        if s > a * a:
            # On a chord from a = 0 the penalty is a sum of two squares, which every method can take.
            far = s / a
            mixed = mixture([(far, first), (1 - far, second)] if far < 1 else [(far, first)])
            for weight, layer in ((a / far, mixed), (1 - a / far, second)):
                term = LayerSum(layer, gamma, "configuration", range(len(self.items)))
                term.add_to(builder, weight / term.total)
            return
        one, two = first.adjacency, second.adjacency
        builder.add_pairs(a / one.total, one.pairs)
        builder.add_pairs((1 - a) / two.total, two.pairs)
        for weight, x, y in ((s, one, one), (a - s, one, two), (a - s, two, one), (1 - 2 * a + s, two, two)):
            builder.add_penalty(gamma * weight / (x.total * y.total), x.out, y.into)


def triangle(low: Fraction, high: Fraction) -> Polygon:
    """Return the triangle around the arc between two shares."""
    return [_on_arc(low), point_at((low + high) / 2, low * high), _on_arc(high)]


def _on_arc(share: Fraction) -> Point:
    return point_at(share, share * share)


class _Piece(NamedTuple):
    start: Share
    end: Share
    plane: Plane


def _pieces(planes: Sequence[Plane], low: Fraction, high: Fraction) -> list[_Piece]:
    """Return the intervals on which each plane is the highest along the arc."""
    pieces = []
    start: Share = low
    while start < high:
        top = planes[0]
        for plane in planes[1:]:
            if _positive_after(plane.over(top), start):
                top = plane
        rises = (root for plane in planes for root in _rises(plane.over(top)))
        end = min([high, *(root for root in rises if start < root)])
        pieces.append(_Piece(start, end, top))
        start = end
    return pieces


def _leading(polynomial: Sequence[int]) -> int:
    return polynomial[2] or polynomial[1] or polynomial[0]


def _positive_after(polynomial: Sequence[int], place: Share) -> bool:
    later = sum(place < root for root in roots(polynomial))
    return _leading(polynomial) * (-1) ** later > 0


def _rises(polynomial: Sequence[int]) -> list[Share]:
    """Return the root, if any, at which a polynomial goes from negative to positive."""
    found = roots(polynomial)
    if len(found) == 2 and found[0] == found[1]:
        return []
    return found[-1:] if _leading(polynomial) > 0 else found[:-1]


def _covers(survey: Survey, low: Fraction, high: Fraction) -> dict[_Piece, list[Polygon]]:
    """Return each piece of the arc, with polygons that hold it and on which its plane is the highest."""
    cells = survey.envelope.cells
    pieces = _pieces(list(cells), low, high)
    near = (
        end.approximation().limit_denominator(KNOT_DENOMINATOR) if isinstance(end, Surd) else end
        for _, end, _ in pieces
    )
    knots = sorted({low, *(knot for knot in near if low < knot <= high)})
    return {
        piece: [
            _within(cells[piece.plane], left, right)
            for left, right in pairwise(knots)
            if left < piece.end and piece.start < right
        ]
        for piece in pieces
    }


def _within(cell: Polygon, left: Fraction, right: Fraction) -> Polygon:
    chord, tangents = (-left * right, left + right, -1), [(x * x, -2 * x, 1) for x in (left, right)]
    for side in (chord, *tangents):
        cell = clipped(cell, Plane.of(*side).numerators)
    return cell


def _corners(polygons: Iterable[Polygon]) -> list[Point]:
    return list(dict.fromkeys(corner for polygon in polygons for corner in polygon))


def arc_faces(survey: Survey, low: Fraction, high: Fraction) -> Faces:
    """Confirm the envelope along the arc, and return its faces in ascending order."""

    def wanted() -> list[Point]:
        points = _corners(polygon for cover in _covers(survey, low, high).values() for polygon in cover)
        # Points on the arc come first: they are the easiest, and find most of the partitions.
        return sorted(points, key=lambda p: (p[0] * p[2] != p[1] ** 2, p[1] / p[0]))

    survey.confirm(wanted)
    covers, planes = _covers(survey, low, high), list(survey.envelope.cells)
    regions = []
    corners: dict[Share, Face] = {}
    for (start, end, plane), cover in covers.items():
        points = _corners(cover)
        inside = between(cover[0])
        regions.append(survey.face(plane, [(start,), (end,)], points, inside, near=cover[0]))
        # Another partition can touch the piece only where two triangles meet, or where a cell's side is
        # tangent to the arc: any other point of the piece is strictly inside a confirmed polygon.
        knots = [a for a, s in map(coordinates_of, points) if s == a * a]
        tangent = [r[0] for other in planes if len(r := roots(other.over(plane))) == 2 and r[0] == r[1]]
        touches = [x for x in (*knots, *tangent) if start < x < end]
        for place in (start, *touches, end):
            if place in corners and corners[place].confirmed:
                continue
            if isinstance(place, Surd):
                ends = _side_through(place, plane, planes, cover)
                corner = survey.face(plane, [(place,)], ends, between(ends))
            else:
                point = _on_arc(place)
                corner = survey.face(
                    plane, [(place,)], [point] if point in points else points, point, near=[]
                )
            if place in (start, end) or place in tangent or _more_ties(corner, regions[-1]):
                corners[place] = corner
    return regions, [], [corners[place] for place in sorted(corners)]


def _more_ties(corner: Face, region: Face) -> bool:
    return bool(corner.ties and region.ties and corner.ties.count > region.ties.count)


def _side_through(place: Surd, plane: Plane, planes: Sequence[Plane], cover: list[Polygon]) -> Polygon:
    """Return the ends of the cell's side that crosses the arc at an irrational share.

    A rational quadratic that vanishes there is a multiple of the side's equation. So the partitions that tie
    at that share are those that tie all along the side.
    """
    line = next(difference for other in planes if place in roots(difference := other.over(plane)))
    sides = ([corner for corner in polygon if not dot(line, corner)] for polygon in cover)
    return next(ends for ends in sides if len(ends) == 2 and _straddles(ends, place))


def _straddles(ends: Polygon, place: Surd) -> bool:
    left, right = sorted(coordinates_of(end)[0] for end in ends)
    return left < place < right
