"""Ω and the resolution limit of one layer."""

from sympy import Eq, IndexedBase, Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    NEWMAN_GIRVAN,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    A,
    Omega,
    Q_all,
    Q_apart,
    Q_joined,
    Q_merge,
    alpha,
    d,
    e,
    gamma,
    i,
    j,
    m,
    omega,
    t,
    theta,
)

proof = Proof(
    "resolution-limit-link",
    title="Ω and the single-layer resolution limit",
    source="Vaiana and Muldoon, eqs. 15–18, with X corrected",
    statement="For two blocks with internal degrees ℓ_1 and ℓ_2, eq. 17 holds exactly when X = 2 e_1 m ℓ_2 "
    "/ (d_1 d_2). With that X, Ω > 0 exactly when γ ℓ_2 > X, which is exactly when layer α alone prefers "
    "the blocks apart.",
    scope="two partitions",
    hypotheses=[UNIFORM, UNDIRECTED, "There are two blocks, and each has an edge inside."],
    trusted=["Every symmetric matrix is W plus its transpose, for some W."],
    vocabulary=VOCABULARY,
)
ell, W, X = IndexedBase("ell", positive=True), IndexedBase("W"), Symbol("X")
zeta = proof.define(
    Symbol("zeta", positive=True),
    d[1] * d[2] / (ell[1] * ell[2]),
    "the paper's $z$; $\\ell_r$ is a block's internal degree",
)
two, symmetric = Eq(t, 2), Eq(A[alpha, i, j], W[i, j] + W[j, i])

eq_15 = (2 * d[1] * d[2] * gamma / (2 * m) - e[1] - e[2]) / (2 * theta)
proof.solve(
    "The partitions tie at eq. 15", Q_all - Q_merge, omega, eq_15, given=[*COUPLED, NEWMAN_GIRVAN, two]
)
proof.equal("Both blocks have the same weight to the other", e[1], e[2], given=[two, symmetric])

factor = zeta * ell[1] / (2 * theta * m)
eq_17, limit = factor * (gamma * ell[2] - X), 2 * e[1] * m * ell[2] / (d[1] * d[2])
given = [NEWMAN_GIRVAN, two, symmetric]
proof.solve("Only one X makes eq. 17 true", Omega - eq_17, X, limit, given=given, computes="limit")
proof.equal("Eq. 17", Omega, eq_17, given=[*given, Eq(X, limit)], computes="bound")
proof.positive("Its first factor is positive, which gives eq. 18", factor)
proof.equal(
    "The same X decides in layer α alone", Q_apart - Q_joined, 2 * theta * eq_17, given=[*given, Eq(X, limit)]
)

if __name__ == "__main__":
    print(report(proof))
