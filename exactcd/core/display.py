"""HTML for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from exactcd.core.numbers import Exact, as_decimal, with_decimal

if TYPE_CHECKING:
    from exactcd.core.multiplex import Multiplex
    from exactcd.core.result import Result

MAX_ROWS = 30
MAX_MEMBERS = 40
_LONGEST_FRACTION = 80

# Notebooks typeset whatever lies between dollar signs, except inside these classes.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def result_html(result: "Result") -> str:
    """Return a result's status, value and communities as tables."""
    fields: list[tuple[str, object]] = [("status", result.status), ("value", _number(result.value))]
    if result.status != "optimal":
        fields += [("upper bound", _number(result.upper_bound)), ("gap", _number(result.gap))]
    if result.normalised is not None:
        fields.append(("normalised", _number(result.normalised)))
    if result.ties is not None:
        fields.append(("optima", "at least " * (not result.ties.count_is_exact) + _number(result.ties.count)))
    if result.margin is not None:
        fields.append(("margin", _number(result.margin)))
    fields.append(("parameters", ", ".join(f"{name} {_joined(x)}" for name, x in result.parameters.items())))
    fields.append(("method", f"{result.method}, {result.seconds:.3g} s"))
    layered = result.parameters.get("objective") == "multilayer"
    rows = [
        (number, len(members), _joined([f"{x[0]}@{x[1]}" for x in members] if layered else members))
        for number, members in enumerate(result.communities)
    ]
    notes = dict.fromkeys([*result.reading.get("notes", ()), *result.notes])
    return _FRAME.format(_table((), fields) + _table(("community", "size", "members"), rows) + _notes(notes))


def network_html(network: "Multiplex") -> str:
    """Return a network's size, its layers and the notes from reading it."""
    rows = [
        (x.name, len(x.active), len(x.edges), _number(x.weight), "directed" if x.directed else "undirected")
        for x in network.layers
    ]
    couplings = f", {len(network.couplings):,} edge(s) between layers" * bool(network.couplings)
    return _FRAME.format(
        f"<p><b>Multiplex</b>: {len(network.nodes):,} node(s), {len(rows):,} layer(s){couplings}</p>"
        + _table(("layer", "active nodes", "edges", "total weight", "direction"), rows)
        + _notes(network.reading.get("notes", ()))
    )


def _number(number: Exact) -> str:
    text = with_decimal(number)
    return text if len(text) <= _LONGEST_FRACTION else f"about {as_decimal(number, 12)}"


def _joined(values: Any) -> str:
    if not isinstance(values, list):
        return str(values)
    rest = f", and {len(values) - MAX_MEMBERS:,} more" * (len(values) > MAX_MEMBERS)
    return ", ".join(map(str, values[:MAX_MEMBERS])) + rest


def _text(value: object) -> str:
    # Viewers that ignore the frame's classes still cannot pair dollar signs in separate elements.
    return escape(str(value)).replace("$", "<span>$</span>")


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{_text(x)}</{tag}>' for x in cells) + "</tr>"

    head = f"<thead>{row('th', header)}</thead>" if header else ""
    rest = f"<p>and {len(rows) - MAX_ROWS:,} more</p>" * (len(rows) > MAX_ROWS)
    return (
        f"<table>{head}<tbody>{''.join(row('td', cells) for cells in rows[:MAX_ROWS])}</tbody></table>{rest}"
    )


def _notes(notes: Iterable[str]) -> str:
    return "".join(f"<p><small>{_text(note)}</small></p>" for note in notes)
