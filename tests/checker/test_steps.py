"""Each kind of step, on proofs made without the solvers, against brute force."""

import random
from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

import pytest

import exactcd as cd
from exactcd.checker import elimination, flows, objectives, steps
from exactcd.checker.problem import Problem
from exactcd.checker.reading import Rejected
from exactcd.core.partition import all_partitions, components
from tests.checker.forging import (
    KINDS,
    certificate_of,
    cuts_proof,
    exact_proof,
    random_labels,
    random_objective,
    subsets_of,
    verified,
)
from tests.support import brute_force

HAIR = Fraction(1, 10**40)
SUBSETS = {"kind": "subsets"}


def rebuilt(tmp_path, objective):
    labels = (0,) * len(objective.items)
    certificate = certificate_of(tmp_path / "c.json", objective, labels, 0, SUBSETS)
    return objectives.build(certificate["network"], certificate["objective"])


def assert_proves_exactly(certificate, optimum):
    answer = verified(certificate)
    assert (answer.reason, answer.upper_bound) == (None, optimum)
    certificate["claim"]["upper_bound"] = str(optimum - HAIR)
    assert not verified(certificate)


@pytest.mark.parametrize("kind", KINDS)
def test_the_rebuilt_objective_is_the_literal_formula(tmp_path, kind):
    rng = random.Random(kind)
    for _ in range(60):
        objective = random_objective(rng, kind, 9)
        problem, constant = rebuilt(tmp_path, objective)
        for _ in range(4):
            labels = random_labels(rng, len(objective.items))
            assert constant + problem.gain(list(labels)) == objective.value_at(labels)
            assert problem.rounded_down(problem.gain(list(labels))) == problem.gain(list(labels))


@pytest.mark.parametrize("step", ["subsets", "branch", "elimination", "flows", "cuts"])
def test_an_exact_proof_gives_the_optimum_and_nothing_lower(tmp_path, step):
    rng = random.Random(step)
    for kind in KINDS * 5:
        objective = random_objective(rng, kind, rng.randint(4, 6), plain=step in ("elimination", "flows"))
        ranked = brute_force(objective)
        proof = exact_proof(rng, objective.problem, objective.problem.gain(ranked[0][1]), step)
        # With the worst partition in the claim, only the proof can refuse a bound that is too low.
        certificate = certificate_of(tmp_path / "c.json", objective, ranked[-1][1], ranked[0][0], proof)
        assert_proves_exactly(certificate, ranked[0][0])


@pytest.mark.parametrize("step", ["subsets", "cuts"])
def test_a_limit_on_communities_is_used(tmp_path, step):
    rng = random.Random(step)
    for kind in KINDS * 4:
        objective, limit = random_objective(rng, kind, 5), rng.randint(1, 3)
        ranked = [entry for entry in brute_force(objective) if max(entry[1]) < limit]
        gain = objective.problem.gain(ranked[0][1])
        proof = SUBSETS if step == "subsets" else cuts_proof(rng, objective.problem, gain, limit)
        rules = SimpleNamespace(together=(), repulsions={}, max_communities=limit)
        certificate = certificate_of(
            tmp_path / "c.json", objective, ranked[-1][1], ranked[0][0], proof, rules
        )
        assert_proves_exactly(certificate, ranked[0][0])


def test_pairs_kept_together_and_apart(tmp_path):
    rng = random.Random(1)
    for kind in KINDS * 4:
        objective = random_objective(rng, kind, 6)
        a, b, c = rng.sample(range(len(objective.items)), 3)
        ranked = [(value, x) for value, x in brute_force(objective) if x[a] == x[b] != x[c]]
        rules = SimpleNamespace(
            together=[(a, b)], repulsions={(b, c): Fraction(999, 7)}, max_communities=None
        )
        certificate = certificate_of(
            tmp_path / "c.json", objective, ranked[-1][1], ranked[0][0], SUBSETS, rules
        )
        assert "No partition that meets the constraints" in " ".join(verified(certificate).statement)
        assert_proves_exactly(certificate, ranked[0][0])
        labels = (0,) * len(objective.items)
        broken = certificate_of(tmp_path / "c.json", objective, labels, 10**6, SUBSETS, rules)
        assert "breaks a constraint" in verified(broken).reason


def test_a_limit_does_not_reach_below_a_split(tmp_path):
    """Two repelling nodes in one part would count -1 under the limit, though the whole problem allows 0."""
    objective = cd.PairWeights(cd.Multiplex.from_edges(3, [(0, 1, -1)]))
    problem, _ = rebuilt(tmp_path, objective)
    assert steps.bound(problem, SUBSETS, 1) == -1
    assert steps.bound(problem, {"kind": "split", "groups": [0, 0, 1], "proofs": [SUBSETS] * 2}, 1) == 0


