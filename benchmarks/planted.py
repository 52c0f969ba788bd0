"""Where each solver stops, on planted-partition multiplexes: python -m benchmarks.planted --plot FILE"""

import argparse
import random
from functools import partial

import exactcd as cd
from benchmarks.racing import fastest_peer, ours
from exactcd.objectives.base import Objective

COMMUNITY_SIZE, DEGREE = 15, 6
BASE = {"nodes": 60, "layers": 2, "mixing": 0.15}
SERIES = {
    "nodes": ("sf", (30, 60, 120, 240, 480, 960, 1920)),
    "layers": ("multilayer", (1, 2, 4, 8, 12, 20, 32)),
    "mixing": ("sf", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)),
}
"""For each quantity that grows: the objective, and the values that it takes."""


def planted(objective: str, nodes: int, layers: int, mixing: float) -> Objective:
    """Each layer draws its own edges; the share `mixing` of them join two planted communities."""
    rng = random.Random(f"{nodes} {layers} {mixing}")

    def layer() -> set[tuple[int, int]]:
        edges: set[tuple[int, int]] = set()
        while len(edges) < nodes * DEGREE // 2:
            across = rng.random() < mixing
            u, v = sorted(rng.sample(range(nodes), 2))
            while (u // COMMUNITY_SIZE != v // COMMUNITY_SIZE) != across or (u, v) in edges:
                u, v = sorted(rng.sample(range(nodes), 2))
            edges.add((u, v))
        return edges

    network = cd.Multiplex.from_edges(nodes, *(sorted(layer()) for _ in range(layers)))
    return (
        cd.SimultaneousFusion(network)
        if objective == "sf"
        else cd.Multilayer(network, omega=1, coupling="ordinal")
    )


def main() -> None:
    """Grow each quantity until a solver has failed at one of its values."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=20.0, help="seconds for each solve")
    parser.add_argument("--plot")
    arguments = parser.parse_args()
    curves: dict[str, dict[str, dict[float, float]]] = {}
    print("| Growing | To | exactcd | Fastest peer |\n|---|---|---|---|")
    for quantity, (objective, values) in SERIES.items():
        mine, theirs = curves.setdefault(quantity, {"exactcd": {}, "fastest peer": {}}).values()
        for done, value in enumerate(values):
            build = partial(planted, objective, **{**BASE, quantity: value})
            seconds, result = ours(build, threads=1, time_limit=arguments.limit)
            name, peer_seconds = "none", arguments.limit
            if len(theirs) == done:
                name, peer_seconds = fastest_peer(build(), arguments.limit, result.upper_bound)
            if name != "none":
                theirs[value] = peer_seconds
            if result.status == "optimal":
                mine[value] = seconds
            own = f"{seconds:.3g} s" if value in mine else f"within {float(result.gap / result.value):.1%}"
            other = f"{peer_seconds:.3g} s ({name})" if value in theirs else "stopped"
            print(f"| {quantity} | {value} | {own} | {other} |", flush=True)
            if value not in mine and value not in theirs:
                break
    if arguments.plot:
        _draw(curves, arguments.limit, arguments.plot)


def _draw(curves: dict[str, dict[str, dict[float, float]]], limit: float, path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 2.8), layout="constrained")
    axes = figure.subplots(1, len(curves), sharey=True)
    for ax, (quantity, solvers) in zip(axes, curves.items(), strict=True):
        for (name, points), style, colour in zip(
            solvers.items(), ("o-", "s--"), ("#0072B2", "#D55E00"), strict=True
        ):
            ax.plot(list(points), list(points.values()), style, color=colour, label=name)
        ax.axhline(limit, color="grey", linestyle=":", label="time limit")
        ax.set(xlabel=f"{quantity} ({SERIES[quantity][0]})", yscale="log")
    axes[0].set_ylabel("seconds to a proof")
    axes[0].legend(fontsize="small", loc="lower right")
    figure.savefig(path, dpi=130)


if __name__ == "__main__":
    main()
