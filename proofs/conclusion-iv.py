"""Conclusion iv, in the form in which it holds."""

from sympy import Eq

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    EQ_13,
    NEWMAN_GIRVAN,
    RELABELLING,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    A,
    Omega,
    Q_all,
    Q_merge,
    R,
    alpha,
    cross_weight,
    d,
    e,
    gamma,
    i,
    j,
    m,
    omega,
    r,
    s,
    t,
    theta,
)

proof = Proof(
    "conclusion-iv",
    title="Conclusion iv: blocks of small degree",
    source="Vaiana and Muldoon, conclusion iv",
    statement="Ω ≤ γ(1 - 1/t)(Σ d_r)² / (4θm), so a small total degree makes Ω small, and degree zero "
    "makes it 0. If β is α's only neighbour, no optimum then shows the merger at any positive ω.",
    scope="two partitions; the second sentence is about every optimum",
    hypotheses=[UNIFORM, UNDIRECTED],
    trusted=["A block of degree zero has no edge to another block.", RELABELLING],
    vocabulary=VOCABULARY,
)
proof.solve("The partitions tie at eq. 13", Q_all - Q_merge, omega, EQ_13, given=[*COUPLED, NEWMAN_GIRVAN])

ceiling = gamma * (1 - 1 / t) * over(d[r], (r, t)) ** 2 / (4 * theta * m)
slack = gamma * over((d[r] - d[s]) ** 2, (r, t), (s, t)) / (8 * theta * m * t) + cross_weight / (2 * theta)
proof.equal("The distance to the ceiling", ceiling - Omega, slack, given=[NEWMAN_GIRVAN], computes="slack")
proof.nonnegative("It is not negative", slack)
proof.equal("Degree zero", EQ_13, 0, given=[Eq(d[r], 0), Eq(e[r], 0)])
proof.equal(
    "An empty layer, whose null model is taken to be 0",
    Omega,
    0,
    given=[Eq(A[alpha, i, j], 0), Eq(R[alpha, i, j], 0)],
)

if __name__ == "__main__":
    print(report(proof))
