"""Partition files, other libraries' shapes, notebook HTML and the commands."""

import csv
import json
import random
import re
from fractions import Fraction
from html.parser import HTMLParser

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.display import network_html, result_html
from exactcd.io.exports import to_genlouvain, to_leidenalg, to_networkx
from exactcd.io.partitions import read_partition, read_partitions, write_partition
from tests.io.support import edges, refused
from tests.support import ROOT, run_cli

AWKWARD = ["=1+1", 'say "hi", twice', "<b>$x$</b>", "'=quoted", " padded ", "@at", "-2", "[red]#\x1b[0m"]
MULTILAYER = {"omega": "1/4", "coupling": "ordinal"}


def awkward_network():
    return cd.Multiplex({"=<i>$l$": nx.path_graph(AWKWARD), "2": nx.cycle_graph(AWKWARD)})


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json"])
def test_what_is_written_reads_back(suffix, tmp_path):
    path = tmp_path / f"p.{suffix}"
    for objective in (
        cd.EarlyFusion(awkward_network()),
        cd.Multilayer(awkward_network(), **MULTILAYER),
        cd.Modularity(nx.grid_2d_graph(2, 4)),
        cd.EarlyFusion(cd.toy("fusion-c")),
    ):
        result = cd.solve(objective)
        write_partition(result, path)
        assert objective.labels(read_partition(path)) == result.labels


def test_any_label_survives_a_table_and_none_is_a_formula(tmp_path):
    rng = random.Random(0)
    labels = list({"".join(rng.choices("a1'\"=+-@ \t\n\r,;#%", k=rng.randint(1, 4))) for _ in range(2000)})
    labels.sort()
    write_partition([labels[::2], labels[1::2]], tmp_path / "p.csv")
    assert read_partition(tmp_path / "p.csv") == {label: str(at % 2) for at, label in enumerate(labels)}
    with open(tmp_path / "p.csv", newline="", encoding="utf-8") as stream:
        exposed = [row[0] for row in csv.reader(stream) if row[0][0] in "=+-@\t\r"]
    assert all(set(cell[1:]) <= set("1,") and cell[0] in "+-" for cell in exposed)


def test_tied_optima_are_further_columns(tmp_path):
    objective = cd.Modularity(nx.cycle_graph(6))
    result = cd.solve(objective, all=True)
    write_partition(result, tmp_path / "p.csv")
    assert sorted(map(objective.labels, read_partitions(tmp_path / "p.csv").values())) == list(
        result.ties.listed
    )
    assert objective.labels(read_partition(tmp_path / "p.csv")) == result.labels


def test_partition_tables_as_people_save_them(save):
    path = save("p.csv", "\ufeffMy run\r\n\r\nCluster;Layer;Node\r\nA;x;007\r\n;;\r\nB;x;7\r\n")
    assert read_partition(path) == {("007", "x"): "A", ("7", "x"): "B"}
    path = save("p.csv", "id,name,leiden,louvain\n1,a,0,5\n2,b,1,5\n")
    assert read_partitions(path) == {"leiden": {"1": "0", "2": "1"}, "louvain": {"1": "5", "2": "5"}}
    assert read_partition(path, column="Louvain") == {"1": "5", "2": "5"}
    with refused("'leiden', 'louvain'"):
        read_partition(path)
    for text, parts in (
        ("a,1\nb,2\n", ["node,community"]),
        ("node,community\na,1\na,2\n", ["line 3", "listed already (line 2)"]),
        ("node,community\na,1\nb,\n", ["line 3", "node 'b'"]),
        ('{"communities": [[1], [1]]}', ["twice"]),
    ):
        with refused(*parts):
            read_partition(save("p.txt", text))


def test_networkx_and_leidenalg_score_the_exports_alike():
    graph = nx.florentine_families_graph()
    result = cd.solve(graph)
    assert nx.community.modularity(graph, to_networkx(result)) == pytest.approx(float(result.value))
    ig, leidenalg = pytest.importorskip("igraph"), pytest.importorskip("leidenalg")
    other = ig.Graph.TupleList(sorted(graph.edges, reverse=True))
    partition = leidenalg.ModularityVertexPartition(other, to_leidenalg(result, other))
    assert partition.quality() == pytest.approx(float(result.value))
    assert to_leidenalg(result, other) != to_leidenalg(result)


