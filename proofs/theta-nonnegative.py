"""Lemma 1 does not extend to other partitions."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.fusion import SETTING

proof = Proof(
    "theta-nonnegative",
    title="Θ is never negative",
    source="a tempting extension of Lemma 1; the fusion paper does not claim it",
    statement="Θ ≥ 0 at every partition, not only at the transient one.",
    scope="every partition",
    hypotheses=[
        SETTING,
        "Each transient partition is an optimum of its layer, and the rule is the absorbing one.",
    ],
)
proof.refute(written("01 12 23"), partition=[0, 1, 1, 0])

if __name__ == "__main__":
    print(report(proof))
