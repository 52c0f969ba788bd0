"""Simultaneous fusion is best at a single layer."""

from sympy import Eq, IndexedBase, KroneckerDelta, Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import Q_SF, SHARES, VOCABULARY, L, Q, alpha, l

proof = Proof(
    "sf-vertex",
    title="The SF optimum lies at a vertex",
    source="the fusion paper, §6",
    statement="The maximum of Q_SF over all partitions and all α is M, the greatest of the layers' own "
    "optima. It is reached with all the weight on one layer.",
    scope="some optimum",
    hypotheses=["The shares α are non-negative and sum to 1, and every layer has positive weight."],
    trusted=[
        "No partition has a modularity above M in any layer, by the definition of M.",
        "The steps use nothing about Q_l, so they also hold for directed layers, other null models and a γ "
        "for each layer.",
    ],
    vocabulary=VOCABULARY,
)
M, z = Symbol("M"), Symbol("z", integer=True, positive=True)
u = proof.define(
    IndexedBase("u", nonnegative=True)[l], M - Q[l], "how far the partition lies below $M$ in layer $l$"
)
slack = over(alpha[l] * u[l], (l, L))
proof.equal("The distance from M", M - Q_SF, slack, given=[SHARES], computes="slack")
proof.nonnegative("So M is an upper bound", slack)
proof.equal(
    "The vertex of layer z gives that layer's modularity, and so reaches M",
    Q_SF,
    Q[z],
    given=[Eq(alpha[l], KroneckerDelta(l, z)), z <= L],
)

if __name__ == "__main__":
    print(report(proof))
