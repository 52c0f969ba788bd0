"""The solves behind a map.

The optimum is a maximum of affine functions, so it is convex. If one partition is optimal at every corner
of a polygon, it is therefore optimal throughout. A survey finds the optimum at corners, by a solve or from
anchors around them, raises the envelope to any better partition, and ends when every corner is confirmed.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from exactcd.analysis.maps.envelope import Envelope, Plane, Point, Polygon
from exactcd.analysis.maps.families import Family
from exactcd.analysis.maps.result import Face, Place
from exactcd.analysis.maps.solver import Solver
from exactcd.core.deadline import setting_up
from exactcd.core.errors import InternalError
from exactcd.core.partition import Labels, community_count
from exactcd.core.result import Ties, lists_all
from exactcd.solvers.driver import SMALL
from exactcd.solvers.ties import all_ties

if TYPE_CHECKING:
    from exactcd.analysis.maps.anchoring import Anchoring

FIRST_TRY_SHARE = 1 / 4
"""The part of the remaining time that a corner gets at first, so that a hard one cannot starve the rest."""

SCOUTING_SHARE = 1 / 3
"""The part of a time limit after which the heuristic gives way to proofs."""

MAX_ANCHORED_NODES = 500
"""In larger networks the envelope sags too much between corners for the sets to be listed."""

KEPT_OBJECTIVES = 256


class _Finding(NamedTuple):
    upper_bound: Fraction
    proved: bool
    ties: Ties | None


class Survey:
    """The envelope of the partitions found so far, and what the solves have proved at its corners."""

    def __init__(self, family: Family, domain: Polygon, solver: Solver, max_optima: int | None) -> None:
        """`max_optima` is the most ties to list at one place; None leaves the ties out."""
        self.family, self.solver, self.max_optima = family, solver, max_optima
        self.envelope = Envelope(domain)
        self.witness: dict[Plane, Labels] = {}
        self.findings: dict[Point, _Finding] = {}
        self._shares: dict[Point, float] = {}  # of the remaining time, at each point's last try
        self._scouted: dict[Point, int] = {}  # with how much patience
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
        finding = self.findings.get(point)
        return None if finding is None else finding.upper_bound - plane.at(point)

    def _proved(self, point: Point) -> bool:
        """Whether the optimum at a point is known."""
        return not point[0] or (point in self.findings and self.findings[point].proved)

    def confirm(self, wanted: Callable[[], list[Point]]) -> None:
        """Solve until the optimum is known at all the `wanted` points, which move with the envelope."""
        with self.solver.interruptible():
            points = wanted()
            while not self.solver.deadline.expired():
                waiting = [point for point in points if not self._proved(point)]
                self.solver.state = f"{len(points) - len(waiting)} of {len(points)} corners confirmed"
                # A solve that ends without a proof though it had all the time left will not do better.
                waiting = [point for point in waiting if self._shares.get(point, 0) < 1]
                if not waiting:
                    return
                if self._step(waiting):
                    points = wanted()

    def _step(self, waiting: list[Point]) -> bool:
        """Do the cheapest thing that helps, and say whether the envelope changed."""
        anchoring = self._anchoring
        if anchoring and (reached := anchoring.reached(waiting)):
            return self._blend(anchoring, reached)
        size = len(self.family.objective.items)
        if anchoring and anchoring.worthwhile:
            # Anchors find what the heuristic misses, so a rough envelope is enough to place them.
            if point := self._unscouted(waiting, patience := 2 + size // 20):
                return self._scout(point, patience)
            if point := anchoring.next_place(waiting):
                self._anchor(anchoring, point)
                return False
        if point := self._unscouted(waiting, patience := 8 + size // 8):
            return self._scout(point, patience)
        point = min(waiting, key=lambda point: self._shares.get(point, 0))
        early = len(waiting) > 1 and point not in self._shares
        self._shares[point] = FIRST_TRY_SHARE if early else 1
        return self._solve(point, self._shares[point])

    @cached_property
    def _anchoring(self) -> "Anchoring | None":
        size, method = len(self.family.objective.items), self.solver.options["method"]
        if not SMALL < size <= MAX_ANCHORED_NODES or method not in ("auto", "columns"):
            return None
        with setting_up():
            from exactcd.analysis.maps.anchoring import Anchoring
        return Anchoring(self.envelope, lambda point: self._objective_at(point).problem)

    def _unscouted(self, points: list[Point], patience: int) -> Point | None:
        deadline = self.solver.deadline
        if len(self.family.objective.items) <= SMALL or deadline.seconds > SCOUTING_SHARE * deadline.limit:
            return None
        return next((point for point in points if self._scouted.get(point, 0) < patience), None)

    def _scout(self, point: Point, patience: int) -> bool:
        """Try the heuristic first: if it beats the envelope, the point is no corner and needs no proof."""
        with setting_up():
            from exactcd.solvers.heuristic import Heuristic

        self.solver.report()
        self._scouted[point] = patience
        heuristic = Heuristic(self._objective_at(point).problem, self.solver.task())
        return self.offer([heuristic.improved(self._starts(point)[0], patience)[1]])

    def _starts(self, point: Point) -> list[Labels]:
        return [self.witness[plane] for plane in self.envelope.highest(point)]

    def _anchor(self, anchoring: "Anchoring", point: Point) -> None:
        solver = self.solver
        solver.report()
        start = self._starts(point)[0]
        solver.deadline.supervise(lambda: anchoring.add(point, start, solver.task()), solver.report)
        solver.solves += 1

    def _blend(self, anchoring: "Anchoring", points: list[Point]) -> bool:
        """Settle points from the anchors around them, until the envelope changes."""
        deadline = self.solver.deadline
        for point in points:
            self.solver.report()
            if deadline.expired():
                break
            if (found := anchoring.optima(point, self.envelope.highest(point)[0].at(point))) is None:
                continue
            (value, optima), problem, ties = found, self._objective_at(point).problem, None
            if self.max_optima is not None:
                ties = all_ties(problem, (0,) * problem.size, [optima], True, self.max_optima, deadline)
            if self._record(point, optima[0], value, _Finding(value, True, ties)):
                return True
        return False

    def _solve(self, point: Point, share: float = 1) -> bool:
        ties = {} if self.max_optima is None else {"all": True, "max_optima": self.max_optima}
        result = self.solver(self._objective_at(point), self._starts(point), share, **ties)
        finding = _Finding(result.upper_bound, result.status == "optimal", result.ties)
        return self._record(point, result.labels, result.value, finding)

    def _record(self, point: Point, labels: Labels, value: Fraction, finding: _Finding) -> bool:
        """Check and keep what was found at a point, and say whether the envelope changed."""
        if self.family.plane(labels).at(point) != value:
            raise InternalError("a partition's value is not affine in the map's parameters")
        changed = self.offer([labels, *_whole_list(finding.ties)])
        if self.envelope.highest(point)[0].at(point) > finding.upper_bound:
            raise InternalError("a known partition exceeds a solve's upper bound")
        self.findings[point] = min(finding, self.findings.get(point, finding), key=lambda f: f.upper_bound)
        return changed

    def _ties_at(self, point: Point, corners: Sequence[Point]) -> Ties | None:
        """Return the optima at a point strictly inside a confirmed face with these corners.

        They are optimal at the corners too, so a complete list from any corner saves a solve.
        """
        if self.max_optima is None:
            return None
        lists = (_whole_list(self.findings[corner].ties) for corner in corners if corner in self.findings)
        listed = min(filter(None, lists), key=len, default=())
        if point not in self.findings and listed:
            values = [self.family.plane(labels).at(point) for labels in listed]
            best = max(values)
            kept = tuple(labels for labels, value in zip(listed, values, strict=True) if value == best)
            return Ties(len(kept), True, kept)
        self.solver.state = "counting ties"
        with self.solver.interruptible():
            if point not in self.findings and self._anchoring:
                self._blend(self._anchoring, self._anchoring.reached([point]))
            if point not in self.findings and not self.solver.deadline.expired():
                self._solve(point)
        return self.findings[point].ties if point in self.findings else None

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
    return ties.listed if ties and lists_all(ties) else ()
