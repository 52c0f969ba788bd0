"""Late fusion, in three terms."""

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import (
    Q_LF,
    Q_SF,
    SETTING,
    SHARES,
    VOCABULARY,
    L,
    Theta,
    alpha,
    c,
    gamma,
    l,
    original,
    q,
    transient,
)

proof = Proof(
    "lf-decomposition",
    title="The late-fusion decomposition",
    source="the fusion paper, §5.2",
    statement="Q_LF = Q_SF + Θ + γΔ′, where Θ is the weighted change in the layers' modularities and Δ′ ≥ "
    "0 is Δ on the transient layers. This holds for any transformation that keeps each layer's total "
    "weight, and Θ can have either sign.",
    scope="every partition",
    hypotheses=[SETTING, "The transient layers are fixed, and each has total weight 1."],
    vocabulary=VOCABULARY,
)
change = over(alpha[l] * (transient.by_community - original.by_community), (l, L))
simultaneous = over(alpha[l] * original.by_community, (l, L))
variance = over(alpha[l] * (transient.v[l, c] - transient.v_mean[c]) ** 2, (c, q), (l, L)) / 4

proof.equal("The decomposition", Q_LF, Q_SF + Theta + gamma * transient.Delta, given=[SHARES])
proof.equal("Θ by community", Theta, change, computes="theta")
proof.equal("Δ′ written out", transient.Delta, variance, computes="delta_transient")
proof.nonnegative("It is not negative", variance)
proof.equal(
    "All of it by community", Q_LF, simultaneous + change + gamma * variance, given=[SHARES], computes="value"
)

if __name__ == "__main__":
    print(report(proof))
