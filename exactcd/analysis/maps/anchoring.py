"""Where to put anchors, so that a few of them confirm many corners. Floats only decide what to try.

Anchors settle a point between them if the envelope there sags below their chord by less than their depth.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from exactcd.analysis.maps.envelope import Envelope, Point, between
from exactcd.analysis.maps.hull import LowerHull, shares_of
from exactcd.analysis.maps.sketch import Sketch
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem
from exactcd.solvers.between.anchors import Anchor, anchor
from exactcd.solvers.between.blends import Blend
from exactcd.solvers.columns.model import NO_SETS
from exactcd.solvers.task import Task

# Depths are in mean attractions.
FIRST_DEPTH, LEAST_DEPTH, MOST_DEPTH = 0.7, 0.1, 0.9

WANTED_SETS = 450
"""Depths aim at so many sets, which cost about as much again as a pricing pass."""

STRIDE = {2: 0.95, 3: 0.7}
"""By a simplex's corners: the share of the depth that a side may sag. A triangle's middle sags more."""

KEPT_BLENDS = 64


class Anchoring:
    """The anchors of one map."""

    def __init__(self, envelope: Envelope, problem_at: Callable[[Point], Problem]) -> None:
        self._envelope, self._problem_at = envelope, problem_at
        middle = between(envelope.domain)
        inside = problem_at(middle)
        pulls = {pair: pull for pair, pull in inside.attraction.items() if pull > 0}
        self._links = frozenset(pulls)
        self._pull = inside.unit * Fraction(sum(pulls.values()) or 1, len(pulls) or 1)
        self._sketch, self._hull = Sketch(envelope, middle, self._pull), LowerHull(len(middle))
        self._stride = STRIDE[len(middle)]
        ends = (problem_at(corner) for corner in envelope.domain if corner[0])
        self._fits = inside.symmetric and all(end.symmetric for end in ends)
        self._anchors: dict[Point, Anchor] = {}
        self._depths: dict[Point, float] = {}  # for each place of a deep anchor: the depth to try near it
        self._reaches: dict[Point, float] = {}  # how far below the envelope each anchor lists
        self._lonely: set[Point] = set()
        self._visited: set[Point] = set()  # where an anchor was made, or failed
        self._around: dict[Point, tuple[Point, ...]] = {}  # the anchors that promise to settle a point
        self._asked: set[tuple[Point, tuple[Point, ...]]] = set()
        self._blend = lru_cache(KEPT_BLENDS)(lambda corners: Blend([self._anchors[c] for c in corners]))

    @property
    def worthwhile(self) -> bool:
        """Whether to add more anchors. Where pricing is slow or near-ties abound, most fail."""
        allowed = len(self._anchors) // 2 + (len(self._envelope.cells) + 15) // 25
        return self._fits and len(self._visited) - len(self._anchors) <= allowed

    def reached(self, points: list[Point]) -> list[Point]:
        """Return the finite points that anchors promise to settle, and have not been asked about."""
        if not self._anchors:
            return []
        places = self._sketch.places(points)
        simplices, floors = self._hull.around(places)
        for k in np.flatnonzero(floors < self._sketch.heights(places)).tolist():
            self._around[points[k]] = tuple(self._hull.points[number] for number in simplices[k])
        return [p for p in points if p in self._around and (p, self._around[p]) not in self._asked]

    def optima(self, point: Point, known: Fraction) -> tuple[Fraction, list[Labels]] | None:
        """Return `Blend.optima` at a point that is reached."""
        corners = self._around[point]
        self._asked.add((point, corners))
        shares = [Fraction(1)] if corners == (point,) else shares_of(corners, point)
        return None if shares is None else self._blend(corners).optima(shares, self._problem_at(point), known)

    def next_place(self, waiting: list[Point]) -> Point | None:
        """Return the waiting corner that is the longest stride from the anchors, or else the nearest one.

        Corners with no other within a stride come last, and get a shallow anchor of their own.
        """
        fresh = [point for point in waiting if point not in self._visited]
        if points := [point for point in fresh if point not in self._lonely]:
            sketch = self._sketch
            places, others = sketch.places(points), sketch.places(waiting)
            depths = np.full(len(points), FIRST_DEPTH)
            order = np.abs(places - np.median(places, axis=0)).sum(axis=1)
            if self._depths:
                nearest, sags = sketch.nearest(places, sketch.places(list(self._depths)))
                depths = np.array(list(self._depths.values()))[nearest]
                reaches = np.array([self._reaches.get(point, 0.0) for point in self._depths])[nearest]
                strides = 2 * sags / (reaches + depths)
                order = np.where(strides <= self._stride, -strides, strides)
            for k in np.argsort(order, kind="stable").tolist():
                near = sketch.sags(places[k], others) < self._stride * depths[k]
                if near.sum() > 1 and depths[k] > LEAST_DEPTH:
                    self._depths[points[k]] = depths[k]
                    return points[k]
                self._lonely.add(points[k])
        return fresh[0] if fresh and self._anchors else None

    def add(self, point: Point, start: Labels, task: Task) -> None:
        """Try an anchor at the place that `next_place` gave, from a good partition there."""
        self._visited.add(point)
        problem, depth, sketch = self._problem_at(point), self._depths.get(point, LEAST_DEPTH), self._sketch
        hints = NO_SETS
        if self._anchors:
            nearest = sketch.sags(sketch.places([point]), sketch.places(list(self._anchors))).argmin()
            hints = list(self._anchors.values())[nearest].sets
        # Past these limits, a plain solve at each corner is likely quicker. More regions repay more work.
        work = (20_000 + 6 * problem.size**2) * min(max(1, len(self._envelope.cells) / 16), 20)
        task = replace(task, work_limit=work, max_sets=6 * WANTED_SETS)
        found = anchor(problem, self._links, Fraction(depth) * self._pull, start, hints, task)
        if point in self._depths:
            self._depths[point] = 0.4 * depth if found is None else self._depth_near(found)
        if found is None:
            return
        self._reaches[point] = depth
        self._anchors[point], self._around[point] = found, (point,)
        self._hull.add(point, sketch.places([point])[0], sketch.level(found.top - found.reach))

    def _depth_near(self, anchor: Anchor) -> float:
        """The depth that should give the wanted number of sets, which grows about as its cube."""
        growth = min(1.5, (WANTED_SETS / max(1, anchor.sets.number)) ** (1 / 3))
        return min(MOST_DEPTH, self._sketch.level(anchor.reach) * growth)
