"""`exactcd solve`."""

import time
from dataclasses import replace
from typing import Annotated, Any

import typer

import exactcd
from exactcd.api.subjects import as_objective
from exactcd.cli import STARTED
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, solve_progress
from exactcd.cli.reading import READING
from exactcd.core.numbers import as_text, with_decimal
from exactcd.core.result import Communities, Result

QUESTIONS: Group = {
    "max_optima": option(int, "N", "How many tied optima --all lists. Default 1000."),
    "top": option(int, "K", "Rank the K best partitions, with the margin to the runner-up."),
    "together": option(list[str], "A,B,...", "Keep these nodes in one community. May be repeated."),
    "apart": option(list[str], "A,B,...", "Keep these nodes in different communities. May be repeated."),
    "max_communities": option(int, "K", "Allow at most K communities."),
    "output": option(str, "FILE", "Save the partition as CSV or JSON."),
    "certificate": option(str, "FILE", "Write a proof that `exactcd verify` checks."),
}


@with_options(OBJECTIVE, SOLVER, QUESTIONS, READING)
def solve(
    net: Network,
    all: Annotated[bool, typer.Option("--all", help="Count and list the tied optima.")] = False,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the partition (needs matplotlib).")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find a partition of maximum value, and prove it."""
    if plot is not None:
        from exactcd import plotting

        plotting.require_destination(plot)
    solving = {name: options.pop(name) for name in (*SOLVER, *QUESTIONS) if name in options}
    objective = as_objective(net, **options)
    with solve_progress() as progress:
        result = exactcd.solve(objective, all=all, progress=progress, **solving)
    result = replace(result, setup_seconds=time.perf_counter() - STARTED - result.seconds)
    for text in result.notes:
        note(text)
    if as_json:
        say_json(result.to_dict())
    else:
        _describe(result)
    if plot is not None:
        plotting.save(plotting.communities(objective, result), plot)


def _describe(result: Result) -> None:
    fields = [("status", result.status), ("value", with_decimal(result.value))]
    if result.normalised is not None:
        fields.append(("normalised", with_decimal(result.normalised)))
    if result.status == "bounded":
        fields += [("upper bound", with_decimal(result.upper_bound)), ("gap", with_decimal(result.gap))]
    if result.ties is not None:
        fields.append(
            ("tied optima", "at least " * (not result.ties.count_is_exact) + as_text(result.ties.count))
        )
    if result.margin is not None:
        fields.append(("margin", with_decimal(result.margin)))
    say_fields([*fields, ("method", f"{result.method}, {result.seconds:.3f} s")])
    if result.ranking is None and result.optima is None:
        say()
        for number, community in enumerate(result.communities, 1):
            say(f"community {number} ({len(community)}): {community_text(community)}")
    if result.optima is not None:
        say()
        for number, communities in enumerate(result.optima, 1):
            say(f"optimum {number}: {_one_line(communities)}")
    if result.ranking is not None:
        say()
        for number, (value, communities) in enumerate(result.ranking, 1):
            say(f"rank {number}, {with_decimal(value)}: {_one_line(communities)}")


def _one_line(communities: Communities) -> str:
    return " | ".join(map(community_text, communities))
