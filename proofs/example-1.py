"""Example 1: a clique after empty layers."""

from sympy import Eq, IndexedBase, KroneckerDelta, Rational, Symbol, symbols

from exactcd.theory.networks import clique_after_empty_layers
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Proof, Vocabulary, indices, over

proof = Proof(
    "example-1",
    title="Example 1: a clique spreads into empty layers",
    source="Vaiana and Muldoon, Example 1, with a bound on γ",
    statement="P_all is the only optimum exactly when γ < N/(N - 1). At equality the optima are the "
    "partitions that are the same in every layer, and above it the only optimum leaves each node alone, "
    "through all layers.",
    scope="every optimum",
    hypotheses=[
        "There are k ≥ 1 empty layers and then a clique on N ≥ 2 nodes, with ordinal coupling and ω > 0.",
        "The clique has the Newman–Girvan null model, and an empty layer has the null model 0.",
    ],
    trusted=["A sum of non-negative terms is 0 only if every term is."],
    vocabulary=Vocabulary(
        "A partition is described by $x_{i,j}$, which is 1 if it separates $i$ from $j$ in the clique's "
        "layer, and by $y_{l,i}$, which is 1 if node $i$ changes label after layer $l$. Both are 0 "
        "otherwise. $\\delta$ is Kronecker's delta."
    ),
)
(i, j, l), (N, k, u) = indices("i j l"), symbols("N k u", integer=True, positive=True)
gamma, omega, epsilon = symbols("gamma omega epsilon", positive=True)
x, y = IndexedBase("x", nonnegative=True), IndexedBase("y", nonnegative=True)
A = proof.define(IndexedBase("A", nonnegative=True)[i, j], 1 - KroneckerDelta(i, j), "the clique")
d = proof.define(IndexedBase("d")[i], over(A[i, j], (j, N)), "a node's degree")
m = proof.define(Symbol("m"), over(d[i], (i, N)) / 2, "the number of edges")
pairs = over((A[i, j] - gamma * d[i] * d[j] / (2 * m)) * (1 - A[i, j] * x[i, j]), (i, N), (j, N))
Q = proof.define(Symbol("Q"), pairs + 2 * omega * over(1 - y[l, i], (l, k), (i, N)), "eq. 3 at the partition")
g = proof.define(Symbol("g"), 1 - gamma * (N - 1) / N, "what one ordered pair of the clique is worth")

Q_all, Q_alone = N * (N - 1) * (1 - gamma) + 2 * k * N * omega, -gamma * (N - 1) + 2 * k * N * omega
proof.equal("One community, P_all", Q, Q_all, given=[Eq(x[i, j], 0), Eq(y[l, i], 0)], computes="q_all")
proof.equal("Every node alone", Q, Q_alone, given=[Eq(x[i, j], 1), Eq(y[l, i], 0)], computes="q_alone")
proof.solve("The two tie at one γ", Q_all - Q_alone, gamma, N / (N - 1))

changes = 2 * omega * over(y[l, i], (l, k), (i, N))
proof.equal(
    "Against P_all, a partition loses g for each pair that it separates",
    Q_all - Q,
    g * over(A[i, j] * x[i, j], (i, N), (j, N)) + changes,
)
proof.equal(
    "Against the other, it loses -g for each that it joins",
    Q_alone - Q,
    -g * over(A[i, j] * (1 - x[i, j]), (i, N), (j, N)) + changes,
)
proof.nonnegative("Changing labels never pays", changes)
proof.equal(
    "Below the bound g is positive, and above it negative",
    g,
    epsilon * u / (u + 1),
    given=[Eq(gamma, N / (N - 1) - epsilon), Eq(N, u + 1)],
)
proof.positive("Since N ≥ 2", u / (u + 1))

for size, empty in ((2, 1), (3, 2), (4, 1)):
    for step in (-1, 0, 1):
        proof.test_on(
            clique_after_empty_layers(size, empty), gamma=Rational(size, size - 1) + Rational(step, 100)
        )

if __name__ == "__main__":
    print(report(proof))
