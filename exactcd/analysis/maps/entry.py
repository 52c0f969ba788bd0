"""`map`: from a network and ranges of parameters to the map over them."""

from collections.abc import Callable
from typing import Any

from exactcd.analysis.maps.families import Family, varied, with_fixed_layers
from exactcd.analysis.maps.polygons import box, polygon_faces
from exactcd.analysis.maps.result import ParameterMap
from exactcd.analysis.maps.survey import Solver, Survey
from exactcd.api.subjects import as_objective
from exactcd.core.deadline import Deadline
from exactcd.core.numbers import Number, non_negative


def map(
    subject: Any,
    /,
    *,
    ties: bool = True,
    max_optima: int = 100,
    time_limit: Number | None = None,
    progress: Callable[[str], None] | None = None,
    method: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    **options: Any,
) -> ParameterMap:
    """Return the regions on which each partition is optimal."""
    ranges = {}
    for axis in ("gamma", "omega"):
        given = options.get(axis)
        if isinstance(given, tuple) or ":" in str(given):
            low, high = given.split(":") if isinstance(given, str) else given
            ranges[axis] = (non_negative(low, axis), None if str(high) == "inf" else non_negative(high, axis))
            options[axis] = 1
    objective = with_fixed_layers(as_objective(subject, **options))
    deadline = Deadline(time_limit)
    solver = Solver(deadline, {"method": method, "threads": threads, "seed": seed}, progress)
    family = Family(tuple(ranges), lambda *x: varied(objective, **dict(zip(ranges, x))), len(ranges))
    survey = Survey(family, box(list(ranges.values())), solver, max_optima if ties else None)
    regions, edges, corners = polygon_faces(survey)
    return ParameterMap(
        family,
        objective.network,
        tuple(regions),
        tuple(edges),
        tuple(corners),
        {},
        solver.solves,
        deadline.seconds,
        deadline.setup_seconds,
    )
