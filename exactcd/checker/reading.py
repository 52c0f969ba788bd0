"""Untrusted JSON, as checked values. Every value in a certificate passes through one of these functions."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

FORMAT = "exactcd-certificate/1"
MAX_BYTES = 2**28
MAX_DIGITS = 100_000
LONGEST_BARE_INTEGER = 4_000
"""An integer with more digits than this may be written as text, since JSON libraries refuse it."""

_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


class Rejected(Exception):
    """The certificate does not prove its claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Rejected(f"past the limit of {limit:,} {what}")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Name the place in any rejection from inside."""
    try:
        yield
    except Rejected as rejection:
        raise Rejected(f"{place}: {rejection}") from None


def _unexpected(value: object, what: str, wanted: str) -> NoReturn:
    shown = f"a list of {len(value)}" if type(value) is list else "an object" if type(value) is dict else None
    raise Rejected(f"{what} is {shown or json.dumps(value)[:40]}, but must be {wanted}")


def parse(data: bytes) -> Any:
    """Return the JSON value. Floats are refused, and so is a repeated key, which could show one claim to
    a person and another to a program."""

    def inexact(written: str) -> NoReturn:
        raise Rejected(f"the file has the floating-point number {written[:40]}")

    def unique(entries: list[tuple[str, Any]]) -> dict[str, Any]:
        require(len(found := dict(entries)) == len(entries), "an object in the file repeats a key")
        return found

    try:
        return json.loads(data, parse_float=inexact, parse_constant=inexact, object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"the file is cut short or is not JSON ({error})") from None


def record(value: Any, what: str, keys: str | None = None) -> dict[str, Any]:
    """Return an object. If `keys` lists the keys that it may have, any other is refused."""
    if type(value) is not dict:
        _unexpected(value, what, "an object")
    if keys is not None and (unknown := value.keys() - keys.split()):
        raise Rejected(f"{what} has the unknown key {min(unknown)!a:.40}")
    return value


def sequence(value: Any, what: str, length: int | None = None) -> list[Any]:
    if type(value) is not list or length not in (None, len(value)):
        _unexpected(value, what, "a list" if length is None else f"a list of {length}")
    return value


def choice(value: Any, what: str, choices: Collection[Any]) -> Any:
    if not any(type(value) is type(option) and value == option for option in choices):
        _unexpected(value, what, " or ".join(map(json.dumps, choices)))
    return value


def rational(value: Any, what: str, *, signed: bool = True) -> Fraction:
    match = _RATIONAL.fullmatch(value) if type(value) is str else None
    if match is None or (value[0] == "-" and not signed):
        _unexpected(value, what, 'text such as "2" or "2/5"' + ("" if signed else ", and not negative"))
    numerator, denominator = match.groups("1")
    at_most(max(len(numerator), len(denominator)), MAX_DIGITS, "digits in a number")
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator)))  # Decimal has no limit on digits


def integer(value: Any, what: str, *, signed: bool = True) -> int:
    if type(value) is str and len(value) > LONGEST_BARE_INTEGER and "/" not in value:
        return rational(value, what, signed=signed).numerator
    if type(value) is not int or (value < 0 and not signed):  # `type`, since a bool is an instance of int
        _unexpected(value, what, "an integer" if signed else "an integer, and not negative")
    return value


def integers(value: Any, what: str, length: int | None = None, *, signed: bool = True) -> list[int]:
    return [integer(x, f"an entry of {what}", signed=signed) for x in sequence(value, what, length)]


def index(value: Any, what: str, size: int) -> int:
    if type(value) is not int or not 0 <= value < size:
        _unexpected(value, what, f"an integer from 0 to {size - 1}")
    return value


def distinct(value: Any, what: str, size: int, length: int | None = None) -> list[int]:
    """Return a list of different indices."""
    entry = f"an entry of {what}"
    indices = [index(x, entry, size) for x in sequence(value, what, length)]
    require(len(set(indices)) == len(indices), f"{what} repeats an entry")
    return indices


def labels(value: Any, what: str, size: int) -> list[int]:
    """Return a partition of `size` nodes, with its communities numbered by first appearance."""
    return renumbered(integers(value, what, size, signed=False))


def renumbered(membership: Iterable[int]) -> list[int]:
    numbers: dict[int, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in membership]


def common_denominator(numbers: Iterable[Fraction]) -> int:
    common = 1
    for denominator in {number.denominator for number in numbers}:
        common = math.lcm(common, denominator)
        at_most(common.bit_length(), 4 * MAX_DIGITS, "bits in a common denominator")
    return common


def text(number: Fraction | int) -> str:
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"
