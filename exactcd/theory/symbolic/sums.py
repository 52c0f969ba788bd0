"""A normal form for finite sums whose limits are symbols.

sympy cannot rename a bound index, swap two sums or factor a double sum. So an expression is multiplied out
into terms, each a product under its sums. Kronecker deltas and hypotheses remove indices, sums that share
no index are taken apart, and the remaining indices get canonical names. Each of these is an identity, so a
difference whose normal form is 0 is 0 for every size. Any other result means only "not proved".
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, groupby, islice, permutations, product
from typing import Any

from sympy import (
    Add,
    Dummy,
    Eq,
    Expr,
    Indexed,
    KroneckerDelta,
    Le,
    Mul,
    S,
    Sum,
    Symbol,
    default_sort_key,
    factor,
    sympify,
)

from exactcd.core.errors import InputError
from exactcd.core.partition import components, grouped

MAX_RENAMINGS = 5_040
"""The orders tried for indices that look alike. Past it, equal sums may go unrecognised."""

Ranges = dict[Dummy, tuple[Expr, Expr]]
Term = tuple[Ranges, Expr]
Bindings = Mapping[Expr, Expr]


class Index(Symbol):
    """A summation index. In a definition or a hypothesis, it stands for every value."""


def indices(names: str) -> list[Index]:
    """Return an index for each of the space-separated names."""
    return [Index(name, integer=True, positive=True) for name in names.split()]


def over(summand: Any, *ranges: tuple[Expr, Any]) -> Expr:
    """Return the sum over each (index, count), from 1 to count. The first index is the outermost."""
    return Sum(summand, *((index, 1, count) for index, count in reversed(ranges)))


def match(pattern: Expr, expr: Expr) -> dict[Expr, Expr] | None:
    """Return the values of the pattern's indices that turn it into `expr`, if there are any."""
    if not isinstance(pattern, Indexed) or not isinstance(expr, Indexed):
        return {} if pattern == expr else None
    if pattern.base != expr.base or pattern.rank != expr.rank:
        return None
    values: dict[Expr, Expr] = {}
    for formal, actual in zip(pattern.indices, expr.indices, strict=True):
        if actual != (values.setdefault(formal, actual) if isinstance(formal, Index) else formal):
            return None
    return values


def normal_form(expr: Any, facts: Iterable[Any] = ()) -> Expr:
    """Return `expr` in normal form.

    A fact is `Eq(symbol or entry, expression)`, `Eq(Sum(...), expression)`, or `index <= limit`.
    The left side of an equation is replaced by its right side.

    >>> from sympy import IndexedBase, symbols
    >>> (i, j), x, n = indices("i j"), IndexedBase("x"), symbols("n")
    >>> normal_form(over((x[i] - x[j]) ** 2, (i, n), (j, n)) - 2 * n * over(x[j] ** 2, (j, n)),
    ...             [Eq(over(x[i], (i, n)), 1)])
    -2
    """
    try:
        return _Normaliser(facts).normal(sympify(expr, strict=True))
    except RecursionError:
        raise InputError("the definitions and hypotheses rewrite each other in a circle") from None


def masked(expr: Expr) -> tuple[Expr, dict[Dummy, Expr]]:
    """Hide sums and entries behind plain symbols, which sympy treats as unknowns; give the way back too."""
    masks = {atom: Dummy() for atom in sorted(expr.atoms(Sum, Indexed), key=default_sort_key)}
    return expr.xreplace(masks), {mask: atom for atom, mask in masks.items()}


