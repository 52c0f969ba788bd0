"""Real runs of other libraries, with the settings that docs/certify.md gives for each objective."""

import random
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.analysis.agreement import ari, nmi

ig = pytest.importorskip("igraph")
la = pytest.importorskip("leidenalg")

GAMMA, OMEGA, SIZE = 1.25, 0.5, 9
RB = la.RBConfigurationVertexPartition


@pytest.fixture(params=range(3))
def seed(request):
    return request.param


def graphs_for(seed, count, *, directed=False):
    rng, graphs = random.Random(seed), []
    for number in range(count):
        graph = nx.gnm_random_graph(SIZE, 11 + 4 * number, seed=rng, directed=directed)
        nx.set_edge_attributes(graph, {edge: rng.randint(1, 4) for edge in graph.edges}, "weight")
        graphs.append(nx.relabel_nodes(graph, lambda node: f"v{node}"))
    return graphs


def gain(objective, partition):
    """What leidenalg's multiplex functions report: the rise over all singletons."""
    return pytest.approx(float(objective.score(partition) - objective.score(range(len(objective.items)))))


def test_networkx(seed):
    (graph,) = graphs_for(seed, 1)
    communities = nx.community.louvain_communities(graph, resolution=GAMMA, seed=seed)
    value = cd.certify(cd.Modularity(graph, gamma=GAMMA), communities).value
    assert float(value) == pytest.approx(nx.community.modularity(graph, communities, resolution=GAMMA))


def test_igraph_and_leidenalg_objects_are_aligned_by_name(seed):
    (graph,) = graphs_for(seed, 1)
    objective = cd.Modularity(graph, gamma=GAMMA)
    peer = ig.Graph.from_networkx(graph).permute_vertices(random.Random(seed).sample(range(SIZE), SIZE))
    clustering = peer.community_leiden("modularity", weights="weight", resolution=GAMMA)
    expected = peer.modularity(clustering, weights="weight", resolution=GAMMA)
    assert float(objective.score(clustering)) == pytest.approx(expected)
    found = la.find_partition(peer, RB, weights="weight", resolution_parameter=GAMMA, seed=seed)
    assert float(objective.score(found)) == pytest.approx(found.quality() / (2 * graph.size("weight")))
    exact = peer.community_optimal_modularity(weights="weight")
    assert cd.certify(graph, exact).verdict == "optimal"


def test_an_unnamed_clustering_is_refused_if_number_and_order_disagree():
    edges = [(2, 3), (0, 1), (1, 2)]
    clustering = ig.VertexClustering(ig.Graph(edges), [0, 1, 1, 1])
    with pytest.raises(cd.InputError, match="no vertex names"):
        cd.Modularity(nx.Graph(edges)).labels(clustering)
    assert cd.Modularity(nx.path_graph(4)).labels(clustering) == (0, 1, 1, 1)


def test_early_fusion_is_the_modularity_of_the_mixture(seed):
    graphs, alpha, mixture = graphs_for(seed, 2), (0.25, 0.75), nx.MultiGraph()
    mixture.add_nodes_from(graphs[0])
    for share, graph in zip(alpha, graphs, strict=True):
        total = graph.size("weight")
        mixture.add_weighted_edges_from((u, v, share * w / total) for u, v, w in graph.edges(data="weight"))
    found = la.find_partition(
        ig.Graph.from_networkx(mixture), RB, weights="weight", resolution_parameter=GAMMA, seed=seed
    )
    assert float(cd.EarlyFusion(graphs, alpha=alpha, gamma=GAMMA).score(found)) == pytest.approx(
        found.quality() / 2
    )


def test_simultaneous_fusion(seed):
    graphs, alpha = graphs_for(seed, 2), [0.25, 0.75]
    peers = list(map(ig.Graph.from_networkx, graphs))
    found = la.find_partition_multiplex(
        peers, la.ModularityVertexPartition, layer_weights=alpha, weights="weight", seed=seed
    )
    assert found[1] == gain(cd.SimultaneousFusion(graphs, alpha=alpha), found)
    scaled = [share / (2 * graph.size("weight")) for share, graph in zip(alpha, graphs, strict=True)]
    found = la.find_partition_multiplex(
        peers, RB, layer_weights=scaled, weights="weight", resolution_parameter=GAMMA, seed=seed
    )
    assert found[1] == gain(cd.SimultaneousFusion(graphs, alpha=alpha, gamma=GAMMA), found)


def slices(graphs):
    peers = list(map(ig.Graph.from_networkx, graphs))
    for peer in peers:
        peer.vs["id"] = peer.vs["_nx_name"]
    return peers


@pytest.mark.parametrize("directed", [False, True])
def test_ordinal_coupling(seed, directed):
    graphs = graphs_for(seed, 3, directed=directed)
    objective = cd.Multilayer(graphs, omega=OMEGA, gamma=GAMMA, coupling="ordinal")
    weight = 2 * OMEGA if directed else OMEGA
    found = la.find_partition_temporal(
        slices(graphs), RB, interslice_weight=weight, resolution_parameter=GAMMA, seed=seed
    )
    assert found[1] == gain(objective, found)


def test_categorical_coupling(seed):
    graphs = graphs_for(seed, 3)
    objective = cd.Multilayer(graphs, omega=OMEGA, gamma=GAMMA, coupling="categorical")
    coupling = ig.Graph.Full(3)
    coupling.es["weight"], coupling.vs["slice"] = OMEGA, slices(graphs)
    layers, between, _ = la.slices_to_layers(coupling)
    parts = [RB(layer, weights="weight", resolution_parameter=GAMMA) for layer in layers]
    parts.append(
        la.CPMVertexPartition(between, resolution_parameter=0, node_sizes="node_size", weights="weight")
    )
    optimiser = la.Optimiser()
    optimiser.set_rng_seed(seed)
    optimiser.optimise_partition_multiplex(parts)
    assert objective.labels(parts[0]) == objective.labels(parts[0].membership)
    assert float(objective.score(parts[0])) == pytest.approx(sum(part.quality() for part in parts))


def test_ari_and_nmi_agree_with_igraph():
    rng = random.Random(0)
    for _ in range(50):
        first, second = ([0, 0, 1, *(rng.randrange(count) for _ in range(12))] for count in (3, 5))
        assert float(ari(first, second)) == pytest.approx(
            ig.compare_communities(first, second, "adjusted_rand")
        )
        assert nmi(first, second) == pytest.approx(ig.compare_communities(first, second, "nmi"))
    for same in ([0], [0, 0, 0], [0, 1, 2]):
        assert (ari(same, same), nmi(same, same)) == (Fraction(1), 1)
