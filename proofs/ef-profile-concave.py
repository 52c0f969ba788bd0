"""The EF optimum, unlike each partition's value, is not concave in α."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof
from exactcd.theory.symbolic.fusion import SETTING

proof = Proof(
    "ef-profile-concave",
    title="The EF optimum is concave in α",
    source="a tempting extension of Theorem 3; the fusion paper itself warns against it",
    statement="The maximum of Q_EF over all partitions is a concave function of α.",
    scope="the value of every optimum",
    hypotheses=[SETTING],
)
proof.refute(written("01 23", "02 13"), alpha="1/2,1/2")

if __name__ == "__main__":
    print(report(proof))
