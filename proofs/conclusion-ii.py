"""Conclusion ii, in the form in which it holds."""

from sympy import symbols

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof, over
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    EQ_13,
    NEWMAN_GIRVAN,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    A,
    K,
    Omega,
    Q_all,
    Q_merge,
    alpha,
    cross_degrees,
    cross_weight,
    gamma,
    i,
    j,
    k,
    m,
    n,
    omega,
    same_block,
    theta,
)

proof = Proof(
    "conclusion-ii",
    title="Conclusion ii: Ω and the size of the layer",
    source="Vaiana and Muldoon, conclusion ii",
    statement="Ω is affine in γ, and its slope is inversely proportional to the layer's weight m. Weight "
    "added away from K never raises Ω, which tends to the intercept b ≤ 0. Multiplying all of the layer's "
    "weights by c multiplies Ω by c.",
    scope="two partitions",
    hypotheses=[UNIFORM, UNDIRECTED],
    trusted=["Weight added away from K changes m, and no d_r or e_r."],
    errata=[
        Erratum(
            "hypothesis",
            "conclusion ii",
            "Ω scales inversely with the degree of its layer.",
            "That is exact if no edge joins two blocks and the added weight lies outside K. In general "
            "only the slope does, and Ω can turn negative.",
        )
    ],
    vocabulary=VOCABULARY,
)
w, c = symbols("w c", positive=True)
proof.solve("The partitions tie at eq. 13", Q_all - Q_merge, omega, EQ_13, given=[*COUPLED, NEWMAN_GIRVAN])
proof.equal(
    "Above its intercept, Ω goes as 1/m",
    m * (Omega + cross_weight / (2 * theta)),
    gamma * cross_degrees / (4 * theta),
    given=[NEWMAN_GIRVAN],
)

drop = gamma * w * cross_degrees / (4 * theta * m * (m + w))
proof.equal(
    "Add the weight w away from K", Omega - EQ_13.subs(m, m + w), drop, given=[NEWMAN_GIRVAN], computes="drop"
)
proof.nonnegative("Ω does not rise", drop)

scaled_pair = gamma * (c * k[i]) * (c * k[j]) / (2 * c * m) - c * A[alpha, i, j]
scaled = over(scaled_pair * (K[i] * K[j] - same_block[i, j]), (i, n), (j, n)) / (2 * theta)
proof.equal(
    "Multiply every weight by c in eq. 8", scaled, c * Omega, given=[NEWMAN_GIRVAN], computes="scaled"
)

if __name__ == "__main__":
    print(report(proof))
