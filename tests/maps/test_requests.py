"""Time limits, heuristics' partitions, refusals, and the command."""

import json
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest
import sympy

import exactcd as cd
from exactcd.analysis.maps import solver
from tests.support import run_cli

HEXAGON = nx.cycle_graph(6)
PATHS, EDGES, ONE_EDGE, BAD = [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 3, 4], [0, 1, 0, 1, 0, 1]
ORDINAL = {"objective": "multilayer", "coupling": "ordinal"}


def test_only_regions_with_proved_corners_are_confirmed(monkeypatch):
    def stops_above_two(objective, **options):
        result = cd.solve(objective, **options)
        if objective.gamma < 2:
            return result
        return replace(result, upper_bound=result.value + 1, ties=None)

    monkeypatch.setattr(solver, "solve", stops_above_two)
    found = cd.map(HEXAGON, gamma="0:4")
    assert [region.gap for region in found.regions] == [0, 0, 1, 1]
    assert [region.optima_count for region in found.regions] == [1, 3, None, None]
    assert (found.status, found.complete) == ("bounded", False)
    assert "2 of 4 regions are not confirmed" in found.notes[0]
    assert cd.map([HEXAGON, nx.path_graph(6)], alpha="best", gamma=3).status == "bounded"


def test_ctrl_c_ends_the_map_with_what_it_has(monkeypatch):
    monkeypatch.setattr(
        solver, "solve", lambda o, **options: replace(cd.solve(o, **options), interrupted=True)
    )
    found = cd.map(HEXAGON, gamma="0:4")
    assert (found.interrupted, found.solves, found.complete) == (True, 1, False)
    assert found.corner(0).confirmed


@pytest.mark.parametrize(
    "options",
    [{"gamma": "0:4"}, {"alpha": "all"}, {"alpha": "all", "objective": "lf"}, {"omega": "0:inf", **ORDINAL}],
)
def test_without_time_nothing_is_confirmed(options):
    found = cd.map("toy:fusion-a", time_limit=0, **options)
    assert found.regions and not any(face.confirmed for face in (*found.regions, *found.corners))
    assert json.loads(json.dumps(found.to_dict()))["status"] == "bounded"


def test_late_fusion_claims_nothing_for_layers_that_it_could_not_solve():
    best = cd.map("toy:fusion-a", objective="lf", alpha="best", time_limit=0)
    grid = cd.map("toy:fusion-a", objective="lf", alpha="grid", step=1, time_limit=0, workers=1)
    assert (best.status, best.upper_bound, grid.status) == ("bounded", 1, "bounded")


def test_a_solver_that_contradicts_a_known_partition_is_caught(monkeypatch):
    def settles_for_one_community(objective, **options):
        labels = (0,) * 6
        value = objective.value_at(labels)
        return replace(cd.solve(objective), labels=labels, value=value, upper_bound=value)

    monkeypatch.setattr(solver, "solve", settles_for_one_community)
    with pytest.raises(cd.ExactcdError, match="exceeds"):
        cd.map(HEXAGON, gamma="0:4")


def test_solves_share_hints_and_report_progress(monkeypatch):
    calls, lines = [], []
    monkeypatch.setattr(solver, "QUIET_SECONDS", 0)
    monkeypatch.setattr(solver, "solve", lambda o, **options: calls.append(options) or cd.solve(o, **options))
    found = cd.map(HEXAGON, gamma="0:4", progress=lines.append)
    assert len(calls) == found.solves < 2 * len(found.regions)
    assert len({id(call["memory"]) for call in calls}) == 1 and all(call["starts"] for call in calls)
    assert "corners confirmed" in lines[-1]


def test_a_heuristics_partitions_are_placed():
    found = cd.map(HEXAGON, gamma="0:4", partitions=[PATHS, ONE_EDGE, BAD, [{1, 2, 3}, {4, 5, 0}]])
    paths, one_edge, bad, _ = found.heuristic.placements
    assert (paths.regions, paths.corners) == ((1,), (1, 2))
    assert (one_edge.regions, one_edge.corners) == ((), (3,))
    assert not bad
    assert (found.heuristic.hits, found.heuristic.missed) == ((0, 2, 0, 0), [0, 2, 3])
    assert found.coverage({"mine": EDGES}).missed == [0, 1, 3]


