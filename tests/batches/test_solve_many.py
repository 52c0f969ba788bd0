"""`solve_many` gives what `solve` gives, whichever way the problems come in."""

import random
import sqlite3
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import exactcd as cd
from exactcd.analysis import batches
from exactcd.analysis.tiny import Formula, optimise, unpacked
from tests.support import brute_force, random_multiplex

OPTIONS = [
    {},
    {"gamma": "3/2", "alpha": [3, 1]},
    {"objective": "sf", "gamma": "2/3", "alpha": [2, 5]},
    {"objective": "sf", "alpha": [0, 1]},
    {"objective": "multilayer", "omega": "1/3", "coupling": "ordinal", "gamma": "5/4"},
    {"objective": "lf"},
    {"null": "potts", "gamma": "1/2"},
]


def matrices(network):
    array = np.zeros((len(network.layers), len(network.nodes), len(network.nodes)), np.int64)
    for matrix, layer in zip(array, network.layers, strict=True):
        for (u, v), weight in layer.edges.items():
            matrix[u, v] += int(weight)
            matrix[v, u] += int(weight)
    return array


def untimed(results):
    return [replace(result, seconds=0, setup_seconds=0) for result in results]


def assert_solved(batch, subjects, **options):
    assert len(batch) == len(subjects) and batch.all_optimal
    for subject, result, value, labels in zip(subjects, batch, batch.values, batch.labels, strict=True):
        objective = cd.api.subjects.as_objective(subject, **options)
        reference = cd.solve(objective, method="enumerate")
        assert result.status == "optimal" and result.labels == labels
        assert result.value == value == reference.value == objective.score(result.communities)
        assert (result.items, result.normalised) == (reference.items, reference.normalised)
        assert result.parameters == reference.parameters


@pytest.mark.parametrize("options", OPTIONS)
def test_networks_and_arrays_agree_with_enumeration(options):
    rng = random.Random(1)
    mixed = [
        random_multiplex(
            rng, rng.randint(1, 4), 2, weights=rng.choice([(1,), (1, 2, 7), ("1/3", 1)]), loops=True
        )
        for _ in range(30)
    ]
    assert_solved(cd.solve_many(mixed, **options), mixed, **options)
    array = np.array([matrices(random_multiplex(rng, 4, 2, weights=(1, 3))) for _ in range(10)])
    assert_solved(cd.solve_many(array, **options), array, **options)


def test_graphs_of_every_kind():
    rng = random.Random(2)
    graphs = []
    for _ in range(60):
        graph = rng.choice([nx.Graph, nx.Graph, nx.Graph, nx.DiGraph, nx.MultiGraph])()
        names = rng.choice([range(5), "abcde", [3, 1, 4, 0, 2], [(0, 1), 2.5, "x", 7, 8]])
        graph.add_nodes_from(names)
        for _ in range(7):
            weight = rng.choice(
                [{}, {}, {"weight": 3}, {"weight": 2.0}] * 4 + [{"weight": 0.1}, {"weight": 10**30}]
            )
            graph.add_edge(rng.choice(names), rng.choice(names), **weight)
        graphs.append(graph)
    graphs += [nx.path_graph(7).subgraph(range(1, 6)), nx.cycle_graph(6), nx.star_graph(5)]
    graphs.append(nx.Graph([(0, 1, {"layer": "a"}), (1, 2, {"layer": "a"}), (2, 3, {"layer": "b"})]))
    assert_solved(cd.solve_many(graphs, gamma="4/3"), graphs, gamma="4/3")


def test_directed_fractional_and_looped_rows_of_an_array_go_to_the_general_solver():
    array = np.array([nx.to_numpy_array(nx.path_graph(4))] * 4)
    array[1, 0, 3] = 2
    array[2, 1, 2] = array[2, 2, 1] = 2.5
    array[3, 0, 0] = 1
    batch = cd.solve_many(array)
    assert_solved(batch, array)
    assert len(set(batch.values)) == 4


@pytest.mark.parametrize("kind", ["ef", "sf", "multilayer"])
def test_weights_on_both_sides_of_the_headroom(kind):
    options = {"objective": kind} | ({"omega": 3, "coupling": "categorical"} if kind == "multilayer" else {})
    networks = [
        cd.Multiplex.from_edges(3, [(0, 1, 2**bits + 1), (1, 2, 2**bits)], [(0, 2, 3), (1, 1, 1)], [(0, 1)])
        for bits in (*range(18, 34), 62, 63, 64)
    ]
    batch = cd.solve_many(networks, **options)
    assert batch.values == [cd.solve(network, **options).value for network in networks]
    assert 0 < len(batch._general) < len(networks)
    assert_solved(
        cd.solve_many(networks[:1], gamma=Fraction(10**30 + 1, 10**30)),
        networks[:1],
        gamma=Fraction(10**30 + 1, 10**30),
    )


