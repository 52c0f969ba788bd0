"""Good partitions, quickly. They start every exact method, and prove nothing."""

import math
from collections.abc import Sequence

import numpy as np

from exactcd.core.partition import Labels, canonical, community_count
from exactcd.core.problem import Problem, Volumes
from exactcd.solvers import leiden
from exactcd.solvers.graph import Array, arcs_of
from exactcd.solvers.task import Task

MAX_VOLUME_ENTRIES = 10_000_000
"""Beyond this, several penalties share a column of the heuristic's tables."""


class Heuristic:
    """Improves partitions of one problem."""

    def __init__(self, problem: Problem, task: Task) -> None:
        self.problem, self.task = problem, task
        self.calls = 0
        pulls = problem.attraction.values()
        self.mean = max(1, sum(map(abs, pulls)) // max(1, len(pulls)))
        arcs = arcs_of(problem)
        pull = np.array([pull / self.mean for pull in pulls], float)[arcs.pair]
        out = self._volumes(problem.out, problem.into)
        if problem.symmetric:
            mass, probe = out, 2 * out
        else:
            into = self._volumes(problem.into, problem.out)
            mass, probe = np.hstack([out, into]), np.hstack([into, out])
        self.graph = (arcs.start, arcs.head, pull, mass, probe)

    def _volumes(self, side: Sequence[Volumes], other_side: Sequence[Volumes]) -> Array:
        """Return one side's volumes, scaled so that a product with the other side's is the penalty."""
        peaks, other_peaks = _peaks(side), _peaks(other_side)
        used = sorted(peaks.keys() & other_peaks.keys())
        width = min(len(used), max(1, MAX_VOLUME_ENTRIES // len(side)))
        column = {position: k % width for k, position in enumerate(used)}
        # Dividing as integers first keeps numbers of any size within a float's range.
        products = {l: self.problem.costs[l] * peaks[l] * other_peaks[l] for l in used}
        roots = {l: math.sqrt(min(product, self.mean << 200) / self.mean) for l, product in products.items()}
        table = [0.0] * (len(side) * width)
        for node, volumes in enumerate(side):
            for l, volume in volumes.items():
                if l in column:
                    table[node * width + column[l]] += volume / peaks[l] * roots[l]
        return np.array(table).reshape(len(side), width)

    def improved(self, start: Labels | None, patience: int) -> tuple[int, Labels]:
        """Return the gain and labels reached from `start`, or from nothing, before `patience` runs out."""
        size, limit = self.problem.size, self.task.max_communities or 0
        label = np.arange(size) if start is None else np.array(start, np.int64)
        self.calls += 1
        seed = (self.task.seed * 1_000_003 + self.calls) % 2**32
        stop = np.frombuffer(self.task.deadline.flag, np.uint8)
        if limit:
            label %= limit
        leiden.search(self.graph, label, limit, patience, seed, stop)
        labels = canonical(label.tolist())
        return self.problem.gain(labels), labels

    def first(self) -> tuple[int, Labels]:
        """Return a first incumbent, at least as good as each of the task's starts."""
        limit = self.task.max_communities or self.problem.size
        given = [(self.problem.gain(s), s) for s in self.task.starts if community_count(s) <= limit]
        best = max(given, key=lambda entry: entry[0], default=None)
        # Related solves hand on starts that are nearly always optimal already.
        trusted = best is not None and self.task.memory is not None
        found = self.improved(
            best[1] if best else None, 0 if trusted else min(4 + self.problem.size // 8, 60)
        )
        return best if best and best[0] >= found[0] else found


def _peaks(volumes: Sequence[Volumes]) -> Volumes:
    peaks: Volumes = {}
    for node in volumes:
        for position, volume in node.items():
            if volume > peaks.get(position, 0):
                peaks[position] = volume
    return peaks