class _Normaliser:
    def __init__(self, facts: Iterable[Any]) -> None:
        self.rules: list[tuple[Expr, Expr]] = []
        self.entry_sums: list[tuple[Sum, Expr]] = []  # these may stand inside larger sums
        self.whole_sums: dict[Expr, Expr] = {}
        self.limits: set[tuple[Expr, Expr]] = set()
        self._known: dict[Expr, Expr] = {}  # limits and denominators come up in every term
        others = []
        for fact in facts:
            if isinstance(fact, Le):
                self.limits.add((fact.lhs, fact.rhs))
            elif isinstance(fact, Eq) and isinstance(fact.lhs, Symbol | Indexed | KroneckerDelta):
                self.rules.append((fact.lhs, fact.rhs))
            elif isinstance(fact, Eq) and isinstance(fact.lhs, Sum) and _sums_entries(fact.lhs):
                self.entry_sums.append((fact.lhs, fact.rhs))
            else:
                others.append(fact)
        self.integers = {left: right for left, right in self.rules if left.is_Symbol and right.is_Integer}
        for fact in others:
            if not isinstance(fact, Eq) or not isinstance(left := self.normal(fact.lhs), Sum):
                raise InputError(
                    f"cannot use the hypothesis {fact}: write Eq(left, right) with a symbol, an entry or "
                    "one sum of a product on the left, or index <= limit"
                )
            self.whole_sums[left] = self.normal(fact.rhs)
            self._known.clear()

    def normal(self, expr: Expr) -> Expr:
        if expr not in self._known:
            terms = chain.from_iterable(map(self._reduced, self._terms(expr, {})))
            total, unmask = masked(Add(*map(_canonical, terms)).xreplace(self.whole_sums))
            self._known[expr] = (
                total.xreplace(unmask) if total.is_Atom else factor(total.cancel()).xreplace(unmask)
            )
        return self._known[expr]

    def _terms(self, expr: Expr, bound: Bindings) -> list[Term]:
        """Multiply out. Every sum gets fresh indices, so that no substitution can capture one."""
        if expr in bound:
            return self._terms(bound[expr], {})
        if isinstance(expr, Sum):
            return self._sum_terms(expr.function, expr.limits, bound)
        if expr.is_Add:
            return [term for part in expr.args for term in self._terms(part, bound)]
        if expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and expr.exp > 0):
            parts = expr.args if expr.is_Mul else [expr.base] * int(expr.exp)
            return [
                (
                    {index: span for ranges, _ in choice for index, span in ranges.items()},
                    Mul(*(p for _, p in choice)),
                )
                for choice in product(*(self._terms(part, bound) for part in parts))
            ]
        if isinstance(expr, Indexed | KroneckerDelta) and not expr.has(Sum):
            expr = expr.xreplace(bound).xreplace(self.integers)
        elif expr.args:
            expr = self._opaque(expr, bound)
        for pattern, replacement in self.rules:
            if (values := match(pattern, expr)) is not None:
                return self._terms(replacement, values)
        return [({}, expr)] if expr != 0 else []

    def _sum_terms(self, summand: Expr, limits: tuple[Any, ...], bound: Bindings) -> list[Term]:
        if not limits:
            return self._terms(summand, bound)
        index, *ends = limits[-1]
        low, high = (self._opaque(end, bound) for end in ends)
        if _has_running(low) or _has_running(high) or low.is_infinite or high.is_infinite:
            raise InputError(
                f"the limits of the sum over {index} must be finite and must not depend on another sum's "
                "index; sum over the full range, with an indicator or a KroneckerDelta as a factor"
            )
        if low.is_Integer and high.is_Integer:
            values = map(sympify, range(low, high + 1))
            return [t for x in values for t in self._sum_terms(summand, limits[:-1], {**bound, index: x})]
        fresh = _Running(integer=True)
        inner = self._sum_terms(summand, limits[:-1], {**bound, index: fresh})
        return [({fresh: (low, high), **ranges}, body) for ranges, body in inner]

    def _opaque(self, expr: Expr, bound: Bindings) -> Expr:
        """Substitute in a quotient, function or limit, and normalise what no running index enters."""
        if expr.is_Integer:
            return expr
        if expr.has(*bound):
            expr = (expr.as_dummy() if expr.has(Sum) else expr).subs(bound, simultaneous=True)
        if _has_running(expr):
            return expr
        if expr.is_Symbol or expr.is_Add or expr.is_Mul:
            return self.normal(expr)
        value = expr.func(*map(self.normal, expr.args)) if expr.is_Pow or expr.is_Function else expr
        if value.has(S.ComplexInfinity, S.NaN):
            raise InputError(f"{expr} divides by zero")
        return value

    def _reduced(self, term: Term) -> Iterator[Term]:
        """Remove indices until no Kronecker delta and no hypothesis removes another."""
        ranges, body = term
        parts = Mul.make_args(body)
        for part in parts:
            if removal := self._contraction(part, ranges, body) or self._summed_entry(part, ranges, parts):
                removed, terms = removal
                left = {index: span for index, span in ranges.items() if index not in removed}
                for more, rest in terms:
                    yield from self._reduced(({**left, **more}, rest))
                return
        yield term

    def _contraction(self, part: Expr, ranges: Ranges, body: Expr) -> tuple[list[Expr], list[Term]] | None:
        if isinstance(part, KroneckerDelta):
            for index, value in permutations(part.args[:2]):
                if index in ranges and self._within(value, ranges[index], ranges):
                    return [index], self._terms(body.xreplace({index: value}), {})
        return None

    def _within(self, value: Expr, span: tuple[Expr, Expr], ranges: Ranges) -> bool:
        if _has_running(value):
            return ranges.get(value) == span
        low, high = span
        below = (value, high) in self.limits or (high - value).is_nonnegative
        return bool(value.is_integer and (value - low).is_nonnegative and below)

    def _summed_entry(
        self, part: Expr, ranges: Ranges, parts: tuple[Expr, ...]
    ) -> tuple[list[Expr], list[Term]] | None:
        for total, replacement in self.entry_sums:
            if (values := match(total.function, part)) is None:
                continue
            summed = [values[index] for index in total.variables]
            spans = [tuple(self._opaque(end, {}) for end in limit[1:]) for limit in total.limits]
            rest = Mul(*(other for other in parts if other is not part))
            if list(map(ranges.get, summed)) == spans and not any(
                rest.has(index) or sum(place.has(index) for place in part.indices) > 1 for index in summed
            ):
                values = {index: value for index, value in values.items() if index not in total.variables}
                return summed, [(more, rest * body) for more, body in self._terms(replacement, values)]
        return None


