"""The literal formulas against networkx in Fractions, and against their definitions as sums over pairs."""

import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import networkx as nx
import pytest

import exactcd as cd
from exactcd.core.partition import blocks_of, canonical
from tests.solvers.instances import GAMMAS, KINDS, WEIGHTS, drawn, network

SIZE = 7


def setting(seed, **options):
    """A generator, a three-layer network, a resolution and a partition."""
    rng = random.Random(seed)
    net = network(rng, SIZE, 3, list(WEIGHTS.values())[seed % len(WEIGHTS)], **options)
    return rng, net, Fraction(rng.choice(GAMMAS)), partition(rng, SIZE)


def partition(rng, size):
    return canonical(rng.randrange(3) for _ in range(size))


def graph_of(layer):
    graph = nx.empty_graph(SIZE, nx.DiGraph if layer.directed else nx.Graph)
    graph.add_weighted_edges_from((u, v, Fraction(weight)) for (u, v), weight in layer.edges.items())
    return graph


def matrix_of(layer):
    matrix = dict.fromkeys(product(range(SIZE), repeat=2), Fraction(0))
    for (u, v), weight in layer.edges.items():
        matrix[u, v] += weight
        matrix[v, u] += weight * (not layer.directed)
    return matrix


def modularity(graph, labels, gamma):
    """networkx halves the total degree with `/`, which keeps Fractions exact."""
    value = nx.community.modularity(graph, blocks_of(labels), resolution=gamma)
    assert isinstance(value, Fraction)
    return value


def mixed(matrices, alpha):
    """The mixture as a directed graph, on which a symmetric matrix has its undirected modularity."""
    graph, totals = nx.DiGraph(), [sum(matrix.values()) for matrix in matrices]
    for pair in matrices[0]:
        terms = zip(alpha, matrices, totals, strict=True)
        graph.add_edge(*pair, weight=sum(share * matrix[pair] / total for share, matrix, total in terms))
    return graph


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(21))
def test_fusion_matches_networkx(seed, directed):
    rng, net, gamma, labels = setting(seed, directed=directed)
    shares = [1, rng.randrange(3), rng.randrange(3)]
    alpha = [Fraction(share, sum(shares)) for share in shares]
    each = [modularity(graph_of(layer), labels, gamma) for layer in net.layers]
    simultaneous = sum(share * value for share, value in zip(alpha, each, strict=True))
    early = modularity(mixed([matrix_of(layer) for layer in net.layers], alpha), labels, gamma)
    assert cd.Modularity(graph_of(net.layers[0]), gamma=gamma).score(labels) == each[0]
    assert cd.SimultaneousFusion(net, alpha=shares, gamma=gamma).score(labels) == simultaneous
    terms = cd.EarlyFusion(net, alpha=shares, gamma=gamma).terms(labels)
    assert (terms.value, terms.q_ef, terms.q_sf) == (early, early, simultaneous)
    assert early == simultaneous + gamma * terms.delta
    assert list(terms.layers.values()) == [value for value, share in zip(each, shares, strict=True) if share]


def absorbed(layer, transient):
    """The absorbing rule, edge by edge."""
    blocks, rows = blocks_of(transient), []
    for (u, v), weight in layer.edges.items():
        if transient[u] == transient[v]:
            rows.append((u, v, weight))
            continue
        for end in (u, v):
            pairs = list(combinations(blocks[transient[end]], 2)) or [(end, end)]
            rows += [(*pair, Fraction(weight, 2 * len(pairs))) for pair in pairs]
    return cd.Multiplex.from_edges(SIZE, rows).layers[0]


@pytest.mark.parametrize("seed", range(21))
def test_late_fusion_matches_networkx(seed):
    rng, net, gamma, labels = setting(seed)
    transient = [partition(rng, SIZE) for _ in net.layers]
    matrices = [matrix_of(absorbed(*pair)) for pair in zip(net.layers, transient, strict=True)]
    terms = cd.LateFusion(net, gamma=gamma, transient=transient).terms(labels)
    assert terms.value == modularity(mixed(matrices, [Fraction(1, 3)] * 3), labels, gamma)
    assert terms.value == terms.q_sf + terms.theta + gamma * terms.delta_transient


