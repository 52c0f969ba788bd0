"""The α at which a fusion objective's optimum is greatest, for any number of layers.

Write α = Σ_i λ_i v_i within a simplex of mixtures v_i, and x_v(C) for a community's share of the volume of
the mixture v. Theorem 1, applied to the mixtures as layers, says

    Q(α, P) = Σ_i λ_i Q(v_i, P) + γ Σ_C Var_λ x_{v_i}(C).

A variance is at most the mean squared distance from any centre c. The differences x_v - x_c of the nodes sum
to zero, so their squares over communities sum to at most 2 t², where t is the sum of the positive ones.
Hence no α in the simplex exceeds max_i [Q*(v_i) + 2γ t(v_i, c)²], and halving it quarters the excess.
In directed layers the variance is a covariance, which the mean of the in- and out-volumes bounds.
"""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count, pairwise
from typing import Any

from exactcd.analysis.maps.envelope import dot, point_at
from exactcd.analysis.maps.families import is_curved, varied, with_fixed_layers
from exactcd.analysis.maps.grid import Alpha
from exactcd.analysis.maps.solver import Solver
from exactcd.core.errors import InternalError
from exactcd.core.numbers import as_decimal, as_text, with_decimal
from exactcd.core.partition import Labels, grouped
from exactcd.core.result import Communities, Result
from exactcd.objectives.fusion import Fusion
from exactcd.objectives.null_models import volumes

CENTRING_STEPS = 40
CLIMBING_SWEEPS = 50


