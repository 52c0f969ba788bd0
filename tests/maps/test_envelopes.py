"""Maps over γ, ω and simultaneous fusion's α against the envelope of all partitions."""

import math
import random
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.analysis.maps import survey
from tests.maps import oracle
from tests.support import random_edges, random_multiplex

ORDINAL = {"objective": "multilayer", "coupling": "ordinal"}


def assert_is_line_envelope(found, planes, low, high):
    expected = oracle.breakpoints(planes, low, high)
    assert found.complete and found.breakpoints == expected
    ends = [low, *expected, high]
    assert [(r.start, r.end) for r in found.regions] == list(zip(ends, ends[1:]))  # noqa: B905, RUF007
    assert [corner.start for corner in found.corners] == [x for x in ends if x != math.inf]
    for face in (*found.regions, *found.corners):
        inside = face.start + 1 if face.end == math.inf else (face.start + face.end) / 2
        oracle.assert_ties(face, oracle.optima(planes, [inside]))


def test_the_hexagon_breaks_at_two_thirds_one_and_three():
    found = cd.map(nx.cycle_graph(6), gamma="0:4")
    assert found.breakpoints == [Fraction(2, 3), 1, 3]
    assert [region.optima_count for region in found.regions] == [1, 3, 2, 1]
    assert found.value(1) == Fraction(1, 6)


def test_a_partition_that_is_optimal_at_one_point_only_is_listed_there():
    found = cd.map(nx.cycle_graph(6), gamma="0:4")
    one_edge = (0, 0, 1, 2, 3, 4)
    assert one_edge in found.corner(3).ties.listed
    assert not any(one_edge in region.ties.listed for region in found.regions)


def test_toy_a_has_the_published_coupling_limits():
    found = cd.map("toy:fusion-a", omega="0:inf", **ORDINAL)
    assert (found.breakpoints[0], found.breakpoints[-1]) == (Fraction(1, 10), Fraction(23, 45))


@pytest.mark.parametrize(("low", "high"), [(1, 3), (Fraction(2, 3), 1), (0, Fraction(2, 3)), (3, math.inf)])
def test_a_region_that_only_touches_the_boundary_is_a_tie_there(low, high):
    hexagon = nx.cycle_graph(6)
    planes = oracle.affine(*(cd.Modularity(hexagon, gamma=gamma) for gamma in (0, 1)))
    found = cd.map(hexagon, gamma=(low, high))
    assert len(found.regions) == 1
    assert_is_line_envelope(found, planes, low, high)


@pytest.mark.parametrize("seed", range(12))
def test_gamma_maps_equal_the_envelope(seed):
    rng = random.Random(seed)
    network = random_multiplex(rng, 6, 2, weights=(1, 1, "3/2")[: 1 + seed % 3], loops=seed % 4 == 0)
    kind = (cd.EarlyFusion, cd.SimultaneousFusion)[seed % 2]
    null = "potts" if seed % 5 == 4 else "configuration"
    planes = oracle.affine(*(kind(network, alpha=[1, 2], gamma=gamma, null=null) for gamma in (0, 1)))
    high = math.inf if seed % 3 else 4
    found = cd.map(kind(network, alpha=[1, 2], null=null), gamma=(0, high), max_optima=2 if seed > 7 else 300)
    assert_is_line_envelope(found, planes, 0, high)


@pytest.mark.parametrize("seed", range(6))
def test_omega_maps_equal_the_envelope(seed):
    network = random_multiplex(random.Random(seed), 3, 2, weights=(1, 2, 5), loops=True)
    options = {"coupling": "ordinal", "gamma": [1, "3/2"], "presence": ("all", "active")[seed % 2]}
    planes = oracle.affine(*(cd.Multilayer(network, omega=omega, **options) for omega in (0, 1)))
    found = cd.map(network, objective="multilayer", omega="0:inf", **options)
    assert_is_line_envelope(found, planes, 0, math.inf)


def test_a_supplied_null_model_is_kept_along_the_map():
    network = cd.Multiplex.from_edges(5, random_edges(random.Random(1), 5))
    null = [[(i * j) % 3 - (i + j == 4) for j in range(5)] for i in range(5)]
    planes = oracle.affine(*(cd.Modularity(network, gamma=gamma, null=null) for gamma in (0, 1)))
    assert_is_line_envelope(cd.map(network, gamma="0:3", null=null), planes, 0, 3)
    with pytest.raises(cd.InputError, match="no negative entry"):
        cd.map(network, gamma="0:inf", null=null)


