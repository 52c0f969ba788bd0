"""The X of eq. 14 does not fit eq. 17."""

from sympy import Eq, IndexedBase, Symbol

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof
from exactcd.theory.symbolic.multilayer import (
    NEWMAN_GIRVAN,
    UNDIRECTED,
    VOCABULARY,
    A,
    Omega,
    alpha,
    d,
    e,
    gamma,
    i,
    j,
    m,
    t,
    theta,
)

proof = Proof(
    "eq-14-as-printed",
    title="Eq. 14 as printed",
    source="Vaiana and Muldoon, eqs. 14–18",
    statement="Eq. 17 gives Ω when X = 2 e_1 m / (ℓ_1 d_1 d_2).",
    scope="two partitions",
    hypotheses=[UNDIRECTED, "There are two blocks, and each has an edge inside."],
    errata=[
        Erratum(
            "misprint",
            "eq. 14",
            "X = 2 e_1 m / (ℓ_1 d_1 d_2).",
            "X = 2 e_1 m ℓ_2 / (d_1 d_2), which is what the identity quoted after eq. 17 requires. With "
            "it, eqs. 15–18 hold.",
            see="resolution-limit-link",
        )
    ],
    vocabulary=VOCABULARY,
)
ell, W = IndexedBase("ell", positive=True), IndexedBase("W")
X = proof.define(
    Symbol("X"),
    2 * e[1] * m / (ell[1] * d[1] * d[2]),
    "the printed limit; $\\ell_r$ is a block's internal degree",
)
eq_17 = d[1] * d[2] / (2 * theta * m * ell[2]) * (gamma * ell[2] - X)
given = [NEWMAN_GIRVAN, Eq(t, 2), Eq(A[alpha, i, j], W[i, j] + W[j, i])]
proof.equal(
    "What is left over", Omega - eq_17, e[1] * (1 - ell[1] * ell[2]) / (ell[1] * ell[2] * theta), given=given
)
proof.refute(written("01 02 03 12 23", "01 02 03 12 13 23"), partition=[0, 0, 1, 1])

if __name__ == "__main__":
    print(report(proof))
