import json
import math
import random
import subprocess
import sys
from fractions import Fraction as F
from itertools import pairwise

import pytest

import exactcd as cd
from exactcd.core.layer import Layer
from exactcd.core.partition import all_partitions
from exactcd.theory import windows
from exactcd.theory.networks import written
from tests.support import random_multiplex, run_cli

K4 = "01 02 03 12 13 23"
STAR = written("01 23", "01 02 03")


def clique(nodes, weight=1):
    return [(u, v, weight) for u in nodes for v in nodes if u < v]


def from_layer(found, source, target):
    [merger] = [m for m in found.mergers if (m.source, m.target) == (source, target)]
    return merger


def test_example_2_is_lost_exactly_at_its_bound():
    record = json.loads(run_cli("mergers", "toy:example-2", "--coupling", "ordinal", "--json").stdout)
    [merger] = record["mergers"]
    assert [merger[key] for key in ("theta", "slope", "intercept", "bound", "threshold")] == [
        3,
        "7/5",
        "0",
        "7/5",
        "7/5",
    ]
    assert (record["omega_min"], record["omega_max"], record["complete"]) == ("7/5", "7/5", True)


@pytest.mark.parametrize(
    ("gamma", "threshold"),
    [("1/2", F(7, 10)), ("170/169", F(238, 169)), ("11/10", F(301, 340)), ("5/4", F(7, 136))],
)
def test_example_2_can_be_lost_to_the_split_first(gamma, threshold):
    [merger] = cd.mergers("toy:example-2", gamma=gamma).mergers
    assert (merger.bound, merger.threshold) == (F(gamma) * 7 / 5, threshold)


def test_the_smallest_merger_that_is_lost_below_its_bound():
    found = cd.mergers(STAR, coupling="ordinal")
    [merger] = found.mergers
    assert (merger.kind, merger.blocks, merger.theta) == ("merger", [[0, 1], [2, 3]], 2)
    assert (merger.bound, merger.threshold, merger.caveats) == (F(1, 2), F(1, 6), ())
    assert found.keeps_all.window.shown == found.pairs["1", "2"].window.shown == ((0, F(1, 6)),)


def test_reversing_the_layers_makes_it_a_split():
    [split] = cd.mergers(STAR, layers="2,1").mergers
    assert (split.kind, split.source, split.threshold) == ("split", "1", F(1, 6))


@pytest.mark.parametrize(
    ("delta", "weight", "ordinal", "categorical"),
    [
        ("01 23", 3, 1, F(1, 2)),
        ("01:2 23:2", 3, F(3, 2), F(3, 4)),
        ("01 23", 1, F(1, 2), F(1, 4)),
        (K4, 1, F(1, 4), F(1, 4)),
    ],
)
def test_a_third_layer_moves_the_threshold_and_is_reported(delta, weight, ordinal, categorical):
    network = written(delta, "01 23", " ".join(f"{edge}:{weight}" for edge in K4.split()))
    for coupling, threshold in (("ordinal", ordinal), ("categorical", categorical)):
        merger = from_layer(cd.mergers(network, coupling=coupling), "2", "3")
        assert (merger.bound, merger.threshold) == (F(1, 2), threshold)
        assert "coupled to '1' as well" in merger.caveats[0]


def test_ranges_are_given_for_each_pair_and_for_all():
    found = cd.mergers(written("01 23", "01:9 02:9 03:9 12:9 13:9 23:9", "01:3 23:3"), coupling="ordinal")
    first, second = found.mergers
    assert {pair: k.window.threshold for pair, k in found.pairs.items()} == {
        ("1", "2"): first.threshold,
        ("2", "3"): second.threshold,
    }
    assert first.threshold != second.threshold
    assert found.keeps_all.window.threshold == min(first.threshold, second.threshold)
    assert found.keeps_all.bound == F(1, 2)


def test_blocks_that_join_a_larger_community_can_outlast_the_bound():
    network = cd.Multiplex.from_edges(8, [(0, 1), (2, 3), *clique(range(4, 8))], clique(range(8)))
    straddling = [0, 0, 1, 1, 2, 2, 2, 2, *[0] * 7, 1]
    assert "--partial" in " ".join(cd.mergers(network, partition=straddling, thresholds=False).notes)
    [merger] = cd.mergers(network, partition=straddling, partial=True).mergers
    assert (merger.bound, merger.threshold) == (F(1, 8), F(9, 16))
    assert "larger than the union" in merger.caveats[0]


def test_a_given_partition_can_be_shown_away_from_zero(tmp_path):
    rows = [
        f"{node},{layer},{label}"
        for layer, labels in ((1, "aabbcc"), (2, "bbbbcc"))
        for node, label in enumerate(labels)
    ]
    (tmp_path / "p.csv").write_text("\n".join(["node,layer,community", *rows]))
    cd.write(written("01 05 23 34 45", "01 02 03 45"), tmp_path / "net.json")
    done = run_cli("mergers", tmp_path / "net.json", "--partition", tmp_path / "p.csv", "--json")
    [merger] = json.loads(done.stdout)["mergers"]
    assert (merger["shown"], merger["threshold"]) == ([["1/5", "3/8"]], "3/8")


@pytest.mark.parametrize(
    ("name", "ends"),
    [("fusion-a", (F(1, 10), F(23, 45))), ("fusion-b", (F(1, 2), 1)), ("fusion-c", (math.inf, 0))],
)
def test_the_toys_first_and_last_breakpoints(name, ends):
    found = cd.mergers(f"toy:{name}")
    assert (found.omega_min, found.omega_max) == ends