@pytest.mark.parametrize(
    "options", [{"alpha": "all"}, {"gamma": "0:3", "omega": "0:inf", **ORDINAL}], ids=["arc", "plane"]
)
def test_placements_agree_with_the_ties_of_every_face(options):
    small = cd.Multiplex.from_edges(3, [(0, 1), (1, 2)], [(0, 2), (1, 1)])
    found = cd.map(small if "omega" in options else "toy:fusion-a", max_optima=300, **options)
    partitions = sorted({labels for corner in found.corners for labels in corner.ties.listed})
    for labels, placement in zip(partitions, found.coverage(partitions).placements, strict=True):
        for kind in ("regions", "edges", "corners"):
            tied = [k for k, face in enumerate(getattr(found, kind)) if labels in face.ties.listed]
            assert list(getattr(placement, kind)) == tied


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": "2:2"}, "empty"),
        ({"gamma": (4, 0)}, "reversed.*0:4"),
        ({"gamma": "0:"}, "two ends"),
        ({"gamma": "0:1:2"}, "two ends"),
        ({"gamma": "-1:2"}, "negative"),
        ({"gamma": "a:2"}, "not a number"),
        ({"gamma": 1}, "nothing varies"),
        ({"omega": "0:1"}, "no meaning"),
        ({"gamma": "0:1", "alpha": "all"}, "same map"),
        ({"gamma": "0:inf", "omega": "0:inf", **ORDINAL}, "only one"),
        ({"gamma": "0:1", "method": "ilp"}, "floating point"),
        ({"gamma": "0:1", "step": 0.1}, "only for --alpha grid"),
        ({"gamma": "0:1", "partitions": PATHS}, "list of partitions"),
        ({"alpha": "every"}, "all, grid, best"),
        ({"alpha": "all", "method": "columns"}, "auto or cuts"),
        ({"alpha": "0:2"}, "within 0:1"),
        ({"alpha": "all", "layers": "1"}, "one layer"),
        ({"alpha": "all", "omega": 1, **ORDINAL}, "no alpha"),
        ({"alpha": "grid", "step": 0.3}, "equal parts"),
        ({"alpha": "grid", "step": 0}, "equal parts"),
        ({"alpha": "grid", "step": "1e-9"}, "limit"),
        ({"alpha": "best", "tolerance": 0}, "positive"),
    ],
)
def test_bad_requests_are_named(options, message):
    with pytest.raises(cd.InputError, match=message):
        cd.map("toy:fusion-a", **options)


def test_early_fusion_of_three_layers_points_to_the_alternatives():
    with pytest.raises(cd.InputError, match="--alpha grid or --alpha best"):
        cd.map([HEXAGON] * 3, alpha="all")


def test_values_are_given_only_inside_the_map():
    found = cd.map([HEXAGON, nx.path_graph(6), nx.star_graph(5)], objective="sf", alpha="all")
    assert found.value(1, 0) == Fraction(1, 6)
    with pytest.raises(cd.InputError, match="outside"):
        found.value("2/3", "2/3")


def test_the_command_prints_irrationals_that_sympy_reads(tmp_path):
    (tmp_path / "runs.csv").write_text("node,first,second\n" + "".join(f"{k},0,{k % 2}\n" for k in range(6)))
    run = run_cli("map", "toy:fusion-a", "--alpha", "all", "--partitions", tmp_path / "runs.csv", "--json")
    record = json.loads(run.stdout)
    first, second = map(sympy.sympify, record["breakpoints"])
    assert sympy.expand(529 * first**2 - 1458 * first + 729) == 0 and second == sympy.Rational(21, 26)
    assert [region["optima_count"] for region in record["regions"]] == [1, 2, 1]
    assert record["heuristic"]["missed"] == [1, 2]


def test_the_command_refuses_a_reversed_range():
    run = run_cli("map", "toy:fusion-a", "--gamma", "4:0")
    assert (run.returncode, run.stdout) == (2, "")
    assert "reversed" in run.stderr and "Traceback" not in run.stderr
