"""Early and late fusion over α: exact intervals, grids, and the best α."""

import random
from fractions import Fraction
from itertools import combinations, pairwise

import mpmath
import networkx as nx
import pytest
import sympy

import exactcd as cd
from exactcd.analysis.maps import Surd
from exactcd.analysis.maps.grid import simplex_grid
from exactcd.analysis.maps.surds import roots
from tests.maps import oracle
from tests.support import brute_force, random_multiplex

HALF = Fraction(1, 2)
digits = mpmath.mp.clone()
digits.dps = 60
NOISE = digits.mpf(10) ** -40


def real(number):
    if isinstance(number, Fraction | int):
        return digits.mpf(number.numerator) / number.denominator
    return digits.mpf(str(sympy.sympify(str(number)).evalf(60)))


def parabolas(kind, network, **options):
    values = oracle.functions(*(kind(network, alpha=(a, 1 - a), **options) for a in (0, HALF, 1)))
    return {(p, 4 * m - 3 * p - q, 2 * p + 2 * q - 4 * m): tied for (p, m, q), tied in values.items()}


def assert_is_arc_envelope(found, curves, low=0, high=1):
    """Compare with every crossing of the curves that come near the top, in 60 digits."""
    samples = [k / 50 for k in range(51)]
    heights = {c: [float(c[0]) + float(c[1]) * a + float(c[2]) * a * a for a in samples] for c in curves}
    tops = list(map(max, zip(*heights.values(), strict=True)))
    near = {c: list(map(real, c)) for c in curves if max(map(float.__sub__, heights[c], tops)) > -0.04}

    def winners(a):
        values = {c: x + a * (y + a * z) for c, (x, y, z) in near.items()}
        best = max(values.values())
        return {c for c, value in values.items() if value > best - NOISE}

    crossings = [real(low), real(high)]
    for first, second in combinations(near, 2):
        c, b, a = (x - y for x, y in zip(first, second, strict=True))
        if a and b * b >= 4 * a * c:
            candidates = [
                (real(-b) + sign * digits.sqrt(real(b * b - 4 * a * c))) / real(2 * a) for sign in (1, -1)
            ]
        else:
            candidates = [real(-c / b)] if b and not a else []
        crossings += [x for x in candidates if crossings[0] < x < crossings[1] and first in winners(x)]
    crossings.sort()
    crossings = [crossings[0], *(y for x, y in pairwise(crossings) if y - x > NOISE)]
    assert found.complete and len(found.corners) == len(crossings)
    for corner, expected in zip(found.corners, crossings, strict=True):
        assert abs(real(corner.start) - expected) < NOISE
        oracle.assert_ties(corner, set().union(*(curves[c] for c in winners(expected))))
    leaders = [winners((x + y) / 2) for x, y in pairwise(crossings)]
    changes = [k for k in range(1, len(leaders)) if leaders[k] != leaders[k - 1]]
    assert found.breakpoints == [found.corners[k].start for k in changes]
    for region, k in zip(found.regions, [0, *changes], strict=True):
        assert {region.coefficients} == leaders[k]
        oracle.assert_ties(region, curves[region.coefficients])


def test_early_fusion_intervals_equal_the_envelope():
    irrational = 0
    for seed in range(24):
        rng = random.Random(seed)
        network = random_multiplex(
            rng, 5, 2, density=0.4, weights=(1, 2)[: 1 + seed % 2], loops=seed % 5 == 0
        )
        gamma = (1, 1, "3/2")[seed % 3]
        found = cd.map(network, alpha="all", gamma=gamma, max_optima=(100, 1)[seed % 4 == 3])
        assert_is_arc_envelope(found, parabolas(cd.EarlyFusion, network, gamma=gamma))
        irrational += sum(isinstance(x, Surd) for x in found.breakpoints)
    assert irrational > 10


@pytest.mark.parametrize("seed", range(3))
def test_directed_layers(seed):
    layers = [nx.gnp_random_graph(5, 0.4, seed=seed + k, directed=k == 0 or seed > 0) for k in (0, 10)]
    network = cd.Multiplex(layers)
    assert_is_arc_envelope(cd.map(network, alpha="all"), parabolas(cd.EarlyFusion, network))


def test_branch_and_cut_takes_the_corners_off_the_arc():
    network = random_multiplex(random.Random(4), 6, 2, density=0.4)
    found = cd.map(network, alpha="all", method="cuts")
    assert len(found.regions) > 1
    assert_is_arc_envelope(found, parabolas(cd.EarlyFusion, network))


@pytest.mark.parametrize("name", ["fusion-a", "fusion-b", "fusion-c"])
def test_the_toys_under_late_fusion_and_on_part_of_the_range(name):
    toy = cd.toy(name)
    fixed = cd.LateFusion(toy).transient_network
    assert_is_arc_envelope(cd.map(toy, objective="lf", alpha="all"), parabolas(cd.EarlyFusion, fixed))
    found = cd.map(toy, alpha="1/4:0.8")
    assert_is_arc_envelope(found, parabolas(cd.EarlyFusion, toy), Fraction(1, 4), Fraction(4, 5))


