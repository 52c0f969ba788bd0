"""One-way, mirrored and repeated rows."""

import random
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from tests.io.support import edges, notes, refused

MIXED = "1 1 2 3\n1 2 1 5\n1 2 3 1\n"


def test_rows_that_are_all_mirrored_count_once(read):
    network = read("a.edges", "1 1 2 3\n1 2 1 3\n1 3 3 1\n")
    assert edges(network) == {"1": {"1-2": 3, "3-3": 1}}
    assert "both directions count once" in notes(network)
    assert network.reading["direction"] == {"1": "collapsed"}


@pytest.mark.parametrize("text", [MIXED, "1 1 2 3\n1 2 1 5\n", "1 1 2 1\n1 2 1 1\n2 2 3 1\n"])
def test_what_may_be_directed_is_refused(text, read):
    with refused("line 1", "(line 2)", "--direction keep", "--direction sum"):
        read("a.edges", text)


def test_choosing_a_layer_does_not_hide_that_the_file_is_directed(read):
    with refused("--direction"):
        read("a.edges", MIXED + "2 1 3 1\n", layers="2")


@pytest.mark.parametrize(
    ("direction", "expected"),
    [("sum", {"1-2": 8, "2-3": 1}), ("max", {"1-2": 5, "2-3": 1}), ("keep", {"1>2": 3, "2>1": 5, "2>3": 1})],
)
def test_directions(direction, expected, read):
    network = read("a.edges", MIXED, direction=direction)
    assert edges(network) == {"1": expected}
    assert cd.solve(network).to_dict()["reading"]["options"] == {"direction": direction}


def test_summing_arcs_does_not_double_undirected_layers(read):
    text = "#LAYERS\nu,UNDIRECTED\nd,DIRECTED\n#EDGES\na,b,u\nb,a,u\nb,c,u\na,b,d\nb,a,d\n"
    assert edges(read("a.mpx", text, direction="sum")) == {"u": {"a-b": 1, "b-c": 1}, "d": {"a-b": 2}}


def test_repeats_zeros_and_signs(read):
    text = "1 1 2 3\n1 1 2 5\n1 3 4 0\n2 1 2 -1\n"
    assert edges(read("a.edges", text, repeats="max", layers=[1])) == {"1": {"1-2": 5}}
    network = read("a.edges", text, repeats="sum", signed=True)
    assert edges(network) == {"1": {"1-2": 8}, "2": {"1-2": -1}}
    assert len(network.layers[0].active) == 4
    assert "weight 0" in notes(network)


@pytest.mark.parametrize("seed", range(30))
def test_declared_arcs_score_as_in_networkx_even_when_collapsed(seed):
    rng = random.Random(seed)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(5))
    for _ in range(6):
        u, v, weight = rng.randrange(5), rng.randrange(5), Fraction(rng.randint(1, 9), 2)
        graph.add_weighted_edges_from([(u, v, weight), (v, u, weight)][: 1 + seed % 2])
    network = cd.Multiplex(graph)
    assert network.layers[0].directed == (seed % 2 == 0)
    partition = [{0, 1}, {2, 3, 4}]
    expected = nx.community.modularity(graph, partition, resolution=Fraction(1))
    assert float(cd.Modularity(network).score(partition)) == pytest.approx(float(expected), abs=1e-12)
