"""Verdicts, shrinking, errors and the command."""

import json
import shlex
from fractions import Fraction

import pytest

import exactcd as cd
from exactcd.core.errors import InternalError
from exactcd.counterexamples.claims import ClaimError
from exactcd.counterexamples.verdicts import edge_lists
from tests.support import run_cli


def search(claim, **options):
    return cd.search(claim, workers=1, **options)


def edge_count(net):
    return sum(len(layer.edges) for layer in net.layers)


def weights(net):
    return sorted(weight for layer in net.layers for weight in layer.edges.values())


def test_an_exhausted_class_and_its_counts():
    states = []
    result = search("ef-optimum-at-least-sf", nodes=5, layers=2, progress=states.append)
    assert (result.verdict, result.network, result.exhausted_nodes) == ("exhausted", None, 5)
    assert [count.checked for count in result.classes.values()] == [1, 4, 20, 276, 10_688]
    # Fusion is undefined where a layer is empty: that leaves a graph in the other one, and there are 34.
    assert result.classes[5].met == 10_688 - (2 * 34 - 1)
    assert states[-1].done == states[-1].total == result.checked == 10_989 and states[-1].rate > 0


def test_a_vacuous_claim_is_noticed():
    result = search(lambda net: net.assume(len(net.nodes) > 9) or False, nodes=3)
    assert (result.verdict, result.checked, result.met) == ("exhausted", 25, 0)
    assert "No network met the hypotheses" in result.notes[0]


def test_a_claim_may_use_the_whole_library():
    result = search(lambda net: cd.solve(net).value == net.ef.value, nodes=3)
    assert (result.verdict, result.met) == ("exhausted", 14)


def test_the_last_network_of_a_class_is_not_exhausted_when_it_fails():
    result = search(lambda net: edge_count(net) < 6, nodes=3)
    assert (result.verdict, result.checked, result.exhausted_nodes, result.smallest) == (
        "counterexample",
        25,
        2,
        True,
    )


def test_every_given_parameter_value_is_tested_and_kept():
    seen = set()

    def claim(net, gamma, alpha):
        seen.add((gamma, alpha[0], net.omega))
        return len(net.nodes) < 2 or gamma < 2

    result = search(claim, gamma="1/2,7/3", alpha=[[1, 1], [3, 1]], omega=5)
    assert seen == {(g, a, 5) for g in (0.5, Fraction(7, 3)) for a in (0.5, 0.75)}
    assert result.counterexample.parameters == {"gamma": "7/3", "alpha": "1/2,1/2", "omega": "5"}
    assert len(result.network.layers) == 2


def test_samples_are_shrunk_in_every_direction():
    def claim(net, gamma):
        return max(weights(net), default=0) < 37 or edge_count(net) < 2 or gamma <= 2

    options = {"nodes": 2, "layers": 3, "sample_nodes": 7, "max_weight": 1000}
    result = search(claim, **options)
    assert (result.verdict, result.smallest, result.exhausted_nodes) == ("counterexample", False, 2)
    assert (len(result.network.nodes), weights(result.network)) in [(2, [1, 37]), (3, [1, 37])]
    assert len(result.network.layers) < 3 and result.counterexample.parameters == {"gamma": "3"}
    assert sum(weights(search(claim, shrink=False, **options).network)) > 38
    assert search(claim, **options) == result


