"""Every proof relies on the normal form, so it is tested against plain expansion."""

import random
from fractions import Fraction

import pytest
from sympy import Eq, IndexedBase, KroneckerDelta, Rational, Sum, Symbol, oo, sqrt, symbols

import exactcd as cd
from exactcd.theory.symbolic import NotProved, Proof, indices, over
from exactcd.theory.symbolic.evaluation import evaluate
from exactcd.theory.symbolic.sums import normal_form

i, j, k = indices("i j k")
n, m, z = symbols("n m z", integer=True, positive=True)
a, x, M = map(IndexedBase, "axM")


def random_expression(rng, depth, bound=()):
    """Indices are reused and shadowed on purpose, and run over two different ranges."""
    kind = rng.choice("SSS+*^" if depth else "e")
    if kind == "S":
        index = rng.choice([i, j, k])
        return over(random_expression(rng, depth - 1, (*bound, index)), (index, rng.choice([n, n, m])))
    if kind == "^":
        return random_expression(rng, min(depth - 1, 1), bound) ** 2
    if kind in "+*":
        left, right = (random_expression(rng, depth - 1, bound) for _ in range(2))
        return left - 2 * right if kind == "+" else left * right
    u, v = (rng.choice([*bound, *bound, z]) for _ in range(2))
    return rng.choice(
        [a[u], a[u] * x[v], M[u, v], KroneckerDelta(u, v) * x[u], x[u] / (1 + x[v] ** 2), a[u] + 1, u]
    )


def test_the_normal_form_keeps_the_value_of_random_nested_sums():
    rng = random.Random(1)
    facts = [Eq(over(a[i], (i, n)), 1), z <= n, Eq(over(M[i, j], (j, n)), x[i])]
    for _ in range(120):
        rows = [[Fraction(rng.randint(-5, 5)) for _ in range(4)] for _ in range(4)]
        shares = [Fraction(rng.randint(-5, 5), 7) for _ in range(4)]
        shares[0] = 1 - shares[1] - shares[2]
        data = {
            "n": 3,
            "m": rng.choice([2, 4]),
            "z": 3,
            "a": shares,
            "M": rows,
            "x": [sum(r[:3]) for r in rows],
        }
        expr = random_expression(rng, 4)
        assert evaluate(normal_form(expr, facts), data) == evaluate(expr, data), expr


def test_evaluation_agrees_with_sympy():
    rng = random.Random(2)
    numbers = {a[u]: Rational(u, 3) for u in (1, 2, 3)} | {x[u]: 2 - u for u in (1, 2, 3)}
    data = {"n": 3, "a": [Fraction(u, 3) for u in (1, 2, 3)], "x": [1, 0, -1]}
    for _ in range(5):
        expr = over((a[i] - rng.randint(1, 4) * x[j]) ** rng.randint(1, 3) / (1 + a[j]), (i, n), (j, n))
        assert evaluate(expr, data) == expr.subs(n, 3).doit().subs(numbers)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (over(M[i, j], (i, n), (j, m)), over(M[k, i], (i, m), (k, n))),
        (over(a[i] * x[j], (i, n), (j, m)), over(a[k], (k, n)) * over(x[k], (k, m))),
        (over(KroneckerDelta(i, j) * M[i, j], (i, n), (j, n)), over(M[k, k], (k, n))),
        (
            over(M[i, j] * M[j, k] * M[k, i], (i, n), (j, n), (k, n)),
            over(M[k, j] * M[j, i] * M[i, k], (i, n), (j, n), (k, n)),
        ),
        (over(x[i], (i, 2), (j, n)), n * (x[1] + x[2])),
    ],
)
def test_sums_are_renamed_swapped_factored_and_contracted(left, right):
    assert normal_form(left - right) == 0


@pytest.mark.parametrize(
    ("left", "right", "given"),
    [
        (over(M[i, j] * a[i], (i, n), (j, n)), over(M[i, j] * a[j], (i, n), (j, n)), []),
        (over(x[i], (i, n)), over(x[i], (i, m)), []),
        (over(KroneckerDelta(i, z) * x[i], (i, n)), x[z], []),  # z may exceed n
        (over(KroneckerDelta(i, j) * x[i], (i, n), (j, m)), over(x[i], (i, n)), []),
        (over(a[i] * x[i], (i, n)), over(x[i], (i, n)) / n, [Eq(over(a[i], (i, n)), 1)]),
        (over(a[i] ** 2, (i, n)), 1, [Eq(over(a[i], (i, n)), 1)]),
        (over(a[i], (i, m)), 1, [Eq(over(a[i], (i, n)), 1)]),
        (over(M[i, i], (i, n)), over(x[i], (i, n)), [Eq(over(M[i, j], (j, n)), x[i])]),
        (a[i], sqrt(over(M[i, i], (i, n))), [Eq(a[j], sqrt(over(M[j, i], (i, n))))]),  # no capture of i
    ],
)
def test_false_identities_are_not_proved(left, right, given):
    with pytest.raises(NotProved):
        Proof("false").equal("step", left, right, given=given)


def test_a_hypothesis_about_a_sum_of_products_is_used():
    orthogonal = Eq(over(a[j] * x[j], (j, n)), 0)
    assert normal_form(over((a[i] + x[i]) ** 2 - a[i] ** 2 - x[i] ** 2, (i, n)), [orthogonal]) == 0


def test_a_sign_that_sympy_cannot_see_is_not_accepted():
    with pytest.raises(NotProved, match="not visibly nonnegative"):
        Proof("sign").nonnegative("step", over(x[i], (i, n)))
    with pytest.raises(NotProved, match="not visibly positive"):
        Proof("sign").positive("step", Symbol("w", nonnegative=True))


def test_only_linear_equations_are_solved():
    w = Symbol("w")
    for zero in (w**2 - 1, n, w - over(x[i] / (w + x[i]), (i, n))):
        with pytest.raises(NotProved, match="not a linear equation"):
            Proof("root").solve("step", zero, w, 1)


@pytest.mark.parametrize(
    ("left", "given", "cause"),
    [
        (0.25 * n, [], "floating-point"),
        (Sum(x[j], (j, 1, i), (i, 1, n)), [], "another sum's index"),
        (Sum(x[i], (i, 1, oo)), [], "finite"),
        (1 / (over(x[i], (i, n)) - over(x[j], (j, n))), [], "divides by zero"),
        (n, [Eq(n + m, z)], "cannot use the hypothesis"),
        (x[1], [Eq(x[i], a[i]), Eq(a[i], x[i])], "in a circle"),
    ],
)
def test_what_the_tools_cannot_handle_is_refused(left, given, cause):
    with pytest.raises(cd.InputError, match=cause):
        Proof("bad").equal("step", left, 0, given=given)
