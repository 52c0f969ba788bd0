"""Edges as a source lists them, and their weights as exact numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.numbers import Exact, rational

WEIGHT_NAMES = frozenset(
    {"weight", "weights", "w", "wt", "edgeweight", "value", "strength", "count", "frequency", "freq"}
)
_IDENTIFIERS = frozenset({"", "id", "edgeid", "key", "index", "label", "unnamed0"})
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+|/\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?") for mark, other in (".,", ",.")
}


class UndecidedWeights(InputError):
    """The edges have numbers that may or may not be their weights."""


@dataclass
class Rows:
    """The edges of one layer that have the same declared direction."""

    layer: str | None  # None for edges between layers, whose ends are (node position, layer name)
    directed: bool | None  # None where the source does not say
    origin: str = ""  # such as "net.csv, line"; one of `lines` completes it
    pairs: list[tuple[Any, Any]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    attributes: dict[str, list[Any]] = field(default_factory=dict)  # columns; None or "" for no value
    simple: bool = False  # the format has no parallel edges, so an edge listed both ways is one edge
    optional_weights: bool = False  # an edge without the weight that its neighbours have counts 1
    from_graph: bool = False  # as in networkx: parallel edges add up, and only "weight" is a weight
    matrix: bool = False  # so edges are expected in both directions
    directed_loops: bool = True  # a loop among arcs adds w to A_ii, where an undirected loop adds 2w
    semicolons: bool = False  # such files come from places that group thousands with points

    def add(self, u: Any, v: Any, line: int, weight: Any) -> None:
        """Append an edge of a format in which a weight is all that an edge has."""
        self.pairs.append((u, v))
        self.lines.append(line)
        self.attributes.setdefault("weight", []).append(weight)

    def add_record(self, pair: tuple[Any, Any], line: int, record: Mapping[str, Any]) -> None:
        """Append an edge that has any attributes."""
        for name in record:
            if name not in self.attributes:
                self.attributes[name] = [None] * len(self.pairs)
        for name, column in self.attributes.items():
            column.append(record.get(name))
        self.pairs.append(pair)
        self.lines.append(line)

    def describe_with(self, records: Sequence[Mapping[Any, Any]]) -> None:
        """Set the attributes from one mapping for each edge."""
        names = dict.fromkeys(name for record in records for name in record)
        self.attributes = {str(name): [record.get(name) for record in records] for name in names}

    def where(self, index: int) -> str:
        """Return the start of a message about an edge."""
        if self.lines:
            return f"{self.origin} {self.lines[index]}: "
        return f"{self.origin}: " if self.origin else ""

    @property
    def title(self) -> str:
        """What to call these edges in a message."""
        return "the edges between layers" if self.layer is None else f"layer {self.layer!r}"


def heading(name: object) -> str:
    """Return a column's name without its letter case, spaces and punctuation.

    >>> heading(" Source_Node ")
    'sourcenode'
    """
    return "".join(filter(str.isalnum, str(name).casefold()))


def is_number(value: Any) -> bool:
    """Return whether a cell holds a number."""
    if isinstance(value, str):
        return _NUMBER.fullmatch(value) is not None
    return hasattr(value, "__float__") and not hasattr(value, "__len__") and not isinstance(value, bool)


def is_blank(value: Any) -> bool:
    """Return whether a cell holds nothing."""
    return value is None or (isinstance(value, str) and not value)


def numeric_attributes(rows: Rows) -> list[str]:
    """Return the attributes that could be meant as weights."""
    return [
        name
        for name, column in rows.attributes.items()
        if heading(name) not in _IDENTIFIERS and is_number(next((x for x in column if not is_blank(x)), ""))
    ]


def weight_attribute(rows: Rows, asked: Sequence[str] | None) -> str | None:
    """Return the attribute that holds the weights, or None if every edge counts 1."""
    filled = [name for name, column in rows.attributes.items() if not all(map(is_blank, column))]
    if not rows.pairs:
        return None
    if asked is not None:
        for wanted in asked:
            alike = [name for name in filled if name.casefold() == wanted.casefold()]
            if wanted in filled or (alike and not rows.from_graph):
                return wanted if wanted in filled else alike[0]
            if wanted.casefold() == "none":
                return None
        raise InputError(
            f"{rows.where(0)}{rows.title} has no weight attribute {' or '.join(map(repr, asked))}; it has "
            f"{', '.join(map(repr, filled)) or 'no attributes'}. "
            f"With --weight {','.join(asked)},none a layer that lacks it is unweighted"
        )
    if rows.from_graph:
        return "weight" if "weight" in filled else None
    named = [name for name in filled if heading(name) == "weight"]
    named = named or [name for name in filled if heading(name) in WEIGHT_NAMES]
    if len(named) == 1:
        return named[0]
    if candidates := named or numeric_attributes(rows):
        raise UndecidedWeights(
            f"{rows.where(0)}{rows.title} has the numeric attribute(s) {', '.join(map(repr, candidates))}, "
            f"which may or may not be weights. Use --weight {candidates[0]} ({candidates[0]},none if some "
            "layers lack it), --weight none to count every edge as 1, or --layer-attribute for layers"
        )
    return None


def decimal_mark(columns: Iterable[tuple[Rows, list[Any]]]) -> str:
    """Return `point` or `comma`, whichever the weights show to be the decimal mark."""
    shown: dict[str, str] = {}
    doubt = None
    for rows, column in columns:
        if not rows.semicolons and not any(type(text) is str and "," in text for text in column):
            continue
        for index, text in enumerate(column):
            if type(text) is not str or not ("," in text or "." in text):
                continue
            mark = "," if text.rfind(",") > text.rfind(".") else "."
            if mark in shown or not is_number(text):
                continue
            if not _GROUPED[mark].fullmatch(text):
                shown[mark] = f"{rows.where(index)}weight {text!r}"
            elif doubt is None:
                doubt = f"{rows.where(index)}weight {text!r}"
    if len(shown) == 2:
        raise InputError(f"{shown[',']} has a decimal comma, but {shown['.']} has a decimal point")
    if doubt and not shown:
        raise InputError(
            f"{doubt} may have a decimal mark or a thousands separator; "
            "use --decimal point or --decimal comma"
        )
    return "comma" if "," in shown else "point"


def exact(value: Any, decimal: str = "point") -> Exact:
    """Return a weight as an int if it is whole, or else as a Fraction.

    >>> exact("2.0"), exact(0.1), exact("1.234,5", "comma")
    (2, Fraction(1, 10), Fraction(2469, 2))
    """
    if type(value) is int:
        return value
    if type(value) is float:
        value = repr(value)
    elif type(value) is str and (decimal == "comma" or "," in value):
        grouping = "." if decimal == "comma" else ","
        if _GROUPED[grouping].fullmatch(value):
            value = value.replace(grouping, "")
        elif grouping in value:
            raise InputError(f"weight {value[:40]!r} is not a number with a decimal {decimal}")
        value = value.replace(",", ".")
    if type(value) is str and len(value) < 100:
        # Plain decimals are nearly all weights, and this is three times as quick as `rational`.
        whole, _, places = value.partition(".")
        if (digits := whole + places).isdecimal():
            numerator, scale = int(digits), 10 ** len(places)
            return Fraction(numerator, scale) if numerator % scale else numerator // scale
    return simplest(rational(value, "weight"))


def simplest(number: Exact) -> Exact:
    """Return a whole number as an int."""
    return number.numerator if number.denominator == 1 else number
