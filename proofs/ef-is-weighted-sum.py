"""With two layers, early fusion is still not a weighted sum."""

from sympy import Eq, Symbol

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof, over
from exactcd.theory.symbolic.fusion import Q_EF, SETTING, VOCABULARY, L, Q, alpha, c, gamma, q, v

proof = Proof(
    "ef-is-weighted-sum",
    title="With two layers, EF is the weighted sum of their modularities",
    source="the summary of the fusion paper, §6",
    statement="With two layers, Q_EF = a Q_1 + (1 - a) Q_2 at a fixed partition.",
    scope="every partition",
    hypotheses=[SETTING],
    errata=[
        Erratum(
            "summary",
            "§6",
            "With two layers, the EF objective is the weighted sum of the two layer modularities.",
            "It exceeds that sum by γ a(1 - a)/4 Σ_c (v_1c - v_2c)², as the paper's own Theorem 1 says.",
            see="theorem-1",
        )
    ],
    vocabulary=VOCABULARY,
)
a = Symbol("a")
extra = gamma * a * (1 - a) / 4 * over((v[1, c] - v[2, c]) ** 2, (c, q))
two_layers = [Eq(L, 2), Eq(alpha[1], a), Eq(alpha[2], 1 - a)]
proof.equal("The missing term", Q_EF - a * Q[1] - (1 - a) * Q[2], extra, given=two_layers)
proof.refute(written("01", "12"), partition=[0, 0, 1])

if __name__ == "__main__":
    print(report(proof))
