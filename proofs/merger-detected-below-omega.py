"""ω < Ω does not make an optimum show the merger."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof

proof = Proof(
    "merger-detected-below-omega",
    title="A merger is detected at every ω below Ω",
    source='Vaiana and Muldoon, the "if" after eq. 8',
    statement="If ω < Ω, then some optimum shows the merger.",
    scope="some optimum",
    hypotheses=["There are two layers. Each has one optimum by itself, and those optima show the merger."],
    errata=[
        Erratum(
            "hypothesis",
            "the sentence after eq. 8",
            "Modularity can detect the merger if and only if ω < Ω.",
            'The "if" holds when P_merge and P_all are the only candidates, which is the comparison that '
            "the paper makes. Among all partitions a third can win well below Ω. `exactcd mergers` finds "
            "the true threshold.",
            see="omega-bound",
        )
    ],
)
proof.refute(written("01 23", "01 02 03"), omega="1/3")

if __name__ == "__main__":
    print(report(proof))