def test_a_parabola_that_only_touches_the_envelope_is_a_corner_but_no_breakpoint():
    # At this resolution the two edges tie with one community at equal shares, and lose on both sides.
    network = cd.Multiplex.from_edges(4, [(0, 1, 2), (1, 2)], [(2, 3, 2), (1, 2)])
    found = cd.map(network, alpha="all", gamma="2/3")
    assert_is_arc_envelope(found, parabolas(cd.EarlyFusion, network, gamma="2/3"))
    assert HALF not in found.breakpoints
    assert found.corner(HALF).ties.listed == ((0, 0, 0, 0), (0, 0, 1, 1))


def test_roots_are_ordered_and_written_exactly():
    rng = random.Random(0)
    numbers = [x for _ in range(60) for x in roots([rng.randint(-9, 9) for _ in range(3)])]
    numbers += roots((-2 * 10**40 - 1, 0, 10**40)) + roots((-2, 0, 1)) + roots((-4, 0, 2))
    values = {x: real(x) for x in numbers}
    for x, y in combinations(numbers, 2):
        assert (x < y, x == y, x > y) == (
            values[x] < values[y],
            values[x] == values[y],
            values[x] > values[y],
        )
    assert str(roots((1296, -2412, 841))[0]) == "(1206 - 270*sqrt(5))/841"
    assert sympy.sympify(roots((-2, 0, 1))[0]) == -sympy.sqrt(2)


@pytest.mark.parametrize("name", ["ef", "sf", "lf"])
def test_a_grid_holds_each_points_optimum(name):
    network = random_multiplex(random.Random(3), 5, 3)
    grid = cd.map(network, objective=name, alpha="grid", step="1/3", workers=1)
    kind = {"ef": cd.EarlyFusion, "sf": cd.SimultaneousFusion, "lf": cd.LateFusion}[name]
    assert len(grid.results) == 10 and grid.status == "optimal"
    for alpha, result in grid.results.items():
        assert result.value == brute_force(kind(network, alpha=alpha))[0][0]
    assert grid.results[grid.best].value == max(result.value for result in grid.results.values())


def test_the_best_mixture_of_two_disjoint_edges_is_even():
    best = cd.map(cd.Multiplex.from_edges(4, [(0, 1)], [(2, 3)]), alpha="best", tolerance="1e-6")
    assert (best.alpha, best.value) == ((HALF, HALF), HALF)
    assert best.gap <= Fraction(1, 10**6) and best.status != "bounded"
    assert all(low <= HALF <= high < Fraction(51, 100) for low, high in best.enclosure)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_alpha_of_two_layers_brackets_the_highest_peak(seed):
    network = random_multiplex(random.Random(seed), 5, 2, density=0.25, weights=(1, 2, 3))
    if seed > 5:
        network = cd.Multiplex([nx.gnm_random_graph(5, 3, seed=seed + k, directed=True) for k in (0, 10)])
    peak = max(
        c + b * x + a * x * x
        for c, b, a in parabolas(cd.EarlyFusion, network)
        for x in (0, 1, min(1, max(0, -b / (2 * a))) if a else 0)
    )
    best = cd.map(network, alpha="best", tolerance="1e-5")
    assert best.value <= peak <= best.upper_bound <= best.value + Fraction(1, 10**5)
    assert cd.EarlyFusion(network, alpha=best.alpha).score(best.communities) == best.value


@pytest.mark.parametrize(("layers", "tolerance"), [(3, "1/1000"), (3, "1/2"), (4, "1/50")])
def test_no_alpha_beats_the_certified_bound(layers, tolerance):
    edges = [[(0, 1), (1, 2, "1/5")], [(2, 3), (3, 4, "1/3")], [(4, 5), (0, 5, "1/7")], [(0, 3), (1, 4)]]
    network = cd.Multiplex.from_edges(6, *edges[:layers])
    best = cd.map(network, alpha="best", tolerance=tolerance)
    assert best.gap <= Fraction(tolerance)
    for alpha in simplex_grid(layers, Fraction(1, 18 // layers + 1)):
        assert cd.solve(network, alpha=alpha).value <= best.upper_bound


def test_simultaneous_fusion_is_best_at_a_single_layer():
    network = random_multiplex(random.Random(5), 6, 4, density=0.3)
    best = cd.map(network, objective="sf", alpha="best")
    assert best.status == "optimal" and len(best.samples) == 4
    assert best.value == max(cd.solve(network, layers=[name]).value for name in network.layer_names)


def test_a_stopped_search_still_bounds_every_alpha():
    best = cd.map(cd.Multiplex.from_edges(4, [(0, 1)], [(2, 3)]), alpha="best", time_limit=0)
    assert best.status == "bounded" and best.value <= HALF <= best.upper_bound
