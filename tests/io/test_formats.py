"""Each file format, with its quirks."""

import io
import json
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import exactcd as cd
from exactcd.io import network_from_dict, network_to_dict
from tests.io.support import edges, notes, refused


def test_muxviz_tables_give_labels_order_and_isolated_nodes(save):
    save("x_nodes.txt", "nodeID nodeLabel nodeLat\n2 Bank Street 51\n0 a 52\n1 b 53\r\n")
    save("x_layers.txt", "layerID layerLabel\n2 Tube (all lines)\n1 bus\n3 ferry")
    path = save("x_multiplex.edges", "1 0 1 1\n2 1 0 0.5\n")
    network = cd.read(path)
    assert network.nodes == ("Bank Street", "a", "b")
    assert edges(network) == {"Tube (all lines)": {"a-b": Fraction(1, 2)}, "bus": {"a-b": 1}, "ferry": {}}
    assert cd.read(path, layers="1, tube").layer_names == ("bus", "Tube (all lines)")
    assert cd.read(path, labels="ids").nodes == ("2", "0", "1")
    with refused("unknown layer 'tram'", "'bus'"):
        cd.read(path, layers="tram")
    with refused("line 2", "node 9 is not in x_nodes.txt"):
        cd.read(save("x_multiplex.edges", "1 0 1 1\n1 0 9 1\n"))


def test_muxviz_second_column_is_a_label_only_if_it_says_so(save):
    save("x_nodes.txt", "nodeID nodeStatus\n1 7\n2 8\n")
    assert cd.read(save("x_multiplex.edges", "1 1 2 1\n")).nodes == ("1", "2")


@pytest.mark.parametrize(
    "text",
    [
        "2 10 9 0.5\n1 9 2 1\n",
        "Our network in 2024\n# layer node node weight\n\n2\t10 9  0.5\r\n1 9\t2 1",
        "2;10;9;0,5\n1;9;2;1\n",
        "2 10 9 0,5\n1 9 2 1\n",
        "layerID nodeID nodeID weight\n2 10 9 0.5\n1 9 2 1\n",
        "layer,source,target,weight\n2,10,9,0.5\n1,9,2,1\n",
    ],
)
def test_muxviz_numbers_are_the_order(text, read):
    network = read("a.edges", text)
    assert (network.nodes, network.layer_names) == (("2", "9", "10"), ("1", "2"))
    assert edges(network) == {"1": {"2-9": 1}, "2": {"10-9": Fraction(1, 2)}}


def test_lists_whose_shape_is_ambiguous(read):
    with refused("three columns", "--format edgelist", "--format muxviz"):
        read("a.edges", "1 2 3\n")
    assert edges(read("a.edges", "1 2 3\n", format="edgelist")) == {"1": {"1-2": 3}}
    assert edges(read("a.edges", "1 2 3\n", format="muxviz")) == {"1": {"2-3": 1}}
    assert edges(read("a.edges", "red bank oval\n")) == {"red": {"bank-oval": 1}}
    extended = "1 1 2 1\n3 1 4 1\n2 2 3 2\n1 1 1 2\n"
    with refused("four columns", "--format muxviz-extended"):
        read("a.edges", extended)
    assert len(read("a.edges", extended, format="muxviz-extended").couplings) == 1
    with refused("line 2", "3 cell(s), not 4"):
        read("a.edges", "1 1 2 1\n1 2 3\n1 3 4 1\n")


def test_couplings_are_kept_once_or_ignored_on_request(read):
    text = "1 1 2 1 1\n1 2 2 2 1\n1 1 1 2 0.5\n1 2 1 1 0.5\n2 2 2 3 4\n"
    assert read("a.edges", text).couplings == {((0, 0), (0, 1)): Fraction(1, 2), ((1, 1), (1, 2)): 4}
    assert read("a.edges", text, layers="3,2").couplings == {((1, 0), (1, 1)): 4}
    ignored = read("a.edges", text, interlayer="ignore")
    assert not ignored.couplings
    assert "3 row(s) that join layers were ignored" in notes(ignored)


