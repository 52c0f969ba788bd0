"""Similarity layers, against their definitions."""

import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest

from exactcd.io.attributes import attributes
from tests.io.support import edges, notes, refused


def dot(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


NEARNESS = {
    "cosine": lambda x, y: Fraction(dot(x, y) ** 2, dot(x, x) * dot(y, y)) if dot(x, y) > 0 else None,
    "matching": lambda x, y: sum(a == b for a, b in zip(x, y, strict=True)) or None,
    "euclidean": lambda x, y: 2 * dot(x, y) - dot(x, x) - dot(y, y),
}


def random_table(seed):
    rng = random.Random(seed)
    values = [[0, 1], [-1, 0, 2, 3], [0, 1, 1 + Fraction(1, 10**25)], [0, 10**400, 1]][seed % 4]
    return {node: rng.choices(values, k=4) for node in range(12)}


@pytest.mark.parametrize("seed", range(4))
def test_matching_coefficient(seed):
    table = random_table(seed)
    counts = {(u, v): NEARNESS["matching"](table[u], table[v]) for u, v in combinations(table, 2)}
    expected = {pair: Fraction(count, 4) for pair, count in counts.items() if count}
    assert attributes(None, table).layers[0].edges == expected
    along = attributes(nx.path_graph(12), table, pairs="edges").layers[1].edges
    assert along == {(u, v): weight for (u, v), weight in expected.items() if v == u + 1}


@pytest.mark.parametrize("metric", NEARNESS)
@pytest.mark.parametrize("seed", range(12))
def test_nearest_neighbours_with_exact_ties(seed, metric):
    table, count, expected = random_table(seed), 1 + seed % 3, {}
    for u in table:
        scores = {v: NEARNESS[metric](table[u], table[v]) for v in table if v != u}
        nearest = sorted((v for v in scores if scores[v] is not None), key=lambda v: (-scores[v], v))
        expected.update({(min(u, v), max(u, v)): 1 for v in nearest[:count]})
    assert attributes(None, table, neighbours=count, metric=metric).layers[0].edges == expected


def test_tables_are_aligned_by_label(save):
    graph = nx.Graph(["ab", "bc"])
    path = save("t.csv", "People\nID;Name;Age;Town\n1;c;30;\n2;a;30.0;\n3;b;31;Oslo\n4;d;29;Oslo\n")
    network = attributes(graph, path, name="alike")
    assert edges(network)["alike"] == {"a-c": Fraction(1, 2), "b-d": Fraction(1, 2)}
    assert "2 missing value(s)" in notes(network)
    assert "were added: 'd'" in notes(network)
    assert edges(attributes(graph, path, use="town"))["attributes"] == {"b-d": 1}
    with refused("line 3", "'Town'", "--metric matching"):
        attributes(graph, path, neighbours=1)
    with refused("no row for the node(s) 'z'"):
        attributes(nx.Graph(["az"]), path)
    frame = pytest.importorskip("pandas").DataFrame({"x": [0.0, 0.1, 5.0]}, index=list("cab"))
    nearest = attributes(graph, frame, neighbours=1, metric="euclidean")
    assert edges(nearest)["attributes"] == {"a-c": 1, "a-b": 1}


def test_a_layer_too_dense_to_build_is_refused():
    with refused("--neighbours"):
        attributes(None, dict.fromkeys(range(5000), "same"))
