"""Maps by brute force. The geometry here shares nothing with the package's."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations

from exactcd.core.partition import all_partitions


def functions(*objectives):
    """Group all partitions by their values under these objectives."""
    groups = defaultdict(set)
    for labels in all_partitions(len(objectives[0].items)):
        groups[tuple(objective.value_at(labels) for objective in objectives)].add(labels)
    return groups


def affine(origin, *units):
    """Group all partitions by their constant and slopes."""
    return {(c, *(x - c for x in rest)): tied for (c, *rest), tied in functions(origin, *units).items()}


def height(plane, place):
    return plane[0] + sum(slope * x for slope, x in zip(plane[1:], place, strict=True))


def optima(planes, place):
    heights = {plane: height(plane, place) for plane in planes}
    best = max(heights.values())
    return {labels for plane, value in heights.items() if value == best for labels in planes[plane]}


def mean(places):
    return tuple(sum(values) / len(places) for values in zip(*places, strict=True))


def breakpoints(planes, low, high):
    """Every crossing of two lines at which the envelope bends."""
    best = {}
    for constant, slope in planes:
        best[slope] = max(constant, best.get(slope, constant))
    # Parameters are not negative, so a line that is lower and less steep than another never counts.
    best = {p: c for p, c in best.items() if not any(q > p and d >= c for q, d in best.items())}
    crossings = {(best[p] - best[q]) / (q - p) for p, q in combinations(best, 2)}
    found = []
    for x in sorted(x for x in crossings if low < x < high):
        values = [constant + slope * x for slope, constant in best.items()]
        if values.count(max(values)) > 1:
            found.append(x)
    return found


def area(polygon):
    pairs = zip(polygon, [*polygon[1:], polygon[0]], strict=True)
    return sum((x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairs), Fraction(0)) / 2


def assert_ties(face, expected):
    assert face.confirmed and face.count_is_exact
    assert face.optima_count == len(expected)
    assert face.labels in expected
    assert set(face.ties.listed) <= expected
    assert len(face.ties.listed) == len(set(face.ties.listed)) > 0


def assert_is_envelope(found, planes, domain_area):
    """Regions that are optimal at their corners, differ, and fill the domain are exactly the envelope's."""
    assert found.complete
    assert sum(area(region.corners) for region in found.regions) == domain_area
    assert len({region.coefficients for region in found.regions}) == len(found.regions)
    at = {corner.corners[0]: optima(planes, corner.corners[0]) for corner in found.corners}
    assert set(at) == {place for region in found.regions for place in region.corners}
    for region in found.regions:
        assert area(region.corners) > 0
        assert_ties(region, planes[region.coefficients])
    for face in (*found.regions, *found.edges, *found.corners):
        assert_ties(face, set.intersection(*(at[place] for place in face.corners)))
    assert len(found.corners) - len(found.edges) + len(found.regions) == 1
