"""Each exact pricer alone, and the search for covers, against all sets by brute force."""

import random
from itertools import combinations

import numpy as np
import pytest

from exactcd.core.deadline import Deadline
from exactcd.core.partition import all_partitions, blocks_of
from exactcd.solvers.columns import flows
from exactcd.solvers.columns.covers import Covers
from exactcd.solvers.columns.elimination import Elimination, best_order
from exactcd.solvers.columns.model import Model
from exactcd.solvers.task import Task
from tests.solvers.instances import drawn, frustrated, is_connected

PRICERS = ("elimination", "flows", "flows in slices")
KINDS = ("ef", "sf", "multilayer", "potts", "matrix", "pairs")


def model_of(seed):
    return Model(frustrated(seed, 8) if seed % 5 == 0 else drawn(seed, (8, 9), KINDS).problem)


def connected_sets(model):
    """Each set that positive attractions connect, with its gain in the fixed point, rounded up."""
    problem = model.problem
    links = [pair for pair, pull in problem.attraction.items() if pull > 0]
    sets = (block for count in range(model.size) for block in combinations(range(model.size), count + 1))
    return {block: model.scale.up(problem.block_gain(block)) for block in sets if is_connected(block, links)}


def priced(name, model, monkeypatch, duals, tolerance, level, task=None):
    task = task or Task()
    if name == "elimination":
        return Elimination(model, best_order(model, tries=2)[1], task).price(duals, tolerance, level, 1e9)
    if name == "flows in slices":
        monkeypatch.setattr(flows, "VISITS_PER_SUBTREE", 2)
        monkeypatch.setattr(flows, "SUBTREES_PER_WAVE", 3)
    pricer = flows.Flows(model, task)
    while (answer := pricer.price(duals, tolerance, level, 0.0)) is None:
        pass
    return answer


def assert_complete(listing, worth):
    duals = listing.duals.tolist()
    above = {
        block for block, gain in worth.items() if gain - sum(duals[i] for i in block) > listing.threshold
    }
    assert listing.threshold <= 0
    assert above <= {tuple(sorted(block)) for block in listing.sets.as_lists()}


@pytest.mark.parametrize("name", PRICERS)
@pytest.mark.parametrize("seed", range(42))
def test_pricing_misses_no_set(name, seed, monkeypatch):
    model, rng = model_of(seed), random.Random(seed)
    worth, tolerance = connected_sets(model), 1 << 34
    duals = (model.most_dual * rng.choice((0, 0.1, 0.3))).astype(np.int64)
    # Raise the duals just far enough, set by set, so that many sets end up tight.
    while (answer := priced(name, model, monkeypatch, duals, tolerance, None)).gainful.number:
        if answer.listing:
            assert_complete(answer.listing, worth)
        before = duals.sum()
        for block in answer.gainful.as_lists():
            excess = model.scale.up(model.problem.block_gain(block)) - duals[block].sum()
            duals[block] += max(0, -(-excess // len(block)))
        assert duals.sum() > before, "the pricer called a set gainful that is not"
    assert_complete(answer.listing, worth)
    for depth in (1, 1 << 40, int(model.mean_pull / 3), 1 << 59):
        listing = priced(name, model, monkeypatch, duals, tolerance, int(duals.sum()) - depth).listing
        assert listing.duals.sum() + listing.threshold <= duals.sum() - depth
        assert_complete(listing, worth)


@pytest.mark.parametrize("name", PRICERS)
def test_a_stopped_pricer_lists_nothing(name, monkeypatch):
    model, task = model_of(0), Task()
    task.deadline.stop()
    answer = priced(name, model, monkeypatch, model.most_dual, 1, 0, task)
    assert answer is None or answer.listing is None


@pytest.mark.parametrize("seed", range(30))
def test_covers_match_brute_force(seed):
    rng, size = random.Random(seed), 7
    blocks = (block for count in (1, 2, 3, 4) for block in combinations(range(size), count))
    loss = {block: rng.randrange(4) for block in blocks if rng.random() < 0.9 / len(block) ** (1 + seed % 2)}
    partitions = (sorted(map(tuple, blocks_of(labels))) for labels in all_partitions(size))
    totals = [(sum(map(loss.get, cover)), cover) for cover in partitions if loss.keys() >= set(cover)]
    covers = Covers(size, [(cost, list(block)) for block, cost in loss.items()], 10**6, Deadline())
    for budget in rng.sample(range(-1, 10), 11):
        expected = sorted(entry for entry in totals if entry[0] <= budget)
        best = covers.best(budget)
        assert (best and best[0]) == (expected[0][0] if expected else None)
        found = [sorted(tuple(covers.members[column]) for column in cover) for cover in covers.within(budget)]
        assert sorted(found) == sorted(cover for _, cover in expected)


def test_a_cover_may_be_a_chain_too_long_for_recursion():
    pairs = [(1, [node, node + 1]) for node in range(1_099)]
    assert Covers(1_100, pairs, 10**8, Deadline()).best(1_100)[0] == 550


def test_listing_many_ties_does_not_use_up_the_steps():
    columns = [(0, block) for k in range(0, 20, 2) for block in ([k], [k + 1], [k, k + 1])]
    assert len(list(Covers(20, columns, 3_000, Deadline()).within(0))) == 2**10
