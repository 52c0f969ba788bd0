"""What a map returns."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul
from typing import Any

from exactcd.analysis.maps.coverage import Coverage, coverage_of, named_partitions
from exactcd.analysis.maps.families import Family
from exactcd.analysis.maps.surds import Real, real_text, with_approximation
from exactcd.core.errors import InputError
from exactcd.core.numbers import Number, as_text, rational
from exactcd.core.partition import Labels, community_count
from exactcd.core.result import InUserLabels, Ties
from exactcd.objectives.base import Objective

Place = tuple[Real, ...]
"""A value for each of the map's axes."""


@dataclass(frozen=True, repr=False)
class Face(InUserLabels):
    """A region, an edge between regions, or a corner, with the partitions that are optimal all over it."""

    corners: tuple[Place, ...]  # a polygon's in order, an interval's or an edge's two, or just one
    items: tuple[Hashable, ...]
    labels: Labels  # one of the partitions
    coefficients: tuple[Fraction, ...]  # of its value: the constant, then a slope for each of `terms`
    gap: Fraction | None  # the most by which another partition can be better here; None if unknown
    ties: Ties | None  # None if they were not asked for, or time ran out

    @property
    def confirmed(self) -> bool:
        """Whether it is proved that no partition is better anywhere on the face."""
        return self.gap == 0

    @property
    def start(self) -> Real:
        """The least value on the first axis."""
        return min(corner[0] for corner in self.corners)

    @property
    def end(self) -> Real:
        """The greatest value on the first axis."""
        return max(corner[0] for corner in self.corners)

    @property
    def where(self) -> str:
        """The corners, for people."""
        if len(self.corners[0]) == 1:
            return " to ".join(with_approximation(x) for (x,) in self.corners)
        return " ".join(f"({', '.join(map(real_text, corner))})" for corner in self.corners)

    def to_dict(self) -> dict[str, Any]:
        """Return the face as JSON values."""
        places = [[real_text(x) for x in corner] for corner in self.corners]
        record: dict[str, Any] = {"at": places[0]} if len(places) == 1 else {"corners": places}
        if len(places) == 2 and len(places[0]) == 1:
            record.update(start=places[0][0], end=places[1][0])
        record.update(
            confirmed=self.confirmed,
            gap=None if self.gap is None else as_text(self.gap),
            coefficients=[as_text(x) for x in self.coefficients],
            communities=self.communities,
        )
        if self.ties is not None:
            record.update(
                optima_count=self.optima_count, count_is_exact=self.count_is_exact, optima=self.optima
            )
        return record

    def __repr__(self) -> str:
        doubt = "" if self.confirmed else ", unconfirmed"
        return f"Face({self.where}: {community_count(self.labels)} communities{doubt})"


Faces = tuple[list[Face], list[Face], list[Face]]
"""Regions, edges and corners."""


@dataclass(frozen=True, repr=False)
class ParameterMap:
    """The regions of a range of parameters on which the optimal partitions stay the same."""

    family: Family
    objective: Objective  # with the parameters that do not vary
    regions: tuple[Face, ...]
    edges: tuple[Face, ...]  # the sides of the regions, in two dimensions
    corners: tuple[Face, ...]  # in ascending order, the ends of the range included
    parameters: Mapping[str, Any]
    solves: int
    seconds: float
    setup_seconds: float
    interrupted: bool = False
    notes: tuple[str, ...] = field(default=())
    heuristic: Coverage | None = None  # after `partitions=`

    @property
    def axes(self) -> tuple[str, ...]:
        """What varies: `gamma`, `omega`, or `alpha1` and `alpha2`, the shares of the first two layers."""
        return self.family.axes

    @property
    def terms(self) -> tuple[str, ...]:
        """What each of a face's `coefficients` multiplies."""
        squared = len(self.regions[0].coefficients) > len(self.axes) + 1
        return ("1", *self.axes, *[f"{self.axes[0]}**2"] * squared)

    @property
    def complete(self) -> bool:
        """Whether every region is confirmed, which proves that none is missing."""
        return all(region.confirmed for region in self.regions)

    @property
    def status(self) -> str:
        """`optimal` for a complete map, or else `bounded`."""
        return "optimal" if self.complete else "bounded"

    @property
    def breakpoints(self) -> list[Real]:
        """Where one region ends and the next begins, in one dimension."""
        if len(self.axes) > 1:
            raise InputError("a map in two dimensions has edges and corners, not breakpoints")
        return [region.start for region in self.regions[1:]]

    def corner(self, *place: Any) -> Face:
        """Return the corner at a place, such as one of `breakpoints`."""
        exact = tuple(rational(x) if isinstance(x, Number) else x for x in place)
        for corner in self.corners:
            if corner.corners[0] == exact:
                return corner
        raise InputError(f"the map has no corner at {', '.join(map(str, place))}")

    def value(self, *place: Number) -> Fraction:
        """Return the best value at a place in the map: the optimum, where the map is confirmed."""
        return self._values(self.regions_at(*place)[:1], self._inside(place))[0]

    def regions_at(self, *place: Number) -> list[Face]:
        """Return the regions that hold a place, on their boundary or inside."""
        values = self._values(self.regions, self._inside(place))
        best = max(values)
        return [region for region, value in zip(self.regions, values, strict=True) if value == best]

    def _inside(self, place: tuple[Number, ...]) -> list[Fraction]:
        if len(place) != len(self.axes):
            raise InputError(f"give one number for each of {', '.join(self.axes)}")
        exact = [rational(x, axis) for x, axis in zip(place, self.axes, strict=True)]
        outside = any(not low <= x <= high for x, (low, high) in zip(exact, self.ranges, strict=True))
        if outside or (self.axes[-1] == "alpha2" and sum(exact) > 1):
            raise InputError(f"{', '.join(map(as_text, exact))} is outside the map")
        return exact

    @staticmethod
    def _values(faces: Iterable[Face], place: list[Fraction]) -> list[Fraction]:
        terms = [1, *place, place[0] ** 2]
        return [sum(map(mul, face.coefficients, terms), Fraction(0)) for face in faces]

    @property
    def ranges(self) -> list[tuple[Real, Real]]:
        """The least and the greatest value on each axis."""
        places = [corner for region in self.regions for corner in region.corners]
        return [(min(values), max(values)) for values in zip(*places, strict=True)]

    def coverage(self, partitions: Any) -> Coverage:
        """Say where each of a heuristic's partitions is optimal, and which regions they all miss."""
        return coverage_of(self, named_partitions(self.objective, partitions))

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd map --json` prints."""
        record: dict[str, Any] = {"status": self.status, "axes": list(self.axes), "terms": list(self.terms)}
        record["regions"] = [region.to_dict() for region in self.regions]
        if len(self.axes) == 1:
            record["breakpoints"] = [real_text(x) for x in self.breakpoints]
        else:
            record["edges"] = [edge.to_dict() for edge in self.edges]
        record["corners"] = [corner.to_dict() for corner in self.corners]
        if self.heuristic is not None:
            record["heuristic"] = self.heuristic.to_dict()
        return {
            **record,
            "solves": self.solves,
            "seconds": self.seconds,
            "setup_seconds": self.setup_seconds,
            "parameters": dict(self.parameters),
            "reading": dict(self.objective.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        confirmed = sum(region.confirmed for region in self.regions)
        state = "complete" if self.complete else f"{confirmed} confirmed"
        return f"ParameterMap({', '.join(self.axes)}: {len(self.regions)} regions, {state})"
