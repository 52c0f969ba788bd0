"""`exactcd prove`."""

from textwrap import shorten
from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, option, with_options
from exactcd.cli.output import note, say, say_json, say_table, status_line
from exactcd.cli.reading import READING

MAX_SUMMARY = 110
"""The characters of a claim's result in the table; naming the claim shows all of it."""

PROVE: Group = {
    "on": option(str, "NET", "Test the claims on this network file, or toy:NAME."),
    "write_ups": option(str, "FOLDER", "Write each claim's Markdown page here."),
    **{name: OBJECTIVE[name] for name in ("alpha", "gamma", "omega", "coupling", "presence", "null")},
    **SOLVER,
    "time_limit": option(float, "SECONDS", "For the tests on networks. Default 60; inf for none."),
    "seed": option(int, "N", "For the random networks and the heuristics. Default 0."),
}


@with_options(PROVE, READING)
def prove(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="One claim, or a derivation of your own in FILE.py. Default all."
        ),
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Derive the papers' claims, and check them against exact optima."""
    with status_line() as show:
        report = exactcd.prove(name, progress=show, **options)
    if report.interrupted:
        note(
            "Ctrl-C came before the tests on networks were finished. The derivations and witnesses are "
            "complete."
        )
    if as_json:
        say_json(report.to_dict())
    elif name is not None:
        for claim in report:
            for line in claim.lines():
                say(line)
    elif "on" in options:
        say_table(
            ["claim", "in general", "here", ""],
            ([c.name, c.verdict, c.on.verdict, shorten(c.summary, MAX_SUMMARY)] for c in report),
        )
    else:
        say_table(["claim", "verdict", ""], ([claim.name, claim.verdict, claim.summary] for claim in report))
        note("exactcd prove NAME shows a claim's statement, hypotheses and steps.")