def test_late_fusion_keeps_its_transient_layers_as_gamma_varies():
    fixed = cd.LateFusion(cd.toy("fusion-a")).transient_network
    found = cd.map("toy:fusion-a", objective="lf", gamma="0:3")
    assert_is_line_envelope(found, oracle.affine(*(cd.EarlyFusion(fixed, gamma=g) for g in (0, 1))), 0, 3)
    assert "gamma = 1" in found.notes[0]


def multilayer_planes(network, coupling="ordinal"):
    places = [(0, 0), (1, 0), (0, 1)]
    return oracle.affine(*(cd.Multilayer(network, gamma=g, omega=w, coupling=coupling) for g, w in places))


def test_plane_maps_equal_the_envelope_with_its_degenerate_corners():
    meetings, point_only, edge_only = set(), 0, 0
    for seed in range(8):
        size, layers, coupling = [(3, 2, "ordinal"), (2, 3, "categorical")][seed == 7]
        network = random_multiplex(
            random.Random(seed), size, layers, weights=(1, 2)[: 1 + seed % 2], loops=True
        )
        found = cd.map(network, objective="multilayer", coupling=coupling, gamma="0:3", omega="0:2")
        oracle.assert_is_envelope(found, multilayer_planes(network, coupling), 6)
        in_regions, on_edges = (
            {labels for face in faces for labels in face.ties.listed}
            for faces in (found.regions, found.edges)
        )
        edge_only += len(on_edges - in_regions)
        point_only += len({labels for corner in found.corners for labels in corner.ties.listed} - on_edges)
        meetings |= {len(found.regions_at(*corner.corners[0])) for corner in found.corners}
    assert 3 in meetings and point_only and edge_only


def test_a_plane_map_with_four_nodes_in_each_layer():
    network = cd.Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1), (0, 2), (0, 3)])
    found = cd.map(network, gamma="1/2:2", omega="0:1", max_optima=3, **ORDINAL)
    oracle.assert_is_envelope(found, multilayer_planes(network), Fraction(3, 2))


@pytest.mark.parametrize("axis", ["gamma", "omega"])
def test_an_unbounded_plane_map_is_a_large_bounded_one(axis):
    network = cd.Multiplex.from_edges(3, [(0, 1)], [(1, 2), (0, 2, 2)])
    ranges = {"gamma": "0:3", "omega": "0:3"}
    endless, large = (cd.map(network, **{**ranges, axis: f"0:{end}"}, **ORDINAL) for end in ("inf", 1000))
    cropped = [{tuple(min(x, 1000) for x in place) for place in r.corners} for r in endless.regions]
    assert endless.complete
    assert cropped == [set(region.corners) for region in large.regions]
    assert [r.ties for r in endless.regions] == [r.ties for r in large.regions]


@pytest.mark.parametrize("seed", range(6))
def test_simultaneous_fusion_maps_equal_the_envelope(seed):
    network = random_multiplex(random.Random(seed), 6, 3, density=0.35, weights=(1, 3)[: 1 + seed % 2])
    shares = [(0, 0, 1), (1, 0, 0), (0, 1, 0)]
    planes = oracle.affine(*(cd.SimultaneousFusion(network, alpha=alpha) for alpha in shares))
    oracle.assert_is_envelope(cd.map(network, objective="sf", alpha="all"), planes, Fraction(1, 2))
    pair = network.select("12")
    planes = oracle.affine(*(cd.SimultaneousFusion(pair, alpha=alpha) for alpha in ((0, 1), (1, 0))))
    assert_is_line_envelope(cd.map(pair, objective="sf", alpha="all"), planes, 0, 1)


@pytest.mark.parametrize("seed", range(3))
def test_heuristic_hints_and_shared_columns_change_nothing(seed, monkeypatch):
    network = random_multiplex(random.Random(seed), 7, 2, density=0.35, weights=(1, 2)[: 1 + seed % 2])
    options = {"gamma": "1/2:2", "omega": "0:inf", **ORDINAL}
    helped = cd.map(network, **options)
    monkeypatch.setattr(survey, "SCOUTING_SHARE", -1)
    plain = cd.map(network, method="subsets", **options)
    assert helped.complete and helped.solves < plain.solves
    for kind in ("regions", "edges", "corners"):
        one, other = ([(f.corners, f.optima_count) for f in getattr(m, kind)] for m in (helped, plain))
        assert one == other
