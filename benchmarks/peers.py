"""The peers: igraph, and the reduced textbook model on HiGHS, on SCIP, and on HiGHS with lazy rows.

Each gets one thread, zero gap tolerances, and the pair weights ready-made, scaled to a mean size of 1.
Each returns its partition's labels, or None if it cannot take the problem or did not finish.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from exactcd.core.partition import Labels, canonical, components
from exactcd.core.problem import Problem
from exactcd.solvers.cuts.weights import Weights
from exactcd.solvers.graph import Array

LAZY_ROWS_PER_NODE = 40


class Posed:
    """A problem in the forms that the peers take. Making these is not timed."""

    def __init__(
        self, problem: Problem, graph: tuple[list[tuple[int, int]], list[float], float] | None
    ) -> None:
        self.size, self.graph = problem.size, graph
        self.weights = Weights(problem, limited=False).floats
        self.upper = np.triu_indices(self.size, 1)
        self.costs = self.weights[self.upper] / np.abs(self.weights[self.upper]).mean()
        self.number = np.zeros((self.size, self.size), np.int32)
        self.number[self.upper] = np.arange(len(self.costs))
        self.number += self.number.T

    def triangles(self) -> Array:
        """Rows x_a + x_b - x_c <= 1 in which a or b is a positive pair (Miyauchi and Sukegawa, 2015)."""
        rows = []
        for apex in range(self.size):
            ends = np.flatnonzero(self.weights[apex] > 0)
            one, other = np.repeat(ends, self.size), np.tile(np.arange(self.size), len(ends))
            kept = (other != apex) & (other != one) & ((other > one) | (self.weights[apex, other] <= 0))
            one, other = one[kept], other[kept]
            rows.append(
                np.stack([self.number[apex, one], self.number[apex, other], self.number[one, other]], 1)
            )
        return np.concatenate(rows)

    def labels(self, x: Array) -> Labels:
        """Read a partition off the pair variables."""
        kept = (x > 0.5) & (self.costs > 0)
        return components(
            self.size, zip(self.upper[0][kept].tolist(), self.upper[1][kept].tolist(), strict=True)
        )


def highs(posed: Posed, *, lazy: bool) -> Labels | None:
    """With `lazy`, solve the relaxation and then the integer programme, adding only violated rows."""
    import highspy

    model, count, triangles = highspy.Highs(), len(posed.costs), posed.triangles()
    for name, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_abs_gap": 0.0}.items():
        model.setOptionValue(name, value)
    everything = np.arange(count, dtype=np.int32)
    model.addVars(count, np.zeros(count), np.ones(count))
    model.changeColsCost(count, everything, -posed.costs)
    random, rows, relaxed = np.random.default_rng(0), triangles[:0] if lazy else triangles, False
    while True:
        starts = np.arange(0, rows.size, 3, dtype=np.int32)
        bounds = np.full(len(rows), -np.inf), np.ones(len(rows))
        model.addRows(
            len(rows), *bounds, rows.size, starts, rows.ravel(), np.tile([1.0, 1.0, -1.0], len(rows))
        )
        if not lazy or (relaxed and not len(rows)):
            model.changeColsIntegrality(count, everything, np.ones(count, np.uint8))
        model.run()
        relaxed = True
        if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        x = np.array(model.getSolution().col_value)
        violated = np.flatnonzero(x[triangles] @ [1, 1, -1] > 1 + 1e-6)
        if not len(violated) and np.abs(x - x.round()).max() < 1e-6:
            return posed.labels(x)
        rows = triangles[random.permutation(violated)[: LAZY_ROWS_PER_NODE * posed.size]]


def scip(posed: Posed) -> Labels | None:
    """Solve the whole model."""
    import pyscipopt

    model = pyscipopt.Model()
    model.hideOutput()
    x = [model.addVar(vtype="B", obj=-cost) for cost in posed.costs.tolist()]
    for a, b, c in posed.triangles().tolist():
        model.addCons(x[a] + x[b] - x[c] <= 1)
    model.optimize()
    return (
        posed.labels(np.array([model.getVal(each) for each in x])) if model.getStatus() == "optimal" else None
    )


def igraph(posed: Posed) -> Labels | None:
    """`community_optimal_modularity`, which takes one graph only."""
    import igraph

    if posed.graph is None:
        return None
    edges, weights, resolution = posed.graph
    graph = igraph.Graph(posed.size, edges)
    return canonical(graph.community_optimal_modularity(weights=weights, resolution=resolution).membership)


PEERS: dict[str, Callable[[Posed], Labels | None]] = {
    "lazy HiGHS": partial(highs, lazy=True),
    "HiGHS": partial(highs, lazy=False),
    "SCIP": scip,
    "igraph": igraph,
}
