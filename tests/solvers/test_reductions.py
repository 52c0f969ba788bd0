"""Merges keep the optimum, or every optimum; and ties are counted without listing them."""

import math
import random
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.deadline import Deadline
from exactcd.core.partition import lifted
from exactcd.solvers import ties
from exactcd.solvers.reductions import merges
from tests.solvers.instances import GAMMAS, gains, optima, solved
from tests.support import brute_force


def with_twins(seed):
    """A graph grown by pendant nodes and by scaled copies of its nodes."""
    rng = random.Random(seed)
    graph = (nx.DiGraph if seed % 3 == 0 else nx.Graph)([(0, 1), (1, 2)])
    for new in range(3, 7):
        old, factor = rng.randrange(new), rng.choice((1, 1, 2))
        if rng.random() < 0.7:
            edges = [(u, v, w * factor) for u, v, w in graph.edges(data="weight", default=1) if old in (u, v)]
            graph.add_weighted_edges_from(
                (new if u == old else u, new if v == old else v, w) for u, v, w in edges
            )
        graph.add_edge(old, new, weight=rng.choice((1, 1, 2)))
    return cd.Modularity(graph, gamma=rng.choice(GAMMAS[1:-1])).problem


def keeps(labels, groups):
    return len(set(zip(groups, labels, strict=True))) == len(set(groups))


@pytest.mark.parametrize("seed", range(100))
def test_merges_keep_an_optimum_or_all_of_them(seed):
    for problem in (with_twins(seed), solved(seed)[0].problem):
        best = optima(gains(problem))
        some, _ = merges(problem, Deadline(), keep_ties=False)
        assert any(keeps(labels, some) for labels in best)
        every, _ = merges(problem, Deadline(), keep_ties=True)
        assert all(keeps(labels, every) for labels in best)
        merged = problem.contracted(some)
        for gain, labels in gains(merged)[::20]:
            assert merged.value(gain) == problem.value(problem.gain(lifted(labels, some)))


def test_pendants_and_twins_are_merged():
    steps = [step for seed in range(20) for step in merges(with_twins(seed), Deadline(), keep_ties=True)[1]]
    assert {p == 0 for _, _, p, _ in steps} == {False, True}


def test_only_a_plain_solve_merges_a_pair_that_may_tie():
    problem = cd.PairWeights(cd.Multiplex.from_edges(3, [(0, 1, 1), (1, 2, 5), (0, 2, -1)])).problem
    assert merges(problem, Deadline(), keep_ties=True)[0] == (0, 1, 1)
    assert cd.solve(nx.path_graph(5), method="columns", all=True).optima_count == 2


def bell(count):
    numbers = [1]
    for n in range(count):
        numbers.append(sum(math.comb(n, k) * numbers[k] for k in range(n + 1)))
    return numbers[count]


def test_isolated_nodes_go_anywhere():
    graph = nx.barbell_graph(3, 0)
    graph.add_nodes_from(range(6, 36))
    result = cd.solve(graph, all=True, max_optima=20)
    # The partitions of two triangles and 30 nodes in which the triangles stay apart.
    assert (result.optima_count, result.count_is_exact) == (bell(32) - bell(31), True)
    assert len(set(result.ties.listed)) == 20
    assert {cd.score(graph, optimum).value for optimum in result.optima} == {Fraction(5, 14)}


def test_independent_ties_multiply():
    hexagons = nx.disjoint_union_all([nx.cycle_graph(6)] * 20)
    result = cd.solve(hexagons, gamma=20, all=True, max_optima=3)
    assert (result.optima_count, result.count_is_exact, len(result.optima)) == (5**20, True, 3)


def test_uncoupled_layers_share_labels_freely():
    layers = cd.Multiplex.from_edges(8, *[[(0, 1), (2, 3), (4, 5), (6, 7)]] * 2)
    result = cd.solve(layers, objective="multilayer", omega=0, coupling="ordinal", all=True, max_optima=1)
    matchings = sum(math.comb(4, k) ** 2 * math.factorial(k) for k in range(5))
    assert (result.optima_count, result.count_is_exact) == (matchings, True)


@pytest.mark.parametrize("limit", ["MAX_COUNTING_STEPS", "MAX_NEUTRAL_BLOCKS", "MAX_LISTED"])
@pytest.mark.parametrize("most", [1, 3, 30])
def test_a_count_cut_short_says_so(limit, most, monkeypatch):
    monkeypatch.setattr(ties, limit, most)
    objective = cd.PairWeights(
        cd.Multiplex.from_edges(7, [(0, 1, 1), (1, 2, 1), (0, 2, -1), (3, 4, -1), (4, 5, -1)])
    )
    best = optima(brute_force(objective))
    result = cd.solve(objective, all=True)
    assert set(result.ties.listed) <= set(best)
    assert result.optima_count == len(best) if result.count_is_exact else result.optima_count <= len(best)
    assert most > 1 or not result.count_is_exact
