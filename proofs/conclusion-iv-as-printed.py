"""With further layers, nodes of degree zero can be seen to merge."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof
from exactcd.theory.symbolic.multilayer import UNIFORM

proof = Proof(
    "conclusion-iv-as-printed",
    title="Conclusion iv as printed",
    source="Vaiana and Muldoon, the discussion of conclusion iv",
    statement="At a positive ω, the optima never show a merger of nodes that have degree zero in layer α.",
    scope="every optimum",
    hypotheses=[UNIFORM],
    errata=[
        Erratum(
            "hypothesis",
            "the discussion of conclusion iv",
            "A merger of nodes of degree zero will not be resolved.",
            "This needs β to be the only layer coupled to α. Otherwise the blocks can be inherited from "
            "other layers.",
            see="conclusion-iv",
        )
    ],
)
proof.refute(written("01 23", "01 23", "", "01 02 03 12 13 23"), omega="1/20", coupling="categorical")

if __name__ == "__main__":
    print(report(proof))
