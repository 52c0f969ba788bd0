"""Conclusion i, in the form in which it holds."""

from sympy import Eq, Symbol, symbols

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    ONLY_NEIGHBOUR,
    UNIFORM,
    VOCABULARY,
    Q_all,
    Q_apart,
    Q_joined,
    Q_merge,
    omega,
    theta,
)

proof = Proof(
    "conclusion-i",
    title="Conclusion i: mergers and single-layer resolution",
    source="Vaiana and Muldoon, conclusion i",
    statement="Some positive ω makes P_merge beat P_all exactly when layer α alone prefers the blocks "
    "apart to joined. For optima one direction remains: at a small enough positive ω, every optimum is "
    "optimal in each layer, so it shows any merger that the layers' unique optima show.",
    scope="two partitions; the second sentence is about every optimum",
    hypotheses=[UNIFORM, "For the first sentence: " + ONLY_NEIGHBOUR],
    trusted=[
        "There are finitely many partitions, so one that is not optimal in every layer falls short by at "
        "least some g > 0."
    ],
    vocabulary=VOCABULARY,
)
G = proof.define(
    Symbol("G"), Q_apart - Q_joined, "what layer $\\alpha$ alone gains from keeping the blocks apart"
)
proof.solve(
    "Ω is that gain over 2θ, so they have one sign",
    Q_all - Q_merge,
    omega,
    G / (2 * theta),
    given=COUPLED,
    computes="bound",
)

intralayer, (g, epsilon) = Symbol("I"), symbols("g epsilon", positive=True)
couplings, p, u, w = symbols("Pi p u w", nonnegative=True)
best = proof.define(
    Symbol("Q_best"),
    intralayer + 2 * omega * p,
    "eq. 3 at a partition that is optimal in each layer, with intralayer sum $I$ and persistence $p$",
)
rival = proof.define(
    Symbol("Q_rival"),
    intralayer - g - u + 2 * omega * (couplings - w),
    "eq. 3 at any other, which falls short by $g + u$ within the layers and breaks $w$ of the $\\Pi$ "
    "couplings",
)
lead = epsilon + u + 2 * omega * (p + w)
proof.equal("Take ω below g / 2Π", best - rival, lead, given=[Eq(g, 2 * omega * couplings + epsilon)])
proof.positive("Then the other partition is not optimal", lead)

if __name__ == "__main__":
    print(report(proof))
