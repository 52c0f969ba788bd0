"""`reproduce`: the two papers' experiments, with exact optima in place of heuristics."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from exactcd import plotting
from exactcd.analysis import maps
from exactcd.analysis.maps.surds import real_text, with_approximation
from exactcd.api.subjects import as_network
from exactcd.core.choices import listed
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number, as_decimal, non_negative, with_decimal
from exactcd.core.partition import community_count
from exactcd.core.result import Result
from exactcd.experiments.figures import write_study
from exactcd.experiments.folder import Folder
from exactcd.experiments.study import DEFAULT_RUNS, FUSIONS, Study, alpha_text, check_runs, study
from exactcd.io.attributes import attributes

EXPERIMENTS = ("toys", "examples", "karate", "london")

FIGURE_9_SHARES = (Fraction(7, 10), Fraction(3, 4))
EXAMPLE_RANGES = {"example-1": ("0:2", "0:1"), "example-2": ("1/2:5/4", "0:2")}
WRONG_CLUBS = 7
"""How many of the 34 members have the other club as their attribute, in the noisy version."""

LONDON_SIZE = (369, [312, 83, 46])
"""The stations, and each layer's edges, that the paper's figures belong to."""

LONDON_MEDIANS = {
    "ef": (Fraction("0.8282"), (Fraction(2, 5), Fraction(2, 5), Fraction(1, 5))),
    "sf": (Fraction("0.8175"), (Fraction(1), Fraction(0), Fraction(0))),
}
"""The best heuristic medians that the fusion paper reports, and their α."""


@dataclass(frozen=True, repr=False)
class Reproduction:
    """What each experiment found, as sentences, and the files that were written."""

    findings: dict[str, list[str]]
    files: tuple[Path, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd reproduce --json` prints."""
        return {"findings": self.findings, "files": list(map(str, self.files)), "notes": list(self.notes)}

    def __repr__(self) -> str:
        return f"Reproduction({', '.join(self.findings)}; {len(self.files)} files)"


def reproduce(
    out: PathLike = "results",
    *,
    only: Any = None,
    london: PathLike | None = None,
    runs: int = DEFAULT_RUNS,
    tolerance: Number = "0.0001",
    figures: str = "png",
    time_limit: Number | None = 60,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
    progress: Callable[[str], None] | None = None,
) -> Reproduction:
    """Redo the experiments, and write their tables and figures into the folder `out`.

    `only` chooses among `toys`, `examples`, `karate` and `london`. The last needs `london`, the path of
    `london_transport_multiplex.edges`; its best α is certified to within `tolerance`, or not sought if that
    is 0. `time_limit` is for each grid point and each map, and that search gets ten times as long.
    """
    chosen = listed(only) if only is not None else EXPERIMENTS[: 3 + (london is not None)]
    for name in chosen:
        require_choice("experiment", name, EXPERIMENTS)
    if "london" in chosen and london is None:
        raise InputError("the London experiment needs --london, the path of london_transport_multiplex.edges")
    network = _read_london(london) if "london" in chosen else None
    notes = check_runs(runs, seed)
    limit = None if time_limit is None else non_negative(time_limit, "time limit")
    margin = non_negative(tolerance, "tolerance")
    folder = Folder(out, figures)
    findings: dict[str, list[str]] = {}
    for name in dict.fromkeys(chosen):
        shown = (lambda text, name=name: progress(f"{name}: {text}")) if progress else None
        solving = {"time_limit": limit, "seed": seed, "progress": shown}
        batch = {"runs": runs, "workers": workers, "scheduler": scheduler, **solving}
        if name == "toys":
            lines = _toys(folder, solving)
        elif name == "examples":
            lines = _examples(folder, solving)
        elif name == "karate":
            lines = _karate(folder, batch)
        else:
            lines = _london(folder, network, margin, solving, {**batch, "checkpoint": checkpoint})
        findings[name] = list(lines)
    if only is None and london is None:
        notes.append("London was left out; give --london with the path of london_transport_multiplex.edges.")
    folder.text("summary", [line for name, lines in findings.items() for line in (f"[{name}]", *lines, "")])
    return Reproduction(findings, tuple(folder.files), (*notes, *folder.notes))


def _mapped(subject: Any, **options: Any) -> Any:
    found = maps.map(subject, **options)
    if found.interrupted:
        raise KeyboardInterrupt
    return found


def _region_rows(found: maps.ParameterMap) -> list[dict[str, Any]]:
    return [
        {
            "objective": found.objective.name,
            "region": number,
            "corners": "; ".join(", ".join(map(real_text, corner)) for corner in region.corners),
            "confirmed": region.confirmed,
            "communities": community_count(region.labels),
            "optima": region.optima_count,
            "labels": " ".join(map(str, region.labels)),
        }
        for number, region in enumerate(found.regions, 1)
    ]


def _doubt(found: maps.ParameterMap) -> str:
    return "" if found.complete else " (not confirmed)"


def _changes(found: maps.ParameterMap, axis: str) -> str:
    places = ", ".join(map(with_approximation, found.breakpoints))
    return (f"changes at {axis} = {places}" if places else f"is the same for every {axis} > 0") + _doubt(
        found
    )


