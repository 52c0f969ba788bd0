"""Lemma 1 does not carry over to cluster networks."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof

proof = Proof(
    "cluster-network-lemma-1",
    title="Lemma 1 for cluster networks",
    source="the fusion paper, Appendix F, which itself says that the argument does not carry over",
    statement="Θ ≥ 0 at the transient partition also when each community is replaced by a clique.",
    scope="one partition, the transient one",
    hypotheses=[
        "The transient partition is an optimum of its layer.",
        "All edges of the cliques have the same weight. This is exactcd's reading: the summary gives no "
        "formula.",
    ],
)
proof.refute(written("01 12 34"))

if __name__ == "__main__":
    print(report(proof))
