"""The exact value of a derived formula on one network."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from sympy import Eq, Expr, Indexed, KroneckerDelta, Sum

from exactcd.core.errors import InputError


def evaluate(formula: Expr, data: Mapping[str, Any], definitions: Iterable[Eq] = ()) -> Fraction:
    """Return a formula's value. `data` has a number for each symbol and nested lists for each array.

    Indices start at 1. Whatever `data` lacks is computed from its definition.

    >>> from sympy import IndexedBase, Symbol
    >>> from exactcd.theory.symbolic import indices, over
    >>> [i], x, n = indices("i"), IndexedBase("x"), Symbol("n")
    >>> evaluate(over(x[i] ** 2, (i, n)) / n, {"x": [1, 2], "n": 2})
    Fraction(5, 2)
    """
    defined = {name_of(definition.lhs): definition for definition in definitions}
    known: dict[tuple[str, tuple[int, ...]], Fraction] = {}

    def entry(name: str, places: tuple[int, ...]) -> Fraction:
        if name in data:
            found = data[name]
            for place in places:
                found = found[place - 1]
            return Fraction(found)
        if name not in defined:
            raise InputError(f"the formula needs a value for {name}")
        if (name, places) not in known:
            left, right = defined[name].args
            known[name, places] = value(right, dict(zip(getattr(left, "indices", ()), places, strict=True)))
        return known[name, places]

    def total(summand: Expr, limits: tuple[Any, ...], bound: dict[Expr, int]) -> Fraction:
        if not limits:
            return value(summand, bound)
        index, low, high = limits[-1]
        span = range(int(value(low, bound)), int(value(high, bound)) + 1)
        return sum((total(summand, limits[:-1], {**bound, index: x}) for x in span), Fraction(0))

    def value(expr: Expr, bound: dict[Expr, int]) -> Any:
        if isinstance(expr, Indexed):
            return entry(name_of(expr), tuple(int(value(index, bound)) for index in expr.indices))
        if expr.is_Symbol:
            return bound[expr] if expr in bound else entry(expr.name, ())
        if expr.is_Rational:
            return Fraction(int(expr.p), int(expr.q))
        if isinstance(expr, Sum):
            return total(expr.function, expr.limits, bound)
        parts = [value(part, bound) for part in expr.args]
        if expr.is_Add or expr.is_Mul:
            return sum(parts) if expr.is_Add else math.prod(parts)
        if expr.is_Pow and expr.exp.is_Integer:
            return Fraction(parts[0]) ** int(parts[1])
        if isinstance(expr, KroneckerDelta):
            return int(parts[0] == parts[1])
        raise InputError(f"cannot evaluate {expr} in rational arithmetic")

    return Fraction(value(formula, {}))


def name_of(symbol: Expr) -> str:
    """Return the name of a symbol, or of the array that an entry belongs to."""
    return str(symbol.base.name if isinstance(symbol, Indexed) else symbol.name)
