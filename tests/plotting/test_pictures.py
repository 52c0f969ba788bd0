"""Pictures show the numbers that they were given."""

from fractions import Fraction
from xml.etree import ElementTree

import networkx as nx
import pytest

import exactcd as cd
from exactcd import plotting
from tests.support import run_cli

pyplot = pytest.importorskip("matplotlib.pyplot")

MERGING = cd.Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1), (0, 2), (0, 3)])


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_the_plane_has_each_region_and_the_mergers_line():
    found = cd.map(MERGING, objective="multilayer", coupling="ordinal", gamma="1/2:5/4", omega="0:inf")
    ax = pyplot.subplots()[1]
    assert plotting.plane(found, ax=ax) is ax
    assert len(ax.patches) == len(found.regions)
    (line,) = (line for line in ax.lines if line.get_label() == "ω = (1/2)γ")
    assert line.get_xydata().tolist() == [[0.5, 0.25], [1.25, 0.625]]


def test_missed_and_unconfirmed_regions_are_hatched():
    hexagon = nx.cycle_graph(6)
    ax = plotting.picture(cd.map(hexagon, gamma="0:4", partitions=[[0, 0, 0, 1, 1, 1]]))
    assert [bool(patch.get_hatch()) for patch in ax.patches] == [True, False, True, True]
    assert "missed by the heuristic" in legend_of(ax)
    assert "not confirmed" in legend_of(plotting.picture(cd.map(hexagon, gamma="0:4", time_limit=0)))


def test_profiles_show_the_optima_and_their_terms():
    toy = cd.toy("fusion-a")
    above, below = plotting.profiles(cd.map(toy, objective=name, alpha="all") for name in ("ef", "lf"))
    for ax, label, kind, term in (
        (above, "EF", cd.EarlyFusion, "value"),
        (below, "Δ at EF's optimum", cd.EarlyFusion, "delta"),
        (below, "Θ at LF's", cd.LateFusion, "theta"),
    ):
        share, height = [line for line in ax.lines if line.get_label() == label][-1].get_xydata()[7]
        objective = kind(toy, alpha=(Fraction(share), 1 - Fraction(share)))
        assert height == pytest.approx(float(getattr(objective.terms(cd.solve(objective).labels), term)))


def test_the_ternary_star_is_at_the_best_layer():
    layers = [nx.star_graph(5), nx.barbell_graph(3, 0), nx.cycle_graph(6)]
    ax = plotting.ternary(cd.map(layers, objective="sf", alpha="grid", step="1/2", workers=1))
    assert legend_of(ax) == ["greatest: 0.3571 at (0, 1, 0)"]
    assert ax.lines[-1].get_xydata().tolist() == [[0, 0]]
    regions = cd.map(layers, objective="sf", alpha="all")
    assert sum(patch.get_fill() for patch in plotting.picture(regions).patches) == len(regions.regions)


@pytest.mark.parametrize("layers", [2, 3, 4])
def test_a_flat_best_alpha_can_be_drawn(layers):
    ax = plotting.picture(cd.map([nx.cycle_graph(6)] * layers, alpha="best"))
    assert legend_of(ax)[-1].startswith("greatest: 0.1667")


def test_the_strip_leaves_absent_copies_blank():
    network = cd.Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1)])
    objective = cd.Multilayer(network, omega=1, coupling="ordinal", presence="active")
    cells = plotting.strip(objective, cd.solve(objective)).images[0].get_array().tolist()
    assert cells[0][0] == cells[0][1] == cells[1][0] != cells[2][0] == cells[3][0]
    assert [row[1][3] for row in cells] == [1, 1, 0, 0]


def test_communities_differ_in_shape_and_colour():
    positions = {node: (node, 0) for node in range(6)}
    ax = plotting.communities(nx.barbell_graph(3, 0), [{0, 1, 2}, {3, 4, 5}], positions=positions)
    _, left, right = ax.collections
    assert left.get_offsets()[:, 0].max() < 0 < right.get_offsets()[:, 0].min()
    assert left.get_facecolor().tolist() != right.get_facecolor().tolist()
    assert len(left.get_paths()[0]) != len(right.get_paths()[0])
    with pytest.raises(cd.InputError, match="another network"):
        plotting.communities(nx.path_graph(3), cd.solve(nx.path_graph(4)))


def test_a_large_network_gets_a_disc_for_each_community():
    ax = plotting.communities(nx.cycle_graph(600), [node // 200 for node in range(600)])
    assert [len(dots.get_offsets()) for dots in ax.collections[1:]] == [200] * 3


@pytest.mark.parametrize("draw", [plotting.communities, plotting.strip])
def test_labels_stay_text(draw, tmp_path):
    network = cd.Multiplex({r"$\oops{$ <b>": nx.Graph([(r"$\bad$", "bell\a"), ("bell\a", "&")])})
    plotting.save(draw(network, [0, 0, 1]), tmp_path / "labels.svg")
    ElementTree.parse(tmp_path / "labels.svg")
    assert r"$\bad$" in (tmp_path / "labels.svg").read_text(encoding="utf-8")


def test_a_bad_destination_is_refused(tmp_path):
    for path, message in ((tmp_path / "map.bmp", "must end in"), (tmp_path / "no" / "map.png", "not exist")):
        with pytest.raises(cd.InputError, match=message):
            plotting.require_destination(path)


def test_the_command_draws_all_three_profiles(tmp_path):
    run = run_cli("map", "toy:fusion-a", "--alpha", "all", "--plot", tmp_path / "a.svg")
    assert run.returncode == 0 and "21/26" in run.stdout
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(f"<!-- {name} -->" in picture for name in ("EF", "SF", "LF"))
