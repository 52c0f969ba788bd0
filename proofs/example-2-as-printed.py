"""Example 2's bound is not 0.6γ."""

from sympy import Eq

from exactcd import toy
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof
from exactcd.theory.symbolic.multilayer import EQ_13, VOCABULARY, d, e, gamma, m, r, size, t, z

proof = Proof(
    "example-2-as-printed",
    title="Example 2 as printed",
    source="Vaiana and Muldoon, eqs. 19–21",
    statement="In Example 2, Ω = 0.6γ, and the merger can be detected only below that.",
    scope="two partitions, and every optimum",
    hypotheses=["The network is that of Example 2. The other nodes form a clique of 4 in both layers."],
    errata=[
        Erratum(
            "misprint",
            "Example 2, eq. 21",
            "Ω = 0.6γ, from 2θ = 14.",
            "θ = 10 - 7 = 3, so Ω = 7γ/5. The printed value belongs to the partition in which the 3-clique "
            "survives. The example's point stands: even disjoint cliques have a finite bound.",
            see="example-2",
        )
    ],
    vocabulary=VOCABULARY,
)
example = [
    Eq(t, 2),
    Eq(z, 1),
    Eq(size[1], 7),
    Eq(size[2], 3),
    Eq(d[1], 42),
    Eq(d[2], 6),
    Eq(e[r], 0),
    Eq(m, 30),
]
proof.equal("Eq. 13 exceeds the printed value", EQ_13 - 3 * gamma / 5, 4 * gamma / 5, given=example)
proof.refute(toy("example-2"), omega=1)

if __name__ == "__main__":
    print(report(proof))