def test_guidance_finds_what_chance_does_not():
    def claim(net, guided=True):
        pattern = {(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (0, 6), (0, 3), (2, 5)}
        distance = len(pattern ^ net.layers[0].edges.keys())
        net.guide(distance * guided)
        return distance > 0

    options = {"nodes": 6, "layers": 1, "sample_nodes": 7, "samples": 4000, "max_weight": 1}
    assert search(claim, **options).verdict == "counterexample"
    blind = search(lambda net: claim(net, guided=False), **options)
    assert (blind.verdict, blind.exhausted_nodes, blind.samples.checked) == ("not-found", 6, 4000)


def test_a_class_too_large_is_announced_before_work_starts(caplog):
    def claim(net):
        assert "too large" in caplog.text
        return True

    result = search(claim, nodes=7, limit=400, samples=50, max_weight=1)
    assert f"{sum(count.networks for count in result.classes.values()):,} networks" in caplog.text
    assert (result.verdict, result.exhausted_nodes, result.checked) == ("not-found", 4, 351)


def test_a_time_limit_or_ctrl_c_never_gives_exhausted():
    def interrupted(net):
        if edge_count(net) == 6:
            raise KeyboardInterrupt
        return True

    assert search("ef-optimum-at-least-sf", time_limit=0).verdict == "not-found"
    result = search(interrupted, nodes=3)
    assert (result.verdict, result.interrupted, result.exhausted_nodes) == ("not-found", True, 2)


def test_a_claim_that_raises_gives_its_traceback_and_network():
    def fragile(net):
        return 1 / (edge_count(net) - 2) != 0

    with pytest.raises(ClaimError, match=r"(?s)in fragile.*ZeroDivisionError.*layer 2: 0-1") as caught:
        search(fragile)
    assert edge_lists(caught.value.network) == ["0-1", "0-1"]
    with pytest.raises(ClaimError, match="must return True or False, but this one returned None"):
        search(lambda net: None)


def test_a_failure_that_does_not_repeat_is_not_reported():
    answers = iter([False])
    with pytest.raises(InternalError, match="tested again"):
        search(lambda net: next(answers, True))


def test_relying_on_the_tie_rule_is_pointed_out():
    assert "tie rule" in search(lambda net: net.lf.value >= 0, nodes=3).notes[0]
    assert not search(lambda net: all(late.value >= 0 for late in net.late_fusions()), nodes=3).notes


def test_shrinking_a_given_network():
    result = search("lf-independent-of-ties", shrink_from="toy:fusion-b")
    assert (len(result.network.nodes), len(result.network.layers)) == (4, 1)
    assert search("ef-optimum-at-least-sf", replay="toy:fusion-c").verdict == "not-found"


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("theorem-2", {}, "unknown claim.*theorem-1"),
        ("missing.py:claim", {}, "cannot read missing.py"),
        (lambda net, beta: True, {}, "beta"),
        (lambda: True, {}, "must take a network"),
        ("theorem-1", {"nodes": 0}, "nodes"),
        ("theorem-1", {"nodes": 10**9}, "past the limit"),
        ("theorem-1", {"alpha": "1,2,3"}, "alpha has 3"),
        ("theorem-1", {"gamma": "1,-1"}, "negative"),
        ("theorem-1", {"output": "witness.txt"}, r"\.json"),
        ("theorem-1", {"shrink_from": "toy:fusion-c"}, "whole weights"),
    ],
)
def test_bad_input(claim, options, message):
    with pytest.raises(cd.InputError, match=message):
        search(claim, **options)


def test_a_checkpoint_is_for_one_claim_and_class(tmp_path):
    def below(bound):
        return lambda net: edge_count(net) < bound

    options = {"nodes": 3, "checkpoint": tmp_path / "search.db"}
    assert search(below(5), **options) == search(below(5), **options)
    for claim, more in [(below(6), {}), (below(5), {"gamma": 2}), (below(5), {"layers": 1}), ("lemma-1", {})]:
        with pytest.raises(cd.InputError, match="other inputs"):
            search(claim, **options, **more)


def test_the_command_saves_draws_and_replays(tmp_path):
    (tmp_path / "my claims.py").write_text("def same(net, gamma):\n    return net.ef.value == net.sf.value\n")
    (tmp_path / "counterexample-same.json").write_text("someone's file")
    done = run_cli("search", "my claims.py:same", "--nodes", 4, "--plot", "w.svg", "--json", cwd=tmp_path)
    record = json.loads(done.stdout)
    assert (record["verdict"], record["network"]["methods"]) == ("counterexample", ["enumerate"])
    assert record["network"]["values"]["optimum of ef"] == "1/2 at aabb"
    assert edge_lists(cd.read(tmp_path / record["file"])) == ["0-1", "2-3"]
    assert (tmp_path / "counterexample-same.json").read_text() == "someone's file"
    assert "<svg" in (tmp_path / "w.svg").read_text()
    again = run_cli(*shlex.split(record["replay"])[1:], cwd=tmp_path)
    assert "counterexample" in again.stdout and "1/2 at aabb" in again.stdout


def test_the_command_shows_where_a_claim_raised(tmp_path):
    (tmp_path / "claims.py").write_text("def broken(net):\n    return net.layers[2] is None\n")
    done = run_cli("search", "claims.py:broken", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 2, in broken\n    return net.layers[2] is None" in done.stderr
    assert "IndexError" in done.stderr and "layer 2: no edges" in done.stderr
