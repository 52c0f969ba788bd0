"""At a fixed partition, early fusion is concave in α."""

from sympy import Eq, IndexedBase, symbols

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, indices, over
from exactcd.theory.symbolic.fusion import (
    SETTING,
    VOCABULARY,
    L,
    alpha,
    c,
    gamma,
    i,
    j,
    l,
    modularity,
    n,
    original,
    q,
    v,
)

proof = Proof(
    "ef-concave",
    title="EF is concave in α",
    source="the fusion paper, Theorem 3",
    statement="At a fixed partition, Q_EF at tα + (1 - t)β exceeds the same mixture of its values at α and "
    "β by γ t(1 - t)/4 Σ_c (Σ_l (α_l - β_l) v_lc)² ≥ 0. So it is concave in the shares, and affine if γ = "
    "0.",
    scope="every partition, held fixed",
    hypotheses=[SETTING, "0 ≤ t ≤ 1."],
    vocabulary=VOCABULARY,
)
[a], (t, u) = indices("a"), symbols("t u", nonnegative=True)
rho, beta = IndexedBase("rho"), IndexedBase("beta", nonnegative=True)
G = proof.define(
    IndexedBase("G")[a, i, j],
    over(rho[a, l] * original.A[l, i, j], (l, L)),
    "the mixture with the shares $\\rho_{a,l}$",
)
g = proof.define(IndexedBase("g")[a, i], over(G[a, i, j], (j, n)), "a node's degree in it")
early = proof.define(
    IndexedBase("E")[a], modularity(G[a, i, j], g[a, i], g[a, j]), "early fusion with those shares"
)
shift = proof.define(
    IndexedBase("x", real=True)[c],
    over((alpha[l] - beta[l]) * v[l, c], (l, L)),
    "the shift in a community's volume",
)

shares = [
    Eq(rho[1, l], alpha[l]),
    Eq(rho[2, l], beta[l]),
    Eq(rho[3, l], t * alpha[l] + u * beta[l]),
    Eq(u, 1 - t),
]
gap = gamma * t * u / 4 * over(shift[c] ** 2, (c, q))
proof.equal(
    "The height above the chord", early[3] - t * early[1] - u * early[2], gap, given=shares, computes="gap"
)
proof.nonnegative("It is not negative", gap)

if __name__ == "__main__":
    print(report(proof))
