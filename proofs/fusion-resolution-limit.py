"""When EF, SF and LF join two communities."""

from sympy import Expr, IndexedBase

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import (
    Q_SF,
    SETTING,
    SHARES,
    VOCABULARY,
    L,
    alpha,
    gamma,
    h,
    i,
    j,
    l,
    modularity,
    n,
    original,
    same,
    transient,
)

proof = Proof(
    "fusion-resolution-limit",
    title="The resolution limit under EF, SF and LF",
    source="a complement to the fusion paper's §6.1, which gives no theorem",
    statement="Let two communities have the volumes X_l and Y_l and the weight e_l between them. Joining "
    "them gains exactly when Σ α e > γ (Σ α X)(Σ α Y)/2 under EF, when Σ α e > γ Σ α X Y/2 under SF, and "
    "under LF when the EF condition holds on the transient layers. No optimum has such a pair. The EF and "
    "SF gains differ by γ/2 times the covariance of X and Y.",
    scope="two partitions; the consequence is about every optimum",
    hypotheses=[SETTING],
    vocabulary=VOCABULARY,
)
x, y = IndexedBase("x"), IndexedBase("y")
pair = proof.define(
    IndexedBase("pi")[i, j],
    x[i] * y[j] + y[i] * x[j],
    "1 for the pairs that joining adds; $x$ and $y$ mark the two communities",
)
joined, terms = same[i, j] + pair[i, j], {}
for mark, layers in (("", original), ("'", transient)):
    terms[mark] = (
        proof.define(
            IndexedBase("e" + mark)[l],
            over(layers.A[l, i, j] * pair[i, j], (i, n), (j, n)) / 2,
            "the weight between the two",
        ),
        proof.define(
            IndexedBase("X" + mark)[l], over(layers.k[l, i] * x[i], (i, n)), "the volume of the first"
        ),
        proof.define(
            IndexedBase("Y" + mark)[l], over(layers.k[l, i] * y[i], (i, n)), "the volume of the second"
        ),
    )


def mean(term: Expr) -> Expr:
    return over(alpha[l] * term, (l, L))


for name, mark, layers in (("ef", "", original), ("lf", "'", transient)):
    e, X, Y = terms[mark]
    after = modularity(layers.F[i, j], layers.f[i], layers.f[j], joined)
    proof.equal(
        f"The gain under {name.upper()}",
        after - layers.Q_EF,
        mean(e[l]) - gamma * mean(X[l]) * mean(Y[l]) / 2,
        computes=f"gain_{name}",
    )

e, X, Y = terms[""]
after = mean(modularity(original.A[l, i, j], original.k[l, i], original.k[l, j], joined))
proof.equal("The gain under SF", after - Q_SF, mean(e[l] - gamma * X[l] * Y[l] / 2), computes="gain_sf")

gains = dict(proof.formulas)
covariance = over(alpha[l] * alpha[h] * (X[l] - X[h]) * (Y[l] - Y[h]), (l, L), (h, L)) / 2
proof.equal("EF less SF", gains["gain_ef"] - gains["gain_sf"], gamma * covariance / 2, given=[SHARES])

if __name__ == "__main__":
    print(report(proof))
