"""The kernels' answers to a claim are those of the library's objectives under the reference method."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import exactcd as cd
from exactcd.counterexamples.blocks import Block, BlockCase, network_of
from exactcd.counterexamples.cases import Case, Trace
from exactcd.counterexamples.parameters import Parameters
from exactcd.counterexamples.sampling import random_networks
from exactcd.counterexamples.strategies import cases, multiplexes

QUIET = settings(max_examples=30, derandomize=True, database=None, deadline=None)


def answers(net):
    some = net.partitions[::4]

    def of(solved, partitions=some):
        return solved.value, solved.optima, solved.unique, [solved.score(p) for p in partitions]

    def late(fusion):
        return fusion.transient, of(fusion), [(fusion.theta(p), fusion.delta(p)) for p in some]

    questions = [
        lambda: of(net.ef),
        lambda: of(net.sf),
        lambda: of(net.layer(-1)),
        lambda: of(net.at(gamma="3/4").ef),
        lambda: of(net.multilayer, [p * len(net.layers) for p in some]),
        lambda: net.ef.score([set(net.nodes)]),
        lambda: [(net.delta(p), net.theta(p)) for p in some],
        lambda: late(net.lf),
        lambda: [late(fusion) for fusion, _ in zip(net.late_fusions(), range(2), strict=False)],
        lambda: (net.mergers(), net.mergers(net.multilayer.optima[0])),
    ]
    for question in questions:
        try:
            yield question()
        except cd.InputError as error:
            yield "zero weight" in str(error) or str(error)


@pytest.mark.parametrize(
    ("nodes", "layers", "max_weight", "parameters"),
    [
        (4, 2, 1, {"omega": "1/3"}),
        (4, 2, 9, {"gamma": "7/5", "alpha": [1, 3], "omega": "1/2"}),
        (4, 2, 10**9, {}),
        (3, 2, 2, {"gamma": 3, "alpha": [0, 1], "omega": 0}),
        (2, 3, 3, {"gamma": "5/2", "alpha": [1, 2, 4], "omega": "1/5", "coupling": "categorical"}),
        (5, 1, 1, {}),
        (1, 2, 1, {}),
    ],
)
def test_blocks_agree_with_the_reference(nodes, layers, max_weight, parameters):
    matrices = random_networks(np.random.default_rng(nodes), 10, layers, nodes, max_weight)
    block = Block(matrices, Parameters.of(layers, **parameters), Trace())
    for row in (3, *range(len(matrices))):
        reference = Case(network_of(matrices[row]), **parameters)
        reference.trace.reference = True
        assert list(answers(BlockCase(block, row))) == list(answers(reference))
        assert reference.trace.methods == {"enumerate"}


def test_a_case_is_a_multiplex_with_the_papers_values():
    net = Case("toy:fusion-b")
    assert net.lf.value == cd.solve(cd.LateFusion(net)).value
    assert sorted(fusion.value for fusion in net.late_fusions()) == [0] * 2 + [Fraction(15, 128)] * 6
    assert Case(cd.Multiplex.from_edges(4, [(0, 1), (1, 2), (2, 3)])).theta((0, 1, 1, 0)) == Fraction(-5, 18)
    star = Case(cd.Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1), (0, 2), (0, 3)]), omega="1/3")
    [merger] = star.mergers()
    assert (merger.bound, star.multilayer.value, len(star.multilayer.optima)) == (0.5, Fraction(11, 3), 3)
    assert star.shows(merger, star.at(omega="1/7").multilayer.optima[0])
    assert not any(star.shows(merger, labels) for labels in star.multilayer.optima)


def test_a_case_from_a_block_can_be_pickled():
    matrices = random_networks(np.random.default_rng(0), 3, 2, 4, 3)
    net = BlockCase(Block(matrices, Parameters.of(2, gamma=2), Trace()), 1)
    copy = pickle.loads(pickle.dumps(net))
    assert (copy, copy.gamma) == (network_of(matrices[1]), 2)


@QUIET
@given(cases(multiplexes(max_nodes=4, weights=st.integers(1, 5), loops=True), gamma=st.fractions(0, 3)))
def test_a_claim_under_hypothesis(net):
    net.assume(len(net.layers) > 1)
    assert len(net.layers) > 1 and net.ef.value >= net.sf.value


def test_the_strategy_shrinks():
    def has_a_heavy_edge_later(network):
        return any(weight >= 3 for layer in network.layers[1:] for weight in layer.edges.values())

    network = find(multiplexes(weights=st.integers(1, 9)), has_a_heavy_edge_later, settings=QUIET)
    assert network == cd.Multiplex.from_edges(2, [(0, 1)], [(0, 1, 3)])
