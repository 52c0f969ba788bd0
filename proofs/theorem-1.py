"""Early fusion is simultaneous fusion plus a variance."""

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import (
    Q_EF,
    Q_SF,
    SETTING,
    SHARES,
    VOCABULARY,
    Delta,
    L,
    Q,
    alpha,
    c,
    gamma,
    h,
    l,
    original,
    q,
    v,
    w,
)

proof = Proof(
    "theorem-1",
    title="Theorem 1: Q_EF = Q_SF + γΔ",
    source="the fusion paper, Theorem 1",
    statement="Q_EF = Q_SF + γΔ, where Δ is a quarter of the α-weighted variances of the communities' "
    "volumes. Δ ≥ 0, with equality exactly when every community has the same volume in all layers of "
    "positive share.",
    scope="every partition",
    hypotheses=[SETTING],
    trusted=["A sum of non-negative terms is 0 only if every term is."],
    vocabulary=VOCABULARY,
)
simultaneous = over(alpha[l] * original.by_community, (l, L))
proof.equal("The sum over pairs is a sum over communities", Q[l], original.by_community)
proof.equal("Simultaneous fusion", Q_SF, simultaneous, computes="q_sf")

mixed = over(over(alpha[l] * w[l, c], (l, L)) - gamma * original.v_mean[c] ** 2 / 4, (c, q))
proof.equal("Early fusion squares the mean volume", Q_EF, mixed, computes="q_ef")
proof.equal("The theorem", Q_EF, Q_SF + gamma * Delta, given=[SHARES])

squares = over(alpha[l] * alpha[h] * (v[l, c] - v[h, c]) ** 2, (c, q), (l, L), (h, L)) / 8
proof.equal("Δ compares the layers in pairs", Delta, squares, given=[SHARES], computes="delta")
proof.nonnegative("It is not negative, and each term must vanish for it to be 0", squares)

if __name__ == "__main__":
    print(report(proof))
