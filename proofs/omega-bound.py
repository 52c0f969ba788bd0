"""Ω, from solving Q(P_all) = Q(P_merge)."""

from sympy import Eq, Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof, over
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    EQ_13,
    NEWMAN_GIRVAN,
    ONLY_NEIGHBOUR,
    RELABELLING,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    A,
    K,
    Omega,
    Q_all,
    Q_merge,
    R,
    S,
    alpha,
    cross_degrees,
    cross_weight,
    gamma,
    i,
    j,
    m,
    n,
    omega,
    same_block,
    theta,
)

proof = Proof(
    "omega-bound",
    title="The bound Ω on the coupling",
    source="Vaiana and Muldoon, eqs. 4–13",
    statement="Q(P_all) - Q(P_merge) = 2θ(ω - Ω), with Ω as in eq. 8 for any null model and as in eq. 13 for "
    "the Newman–Girvan one. So above Ω no optimum shows the merger. Below Ω, P_merge beats P_all, "
    "but need not be optimal.",
    scope="two partitions; the consequence is about every optimum",
    hypotheses=[UNIFORM, ONLY_NEIGHBOUR, "For eq. 13: " + UNDIRECTED],
    trusted=[RELABELLING],
    errata=[
        Erratum(
            "misprint",
            "eqs. 9–11",
            "The left side is Σ R, while the right side has a factor γ.",
            "The left side is Σ γR. Eq. 13 is right as printed.",
        )
    ],
    vocabulary=VOCABULARY,
)
gap, cross = Q_all - Q_merge, K[i] * K[j] - same_block[i, j]
proof.solve(
    "The two partitions tie at one coupling (eq. 8)",
    gap,
    omega,
    S / (2 * theta),
    given=COUPLED,
    computes="bound",
)
proof.equal("Their difference (eqs. 4–6)", gap, 2 * theta * (omega - Omega), given=COUPLED, computes="gap")

null_sum, edge_sum = (over(matrix[alpha, i, j] * cross, (i, n), (j, n)) for matrix in (R, A))
proof.equal(
    "The null model's part (eqs. 9–11)",
    gamma * null_sum,
    gamma / (2 * m) * cross_degrees,
    given=[NEWMAN_GIRVAN],
)
proof.equal("The edges' part (eq. 12)", edge_sum, cross_weight)
proof.solve("With both (eq. 13)", gap, omega, EQ_13, given=[*COUPLED, NEWMAN_GIRVAN], computes="eq_13")

epsilon = Symbol("epsilon", positive=True)
proof.equal("Above Ω", gap, 2 * theta * epsilon, given=[*COUPLED, Eq(omega, Omega + epsilon)])
proof.positive("So P_all is strictly better there", 2 * theta * epsilon)

if __name__ == "__main__":
    print(report(proof))