def test_muxviz_config_finds_files_beside_it(save):
    save("one.edges", "1 2 1\n")
    save("two.edges", "2 3 4\n")
    save("layout.txt", "nodeID nodeLabel\n4 d\n3 c\n2 b\n1 a\n")
    rows = "C:\\x\\one.edges;first;C:\\x\\layout.txt\n/other/two.edges;second;/other/layout.txt\n"
    network = cd.read(save("x_config.txt", rows))
    assert network.nodes == ("d", "c", "b", "a")
    assert edges(network) == {"first": {"a-b": 1}, "second": {"b-c": 4}}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("*Edgeslist\n1 2 3 4\n", {"1": {"1-2": 1, "1-3": 1, "1-4": 1}}),
        ("*Arcs\n*EDGES\n% remark\n1 2 c Blue\n2 3 0.5 c Red\n", {"1": {"1-2": 1, "2-3": Fraction(1, 2)}}),
        ("*Arcslist\n1 2\n2 1\n", {"1": {"1-2": 1}}),
        ("*Edges\n1 2 3\n4 4 1\n*Arcs\n1 2 1\n", {"1": {"1>2": 4, "2>1": 3, "4>4": 2}}),
        ('*Edges :2 "b"\n1 2\n*Arcs :1 "a"\n*Arcs\n1: 3 4 2\n', {"b": {"1-2": 1}, "a": {"3>4": 2}}),
        ('*Edges "b"\n1 2\n*Edges "a"\n3 4\n', {"b": {"1-2": 1}, "a": {"3-4": 1}}),
        ("*Matrix\n0 2 0 0\n2 0 0 0\n0 0 0 1\n0.0 0 1 0\n", {"1": {"1-2": 2, "3-4": 1}}),
        ("*Edges\n1 2\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n", {"1": {"1-2": 1}}),
    ],
)
def test_pajek_sections(body, expected, read):
    network = read("a.net", "*Network x\n*Vertices 4\n" + body)
    assert (len(network.nodes), edges(network)) == (4, expected)


def test_pajek_vertices(read):
    assert read("a.net", '*Vertices 3\n2 "b c" 0.1\n1 a\n*Edges\n1 2\n').nodes == ("a", "b c", "3")
    twins = read("a.net", '*Vertices 2\n1 "a"\n2 "a"\n*Edges\n1 2\n')
    assert twins.nodes == ("1", "2")
    assert "share the label 'a'" in notes(twins)
    assert len(read("a.net", b'*Vertices 2 5\n1 "\xe9"\n2 "\xe8"\n*Edges\n1 2\n').nodes) == 2
    assert read("a.net", "*Vertices\n*Edges\n0 2\n", format="pajek-from-0").nodes == ("0", "1", "2")
    two_mode = read("a.net", "*Vertices 3 1\n*Matrix\n1 2\n")
    assert edges(two_mode) == {"1": {"1-2": 1, "1-3": 2}}
    assert "not bipartite" in notes(two_mode)


def test_mpx_attributes_vertices_and_direction(read):
    text = (
        "-- note\n#TYPE multiplex\n#LAYERS\nb,DIRECTED\na, UNDIRECTED,LOOPS\n#EDGE ATTRIBUTES\nnote,STRING\n"
        'b,rank,NUMERIC\n#ACTORS\nlone,1\n#VERTICES\nz,a\n#EDGES\nx, y ,a,old\n"p,q",x,b,0.1,new\n'
    )
    with refused("line 15", "'rank'", "--weight"):
        read("a.mpx", text)
    with refused("layer 'a' has no weight attribute 'rank'", "--weight rank,none"):
        read("a.mpx", text, weight="rank")
    network = read("a.mpx", text, weight="rank,none")
    assert (network.nodes, network.layer_names) == (("lone", "z", "x", "y", "p,q"), ("b", "a"))
    assert edges(network) == {"b": {"p,q>x": Fraction(1, 10)}, "a": {"x-y": 1}}
    assert network.layers[1].active == {1, 2, 3}


def test_mpx_saved_by_a_spreadsheet(read):
    text = "\ufeffOur ties;;;\r\n#Edge attributes;;;\r\nweight;numeric;;\r\n;;;\r\n#edges;;;\r\nx;y;a;0,5\r\n"
    assert edges(read("a.mpx", text)) == {"a": {"x-y": Fraction(1, 2)}}


