"""How much of a map a heuristic's partitions reach."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactcd.analysis.maps.envelope import Plane, dot, point_at
from exactcd.analysis.maps.surds import Surd, roots
from exactcd.core.partition import Labels

if TYPE_CHECKING:
    from exactcd.analysis.maps.result import Face, ParameterMap


@dataclass(frozen=True)
class Placement:
    """Where one partition is as good as the map's, as positions in its `regions`, `edges` and `corners`."""

    regions: tuple[int, ...]
    edges: tuple[int, ...]
    corners: tuple[int, ...]

    def __bool__(self) -> bool:
        return bool(self.regions or self.corners)


@dataclass(frozen=True)
class Coverage:
    """Where each given partition is optimal. On a face that is not confirmed, read "the best known"."""

    placements: tuple[Placement, ...]  # one for each partition, in the order given
    hits: tuple[int, ...]  # for each region, the number of partitions that are optimal all over it

    @property
    def missed(self) -> list[int]:
        """The positions of the regions inside which none of the partitions is optimal."""
        return [position for position, count in enumerate(self.hits) if not count]

    def to_dict(self) -> dict[str, Any]:
        """Return the coverage as JSON values."""
        partitions = [{name: list(faces) for name, faces in vars(p).items()} for p in self.placements]
        return {"missed": self.missed, "hits": list(self.hits), "partitions": partitions}


def coverage_of(found: ParameterMap, partitions: Sequence[Labels]) -> Coverage:
    """Place each partition on the map."""
    planes = [found.family.plane(labels) for labels in partitions]
    corners = [_Corner(corner) for corner in found.corners]
    edges = [(Plane.of(*edge.coefficients), edge) for edge in found.edges]
    placements = {}
    for plane in set(planes):
        met = [k for k, corner in enumerate(corners) if corner.meets(plane)]
        places = {found.corners[k].corners[0] for k in met}
        own = [k for k, r in enumerate(found.regions) if r.coefficients == plane.coefficients] if met else []
        along = [k for k, (top, edge) in enumerate(edges) if met and _along(plane, top, edge, places)]
        placements[plane] = Placement(tuple(own), tuple(along), tuple(met))
    hits = Counter(region for plane in planes for region in placements[plane].regions)
    return Coverage(
        tuple(placements[plane] for plane in planes), tuple(hits[k] for k in range(len(found.regions)))
    )


class _Corner:
    def __init__(self, face: Face) -> None:
        self.top = Plane.of(*face.coefficients)
        place: Any = face.corners[0]
        self.surd = place[0] if isinstance(place[0], Surd) else None
        if self.surd is None:
            self.point = point_at(*(*place, place[0] ** 2)[: len(face.coefficients) - 1])

    def meets(self, plane: Plane) -> bool:
        difference = plane.over(self.top)
        if self.surd is None:
            return dot(difference, self.point) >= 0
        return not any(difference) or self.surd in roots(difference)


def _along(plane: Plane, top: Plane, edge: Face, places: set[Any]) -> bool:
    """Whether a plane that meets the envelope at `places` does so along a whole edge."""
    start, end = edge.corners
    if start not in places:
        return False
    infinite = [isinstance(x, float) for x in end]
    return dot(plane.over(top), (0, *infinite)) >= 0 if any(infinite) else end in places
