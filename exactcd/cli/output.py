"""Printing. Results go to standard output; progress and notes go to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exactcd.core.numbers import as_decimal
from exactcd.core.partition import item_text
from exactcd.core.result import Progress

QUIET_SECONDS = 1.0
"""How long a job runs before it shows progress."""

LOG_SECONDS = 5.0
"""The time between lines of progress when standard error is not a terminal."""


def plain(text: object) -> str:
    """Return text in which a label's control characters cannot act on the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(text))


def say(text: object = "") -> None:
    """Print one line of a result."""
    print(plain(text))


def note(text: object) -> None:
    """Print one line to standard error."""
    print(plain(text), file=sys.stderr, flush=True)


def say_json(record: Any) -> None:
    """Print a result for programs."""
    sys.set_int_max_str_digits(0)  # a count of ties can be longer than Python prints by default
    print(json.dumps(record, default=str))


def say_fields(fields: Iterable[tuple[str, object]]) -> None:
    """Print names and values in two columns."""
    rows = list(fields)
    width = max(len(name) for name, _ in rows)
    for name, value in rows:
        say(f"{name:<{width}}  {value}")


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose cells are never read as markup."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(plain(name)), overflow="fold") for name in header)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def community_text(community: Iterable[Any]) -> str:
    """Return a community's members; a node's copy reads `node@layer`."""
    return ", ".join(map(item_text, community))


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Give a function that shows the state of a long job: in place on a terminal, or else as a log."""
    terminal = sys.stderr.isatty()
    due = time.perf_counter() + QUIET_SECONDS

    def show(text: str) -> None:
        nonlocal due
        if time.perf_counter() >= due:
            due = time.perf_counter() + (0.2 if terminal else LOG_SECONDS)
            print(
                f"\r{plain(text)}\x1b[K" if terminal else plain(text),
                end="" if terminal else "\n",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield show
    finally:
        if terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


@contextmanager
def solve_progress() -> Iterator[Callable[[Progress], None]]:
    """Give the `progress` argument of `solve`."""

    def text(state: Progress) -> str:
        value, bound, gap = map(as_decimal, (state.value, state.upper_bound, state.upper_bound - state.value))
        return f"{state.seconds:.0f} s  value {value}  bound {bound}  gap {gap}"

    with status_line() as show:
        yield lambda state: show(text(state)) if state.seconds >= QUIET_SECONDS else None