def test_mpx_multilayer(read):
    text = "#TYPE\nmultilayer\n#LAYERS\na,a,UNDIRECTED\na,b,UNDIRECTED\n#EDGES\nx,a,y,a\nx,a,x,b\nx,b,x,a\n"
    network = read("a.mpx", text)
    assert (edges(network), network.couplings) == ({"a": {"x-y": 1}, "b": {}}, {((0, 0), (0, 1)): 1})


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
def test_files_that_networkx_and_igraph_write(suffix, directed, tmp_path):
    rng = random.Random(1)
    graph = nx.gnm_random_graph(9, 16, seed=1, directed=directed)
    graph = nx.relabel_nodes(graph, {0: "two words", **{node: f"<{node}>&" for node in range(1, 9)}})
    nx.set_edge_attributes(graph, {edge: rng.randint(1, 40) / 8 for edge in graph.edges}, "weight")
    path = tmp_path / f"a.{suffix}"
    getattr(nx, f"write_{suffix.replace('net', 'pajek')}")(graph, path)
    assert edges(cd.read(path)) == edges(cd.Multiplex(graph))
    other = pytest.importorskip("igraph").Graph.from_networkx(graph, vertex_attr_hashable="name")
    if suffix != "net":
        other.write(str(path))
        assert edges(cd.read(path)) == edges(cd.Multiplex(graph))


def graphml(body, keys=""):
    nodes = '<node id="a"/><node id="b"/>'
    return f'<graphml>{keys}<graph edgedefault="undirected">\n{nodes}\n{body}</graph></graphml>'


def test_markup_decimals_defaults_and_layers(read):
    long = "0.1000000000000000000000001"
    keys = (
        '<key id="w" for="edge" attr.name="weight"><default>4</default></key><key id="l" attr.name="layer"/>'
    )
    body = (
        f'<edge source="a" target="b"><data key="w">{long}</data><data key="l">x</data></edge>'
        '<edge source="b" target="a" directed="true"><data key="l">y</data>'
        '<data key="z"><node/></data></edge>'
    )
    assert edges(read("a.GraphML", graphml(body, keys))) == {"x": {"a-b": Fraction(long)}, "y": {"b>a": 4}}
    text = 'Creator "x ["\ngraph [ # [\nnode [ id 1 graphics [ id 5 ] ] node[id 2]\n'
    text += f"edge [ source 1 target 2 value {long} ]]"
    assert edges(read("a.gml", text)) == {"1": {"1-2": Fraction(long)}}


def test_one_file_for_each_layer_is_aligned_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_gml(nx.Graph(["ab", "cd"]), "wave2.gml")
    nx.write_gml(nx.Graph(["ec", "ba"]), "wave10.gml")
    (tmp_path / "._wave2.gml").write_bytes(b"\x00\x05")
    expected = {"wave2": {"a-b": 1, "c-d": 1}, "wave10": {"c-e": 1, "a-b": 1}}
    for paths in (["wave2.gml", tmp_path / "wave10.gml"], "wave2.gml,wave10.gml", "*.gml", tmp_path):
        network = cd.read(paths)
        assert (edges(network), network.layer_names) == (expected, ("wave2", "wave10"))
    assert cd.read({"late": "wave10.gml", "early": "wave2.gml"}).layer_names == ("late", "early")
    assert [len(layer.active) for layer in network.layers] == [4, 4]
    with refused("cannot read wave3.gml"):
        cd.read("wave2.gml,wave3.gml")
    (tmp_path / "twins.gml").write_text('graph [ node [ id 0 label "b" ] node [ id 1 label "b" ] ]')
    with refused("cannot be aligned", "--labels ids"):
        cd.read("wave2.gml,twins.gml")


FIRST = np.array([[0, 0.1, 0], [0.1, 0, 2], [0, 2, 0]])
SECOND = np.array([[0, 0, 1], [0, 0, 0], [0, 0, 0]])
LABELS = {"nodes": ["a", "bb", "c"], "layers": ["x", "y"]}


def cells(*values):
    array = np.empty(len(values), dtype=object)
    for place, value in enumerate(values):
        array[place] = value
    return array


