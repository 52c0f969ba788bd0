"""Batched exact solves against a loop over igraph, and the rate of searches.

Run as `python -m benchmarks.batches`. Times are CPU time on one core, best of three, and include
converting the input and reading every value. Each side's graphs are built beforehand.
"""

import time

import igraph
import networkx as nx
import numpy as np

import exactcd as cd

COUNT, IGRAPH_COUNT = 20_000, 1_000


def microseconds(work, count):
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) / count * 1e6


def random_matrices(size):
    upper = np.triu(np.random.default_rng(size).random((2 * COUNT, size, size)) < 0.5, 1)
    upper = upper[upper.any(axis=(1, 2))][:COUNT]
    return (upper | upper.transpose(0, 2, 1)).astype(np.int8)


def solves(size):
    array = random_matrices(size)
    edges = [np.argwhere(np.triu(matrix)).tolist() for matrix in array]
    peers = [igraph.Graph(size, pairs) for pairs in edges[:IGRAPH_COUNT]]
    graphs = [nx.empty_graph(size) for _ in edges]
    for graph, pairs in zip(graphs, edges, strict=True):
        graph.add_edges_from(pairs)
    objectives = [cd.Modularity(graph) for graph in graphs]

    def peer_values():
        return [graph.community_optimal_modularity().modularity for graph in peers]

    values = cd.solve_many(array).values
    if not np.allclose(peer_values(), [float(value) for value in values[:IGRAPH_COUNT]]):
        raise SystemExit("igraph and exactcd disagree")
    if not values == cd.solve_many(graphs).values == cd.solve_many(objectives).values:
        raise SystemExit("the three kinds of input disagree")
    peer = microseconds(peer_values, IGRAPH_COUNT)
    ways = (
        lambda: cd.solve_many(array, workers=1).values,
        lambda: [result.value for result in cd.solve_many(array, workers=1)],
        lambda: cd.solve_many(graphs, workers=1).values,
        lambda: cd.solve_many(objectives, workers=1).values,
    )
    ours = [microseconds(way, COUNT) for way in ways]
    print(f"| {size} | {peer:.0f} | " + " | ".join(f"{t:.2f} ({peer / t:.0f}×)" for t in ours) + " |")


def main():
    print("| Nodes | igraph, µs | array, `.values` | array, each `Result` | networkx graphs | objectives |")
    print("|---|---|---|---|---|---|")
    for size in (6, 7, 8):
        solves(size)


if __name__ == "__main__":
    main()
