"""Other libraries' graphs, matrices and tables."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import exactcd as cd
from tests.io.support import edges, notes, refused

TENTH = Fraction(1, 10)


def test_one_multigraph_is_split_by_its_layer_attribute():
    graph = nx.MultiGraph()
    for u, v, year, weight in [("b", "a", 10, 1), ("a", "b", 9, 0.1), ("b", "a", 9, 2), ("c", "b", 10, 1)]:
        graph.add_edge(u, v, layer=year, wave=year, weight=weight)
    for network in (cd.Multiplex(graph), cd.Multiplex(graph, layer_attribute="wave")):
        assert network.layer_names == ("9", "10")
        assert edges(network) == {"9": {"a-b": 2 + TENTH}, "10": {"a-b": 1, "b-c": 1}}
    graph.add_edge("a", "d")
    with refused("'a'-'d' has no attribute 'layer'"):
        cd.Multiplex(graph)


def test_weights_that_are_asked_for_must_be_there():
    graph = nx.Graph([("a", "b", {"weight": 3, "calls": 5}), ("b", "c", {"calls": 2})])
    assert edges(cd.Multiplex(graph)) == {"1": {"a-b": 3, "b-c": 1}}
    assert "1 edge(s) without a weight" in notes(cd.Multiplex(graph))
    assert edges(cd.Multiplex(graph, weight="calls")) == {"1": {"a-b": 5, "b-c": 2}}
    assert edges(cd.Multiplex(graph, weight=None)) == {"1": {"a-b": 1, "b-c": 1}}
    with refused("no weight attribute 'cals'"):
        cd.Multiplex(graph, weight="cals")
    with refused("'b'-'c'", "no value"):
        cd.Multiplex(graph, weight="weight")
    with refused("layer '2' has no weight attribute 'calls'"):
        cd.Multiplex([graph, nx.Graph(["ab"])], weight="calls")
    with refused("'a'-'b'", "not finite"):
        cd.Multiplex(nx.Graph([("a", "b", {"weight": float("nan")})]))


def test_numpy_integers_do_not_wrap():
    (weight,) = cd.Multiplex(nx.Graph([(0, 1, {"weight": np.int64(2**62)})])).layers[0].edges.values()
    assert weight * 4 == 2**64


def test_igraph_is_aligned_by_name():
    ig = pytest.importorskip("igraph")
    first = ig.Graph([(0, 1), (0, 1)], vertex_attrs={"name": ["a", "b"]}, edge_attrs={"weight": [0.1, 2]})
    second = ig.Graph([(0, 1)], directed=True, vertex_attrs={"name": ["c", "a"]})
    assert edges(cd.Multiplex({"x": first, "y": second})) == {"x": {"a-b": 2 + TENTH}, "y": {"c>a": 1}}
    assert edges(cd.Multiplex([ig.Graph.from_networkx(nx.Graph(["ca"])), nx.Graph(["ac"])]))["1"] == {
        "a-c": 1
    }
    for layers in ([first, ig.Graph.Ring(2)], [ig.Graph.Ring(3), ig.Graph.Ring(4)]):
        with refused("labels to align"):
            cd.Multiplex(layers)
    with refused("two are called 'a'"):
        cd.Multiplex(ig.Graph([(0, 1)], vertex_attrs={"name": ["a", "a"]}))


@pytest.mark.parametrize(
    "convert",
    [np.array, np.float32, sparse.csr_array, sparse.coo_matrix, lambda x: sparse.csr_matrix(x).todense()],
)
def test_matrices(convert):
    symmetric, one_way = (
        convert([[0, 0.1, 0], [0.1, 0, 0], [0, 0, 0]]),
        convert([[0, 0, 3], [0] * 3, [0] * 3]),
    )
    network = cd.Multiplex([symmetric, one_way], nodes="abc")
    assert edges(network) == {"1": {"a-b": TENTH}, "2": {"a>c": 3}}
    assert cd.Multiplex(symmetric).nodes == (0, 1, 2)


def test_stacks_in_either_order_of_axes():
    layers = [nx.to_numpy_array(graph) for graph in (nx.path_graph(3), nx.star_graph(2), nx.cycle_graph(3))]
    assert (
        cd.Multiplex(np.stack(layers[:2])) == cd.Multiplex(np.dstack(layers[:2])) == cd.Multiplex(layers[:2])
    )
    assert cd.Multiplex(np.stack(layers)) == cd.Multiplex(layers)
    with refused("3×3×3", "last axis"):
        cd.Multiplex(np.dstack(layers))
    with refused("2×3, not square"):
        cd.Multiplex(np.ones((2, 3)))


def test_the_diagonal():
    graph = nx.Graph([(0, 0, {"weight": 3}), (0, 1)])
    matrix = nx.to_numpy_array(graph)
    assert edges(cd.Multiplex(matrix, diagonal="loop")) == edges(cd.Multiplex(graph))
    assert edges(cd.Multiplex(matrix, diagonal="ignore")) == {"1": {"0-1": 1}}
    as_given = cd.Multiplex(matrix)
    assert edges(as_given) == {"1": {"0-0": Fraction(3, 2), "0-1": 1}}
    assert "--diagonal" in notes(as_given)


def test_pandas_tables():
    pd = pytest.importorskip("pandas")
    table = pd.DataFrame({"From": [1, 2, 1], "To": [2, 3, 2], "Layer": ["x", "x", "y"], "w": [0.1, 2, 1]})
    expected = {"x": {"1-2": TENTH, "2-3": 2}, "y": {"1-2": 1}}
    assert edges(cd.Multiplex(table)) == edges(cd.Multiplex(table.convert_dtypes())) == expected
    assert (
        edges(cd.Multiplex({name: part.drop(columns="Layer") for name, part in table.groupby("Layer")}))
        == expected
    )
    assert cd.Multiplex(table, nodes=[3, 4]).nodes == (3, 4, 1, 2)
    with refused("row 1", "no value for its weight"):
        cd.Multiplex(table.assign(w=[1, None, 1]))
    with refused("row 2", "listed already"):
        cd.Multiplex(table.drop(columns="Layer"))
    graph = nx.Graph(["ab", "bc"])
    shuffled = nx.to_pandas_adjacency(graph).loc[list("cab"), list("bca")]
    assert edges(cd.Multiplex([graph, shuffled]))["2"] == {"a-b": 1, "b-c": 1}


def test_what_is_not_a_network():
    with refused("exactcd.read takes files"):
        cd.Multiplex("a.csv")
    with refused("is a tuple, not a networkx"):
        cd.Multiplex([(0, 1), (1, 2)])
    with refused("option for files"):
        cd.Multiplex(nx.path_graph(2), format="csv")
