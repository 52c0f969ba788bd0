"""Seeded Louvain and Leiden runs, for comparison with the optima."""

import random
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from typing import Any

from exactcd.analysis.maps.families import with_fixed_layers
from exactcd.core.layer import Layer
from exactcd.core.partition import Labels, canonical, community_count, lifted
from exactcd.core.problem import Problem
from exactcd.objectives.fusion import Fusion, mixture

RESAMPLES = 2000


def has_leiden() -> bool:
    """Whether the optional library is installed."""
    return find_spec("leidenalg") is not None


def louvain(objective: Fusion, seeds: Sequence[int]) -> list[Labels]:
    """Return the partition that Blondel et al.'s method finds from each seed.

    No maintained library has it for a weighted sum of modularities, so it runs here on the reduced problem.
    """
    problem, found = with_fixed_layers(objective).problem, []
    for seed in seeds:
        rng, level, labels = random.Random(seed), problem, tuple(range(problem.size))
        while community_count(moved := _local_moves(level, rng)) < level.size:
            level, labels = level.contracted(moved), lifted(moved, labels)
        found.append(labels)
    return found


def _local_moves(problem: Problem, rng: random.Random) -> Labels:
    """From singletons, move each node in turn to the best neighbouring community until none gains."""
    home = list(range(problem.size))
    outs, intos = [Counter(v) for v in problem.out], [Counter(v) for v in problem.into]
    order, moved = rng.sample(home, len(home)), True
    while moved:
        moved = False
        for node in order:
            old, out, into = home[node], problem.out[node], problem.into[node]
            outs[old].subtract(out)
            intos[old].subtract(into)
            gains = {old: 0}
            for other, pull in problem.neighbours[node].items():
                gains[home[other]] = gains.get(home[other], 0) + pull
            for label in gains:
                gains[label] -= problem.penalty(out, intos[label]) + problem.penalty(into, outs[label])
            home[node] = new = max(gains, key=gains.__getitem__)
            outs[new].update(out)
            intos[new].update(into)
            moved |= new != old
    return canonical(home)


def leiden(objective: Fusion, seeds: Sequence[int]) -> list[Labels]:
    """Return the partition that leidenalg finds from each seed, with its default of two iterations."""
    import leidenalg

    fixed = with_fixed_layers(objective)
    terms = [(share, term.layer, term.gamma) for share, term in fixed.active]
    if fixed.name == "ef":
        terms = [(Fraction(1), mixture([term[:2] for term in terms]), fixed.gamma)]
    graphs = [(_graph(layer, len(fixed.items)), float(gamma)) for _, layer, gamma in terms]
    found = []
    for seed in seeds:
        layers = [
            leidenalg.RBConfigurationVertexPartition(graph, weights="weight", resolution_parameter=gamma)
            for graph, gamma in graphs
        ]
        optimiser = leidenalg.Optimiser()
        optimiser.set_rng_seed(seed)
        optimiser.optimise_partition_multiplex(layers, [float(share) for share, _, _ in terms])
        found.append(canonical(layers[0].membership))
    return found


def _graph(layer: Layer, size: int) -> Any:
    """Return a layer scaled to the same total as every other, since leidenalg does not normalise."""
    import igraph

    scale = 1000 / (layer.adjacency.unit * layer.adjacency.total)
    weights = [float(weight * scale) for weight in layer.edges.values()]
    return igraph.Graph(size, list(layer.edges), directed=layer.directed, edge_attrs={"weight": weights})


@dataclass(frozen=True)
class Runs:
    """The exact values of a heuristic's runs, with a 95% percentile bootstrap interval for their median."""

    values: tuple[Fraction, ...]
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[Fraction], seed: int) -> "Runs":
        """Resample the values."""
        import numpy as np

        samples = np.random.default_rng(seed).choice(np.array(values, float), (RESAMPLES, len(values)))
        low, high = np.percentile(np.median(samples, axis=1), [2.5, 97.5]).tolist()
        return cls(tuple(values), low, high)

    @property
    def median(self) -> Fraction:
        """The median value."""
        return statistics.median(self.values)


def run_both(objective: Fusion, runs: int, seed: int) -> dict[str, Runs]:
    """Run each heuristic on an objective, so many times, from the seed given."""
    outcome = {}
    for heuristic in (louvain, leiden) if has_leiden() else (louvain,):
        found = heuristic(objective, range(seed, seed + runs))
        values = {labels: objective.value_at(labels) for labels in set(found)}
        outcome[heuristic.__name__] = Runs.of([values[labels] for labels in found], seed)
    return outcome
