"""The toy networks, and public files where they are at hand."""

import json
import subprocess
import sys
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import pytest

import exactcd as cd
from exactcd.core.files import bundled
from exactcd.io import toy_names
from tests.io.support import edges, refused
from tests.support import DATA, needs_data

PAPERS = ["example-1", "example-2", "fusion-a", "fusion-b", "fusion-c", "fusion-four-node"]


@pytest.mark.parametrize("name", toy_names())
def test_toys_have_their_stated_optima(name):
    record = json.loads((bundled("toy_networks") / f"{name}.json").read_text(encoding="utf-8"))
    assert record["description"]
    assert record["source"]
    network = cd.toy(name)
    for known in record["optima"] if name in PAPERS else record.get("optima", ()):
        result = cd.solve(network, all=True, **known["options"])
        assert (result.status, result.value) == ("optimal", Fraction(known["value"]))
        assert (result.optima_count, result.count_is_exact) == (known["count"], True)


def test_an_unknown_toy_lists_the_known():
    with refused(*PAPERS):
        cd.toy("../pyproject")


def test_reading_a_toy_loads_no_numerical_library():
    code = "import sys, exactcd; exactcd.toy('fusion-a'); print({'numpy', 'networkx'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


SINGLE = {
    "a00": (83, 125),
    "a01": (249, 635),
    "dolphins": (62, 159),
    "football": (115, 613),
    "karate": (34, 78),
    "lesmis": (77, 254),
    "netscience": (379, 914),
    "p53": (104, 226),
    "polbooks": (105, 441),
    "power-grid": (4941, 6594),
    "s838": (512, 819),
    "usair97": (332, 2126),
}
MULTIPLEX = {
    "aarhus": (61, 5, False),
    "auger": (514, 16, False),
    "ckm": (246, 3, True),
    "hiv": (1005, 5, True),
    "lazega": (71, 3, True),
    "london": (369, 3, False),
}


@needs_data
@pytest.mark.parametrize("name", SINGLE)
def test_public_pajek_files(name):
    network = cd.read(DATA / "single" / f"{name}.net")
    (layer,) = network.layers
    assert (len(network.nodes), len(layer.edges)) == SINGLE[name]
    assert (layer.directed, layer.weight) == (False, len(layer.edges))


@needs_data
@pytest.mark.parametrize("name", MULTIPLEX)
def test_public_muxviz_files_lose_no_weight(name):
    (path,) = (DATA / "multiplex" / name).glob("*.edges")
    nodes, layers, directed = MULTIPLEX[name]
    if directed:
        with refused("line", "--direction"):
            cd.read(path)
    network = cd.read(path, direction="sum" if directed else None)
    totals = [0] * layers
    for layer, _, _, weight in map(str.split, path.read_text().splitlines()):
        totals[int(layer) - 1] += Fraction(weight)
    assert (len(network.nodes), [layer.weight for layer in network.layers]) == (nodes, totals)


@needs_data
def test_public_cplib_files():
    paths = sorted((DATA / "clique_partitioning").glob("*.txt"))
    assert paths
    for path in paths:
        size, *weights = map(int, path.read_text().split())
        objective = cd.PairWeights(cd.read(path))
        assert objective.score([0] * size) == sum(weights)
        assert objective.score([0, 0, *range(1, size - 1)]) == weights[0]


UUNET = find_spec("uunet")
needs_uunet = pytest.mark.skipif(UUNET is None, reason="uunet, which ships these files, is not installed")


def shipped(name):
    return Path(UUNET.submodule_search_locations[0]) / "data" / f"{name}.mpx"


@needs_uunet
@pytest.mark.parametrize(
    ("name", "weight", "nodes", "layers", "directed"),
    [
        ("aucs", None, 61, 5, 0),
        ("bankwiring", "number,none", 14, 6, 2),
        ("book", None, 8, 4, 0),
        ("florentine", None, 15, 2, 0),
        ("monastery", "rank", 18, 10, 10),
        ("tailorshop", None, 39, 4, 0),
    ],
)
def test_files_that_uunet_ships(name, weight, nodes, layers, directed):
    if weight:
        with refused("--weight"):
            cd.read(shipped(name))
    network = cd.read(shipped(name), **({"weight": weight} if weight else {}))
    assert (len(network.nodes), len(network.layers)) == (nodes, layers)
    assert sum(layer.directed for layer in network.layers) == directed


@needs_uunet
def test_florentine_optima():
    values = [cd.solve(shipped("florentine"), objective=name).value for name in ("ef", "sf")]
    assert values == [Fraction(121, 360), Fraction(1187, 3600)]


@needs_uunet
@needs_data
def test_aucs_is_the_aarhus_network_although_it_lists_each_edge_twice():
    aucs, aarhus = cd.read(shipped("aucs")), cd.read(DATA / "multiplex" / "aarhus")
    assert (edges(aucs), aucs.layer_names, set(aucs.nodes)) == (
        edges(aarhus),
        aarhus.layer_names,
        set(aarhus.nodes),
    )
    pair = [cd.Multilayer(network, omega=1, coupling="categorical") for network in (aucs, aarhus)]
    by_layer = {(node, layer): (layer, len(node)) for node, layer in pair[0].items}
    assert pair[0].terms(by_layer) == pair[1].terms(by_layer)
    options = {"objective": "multilayer", "omega": 1, "coupling": "categorical"}
    first, second = (cd.solve(network, **options) for network in (aucs, aarhus))
    assert (first.status, second.status, first.value) == ("optimal", "optimal", second.value)
