"""The named claims, and the witnesses that are bundled for the refuted ones."""

import json

import numpy as np
import pytest

import exactcd as cd
from exactcd.core.files import bundled
from exactcd.counterexamples.blocks import Block, BlockCase, network_of
from exactcd.counterexamples.built_in import CLAIMS, SCREENED
from exactcd.counterexamples.cases import Trace
from exactcd.counterexamples.generation import count_candidates, networks
from exactcd.counterexamples.parameters import Parameters
from exactcd.theory.checks import CHECKS, check

OWN = {"ef-optimum-at-least-sf", "ef-and-sf-share-an-optimum", "lf-independent-of-ties"}
WITNESSES = {
    path.stem.removeprefix("witness-"): path for path in bundled("toy_networks").glob("witness-*.json")
}


def test_every_claim_of_prove_is_built_in():
    assert CLAIMS.keys() - OWN == {path.stem for path in bundled("proofs").glob("*.py")} == CHECKS.keys()


@pytest.mark.parametrize(
    ("name", "nodes", "edges"),
    [
        ("merger-detected-below-omega", 4, 5),
        ("theta-nonnegative", 4, 3),
        ("ef-is-weighted-sum", 3, 2),
        ("cluster-network-lemma-1", 5, 3),
    ],
)
def test_the_known_witnesses_are_rediscovered(name, nodes, edges):
    result = cd.search(name, workers=1)
    assert result.smallest and result.counterexample.methods == ("enumerate",)
    assert (len(result.network.nodes), sum(len(layer.edges) for layer in result.network.layers)) == (
        nodes,
        edges,
    )
    assert result.network == cd.toy(f"witness-{name}")


@pytest.mark.parametrize("name", CLAIMS)
def test_a_refuted_claim_has_a_witness_and_any_other_survives_the_smallest_networks(name):
    if name in WITNESSES:
        saved = json.loads(WITNESSES[name].read_text(encoding="utf-8"))
        found = cd.search(name, replay=f"toy:witness-{name}", **saved["parameters"]).counterexample
        assert found is not None and found.methods
        assert {**found.values, "at": ""} == {**saved["values"], "at": ""}  # "at" is prose
    else:
        assert ".refute(" not in "".join(
            path.read_text("utf-8") for path in bundled("proofs").glob(f"{name}.py")
        )
        assert cd.search(name, nodes=3, layers=2, workers=1).verdict == "exhausted"


@pytest.mark.parametrize("name", SCREENED)
def test_the_screen_changes_no_answer(name):
    matrices = networks(4, 2, 0, count_candidates(4, 2))
    matrices = matrices[np.isin(matrices.sum(axis=(1, 2, 3)) // 2, (2, 5, 6))][::2]
    parameters = Parameters.of(2, omega="1/10")
    block, test = Block(matrices, parameters, Trace()), CLAIMS[name].test(parameters)
    screened = [test(BlockCase(block, row)) for row in range(len(matrices))]
    plain = [check(name, network_of(network), omega="1/10").verdict for network in matrices]
    assert screened == [{"holds": True, "fails": False, "inapplicable": None}[verdict] for verdict in plain]
    assert {True, None} <= set(screened)
