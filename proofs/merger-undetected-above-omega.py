"""With a third layer, a merger can outlast Ω."""

from exactcd.theory.networks import written
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof
from exactcd.theory.symbolic.multilayer import UNIFORM

proof = Proof(
    "merger-undetected-above-omega",
    title="A merger is never detected above Ω",
    source='Vaiana and Muldoon, the "only if" after eq. 8, and conclusion iii',
    statement="If the optima show a merger, then ω ≤ Ω, however many layers are coupled to α.",
    scope="every optimum",
    hypotheses=[UNIFORM],
    errata=[
        Erratum(
            "hypothesis",
            "eq. 5 and conclusion iii",
            "A merger can be detected only when ω < Ω = aγ + b.",
            "This needs β to be the only layer coupled to α, since eq. 5 counts no other coupling. The "
            "paper's Discussion does limit its scope to a merger across two layers.",
            see="omega-further-layers",
        )
    ],
)
proof.refute(written("03 12", "01 03 12", "01 02 03 13 23"), omega="1/3", coupling="ordinal")

if __name__ == "__main__":
    print(report(proof))