def null_for(name, rng):
    """Return what to pass as `null`, and a function from a layer's matrix A and a pair to R."""
    if name == "matrix":
        rows = [[Fraction(rng.randint(-2, 3), 4) for _ in range(SIZE)] for _ in range(SIZE)]
        return rows, lambda matrix, i, j: rows[i][j]
    if name == "potts":
        return name, lambda matrix, i, j: 1

    def configuration(matrix, i, j):
        out, into = sum(matrix[i, k] for k in range(SIZE)), sum(matrix[k, j] for k in range(SIZE))
        return out * into / sum(matrix.values())

    return name, configuration


def layer_sum(layer, gamma, expected, community):
    matrix = matrix_of(layer)
    pairs = [(i, j) for i, j in product(community, repeat=2) if community[i] == community[j]]
    return sum(matrix[i, j] - gamma * expected(matrix, i, j) for i, j in pairs)


@pytest.mark.parametrize("name", ["configuration", "potts", "matrix"])
@pytest.mark.parametrize("seed", range(14))
def test_multilayer_matches_its_definition(seed, name):
    rng, net, _, _ = setting(seed, directed=seed % 3 == 0, signed=name != "configuration")
    null, expected = null_for(name, rng)
    gammas, omega = [rng.choice(GAMMAS) for _ in net.layers], Fraction(rng.randrange(4), 2)
    coupling, presence = rng.choice(("ordinal", "categorical")), rng.choice(("all", "active"))
    present = [range(SIZE) if presence == "all" else set().union(*layer.edges) for layer in net.layers]
    labels = [{node: rng.randrange(3) for node in nodes} for nodes in present]
    coupled = pairwise(labels) if coupling == "ordinal" else combinations(labels, 2)
    kept = [one[node] == other[node] for one, other in coupled for node in one.keys() & other.keys()]
    within = [layer_sum(*term) for term in zip(net.layers, gammas, [expected] * 3, labels, strict=True)]
    weight = sum(abs(entry) for layer in net.layers for entry in matrix_of(layer).values())
    objective = cd.Multilayer(net, omega=omega, coupling=coupling, gamma=gammas, presence=presence, null=null)
    terms = objective.terms(
        {(node, str(k)): c for k, layer in enumerate(labels) for node, c in layer.items()}
    )
    assert (terms.value, terms.persistence) == (sum(within) + 2 * omega * sum(kept), sum(kept))
    assert terms.normalised == terms.value / (weight + 2 * omega * len(kept))


@pytest.mark.parametrize("name", ["potts", "matrix"])
@pytest.mark.parametrize("seed", range(7))
def test_signed_fusion_matches_its_definition(seed, name):
    rng, net, gamma, labels = setting(seed, directed=seed % 2 == 0, signed=True)
    null, expected = null_for(name, rng)
    each = [
        layer_sum(layer, gamma, expected, dict(enumerate(labels))) / sum(map(abs, matrix_of(layer).values()))
        for layer in net.layers
    ]
    for fusion in (cd.EarlyFusion, cd.SimultaneousFusion):
        assert fusion(net, gamma=gamma, null=null).score(labels) == sum(each) / 3


@pytest.mark.parametrize("seed", range(len(KINDS) * len(WEIGHTS)))
def test_the_reduction_keeps_every_value(seed):
    objective, rng = drawn(seed, (9, 20)), random.Random(seed)
    problem = objective.problem
    for _ in range(5):
        labels = partition(rng, problem.size)
        gain = sum(problem.weight(*pair) for block in blocks_of(labels) for pair in combinations(block, 2))
        assert (problem.gain(labels), gain % problem.granule) == (gain, 0)
        assert problem.value(gain) == objective.score(labels)
    assert sum(abs(problem.weight(*pair)) for pair in combinations(range(problem.size), 2)) <= problem.spread


def test_a_float_means_the_decimal_that_it_prints_as():
    net = cd.toy("fusion-a")
    assert cd.EarlyFusion(net, alpha=[0.1, 0.3], gamma=0.7).problem == (
        cd.EarlyFusion(net, alpha="1/4,3/4", gamma="7/10").problem
    )
