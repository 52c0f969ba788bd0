"""The inequalities that the steps rest on, one by one, where an error of 1 would show."""

import random
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from exactcd.checker import columns, cuts, elimination, flows, steps
from exactcd.checker.problem import Problem
from exactcd.checker.reading import Rejected
from exactcd.core.partition import all_partitions
from tests.checker.forging import subsets_of


def small_problem(rng, size, *, directed=False):
    rows = [{} for _ in range(size)]
    for i, j in combinations(range(size), 2):
        if rng.random() < 0.5:
            rows[i][j] = rows[j][i] = rng.choice([-3, 1, 5, 8, 13, 30])
    out, into = ([{l: rng.randint(1, 2) for l in range(2) if rng.random() < 0.6} for _ in rows] for _ in "oi")
    return Problem(rows, [1, 2], out, into if directed else out, 1)


@pytest.mark.parametrize("limit", [1, 2, 3, 5])
def test_rows_hold_for_every_partition_and_are_tight(limit):
    rows = [
        ["path", [3, 0, 4]],
        ["path", [4, 2, 0, 1, 3]],
        ["sides", [2], [0, 1, 4]],
        ["sides", [0, 3], [1, 2, 4]],
    ]
    rows += [["clique", list(range(count))] for count in (2, 4, 5)]
    allowed = [x for x in all_partitions(5) if max(x) < limit]
    for row, (plus, minus, side) in zip(rows, cuts._rows(rows, 5, limit), strict=True):
        terms = [(1, *divmod(key, 5)) for key in plus] + [(-1, *divmod(key, 5)) for key in minus]
        partitions = allowed if row[0] == "clique" else all_partitions(5)
        assert max(sum(sign for sign, i, j in terms if x[i] == x[j]) for x in partitions) == side


def test_cuts_refuse_what_would_be_unsound():
    problem = small_problem(random.Random(0), 4)
    step = {"unit": "1", "target": 0, "rows": [["path", [0, 1, 2]]], "nodes": [{}]}
    for change, reason in [
        ({"nodes": [{"rows": [0], "multipliers": [-1]}]}, "not negative"),
        ({"nodes": [{"rows": [-1], "multipliers": [1]}]}, "row's number"),
        ({"nodes": [{"children": [0]}]}, "tree"),
        ({"rows": [["clique", [0, 1, 2]]]}, "kind"),
        ({"rows": [["path", [0, 1, 0]]]}, "repeats"),
        ({"rows": [["sides", [0, 1], [1]]]}, "repeats"),
        ({"unit": "-1"}, "positive"),
    ]:
        with pytest.raises(Rejected, match=reason):
            cuts.bound(problem, {**step, **change}, None)


def test_fixing_pairs_keeps_a_partition_just_above_the_target():
    rng = random.Random(1)
    for _ in range(150):
        problem = small_problem(rng, 4, directed=True)
        optimum = max(problem.gain(list(labels)) for labels in all_partitions(4))
        step = {"unit": "1", "target": int(optimum) - 1, "rows": [], "nodes": [{}]}
        assert cuts.bound(problem, step, None) >= optimum


def test_the_rounded_gain_is_at_least_the_reduced_gain(monkeypatch):
    rng, seen = random.Random(2), []
    monkeypatch.setattr(elimination, "sets_above", lambda *arguments: seen.append(arguments) or [])
    for _ in range(60):
        problem, unit = small_problem(rng, 4), Fraction(rng.randint(1, 9), rng.randint(1, 9))
        duals, pricer = [rng.randint(0, 5) for _ in range(4)], {"kind": "elimination", "order": [0, 1, 2, 3]}
        columns.bound(problem, {"unit": str(unit), "duals": duals, "threshold": 0, "pricer": pricer})
        _, links, alone, volumes, _ = seen.pop()
        for block in subsets_of(4):
            rounded = sum(links[i].get(j, 0) for i, j in combinations(block, 2)) + sum(
                alone[i] for i in block
            )
            rounded -= sum(sum(parts) ** 2 for parts in zip(*(volumes[i] for i in block), strict=True))
            assert rounded >= problem.inside(block) / unit - sum(duals[i] for i in block)


@pytest.mark.parametrize("algebra", [elimination.OneVolume, elimination.ManyVolumes])
def test_pruning_keeps_the_best_state_beside_any_rest(algebra):
    rng = random.Random(3)

    def volume(most):
        return (
            rng.randint(0, most)
            if algebra is elimination.OneVolume
            else (rng.randint(0, most), rng.randint(0, most))
        )

    for _ in range(150):
        states, low = [(volume(9), rng.randint(-20, 200)) for _ in range(8)], volume(2)
        kept = algebra.pruned(states, low)
        for rest in [algebra.plus(low, volume(12)) for _ in range(15)]:
            best = [max([0] + [x - 2 * algebra.times(v, rest) for v, x in table]) for table in (states, kept)]
            assert best[0] == best[1]


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        ([-1, 1], "leaf"),
        ([-2], "valid leaf"),
        ([-3, 1, 1, 1, -2], "exclusion"),
        ([-3, 1, 1, 0, -2], "malformed"),
        ([-3, 1, -1, -2], "malformed"),
        ([0, -2, -2], "undecided"),
        ([1, -2], "cut short"),
        ([1, -2, -2, -2], "after its end"),
    ],
)
def test_a_tree_cannot_hide_a_pair_just_above_the_threshold(tree, reason):
    pricing = (0, [{1: 5}, {0: 5}], [0, 0], [(1,), (1,)], [0, 1])  # the pair's rounded gain is 5 - 2² = 1
    assert list(flows.sets_above(*pricing, [[1, -2, -2], [-2]])) == [[0, 1]]
    with pytest.raises(Rejected, match=reason):
        list(flows.sets_above(*pricing, [tree, [-2]]))


def test_an_accepted_merge_meets_the_exact_inequality():
    rng, accepted = random.Random(4), 0
    for _ in range(60):
        problem = small_problem(rng, 5, directed=True)
        for i, j in permutations(range(5), 2):
            p, q = rng.choice([(0, 1), (1, 1), (1, 3)])
            try:
                steps.bound(problem, {"kind": "merge", "steps": [[i, j, p, q]], "then": {"kind": "positive"}})
            except Rejected:
                continue
            accepted += 1
            risk = sum(
                abs(q * problem.weight(i, k) - p * problem.weight(j, k)) for k in set(range(5)) - {i, j}
            )
            assert (p + q) * problem.weight(i, j) >= risk
    assert accepted > 30
