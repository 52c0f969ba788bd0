"""What the absorbing rule does at its own partition."""

from sympy import Eq, IndexedBase, KroneckerDelta, Symbol

from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, over
from exactcd.theory.symbolic.fusion import VOCABULARY, Q, c, i, j, l, original, q, transient, v, w

proof = Proof(
    "lemma-1",
    title="Lemma 1: Θ at the transient partition",
    source="the fusion paper, Lemma 1",
    statement="The absorbing rule τ keeps the volume of each community of its transient partition T, and "
    "so the layer's total weight, and adds p_c ≥ 0 to the weight inside it. So at T, Θ = Σ p_c, the weight "
    "that T cuts, which is 0 exactly when every p_c is. The degrees of single nodes are not kept.",
    scope="one partition, T itself, optimal or not",
    hypotheses=[
        "There is one undirected layer with non-negative weights.",
        "A loop of weight w adds 2w to its node's degree.",
    ],
    trusted=[
        "The first four steps describe any one community of T, and the sixth applies them to all.",
        "Each edge that T cuts leaves exactly two communities.",
    ],
    vocabulary=VOCABULARY,
)
N, B, p = Symbol("N", integer=True, positive=True), IndexedBase("B"), IndexedBase("p", nonnegative=True)
pairs = proof.define(
    Symbol("Pi"),
    over(1 - KroneckerDelta(i, j), (i, N), (j, N)) / 2,
    "the number of pairs in a community of $N$ nodes",
)
spread = proof.define(
    IndexedBase("B'")[i, j],
    B[i, j] + (1 - KroneckerDelta(i, j)) * p[c] / pairs,
    "its block $B$ of the adjacency matrix after $\\tau$, where $2p_c$ is the weight that left it before",
)
before, after = (over(block[i, j], (i, N), (j, N)) for block in (B, spread))
proof.equal("Count the pairs, in a community of two nodes or more", pairs, N * (N - 1) / 2)
proof.equal("The weight inside grows", after / 2, before / 2 + p[c])
proof.equal("No edge leaves any more, so the volume is kept", after, before + 2 * p[c])
looped = over(B[i, j] + 2 * p[c] * KroneckerDelta(i, j), (i, N), (j, N))
proof.equal("A singleton's loop does the same", looped, before + 2 * p[c], given=[Eq(N, 1)])

change, moved = transient.by_community - original.by_community, over(p[c], (c, q))
proof.equal("The change in modularity, by community", transient.Q[l] - Q[l], change)
absorbed = [Eq(transient.w[l, c], w[l, c] + p[c]), Eq(transient.v[l, c], v[l, c])]
proof.equal("At T the null terms cancel", change, moved, given=absorbed, computes="theta")
proof.nonnegative("So Θ is not negative", moved)

if __name__ == "__main__":
    print(report(proof))
