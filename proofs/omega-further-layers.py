"""Ω when layer α has more than one neighbour."""

from sympy import IndexedBase, Symbol

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    UNIFORM,
    VOCABULARY,
    C,
    K,
    L,
    Omega,
    alpha,
    h,
    i,
    j,
    modularity,
    n,
    omega,
    same_block,
    theta,
    x,
    z,
)

proof = Proof(
    "omega-further-layers",
    title="Ω with further layers coupled to α",
    source="an extension of Vaiana and Muldoon's eq. 8",
    statement="Joining the blocks also changes the persistence between α and its other neighbours, by some "
    "η. Then Q(P_all) - Q(P_merge) = 2ω(θ + η) - 2θΩ, so the two tie at θΩ / (θ + η). Each other neighbour "
    "moves η by at most θ. For Ω > 0, P_merge stays ahead past Ω if η < 0, and at every ω if η ≤ -θ.",
    scope="two partitions",
    hypotheses=[UNIFORM],
    trusted=["Only θ copies in layer α change label, and each has one coupling to each neighbour."],
    vocabulary=VOCABULARY,
)
U, V = IndexedBase("U"), IndexedBase("V")
eta = proof.define(
    Symbol("eta"),
    over((C[alpha, h] + C[h, alpha]) / 2 * (U[i, h] - V[i, h]), (i, n), (h, L)),
    "the change of persistence; $U_{i,h}$ is 1 if $h \\ne \\beta$ and $P_\\text{all}$ gives node $i$ of "
    "$K$ the same label in $\\alpha$ and $h$, and $V_{i,h}$ likewise for $P_\\text{merge}$",
)
Q_U = proof.define(
    Symbol("Q_U"), modularity(K[i] * K[j], K[i] * K[j], K[i], U[i, h]), "eq. 3 at $P_\\text{all}$"
)
Q_V = proof.define(
    Symbol("Q_V"), modularity(same_block[i, j], K[i] * K[j], x[i, z], V[i, h]), "eq. 3 at $P_\\text{merge}$"
)

proof.equal(
    "The difference", Q_U - Q_V, 2 * omega * (theta + eta) - 2 * theta * Omega, given=COUPLED, computes="gap"
)
proof.solve("Where it vanishes", Q_U - Q_V, omega, theta * Omega / (theta + eta), given=COUPLED)

proof.test_on(written("01 23", "01 23", "01 02 03 12 13 23"), coupling="categorical")

if __name__ == "__main__":
    print(report(proof))
