"""Every case in cases/pitfalls.json: small inputs of the kinds that other tools get wrong."""

import tracemalloc
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from tests.io.support import refused
from tests.support import cases

CASES = {case["id"]: case for case in cases("pitfalls")["cases"]}
OPTIMA = [name for name, case in CASES.items() if "n_optimal" in case["expected"]]
FILES = [name for name, case in CASES.items() if "edges_per_layer" in case["expected"]]


def graphs(given):
    layers = []
    labels = given.get("labels", range(given["n"]))
    orders = given.get("vertex_order_per_layer") or given.get("present") or [labels] * len(given["layers"])
    for order, edges in zip(orders, given["layers"], strict=True):
        graph = nx.DiGraph() if given.get("directed") else nx.Graph()
        graph.add_nodes_from(order)
        graph.add_weighted_edges_from((labels[u], labels[v], Fraction(w)) for u, v, w in edges)
        layers.append(graph)
    return layers


def objective(given, network=None):
    network = network or cd.Multiplex(graphs(given))
    if given["objective"] == "multilayer":
        presence = "active" if given.get("present") else "all"
        parameters = {name: given[name] for name in ("omega", "coupling", "gamma")}
        return cd.Multilayer(network, presence=presence, **parameters)
    kind = cd.SimultaneousFusion if given["objective"] == "SF" else cd.EarlyFusion
    return kind(network, alpha=given.get("alpha"), gamma=given["gamma"])


def check_optimum(objective, expected):
    result = cd.solve(objective, all=True)
    assert (result.status, result.value) == ("optimal", Fraction(expected["value"]))
    if "n_optimal" in expected:
        assert (result.optima_count, result.count_is_exact) == (expected["n_optimal"], True)
        assert sorted(map(list, result.ties.listed)) == expected["optimal_partitions"]
    if "normalised" in expected:
        assert result.normalised == Fraction(expected["normalised"])
    if "two_mu" in expected:
        assert objective.normaliser == Fraction(expected["two_mu"])


def test_no_case_is_left_out():
    special = {name.removeprefix("test_case_").replace("_", "-") for name in globals() if "_case_" in name}
    assert set(CASES) <= {*OPTIMA, *FILES, *special}


@pytest.mark.parametrize("name", OPTIMA)
def test_optima_from_graphs_and_from_a_saved_file(name, tmp_path):
    given = CASES[name]["input"]
    check_optimum(objective(given), CASES[name]["expected"])
    cd.write(graphs(given), tmp_path / "saved.json")
    check_optimum(objective(given, cd.read(tmp_path / "saved.json")), CASES[name]["expected"])


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("name", FILES)
def test_files(name, named, read):
    given, expected = CASES[name]["input"], CASES[name]["expected"]
    network = read("case.txt", given["text"], format=given["format"] if named else None)
    assert len(network.nodes) == expected["nodes"]
    assert [len(layer.edges) for layer in network.layers] == expected["edges_per_layer"]
    assert cd.solve(network, objective="sf").value == Fraction(expected["SF_equal_alpha"])


def test_the_other_readings_of_the_cases():
    scale, absent, layers = (CASES[name] for name in ("scale", "absent-node", "layer-normalisation"))
    unnormalised = {**scale["input"], "objective": "multilayer", "omega": 0, "coupling": "ordinal"}
    check_optimum(objective(unnormalised), {"value": scale["expected"]["unnormalised"]})
    check_optimum(objective({**absent["input"], "present": None}), absent["if_padded_as_isolate"])
    check_optimum(objective({**layers["input"], "objective": "EF"}), layers["EF"])
    for name, option, key in (
        ("directed", {"direction": "sum"}, "symmetrised"),
        ("weights-dropped", {"weight": None}, "unweighted"),
    ):
        network = cd.Multiplex(graphs(CASES[name]["input"]), **option)
        assert cd.solve(network).value == Fraction(CASES[name]["wrong"][key])


def test_case_signed(read):
    with refused("edge 0-2", "negative weight -2"):
        objective(CASES["signed"]["input"])
    with refused("line 3", "edge '0'-'2'", "negative weight -2"):
        read("signed.edgelist", "0 1 1\n1 2 1\n0 2 -2\n")


def test_case_too_large():
    size = CASES["too-large"]["input"]["n"]
    graph = nx.cycle_graph(size)
    tracemalloc.start()
    try:
        with pytest.raises(cd.InputError, match="subsets"):
            cd.solve(graph, method="subsets")
        assert tracemalloc.get_traced_memory()[1] < size**2 / 8
    finally:
        tracemalloc.stop()


def test_case_empty_layer():
    case = CASES["empty-layer"]
    with pytest.raises(cd.InputError, match=r"layer '2'.*weight"):
        objective(case["input"])
    coupled = {**case["input"], "objective": "multilayer", "omega": 1, "coupling": "ordinal"}
    check_optimum(objective(coupled), case["same_layers_multilayer_omega_1"])


def test_case_breakpoints():
    given, expected = CASES["breakpoints"]["input"], CASES["breakpoints"]["expected"]
    found = cd.map(cd.Multiplex(graphs(given)), gamma=":".join(given["gamma_range"]))
    assert found.complete
    assert list(found.breakpoints) == [Fraction(x) for x in expected["breakpoints"]]
    assert [region.ties.count for region in found.regions] == expected["n_optimal_inside_pieces"]
    assert [found.corner(x).ties.count for x in found.breakpoints] == expected["n_optimal_at_breakpoints"]
    for region, piece in zip(found.regions, expected["pieces"], strict=True):
        constant, _, divisor = piece.partition("-g")  # as in "2/3-g/2"
        assert tuple(region.coefficients) == (Fraction(constant or 0), -Fraction("1" + divisor))


def test_case_cross_coupling(read):
    given = CASES["cross-coupling"]["input"]
    network = read("case.edges", given["text"], format=given["format"])
    assert network.couplings == {((0, 0), (1, 1)): 3}
    for options in ({}, {"objective": "multilayer", "omega": 1, "coupling": "ordinal"}):
        with refused("between layers", "--coupling given"):
            cd.solve(network, **options)
    # Each layer is worth 0 in one piece, and the coupling counts in both directions.
    assert cd.solve(network, objective="multilayer", omega=1, coupling="given").value == 6


def test_case_uunet_diagonal():
    given, expected = CASES["uunet-diagonal"]["input"], CASES["uunet-diagonal"]["expected"]
    terms = objective(given).terms(given["partition"])
    assert (terms.value, terms.normalised) == (Fraction(expected["value"]), Fraction(expected["normalised"]))
    assert objective(given).normaliser == Fraction(expected["two_mu"])
