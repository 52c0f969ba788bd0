"""Partitions in every accepted shape, and the refusals that name a node."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import exactcd as cd

SINGLE = cd.Modularity(nx.path_graph("dcba"))
NETWORK = cd.Multiplex({"x": nx.path_graph("abc"), "y": nx.path_graph("bc")})
FUSED = cd.SimultaneousFusion(NETWORK)
LAYERED = cd.Multilayer(NETWORK, omega=1, coupling="ordinal")
ACTIVE = cd.Multilayer(NETWORK, omega=1, coupling="ordinal", presence="active")
TABLE = {"actor": list("cbaabc"), "layer": list("yyyxxx"), "cid": [4, 4, 9, 7, 7, 4]}


@pytest.mark.parametrize(
    "shape",
    [
        [5, 5, 5, 2],
        ("p", "p", "p", "q"),
        np.array([1.0, 1.0, 1.0, 2.0]),
        np.array([[1], [1], [1], [2]]),
        np.array([[1, 1, 1, 2]]),
        [{"a"}, {"b", "c", "d"}],
        {frozenset("a"), frozenset("bcd")},
        [["a"], [], ["b", "c", "d"]],
        {"a": 0, "b": 1, "c": 1, "d": 1},
        {"a": "NA", "b": "EU", "c": "EU", "d": "EU"},
        {"left": ["a"], "right": {"b", "c", "d"}},
        pd.Series({"a": 0, "b": 1, "c": 1, "d": 1}),
        pd.DataFrame({"Node": list("abcd"), "Community": [0, 1, 1, 1]}),
        ([0, 0, 0, 1], 0.25),
        ({"a": 0, "b": 1, "c": 1, "d": 1}, 0.25),
    ],
)
def test_shapes_of_one_partition(shape):
    assert SINGLE.labels(shape) == (0, 0, 0, 1)


@pytest.mark.parametrize(
    "shape",
    [
        [0, 0, 1, 2, 1, 1],
        [[0, 0, 1], [2, 1, 1]],
        ([[0, 0, 1], [2, 1, 1]], 3.5),
        np.array([[1.0, 3.0], [1.0, 2.0], [2.0, 2.0]]),
        np.array([[1], [1], [2], [3], [2], [2]]),
        {"y": [2, 1, 1], "x": [0, 0, 1]},
        {"y": {"c": 1, "b": 1, "a": 2}, "x": {"a": 0, "b": 0, "c": 1}},
        [[["a", "x"], ["b", "x"]], [["a", "y"]], [["c", "x"], ["b", "y"], ["c", "y"]]],
        dict(zip(LAYERED.items, "ppqrqq", strict=True)),
        TABLE,
        pd.DataFrame(TABLE),
    ],
)
def test_shapes_of_a_multilayer_partition(shape):
    assert LAYERED.labels(shape) == (0, 0, 1, 2, 1, 1)


def test_absent_copies_are_left_out_or_blank():
    for shape in ([[0, 0, 1], [1, 1]], [[0, 0, 1], [None, 1, 1]], np.array([[0, np.nan], [0, 1], [1, 1]])):
        assert ACTIVE.labels(shape) == (0, 0, 1, 1, 1)


def test_a_table_by_layer_serves_fusion_if_its_layers_agree():
    assert FUSED.labels({**TABLE, "cid": [4, 4, 9, 9, 4, 4]}) == (0, 1, 1)


def test_text_finds_numbers_but_an_exact_label_comes_first():
    assert cd.Modularity(nx.path_graph([2, 1, 0])).labels({"0": "a", "1": "b", "2": "b"}) == (0, 0, 1)
    assert cd.Modularity(nx.path_graph(["0", "1", "2"])).labels([{0}, {1, 2}]) == (0, 1, 1)
    assert cd.Modularity(nx.path_graph([1, "1", 2])).labels([["1", "2"], [1]]) == (0, 1, 1)


def test_nodes_that_are_pairs():
    grid = nx.grid_2d_graph(2, 2)
    assert cd.Modularity(grid).labels([[[0, 0], [1, 0]], [[0, 1], [1, 1]]]) == (0, 1, 0, 1)
    layered = cd.Multilayer([grid, grid], omega=1, coupling="ordinal")
    result = cd.solve(layered)
    assert layered.labels(result.communities) == layered.labels(result) == result.labels


def test_a_square_matrix_is_read_only_if_its_two_readings_agree():
    square = cd.Multilayer([nx.path_graph(2)] * 2, omega=1, coupling="ordinal")
    assert square.labels([[0, 1], [1, 2]]) == (0, 1, 1, 2)
    with pytest.raises(cd.InputError, match="rows could be nodes or layers"):
        square.labels([[0, 1], [0, 1]])


@pytest.mark.parametrize(
    ("objective", "shape", "message"),
    [
        (SINGLE, [{"a", "b"}, {"d"}], "misses node 'c'"),
        (SINGLE, [{"a", "b"}, {"b", "c", "d"}], "repeats node 'b'"),
        (SINGLE, [["a", "a", "b", "c", "d"]], "repeats node 'a'"),
        (SINGLE, [{"a", "b", "z"}, {"c", "d"}], "node 'z', which is not in the network"),
        (SINGLE, [0, 0, 1], "3 labels for 4 nodes: it misses node 'a'"),
        (SINGLE, [0, 0, 1, 1, 1], "5 labels for 4 nodes"),
        (SINGLE, [0, float("nan"), 1, 1], "misses node 'c'"),
        (SINGLE, pd.Series([0, None, 1, 1], index=list("abcd"), dtype="Int64"), "misses node 'b'"),
        (SINGLE, pd.Series([0, 0, 1, 1, 1], index=list("abcdd")), "repeats node 'd'"),
        (SINGLE, {"a": "1", "b": "NA", "c": "2", "d": "2"}, "misses node 'b'"),
        (SINGLE, set("abcd"), "one set"),
        (SINGLE, "aabb", "not a partition"),
        (SINGLE, None, "not a partition"),
        (SINGLE, [["a", "b"], "c", "d"], "mixes"),
        (SINGLE, pd.DataFrame({"who": list("abcd")}), "needs the columns"),
        (FUSED, TABLE, "node 'a' in different communities"),
        (LAYERED, [{"a", "b"}, {"c"}], "without a layer"),
        (LAYERED, {key: column[1:] for key, column in TABLE.items()}, "misses node 'c' in layer 'y'"),
        (
            LAYERED,
            {key: [*column, column[0]] for key, column in TABLE.items()},
            "repeats node 'c' in layer 'y'",
        ),
        (LAYERED, [[0, 0, 1], [0, 1]], "2 labels for the 3 nodes of layer 'y'"),
        (ACTIVE, TABLE, "node 'a' in layer 'y', which the objective has no copy of"),
    ],
)
def test_refusals(objective, shape, message):
    with pytest.raises(cd.InputError, match=message):
        objective.labels(shape)


def test_reading_a_partition_imports_no_other_library():
    script = (
        "import sys, exactcd as cd; cd.Modularity(cd.Multiplex.from_edges(2, [(0, 1)])).score([{0}, {1}]); "
        "sys.exit(any(name in sys.modules for name in ('numpy', 'pandas', 'igraph', 'networkx')))"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0