def test_isolated_nodes_hide_no_merger():
    [in_source] = cd.mergers(written("01 23", K4 + " 04 14 24 34")).mergers
    assert (in_source.blocks, in_source.tied) == ([[0, 1, 4], [2, 3]], True)
    [in_target] = cd.mergers("toy:fusion-b").mergers
    assert (in_target.blocks, in_target.tied) == ([[0, 1, 2], [3, 4]], True)
    [only_isolated] = cd.mergers(written("", "01 02 12")).mergers
    assert (only_isolated.theta, only_isolated.bound, only_isolated.threshold) == (2, 0, 0)


def lines_of(objective):
    """Each partition's (value at ω = 0, slope), by the literal formula."""
    for labels in all_partitions(len(objective.items)):
        terms = objective.terms_at(labels)
        yield labels, (sum(terms.layers.values()), 2 * terms.persistence)


def shows(objective, labels, merger):
    def communities(layer):
        copies = [
            (node, label)
            for (node, name), label in zip(objective.items, labels, strict=True)
            if name == layer
        ]
        return [
            {node for node, label in copies if label == wanted} for wanted in {label for _, label in copies}
        ]

    source, blocks = communities(merger.source), [set(block) for block in merger.blocks]
    shared = set().union(*source) & set().union(*communities(merger.target))
    return all(b in source for b in blocks) and any(
        c & shared == set().union(*blocks) & shared for c in communities(merger.target)
    )


def with_arcs(network):
    return cd.Multiplex.from_layers(network.nodes, [Layer(l.name, l.edges, True) for l in network.layers])


@pytest.mark.parametrize("listing", [True, False])
@pytest.mark.parametrize("variant", ["plain", "three layers", "potts", "directed", "active", "gammas"])
def test_windows_equal_brute_force(variant, listing, monkeypatch):
    if not listing:  # forces the constrained solves that ties too many to list need
        monkeypatch.setattr(windows, "lists_all", lambda ties: False)
        monkeypatch.setattr(windows, "MAX_TIES", 1)
    rng, tried = random.Random(variant + str(listing)), 0
    options = {"coupling": "ordinal"} | {
        "potts": {"null": "potts", "gamma": "1/2"},
        "active": {"presence": "active"},
        "gammas": {"gamma": ["3/2", "1/2"]},
    }.get(variant, {})
    while tried < 2:
        network = random_multiplex(
            rng,
            *((2, 3) if variant == "three layers" else (rng.choice([3, 3, 4]), 2)),
            weights=(1, 2),
            loops=True,
        )
        network = with_arcs(network) if variant == "directed" else network
        found = cd.mergers(network, **options)
        if not found.mergers:
            continue
        tried += 1
        objective = cd.Multilayer(network, omega=1, **options)
        lines = dict(lines_of(objective))
        best = {slope: max(c for c, s in lines.values() if s == slope) for _, slope in set(lines.values())}
        crossings = sorted(
            {
                F(0),
                F(99),
                *((best[s] - best[t]) / (t - s) for s in best for t in best if s < t and best[s] > best[t]),
            }
        )
        for merger in found.mergers:
            showing = {line for labels, line in lines.items() if shows(objective, labels, merger)}
            for omega in [*crossings, *((a + b) / 2 for a, b in pairwise(crossings))]:
                shown = max(c + s * omega for c, s in showing) == max(c + s * omega for s, c in best.items())
                assert shown == any(low <= omega <= high for low, high in merger.window.shown)
            assert merger.window.confirmed


def test_without_time_the_bound_is_exact_and_the_threshold_is_not_claimed():
    found = cd.mergers(STAR, partition=[0, 0, 1, 1, 0, 0, 0, 0], time_limit=0)
    [merger] = found.to_dict()["mergers"]
    assert (merger["bound"], merger["threshold"], merger["threshold_range"]) == ("1/2", None, ["0", "1/2"])
    assert (found.complete, found.omega_min, found.omega_max) == (False, None, None)
    assert "Not confirmed: 1 of 1 threshold" in found.notes[-1]


def test_given_couplings_are_scaled_and_reported():
    couplings = {((node, 0), (node, 1)): 2 for node in range(4)}
    network = cd.Multiplex.from_layers(STAR.nodes, STAR.layers, couplings=couplings)
    [merger] = cd.mergers(network, coupling="given").mergers
    assert (merger.threshold, "one by one" in merger.caveats[0]) == (F(1, 12), True)


def test_one_layer_or_no_merger_is_said_plainly(tmp_path):
    for layers, words in ((["01 23"], "has one layer"), (["01 23", "02 13"], "There is no merger")):
        cd.write(written(*layers), tmp_path / "net.json")
        done = run_cli("mergers", tmp_path / "net.json", "--coupling", "ordinal")
        assert (done.returncode, words in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        (written("01", "01", "01"), {}, "--coupling"),
        (STAR, {"omega": 1}, "varies ω itself"),
        (cd.Multilayer(STAR, omega={("1", "2"): 1}, coupling="ordinal"), {}, "varies ω itself"),
        (cd.EarlyFusion(STAR), {}, "multilayer objective"),
    ],
)
def test_bad_requests_are_refused(subject, options, cause):
    with pytest.raises(cd.InputError, match=cause):
        cd.mergers(subject, **options)


def test_mergers_compare_and_checks_do_not_load_sympy():
    code = (
        "import sys, exactcd.theory.mergers, exactcd.theory.compare, exactcd.theory.checks; print('sympy' "
        "in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
