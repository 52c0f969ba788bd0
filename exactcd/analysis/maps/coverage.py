"""How much of a map a heuristic's partitions reach."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactcd.analysis.maps.envelope import Plane, dot, point_at
from exactcd.analysis.maps.surds import Surd, roots
from exactcd.core.errors import InputError
from exactcd.core.partition import Labels
from exactcd.io.partitions import read_partitions
from exactcd.objectives.base import Objective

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

    names: tuple[str, ...]  # one for each partition, in the order given
    placements: tuple[Placement, ...]
    hits: tuple[int, ...]  # for each region, the number of partitions that are optimal all over it

    @property
    def missed(self) -> list[int]:
        """The positions of the regions inside which none of the partitions is optimal."""
        return [position for position, count in enumerate(self.hits) if not count]

    def to_dict(self) -> dict[str, Any]:
        """Return the coverage as JSON values."""
        partitions = [
            {"name": name, **{kind: list(positions) for kind, positions in vars(placement).items()}}
            for name, placement in zip(self.names, self.placements, strict=True)
        ]
        return {"missed": self.missed, "hits": list(self.hits), "partitions": partitions}


def named_partitions(objective: Objective, partitions: Any) -> list[tuple[str, Labels]]:
    """Read a list of partitions, a dict of them by name, or files with one in each column."""
    if isinstance(partitions, str | os.PathLike):
        partitions = [partitions]
    entries = partitions.items() if isinstance(partitions, Mapping) else enumerate(partitions, 1)
    named = []
    for key, entry in entries:
        columns = {str(key): entry}
        if isinstance(entry, str | os.PathLike):
            columns = {f"{entry}: {heading}": column for heading, column in read_partitions(entry).items()}
        elif not hasattr(entry, "__iter__") and not hasattr(entry, "labels"):
            raise InputError(f"partitions must be a list of partitions, but one of its entries is {entry!r}")
        for name, partition in columns.items():
            try:
                named.append((name, objective.labels(partition)))
            except InputError as error:
                raise InputError(f"partition {name}: {error}") from None
    return named


def coverage_of(found: ParameterMap, partitions: Sequence[tuple[str, Labels]]) -> Coverage:
    """Place each partition on the map."""
    planes = [found.family.plane(labels) for _, labels in partitions]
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
        tuple(name for name, _ in partitions),
        tuple(placements[plane] for plane in planes),
        tuple(hits[k] for k in range(len(found.regions))),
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
