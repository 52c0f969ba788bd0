"""`map`: from a network and ranges of parameters to the map over them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps.arc import ArcFamily, arc_faces, triangle
from exactcd.analysis.maps.best_alpha import best_alpha
from exactcd.analysis.maps.coverage import coverage_of, named_partitions
from exactcd.analysis.maps.envelope import Polygon, point_at
from exactcd.analysis.maps.families import Family, is_curved, varied, with_fixed_layers
from exactcd.analysis.maps.grid import alpha_grid, simplex_grid
from exactcd.analysis.maps.polygons import box, polygon_faces
from exactcd.analysis.maps.ranges import Range, as_range, is_alpha_request, range_text, ranges_in
from exactcd.analysis.maps.result import Face, Faces, ParameterMap
from exactcd.analysis.maps.solver import Solver
from exactcd.analysis.maps.survey import Survey
from exactcd.api.late_fusion import LateFusion
from exactcd.api.solve import thread_count
from exactcd.api.subjects import OBJECTIVES, as_objective
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike
from exactcd.core.layer import Layer
from exactcd.core.numbers import Number, as_text, rational, whole_number
from exactcd.objectives.base import Objective
from exactcd.solvers.driver import METHODS
from exactcd.solvers.task import Task

ALPHA_REQUESTS = ("all", "grid", "best")
DEFAULT_STEP = Fraction(1, 10)
DEFAULT_TOLERANCE = Fraction(1, 10**4)

CEILING = Fraction(1)
"""The bound on late fusion that holds whatever its transient partitions are."""


def map(
    subject: Any,
    /,
    *,
    partitions: Any = None,
    ties: bool | None = None,
    max_optima: int = 100,
    step: Number | None = None,
    tolerance: Number | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
    method: str = "auto",
    time_limit: Number | None = None,
    threads: int | None = None,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> Any:
    """Return where each partition is optimal, with proof that none is missing.

    `subject` and `options` are as for `solve`, and say what varies:

    - a range, `"0:4"` or `(0, 4)`, for `gamma`, `omega` or both gives a `ParameterMap`. One may end at `inf`;
    - `alpha="all"` gives one too, for two layers, or for three under simultaneous fusion;
    - `alpha="grid"` gives an `AlphaGrid` of spacing `step`, through `solve_many`;
    - `alpha="best"` gives the `BestAlpha` of the whole simplex, within `tolerance` of the greatest value.

    `partitions` are a heuristic's, or files of them, and the map's `heuristic` says where each is optimal.
    Every region, edge and corner counts its tied optima and lists up to `max_optima`, unless `ties` is false;
    a grid does so if it is true. `time_limit` is for the whole job, but each point of a grid has its own.

    >>> import networkx as nx
    >>> hexagon = map(nx.cycle_graph(6), gamma="0:4")
    >>> print(*hexagon.breakpoints)
    2/3 1 3
    >>> hexagon.corner(1).optima_count
    5
    """
    ranges = ranges_in(options)
    request = options.pop("alpha").strip().lower() if is_alpha_request(options.get("alpha")) else None
    kind = request if request in ("grid", "best") else "regions"
    batch = {"workers": workers, "scheduler": scheduler, "checkpoint": checkpoint}
    _refuse_idle(kind == "grid", "--alpha grid", step=step, **batch)
    _refuse_idle(kind == "best", "--alpha best", tolerance=tolerance)
    _refuse_idle(kind == "regions", "a map of regions", partitions=partitions)
    _refuse_idle(kind != "best", "regions and grids", ties=ties or None)
    _check_request(ranges, request)
    require_choice("method", method, METHODS)
    if method == "ilp":
        raise InputError("method ilp works in floating point, so it cannot confirm a map; choose another")
    whole_number(max_optima, "max_optima", 1)
    whole_number(seed, "seed", 0)
    thread_count(threads)
    objective = _base_objective(subject, ranges, request, options)
    deadline = Deadline(time_limit)
    solving: dict[str, Any] = {"method": method, "threads": threads, "seed": seed}
    solver = Solver(deadline, solving, progress)

    if kind == "grid":
        alphas = simplex_grid(len(objective.alpha), DEFAULT_STEP if step is None else step)
        fixed, notes = _settled(objective, solver)
        solving.update({"all": True, "max_optima": max_optima} if ties else {})
        grid = alpha_grid(fixed, alphas, progress, notes, time_limit=time_limit, **solving, **batch)
        if fixed is objective:
            return grid
        return replace(grid, results={a: replace(r, upper_bound=CEILING) for a, r in grid.results.items()})
    if kind == "best":
        margin = DEFAULT_TOLERANCE if tolerance is None else rational(tolerance, "tolerance")
        if margin <= 0:
            raise InputError(f"the tolerance is {tolerance}, but it must be positive")
        fixed, notes = _settled(objective, solver)
        best = best_alpha(fixed, margin, solver, notes)
        anywhere = ((Fraction(0), Fraction(1)),) * len(best.alpha)
        return best if fixed is objective else replace(best, upper_bound=CEILING, enclosure=anywhere)

    shares = None if request is None else _alpha_range(objective, request)
    if shares and is_curved(objective) and method == "columns":
        raise InputError(
            f"method columns cannot confirm {objective.name}'s regions over alpha; use auto or cuts"
        )
    given = None if partitions is None else named_partitions(objective, partitions)
    ties = ties is None or ties
    objective, notes = _settled(objective, solver)
    if ranges and isinstance(objective, LateFusion):
        notes.append(f"The transient partitions stay as they are at gamma = {as_text(objective.gamma)}.")
    family, domain, faces_of = _plan(with_fixed_layers(objective), ranges, shares)
    survey = Survey(family, domain, solver, max_optima if ties else None)
    survey.offer(labels for _, labels in given or ())
    regions, edges, corners = faces_of(survey)
    varying: dict[str, Any] = {axis: range_text(ends) for axis, ends in ranges.items()} or {"alpha": request}
    found = ParameterMap(
        family,
        objective,
        tuple(regions),
        tuple(edges),
        tuple(corners),
        {**objective.parameters, **varying},
        solver.solves,
        deadline.seconds,
        deadline.setup_seconds,
        deadline.interrupted,
        (*notes, *_shortfalls(regions, [*edges, *corners], ties)),
    )
    return found if given is None else replace(found, heuristic=coverage_of(found, given))


def _refuse_idle(applies: bool, purpose: str, **options: Any) -> None:
    for name, value in options.items():
        if value is not None and not applies:
            raise InputError(f"--{name} has a meaning only for {purpose}")


def _check_request(ranges: Mapping[str, Range], request: str | None) -> None:
    if request is None and not ranges:
        raise InputError(
            "nothing varies: give a range such as 0:4 for --gamma, --omega or both, "
            "or --alpha all, grid or best"
        )
    if request is not None and ranges:
        raise InputError(f"alpha and {next(iter(ranges))} cannot vary in the same map; fix one of them")
    if request is not None and ":" not in request:
        require_choice("alpha request", request, ALPHA_REQUESTS)
    if [high for _, high in ranges.values()] == [None, None]:
        raise InputError("only one of gamma and omega can run to infinity")


def _base_objective(
    subject: Any, ranges: Mapping[str, Range], request: str | None, options: dict[str, Any]
) -> Any:
    """Return the objective with every layer active, and with 1 for whatever else varies."""
    fixed = {name: value for name, value in options.items() if name not in ranges}
    ones = {} if isinstance(subject, Objective) else dict.fromkeys(ranges, 1)
    objective: Any = as_objective(subject, **fixed, **ones)
    for axis in ranges or ["alpha"]:
        if axis not in OBJECTIVES[objective.name][1]:
            raise InputError(f"objective {objective.name} has no {axis} to vary")
    if "gamma" in ranges and ranges["gamma"][1] is None:
        supplied = [null for null in objective.nulls if isinstance(null, Layer)]
        if any(weight < 0 for null in supplied for weight in null.edges.values()):
            raise InputError("gamma can run to infinity only if the null model has no negative entry")
    endless = "omega" in ranges and ranges["omega"][1] is None
    if endless and any(weight < 0 for weight in objective.network.couplings.values()):
        raise InputError("omega can run to infinity only if no edge between layers is negative")
    if request is None:
        return objective
    if len(objective.network.layers) == 1:
        raise InputError("the network has one layer, so there is no alpha to vary")
    return varied(objective, alpha=None)


def _settled(objective: Any, solver: Solver) -> tuple[Any, list[str]]:
    """Fix late fusion's transient partitions, and give the notes on that choice.

    If time runs out first, the objective returned is a stand-in with the best partitions found.
    """
    if not isinstance(objective, LateFusion):
        return objective, list(objective.notes)
    solver.state = "solving the layers"
    task = Task(solver.deadline, seed=solver.options["seed"])
    fixed = solver.deadline.supervise(lambda: objective.settled(task), solver.report)
    if fixed is None:
        raise KeyboardInterrupt
    return fixed, list(fixed.notes)


def _alpha_range(objective: Any, request: str) -> tuple[Fraction, Fraction]:
    layers, most = len(objective.alpha), 2 if is_curved(objective) else 3
    if layers > most:
        raise InputError(
            f"objective {objective.name} has exact regions over alpha for at most {most} layers, and the "
            f"network has {layers}. Use --alpha grid or --alpha best, or choose --layers"
        )
    if request == "all":
        return Fraction(0), Fraction(1)
    low, high = as_range(request, "alpha")
    if layers > 2 or high is None or high > 1:
        raise InputError("a range of alpha is the share of the first of two layers, within 0:1")
    return low, high


def _plan(
    objective: Any, ranges: Mapping[str, Range], shares: tuple[Fraction, Fraction] | None
) -> tuple[Family, Polygon, Callable[[Survey], Faces]]:
    if shares is None:
        return Family(objective, tuple(ranges)), box(list(ranges.values())), polygon_faces
    if is_curved(objective):
        return ArcFamily(objective), triangle(*shares), lambda survey: arc_faces(survey, *shares)
    if len(objective.alpha) == 2:
        return Family(objective, ("alpha1",)), box([shares]), polygon_faces
    simplex = [point_at(0, 0), point_at(1, 0), point_at(0, 1)]
    return Family(objective, ("alpha1", "alpha2")), simplex, polygon_faces


def _shortfalls(regions: list[Face], others: list[Face], ties: bool) -> Iterable[str]:
    if doubtful := sum(not region.confirmed for region in regions):
        yield (
            f"Stopped early: {doubtful} of {len(regions)} regions are not confirmed. "
            "They show the best partitions found, and better ones may be missing."
        )
    if ties and any(face.confirmed and face.ties is None for face in (*regions, *others)):
        yield "Stopped before all ties were counted."