def test_multilayer_exports():
    layers = {"x": nx.Graph(["ab", "cd"]), "y": nx.Graph(["dc", "ce"])}
    network = cd.Multiplex(layers)
    result = cd.solve(cd.Multilayer(network, presence="active", **MULTILAYER))
    assert to_networkx(result) == {"x": [{"a", "b"}, {"c", "d"}], "y": [{"c", "d", "e"}]}
    assert to_leidenalg(result) == to_leidenalg(result, layers) == [[0, 0, 1, 1], [1, 1, 1]]
    assert to_genlouvain(result, network) == [[1, 3], [1, 4], [2, 2], [2, 2], [5, 2]]
    with refused("needs the network"):
        to_genlouvain(result)
    objective = cd.Multilayer(network, **MULTILAYER)
    result = cd.solve(objective)
    assert objective.labels(to_genlouvain(result)) == objective.labels(to_leidenalg(result)) == result.labels


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_labels_stay_text_in_html():
    network = awkward_network()
    result = cd.solve(cd.Multilayer(network, **MULTILAYER), all=True)
    page = Page(result_html(result))
    assert all(f"{label}@=<i>$l$" in "".join(page.texts) for label in AWKWARD)
    assert {"optimal", "normalised", "optima"} <= set(page.texts)
    assert not page.tags & {"b", "i"}
    assert all(text == "$" or "$" not in text for text in page.texts)
    assert "=<i>$l$" in "".join(Page(network_html(network)).texts)
    assert len(network_html(cd.Multiplex([nx.path_graph(2)] * 1000))) < 10_000


def test_inspect_counts(save):
    path = save("a.csv", "layer,source,target,weight\nx,a,b,0.5\nx,b,b,2\ny,a,c,-1\ny,d,e,0\n")
    found = json.loads(run_cli("inspect", path, "--json").stdout)
    assert found == cd.inspect(path).to_dict()
    assert (found["nodes"], found["isolated_nodes"]) == (5, 2)
    keys = ("name", "edges", "total_weight", "loops", "negative_edges", "directed")
    assert [[layer[key] for key in keys] for layer in found["layers"]] == [
        ["x", 2, "5/2", 1, 0, False],
        ["y", 1, "-1", 0, 1, False],
    ]
    same = cd.inspect(nx.Graph([("b", "b", {"weight": 2}), ("b", "a", {"weight": 0.5})]))
    assert (
        same.layers[0].fingerprint == found["layers"][0]["fingerprint"] != found["layers"][1]["fingerprint"]
    )


def test_inspect_prints_labels_as_text(save):
    shown = run_cli("inspect", save("a.csv", "layer,source,target\n[red]<$x$>\x1b[0m,a,b\n")).stdout
    assert "[red]<$x$>\\x1b[0m" in shown


def test_bad_input_is_one_message_and_status_2(save):
    done = run_cli("solve", save("a.edges", "1 1 2 1\n1 2 3 -1\n"))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "line 2" in done.stderr


def test_convert_and_attributes_commands(save, tmp_path):
    arcs = save("a.edges", "1 1 2 3\n1 2 1 5\n1 2 3 1\n")
    assert run_cli("convert", arcs, tmp_path / "a.json", "--direction", "max").returncode == 0
    table = save("t.csv", "node,hair,eyes\n3,red,blue\n1,red,brown\n2,dark,green\n")
    assert run_cli("attributes", tmp_path / "a.json", table, "--output", tmp_path / "b.json").returncode == 0
    assert edges(cd.read(tmp_path / "b.json")) == {
        "1": {"1-2": 5, "2-3": 1},
        "attributes": {"1-3": Fraction(1, 2)},
    }


def test_the_manuals_examples_run(save):
    blocks = {
        page: re.findall(
            r"```(\w+)\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), re.S
        )
        for page in ("networks", "formats")
    }
    names = {}
    exec("".join(code for language, code in blocks["networks"] if language == "python"), names)
    assert names["net"].layer_names == ("work", "lunch")
    assert [len(cd.read(save(f"a.{suffix}", text)).layers) for suffix, text in blocks["formats"]] == [2, 2]
