"""Coupling can resolve blocks that their own layer does not."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof
from exactcd.theory.symbolic.multilayer import UNIFORM

proof = Proof(
    "conclusion-i-as-printed",
    title="Conclusion i as printed",
    source="Vaiana and Muldoon, conclusion i",
    statement="If the optima show a merger, then its blocks are communities of an optimum of layer α alone.",
    scope="every optimum",
    hypotheses=[UNIFORM],
    errata=[
        Erratum(
            "hypothesis",
            "conclusion i",
            "Multilayer modularity can resolve a merger if and only if single-layer "
            "modularity can resolve the individual communities.",
            'This holds when "resolve" means preferring the blocks apart to joined. For optima, only the '
            '"if" does.',
            see="conclusion-i",
        )
    ],
)
proof.refute(written("01 05 23 34 45", "01 02 03 45"), omega="1/4")

if __name__ == "__main__":
    print(report(proof))