class _Running(Dummy):
    """The index of a sum that has been multiplied out."""


def _has_running(expr: Expr) -> bool:
    return bool(expr.atoms(_Running))


def _sums_entries(total: Sum) -> bool:
    entry = total.function
    return isinstance(entry, Indexed) and all(
        isinstance(index, Index) and entry.indices.count(index) == 1 for index in total.variables
    )


def _canonical(term: Term) -> Expr:
    """Return a term as a product of sums that share no index."""
    ranges, body = term
    running = list(ranges)
    uses = {part: [n for n, index in enumerate(running) if part.has(index)] for part in Mul.make_args(body)}
    labels = components(len(running), ((used[0], other) for used in uses.values() for other in used))
    result = Mul(*(part for part, used in uses.items() if not used))
    for label, group in enumerate(grouped(labels, running)):
        if parts := [part for part, used in uses.items() if used and labels[used[0]] == label]:
            result *= _named(parts, {index: ranges[index] for index in group})
        else:
            low, high = ranges[group[0]]
            result *= high - low + S.One
    return result


def _named(parts: list[Expr], ranges: Ranges) -> Expr:
    """Return the sum with the least of the namings of its indices, so that equal sums look the same."""

    def role(index: Dummy) -> tuple[Any, ...]:
        blurred = {other: _name(0 if other == index else -1) for other in ranges}
        shapes = sorted(default_sort_key(part.xreplace(blurred)) for part in parts if part.has(index))
        return default_sort_key(ranges[index]), tuple(shapes)

    roles = {index: role(index) for index in ranges}
    order = sorted(ranges, key=roles.__getitem__)
    alike = [islice(permutations(group), MAX_RENAMINGS) for _, group in groupby(order, roles.__getitem__)]
    names = [_name(number) for number in range(1, len(order) + 1)]
    body = Mul(*parts)
    namings = (dict(zip(chain(*choice), names, strict=True)) for choice in product(*alike))
    least = min((body.xreplace(naming) for naming in islice(namings, MAX_RENAMINGS)), key=default_sort_key)
    return Sum(least, *((name, *ranges[index]) for name, index in zip(names, order, strict=True)))


@cache
def _name(number: int) -> Dummy:
    return Dummy(f"i{number}", integer=True)