@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("a.mat", {"A": np.dstack([FIRST, SECOND]), "N": 3, **LABELS}),
        (
            "a.mat",
            {"A": cells(sparse.csc_matrix(FIRST), SECOND), **{k: cells(*v) for k, v in LABELS.items()}},
        ),
        ("a.mat", {"x": FIRST, "y": sparse.csc_matrix(SECOND.astype(bool)), "nodes": LABELS["nodes"]}),
        ("a.npz", {"A": np.stack([FIRST, SECOND]).astype(np.float32), **LABELS}),
        ("a.npz", {"x": FIRST, "y": SECOND, "nodes": LABELS["nodes"]}),
    ],
)
def test_stacks_of_matrices(name, variables, tmp_path):
    savemat(tmp_path / name, variables) if name == "a.mat" else np.savez(tmp_path / name, **variables)
    assert edges(cd.read(tmp_path / name)) == {"x": {"a-bb": Fraction(1, 10), "bb-c": 2}, "y": {"a>c": 1}}


def test_array_files_that_need_a_choice_or_are_refused(tmp_path):
    savemat(tmp_path / "a.mat", {"A": np.dstack([FIRST, FIRST]), "B": np.eye(6)})
    with refused("--variable A"):
        cd.read(tmp_path / "a.mat")
    assert cd.read(tmp_path / "a.mat", variable="A").nodes == ("1", "2", "3")
    sparse.save_npz(tmp_path / "a.npz", sparse.csr_array(FIRST))
    assert edges(cd.read(tmp_path / "a.npz")) == {"1": {"0-1": Fraction(1, 10), "1-2": 2}}
    sparse.save_npz(tmp_path / "a.npz", sparse.coo_array((10**9, 10**9)))
    with refused("past the limit"):
        cd.read(tmp_path / "a.npz")
    np.savez(tmp_path / "a.npz", A=cells(FIRST, SECOND))
    with refused("cannot read"):  # it would have to be unpickled
        cd.read(tmp_path / "a.npz")


def test_cplib_is_signed(read):
    network = read("a.txt", "4\r\n2 -3 0\r\n1 0\r\n5\r\n")
    assert edges(network) == {"1": {"1-2": 2, "1-3": -3, "2-3": 1, "3-4": 5}}
    assert cd.solve(network, objective="pairs").value == 7


def test_json_keeps_everything(tmp_path, read):
    graph = nx.DiGraph([(7, "7", {"weight": Fraction(1, 3)}), ((1, "é"), 7)])
    graph.add_node("alone")
    coupled = read("a.edges", "1 1 2 1 1\n1 2 2 2 1\n1 1 2 2 3\n")
    for network in (cd.Multiplex({"a": graph, "b": nx.Graph()}), coupled):
        cd.write(network, tmp_path / "a.json", description="free")
        assert cd.read(tmp_path / "a.json") == network == network_from_dict(network_to_dict(network))
    assert json.loads((tmp_path / "a.json").read_text())["description"] == "free"
    with refused("must end in .json"):
        cd.write(coupled, tmp_path / "a.csv")


def network_json(edges):
    return (
        f'{{"format": "exactcd-network/1", "nodes": [0, 1], "layers": [{{"name": "a", "edges": {edges}}}]}}'
    )


