"""`exactcd map`."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli import STARTED
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, say_table, status_line
from exactcd.cli.reading import READING
from exactcd.core.errors import InputError
from exactcd.core.numbers import as_decimal, as_text, with_decimal
from exactcd.core.partition import community_count

MAX_SHOWN_ITEMS = 16
"""Partitions of more nodes than this are left to --json."""

BATCH: Group = {
    "workers": option(int, "N", "Processes for a grid. Default: every core."),
    "scheduler": option(str, "ADDRESS", "Solve a grid on this dask cluster."),
    "checkpoint": option(str, "FILE", "Keep a grid's finished points here, and resume from them."),
}

MAP: Group = {
    "gamma": option(str, "NUMBER|LOW:HIGH", "The resolution, or a range such as 0:4. Default 1."),
    "omega": option(str, "NUMBER|LOW:HIGH", "The coupling strength, or a range such as 0:2 or 0:inf."),
    "alpha": option(
        str, "A,B,...|all|grid|best", "The layers' shares; or their regions, a grid of them, or the best."
    ),
    "step": option(str, "NUMBER", "The spacing of --alpha grid. Default 0.1."),
    "tolerance": option(str, "NUMBER", "How close --alpha best must come to the best value. Default 0.0001."),
    "max_optima": option(int, "N", "The most tied optima to list at one place. Default 100."),
    "time_limit": option(
        float, "SECONDS", "Stop, and mark what is not confirmed. A grid's is for each point."
    ),
}


@with_options(OBJECTIVE, SOLVER, MAP, BATCH, READING)
def map(
    net: Network,
    partitions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A heuristic's partitions, one in each column. May be repeated."),
    ] = None,
    ties: Annotated[
        bool | None,
        typer.Option("--ties/--no-ties", help="Count the tied optima. Default: except on a grid."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the map: .png, .pdf or .svg.")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find where each partition is optimal, over γ, ω or α."""
    from exactcd import plotting
    from exactcd.analysis.maps import AlphaGrid, BestAlpha

    if plot:
        plotting.require_destination(plot)
    with status_line() as show:
        found = exactcd.map(net, partitions=partitions, ties=ties, progress=show, **options)
    found = replace(found, setup_seconds=time.perf_counter() - STARTED - found.seconds)
    for text in found.notes:
        note(text)
    try:
        if as_json:
            say_json(found.to_dict())
        else:
            {AlphaGrid: _say_grid, BestAlpha: _say_best}.get(type(found), _say_map)(found)
    finally:  # a closed pipe must not cost the picture
        if plot and getattr(found, "axes", None) == ("alpha1",) and found.heuristic is None:
            with status_line() as show:
                plotting.save(plotting.profiles(_fusions(found, options, show)), plot)
        elif plot:
            plotting.save(plotting.picture(found), plot)


def _fusions(found: Any, options: dict[str, Any], show: Callable[[str], None]) -> list[Any]:
    """Return the map, with those of the other fusion objectives that apply, in what time is left."""
    maps = {found.objective.name: found}
    shared = {
        name: options[name] for name in ("alpha", "gamma", "method", "threads", "seed") if name in options
    }
    for name in ("ef", "sf", "lf") if found.parameters["null"] == "configuration" else ():
        limit = options.get("time_limit")
        left = limit and max(0, limit - sum(other.seconds for other in maps.values()))
        if name in maps or left == 0 or any(other.interrupted for other in maps.values()):
            continue
        try:
            maps[name] = exactcd.map(
                found.objective.network, objective=name, ties=False, time_limit=left, progress=show, **shared
            )
        except InputError as error:
            note(f"The picture leaves out {name}: {error}")
    return [maps[name] for name in ("ef", "sf", "lf") if name in maps]


def _count(face: Any) -> str:
    if face.optima_count is None:
        return "?"
    count = f"{face.optima_count:,}" if face.optima_count < 10**15 else as_decimal(face.optima_count, 3)
    return count if face.count_is_exact else f"at least {count}"


def _state(face: Any) -> str:
    return "yes" if face.confirmed else "no" if face.gap is None else f"no, within {as_decimal(face.gap)}"


def _say_faces(kind: str, faces: Any, found: Any, hits: Any = None) -> None:
    columns: dict[str, Any] = {
        kind: range(1, len(faces) + 1),
        ", ".join(found.axes): [f.where for f in faces],
    }
    columns["communities"] = [community_count(face.labels) for face in faces]
    if any(face.ties for face in faces):
        columns["optima"] = [_count(face) for face in faces]
    if not found.complete:
        columns["confirmed"] = [_state(face) for face in faces]
    if hits is not None:
        columns["heuristic"] = [count or "missed" for count in hits]
    if kind == "region" and len(found.objective.items) <= MAX_SHOWN_ITEMS:
        columns["partition"] = [" | ".join(community_text(c) for c in face.communities) for face in faces]
    if kind == "corner":
        del columns["communities"]
    say()
    say_table(list(columns), zip(*columns.values(), strict=True))


def _say_map(found: Any) -> None:
    confirmed = sum(region.confirmed for region in found.regions)
    proof = "none is missing" if found.complete else f"{confirmed} confirmed"
    say_fields(
        [("status", found.status), ("regions", f"{len(found.regions)}; {proof}"), ("solves", found.solves)]
    )
    coverage = found.heuristic
    _say_faces("region", found.regions, found, coverage and coverage.hits)
    _say_faces("corner", found.corners, found)
    if coverage:
        say()
        say(f"The heuristic misses {len(coverage.missed)} of {len(found.regions)} regions.")
        rows = [
            (name, _placed(place)) for name, place in zip(coverage.names, coverage.placements, strict=True)
        ]
        say_table(["partition", "optimal" if found.complete else "as good as any found"], rows)


def _placed(placement: Any) -> str:
    kind, positions = (
        ("in region", placement.regions) if placement.regions else ("only at corner", placement.corners)
    )
    if not placement.regions and placement.edges:
        kind = "only on the edges at corner"
    return f"{kind} {', '.join(str(position + 1) for position in positions)}" if positions else "nowhere"


def _shares(alpha: Any) -> str:
    return ",".join(as_text(share) for share in alpha)


def _say_grid(grid: Any) -> None:
    best = f"{with_decimal(grid.results[grid.best].value)} at alpha {_shares(grid.best)}"
    say_fields([("status", grid.status), ("best", best)])
    say()
    rows = [
        (
            _shares(alpha),
            r.status,
            community_count(r.labels),
            as_decimal(r.upper_bound),
            with_decimal(r.value),
        )
        for alpha, r in grid.results.items()
    ]
    say_table(["alpha", "status", "communities", "upper bound", "value"], rows)


def _say_best(best: Any) -> None:
    fields = [("status", best.status), ("alpha", _shares(best.alpha)), ("value", with_decimal(best.value))]
    say_fields([*fields, ("upper bound", with_decimal(best.upper_bound)), ("solves", len(best.samples))])
    say()
    rows = [
        (name, as_decimal(share), f"{as_decimal(low)} to {as_decimal(high)}")
        for name, share, (low, high) in zip(
            best.objective.network.layer_names, best.alpha, best.enclosure, strict=True
        )
    ]
    say_table(["layer", "share", "share in any better alpha"], rows)
    say()
    for community in best.communities:
        say(community_text(community))
