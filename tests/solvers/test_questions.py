"""Constraints and rankings against brute force."""

import random
import tracemalloc
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.partition import components
from exactcd.solvers.driver import optimise
from exactcd.solvers.task import Task
from tests.solvers.instances import drawn, optima, solved
from tests.solvers.test_methods import COMBINATIONS, fitting


def constraints(seed, objective):
    """Return `solve`'s keywords for some random constraints, and a test of whether a partition meets them."""
    rng, items = random.Random(seed), objective.items
    together, apart = (
        [rng.sample(range(len(items)), 2) for _ in range(rng.choice(counts))]
        for counts in ((0, 1, 2), (0, 1, 3))
    )
    merged = components(len(items), together)
    apart = [(i, j) for i, j in apart if merged[i] != merged[j]]
    limit = rng.choice((None, None, None, 1, 2, 2, 3, 4))

    def allows(labels):
        kept = all(labels[i] == labels[j] for i, j in together) and all(
            labels[i] != labels[j] for i, j in apart
        )
        return kept and (limit is None or max(labels) < limit)

    named = [[(items[i], items[j]) for i, j in pairs] for pairs in (together, apart)]
    return {"together": named[0], "apart": named[1], "max_communities": limit}, allows


def assert_ranks(result, scored, top):
    assert [value for value, _ in result.ranked] == [value for value, _ in scored[:top]]
    assert len(set(result.ranked)) == len(result.ranked)
    assert set(result.ranked) <= set(scored)
    assert result.margin == (scored[0][0] - scored[1][0] if min(top, len(scored)) > 1 else None)


@pytest.mark.parametrize("seed", range(2 * COMBINATIONS))
def test_ranking_matches_brute_force(seed):
    objective, scored = solved(seed)
    top = random.Random(seed).choice((1, 2, 2, 5, 30))
    for method in fitting(objective):
        assert_ranks(cd.solve(objective, method=method, top=top), scored, top)


@pytest.mark.parametrize("seed", range(3 * COMBINATIONS))
def test_constrained_optima_ties_and_rankings_match_brute_force(seed):
    objective, scored = solved(seed)
    options, allows = constraints(seed, objective)
    scored = [entry for entry in scored if allows(entry[1])]
    for method in fitting(objective):
        if method == "columns" and options["max_communities"]:
            continue
        if not scored:
            with pytest.raises(cd.InputError, match="no partition meets"):
                cd.solve(objective, method=method, **options)
            continue
        plain = cd.solve(objective, method=method, top=4, **options)
        assert (plain.status, plain.value, allows(plain.labels)) == ("optimal", scored[0][0], True), method
        assert_ranks(plain, scored, 4)
        tied = cd.solve(objective, method=method, all=True, **options)
        assert (list(tied.ties.listed), tied.count_is_exact) == (optima(scored), True), method
        assert tied.optima_count == len(optima(scored)), method


@pytest.mark.parametrize("seed", range(24))
def test_larger_questions_match_subsets(seed):
    objective = drawn(seed, (13, 14))
    options = {**constraints(seed, objective)[0], "top": 3}
    if options["max_communities"]:
        options["max_communities"] += 2  # enough for any three pairs to stay apart
    expected = cd.solve(objective, method="subsets", **options)
    for method in fitting(objective, ("auto",) if options["max_communities"] else ("columns", "cuts")):
        result = cd.solve(objective, method=method, **options)
        assert [value for value, _ in result.ranked] == [value for value, _ in expected.ranked], method


@pytest.mark.parametrize("method", ["enumerate", "subsets", "columns", "cuts", "auto"])
def test_the_runner_up_can_be_disconnected(method):
    result = cd.solve(cd.Multiplex.from_edges(6, [(0, 1), (2, 3), (4, 5)]), method=method, top=2)
    assert [value for value, _ in result.ranking] == [Fraction(2, 3), Fraction(4, 9)]
    assert result.margin == Fraction(2, 9)


@pytest.mark.parametrize("method", ["enumerate", "subsets", "columns", "cuts"])
def test_a_ranking_ends_with_the_last_partition(method):
    objective = cd.Modularity(cd.Multiplex.from_edges(4, [(0, 1), (1, 2)]))
    assert len(cd.solve(objective, method=method, top=100).ranking) == 15


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"together": [(0, 1), (1, 2)], "apart": [(0, 2)]}, "both together and apart"),
        ({"together": [(0, 9)]}, "9, which the network lacks"),
        ({"apart": [(1, 1)]}, "two or more different nodes"),
        ({"apart": [(0, 1, 2)], "max_communities": 2}, "no partition meets"),
        ({"max_communities": 0}, "max_communities"),
        ({"top": 0}, "top"),
        ({"top": 2, "method": "ilp"}, "cannot rank"),
        ({"all": True, "method": "ilp"}, "no ties"),
    ],
)
def test_impossible_questions_are_refused(options, message):
    with pytest.raises(cd.InputError, match=message):
        cd.solve(cd.Multiplex.from_edges(4, [(0, 1), (1, 2), (2, 3)]), **options)


@pytest.mark.parametrize("method", ["enumerate", "subsets", "cuts", "auto"])
def test_ties_are_counted_when_merging_leaves_the_limit_idle(method):
    network = cd.Multiplex.from_edges(4, [(0, 1)])
    result = cd.solve(network, method=method, all=True, together=[(0, 1)], max_communities=3)
    assert (result.optima_count, result.count_is_exact) == (5, True)


@pytest.mark.parametrize(("gamma", "isolated"), [(3, 0), (1, 3)])
def test_a_ranking_under_a_binding_limit_ends(gamma, isolated):
    graph = nx.karate_club_graph()
    graph.add_nodes_from(range(34, 34 + isolated))
    result = cd.solve(graph, gamma=gamma, max_communities=2, top=2)
    assert (result.status, result.margin == 0) == ("optimal", isolated > 0)


@pytest.mark.parametrize("limit", [2, 3])
def test_cuts_closes_a_limited_problem_in_which_every_pair_repels(limit):
    problem = cd.Modularity(nx.gnm_random_graph(10, 22, seed=limit), gamma=50).problem
    found, expected = (
        optimise(problem, Task(method=method, max_communities=limit, work_limit=1e6))
        for method in ("cuts", "subsets")
    )
    assert not problem.positive and found.proved and found.gain == expected.gain


def test_a_limit_can_make_a_hard_problem_easy():
    result = cd.solve(nx.gnm_random_graph(150, 1_000, seed=1), max_communities=1)
    assert (result.status, result.value) == ("optimal", 0)


def test_ranking_many_communities_keeps_few_of_their_mergers():
    pairs = cd.Modularity(cd.Multiplex.from_edges(601, [(k, k + 1) for k in range(0, 600, 2)]))
    cd.solve(pairs, top=2)  # loads what it needs
    tracemalloc.start()
    try:
        result = cd.solve(pairs, top=2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.margin == 0  # the isolated node can go anywhere
    assert peak < 3_000_000  # all 45,000 mergers would take several times that
