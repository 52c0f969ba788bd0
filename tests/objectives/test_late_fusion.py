"""Late fusion's default transient partitions: the tie rule, its note, and running out of time."""

import random

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.partition import blocks_of
from exactcd.solvers import subsets
from tests.solvers.instances import is_connected, network, optima
from tests.support import brute_force


@pytest.mark.parametrize("seed", range(20))
def test_the_rule_takes_the_first_connected_optimum_and_notes_a_tie(seed):
    net = network(random.Random(seed), 6, 2, (1, 1, 2))
    objective = cd.LateFusion(net)
    notes = cd.solve(objective).notes
    for layer in net.layers:
        alone = cd.Modularity(cd.Multiplex.from_layers(net.nodes, [layer]))
        tied, links = optima(brute_force(alone)), alone.problem.positive
        connected = [labels for labels in tied if all(is_connected(b, links) for b in blocks_of(labels))]
        assert objective.transient[layer.name] == connected[0]
        assert any(f"{layer.name!r} has tied optima" in note for note in notes) == (len(tied) > 1)


def test_the_rule_ignores_the_seed_and_the_threads():
    layers = {"ring": nx.cycle_graph(20), "path": nx.path_graph(20)}
    results = [cd.solve(cd.LateFusion(layers), seed=seed, threads=seed + 1) for seed in range(3)]
    assert len({result.value for result in results}) == 1
    for result in results:
        assert result.parameters["transient"]["ring"] == [node // 5 for node in range(20)]


def test_unproved_transient_partitions_are_neither_optimal_nor_kept():
    objective = cd.LateFusion({"ring": nx.cycle_graph(20), "path": nx.path_graph(20)})
    hurried = cd.solve(objective, time_limit=0, all=True)
    assert (hurried.status, hurried.upper_bound, hurried.optima_count) == ("bounded", 1, None)
    assert "tie rule was not applied" in hurried.notes[0]
    assert cd.solve(objective).value == cd.solve(cd.LateFusion(objective.network)).value


def test_a_layer_whose_ties_were_not_all_listed_is_not_settled(monkeypatch):
    monkeypatch.setattr(subsets, "MAX_LISTED", 2)
    result = cd.solve(cd.LateFusion(nx.cycle_graph(7)))  # seven rotations tie
    assert (result.status, result.upper_bound) == ("bounded", 1)