def test_splits_and_accepted_merges_keep_the_optimum(tmp_path):
    rng, accepted, refused = random.Random(2), 0, 0
    for kind in KINDS * 10:
        problem, _ = rebuilt(tmp_path, random_objective(rng, kind, 6))
        optimum = max(problem.gain(list(labels)) for labels in all_partitions(problem.size))
        groups = list(random_labels(rng, problem.size))
        split = {"kind": "split", "groups": groups, "proofs": [SUBSETS] * (max(groups) + 1)}
        assert steps.bound(problem, {"kind": "positive"}) >= steps.bound(problem, split) >= optimum
        merges = []
        for _ in range(40):
            merge = [*rng.sample(range(problem.size), 2), rng.randint(0, 2), rng.randint(0, 2)]
            try:
                bound = steps.bound(problem, {"kind": "merge", "steps": [*merges, merge], "then": SUBSETS})
            except Rejected:
                refused += 1
            else:
                assert bound == optimum
                merges.append(merge)
        accepted += len(merges)
    assert accepted > 50
    assert refused > 50


def random_pricing(rng, width):
    size = rng.randint(2, 8)
    links = [{} for _ in range(size)]
    for i, j in combinations(range(size), 2):
        if rng.random() < 0.45:
            links[i][j] = links[j][i] = rng.choice([-9, 1, 7, 20, 45, 90])
    alone = [rng.randint(-40, 25) for _ in links]
    volumes = [tuple(rng.choice([0, 0, 1, 2, 3]) for _ in range(width)) for _ in links]
    gains = {}
    for block in subsets_of(size):
        pairs = [(a, b, links[i].get(j, 0)) for (a, i), (b, j) in combinations(enumerate(block), 2)]
        if not any(components(len(block), [(a, b) for a, b, link in pairs if link > 0])):
            squares = sum(sum(volumes[i][l] for i in block) ** 2 for l in range(width))
            gains[tuple(block)] = sum(link for *_, link in pairs) + sum(alone[i] for i in block) - squares
    threshold = rng.choice(sorted(gains.values())[-6:]) - rng.randint(0, 1)
    return threshold, links, alone, volumes, {block for block, gain in gains.items() if gain > threshold}


@pytest.mark.parametrize("width", [0, 1, 2, 3])
def test_elimination_lists_every_connected_set_above_the_threshold(width):
    rng = random.Random(width)
    for _ in range(150):
        threshold, links, alone, volumes, wanted = random_pricing(rng, width)
        order = rng.sample(range(len(links)), len(links))
        listed = elimination.sets_above(threshold, links, alone, volumes, order)
        assert {tuple(sorted(members)) for members in listed} >= wanted


@pytest.mark.parametrize("width", [0, 1, 3])
def test_flow_leaves_hide_no_connected_set_above_the_threshold(width):
    """Grow trees that stop wherever the checker allows it, under random tangents."""
    rng, pruned = random.Random(width), 0

    def grow(search):
        nonlocal pruned
        tangent = [rng.randint(-1, 4) for _ in range(width)]
        if not search.live():
            return [flows.LISTED]
        if search.stays_below(threshold, tangent):
            pruned += 1
            return [flows.LEAF, *tangent]
        node = rng.choice(sorted(search.undecided))
        excluded = search.excludes(threshold, tangent, [node])
        search.decide(node)
        if excluded:
            tokens = [flows.EXCLUDE, *tangent, 1, node]
        else:
            search.turn(node, 1)
            tokens = [node, *grow(search)]
            search.turn(node, -1)
        tokens += grow(search)
        search.reopen(node)
        return tokens

    for _ in range(120):
        threshold, links, alone, volumes, wanted = random_pricing(rng, width)
        order, trees = rng.sample(range(len(links)), len(links)), []
        search = flows.Search(links, alone, volumes)
        for root in order:
            search.decide(root)
            search.turn(root, 1)
            trees.append(grow(search))
            search.turn(root, -1)
        listed = flows.sets_above(threshold, links, alone, volumes, order, trees)
        assert {tuple(sorted(members)) for members in listed} >= wanted
    assert pruned > 200


def test_exponentially_many_tied_covers(tmp_path):
    """Sixty pentagons of attracting edges whose diagonals repel: each has five best matchings."""
    edges = [
        (5 * k + i, 5 * k + (i + step) % 5, w)
        for k in range(60)
        for i in range(5)
        for step, w in ((1, 2), (2, -9))
    ]
    objective = cd.PairWeights(cd.Multiplex.from_edges(300, edges))
    pricer = {"kind": "elimination", "order": list(range(300))}
    proof = {"kind": "columns", "unit": "1", "duals": [1] * 300, "threshold": -61, "pricer": pricer}
    assert_proves_exactly(certificate_of(tmp_path / "c.json", objective, tuple(range(300)), 240, proof), 240)


def test_a_branch_takes_only_true_twins():
    # Nodes 2 and 3 both hang between the hubs 0 and 1, while node 4 hangs on hub 0 alone.
    rows = [{2: 1, 3: 1, 4: 1}, {2: 1, 3: 1}, {0: 1, 1: 1}, {0: 1, 1: 1}, {0: 1}]
    problem = Problem(rows, [], [{}] * 5, [{}] * 5, 1)
    leaves = {"together": {"kind": "subsets"}, "apart": {"kind": "subsets"}}
    step = {"kind": "branch", "pair": [0, 2], "repulsion": "9", **leaves}
    assert steps.bound(problem, {**step, "twins": [3]}) == 5
    for stranger in (0, 1, 2, 4):
        with pytest.raises(Rejected, match="no twin"):
            steps.bound(problem, {**step, "twins": [stranger]})
