"""Maps that anchors confirm, against enumeration and against a solve at every corner."""

import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import exactcd as cd
from exactcd.analysis.maps import anchoring, solver, survey
from exactcd.analysis.maps.envelope import point_at
from exactcd.analysis.maps.hull import LowerHull, shares_of
from exactcd.solvers.heuristic import Heuristic
from tests.maps import oracle
from tests.solvers.instances import WEIGHTS, network
from tests.support import random_multiplex

ORDINAL = {"objective": "multilayer", "coupling": "ordinal"}


@pytest.fixture
def settled(monkeypatch):
    """Count the corners that blends settle, by their number of anchors."""
    counts, optima = Counter(), anchoring.Blend.optima

    def counting(self, shares, *rest):
        found = optima(self, shares, *rest)
        counts[sum(map(bool, shares))] += found is not None
        return found

    monkeypatch.setattr(anchoring.Blend, "optima", counting)
    return counts


def faces(found):
    kinds = (found.regions, found.edges, found.corners)
    assert found.complete
    return [[(face.corners, face.optima_count, face.count_is_exact) for face in kind] for kind in kinds]


@pytest.mark.parametrize("heuristic", [True, False])
def test_anchored_maps_equal_the_envelope(heuristic, settled, monkeypatch):
    monkeypatch.setattr(survey, "SMALL", 0)
    if not heuristic:
        monkeypatch.setattr(Heuristic, "improved", lambda self, start, patience: (0, start))
    for seed in range(5):
        pair = random_multiplex(random.Random(seed), 3, 2, weights=(1, 2)[: 1 + seed % 2], loops=True)
        places = [(0, 0), (1, 0), (0, 1)]
        planes = oracle.affine(
            *(cd.Multilayer(pair, gamma=g, omega=w, coupling="ordinal") for g, w in places)
        )
        oracle.assert_is_envelope(cd.map(pair, gamma="0:3", omega="0:2", **ORDINAL), planes, 6)
        three = random_multiplex(random.Random(seed), 6, 3, density=0.35, weights=(1, 3)[: 1 + seed % 2])
        shares = [(0, 0, 1), (1, 0, 0), (0, 1, 0)]
        planes = oracle.affine(*(cd.SimultaneousFusion(three, alpha=alpha) for alpha in shares))
        oracle.assert_is_envelope(cd.map(three, objective="sf", alpha="all"), planes, Fraction(1, 2))
    assert all(settled[anchors] for anchors in (1, 2, 3))


def request(seed):
    rng, weights = random.Random(seed), list(WEIGHTS.values())[seed % len(WEIGHTS)]
    kind = seed % 6
    if kind < 2:
        omega = (0, "inf" if kind else weights[0])
        return network(rng, 7, 2, weights), {"gamma": "1/2:3/2" if not kind else 1, "omega": omega, **ORDINAL}
    if kind == 2:
        return network(rng, 14, 2, weights), {"objective": "sf", "alpha": "all"}
    if kind == 3:
        return network(rng, 14, 1, weights, signed=True), {"null": "potts", "gamma": (0, weights[0])}
    if kind == 4:
        null = [[rng.choice((0, 0, 1, -1)) * weights[0] for _ in range(13)] for _ in range(13)]
        return network(rng, 13, 1, weights, signed=True), {"null": null, "gamma": "0:1"}
    return network(rng, 14, 2, weights), {"gamma": "0:inf"}


@pytest.mark.parametrize("seed", range(21))
def test_anchors_change_no_face(seed):
    subject, options = request(seed)
    assert faces(cd.map(subject, **options)) == faces(cd.map(subject, method="subsets", **options))


def test_karate_needs_far_fewer_solves_than_it_has_corners(settled):
    karate = nx.Graph(nx.karate_club_graph().edges)
    found = cd.map(karate, gamma="0:4")
    assert faces(found) == faces(cd.map(karate, gamma="0:4", method="cuts"))
    assert settled[2] and found.solves < 0.7 * len(found.corners)


def test_solves_take_over_where_anchors_fail(settled, monkeypatch):
    graph = nx.connected_caveman_graph(4, 4)
    expected = faces(cd.map(graph, gamma="0:4", method="subsets"))
    monkeypatch.setattr(anchoring, "WANTED_SETS", 0)
    assert faces(cd.map(graph, gamma="0:4")) == expected and not settled.total()


def test_directed_layers_and_curved_maps_get_no_anchors(settled):
    rng = random.Random(0)
    assert cd.map(network(rng, 13, 1, (1,), directed=True), gamma="1/2:2").complete
    assert cd.map(network(rng, 13, 2, (1,)), alpha="all").complete
    assert not settled


def test_parameters_and_weights_beyond_floats(settled):
    huge = 10**400
    layers = [[(u, v, huge) for u, v in nx.gnm_random_graph(7, 9, seed=seed).edges] for seed in (0, 1)]
    subject, options = cd.Multiplex.from_edges(7, *layers), {"omega": (0, huge), **ORDINAL}
    assert faces(cd.map(subject, **options)) == faces(cd.map(subject, method="subsets", **options))
    assert settled.total()
    assert cd.map(nx.path_graph(13), gamma=(0, huge)).complete


def test_ctrl_c_during_an_anchor_ends_the_map(monkeypatch):
    def interrupted(self, point, start, task):
        task.deadline.interrupted = True
        task.deadline.stop()

    monkeypatch.setattr(anchoring.Anchoring, "add", interrupted)
    monkeypatch.setattr(solver, "solve", None)
    found = cd.map(nx.karate_club_graph(), gamma="0:4")
    assert (found.interrupted, found.complete) == (True, False)


def test_ctrl_c_while_ties_are_counted_keeps_the_map(monkeypatch):
    blend = survey.Survey._blend

    def interrupted(self, *arguments):
        if self.solver.state == "counting ties":
            raise KeyboardInterrupt
        return blend(self, *arguments)

    monkeypatch.setattr(survey.Survey, "_blend", interrupted)
    found = cd.map(nx.karate_club_graph(), gamma="0:4", max_optima=1)
    assert found.interrupted and all(region.confirmed for region in found.regions)
    assert "before all ties were counted" in found.notes[-1]


def test_threads_are_checked_though_nothing_is_solved():
    with pytest.raises(cd.InputError, match="threads"):
        cd.map(nx.karate_club_graph(), gamma="1/2:2", threads=0, time_limit=0)


def test_the_hull_mixes_the_lowest_points():
    rng, hull = random.Random(0), LowerHull(3)
    grid = [(x, y) for x in range(5) for y in range(5)]
    rng.shuffle(grid)
    for x, y in grid:
        hull.add(point_at(x, y), np.array([1, x, y]), x * x + y * y + 9 * ((x, y) == (2, 2)))
    asked = [(Fraction(1, 2), 0), (Fraction(7, 2), Fraction(1, 2)), (2, 2), (5, 1)]
    simplices, heights = hull.around(np.array([[1, *place] for place in asked], float))
    assert heights == pytest.approx([0.5, 13, 9, np.inf])
    found = [
        shares_of([hull.points[k] for k in simplex], point_at(*place))
        for simplex, place in zip(simplices, asked, strict=True)
    ]
    assert [shares and sum(shares) for shares in found] == [1, 1, 1, None]
