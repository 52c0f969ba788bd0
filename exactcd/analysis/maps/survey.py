"""The solves behind a map.

The optimum is a maximum of affine functions, so it is convex. If one partition is optimal at every corner
of a polygon, it is therefore optimal throughout. A survey solves at corners, raises the envelope to any
better partition, and ends when every corner is confirmed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactcd.analysis.maps.envelope import Envelope, Plane, Point, Polygon
from exactcd.analysis.maps.families import Family
from exactcd.analysis.maps.result import Face, Place
from exactcd.api.solve import solve
from exactcd.core.deadline import Deadline, setting_up
from exactcd.core.errors import InternalError
from exactcd.core.partition import Labels, community_count
from exactcd.core.result import Result, Ties
from exactcd.objectives.base import Objective
from exactcd.solvers.driver import SMALL
from exactcd.solvers.task import Memory, Task

FIRST_TRY_SHARE = 1 / 4
"""The part of the remaining time that a corner gets at first, so that a hard one cannot starve the rest."""

SCOUTING_SHARE = 1 / 3
"""The part of a time limit after which the heuristic gives way to proofs."""

SCOUTING_PATIENCE = 10
KEPT_OBJECTIVES = 128

QUIET_SECONDS = 0.5
"""How long a map works, not counting the loading of kernels, before it reports progress."""


@dataclass
class Solver:
    """Solves related objectives on one clock, and lets each leave hints for the next."""

    deadline: Deadline
    options: dict[str, Any]  # for `solve`
    progress: Callable[[str], None] | None = None
    state: str = ""  # what the caller has reached, for the line of progress
    solves: int = 0
    memory: Memory = field(default_factory=Memory)

    def __call__(
        self, objective: Objective, starts: Iterable[Labels] = (), share: float = 1, **options: Any
    ) -> Result:
        """Solve within a share of the remaining time."""
        self.report()
        result = solve(
            objective,
            starts=starts,
            memory=self.memory,
            time_limit=self.deadline.remaining * share,
            progress=self.progress and (lambda _: self.report()),
            **self.options,
            **options,
        )
        self.solves += 1
        if result.interrupted:
            self.interrupt()
        return result

    def report(self) -> None:
        """Show progress."""
        if self.progress and self.deadline.seconds >= QUIET_SECONDS:
            self.progress(f"{self.deadline.seconds:.0f} s  {self.solves} solves  {self.state}")

    def interrupt(self) -> None:
        """Record a Ctrl-C."""
        self.deadline.interrupted = True
        self.deadline.stop()


class Survey:
    """The envelope of the partitions found so far, and what the solves have proved at its corners."""

    def __init__(self, family: Family, domain: Polygon, solver: Solver, max_optima: int | None) -> None:
        """`max_optima` is the most ties to list at one place; None leaves the ties out."""
        self.family, self.solver, self.max_optima = family, solver, max_optima
        self.envelope = Envelope(domain)
        self.witness: dict[Plane, Labels] = {}
        self.results: dict[Point, Result] = {}
        self._shares: dict[Point, float] = {}  # of the remaining time, at each point's last try
        self._scouted: set[Point] = set()
        self._objective_at = lru_cache(KEPT_OBJECTIVES)(family.at)
        # One community keeps every coupling and singletons pay the least penalty. No plane is steeper
        # in ω or in γ, which is why a corner at infinity needs no solve.
        size = len(family.objective.items)
        self.offer([(0,) * size, tuple(range(size))])

    def offer(self, partitions: Iterable[Labels]) -> bool:
        """Raise the envelope to these partitions, and say whether it changed."""
        changed = False
        for labels in partitions:
            plane = self.family.plane(labels)
            if plane not in self.witness:
                self.witness[plane] = labels
                changed |= self.envelope.add(plane)
        return changed

    def _gap(self, point: Point, plane: Plane) -> Fraction | None:
        """Return how far the optimum can lie above a plane at one of its corners; None if unknown."""
        if not point[0]:
            return Fraction(0)
        result = self.results.get(point)
        return None if result is None else result.upper_bound - plane.at(point)

    def _proved(self, point: Point) -> bool:
        """Whether the optimum at a point is known."""
        return not point[0] or (point in self.results and self.results[point].status == "optimal")

    def confirm(self, wanted: Callable[[], list[Point]]) -> None:
        """Solve until the optimum is known at all the `wanted` points, which move with the envelope."""
        try:
            points = wanted()
            while not self.solver.deadline.expired():
                waiting = [point for point in points if not self._proved(point)]
                self.solver.state = f"{len(points) - len(waiting)} of {len(points)} corners confirmed"
                # A solve that ends without a proof though it had all the time left will not do better.
                waiting = [point for point in waiting if self._shares.get(point, 0) < 1]
                if not waiting:
                    return
                if fresh := self._unscouted(waiting):
                    changed = self._scout(fresh)
                else:
                    point = min(waiting, key=self._shares.__contains__)
                    early = len(waiting) > 1 and point not in self._shares
                    self._shares[point] = FIRST_TRY_SHARE if early else 1
                    changed = self._solve(point, self._shares[point])
                if changed:
                    points = wanted()
        except KeyboardInterrupt:
            self.solver.interrupt()

    def _unscouted(self, points: list[Point]) -> Point | None:
        deadline = self.solver.deadline
        if len(self.family.objective.items) <= SMALL or deadline.seconds > SCOUTING_SHARE * deadline.limit:
            return None
        return next((point for point in points if point not in self._scouted), None)

    def _scout(self, point: Point) -> bool:
        """Try the heuristic first: if it beats the envelope, the point is no corner and needs no proof."""
        with setting_up():
            from exactcd.solvers.heuristic import Heuristic

        self.solver.report()
        self._scouted.add(point)
        task = Task(self.solver.deadline, seed=self.solver.options["seed"])
        heuristic = Heuristic(self._objective_at(point).problem, task)
        return self.offer([heuristic.improved(self._starts(point)[0], SCOUTING_PATIENCE)[1]])

    def _starts(self, point: Point) -> list[Labels]:
        return [self.witness[plane] for plane in self.envelope.highest(point)]

    def _solve(self, point: Point, share: float = 1) -> bool:
        ties = {} if self.max_optima is None else {"all": True, "max_optima": self.max_optima}
        result = self.solver(self._objective_at(point), self._starts(point), share, **ties)
        if self.family.plane(result.labels).at(point) != result.value:
            raise InternalError("a partition's value is not affine in the map's parameters")
        changed = self.offer([result.labels, *_whole_list(result.ties)])
        if self.envelope.highest(point)[0].at(point) > result.upper_bound:
            raise InternalError("a known partition exceeds a solve's upper bound")
        self.results[point] = min(result, self.results.get(point, result), key=lambda r: r.upper_bound)
        return changed

    def _ties_at(self, point: Point, corners: Sequence[Point]) -> Ties | None:
        """Return the optima at a point strictly inside a confirmed face with these corners.

        They are optimal at the corners too, so a complete list from any corner saves a solve.
        """
        if self.max_optima is None:
            return None
        lists = (_whole_list(self.results[corner].ties) for corner in corners if corner in self.results)
        listed = min(filter(None, lists), key=len, default=())
        if point not in self.results and listed:
            values = [self.family.plane(labels).at(point) for labels in listed]
            best = max(values)
            kept = tuple(labels for labels, value in zip(listed, values, strict=True) if value == best)
            return Ties(len(kept), True, kept)
        if point not in self.results and not self.solver.deadline.expired():
            self.solver.state = "counting ties"
            self._solve(point)
        return self.results[point].ties if point in self.results else None

    def face(
        self,
        plane: Plane,
        places: Sequence[Place],
        corners: Sequence[Point],
        inside: Point,
        near: Sequence[Point] | None = None,
    ) -> Face:
        """Describe a face of the envelope that lies between `corners`, and has the ties of `inside`.

        That point is strictly inside the polygon `near`, which by default has those corners.
        """
        gaps = [gap for corner in corners if (gap := self._gap(corner, plane)) is not None]
        gap = max(gaps) if len(gaps) == len(corners) else None
        ties = self._ties_at(inside, corners if near is None else near) if gap == 0 else None
        # Of equal partitions show the finest, which joins no communities that have nothing in common.
        equal = [labels for labels in _whole_list(ties) if self.family.plane(labels) == plane]
        shown = max([*equal, self.witness[plane]], key=community_count)
        return Face(tuple(places), self.family.objective.items, shown, plane.coefficients, gap, ties)


def _whole_list(ties: Ties | None) -> tuple[Labels, ...]:
    """Return the tied optima if all of them were listed, and otherwise none."""
    return ties.listed if ties and ties.count_is_exact and ties.count == len(ties.listed) else ()
