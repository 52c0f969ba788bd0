"""Exact numbers in and out."""

import math
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral, Rational

from exactcd.core.errors import InputError

Number = int | Fraction | Decimal | float | str
"""What a user may pass wherever a number is wanted."""

Exact = int | Fraction

MAX_DIGITS = 1_000
"""The most digits, and the largest power of ten, in a number written as text."""

MAX_DENOMINATOR_BITS = 100_000


def rational(value: Number, what: str = "number") -> Fraction:
    """Return `value` exactly. A float means the decimal that it prints as.

    >>> rational(0.1), rational("2/5"), rational("1e-3")
    (Fraction(1, 10), Fraction(2, 5), Fraction(1, 1000))
    """
    # int() strips NumPy's types, which would otherwise wrap around inside the Fraction.
    if isinstance(value, Integral):
        return Fraction(int(value))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    written = str(value)
    numerator, slash, denominator = written.partition("/")
    if not slash:
        return _decimal(written, written, what)
    divisor = _decimal(denominator, written, what)
    if not divisor:
        raise InputError(f"{what} {_shortened(written)} divides by zero")
    return _decimal(numerator, written, what) / divisor


def _decimal(part: str, written: str, what: str) -> Fraction:
    try:
        number = Decimal(part)
    except InvalidOperation:
        raise InputError(f"{what} {_shortened(written)} is not a number such as 2, 0.4 or 2/5") from None
    if not number.is_finite():
        raise InputError(f"{what} {_shortened(written)} is not finite")
    if len(part) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise InputError(f"{what} {_shortened(written)} is past the limit of {MAX_DIGITS:,} digits")
    return Fraction(number)


def _shortened(written: str) -> str:
    return repr(written if len(written) <= 40 else written[:37] + "...")


def non_negative(value: Number, what: str) -> Fraction:
    """Return `value` exactly, refusing a negative one."""
    number = rational(value, what)
    if number < 0:
        raise InputError(f"{what} is {number}, but it must not be negative")
    return number


def whole_number(value: object, what: str, least: int) -> int:
    """Return `value` as an int, refusing any other kind of number and anything below `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} is {value!r}, but it must be a whole number of at least {least}")
    return int(value)


def common_denominator(numbers: Iterable[Exact]) -> int:
    """Return the least common multiple of the denominators."""
    common = 1
    for denominator in {number.denominator for number in numbers}:
        common = math.lcm(common, denominator)
        if common.bit_length() > MAX_DENOMINATOR_BITS:
            raise InputError(
                f"the weights' common denominator is past the limit of {MAX_DENOMINATOR_BITS:,} bits; "
                "write them as decimals"
            )
    return common


def as_text(number: Exact) -> str:
    """Return `p/q`, or `p` for an integer. Unlike `str`, this has no limit on digits."""
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"


def as_decimal(number: Exact, digits: int = 6) -> str:
    """Return a rounded decimal for people, at any magnitude.

    >>> as_decimal(Fraction(1277, 3042)), as_decimal(Fraction(1, 10**20))
    ('0.419790', '1.00000e-20')
    """
    value = Decimal(number.numerator) / Decimal(number.denominator)
    return f"{value:.{digits}f}" if not value or -4 <= value.adjusted() < 15 else f"{value:.{digits - 1}e}"


def with_decimal(number: Exact) -> str:
    """Return the fraction with its decimal beside it.

    >>> with_decimal(Fraction(5, 14)), with_decimal(3)
    ('5/14 (0.357143)', '3')
    """
    return as_text(number) if number.denominator == 1 else f"{as_text(number)} ({as_decimal(number)})"