BAD_FILES = [
    ("a.json", '{\n"format": }', ["line 2", "not valid JSON"]),
    ("a.json", '{"format": "exactcd-network/2"}', ["exactcd-network/1"]),
    ("a.json", network_json("[[0, 1], [0, 2]]"), ["layer 'a', edge 2", "node 2"]),
    ("a.json", network_json("[[0, 1, NaN]]"), ["edge 1", "not finite"]),
    ("a.json", network_json("[[0, 1, null]]"), ["edge 1", "not a number"]),
    ("a.json", network_json("[[0, 1, 1e999999999]]"), ["past the limit"]),
    ("a.json", network_json('[[0, 1]], "edges": []'), ["'edges' twice"]),
    ("a.json", "[" * 100_000, ["nested too deeply"]),
    ("a.net", "*Vertices 1000000000\n", ["line 1", "past the limit"]),
    ("a.net", "*Vertices\n*Edges\n1 1000000000\n", ["line 3", "past the limit"]),
    ("a.net", "*Vertices 2\n*Edges\n0 1\n", ["line 3", "--format pajek-from-0"]),
    ("a.net", "*Vertices 2\n*Edges\n1 3\n", ["line 3", "no vertex 3"]),
    ("a.net", "*Vertices 2\n*Edges\n1 2 -1\n", ["line 3", "negative"]),
    ("a.net", "*Vertices 3\n*Edges\n1 2\n2 1\n2 3\n", ["line 3", "(line 4)", "--direction sum"]),
    ("a.net", "*Vertices 2\n*Matrix\n0 1\n1\n", ["line 2", "3 entries"]),
    ("a.net", "*Vertices 2\n*Vertices 2\n", ["line 2", "second network"]),
    ("a.mpx", "a,b\n", ["line 1", "actor,actor,layer"]),
    ("a.mpx", "a,b,l,3\n", ["line 1", "#EDGE ATTRIBUTES"]),
    ("a.mpx", "#EDGE ATTRIBUTES\nw_,NUMERIC\n#EDGES\na,b,l,1\nb,a,l,2\n", ["line 4", "(line 5)"]),
    ("a.graphml", graphml('<edge source="a" target="c"/>'), ["line 3", "'c'"]),
    ("a.graphml", graphml("<edge>"), ["line 3", "not valid XML"]),
    ("a.graphml", graphml("<hyperedge/>"), ["line 3", "hyperedges"]),
    ("a.graphml", '<!DOCTYPE g [<!ENTITY a "b">]>' + graphml(""), ["entity"]),
    ("a.gml", "graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", ["line 3", "twice"]),
    ("a.gml", "graph [\nnode [ id 1 ]", ["ends before"]),
    ("a.txt", "1000000000\n1 2\n", ["line 1", "past the limit"]),
    ("a.txt", "3\n1 2\n", ["3 pair weights", "there are 2"]),
    ("a.mat", "text", ["as a .mat file"]),
    ("a.xlsx", "text", ["CSV"]),
    ("a.csv", "", ["empty"]),
]


@pytest.mark.parametrize(("name", "text", "parts"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_bad_files(name, text, parts, read):
    with refused(name, *parts):
        read(name, text)


def test_bad_requests(tmp_path, read):
    with refused("cannot read"):
        cd.read(tmp_path / "absent.csv")
    for options, part in (
        ({"format": "xml"}, "unknown format"),
        ({"direction": "both"}, "keep, sum, max"),
        ({"directed": True}, "unknown option"),
        ({"columns": "source,target"}, "no meaning"),
    ):
        with refused(part):
            read("a.net", "*Vertices 2\n*Edges\n1 2\n", **options)


def packed(save, **variables):
    stream = io.BytesIO()
    save(stream, **variables)
    return stream.getvalue()


SAMPLES = {
    "a.csv": b'Title\nlayer,source,target,weight\nx,a,"b c",1.5\ny,a,d,2\n',
    "a.edges": b"1 1 2 1 1\n1 2 2 2 0.5\n1 1 2 2 3\n",
    "a.edgelist": b"a b {'weight': 2}\nb c {'weight': 1}\n",
    "a.net": b'*Vertices 2\n1 "a"\n*Edges :1 "x"\n1 2 3\n*Arcslist :2\n1 2\n*Matrix :3\n1 1\n0 0\n',
    "a.mpx": b"#TYPE\nmultiplex\n#LAYERS\nl,DIRECTED\n#EDGE ATTRIBUTES\nl,w_,numeric\n#EDGES\na,b,l,2\n",
    "a.graphml": graphml('<edge source="a" target="b"><data key="weight">2</data></edge>').encode(),
    "a.gml": b'graph [ node [ id 1 label "a" ] node [ id 2 ]\nedge [ source 1 target 2 weight 2 ] ]',
    "a.json": network_json('[[0, 1, "1/2"], [1, 1]]').encode(),
    "a.txt": b"3\n1 -2\n3\n",
    "a.npz": packed(np.savez, A=FIRST),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mistyped_file_is_read_or_refused_but_never_crashes(name, read):
    rng, outcomes = random.Random(name), set()
    for _ in range(150):
        text = bytearray(SAMPLES[name])
        for _ in range(rng.randint(0, 2)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.randint(0, 6)] = rng.choice([b"", *(bytes([c]) for c in b' \n,;"0-:#[]*a')])
        try:
            outcomes.add(type(read(name, bytes(text))))
        except cd.InputError:
            outcomes.add(cd.InputError)
    assert outcomes == {cd.Multiplex, cd.InputError}
