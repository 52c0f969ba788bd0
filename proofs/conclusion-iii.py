"""Conclusion iii, in the form in which it holds."""

from sympy import Eq, Symbol

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    NEWMAN_GIRVAN,
    ONLY_NEIGHBOUR,
    RELABELLING,
    UNDIRECTED,
    UNIFORM,
    VOCABULARY,
    Q_all,
    Q_merge,
    Q_split,
    beta,
    cross_degrees,
    cross_weight,
    gamma,
    m,
    omega,
    separation,
    theta,
)

proof = Proof(
    "conclusion-iii",
    title="Conclusion iii: what an optimum that shows a merger requires",
    source="Vaiana and Muldoon, conclusion iii, with a second bound",
    statement="If an optimum shows the merger, then ω ≤ aγ + b; at equality P_all is optimal too. If α is "
    "also β's only neighbour, then ω ≤ Ω_β = -S_β / 2θ as well, past which it pays to keep the blocks "
    "apart in both layers. Both conditions are necessary, and together they are still not sufficient.",
    scope="every optimum",
    hypotheses=[UNIFORM, ONLY_NEIGHBOUR, "For the form of a and b: " + UNDIRECTED],
    trusted=[RELABELLING, "With two layers, it can likewise be relabelled into P_split."],
    vocabulary=VOCABULARY,
)
a = proof.define(Symbol("a"), cross_degrees / (4 * theta * m), "the slope")
b = proof.define(Symbol("b"), -cross_weight / (2 * theta), "the intercept")
S_beta = proof.define(Symbol("S_beta"), separation(beta), "the sum $S$, taken in layer $\\beta$")
epsilon = Symbol("epsilon", positive=True)

above_line = Eq(omega, a * gamma + b + epsilon)
proof.equal(
    "Above the line", Q_all - Q_merge, 2 * theta * epsilon, given=[*COUPLED, NEWMAN_GIRVAN, above_line]
)
proof.equal(
    "The other rival", Q_split - Q_merge, S_beta + 2 * theta * omega, given=COUPLED, computes="split_gain"
)
proof.solve("It ties at Ω_β", Q_split - Q_merge, omega, -S_beta / (2 * theta), given=COUPLED)
proof.equal(
    "Above Ω_β",
    Q_split - Q_merge,
    2 * theta * epsilon,
    given=[*COUPLED, Eq(omega, -S_beta / (2 * theta) + epsilon)],
)
proof.positive("In both cases P_merge is not optimal", 2 * theta * epsilon)

proof.test_on(written("01 23", "01 02 03"))

if __name__ == "__main__":
    print(report(proof))
