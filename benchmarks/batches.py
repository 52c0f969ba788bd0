"""Batched exact solves against a loop over igraph, and the rate of searches.

Run as `python -m benchmarks.batches`. Solves are timed in CPU time on one core, best of three, with
converting the input and reading every value. Each side's graphs are built beforehand.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable

import igraph
import networkx as nx
import numpy as np

import exactcd as cd
from exactcd.counterexamples.cases import Case

COUNT, IGRAPH_COUNT = 20_000, 1_000


def microseconds(work: Callable[[], object], count: int) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) / count * 1e6


def random_matrices(size: int) -> np.ndarray:
    upper = np.triu(np.random.default_rng(size).random((2 * COUNT, size, size)) < 0.5, 1)
    upper = upper[upper.any(axis=(1, 2))][:COUNT]
    return (upper | upper.transpose(0, 2, 1)).astype(np.int8)


def solves(size: int) -> None:
    array = random_matrices(size)
    edges = [np.argwhere(np.triu(matrix)).tolist() for matrix in array]
    peers = [igraph.Graph(size, pairs) for pairs in edges[:IGRAPH_COUNT]]
    graphs = [nx.empty_graph(size) for _ in edges]
    for graph, pairs in zip(graphs, edges, strict=True):
        graph.add_edges_from(pairs)
    objectives = [cd.Modularity(graph) for graph in graphs]

    def peer_values() -> list[float]:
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


def values(net: Case) -> bool:
    return net.ef.value >= net.sf.value


def ties(net: Case) -> bool:
    return all(net.ef.score(partition) >= net.sf.value for partition in net.sf.optima)


def decomposition(net: Case) -> bool:
    late = net.lf
    return all(late.value == net.sf.score(p) + late.theta(p) + late.delta(p) for p in late.optima)


def library_calls(net: Case) -> bool:
    return cd.solve(cd.EarlyFusion(net)).value >= cd.solve(cd.SimultaneousFusion(net)).value


def searches() -> None:
    print("\n| Claim, on two layers | Nodes | Networks | Networks a second, one core |")
    print("|---|---|---|---|")
    for title, claim, nodes in (
        ("plain Python: two optima", values, 6),
        ("plain Python: ties and scores", ties, 5),
        ("plain Python: late fusion, Θ and Δ′", decomposition, 5),
        ("plain Python: two calls of `cd.solve`", library_calls, 4),
        ("`theorem-1`, by the check of `prove`", "theorem-1", 4),
    ):
        cd.search(claim, nodes=3, workers=1)
        began = time.process_time()
        result = cd.search(claim, nodes=nodes, workers=1)
        rate = result.checked / (time.process_time() - began)
        if result.verdict != "exhausted":
            raise SystemExit(f"{title}: {result}")
        print(f"| {title} | {nodes} | {result.checked:,} | {rate:,.0f} |")


def command() -> None:
    print("| `exactcd search ef-optimum-at-least-sf` | Networks | Wall seconds | Peak MB |")
    print("|---|---|---|---|")
    for options in ("--nodes 5 --workers 1", "--nodes 6 --workers 1", "--nodes 6"):
        arguments = [
            "-m",
            "exactcd",
            "search",
            "ef-optimum-at-least-sf",
            "--layers",
            "2",
            "--json",
            *options.split(),
        ]
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            record = json.load(child.stdout)
            kilobytes = os.wait4(child.pid, 0)[2].ru_maxrss  # of the largest process, on Linux
        seconds = time.perf_counter() - began
        if record["verdict"] != "exhausted":
            raise SystemExit(record["statement"])
        print(f"| `{options}` | {record['checked']:,} | {seconds:.1f} | {kilobytes / 1024:.0f} |")


def main() -> None:
    command()  # first, since a child's peak memory starts from its parent's
    print()
    print("| Nodes | igraph, µs | array, `.values` | array, each `Result` | networkx graphs | objectives |")
    print("|---|---|---|---|---|---|")
    for size in (6, 7, 8):
        solves(size)
    searches()


if __name__ == "__main__":
    main()
