"""`exactcd study`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.commands.map import BATCH
from exactcd.cli.options import SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import note, say, say_json, say_table, status_line
from exactcd.cli.reading import READING

EXPERIMENT: Group = {
    "runs": option(int, "N", "Louvain and Leiden runs at each point. Default 20."),
    "figures": option(str, "png|pdf|svg|none", "The figures' format. Default png."),
    "seed": SOLVER["seed"],
}

STUDY: Group = {
    "known": option(str, "FILE", "Known labels, with the header node,community, for ARI and NMI."),
    "column": option(str, "NAME", "The column of --known that holds the labels."),
    "out": option(str, "FOLDER", "Write the tables and figures here."),
    "objectives": option(str, "ef,sf,lf", "Default all three."),
    "step": option(str, "NUMBER", "The grid's spacing. Default 0.1."),
    "gamma": option(str, "NUMBER", "The resolution. Default 1."),
    "method": SOLVER["method"],
    "time_limit": option(float, "SECONDS", "For each point."),
}

SHOWN = (
    "objective",
    "alpha",
    "status",
    "decimal",
    "communities",
    "louvain_median",
    "leiden_median",
    "ari",
    "nmi",
)


@with_options(STUDY, EXPERIMENT, BATCH, READING)
def study(
    net: Network,
    ties: Annotated[
        bool | None, typer.Option("--ties/--no-ties", help="Compare all tied optima. Default: with --known.")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Compare EF, SF and LF over a grid of α, beside heuristics and known labels."""
    with status_line() as show:
        found = exactcd.study(net, ties=ties, progress=show, **options)
    for text in found.notes:
        note(text)
    if as_json:
        return say_json(found.to_dict())
    rows = found.rows()
    keys = [key for key in SHOWN if key in rows[0]]
    say_table(
        ["value" if key == "decimal" else key.replace("_", " ") for key in keys],
        ([f"{row[key]:.6f}" if isinstance(row[key], float) else row[key] for key in keys] for row in rows),
    )
    say()
    for line in found.findings:
        say(line)
    if found.files:
        say(f"Wrote {len(found.files)} files to {options['out']}.")
