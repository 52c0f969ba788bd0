"""Objectives that vary with one or two parameters, and each partition's value as a function of them."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps.envelope import Plane, Point, coordinates_of
from exactcd.api.late_fusion import LateFusion
from exactcd.api.subjects import OBJECTIVES
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Exact
from exactcd.core.partition import Labels
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion


class Family:
    """An objective as `axes` vary, where its value at each fixed partition is affine in them.

    The axes are `gamma` and `omega`, or `alpha1` and `alpha2`: the shares of all layers but the last.
    """

    def __init__(self, objective: Objective, axes: tuple[str, ...]) -> None:
        self.objective, self.axes = objective, axes
        self._origin = self._with(*[0] * len(axes))
        self._units = [self._with(*(int(axis == other) for other in axes)) for axis in axes]
        self._planes: dict[Labels, Plane] = {}

    def _with(self, *place: Exact) -> Objective:
        if self.axes[0] == "alpha1":
            return varied(self.objective, alpha=(*place, 1 - sum(place)))
        return varied(self.objective, **dict(zip(self.axes, place, strict=True)))

    def at(self, point: Point) -> Objective:
        """Return the objective at a finite point."""
        return self._with(*coordinates_of(point))

    def plane(self, labels: Labels) -> Plane:
        """Return a partition's value as a function, read off the literal formula."""
        if labels not in self._planes:
            self._planes[labels] = Plane.of(*self._coefficients(labels))
        return self._planes[labels]

    def _coefficients(self, labels: Labels) -> list[Fraction]:
        constant = self._origin.value_at(labels)
        return [constant, *(unit.value_at(labels) - constant for unit in self._units)]


def varied(objective: Any, **changes: Any) -> Any:
    """Return the same kind of objective on the same network, with some parameters changed."""
    kind, accepted = OBJECTIVES[objective.name]
    null = objective.nulls[0]
    if isinstance(null, Layer):
        named = zip(objective.nulls, objective.network.layer_names, strict=True)
        null = Multiplex.from_layers(objective.network.nodes, [replace(r, name=name) for r, name in named])
    known = {"gamma": objective.gammas, "null": null, **changes}
    if isinstance(objective, LateFusion):
        # Asking for `transient` itself would solve the layers.
        known.setdefault("transient", objective.parameters["transient"])
    return kind(
        objective.network,
        **{name: known[name] if name in known else getattr(objective, name) for name in accepted},
    )


def with_fixed_layers(objective: Any) -> Any:
    """Return late fusion as early fusion on its transient layers, and any other objective as it is."""
    if not isinstance(objective, LateFusion):
        return objective
    return EarlyFusion(objective.transient_network, alpha=objective.alpha, gamma=objective.gamma)


def is_curved(objective: Any) -> bool:
    """Whether a fusion objective is quadratic in α. A fixed null model mixes linearly."""
    return objective.name != "sf" and objective.nulls[0] == "configuration"
