"""Maps on which every partition's value is affine: over γ, ω, both, or simultaneous fusion's α."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from exactcd.analysis.maps.envelope import Plane, Point, Polygon, between, coordinates_of, point_at
from exactcd.analysis.maps.ranges import Range
from exactcd.analysis.maps.result import Face, Faces, Place
from exactcd.analysis.maps.survey import Survey


def box(ranges: Sequence[Range]) -> Polygon:
    """Return the segment or the rectangle, anticlockwise. At most one axis may be unbounded."""
    far = (0, *(int(high is None) for _, high in ranges))
    choices = [(0,), (1,)] if len(ranges) == 1 else [(0, 0), (1, 0), (1, 1), (0, 1)]
    corners = []
    for choice in choices:
        ends = [x for axis, end in zip(ranges, choice, strict=True) if (x := axis[end]) is not None]
        corners.append(point_at(*ends) if len(ends) == len(ranges) else far)
    return list(dict.fromkeys(corners))


def polygon_faces(survey: Survey) -> Faces:
    """Confirm the envelope, and return its faces in ascending order."""
    survey.confirm(lambda: sorted(survey.envelope.corners, key=_sweep))
    cells = survey.envelope.cells
    corners = {corner: plane for plane, cell in cells.items() for corner in cell if corner[0]}
    edges = {
        frozenset(ends): plane
        for plane, cell in cells.items()
        if len(cell) > 2
        for ends in pairwise([*cell, cell[0]])
    }

    def described(plane: Plane, points: Polygon) -> Face:
        if len(points) == 2:
            points = sorted(points, key=_exactly)
        else:
            first = points.index(min(points, key=_exactly))
            points = points[first:] + points[:first]
        return survey.face(plane, _places(points), points, between(points))

    regions, sides, points = (
        sorted((described(plane, points) for plane, points in kind), key=lambda found: found.corners)
        for kind in (
            cells.items(),
            [(plane, list(ends)) for ends, plane in edges.items()],
            [(plane, [corner]) for corner, plane in corners.items()],
        )
    )
    return regions, sides, points


def _sweep(point: Point) -> list[float]:
    """An order in which each solve is near the one before, whose hints then fit best."""
    return [(x << 64) // point[0] for x in point[1:]] if point[0] else [math.inf]


def _exactly(point: Point) -> tuple[Fraction | float, ...]:
    return coordinates_of(point) if point[0] else (math.inf,)


def _places(points: Polygon) -> list[Place]:
    """Return the corners' coordinates. A far corner becomes the far end of each side that leads to it."""
    places: list[Place] = []
    for k, point in enumerate(points):
        if point[0]:
            places.append(coordinates_of(point))
            continue
        for near in (points[k - 1], points[(k + 1) % len(points)]):
            pairs = zip(point[1:], coordinates_of(near), strict=True)
            places.append(tuple(math.inf if towards else x for towards, x in pairs))
    return list(dict.fromkeys(places))
