"""Time complete maps against the same solves from cold, and count what Leiden with CHAMP misses.

python -m benchmarks.maps DATA [--multiplex FILE] [--only NAME]
"""

import argparse
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any
from unittest import mock

import igraph
import leidenalg

import exactcd as cd
from exactcd.analysis.maps import survey
from exactcd.analysis.maps.envelope import Envelope, Plane
from exactcd.analysis.maps.polygons import box
from exactcd.core.layer import Layer

RUNS, OMEGA_STEPS = 1000, 25
GROUP = 15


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


def timed(work: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def row(name: str, network: cd.Multiplex, ranges: dict[str, tuple[int, int]]) -> str:
    options = {"objective": "multilayer", "coupling": "ordinal"} if "omega" in ranges else {}
    cd.map(network, **ranges, **options)  # loads the kernels
    with mock.patch.object(survey, "solve", wraps=survey.solve) as spy:
        found, warm = timed(lambda: cd.map(network, threads=1, **ranges, **options))
    # New objectives, since the map's own have kept their reductions.
    places = [{axis: call.args[0].parameters[axis] for axis in ranges} for call in spy.call_args_list]
    _, cold = timed(
        lambda: [cd.solve(network, threads=1, all=True, max_optima=100, **x, **options) for x in places]
    )
    with (
        mock.patch.object(
            survey, "solve", lambda *subject, starts, memory, **rest: cd.solve(*subject, **rest)
        ),
        mock.patch.object(survey, "SCOUTING_SHARE", -1),
    ):
        plain, unaided = timed(lambda: cd.map(network, threads=1, **ranges, **options))
    assert [region.corners for region in plain.regions] == [region.corners for region in found.regions]
    runs, heuristic = timed(lambda: list(leiden_runs(network, ranges)))
    # CHAMP keeps the upper envelope of the runs.
    champ = Envelope(box([(Fraction(low), Fraction(high)) for low, high in ranges.values()]))
    for labels in {found.objective.labels(run) for run in runs}:
        champ.add(found.family.plane(labels))
    wrong = champ.cells.keys() - {Plane.of(*region.coefficients) for region in found.regions}
    cells = [
        name,
        found.status,
        len(found.regions),
        found.solves,
        f"{warm:.2f}",
        f"{cold:.2f}",
        f"{warm / cold:.2f}",
    ]
    cells += [f"{unaided:.2f} ({plain.solves} solves)", f"{warm / unaided:.2f}"]
    cells += [f"{heuristic:.2f}", len(found.coverage(runs).missed), f"{len(wrong)} of {len(champ.cells)}"]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public networks")
    parser.add_argument("--multiplex", help="a small undirected multiplex, in place of part of Aarhus")
    parser.add_argument("--only", default="", help="run the rows whose names contain this")
    given = parser.parse_args()
    small = cd.read(given.multiplex) if given.multiplex else aarhus_group(given.data)
    title = Path(given.multiplex).stem if given.multiplex else f"Aarhus, {GROUP} people"
    cases = [
        *(
            (f"{n}, γ 0:4", cd.read(given.data / f"single/{n}.net"), {"gamma": (0, 4)})
            for n in ("karate", "dolphins")
        ),
        (f"{title}, γ 0:2, ω 0:1", small, {"gamma": (0, 2), "omega": (0, 1)}),
    ]
    header = ["Map", "Status", "Regions", "Solves", "CPU s", "Its solves from cold", "Ratio"]
    header += ["The map with no reuse", "Ratio"]
    header += [f"{RUNS:,} Leiden runs", "Regions missed", "CHAMP regions that are nowhere optimal"]
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for case in cases:
        if given.only in case[0]:
            print(row(*case), flush=True)


if __name__ == "__main__":
    main()
