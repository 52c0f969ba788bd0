"""How often Leiden finds the optimum of London and of s838, and by how much it misses.

Run as `python -m benchmarks.leiden_runs DATA`. Each of 100 seeded leidenalg runs goes on until it stops
improving. One solve judges them all, and its certificate is checked.
"""

import argparse
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import igraph
import leidenalg

import exactcd as cd
from benchmarks.instances import instances

RUNS = 100


def mixture(objective: cd.EarlyFusion) -> igraph.Graph:
    """The one weighted graph whose modularity is early fusion."""
    weights = Counter()
    for share, layer in zip(objective.alpha, objective.network.layers, strict=True):
        for pair, weight in layer.edges.items():
            weights[pair] += share * weight / layer.weight
    return igraph.Graph(
        len(objective.items), list(weights), edge_attrs={"weight": list(map(float, weights.values()))}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| Instance | Optimum | Hits | Least gap | Median gap | Largest gap | Median ARI | Certificate |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for instance in instances("london-ef", "s838"):
        objective = instance.objective(data)
        graph, kind = mixture(objective), leidenalg.ModularityVertexPartition
        runs = [
            leidenalg.find_partition(graph, kind, weights="weight", n_iterations=-1, seed=seed).membership
            for seed in range(RUNS)
        ]
        with tempfile.TemporaryDirectory() as folder:
            answer = cd.certify(objective, partitions=runs, certificate=Path(folder) / "runs.json")
            checked = cd.verify(Path(folder) / "runs.json")
        if not checked.optimal or checked.judged != tuple(run.value for run in answer.judgements):
            raise SystemExit(f"{instance.name}: {checked.reason or 'the certificate proves something else'}")
        gaps = [float(run.relative_gap) for run in answer.judgements]
        print(
            f"| {instance.name} | {float(answer.best):.6f} | {answer.hits} of {RUNS} | {min(gaps):.4%} "
            f"| {statistics.median(gaps):.4%} | {max(gaps):.4%} "
            f"| {float(statistics.median(run.ari for run in answer.judgements)):.3f} | valid |",
            flush=True,
        )


if __name__ == "__main__":
    main()
