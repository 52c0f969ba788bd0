"""`exactcd mergers`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, say_table, status_line
from exactcd.cli.reading import READING
from exactcd.core.numbers import as_text, with_decimal

MERGERS: Group = {
    "coupling": option(
        str, "ordinal|categorical|given", "Which layers are coupled. Needed for three or more."
    ),
    **{name: OBJECTIVE[name] for name in ("gamma", "presence", "null")},
    "partition": option(
        str, "FILE", "Use these communities (node,layer,community), not the layers' own optima."
    ),
    **SOLVER,
    "time_limit": option(float, "SECONDS", "Stop, and say what is not confirmed. Default 60; inf for none."),
}


@with_options(MERGERS, READING)
def mergers(
    net: Network,
    partial: Annotated[
        bool,
        typer.Option("--partial", help="Also list blocks that join a community larger than their union."),
    ] = False,
    thresholds: Annotated[
        bool,
        typer.Option("--thresholds/--no-thresholds", help="Solve over all ω. Without it, only Ω is found."),
    ] = True,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find each merger between coupled layers, its bound Ω, and the ω at which it is really lost."""
    from exactcd.analysis.maps.surds import with_approximation

    with status_line() as show:
        found = exactcd.mergers(net, partial=partial, thresholds=thresholds, progress=show, **options)
    if as_json:
        for text in found.notes:
            note(text)
        return say_json(found.to_dict())

    def known(value: Any) -> str:
        return "not confirmed" if value is None else with_approximation(value)

    for merger in found.mergers:
        earlier, later = merger.layers
        say(f"{merger.kind} from layer {earlier!r} to layer {later!r}" + " (depends on a tie)" * merger.tied)
        fields = [
            ("blocks", " | ".join(map(community_text, merger.blocks))),
            ("θ", merger.theta),
            (
                "line",
                f"({as_text(merger.slope)}) γ {'-' if merger.intercept < 0 else '+'} "
                f"{as_text(abs(merger.intercept))}",
            ),
            ("Ω", with_decimal(merger.bound)),
            ("threshold", known(merger.threshold)),
            ("shown at ω", merger.window),
            *(("caveat", f"Ω need not bound the threshold: {caveat}") for caveat in merger.caveats),
        ]
        say_fields((f"  {name}", value) for name, value in fields)
        say()
    if found.mergers:
        ranges = {" and ".join(pair): keeping for pair, keeping in found.pairs.items()} | {
            "all layers": found.keeps_all
        }
        rows = (
            [name, keeping.count, with_decimal(keeping.bound), keeping.window]
            for name, keeping in ranges.items()
        )
        say_table(["layers", "mergers", "least Ω", "ω that keeps them all"], rows)
        say()
    else:
        say(found.notes[0])
    if len(found.objective.sums) > 1:
        say_fields([("ω_min", known(found.omega_min)), ("ω_max", known(found.omega_max))])
    for text in found.notes[not found.mergers :]:
        note(text)