def test_the_kernel_lists_every_tie():
    rng = random.Random(3)
    networks = [random_multiplex(rng, 5, 1, density=0.3) for _ in range(25)]
    weights, _ = Formula("ef", (Fraction(1),), Fraction(1)).weigh(np.array([matrices(n) for n in networks]))
    _, packed, ends = optimise(weights, 5, 52)
    for network, start, stop in zip(networks, ends, ends[1:], strict=False):
        scored = brute_force(cd.EarlyFusion(network))
        ties = sorted(labels for value, labels in scored if value == scored[0][0])
        assert sorted(unpacked(p, 5) for p in packed[start:stop].tolist()) == ties


def test_a_result_keeps_what_was_noted_in_reading():
    strangers = {"a": nx.Graph([(0, 1)]), "b": nx.Graph([(2, 3)])}
    [result] = cd.solve_many([strangers])
    assert result.notes and (result.notes, result.reading) == (
        cd.solve(strangers).notes,
        cd.solve(strangers).reading,
    )


def test_options_of_solve_apply_to_each_problem():
    batch = cd.solve_many([nx.cycle_graph(6), nx.path_graph(2)], all=True, method="enumerate")
    assert [(result.optima_count, result.method) for result in batch] == [(5, "enumerate"), (1, "enumerate")]
    assert len(cd.solve_many([])) == 0


@pytest.mark.parametrize(
    ("subjects", "options", "message"),
    [
        ([nx.path_graph(3), nx.empty_graph(3)], {}, "problem 1: .*zero weight"),
        (np.zeros((2, 3, 3)), {}, "problem 0: .*zero weight"),
        (-np.ones((1, 3, 3)), {}, "problem 0: .*negative"),
        (np.zeros((3, 3)), {}, "shape"),
        (nx.path_graph(3), {}, "list of problems"),
        ([nx.path_graph(3)], {"gama": 2}, "gama"),
        ([nx.path_graph(3)], {"method": "guess"}, "unknown method"),
        ([nx.path_graph(3)], {"workers": 0}, "workers"),
        ([nx.path_graph(3)], {"time_limit": -1}, "time limit"),
        ([nx.path_graph(3)], {"certificate": "proof.json"}, "certificate"),
    ],
)
def test_bad_input(subjects, options, message):
    with pytest.raises(cd.InputError, match=message):
        cd.solve_many(subjects, **options)


def assorted():
    rng = random.Random(4)
    return [
        cd.EarlyFusion(random_multiplex(rng, rng.randint(4, 6), 2, weights=rng.choice([(1,), ("1/3", 1)])))
        for _ in range(20)
    ]


def test_workers_change_nothing():
    assert untimed(cd.solve_many(assorted(), workers=2)) == untimed(cd.solve_many(assorted(), workers=1))


def test_a_cluster_changes_nothing(cluster):
    spread = cd.solve_many(assorted(), scheduler=cluster.scheduler_address)
    assert untimed(spread) == untimed(cd.solve_many(assorted(), workers=1))


@pytest.mark.parametrize("options", [{}, {"all": True}])
def test_resuming_solves_only_what_is_missing(tmp_path, monkeypatch, options):
    path = tmp_path / "batch.db"

    def stop_halfway(state):
        if state.done >= 12:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cd.solve_many(assorted(), checkpoint=path, progress=stop_halfway, workers=1, **options)
    expected, solved, states = cd.solve_many(assorted(), **options), [], []
    solve_each = batches._solve_each
    monkeypatch.setattr(batches, "_solve_each", lambda o, job: solved.extend(job) or solve_each(o, job))
    resumed = cd.solve_many(assorted(), checkpoint=path, progress=states.append, workers=1, **options)
    assert untimed(resumed) == untimed(expected)
    assert 0 < len(solved) <= 8
    assert states[-1].done == states[-1].total == 20 and "a second, about 0 s left" in str(states[-1])


def test_a_checkpoint_belongs_to_its_inputs(tmp_path):
    path = tmp_path / "batch.db"

    def graphs(whole=1, fractional=0.5):
        return [nx.Graph([(0, 1, {"weight": weight}), (1, 2), (2, 3)]) for weight in (whole, fractional)]

    first = cd.solve_many(graphs(), checkpoint=path)
    assert list(cd.solve_many(graphs(), checkpoint=path)) == list(first)
    for subjects, options in [
        (graphs(whole=2), {}),
        (graphs(fractional=0.25), {}),
        (graphs()[::-1], {}),
        (graphs(), {"gamma": 2}),
        (graphs(), {"seed": 1}),
    ]:
        with pytest.raises(cd.InputError, match="other inputs"):
            cd.solve_many(subjects, checkpoint=path, **options)
    with sqlite3.connect(path) as database:
        database.execute("UPDATE batch SET format = 'exactcd-batch/2'")
    database.close()
    with pytest.raises(cd.InputError, match="exactcd-batch/2"):
        cd.solve_many(graphs(), checkpoint=path)


@pytest.mark.parametrize("text", ["a,b\n1,2\n" * 20, "x"])
def test_another_file_is_left_alone(tmp_path, text):
    path = tmp_path / "notes.csv"
    path.write_text(text)
    with pytest.raises(cd.InputError, match="as a checkpoint"):
        cd.solve_many([nx.path_graph(3)], checkpoint=path)
    assert path.read_text() == text
