"""`exactcd compare`."""

from fractions import Fraction
from typing import Any

import exactcd
from exactcd.cli.options import OBJECTIVE, SOLVER, AsJson, Group, Network, option, with_options
from exactcd.cli.output import community_text, note, say, say_fields, say_json, say_table, status_line
from exactcd.cli.reading import READING
from exactcd.core.numbers import as_decimal, with_decimal

MAX_SHOWN_NODES = 16
"""Partitions of more nodes than this are left to --json."""

MAX_SHOWN_CHOICES = 12
MAX_SHOWN_DIGITS = 12

COMPARE: Group = {
    **{name: OBJECTIVE[name] for name in ("alpha", "gamma", "null", "rule")},
    "max_choices": option(int, "N", "The most tied choices of transient layers to solve. Default 100."),
    "max_optima": option(int, "N", "The most tied optima to score from one solve. Default 100."),
    **SOLVER,
    "time_limit": option(float, "SECONDS", "Stop, and say what is not proved. Default 60; inf for none."),
}


@with_options(COMPARE, READING)
def compare(net: Network, as_json: AsJson = False, **options: Any) -> None:
    """Score the optima of early, simultaneous and late fusion under each other's objectives."""
    with status_line() as show:
        found = exactcd.compare(net, progress=show, **options)
    for text in found.notes:
        note(text)
    if as_json:
        return say_json(found.to_dict())
    small = len(found.objective.items) <= MAX_SHOWN_NODES
    rows = (
        [
            name.upper(),
            f"{len(method.scored)}{'+' * (not method.complete)}" if method.proved else "not proved",
            *map(_span, method.scores.values()),
            *[_partition(method.optima[0])] * small,
        ]
        for name, method in found.methods.items()
    )
    say_table(
        ["method", "optima", *(f"Q_{name.upper()}" for name in found.methods), *["first optimum"] * small],
        rows,
    )
    say()
    say_fields((f"under Q_{name.upper()}", found.ranking(name)) for name in found.methods)
    if found.late_fusion:
        say()
        _say_choices(found.late_fusion, small)


def _say_choices(late: Any, small: bool) -> None:
    rows = (
        [layer.name, _optima(layer.optimum), f"{layer.transient_graphs}{'+' * (not layer.complete)}"]
        for layer in late.layers
    )
    say_table(["layer", "tied optima", "transient graphs"], rows)
    say()
    say(f"LF optimum over {len(late.choices)} transient multiplex(es): {_span(late.value_range)}")
    if small and 1 < len(late.choices) <= MAX_SHOWN_CHOICES:
        header = [*(f"transient {layer.name}" for layer in late.layers), "choices", "Q_LF", "an optimum"]
        rows = (
            [
                *map(_partition, c.transient.values()),
                c.count,
                _span((c.result.value,)),
                _partition(c.result.communities),
            ]
            for c in late.choices
        )
        say_table(header, rows)


def _optima(result: Any) -> str:
    if result.optima_count is None:
        return "not proved"
    if result.optima_count >= 10**MAX_SHOWN_DIGITS:
        return f"over 10^{MAX_SHOWN_DIGITS}"
    return f"{result.optima_count:,}{'+' * (not result.count_is_exact)}"


def _span(ends: tuple[Fraction, ...]) -> str:
    texts = (
        with_decimal(x) if x.denominator < 10**MAX_SHOWN_DIGITS else as_decimal(x)
        for x in dict.fromkeys(ends)
    )
    return " to ".join(texts)


def _partition(communities: list[list[Any]]) -> str:
    return " | ".join(map(community_text, communities))
