"""Ω when the largest block does not survive."""

from sympy import Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.multilayer import (
    COUPLED,
    ONLY_NEIGHBOUR,
    UNIFORM,
    VOCABULARY,
    K,
    Omega,
    Q_all,
    Q_merge,
    i,
    j,
    modularity,
    omega,
    r,
    same_block,
    size,
    t,
    theta,
    x,
    z,
)

proof = Proof(
    "omega-other-survivor",
    title="Ω when a smaller block survives, or none",
    source="Vaiana and Muldoon, the remark before eq. 4, made exact",
    statement="If block u survives, the partition ties with P_all at θΩ / (|K| - |C_u|), and if none does, "
    "at θΩ / |K|. Such a partition is never better than the one in which a largest block survives.",
    scope="two partitions",
    hypotheses=[UNIFORM, ONLY_NEIGHBOUR],
    vocabulary=VOCABULARY,
)
u, whole = Symbol("u", integer=True, positive=True), over(size[r], (r, t))
Q_u = proof.define(
    Symbol("Q_u"), modularity(same_block[i, j], K[i] * K[j], x[i, u]), "eq. 3 when block $u$ survives"
)
Q_none = proof.define(
    Symbol("Q_none"), modularity(same_block[i, j], K[i] * K[j], 0), "eq. 3 when no block survives"
)

proof.solve(
    "Block u survives",
    Q_all - Q_u,
    omega,
    theta * Omega / (whole - size[u]),
    given=COUPLED,
    computes="smaller",
)
proof.solve("No block survives", Q_all - Q_none, omega, theta * Omega / whole, given=COUPLED, computes="none")
proof.equal(
    "The largest survivor keeps the most couplings",
    Q_merge - Q_u,
    2 * omega * (size[z] - size[u]),
    given=COUPLED,
)
proof.equal("Any survivor is better than none", Q_u - Q_none, 2 * omega * size[u], given=COUPLED)

if __name__ == "__main__":
    print(report(proof))
