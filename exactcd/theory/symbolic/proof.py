"""A derivation: a claim, and steps that are checked as they are stated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any, Literal

from sympy import Eq, Expr, Float, Indexed, Symbol, Tuple, sympify

from exactcd.core.errors import ExactcdError, InputError
from exactcd.core.multiplex import Multiplex
from exactcd.theory.symbolic.evaluation import name_of
from exactcd.theory.symbolic.sums import masked, normal_form

Relation = Literal["equal", "solves", "nonnegative", "positive"]


class NotProved(ExactcdError):
    """A step did not go through. That does not make it false: only a witness does."""


@dataclass(frozen=True)
class Erratum:
    """Something in a paper that needs correcting. `kind` is a key of `write_ups.KINDS`."""

    kind: str
    place: str
    printed: str
    correct: str
    see: str = ""  # the claim that has the true form


@dataclass
class Vocabulary:
    """Defined symbols, and a paragraph about the undefined ones."""

    notation: str = ""
    definitions: dict[Eq, str] = field(default_factory=dict)

    def define(self, left: Expr, right: Any, words: str) -> Any:
        """Let a symbol, or an entry with distinct indices, abbreviate `right`; return it or its array."""
        if name_of(left) in {name_of(definition.lhs) for definition in self.definitions}:
            raise InputError(f"{name_of(left)} is defined twice")
        self.definitions[Eq(left, _exact(right), evaluate=False)] = words
        return left.base if isinstance(left, Indexed) else left


@dataclass(frozen=True)
class Step:
    """One checked statement. For `solves`, `right` is the only root of `left` = 0 in `unknown`."""

    words: str
    relation: Relation
    left: Expr
    right: Expr
    given: tuple[Any, ...] = ()
    unknown: Symbol | None = None
    computes: str | None = None  # the library's name for the quantity that `right` is a formula for

    def check(self, definitions: Iterable[Eq]) -> None:
        """Raise `NotProved` unless the step holds for every size."""
        # Hypotheses come first, so that they can speak of a defined symbol.
        facts = [*self.given, *definitions]
        if self.relation in ("nonnegative", "positive"):
            if getattr(self.left, f"is_{self.relation}") is not True:
                raise NotProved(f"{self.words}: {self.left} is not visibly {self.relation}")
            return
        left = self._root(normal_form(self.left, facts)) if self.relation == "solves" else self.left
        residual = normal_form(left - self.right, facts)
        if residual != 0:
            raise NotProved(f"{self.words}: the two sides differ by {shorten(str(residual), 600)}")

    def _root(self, expr: Expr) -> Expr:
        plain, unmask = masked(expr)
        line = plain.as_numer_denom()[0].as_poly(self.unknown)
        if line is None or line.degree() != 1 or any(atom.has(self.unknown) for atom in unmask.values()):
            raise NotProved(f"{self.words}: {expr} = 0 is not a linear equation in {self.unknown}")
        slope, constant = line.all_coeffs()
        return (-constant / slope).xreplace(unmask)


@dataclass(frozen=True)
class Example:
    """A network, and the options of `checks.check` with which a claim is tested on it."""

    network: Multiplex
    options: dict[str, Any]


class Proof(Vocabulary):
    """A claim and its derivation. Each step is checked at once, and raises `NotProved` if it fails.

    `scope` says what the claim is about: two partitions, every partition, some optimum or every optimum.
    `trusted` lists the steps that are argued in words, not checked by the program.

    >>> from sympy import IndexedBase, symbols
    >>> from exactcd.theory.symbolic import indices, over
    >>> (i, j), x, n = indices("i j"), IndexedBase("x"), symbols("n")
    >>> proof = Proof("square")
    >>> proof.equal("A double sum factors", over(x[i] * x[j], (i, n), (j, n)), over(x[i], (i, n)) ** 2)
    >>> proof.equal("Not so", over(x[i] ** 2, (i, n)), over(x[i], (i, n)) ** 2)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    exactcd.theory.symbolic.proof.NotProved: Not so: the two sides differ by ...
    """

    def __init__(
        self,
        name: str,
        *,
        title: str = "",
        source: str = "",
        statement: str = "",
        scope: str = "",
        hypotheses: Sequence[str] = (),
        trusted: Sequence[str] = (),
        errata: Sequence[Erratum] = (),
        vocabulary: Vocabulary | None = None,
    ) -> None:
        vocabulary = vocabulary or Vocabulary()
        super().__init__(vocabulary.notation, dict(vocabulary.definitions))
        self.name, self.title, self.source, self.statement = name, title or name, source, statement
        self.scope, self.hypotheses, self.trusted, self.errata = scope, hypotheses, trusted, errata
        self.steps: list[Step] = []
        self.examples: list[Example] = []
        self.witness: Example | None = None

    def equal(
        self, words: str, left: Any, right: Any, *, given: Iterable[Any] = (), computes: str | None = None
    ) -> None:
        """Check that two expressions are equal, wherever their denominators are not zero."""
        self._take(Step(words, "equal", _exact(left), _exact(right), tuple(given), computes=computes))

    def solve(
        self,
        words: str,
        zero: Any,
        unknown: Symbol,
        root: Any,
        *,
        given: Iterable[Any] = (),
        computes: str | None = None,
    ) -> None:
        """Solve the linear equation `zero` = 0 for `unknown`, and check that the solution is `root`."""
        self._take(Step(words, "solves", _exact(zero), _exact(root), tuple(given), unknown, computes))

    def nonnegative(self, words: str, expr: Any) -> None:
        """Check that the declared signs of its symbols keep an expression from being negative."""
        self._take(Step(words, "nonnegative", _exact(expr), sympify(0)))

    def positive(self, words: str, expr: Any) -> None:
        """Check that the declared signs of its symbols make an expression positive."""
        self._take(Step(words, "positive", _exact(expr), sympify(0)))

    def test_on(self, network: Multiplex, **options: Any) -> None:
        """Add a network to those on which a built-in claim is tested."""
        self.examples.append(Example(network, options))

    def refute(self, network: Multiplex, **options: Any) -> None:
        """Name a network on which a built-in claim fails. `exactcd.prove` recomputes the failure."""
        self.witness = Example(network, options)

    def _take(self, step: Step) -> None:
        if Tuple(*step.given).has(Float):
            raise InputError(f"{step.words}: a hypothesis has a floating-point number; use sympy.Rational")
        step.check(self.definitions)
        self.steps.append(step)

    @property
    def formulas(self) -> list[tuple[str, Expr]]:
        """The derived formulas, each with the name of the library's quantity that it must equal."""
        return [(step.computes, step.right) for step in self.steps if step.computes]


def _exact(value: Any) -> Expr:
    expr = sympify(value, strict=True)
    if expr.has(Float):
        raise InputError(
            f"{expr} has a floating-point number; write 1/4 as sympy.Rational(1, 4), or divide by 4"
        )
    return expr
