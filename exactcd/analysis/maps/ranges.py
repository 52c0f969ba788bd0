"""Ranges of parameters, as users write them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.numbers import as_text, non_negative

Range = tuple[Fraction, Fraction | None]
"""An axis's two ends; None stands for infinity."""


def ranges_in(options: Mapping[str, Any]) -> dict[str, Range]:
    """Return those of `gamma` and `omega` that are ranges: text such as `0:4`, or a tuple.

    A list holds a value for each layer, unless that would leave nothing to map.
    """
    given = {axis: options.get(axis) for axis in ("gamma", "omega")}
    chosen = [axis for axis, x in given.items() if isinstance(x, tuple) or (isinstance(x, str) and ":" in x)]
    if not chosen and not is_alpha_request(options.get("alpha")):
        chosen = [axis for axis, x in given.items() if isinstance(x, list)]
    return {axis: as_range(given[axis], axis) for axis in chosen}


def is_alpha_request(alpha: Any) -> bool:
    """Whether `alpha` asks for α to vary, rather than giving the shares."""
    return isinstance(alpha, str) and (":" in alpha or alpha.strip().isalpha())


def as_range(given: Any, what: str) -> Range:
    """Return a range's ends, refusing an empty or reversed one.

    >>> as_range("1/2:inf", "omega")
    (Fraction(1, 2), None)
    """
    ends = given.split(":") if isinstance(given, str) else list(given)
    if len(ends) != 2 or not all(str(end).strip() for end in ends):
        raise InputError(f"the range of {what} is {given!r}, but it needs two ends, such as 0:4 or 0:inf")
    low = non_negative(ends[0], f"the start of {what}'s range")
    if str(ends[1]).strip().lower() in ("inf", "infinity"):
        return low, None
    high = non_negative(ends[1], f"the end of {what}'s range")
    if low == high:
        raise InputError(
            f"the range of {what} is empty: it starts and ends at {as_text(low)}. For one value use solve"
        )
    if low > high:
        raise InputError(
            f"the range of {what} is reversed; write the smaller end first, as in {range_text((high, low))}"
        )
    return low, high


def range_text(ends: Range) -> str:
    """Return a range as the command line takes it."""
    return ":".join("inf" if end is None else as_text(end) for end in ends)
