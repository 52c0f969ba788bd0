"""Example 2: two cliques merge."""

from sympy import Eq, Rational, Symbol

from exactcd import toy
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    EQ_13,
    NEWMAN_GIRVAN,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    Q_all,
    Q_merge,
    Q_split,
    beta,
    d,
    e,
    gamma,
    m,
    omega,
    r,
    separation,
    size,
    t,
    theta,
    z,
)

proof = Proof(
    "example-2",
    title="Example 2: Ω = 7γ/5",
    source="Vaiana and Muldoon, Example 2, corrected",
    statement="When disjoint cliques of 7 and 3 nodes merge into a clique of 10, θ = 3 and Ω = 7γ/5. The "
    "partition that keeps the two cliques apart in both layers overtakes P_merge at 7(1 - 81γ/(90 + M)), "
    "where M is the total degree of the other nodes in layer β.",
    scope="two partitions",
    hypotheses=[
        UNIFORM,
        UNDIRECTED,
        "There are two layers. No edge leaves K, and the other nodes have total degree 12 in layer α.",
    ],
    trusted=[
        "The degrees and weights in the last three steps are counted from the description of the example."
    ],
    vocabulary=VOCABULARY,
)
gap = Q_all - Q_merge
proof.solve("The partitions tie at eq. 13", gap, omega, EQ_13, given=[*COUPLED, NEWMAN_GIRVAN])
proof.solve(
    "P_split ties at minus eq. 8, taken in layer β",
    Q_split - Q_merge,
    omega,
    -separation(beta) / (2 * theta),
    given=COUPLED,
)

sizes = [Eq(t, 2), Eq(size[1], 7), Eq(size[2], 3)]
in_alpha = [Eq(d[1], 7 * 6), Eq(d[2], 3 * 2), Eq(e[r], 0), Eq(m, Rational(7 * 6 + 3 * 2 + 12, 2))]
proof.equal(
    "The 7-clique survives", EQ_13, 7 * gamma / 5, given=[*sizes, Eq(z, 1), *in_alpha], computes="bound"
)
proof.equal(
    "If the 3-clique did, eq. 13 would give the printed value",
    EQ_13,
    3 * gamma / 5,
    given=[*sizes, Eq(z, 2), *in_alpha],
)

M = Symbol("M", nonnegative=True)
in_beta = [Eq(d[1], 7 * 9), Eq(d[2], 3 * 9), Eq(e[r], 7 * 3), Eq(m, (10 * 9 + M) / 2)]
proof.equal(
    "With layer β's figures",
    -EQ_13,
    7 * (1 - 81 * gamma / (90 + M)),
    given=[*sizes, Eq(z, 1), *in_beta],
    computes="split_bound",
)

proof.test_on(toy("example-2"), gamma="11/10")

if __name__ == "__main__":
    print(report(proof))
