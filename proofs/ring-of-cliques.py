"""The three resolution limits on a ring of cliques."""

from sympy import Eq, IndexedBase, Symbol

from exactcd.theory.networks import ring_of_cliques
from exactcd.theory.prove import derivation, report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import SETTING, SHARES, L, alpha, gamma, l, q

general = derivation("fusion-resolution-limit")
proof = Proof(
    "ring-of-cliques",
    title="The resolution limit on a ring of cliques",
    source="Fortunato and Barthélemy's example, under each kind of fusion",
    statement="In every layer, q cliques of N nodes form a ring, with links of weight b_l. Let ρ_l be the "
    "links' share of layer l's weight. EF and SF both gain from joining two neighbours exactly when q > 2γ "
    "/ Σ α_l ρ_l, and then the cliques are no optimum; for unit links that is q > γ(N(N - 1) + 2). LF "
    "counts only the layers whose transient partition joins the two already, each (3N - 1)/(2N - 1) times "
    "as strongly.",
    scope="two partitions; the consequence is about every optimum",
    hypotheses=[
        SETTING,
        "q ≥ 3. In each transient partition the two cliques are two communities (y_l = 0) or one (y_l = 1).",
    ],
    trusted=[
        "The gains are those of fusion-resolution-limit.",
        "The weights and volumes that are substituted are counted from the ring. Where y_l = 1, the "
        "absorbing rule spreads one link's weight over the N(2N - 1) pairs, N² of which join the two "
        "cliques; by symmetry each clique keeps its volume.",
    ],
    vocabulary=general,
)
gains, N = dict(general.formulas), Symbol("N", integer=True, positive=True)
b, y, e, X, Y = map(IndexedBase, "byeXY")
rho = proof.define(
    IndexedBase("rho")[l], b[l] / (N * (N - 1) / 2 + b[l]), "the links' share of a layer's weight"
)
weight = q * (N * (N - 1) / 2 + b[l])
proof.equal("A link's weight, once the layer is normalised", b[l] / weight, rho[l] / q)
proof.equal("A clique's volume", (N * (N - 1) + 2 * b[l]) / weight, 2 / q)

ring = [SHARES, Eq(e[l], rho[l] / q), Eq(X[l], 2 / q), Eq(Y[l], 2 / q)]
strength = over(alpha[l] * rho[l], (l, L))
proof.equal("Under EF", gains["gain_ef"], (q * strength - 2 * gamma) / q**2, given=ring, computes="gain_ef")
proof.equal("Under SF", gains["gain_sf"], (q * strength - 2 * gamma) / q**2, given=ring, computes="gain_sf")
proof.solve(
    "With unit links, the gain vanishes at",
    q * strength - 2 * gamma,
    q,
    gamma * (N * (N - 1) + 2),
    given=[SHARES, Eq(rho[l], 2 / (N * (N - 1) + 2))],
)

e, X, Y = (IndexedBase(name + "'") for name in "eXY")
absorbed = [
    SHARES,
    Eq(e[l], y[l] * rho[l] / q * (1 + N**2 / (N * (2 * N - 1)))),
    Eq(X[l], 2 / q),
    Eq(Y[l], 2 / q),
]
late = (q * (3 * N - 1) / (2 * N - 1) * over(alpha[l] * y[l] * rho[l], (l, L)) - 2 * gamma) / q**2
proof.equal("Under LF", gains["gain_lf"], late, given=absorbed, computes="gain_lf")

for count in (3, 4, 5):
    proof.test_on(ring_of_cliques(count, 2, [1, 1]))
proof.test_on(ring_of_cliques(4, 3, [1, 5, "1/2"]), alpha="1,2,3", gamma="1/2")

if __name__ == "__main__":
    print(report(proof))