@dataclass(frozen=True, repr=False)
class BestAlpha:
    """The best α and partition found, and a bound that no α and no partition can exceed."""

    objective: Fusion  # at the best α
    labels: Labels
    upper_bound: Fraction
    tolerance: Fraction
    enclosure: tuple[tuple[Fraction, Fraction], ...]  # for each layer, the range of its share in any better α
    samples: Mapping[Alpha, Result]
    seconds: float
    setup_seconds: float
    interrupted: bool = False
    notes: tuple[str, ...] = ()

    @property
    def alpha(self) -> Alpha:
        """The layers' shares."""
        return self.objective.alpha

    @property
    def value(self) -> Fraction:
        """The partition's value at `alpha`."""
        return self.objective.value_at(self.labels)

    @property
    def gap(self) -> Fraction:
        """The most by which another α and partition can be better."""
        return self.upper_bound - self.value

    @property
    def status(self) -> str:
        """`optimal` without a gap, `within-tolerance`, or `bounded` if it stopped before that."""
        return "optimal" if not self.gap else "within-tolerance" if self.gap <= self.tolerance else "bounded"

    @property
    def communities(self) -> Communities:
        """The partition, as lists of the user's own labels."""
        return grouped(self.labels, self.objective.items)

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd map --alpha best --json` prints."""
        return {
            "status": self.status,
            "alpha": [as_text(share) for share in self.alpha],
            "value": as_text(self.value),
            "upper_bound": as_text(self.upper_bound),
            "tolerance": as_text(self.tolerance),
            "enclosure": [[as_text(low), as_text(high)] for low, high in self.enclosure],
            "communities": self.communities,
            "solves": len(self.samples),
            "seconds": self.seconds,
            "setup_seconds": self.setup_seconds,
            "parameters": self.objective.parameters,
            "reading": dict(self.objective.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        shares = ",".join(map(as_text, self.alpha))
        return f"BestAlpha({self.status}, alpha={shares}, value={with_decimal(self.value)})"


def best_alpha(objective: Fusion, tolerance: Fraction, solver: Solver, notes: Sequence[str]) -> BestAlpha:
    """Halve the simplex with the highest bound until that is within `tolerance` of the best value."""
    search = _Search(with_fixed_layers(objective), tolerance, solver)
    layers = range(len(objective.alpha))
    whole = tuple(tuple(Fraction(layer == other) for other in layers) for layer in layers)
    order = count()
    heap = [(-search.bound(whole), next(order), whole)]
    with solver.interruptible():
        while -heap[0][0] - search.value > tolerance and not solver.deadline.expired():
            ceiling, _, simplex = heap[0]
            if max(search.samples[corner].upper_bound for corner in simplex) - search.value > tolerance:
                break  # a solve ended without a proof, and no halving can get below its bound
            solver.state = f"value {as_decimal(search.value)}  bound {as_decimal(-ceiling)}"
            first, second = (
                (max(ceiling, -search.bound(half)), next(order), half) for half in search.halves(simplex)
            )
            heapq.heappush(heap, first)
            heapq.heapreplace(heap, second)  # the parent leaves last, so that the heap always covers every α
    value, alpha, labels = search.best
    if -heap[0][0] < value:
        raise InternalError("the best value exceeds the bound over all alpha")
    hopeful = [alpha, *(corner for ceiling, _, simplex in heap if -ceiling > value for corner in simplex)]
    deadline = solver.deadline
    return BestAlpha(
        varied(objective, alpha=alpha),
        labels,
        -heap[0][0],
        tolerance,
        tuple((min(shares), max(shares)) for shares in zip(*hopeful, strict=True)),
        search.samples,
        deadline.seconds,
        deadline.setup_seconds,
        deadline.interrupted,
        tuple(notes),
    )


class _Search:
    def __init__(self, objective: Fusion, tolerance: Fraction, solver: Solver) -> None:
        self.objective, self.solver = objective, solver
        self.gamma = objective.gamma if is_curved(objective) else Fraction(0)
        self.samples: dict[Alpha, Result] = {}
        self.best: tuple[Fraction, Alpha, Labels] = (Fraction(0), (), ())
        self._climbed: set[Labels] = set()
        # The value is flat at its peak, so shares need about half the tolerance's digits.
        self._steps = 10 ** (min(len(as_text(math.ceil(1 / tolerance))), 24) // 2 + 1)
        matrices = [layer.adjacency for layer in objective.network.layers]
        self._scale = 2 * math.lcm(*(matrix.total for matrix in matrices))
        rows = Counter(
            tuple((m.out.get(node, 0) + m.into.get(node, 0)) * self._scale // (2 * m.total) for m in matrices)
            for node in range(len(objective.items))
        )
        self._volumes = [[x * copies for x in row] for row, copies in rows.items()]

    @property
    def value(self) -> Fraction:
        return self.best[0]

    def halves(self, simplex: tuple[Alpha, ...]) -> list[tuple[Alpha, ...]]:
        """Cut the longest edge."""
        ends = max(combinations(simplex, 2), key=lambda ends: self._distance(*ends))
        middle = tuple((x + y) / 2 for x, y in zip(*ends, strict=True))
        return [tuple(middle if corner == end else corner for corner in simplex) for end in ends]

    def bound(self, simplex: tuple[Alpha, ...]) -> Fraction:
        """Return a bound on every partition's value at every α in a simplex."""
        tops = [self._solved(corner).upper_bound for corner in simplex]
        if not self.gamma:
            return max(tops)
        weights = self._centre(simplex, tops)
        centre = [
            sum(map(Fraction.__mul__, shares, weights)) / sum(weights)
            for shares in zip(*simplex, strict=True)
        ]
        return max(
            top + 2 * self.gamma * self._distance(corner, centre) ** 2
            for top, corner in zip(tops, simplex, strict=True)
        )

    def _distance(self, first: Sequence[Fraction], second: Sequence[Any]) -> Fraction:
        """Return t, the volume that moves between nodes from one mixture to another."""
        denominator, *step = point_at(*(x - y for x, y in zip(first, second, strict=True)))
        return Fraction(sum(abs(dot(row, step)) for row in self._volumes), 2 * self._scale * denominator)

    def _centre(self, simplex: tuple[Alpha, ...], tops: list[Fraction]) -> list[int]:
        """Suggest the corners' weights in a centre that makes the bound small. Any centre is valid."""
        import numpy as np

        offsets = np.array([[float(x - y) for x, y in zip(v, simplex[0], strict=True)] for v in simplex])
        places = offsets @ np.array([[x / self._scale for x in row] for row in self._volumes]).T
        heights = np.array([float((top - max(tops)) / self.gamma) for top in tops])
        weights = np.zeros(len(simplex), dtype=int)
        worst, tried = int(heights.argmax()), []
        for step in range(1, CENTRING_STEPS):
            weights[worst] += 1
            bounds = heights + np.abs(places - weights @ places / step).sum(axis=1) ** 2 / 2
            worst = int(bounds.argmax())
            tried.append((bounds[worst], weights.tolist()))
        return min(tried)[1]

    def _solved(self, alpha: Alpha) -> Result:
        if alpha not in self.samples:
            nearest = sorted(self.samples, key=lambda other: math.dist(other, alpha))[: len(alpha)]
            starts = {self.samples[other].labels for other in nearest} | {self.best[2]} - {()}
            result = self.samples[alpha] = self.solver(varied(self.objective, alpha=alpha), sorted(starts))
            if not self.best[1] or result.value > self.value:
                self.best = (result.value, alpha, result.labels)
            if self.gamma and result.labels not in self._climbed and not self.solver.deadline.expired():
                self._climbed.add(result.labels)
                peak = self._peak(result.labels)
                value = varied(self.objective, alpha=peak).value_at(result.labels)
                if value > self.value:
                    self.best = (value, peak, result.labels)
                    self._solved(peak)
        return self.samples[alpha]

    def _peak(self, labels: Labels) -> Alpha:
        """Suggest the best α for one partition, by moving shares between pairs of layers."""
        import numpy as np

        matrices = [layer.adjacency for layer in self.objective.network.layers]
        out, into = np.zeros((2, len(matrices), max(labels) + 1))
        for layer, matrix in enumerate(matrices):
            for table, degrees in ((out, matrix.out), (into, matrix.into)):
                for community, volume in volumes(degrees, labels).items():
                    table[layer, community] = volume / matrix.total
        kept = [sum(w for (i, j), w in m.pairs.items() if labels[i] == labels[j]) / m.total for m in matrices]
        curvature = float(min(self.gamma, Fraction(10**100))) * (out @ into.T + into @ out.T)
        shares = np.full(len(matrices), 1 / len(matrices))
        for _ in range(CLIMBING_SWEEPS):
            for i, j in combinations(range(len(matrices)), 2):
                slope = kept[i] - kept[j] - (curvature[i] - curvature[j]) @ shares
                bend = max(curvature[i, i] + curvature[j, j] - 2 * curvature[i, j], 1e-12)
                move = min(max(slope / bend, -shares[i]), shares[j])
                shares[i], shares[j] = shares[i] + move, shares[j] - move
        marks = [0, *(round(x * self._steps) for x in np.cumsum(shares)[:-1].tolist()), self._steps]
        return tuple(Fraction(high - low, self._steps) for low, high in pairwise(marks))
