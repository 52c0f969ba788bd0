"""The fusion objectives in symbols, from the definition of modularity as a sum over pairs of nodes."""

from dataclasses import dataclass
from typing import Any

from sympy import Eq, Expr, IndexedBase, Symbol, symbols

from exactcd.theory.symbolic.proof import Vocabulary
from exactcd.theory.symbolic.sums import indices, over

VOCABULARY = Vocabulary(
    "There are $n$ nodes, $L$ layers and $q$ communities. $A_{l,i,j}$ is the adjacency matrix of layer "
    "$l$, scaled so that its entries sum to 2; a loop of weight $w$ has $A_{l,i,i} = 2w$. The partition "
    "$P$ is given by $s_{i,c}$, which is 1 if node $i$ is in community $c$ and 0 otherwise. Layer $l$ has "
    "the share $\\alpha_l \\ge 0$, and $\\gamma \\ge 0$ is the resolution. A prime marks the transient "
    "layers of late fusion."
)
define = VOCABULARY.define

i, j, l, h, c = indices("i j l h c")
n, L, q = symbols("n L q", integer=True, positive=True)
gamma = Symbol("gamma", nonnegative=True)
alpha, s = IndexedBase("alpha", nonnegative=True), IndexedBase("s", nonnegative=True)
SHARES = Eq(over(alpha[l], (l, L)), 1)

SETTING = (
    "The layers are undirected, with non-negative weights that total 1 in each. They share the nodes, γ "
    "and the Newman–Girvan null model, and the shares α are non-negative and sum to 1."
)

same = define(
    IndexedBase("sigma")[i, j], over(s[i, c] * s[j, c], (c, q)), "1 if $i$ and $j$ share a community"
)


def modularity(weight: Expr, degree_i: Expr, degree_j: Expr, together: Expr = same[i, j]) -> Expr:
    """Return the modularity of a graph of total weight 1, whose entry (i, j) is `weight`."""
    return over((weight - gamma * degree_i * degree_j / 2) * together, (i, n), (j, n)) / 2


@dataclass(frozen=True)
class Layers:
    """The quantities of one family of layers."""

    A: Any
    k: Any
    F: Any
    f: Any
    Q: Any
    w: Any
    v: Any
    v_mean: Any
    Q_EF: Any
    Delta: Any

    @property
    def by_community(self) -> Expr:
        """The modularity of layer l, as a sum over communities."""
        return over(self.w[l, c] - gamma * self.v[l, c] ** 2 / 4, (c, q))


def _layers(mark: str, fused: str, words: str) -> Layers:
    def array(name: str) -> Any:
        return IndexedBase(name + mark, nonnegative=True)

    A = array("A")
    k = define(array("k")[l, i], over(A[l, i, j], (j, n)), f"a node's degree in {words} $l$")
    Q = define(
        IndexedBase("Q" + mark)[l], modularity(A[l, i, j], k[l, i], k[l, j]), f"the modularity of {words} $l$"
    )
    F = define(array("F")[i, j], over(alpha[l] * A[l, i, j], (l, L)), f"the mixture of the {words}s")
    f = define(array("f")[i], over(F[i, j], (j, n)), "a node's degree in that mixture")
    Q_EF = define(Symbol(fused), modularity(F[i, j], f[i], f[j]), "the modularity of that mixture")
    inside = over(A[l, i, j] * s[i, c] * s[j, c], (i, n), (j, n)) / 2
    w = define(array("w")[l, c], inside, f"the weight inside a community of {words} $l$")
    v = define(array("v")[l, c], over(k[l, i] * s[i, c], (i, n)), f"a community's volume in {words} $l$")
    v_mean = define(array("mu")[c], over(alpha[l] * v[l, c], (l, L)), "the weighted mean of those volumes")
    variance = over(alpha[l] * (v[l, c] - v_mean[c]) ** 2, (c, q), (l, L)) / 4
    Delta = define(Symbol("Delta" + mark), variance, "a quarter of their weighted variances")
    return Layers(A, k, F, f, Q, w, v, v_mean, Q_EF, Delta)


original, transient = _layers("", "Q_EF", "layer"), _layers("'", "Q_LF", "transient layer")
Q, w, v, Q_EF, Delta, Q_LF = original.Q, original.w, original.v, original.Q_EF, original.Delta, transient.Q_EF
Q_SF = define(Symbol("Q_SF"), over(alpha[l] * Q[l], (l, L)), "simultaneous fusion")
Theta = define(
    Symbol("Theta"), over(alpha[l] * (transient.Q[l] - Q[l]), (l, L)), "what the transformation adds"
)
