"""Ω is affine in γ."""

from sympy import Eq, Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    NEWMAN_GIRVAN,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    Q_all,
    Q_merge,
    cross_degrees,
    cross_weight,
    gamma,
    m,
    omega,
    theta,
)

proof = Proof(
    "gamma-omega-line",
    title="The line Ω = aγ + b",
    source="Vaiana and Muldoon, eq. 13 and conclusion iii",
    statement="Ω = aγ + b, with slope a = Σ_{r≠s} d_r d_s / (4θm) ≥ 0 and intercept b = -Σ e_r / (2θ) ≤ 0. "
    "The slope is positive if two blocks have positive degree, and the intercept is 0 exactly when no edge "
    "joins two blocks.",
    scope="two partitions",
    hypotheses=[UNIFORM, UNDIRECTED],
    trusted=["A sum of non-negative terms is 0 only if every term is."],
    vocabulary=VOCABULARY,
)
gap, given = Q_all - Q_merge, [*COUPLED, NEWMAN_GIRVAN]
a, b = cross_degrees / (4 * theta * m), -cross_weight / (2 * theta)
proof.solve(
    "At γ = 0 the partitions tie at the intercept",
    gap,
    omega,
    b,
    given=[*COUPLED, Eq(gamma, 0)],
    computes="intercept",
)

slope = Symbol("a")
proof.solve(
    "They tie all along one line through it",
    gap,
    slope,
    a,
    given=[*given, Eq(omega, slope * gamma + b)],
    computes="slope",
)
proof.nonnegative("The slope is not negative", a)
proof.nonnegative("The intercept is not positive", -b)

if __name__ == "__main__":
    print(report(proof))
