"""`exactcd reproduce`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.commands.map import BATCH
from exactcd.cli.commands.study import EXPERIMENT
from exactcd.cli.options import AsJson, Group, option, with_options
from exactcd.cli.output import note, say, say_json, status_line

REPRODUCE: Group = {
    "london": option(str, "PATH", "Your copy of london_transport_multiplex.edges."),
    "only": option(str, "toys,examples,karate,london", "Default: all that have their data."),
    "tolerance": option(str, "NUMBER", "For London's best alpha; 0 leaves it out. Default 0.0001."),
    "time_limit": option(float, "SECONDS", "For each grid point and each map. Default 60."),
}


@with_options(REPRODUCE, EXPERIMENT, BATCH)
def reproduce(
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where the tables and figures go.")] = "results",
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Redo the papers' experiments with exact optima."""
    with status_line() as show:
        found = exactcd.reproduce(out, progress=show, **options)
    for text in found.notes:
        note(text)
    if as_json:
        return say_json(found.to_dict())
    for name, lines in found.findings.items():
        for line in (f"[{name}]", *lines, ""):
            say(line)
    say(f"Wrote {len(found.files)} files to {out}.")
