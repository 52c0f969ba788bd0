import json
import random
from fractions import Fraction as F
from itertools import product

import pytest

import exactcd as cd
from exactcd.core.layer import Layer
from exactcd.theory.networks import written
from tests.support import brute_force, random_multiplex, run_cli


@pytest.mark.parametrize(
    ("alpha", "scores", "order"),
    [
        ("0.70,0.30", ["3239/405000", "0", "-1969/405000"], "EF > SF > LF"),
        ("0.75,0.25", ["119/7200", "0", "71/7200"], "EF > LF > SF"),
    ],
)
def test_figure_9(alpha, scores, order):
    record = json.loads(run_cli("compare", "toy:fusion-a", "--alpha", alpha, "--json").stdout)
    assert [method["scores"]["ef"] for method in record["methods"]] == [[score, score] for score in scores]
    assert record["rankings"]["ef"] == order


def test_toy_b_has_seven_transient_graphs():
    late = cd.compare("toy:fusion-b").late_fusion
    assert [(layer.optimum.optima_count, layer.transient_graphs) for layer in late.layers] == [(1, 1), (8, 7)]
    values = sorted(choice.result.value for choice in late.choices for _ in range(choice.count))
    assert values == [0] * 2 + [F(15, 128)] * 6
    assert (late.value_range, late.complete, late.capped) == ((0, F(15, 128)), True, False)
    assert "LF optimum over 7 transient" in run_cli("compare", "toy:fusion-b").stdout


def test_the_first_choice_is_the_one_that_solve_makes():
    first = cd.compare("toy:fusion-b").late_fusion.choices[0]
    assert first.objective.transient == cd.LateFusion(cd.toy("fusion-b")).transient


def test_reaching_the_cap_is_said():
    found = cd.compare("toy:fusion-b", max_choices=1)
    assert (len(found.late_fusion.choices), found.late_fusion.capped, found.methods["lf"].complete) == (
        1,
        True,
        False,
    )
    assert "cap of 1" in " ".join(found.notes)


def test_a_cap_varies_every_layer():
    hexagon = "01 12 23 34 45 05"
    late = cd.compare(written(hexagon, hexagon), max_choices=4).late_fusion
    assert [len({choice.objective.transient[name] for choice in late.choices}) for name in "12"] == [2, 2]


def optima(objective):
    scored = brute_force(objective)
    return scored[0][0], {labels for value, labels in scored if value == scored[0][0]}


@pytest.mark.parametrize("rule", ["absorbing", "cluster"])
def test_every_range_equals_brute_force(rule):
    rng = random.Random(rule)
    for _ in range(8):
        network, alpha = random_multiplex(rng, 4, 2), [rng.randint(1, 3), rng.randint(1, 3)]
        found = cd.compare(network, alpha=alpha, rule=rule, max_choices=300)
        tied = [optima(cd.Modularity(network.select([name])))[1] for name in "12"]
        lates = [
            optima(cd.LateFusion(network, alpha=alpha, transient=choice, rule=rule))
            for choice in product(*tied)
        ]
        assert found.late_fusion.value_range == (min(v for v, _ in lates), max(v for v, _ in lates))
        assert sum(choice.count for choice in found.late_fusion.choices) == len(lates)
        objectives = {
            "ef": cd.EarlyFusion(network, alpha=alpha),
            "sf": cd.SimultaneousFusion(network, alpha=alpha),
            "lf": cd.LateFusion(network, alpha=alpha, rule=rule),
        }
        for name, method in found.methods.items():
            best = (
                set().union(*(labels for _, labels in lates)) if name == "lf" else optima(objectives[name])[1]
            )
            assert set(method.scored) == best and method.complete
            for other, objective in objectives.items():
                values = list(map(objective.value_at, best))
                assert method.scores[other] == (min(values), max(values))


def test_an_order_that_depends_on_a_tie_is_not_stated():
    assert cd.compare("toy:fusion-b").ranking("ef") == "EF = SF ~ LF"


def test_given_transient_partitions_are_kept():
    late = cd.compare("toy:fusion-b", transient={"2": [[0, 1, 3], [2, 4]]}).late_fusion
    assert (late.value_range, late.complete) == ((F(15, 128), F(15, 128)), True)


def test_cluster_networks_can_lose_modularity_and_need_a_pair():
    assert cd.compare(written("01 12 34"), rule="cluster").late_fusion.value_range[0] == F(3, 8) < F(4, 9)
    with pytest.raises(cd.InputError, match="only singletons"):
        cd.compare(written("01 12"), rule="cluster", gamma=9)
    assert "is left out" in " ".join(cd.compare(written("01"), rule="cluster", gamma=2).notes)


def test_where_late_fusion_is_undefined_the_other_two_are_compared():
    arcs = cd.Multiplex.from_layers(range(3), [Layer("a", {(0, 1): 1}, True), Layer("b", {(2, 1): 1}, True)])
    for found in (cd.compare(arcs), cd.compare("toy:fusion-a", null="potts")):
        assert (list(found.methods), found.late_fusion) == (["ef", "sf"], None)
        assert "Late fusion is left out" in found.notes[0]


def test_one_layer_is_said_plainly():
    assert "Only one layer" in cd.compare(written("01 12 23")).notes[0]


def test_without_time_nothing_is_called_optimal():
    found = cd.compare(random_multiplex(random.Random(0), 20, 2, density=0.3), time_limit=0)
    assert [method["status"] for method in found.to_dict()["methods"]] == ["bounded"] * 3
    assert not found.late_fusion.complete and "Time ran out" in found.notes[0]
