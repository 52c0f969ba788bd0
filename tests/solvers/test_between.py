"""Anchors and their blends against brute force."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import exactcd as cd
from exactcd.core.partition import all_partitions, blocks_of, canonical
from exactcd.solvers.between import cheap_covers
from exactcd.solvers.between.anchors import anchor
from exactcd.solvers.between.blends import Blend
from exactcd.solvers.columns import elimination, setwise
from exactcd.solvers.columns.model import NO_SETS, chosen, sets_of
from exactcd.solvers.task import Task
from tests.solvers.instances import WEIGHTS, gains, is_connected, network

SCALES = [WEIGHTS[name] for name in ("unit", "whole", "rational", "near-tie", "tiny", "huge")]


def subsets_of(size):
    return [list(block) for count in range(1, size + 1) for block in combinations(range(size), count)]


def family(rng, seed):
    """A problem as a function of two parameters, and three points at which links may vanish."""
    weights = SCALES[seed // 2 % len(SCALES)]
    if seed % 2:
        layers = network(rng, 7, 3, weights)
        points = [(0, 0), (1, 0), (Fraction(1, 4), Fraction(3, 4))]
        return lambda a, b: cd.SimultaneousFusion(layers, alpha=[a, b, 1 - a - b]).problem, points
    layers = network(rng, 3 + seed % 4 // 2, 2, weights)
    options = {"coupling": "ordinal"}
    points = [(rng.choice((0, 1)), 0), (2, Fraction(1, 4)), (1, 1)]
    return lambda g, w: cd.Multilayer(layers, gamma=g, omega=w * weights[0], **options).problem, points


def anchored(rng, at, points):
    inside = at(*(Fraction(sum(values), 3) for values in zip(*points, strict=True)))
    links = frozenset(pair for pair, pull in inside.attraction.items() if pull > 0)
    pull = inside.unit * Fraction(sum(inside.attraction.values()) or 1, len(links) or 1)
    found = []
    for point in points:
        problem = at(*point)
        start = gains(problem)[rng.choice((0, 0, 5))][1]
        found.append(
            anchor(problem, links, pull * rng.choice((Fraction(1, 10), 1, 2)), start, NO_SETS, Task())
        )
    return found


@pytest.mark.parametrize("seed", range(24))
def test_an_anchor_lists_every_connected_set_within_its_depth(seed, monkeypatch):
    if seed % 3:
        monkeypatch.setattr(elimination, "MAX_ENTRIES", 0)
    rng = random.Random(seed)
    at, points = family(rng, seed)
    for point, found in zip(points, anchored(rng, at, points), strict=True):
        problem, listed = at(*point), set(map(frozenset, found.sets.as_lists()))
        blocks = [block for block in subsets_of(problem.size) if is_connected(block, found.links)]
        unit = found.model.scale.unit
        for block, rounded in zip(blocks, found.losses(sets_of(blocks)).tolist(), strict=True):
            loss = unit * sum(found.duals[block].tolist()) - problem.unit * problem.block_gain(block)
            assert 0 <= rounded * unit <= loss
            assert loss >= found.reach or frozenset(block) in listed


def test_a_blend_gives_all_connected_optima_or_nothing():
    answered = refused = 0
    for seed in range(24):
        rng = random.Random(seed)
        at, points = family(rng, seed)
        blend = Blend(anchored(rng, at, points))
        for parts in [(1, 0, 0), (0, 1, 1), (1, 1, 1), (9, 1, 0), (1, 30, 2)]:
            shares = [Fraction(part, sum(parts)) for part in parts]
            problem = at(*(sum(s * p[k] for s, p in zip(shares, points, strict=True)) for k in (0, 1)))
            scored = gains(problem)
            found = blend.optima(shares, problem, problem.value(scored[rng.choice((0, 3, 40))][0]))
            answered, refused = answered + (found is not None), refused + (found is None)
            tied = (labels for gain, labels in scored if gain == scored[0][0])
            connected = [x for x in tied if all(is_connected(b, problem.positive) for b in blocks_of(x))]
            assert found in (None, (problem.value(scored[0][0]), sorted(connected)))
    assert answered > 60 and refused


def test_a_blend_refuses_a_problem_that_its_links_do_not_cover():
    path, ring = (
        cd.Modularity(cd.Multiplex.from_edges(5, [(k, (k + 1) % 5) for k in range(edges)])).problem
        for edges in (4, 5)
    )
    blend = Blend([anchor(path, frozenset(path.attraction), Fraction(1), (0,) * 5, NO_SETS, Task())])
    assert blend.optima([Fraction(1)], path, Fraction(0))
    assert blend.optima([Fraction(1)], ring, Fraction(0)) is None
    with pytest.raises(cd.ExactcdError, match="exceeds"):
        blend.optima([Fraction(1)], path, Fraction(5))


@pytest.mark.parametrize("seed", range(40))
def test_the_cover_search_misses_none_within_the_budget_that_it_returns(seed):
    rng, size = random.Random(seed), 2 + seed % 6
    scale = rng.choice((1, 1, 2**55))
    loss = {tuple(block): scale * rng.randrange(12) for block in subsets_of(size) if rng.random() < 0.6}
    given, margin = scale * rng.randrange(11, 30), scale * rng.choice((0, 2, 30))
    sets, losses = sets_of(list(map(list, loss))), np.array(list(loss.values()), np.int64)
    budget, covers = cheap_covers.search(size, *sets, losses, given, margin)
    totals = {
        labels: sum(loss[tuple(block)] for block in blocks_of(labels))
        for labels in all_partitions(size)
        if all(tuple(block) in loss for block in blocks_of(labels))
    }
    assert budget == min([given, *(total + margin for total in totals.values())])
    assert sorted(map(canonical, covers.tolist())) == [x for x, total in totals.items() if total <= budget]


def test_the_cover_search_gives_nothing_when_it_cannot_give_all():
    blocks = subsets_of(9)
    _, covers = cheap_covers.search(9, *sets_of(blocks), np.zeros(len(blocks), np.int64), 0, 0)
    assert not len(covers)


def test_equal_sets_count_once():
    rng = random.Random(0)
    pool = [0, 1, 59, 60, 61, 119, 120, 129]
    sets = sets_of([rng.sample(pool, rng.randint(1, 8)) for _ in range(900)])
    kept = chosen(sets, setwise.distinct(130, *sets)).as_lists()
    assert list(map(frozenset, kept)) == list(dict.fromkeys(map(frozenset, sets.as_lists())))
