"""Every exact method against brute force over the literal formulas, and against each other beyond that."""

from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.solvers import subsets
from tests.solvers.instances import KINDS, WEIGHTS, drawn, optima, solved

EXACT = ("enumerate", "subsets", "columns", "cuts", "auto")
COMBINATIONS = len(KINDS) * len(WEIGHTS)


def fitting(objective, methods=EXACT):
    return [method for method in methods if method != "columns" or objective.problem.symmetric]


@pytest.mark.parametrize("seed", range(3 * COMBINATIONS))
def test_value_and_ties_match_brute_force(seed):
    objective, scored = solved(seed)
    best = optima(scored)
    for method in fitting(objective):
        plain = cd.solve(objective, method=method)
        assert (plain.status, plain.value, plain.labels in best) == ("optimal", scored[0][0], True), method
        tied = cd.solve(objective, method=method, all=True)
        assert (tied.status, tied.optima_count, tied.count_is_exact) == ("optimal", len(best), True), method
        assert list(tied.ties.listed) == best, method


@pytest.mark.parametrize("seed", range(COMBINATIONS))
def test_subsets_agrees_in_plain_python_and_compiled(seed, monkeypatch):
    objective, scored = solved(seed)
    for plain_up_to in (0, 100):
        monkeypatch.setattr(subsets, "PLAIN_NODES", plain_up_to)
        monkeypatch.setattr(subsets, "PLAIN_NODES_ONCE_LOADED", plain_up_to)
        assert list(cd.solve(objective, method="subsets", all=True).ties.listed) == optima(scored)


def assert_agree_with_subsets(objective):
    expected = cd.solve(objective, method="subsets", all=True, max_optima=50)
    assert (expected.status, expected.count_is_exact) == ("optimal", True)
    for method in fitting(objective, ("columns", "cuts", "auto")):
        plain = cd.solve(objective, method=method)
        assert (plain.status, plain.value) == ("optimal", expected.value), method
        tied = cd.solve(objective, method=method, all=True, max_optima=50)
        assert (tied.optima_count, tied.count_is_exact) == (expected.optima_count, True), method
        assert tied.ties.first_connected == expected.ties.first_connected, method
        assert expected.optima_count > 50 or tied.optima == expected.optima, method


@pytest.mark.parametrize("seed", range(COMBINATIONS))
def test_larger_problems_match_subsets(seed):
    assert_agree_with_subsets(drawn(seed, (13, 14, 15)))


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_the_largest_problems_match_subsets(seed):
    assert_agree_with_subsets(drawn(seed, (16, 17, 18)))


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_ilp_reaches_the_optimum_but_claims_less(seed):
    objective, scored = solved(seed)
    result = cd.solve(objective, method="ilp")
    assert (result.status, result.value) == ("numerically-optimal", scored[0][0])


@pytest.mark.parametrize("method", ["columns", "cuts", "auto"])
@pytest.mark.parametrize("seed", [0, 1])
def test_threads_change_nothing(method, seed):
    graph = nx.planted_partition_graph(6, 11, 0.55, 0.035, seed=seed)
    results = [cd.solve(graph, method=method, threads=threads, seed=seed) for threads in (1, 2, 5)]
    assert {result.status for result in results} == {"optimal"}
    assert len({(result.value, result.labels) for result in results}) == 1


@pytest.mark.parametrize("method", ["columns", "cuts"])
@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_hints_from_another_problem_do_no_harm(seed, method):
    memory, starts = cd.Memory(), []
    for draw in range(3):
        objective = drawn(seed + len(KINDS) * draw, (14,), kinds=("ef", "sf", "potts"))
        result = cd.solve(objective, method=method, memory=memory, starts=starts)
        assert (result.status, result.value) == ("optimal", cd.solve(objective, method="subsets").value)
        starts.append(result.labels)


@pytest.mark.parametrize("seed", range(6))
def test_rows_stay_valid_when_nodes_merge_or_a_limit_is_lifted(seed, tmp_path):
    graph, memory, path = nx.gnm_random_graph(15, 40, seed=seed), cd.Memory(), tmp_path / "proof.json"
    for options in ({"max_communities": 2}, {}, {"together": [(0, 1, 2), (3, 4)]}, {"gamma": 2}):
        result = cd.solve(graph, method="cuts", memory=memory, certificate=path, **options)
        assert (result.status, result.value) == (
            "optimal",
            cd.solve(graph, method="subsets", **options).value,
        )
        assert cd.verify(path) and len(memory["rows"][2])


def test_a_start_that_only_floats_take_for_optimal_is_improved():
    pulls = [(0, 1, 50), (2, 3, 50), (4, 5, 50), (0, 2, 1), (2, 4, 1)]
    objective = cd.PairWeights(
        cd.Multiplex.from_edges(6, [*pulls, (1, 3, -1 - Fraction(1, 10**20)), (3, 5, -5)])
    )
    for method in EXACT:
        result = cd.solve(objective, method=method, all=True, starts=[[0, 0, 0, 0, 1, 1]])
        assert (result.status, result.value, result.optima_count) == ("optimal", 150, 2), method
