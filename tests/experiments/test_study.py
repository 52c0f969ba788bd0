"""The α study and the papers' experiments."""

import csv
import json
import random
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.experiments import heuristics
from exactcd.experiments.heuristics import Runs
from exactcd.experiments.reproduce import against_the_paper
from tests.support import brute_force, random_multiplex, run_cli

FIRST, SECOND = (Fraction(1), Fraction(0)), (Fraction(0), Fraction(1))
CROSSED = cd.Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 2), (1, 3)])


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_the_toys_reproduce_figure_9(tmp_path):
    found = cd.reproduce(tmp_path, only="toys", figures="none")
    rankings = {row["alpha"]: row["under_ef"] for row in table(tmp_path / "fusion-a-rankings.csv")}
    assert (rankings["0.7,0.3"], rankings["0.75,0.25"]) == ("EF > SF > LF", "EF > LF > SF")
    values = {(row["objective"], row["alpha"]): row["value"] for row in table(tmp_path / "fusion-a.csv")}
    assert (values["ef", "0.7,0.3"], values["ef", "0.75,0.25"]) == ("3239/405000", "119/7200")
    assert sorted(found.files) == sorted(tmp_path.iterdir())


def test_example_2_switches_at_seven_fifths(tmp_path):
    lines = cd.reproduce(tmp_path, only="examples", figures="none").findings["examples"]
    assert "example-2: at gamma 1 the optimum changes at omega = 7/5 (1.400000)." in lines
    assert any("170/169, 238/169" in row["corners"] for row in table(tmp_path / "example-2-regions.csv"))
    assert [row["corners"] for row in table(tmp_path / "example-1-regions.csv")] == [
        "0, 0; 3/2, 0; 3/2, 1; 0, 1",
        "3/2, 0; 2, 0; 2, 1; 3/2, 1",
    ]


def test_agreement_covers_every_tied_optimum():
    found = cd.study(CROSSED, known={0: "a", 1: "a", 2: "b", 3: "b"}, step="1/2", runs=0, workers=1)
    points = found.points["ef"]
    assert (points[FIRST].ari, points[FIRST].nmi) == ((1, 1), (1, 1))
    assert points[SECOND].ari == (Fraction(-1, 2),) * 2
    assert points[Fraction(1, 2), Fraction(1, 2)].ari == (Fraction(-1, 2), 1)


@pytest.mark.parametrize("kind", [cd.EarlyFusion, cd.SimultaneousFusion, cd.LateFusion])
@pytest.mark.parametrize("heuristic", [heuristics.louvain, heuristics.leiden])
def test_the_heuristics_climb_our_objective(kind, heuristic):
    """On a network this small some run is optimal, but only if the layers are weighted as we weight them."""
    pytest.importorskip("leidenalg")
    for seed in range(3):
        network = random_multiplex(random.Random(seed), 6, 2, density=0.4, weights=(1, 9), loops=True)
        objective = kind(network, alpha=(1, 2), gamma="5/4")
        found = heuristic(objective, range(10))
        assert found == heuristic(objective, range(10))
        assert max(map(objective.value_at, found)) == brute_force(objective)[0][0]


def test_the_interval_brackets_the_median():
    runs = Runs.of([Fraction(k) for k in range(21)], seed=0)
    assert runs.median == 10 and 5 <= runs.low < 10 < runs.high <= 15


def test_the_verdict_on_the_papers_alpha_needs_bounds():
    edges = [[(0, 1), (2, 3)], [(4, 5), (6, 7)], [(8, 9)]]
    found = cd.study(cd.Multiplex.from_edges(10, *edges), objectives="ef,sf", step=0.2, runs=0, workers=1)
    assert "EF: the paper's alpha is the best of the grid" in " ".join(against_the_paper(found))
    alpha, point = next(iter(found.points["ef"].items()))
    found.points["ef"][alpha] = replace(point, result=replace(point.result, upper_bound=Fraction(1)))
    assert "EF: the paper's alpha is undecided" in " ".join(against_the_paper(found))


def test_bad_requests_are_refused_before_any_work(tmp_path):
    cd.write(CROSSED, tmp_path / "small.json")
    for call, message in (
        (lambda: cd.reproduce(tmp_path, only="london"), "needs --london"),
        (lambda: cd.reproduce(tmp_path, london=tmp_path / "small.json"), "London has 369"),
        (lambda: cd.reproduce(tmp_path, only="cora"), "unknown experiment"),
        (lambda: cd.reproduce(tmp_path / "small.json"), "cannot make the folder"),
        (lambda: cd.study(nx.path_graph(3)), "two layers"),
        (lambda: cd.study(CROSSED, objectives="multilayer"), "unknown fusion objective"),
        (lambda: cd.study(CROSSED, runs=-1), "whole number"),
    ):
        with pytest.raises(cd.InputError, match=message):
            call()


def test_without_leidenalg_only_louvain_runs(monkeypatch):
    monkeypatch.setattr(heuristics, "has_leiden", lambda: False)
    found = cd.study(CROSSED, step=1, workers=1)
    assert "Leiden was left out" in found.notes[0]
    assert list(found.points["sf"][FIRST].runs) == ["louvain"]


def test_the_command_studies_a_users_network_and_labels(tmp_path):
    pytest.importorskip("leidenalg")
    pytest.importorskip("matplotlib")
    cd.write(CROSSED, tmp_path / "net.json")
    (tmp_path / "people.csv").write_text("node,age,team\n0,1,x\n1,2,x\n2,3,y\n3,4,y\n")
    options = [
        "--known",
        "people.csv",
        "--column",
        "team",
        "--step",
        "0.5",
        "--runs",
        "3",
        "--figures",
        "svg",
    ]
    run = run_cli("study", "net.json", *options, "--out", "out", "--workers", "1", "--json", cwd=tmp_path)
    record = json.loads(run.stdout)
    assert [row["ari"] for row in record["rows"][:3]] == [-0.5, 1, 1]
    assert record["rows"][0]["leiden_median"] == 0.5
    assert (tmp_path / "out" / "study-agreement.svg").stat().st_size > 0
    assert len(table(tmp_path / "out" / "study.csv")) == 9
