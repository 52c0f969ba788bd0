"""Time complete maps against solving their corners from cold, and count what Leiden with CHAMP misses.

python -m benchmarks.maps DATA [--multiplex FILE] [--only NAME]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any

import igraph
import leidenalg

import exactcd as cd
from exactcd.analysis.maps.envelope import Envelope, Plane
from exactcd.analysis.maps.polygons import box
from exactcd.analysis.maps.result import ParameterMap
from exactcd.core.layer import Layer

RUNS, OMEGA_STEPS = 1000, 25
GROUP = 15
REPEATS, SECONDS_PER_ROW = 9, 15


def aarhus_group(data: Path) -> cd.Multiplex:
    """Return the lunch and work ties among the Aarhus staff who have the most of them."""
    whole = cd.read(data / "multiplex/aarhus/CS-Aarhus_multiplex.edges", layers="lunch,work")
    degree = [sum(layer.adjacency.out.get(v, 0) for layer in whole.layers) for v in range(len(whole.nodes))]
    kept = sorted(sorted(range(len(degree)), key=lambda v: -degree[v])[:GROUP])
    edges = (
        [(kept.index(u), kept.index(v), w) for (u, v), w in layer.edges.items() if u in kept and v in kept]
        for layer in whole.layers
    )
    return cd.Multiplex.from_edges(GROUP, *edges)


def leiden_runs(network: cd.Multiplex, ranges: dict[str, tuple[int, int]]) -> Iterator[list[int]]:
    """Yield one run at the middle of each cell of an even grid."""

    def spaced(axis: str, steps: int) -> list[float]:
        low, high = ranges[axis]
        return [low + (high - low) * (k + 0.5) / steps for k in range(steps)]

    def graph(layer: Layer) -> igraph.Graph:
        weights = {"weight": [float(w) for w in layer.edges.values()]}
        nodes = {"id": list(range(len(network.nodes)))}
        return igraph.Graph(len(network.nodes), list(layer.edges), edge_attrs=weights, vertex_attrs=nodes)

    graphs, kind = list(map(graph, network.layers)), leidenalg.RBConfigurationVertexPartition
    if "omega" not in ranges:
        for seed, gamma in enumerate(spaced("gamma", RUNS)):
            options = {"weights": "weight", "resolution_parameter": gamma, "seed": seed}
            yield leidenalg.find_partition(graphs[0], kind, **options).membership
        return
    places = [(g, w) for g in spaced("gamma", RUNS // OMEGA_STEPS) for w in spaced("omega", OMEGA_STEPS)]
    for seed, (gamma, omega) in enumerate(places):
        options = {"interslice_weight": omega, "resolution_parameter": gamma, "seed": seed}
        yield [
            label
            for layer in leidenalg.find_partition_temporal(graphs, kind, **options)[0]
            for label in layer
        ]


def timed(*jobs: Callable[[], Any]) -> list[float]:
    """Return each job's median CPU time. The jobs take turns, so that they meet the same noise."""
    times: list[list[float]] = [[] for _ in jobs]
    while len(times[0]) < REPEATS and sum(map(sum, times)) < SECONDS_PER_ROW:
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return list(map(median, times))


def row(name: str, network: cd.Multiplex, ranges: dict[str, Any], with_leiden: bool = False) -> str:
    options = {"objective": "multilayer", "coupling": "ordinal"} if "omega" in ranges else {}
    found = cd.map(network, **ranges, **options)
    places = [dict(zip(ranges, corner.corners[0], strict=True)) for corner in found.corners]

    def from_cold() -> list[cd.Result]:
        return [cd.solve(network, threads=1, all=True, max_optima=100, **x, **options) for x in places]

    # This also loads the kernels.
    for corner, result in zip(found.corners, from_cold(), strict=True):
        assert (found.value(*corner.corners[0]), corner.optima_count) == (result.value, result.optima_count)
    warm, cold = timed(lambda: cd.map(network, threads=1, **ranges, **options), from_cold)
    cells = [name, found.status, len(found.regions), len(places), found.solves]
    cells += [f"{warm:.2g}", f"{cold:.2g}", f"{warm / cold:.2f}"]
    cells += missed(found, network, ranges) if with_leiden else ["", ""]
    return f"| {' | '.join(map(str, cells))} |"


def missed(found: ParameterMap, network: cd.Multiplex, ranges: dict[str, Any]) -> list[Any]:
    runs = list(leiden_runs(network, ranges))
    # CHAMP keeps the upper envelope of the runs.
    champ = Envelope(box([(Fraction(low), Fraction(high)) for low, high in ranges.values()]))
    for labels in {found.objective.labels(run) for run in runs}:
        champ.add(found.family.plane(labels))
    wrong = champ.cells.keys() - {Plane.of(*region.coefficients) for region in found.regions}
    return [len(found.coverage(runs).missed), f"{len(wrong)} of {len(champ.cells)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public networks")
    parser.add_argument("--multiplex", help="a small undirected multiplex, in place of part of Aarhus")
    parser.add_argument("--only", default="", help="run the rows whose names contain this")
    given = parser.parse_args()
    small = cd.read(given.multiplex) if given.multiplex else aarhus_group(given.data)
    title = Path(given.multiplex).stem if given.multiplex else f"Aarhus, {GROUP} people"
    london = cd.read(given.data / "multiplex/london/london_transport_multiplex.edges")

    def single(name: str, low: str, high: str, with_leiden: bool = False) -> tuple[Any, ...]:
        network = cd.read(given.data / f"single/{name}.net")
        return f"{name}, γ {low}:{high}", network, {"gamma": (Fraction(low), Fraction(high))}, with_leiden

    cases = [
        *(single(name, "0", "4", with_leiden=True) for name in ("karate", "dolphins")),
        (f"{title}, γ 0:2, ω 0:1", small, {"gamma": (0, 2), "omega": (0, 1)}, True),
        *(single(name, "0", "4") for name in ("lesmis", "a00", "p53", "polbooks", "football")),
        single("netscience", "0.5", "2"),
        ("London, γ 0.8:1.5", london, {"gamma": "0.8:1.5"}),
    ]
    header = ["Map", "Status", "Regions", "Corners", "Solves", "CPU s", "Its corners from cold", "Ratio"]
    header += [f"Regions that {RUNS:,} Leiden runs miss", "CHAMP regions that are nowhere optimal"]
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for case in cases:
        if given.only in case[0]:
            print(row(*case), flush=True)


if __name__ == "__main__":
    main()
