"""What `prove` returns."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from exactcd.core.errors import require_choice
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import as_text
from exactcd.io import network_to_dict
from exactcd.theory.checks import Finding
from exactcd.theory.checks.trial import Case
from exactcd.theory.symbolic import Proof


@dataclass(frozen=True)
class Witness:
    """A network on which a claim fails, and the exact values that show it."""

    network: Multiplex
    options: Mapping[str, Any]
    case: Case

    @property
    def parameters(self) -> dict[str, str]:
        """The options under which it fails, as text."""
        return {"gamma": "1"} | {
            name: str(value) for name, value in self.options.items() if name != "partition"
        }

    @property
    def layers(self) -> list[str]:
        """Each layer's edges, for people."""
        nodes = self.network.nodes
        return [
            " ".join(
                f"{nodes[u]}-{nodes[v]}" + (f":{w}" if w != 1 else "") for (u, v), w in layer.edges.items()
            )
            or "no edges"
            for layer in self.network.layers
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the witness as JSON values."""
        return {
            "network": network_to_dict(self.network),
            "parameters": self.parameters,
            **_case_record(self.case),
        }


@dataclass(frozen=True)
class Evidence:
    """How much a proved claim was tested. This guards its link to the library, and is no proof."""

    networks: int  # that met the hypotheses
    cases: int
    unsolved: int  # networks on which time ran out


@dataclass(frozen=True, repr=False)
class ClaimReport:
    """A claim's verdict: `proved`, `refuted`, or for a user's own derivation `not-proved`."""

    proof: Proof
    verdict: str
    witness: Witness | None = None
    evidence: Evidence | None = None
    on: Finding | None = None  # on the user's network
    reason: str = ""  # why it is not proved

    @property
    def name(self) -> str:
        """The claim's name."""
        return self.proof.name

    @property
    def summary(self) -> str:
        """What stands behind the verdict, in one line."""
        if self.on and self.on.failure:
            return case_text(self.on.failure)
        if self.on:
            return "; ".join(
                filter(None, [_counted(len(self.on.cases), "case") * bool(self.on.cases), self.on.reason])
            )
        if self.witness:
            return f"{len(self.witness.network.nodes)} nodes: {values_text(self.witness.case)}"
        steps = _counted(len(self.proof.steps), "step")
        if not self.evidence:
            return self.reason or steps
        late = f"; time ran out on {self.evidence.unsolved}" * bool(self.evidence.unsolved)
        return (
            f"{steps}; tested in {_counted(self.evidence.cases, 'case')} on "
            f"{_counted(self.evidence.networks, 'network')}{late}"
        )

    def lines(self) -> Iterator[str]:
        """Yield the claim and its verdict in full, for people."""
        proof = self.proof
        yield f"{self.name}: {self.verdict}"
        fields = [("claim", proof.statement), ("source", proof.source), ("concerns", proof.scope)]
        fields += [("assumes", text) for text in proof.hypotheses]
        fields += [("checked", step.words) for step in proof.steps] + [
            ("trusted", text) for text in proof.trusted
        ]
        if self.witness:
            layers = zip(self.witness.network.layer_names, self.witness.layers, strict=True)
            fields += [("witness", f"layer {name}: {edges}") for name, edges in layers]
            fields += [("with", ", ".join(map(" = ".join, self.witness.parameters.items())))]
            fields += [("fails at", case_text(self.witness.case))]
        if self.on:
            fields += [("network", f"{self.on.verdict}: {self.summary}")]
            fields += [("at", case_text(case)) for case in self.on.cases[:10] if not self.on.failure]
        elif not self.witness:
            fields += [("result", self.summary)]
        yield from (f"  {name:<8}  {text}" for name, text in fields if text)

    def to_dict(self) -> dict[str, Any]:
        """Return the claim as JSON values."""
        proof = self.proof
        record: dict[str, Any] = {
            "name": self.name,
            "verdict": self.verdict,
            "statement": proof.statement,
            "source": proof.source,
            "scope": proof.scope,
            "hypotheses": list(proof.hypotheses),
            "steps": [step.words for step in proof.steps],
            "trusted": list(proof.trusted),
            "errata": [asdict(erratum) for erratum in proof.errata],
        }
        if self.witness:
            record["witness"] = self.witness.to_dict()
        if self.evidence:
            record["tested"] = asdict(self.evidence)
        if self.on:
            cases = [{"holds": case.holds, **_case_record(case)} for case in self.on.cases]
            record["on"] = {"verdict": self.on.verdict, "reason": self.on.reason, "cases": cases}
        return record | ({"reason": self.reason} if self.reason else {})

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return f"ClaimReport({self.name}: {self.verdict})"


@dataclass(frozen=True)
class ProofReport:
    """The verdicts, in order. `report["theorem-1"]` finds one by name."""

    claims: tuple[ClaimReport, ...]
    seconds: float
    interrupted: bool = False

    def __getitem__(self, name: str) -> ClaimReport:
        by_name = {claim.name: claim for claim in self.claims}
        require_choice("claim", name, by_name)
        return by_name[name]

    def __iter__(self) -> Iterator[ClaimReport]:
        return iter(self.claims)

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd prove --json` prints."""
        return {"claims": [claim.to_dict() for claim in self.claims], "seconds": self.seconds}


def values_text(case: Case) -> str:
    """Return a case's exact values, for people."""
    return ", ".join(f"{name} = {as_text(value)}" for name, value in case.values.items())


def case_text(case: Case) -> str:
    """Return where a case lies, and its values."""
    return ": ".join(filter(None, [case.where, values_text(case)]))


def _case_record(case: Case) -> dict[str, Any]:
    return {"where": case.where, "values": {name: as_text(value) for name, value in case.values.items()}}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
