"""`exactcd solve`."""

import time
from dataclasses import replace
from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli import STARTED
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Network, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, solve_progress
from exactcd.cli.reading import READING
from exactcd.core.numbers import with_decimal


@with_options(OBJECTIVE, SOLVER, READING)
def solve(
    net: Network,
    all: Annotated[bool, typer.Option("--all", help="Count and list the tied optima.")] = False,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find a partition of maximum value, and prove it."""
    with solve_progress() as progress:
        result = exactcd.solve(net, all=all, progress=progress, **options)
    result = replace(result, setup_seconds=time.perf_counter() - STARTED - result.seconds)
    for text in result.notes:
        note(text)
    if as_json:
        return say_json(result.to_dict())
    say_fields([("status", result.status), ("value", with_decimal(result.value))])
    for community in result.communities:
        say(community_text(community))
