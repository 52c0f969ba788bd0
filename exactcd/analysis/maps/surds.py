"""The real roots of rational quadratics, compared exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering
from typing import Any

from exactcd.core.numbers import Exact, as_decimal, as_text

SMALL_FACTORS = range(2, 1000)
"""The factors whose squares are taken out of a root when it is written."""


def _sign(number: Exact) -> int:
    return (number > 0) - (number < 0)


def _sign_of_sum(rational: Exact, square: Exact) -> int:
    """Return the sign of `rational + r`, where r * |r| = square."""
    return _sign(rational * rational * _sign(rational) + square)


@total_ordering
@dataclass(frozen=True, repr=False)
class Surd:
    """The irrational number `centre + r`, where r * |r| = `square`. sympy reads its text.

    >>> low, high = roots((-1, 1, 1))
    >>> high, low < Fraction(1, 2) < high
    ((-1 + sqrt(5))/2, True)
    """

    centre: Fraction
    square: Fraction

    def __lt__(self, other: "Real") -> bool:
        if isinstance(other, float):
            return other > 0 if math.isinf(other) else self < Fraction(other)
        if not isinstance(other, Surd):
            return _sign_of_sum(self.centre - other, self.square) < 0
        # x -> x * |x| is increasing; apply it to both sides of shift + r < r'.
        shift = self.centre - other.centre
        sign = _sign_of_sum(shift, self.square)
        rest = sign * (shift * shift + abs(self.square)) - other.square
        return _sign_of_sum(rest, sign * 4 * shift * abs(shift) * self.square) < 0

    def approximation(self, bits: int = 100) -> Fraction:
        """Return a rational within 2**-bits."""
        root = math.isqrt(int(abs(self.square) * 4**bits))
        return self.centre + Fraction(_sign(self.square) * root, 2**bits)

    def __float__(self) -> float:
        return float(self.approximation())

    def _sympy_(self) -> Any:
        import sympy

        return self.centre + _sign(self.square) * sympy.sqrt(sympy.Rational(abs(self.square)))

    def __repr__(self) -> str:
        radicand, factor = 1, Fraction(1, self.square.denominator)
        for part in (abs(self.square.numerator), self.square.denominator):
            for small in (*SMALL_FACTORS, None):
                divisor = small or math.isqrt(part)
                while divisor > 1 and not part % divisor**2:
                    part, factor = part // divisor**2, factor * divisor
            radicand *= part
        scale = math.lcm(self.centre.denominator, factor.denominator)
        multiple = "" if factor * scale == 1 else f"{as_text(factor * scale)}*"
        sign = "+" if self.square > 0 else "-"
        text = f"{as_text(self.centre * scale)} {sign} {multiple}sqrt({as_text(radicand)})"
        return text if scale == 1 else f"({text})/{as_text(scale)}"


Real = Fraction | Surd | float
"""An exact number on a map's axis. The only float is infinity."""


def roots(polynomial: Sequence[Exact]) -> list[Fraction | Surd]:
    """Return the real roots of c0 + c1 x + c2 x² in ascending order, a double root twice."""
    constant, linear, leading = polynomial
    if not leading:
        return [Fraction(-constant, linear)] if linear else []
    centre = Fraction(-linear, 2 * leading)
    square = centre * centre - Fraction(constant, leading)
    if square < 0:
        return []
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    if root * root == square:
        return [centre - root, centre + root]
    return [Surd(centre, -square), Surd(centre, square)]


def real_text(number: Real) -> str:
    """Return a number as JSON holds it."""
    return as_text(number) if isinstance(number, Fraction) else str(number)


def with_approximation(number: Real) -> str:
    """Return a number with its decimal beside it."""
    if isinstance(number, float) or (isinstance(number, Fraction) and number.denominator == 1):
        return real_text(number)
    decimal = as_decimal(number.approximation() if isinstance(number, Surd) else number)
    return f"{real_text(number)} ({decimal})"
