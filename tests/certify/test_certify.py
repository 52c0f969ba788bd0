"""Verdicts, gaps and hit rates, against brute force."""

import json
import random
from fractions import Fraction
from itertools import permutations

import networkx as nx
import pytest

import exactcd as cd
from exactcd.analysis import certify as module
from exactcd.analysis.agreement import ari, differing
from tests.checker.forging import KINDS, random_labels, random_objective
from tests.support import brute_force, run_cli

TRIANGLES = cd.Modularity(nx.barbell_graph(3, 0))
BEST, NEAR = [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize("kind", KINDS)
def test_every_objective_against_brute_force(tmp_path, kind):
    rng, path = random.Random(kind), tmp_path / "c.json"
    for _ in range(4):
        objective = random_objective(rng, kind, 6)
        ranked = brute_force(objective)
        optimum, given = ranked[0][0], [ranked[0], *rng.choices(ranked, k=5)]
        optima = [labels for value, labels in ranked if value == optimum]
        answer = cd.certify(objective, partitions=[x for _, x in given], certificate=path, max_optima=1000)
        for (value, labels), judgement in zip(given, answer.judgements, strict=True):
            assert (judgement.value, judgement.best, judgement.gap) == (value, optimum, optimum - value)
            assert judgement.verdict == ("optimal" if value == optimum else "suboptimal")
            assert judgement.ari == max(ari(labels, other) for other in optima)
            assert objective.score(judgement.nearest) == optimum
            assert (judgement.better is None) == (not judgement.differing) == (value == optimum)
        assert answer.hit_rate == Fraction(sum(value == optimum for value, _ in given), 6)
        assert cd.verify(path).judged == tuple(value for value, _ in given)


def test_many_partitions_take_one_warm_started_solve(monkeypatch):
    calls = []
    monkeypatch.setattr(module, "solve", lambda *a, **k: calls.append(k) or cd.solve(*a, **k))
    answer = cd.certify(TRIANGLES, [NEAR, BEST, [{0, 1, 2}, {3, 4, 5}], NEAR])
    assert (answer.hits, answer.verdict, answer.name) == (2, "optimal", "2")
    assert [call["starts"] for call in calls] == [[tuple(BEST), tuple(NEAR)]]


def test_faulty_communities_are_not_taken_for_many_partitions():
    with pytest.raises(cd.InputError, match="repeats node 0"):
        cd.certify(TRIANGLES, [list(range(6))] * 2)
    with pytest.raises(cd.InputError, match=r"partition 2: .*misses node 5"):
        cd.certify(TRIANGLES, [BEST, BEST[:5]])
    with pytest.raises(cd.InputError, match="no partitions"):
        cd.certify(TRIANGLES, partitions=[])


def test_a_hair_below_the_optimum_is_suboptimal():
    hexagon = nx.cycle_graph(6)
    hexagon.edges[2, 3]["weight"] = 1 + Fraction(1, 10**30)
    answer = cd.certify(hexagon, BEST)
    assert answer.verdict == "suboptimal"
    assert 0 < answer.gap < Fraction(1, 10**29)


def test_without_an_exact_proof_nothing_is_optimal(tmp_path):
    karate, path = cd.Modularity(nx.karate_club_graph(), weight=None), tmp_path / "c.json"
    best = cd.solve(karate).labels
    for options in ({"method": "ilp"}, {"time_limit": 0, "certificate": path}):
        answer = cd.certify(karate, partitions=[best, [0] * 34], **options)
        assert [judgement.verdict for judgement in answer.judgements] == ["undecided", "suboptimal"]
        assert (answer.hits, answer.undecided) == (0, 1)
        assert answer.upper_bound >= answer.best == Fraction(1277, 3042)
    assert cd.verify(path).statement[-2].endswith("1277/3042: undecided.")


def test_late_fusion_is_undecided_until_its_layers_are_solved():
    answer = cd.certify(cd.LateFusion(nx.karate_club_graph()), list(range(34)), time_limit=0)
    assert (answer.verdict, answer.upper_bound) == ("undecided", 1)


def test_a_certificate_with_a_wrong_judged_value_is_rejected(tmp_path):
    path = tmp_path / "c.json"
    answer = cd.certify(TRIANGLES, NEAR, certificate=path)
    path.write_text(path.read_text().replace(str(answer.value), str(answer.best)))
    assert cd.verify(path).reason.startswith("claim: judged")


def test_differing_nodes_are_as_few_as_can_be():
    rng = random.Random(0)
    for _ in range(150):
        first, second = ([label % 4 for label in random_labels(rng, 10)] for _ in range(2))
        renamings = permutations(range(4))
        fewest = min(sum(name[a] != b for a, b in zip(first, second, strict=True)) for name in renamings)
        moved = differing(first, second)
        kept = {pair for place, pair in enumerate(zip(first, second, strict=True)) if place not in moved}
        assert len(moved) == fewest
        assert len(kept) == len({a for a, _ in kept}) == len({b for _, b in kept})


def test_columns_beside_community_are_runs_only_by_name(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text(
        "node,floor,community,community_2\n" + "".join(f"{i},{BEST[i]},{NEAR[i]},0\n" for i in range(6))
    )
    assert [run.value for run in cd.certify(TRIANGLES, path).judgements] == [Fraction(6, 49), 0]


def test_the_command(tmp_path):
    network, runs, short = (tmp_path / name for name in ("net.json", "runs.csv", "short.csv"))
    cd.write(TRIANGLES.network, network)
    runs.write_text("node,a,b\n" + "".join(f"{i},{NEAR[i]},{BEST[i]}\n" for i in range(6)))
    short.write_text("node,community\n" + "".join(f"{i},{NEAR[i]}\n" for i in range(5)))
    record = json.loads(run_cli("certify", network, "--partition", runs, "--json").stdout)
    assert [record[key] for key in ("verdict", "value", "best", "upper_bound")] == ["optimal", *["5/14"] * 3]
    assert (record["hit_rate"], record["partitions"][0]["differing"]) == ("1/2", [2])
    done = run_cli("certify", network, "--partition", short)
    assert (done.returncode, done.stderr) == (2, f"error: {short}: the partition misses node 5\n")
    short.write_text(short.read_text() + "5,1\n")
    assert "23/98" in run_cli("certify", network, "--partition", short).stdout
