"""Example 1 fails at a large γ."""

from exactcd.theory.networks import clique_after_empty_layers
from exactcd.theory.prove import report
from exactcd.theory.symbolic import Erratum, Proof

proof = Proof(
    "example-1-as-printed",
    title="Example 1 as printed",
    source="Vaiana and Muldoon, Example 1",
    statement="After empty layers, a clique makes P_all optimal at any positive ω, whatever γ is.",
    scope="some optimum",
    hypotheses=["There are empty layers and then a clique, with ordinal coupling."],
    errata=[
        Erratum(
            "hypothesis",
            "Example 1",
            "Any non-zero ω gives P_all the maximum modularity.",
            "This needs γ ≤ N/(N - 1), which the usual γ = 1 meets.",
            see="example-1",
        )
    ],
)
proof.refute(clique_after_empty_layers(3, 1), gamma=2, omega=1)

if __name__ == "__main__":
    print(report(proof))
