"""Objectives that vary with one or two parameters, and each partition's value as a function of them."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps.envelope import Plane, Point, coordinates_of, point_at
from exactcd.api.late_fusion import LateFusion
from exactcd.api.subjects import OBJECTIVES
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion


class Family:
    """Objectives whose value at each fixed partition is affine in the coordinates given to `build`."""

    def __init__(self, axes: tuple[str, ...], build: Callable[..., Objective], dimension: int) -> None:
        self.axes, self._build = axes, build
        units = [[Fraction(i == j) for j in range(dimension)] for i in range(dimension)]
        self.origin = build(*[Fraction(0)] * dimension)
        self._units = [self.at(point_at(*unit)) for unit in units]
        self._planes: dict[Labels, Plane] = {}

    def at(self, point: Point) -> Objective:
        """Return the objective at a finite point."""
        return self._build(*coordinates_of(point))

    def plane(self, labels: Labels) -> Plane:
        """Return a partition's value as a function, read off the literal formula."""
        if labels not in self._planes:
            self._planes[labels] = self._fit(labels)
        return self._planes[labels]

    def _fit(self, labels: Labels) -> Plane:
        constant = self.origin.value_at(labels)
        return Plane.of(constant, *(unit.value_at(labels) - constant for unit in self._units))


def varied(objective: Any, **changes: Any) -> Objective:
    """Return the same kind of objective on the same network, with some parameters changed."""
    kind, accepted = OBJECTIVES[objective.name]
    options = {name: getattr(objective, name) for name in accepted if name not in ("gamma", "null")}
    null = objective.nulls[0]
    if isinstance(null, Layer):
        named = zip(objective.nulls, objective.network.layer_names, strict=True)
        null = Multiplex.from_layers(objective.network.nodes, [replace(r, name=name) for r, name in named])
    return kind(objective.network, **{**options, "gamma": objective.gammas, "null": null, **changes})


def with_fixed_layers(objective: Objective) -> Objective:
    """Return late fusion as early fusion on its transient layers, and any other objective as it is."""
    if not isinstance(objective, LateFusion):
        return objective
    return EarlyFusion(objective.transient_network, alpha=objective.alpha, gamma=objective.gamma)
