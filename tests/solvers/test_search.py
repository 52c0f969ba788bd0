"""The paths that small problems never take by themselves: branching, pieces, full lists and early stops."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import count

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.deadline import Deadline
from exactcd.core.partition import blocks_of, canonical
from exactcd.solvers import driver, enumeration, pieces, strategy, subproblem, subsets
from exactcd.solvers.columns import branching, closing, elimination, flows, race
from exactcd.solvers.cuts import tree
from exactcd.solvers.cuts.relaxation import Relaxation
from exactcd.solvers.driver import optimise, optimise_with_ties
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.task import Task
from tests.solvers.instances import drawn, frustrated, gains, optima


def without_heuristic(patch):
    """Make the exact search find the optimum by itself, so that pruning too much shows."""

    def improved(self, start, patience):
        labels = (0,) * self.problem.size if self.task.max_communities else tuple(range(self.problem.size))
        return self.problem.gain(labels), labels

    patch.setattr(Heuristic, "improved", improved)


def short_listings(patch):
    start = race.Race.__init__
    patch.setattr(
        race.Race, "__init__", lambda self, model, task: start(self, model, replace(task, max_sets=6))
    )


def flows_in_slices(patch):
    patch.setattr(elimination, "MAX_ENTRIES", 0)
    patch.setattr(flows, "VISITS_PER_SUBTREE", 2)
    patch.setattr(race, "SLICE", 1.0)


def elimination_only(patch):
    patch.setattr(race.Race, "price", race.Race.eliminate)


def short_cover_searches(patch):
    patch.setattr(closing, "MAX_COVER_STEPS", 25)


def weak_relaxations(patch):
    """One round at each node of the tree, and a search that soon turns depth first."""
    improve = Relaxation.improve

    def once(self):
        if self.best.estimate == math.inf:
            improve(self)

    patch.setattr(Relaxation, "improve", once)
    patch.setattr(tree, "BEST_FIRST_ENTRIES", 300)


SETTINGS = {
    "columns": ("columns", lambda patch: None),
    "columns, short listings": ("columns", short_listings),
    "columns, flows in slices": ("columns", flows_in_slices),
    "columns, elimination only": ("columns", elimination_only),
    "columns, short cover searches": ("columns", short_cover_searches),
    "cuts": ("cuts", lambda patch: None),
    "cuts, weak relaxations": ("cuts", weak_relaxations),
}


@cache
def hard(seed):
    problem = frustrated(seed, 8)
    return problem, gains(problem)


def is_irreducible(problem, labels):
    for block in blocks_of(labels):
        for mask in range(1, 1 << len(block) - 1):
            one = [node for k, node in enumerate(block) if mask >> k & 1]
            if sum(problem.weight(i, j) for i in one for j in block if j not in one) <= 0:
                return False
    return True


def search(problem, **options):
    """Run the methods on the problem as it stands, without the driver's reductions."""
    return strategy.solve(problem, Task(**options), optimise)


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("seed", range(8))
def test_the_search_alone_finds_the_optimum_and_all_near_it(setting, seed, monkeypatch):
    (method, restrict), (problem, scored) = SETTINGS[setting], hard(seed)
    restrict(monkeypatch)
    without_heuristic(monkeypatch)
    best = scored[0][0]
    for slack in (None, 0, int(1 / problem.unit)):
        outcome = search(problem, method=method, slack=slack)
        assert (outcome.gain, outcome.bound, problem.gain(outcome.labels)) == (best, best, best)
        if slack is not None:
            within = {labels for gain, labels in scored if gain >= best - slack}
            assert outcome.near_is_whole
            assert (
                {labels for labels in within if is_irreducible(problem, labels)}
                <= set(outcome.near)
                <= within
            )


def test_those_settings_do_force_branching(monkeypatch):
    short_listings(monkeypatch)
    weak_relaxations(monkeypatch)
    problems = [hard(seed)[0] for seed in range(8)]
    by_columns = [search(problem, method="columns", slack=0, with_proof=True).proof for problem in problems]
    assert any(proof["kind"] == "branch" for proof in by_columns)
    by_cuts = [search(problem, method="cuts", with_proof=True).proof for problem in problems]
    assert any(len(proof.get("nodes", ())) > 5 for proof in by_cuts)


@pytest.mark.parametrize("seed", range(8))
def test_cuts_alone_keeps_to_a_limit(seed, monkeypatch):
    (problem, scored), limit = hard(seed), 2 + seed % 2
    without_heuristic(monkeypatch)
    outcome = search(problem, method="cuts", slack=0, max_communities=limit)
    assert sorted(outcome.near) == optima([entry for entry in scored if max(entry[1]) < limit])


def stop_after(patch, looks):
    """Make every deadline expire once the clock has been read so often."""
    tick = count()

    def expired(self):
        self.flag[0] |= next(tick) >= looks
        return bool(self.flag[0])

    patch.setattr(Deadline, "expired", expired)