def _toys(folder: Folder, solving: dict[str, Any]) -> Iterator[str]:
    for toy in ("fusion-a", "fusion-b", "fusion-c"):
        profiles = [_mapped(f"toy:{toy}", objective=name, alpha="all", **solving) for name in FUSIONS]
        folder.table(f"{toy}-regions", [row for found in profiles for row in _region_rows(found)])
        folder.figure(f"{toy}-profiles", plotting.profiles, profiles)
        for found in profiles:
            yield f"{toy}: {found.objective.name.upper()}'s optimum {_changes(found, 'a')}."
        grid = study(f"toy:{toy}", step="0.05", runs=0, ties=True, workers=1, **solving)
        write_study(grid, folder, toy)
        for share in FIGURE_9_SHARES:
            ranking = grid.ranking((share, 1 - share))
            yield f"{toy}: at a = {float(share):g}, the partitions' EF values rank {ranking}."
        yield from (f"{toy}: {note}" for note in grid.notes)


def _examples(folder: Folder, solving: dict[str, Any]) -> Iterator[str]:
    for toy, (gamma, omega) in EXAMPLE_RANGES.items():
        options = {"objective": "multilayer", "coupling": "ordinal", "omega": omega, **solving}
        found = _mapped(f"toy:{toy}", gamma=gamma, **options)
        folder.table(f"{toy}-regions", _region_rows(found))
        folder.figure(f"{toy}-map", plotting.plane, found)
        yield f"{toy}: {len(found.regions)} regions over gamma {gamma} and omega {omega}{_doubt(found)}."
        for number, region in enumerate(found.regions, 1):
            yield f"{toy}: region {number}, on {region.where}; communities: {community_count(region.labels)}."
        line = _mapped(f"toy:{toy}", **options)
        yield f"{toy}: at gamma 1 the optimum {_changes(line, 'omega')}."


def _karate(folder: Folder, batch: dict[str, Any]) -> Iterator[str]:
    import networkx as nx

    graph = nx.karate_club_graph()
    ties = Multiplex({"friendship": graph}, weight=None)
    clubs = {node: int(club == "Officer") for node, club in graph.nodes(data="club")}
    wrong = set(random.Random(batch["seed"]).sample(sorted(clubs), WRONG_CLUBS))
    # With the clubs themselves as the attribute, agreement with them is no independent test.
    for name, flipped in (("karate", set()), ("karate-noisy", wrong)):
        reported = {node: {"club": str(club ^ (node in flipped))} for node, club in clubs.items()}
        found = study(attributes(ties, reported, name="club"), known=clubs, **batch)
        write_study(found, folder, name)
        yield from (f"{name}: {line}" for line in found.findings)


def _read_london(path: Any) -> Multiplex:
    if Path(path).is_dir():
        path = Path(path) / "london_transport_multiplex.edges"
    network = as_network(path)
    size = (len(network.nodes), [len(layer.edges) for layer in network.layers])
    if size != LONDON_SIZE:
        raise InputError(
            f"{path} has {size[0]} nodes and layers of {size[1]} edges, but London has {LONDON_SIZE[0]} and "
            f"{LONDON_SIZE[1]}; for any other network use study"
        )
    return network


def _london(
    folder: Folder, network: Any, tolerance: Fraction, solving: dict[str, Any], batch: dict[str, Any]
) -> Iterator[str]:
    found = study(network, **batch)
    write_study(found, folder, "london")
    top = found.points["ef"][found.best("ef")].result
    folder.figure("london-communities", plotting.communities, network, top)
    yield from (*found.findings, *found.notes, *against_the_paper(found))
    if not tolerance:
        return
    limit = solving["time_limit"] and 10 * solving["time_limit"]
    best = _mapped(network, alpha="best", tolerance=tolerance, **{**solving, "time_limit": limit})
    folder.figure("london-best-alpha", plotting.picture, best)
    ranges = ", ".join(f"{float(low):.3f} to {float(high):.3f}" for low, high in best.enclosure)
    yield (
        f"EF: over the whole simplex, alpha {alpha_text(best.alpha)} reaches {as_decimal(best.value)} and no "
        f"alpha exceeds {as_decimal(best.upper_bound)} ({best.status}). Any better one has shares "
        f"{ranges}."
    )


def against_the_paper(found: Study) -> Iterator[str]:
    """Say how far the paper's medians lie below the optima, and whether its α is the best of the grid."""
    for name, (median, alpha) in LONDON_MEDIANS.items():
        results: dict[Any, Result] = {place: point.result for place, point in found.points[name].items()}
        own = results.pop(alpha)
        kind = "optimum" if own.status == "optimal" else "best value found"
        yield (
            f"{name.upper()}: at the paper's alpha {alpha_text(alpha)} the {kind} is "
            f"{with_decimal(own.value)}, which exceeds the paper's {float(median)} by "
            f"{as_decimal(own.value - median, 4)}."
        )
        rival = max(results, key=lambda place: results[place].value)
        if own.value >= max(result.upper_bound for result in results.values()):
            verdict = "is the best of the grid"
        else:
            verdict = (
                "is not the best of the grid" if results[rival].value > own.upper_bound else "is undecided"
            )
        yield (
            f"{name.upper()}: the paper's alpha {verdict}. The best of the others is {alpha_text(rival)}, "
            f"with {as_decimal(results[rival].value)}."
        )
