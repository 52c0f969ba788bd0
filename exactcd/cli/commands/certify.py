"""`exactcd certify`."""

import math
import time
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

import exactcd
from exactcd.cli import STARTED
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, say_table, solve_progress
from exactcd.cli.reading import READING
from exactcd.core.numbers import as_decimal, with_decimal

if TYPE_CHECKING:
    from exactcd.analysis.certify import Certification

JUDGING: Group = {
    "max_optima": option(int, "N", "Among how many tied optima to seek the nearest. Default 100."),
    "certificate": option(str, "FILE", "Write a proof that `exactcd verify` checks."),
}


@with_options(OBJECTIVE, SOLVER, JUDGING, READING)
def certify(
    net: Network,
    partition: Annotated[
        list[str],
        typer.Option(
            metavar="FILE",
            help="A node,community or node,layer,community table. May be repeated, or have a column a run.",
        ),
    ],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Say whether a partition is optimal, and if not, by how much it misses."""
    with solve_progress() as progress:
        answer = exactcd.certify(net, partitions=partition, progress=progress, **options)
    setup_seconds = time.perf_counter() - STARTED - answer.result.seconds
    answer = replace(answer, result=replace(answer.result, setup_seconds=setup_seconds))
    for text in answer.result.notes:
        note(text)
    if as_json:
        return say_json(answer.to_dict())
    _describe(answer)


def _describe(answer: "Certification") -> None:
    count, proved = len(answer.judgements), answer.result.status == "optimal"
    at_most = "" if proved else "at most "
    fields = [("best given", answer.name)] * (count > 1)
    fields += [("verdict", answer.verdict), ("value", with_decimal(answer.value))]
    if proved:
        fields.append(("optimum", with_decimal(answer.best)))
    else:
        fields += [
            ("best found", with_decimal(answer.best)),
            ("upper bound", with_decimal(answer.upper_bound)),
        ]
    share = f", {_percent(answer.relative_gap)} of the optimum" if answer.relative_gap else ""
    fields.append(("gap", f"{at_most}{with_decimal(answer.gap)}{share}"))
    if answer.better is not None:
        fields += [("ARI", as_decimal(answer.ari)), ("NMI", f"{answer.nmi:.6f}")]
        fields.append((f"nodes to move ({len(answer.differing)})", community_text(answer.differing)))
    if count > 1:
        undecided = f", {answer.undecided} undecided" if answer.undecided else ""
        fields.append(("hit rate", f"{answer.hits} of {count} proved optimal{undecided}"))
    say_fields([*fields, ("method", f"{answer.result.method}, {answer.result.seconds:.3f} s")])
    if count > 1:
        say()
        say_table(
            ["partition", "verdict", "value", f"gap {at_most}".strip(), "ARI", "NMI", "nodes to move"],
            (
                [
                    j.name,
                    j.verdict,
                    *map(as_decimal, (j.value, j.gap, j.ari)),
                    f"{j.nmi:.6f}",
                    len(j.differing),
                ]
                for j in answer.judgements
            ),
        )
    if answer.better is not None:
        say()
        say("The nearest optimum found:" if proved else "A better partition:")
        for number, community in enumerate(answer.better, 1):
            say(f"community {number} ({len(community)}): {community_text(community)}")


def _percent(share: Fraction) -> str:
    """Round up, so that "at most" stays true and a miss never reads as 0%."""
    return f"{as_decimal(Fraction(math.ceil(share * 10**6), 10**4), 4)}%"