@pytest.mark.parametrize("setting", [*SETTINGS, "enumerate", "subsets"])
@pytest.mark.parametrize("seed", range(3))
def test_a_stopped_search_claims_nothing_false(setting, seed, monkeypatch):
    method, restrict = SETTINGS.get(setting, (setting, lambda patch: None))
    (problem, scored), unfinished = hard(seed), 0
    best, tied = scored[0][0], optima(scored)
    restrict(monkeypatch)
    without_heuristic(monkeypatch)
    for looks in (0, *(int(1.6**k) + seed for k in range(13))):
        stop_after(monkeypatch, looks)
        reports = []
        task = Task(method=method, report=lambda *known, reports=reports: reports.append(known))
        outcome, ties = optimise_with_ties(problem, task, 1000)
        assert problem.gain(outcome.labels) == outcome.gain <= best <= outcome.bound
        assert all(gain <= best <= bound for gain, bound in reports)
        unfinished += ties is None or not ties.count_is_exact
        if ties is not None:
            assert set(ties.listed) <= set(tied)
            assert ties.count == len(tied) if ties.count_is_exact else ties.count <= len(tied)
    assert unfinished


@pytest.mark.parametrize("seed", range(3))
def test_a_branch_left_open_withholds_the_list(seed, monkeypatch):
    problem, scored = hard(seed)
    slack = int(1 / problem.unit)
    within = [labels for gain, labels in scored if gain >= scored[0][0] - slack]
    needed = {labels for labels in within if is_irreducible(problem, labels)}
    short_listings(monkeypatch)
    for depth in range(5):
        monkeypatch.setattr(branching, "MAX_DEPTH", depth)
        outcome = search(problem, method="columns", slack=slack)
        assert outcome.gain <= scored[0][0] <= outcome.bound
        assert outcome.near is None or not outcome.near_is_whole or needed <= set(outcome.near)


@pytest.mark.parametrize("method", ["enumerate", "subsets", "columns", "cuts"])
def test_a_stopped_ranking_is_right_or_withheld(method, monkeypatch):
    objective = drawn(8, (7,))
    expected = [value for value, _ in cd.solve(objective, method="enumerate", top=12).ranked]
    given = set()
    for looks in (*range(0, 60, 3), 100, 200, 10**9):
        stop_after(monkeypatch, looks)
        result = cd.solve(objective, method=method, top=12)
        assert result.value <= expected[0] <= result.upper_bound
        assert result.ranked is None or [value for value, _ in result.ranked] == expected
        given.add(result.ranked is not None)
    assert given == {False, True}


@pytest.mark.parametrize("method", ["columns", "cuts"])
@pytest.mark.parametrize("work", [0, 300, 1_000, 3_000, 10_000])
def test_a_work_limit_leaves_a_valid_bound(method, work, monkeypatch):
    without_heuristic(monkeypatch)
    for seed in range(3):
        problem, scored = hard(seed)
        outcome = search(problem, method=method, work_limit=work)
        assert problem.gain(outcome.labels) == outcome.gain <= scored[0][0] <= outcome.bound


@pytest.mark.parametrize("method", ["enumerate", "subsets", "columns", "cuts"])
def test_a_full_list_makes_the_count_a_lower_bound(method, monkeypatch):
    for module in (enumeration, subsets, subproblem):
        monkeypatch.setattr(module, "MAX_LISTED", 2)
    result = cd.solve(nx.cycle_graph(7), method=method, all=True)  # seven rotations tie
    assert (result.status, result.count_is_exact) == ("optimal", False)
    assert result.optima_count <= 7


@pytest.mark.parametrize("seed", range(24))
def test_pieces_bound_the_optimum(seed, monkeypatch):
    problem = drawn(seed, (13, 14)).problem
    best = subsets.solve(problem, Task()).gain
    monkeypatch.setattr(pieces, "FIRST_SIZE", 3)
    monkeypatch.setattr(pieces, "LARGEST_SIZE", 14 if seed % 3 == 0 else 7)
    monkeypatch.setattr(driver, "SMALL", 14)
    rng, found = random.Random(seed), []
    start = canonical(rng.randrange(3) for _ in range(problem.size))
    for threads in (1, 2):
        whole = subproblem.Subproblem(problem, Task(threads=threads))
        whole.offer(problem.gain(start), start)
        for _ in pieces.Pieces(whole, optimise).run():
            assert problem.gain(whole.labels) == whole.gain <= best <= whole.bound
        assert seed % 3 or whole.bound == best
        found.append((whole.labels, whole.bound))
    assert found[0] == found[1]


@pytest.mark.parametrize("seed", range(12))
def test_branching_on_twins_keeps_the_optimum(seed, monkeypatch):
    rng = random.Random(seed)
    graph = nx.cycle_graph(3)
    for first in (3, 6, 9):
        hubs = rng.sample(range(3), rng.choice((1, 2, 2)))
        graph.add_edges_from((hub, twin) for hub in hubs for twin in range(first, first + rng.choice((2, 3))))
    problem = cd.Modularity(graph, gamma=rng.choice((1, 2))).problem
    short_listings(monkeypatch)
    without_heuristic(monkeypatch)
    outcome = search(problem, method="columns")
    assert outcome.gain == outcome.bound == subsets.solve(problem, Task()).gain
