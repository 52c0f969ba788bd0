"""Multilayer modularity in symbols (eq. 3 of Vaiana and Muldoon), at partitions that differ on one set K."""

from typing import Any

from sympy import Eq, Expr, IndexedBase, KroneckerDelta, Symbol, symbols

from exactcd.theory.symbolic.proof import Vocabulary
from exactcd.theory.symbolic.sums import indices, over

VOCABULARY = Vocabulary(
    "There are $n$ nodes and $L$ layers, with adjacency matrices $A_{l,i,j}$ and null models $R_{l,i,j}$. "
    "$C_{l,h}$ is 1 if layers $l$ and $h$ are coupled, with strength $\\omega$, and 0 otherwise. In layer "
    "$\\alpha$ the set $K$ consists of $t \\ge 2$ disjoint blocks; $x_{i,r}$ is 1 if node $i$ is in block "
    "$r$, and block $z$ is a largest one. In layer $\\beta$, $K$ is one community. Layer $\\alpha$ has "
    "degrees $k_i$ and total degree $2m$. The partitions under comparison agree elsewhere, where they are "
    "arbitrary: $D_{l,i,j}$ is 1 for the other pairs that they keep together within a layer, and "
    "$E_{i,l,h}$ for those between layers. $\\delta$ is Kronecker's delta."
)
define = VOCABULARY.define

i, j, l, h, r, s = indices("i j l h r s")
n, L, t, alpha, beta, z = symbols("n L t alpha beta z", integer=True, positive=True)
gamma, omega = symbols("gamma omega", nonnegative=True)
m = Symbol("m", positive=True)
A, R, C, D, E, x, k = map(IndexedBase, "ARCDExk")
delta = KroneckerDelta

COUPLED = [alpha <= L, beta <= L, Eq(C[alpha, beta], 1), Eq(C[beta, alpha], 1)]
NEWMAN_GIRVAN = Eq(R[alpha, i, j], k[i] * k[j] / (2 * m))

UNIFORM = "Each node of K has a copy in both layers, and every coupling has the same strength ω ≥ 0."
ONLY_NEIGHBOUR = "β is the only layer coupled to α, and K is a union of whole communities in both."
UNDIRECTED = "Layer α is undirected, with non-negative weights, m > 0 and the Newman–Girvan null model."
RELABELLING = (
    "Any partition that shows the merger is at most as good as a P_merge that has the same communities "
    "within the layers, and relabelling its blocks in α gives the matching P_all."
)

K = define(IndexedBase("K")[i], over(x[i, r], (r, t)), "1 if node $i$ is in $K$")
same_block = define(
    IndexedBase("y")[i, j], over(x[i, r] * x[j, r], (r, t)), "1 if $i$ and $j$ are in one block"
)
other = define(IndexedBase("o", nonnegative=True)[r, s], 1 - delta(r, s), "1 if $r \\ne s$")
size = define(IndexedBase("N")[r], over(x[i, r], (i, n)), "the size of a block")
theta = define(
    Symbol("theta", positive=True), over(size[r], (r, t)) - size[z], "the nodes outside the largest block"
)
d = define(IndexedBase("d", nonnegative=True)[r], over(k[i] * x[i, r], (i, n)), "the degree of a block")
e = define(
    IndexedBase("e", nonnegative=True)[r],
    over(other[r, s] * A[alpha, i, j] * x[i, r] * x[j, s], (s, t), (i, n), (j, n)),
    "the weight from a block to the other blocks",
)
cross_degrees = over(other[r, s] * d[r] * d[s], (r, t), (s, t))
cross_weight = over(e[r], (r, t))


def separation(layer: Expr) -> Expr:
    """Return Σ (γR - A) over the ordered pairs of K in different blocks."""
    return over((gamma * R[layer, i, j] - A[layer, i, j]) * (K[i] * K[j] - same_block[i, j]), (i, n), (j, n))


def layer_modularity(together: Expr) -> Expr:
    """Return the modularity of layer α alone (eq. 1), where `together` marks K's pairs with one label."""
    return over((A[alpha, i, j] - gamma * R[alpha, i, j]) * (D[alpha, i, j] + together), (i, n), (j, n))


def modularity(in_alpha: Any, in_beta: Any, kept: Any, kept_elsewhere: Any = 0) -> Expr:
    """Return eq. 3 at a partition, which is given by its community function on K.

    `in_alpha` and `in_beta` are 1 where i and j share a label in that layer, and `kept` where i has the same
    label in both. `kept_elsewhere` is the same between layer α and another layer h.
    """
    within = D[l, i, j] + delta(l, alpha) * in_alpha + delta(l, beta) * in_beta
    one_way = delta(l, alpha) * (delta(h, beta) * kept + kept_elsewhere)
    between = E[i, l, h] + one_way + one_way.xreplace({l: h, h: l})
    layers = over((A[l, i, j] - gamma * R[l, i, j]) * within, (l, L), (i, n), (j, n))
    return layers + omega * over(C[l, h] * between, (i, n), (l, L), (h, L))


S = define(Symbol("S"), separation(alpha), "the sum over pairs in different blocks")
Omega = define(Symbol("Omega"), S / (2 * theta), "the bound of eq. 8")
Q_merge = define(
    Symbol("Q_merge"),
    modularity(same_block[i, j], K[i] * K[j], x[i, z]),
    "eq. 3 with the blocks apart in $\\alpha$, and block $z$ surviving into $\\beta$",
)
Q_all = define(
    Symbol("Q_all"), modularity(K[i] * K[j], K[i] * K[j], K[i]), "eq. 3 with $K$ as one community in both"
)
Q_split = define(
    Symbol("Q_split"),
    modularity(same_block[i, j], same_block[i, j], K[i]),
    "eq. 3 with the blocks apart in both",
)
Q_apart = define(
    Symbol("Q_apart"), layer_modularity(same_block[i, j]), "eq. 1 for layer $\\alpha$ with the blocks apart"
)
Q_joined = define(
    Symbol("Q_joined"), layer_modularity(K[i] * K[j]), "eq. 1 for layer $\\alpha$ with the blocks joined"
)

EQ_13 = (gamma / (2 * m) * cross_degrees - cross_weight) / (2 * theta)
