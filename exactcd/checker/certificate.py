"""The claim: a partition has a value, and no partition that meets the constraints exceeds a bound."""

import json
import os
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import objectives, steps
from . import reading as read
from .problem import components
from .reading import Rejected, require, text, within


@dataclass(frozen=True)
class Verification:
    """What a certificate proves. If it is not `valid`, it proves nothing, and `reason` names the step."""

    value: Fraction | None = None
    upper_bound: Fraction | None = None
    judged: tuple[Fraction, ...] = ()  # the values of further partitions that the claim states
    statement: tuple[str, ...] = ()
    reason: str | None = None

    @property
    def valid(self) -> bool:
        return self.reason is None and self.value is not None

    @property
    def optimal(self) -> bool:
        """Whether the claimed partition has been proved optimal."""
        return self.valid and self.value == self.upper_bound

    @property
    def lines(self) -> tuple[str, ...]:
        """The answer for people."""
        return ("valid", *self.statement) if self.valid else (f"rejected: {self.reason}",)

    def to_dict(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "value": None if self.value is None else text(self.value),
            "upper_bound": None if self.upper_bound is None else text(self.upper_bound),
            "optimal": self.optimal,
            "judged": list(map(text, self.judged)),
            "statement": list(self.statement),
            "reason": self.reason,
        }

    def __bool__(self) -> bool:
        return self.valid


def verify_file(path: str | os.PathLike[str]) -> Verification:
    with open(path, "rb") as stream:
        too_long = os.fstat(stream.fileno()).st_size > read.MAX_BYTES
        data = b"" if too_long else stream.read(read.MAX_BYTES + 1)  # a pipe does not know its size
    if too_long or len(data) > read.MAX_BYTES:
        return Verification(reason=f"the file is past the limit of {read.MAX_BYTES:,} bytes")
    return verify_bytes(data)


def verify_bytes(data: bytes) -> Verification:
    try:
        return _verified(read.parse(data))
    except Rejected as rejection:
        return Verification(reason=str(rejection))
    except MemoryError:
        return Verification(reason="memory ran out before the proof was checked")


def _verified(certificate: Any) -> Verification:
    read.choice(read.record(certificate, "the certificate").get("format"), "the format", [read.FORMAT])
    read.record(certificate, "the certificate", "format claim objective constraints network proof")
    with within("network and objective"):
        problem, constant = objectives.build(certificate.get("network"), certificate.get("objective"))
    size = problem.size
    with within("constraints"):
        rules = read.record(certificate.get("constraints", {}), "it", "together apart max_communities")
        pairs = read.sequence(rules.get("together", []), "together")
        together = [read.distinct(pair, "a pair", size, 2) for pair in pairs]
        apart = []
        for entry in read.sequence(rules.get("apart", []), "apart"):
            i, j = read.distinct(read.sequence(entry, "an entry of apart", 3)[:2], "a pair", size)
            apart.append((i, j, read.rational(entry[2], "a repulsion")))
        limit = read.integer(rules["max_communities"], "the limit") if "max_communities" in rules else None

    def valued(entry: dict[str, Any]) -> Fraction:
        labels = read.labels(entry.get("partition"), "the partition", size)
        stated, value = read.rational(entry.get("value"), "the value"), constant + problem.gain(labels)
        require(value == stated, f"the partition's value is {text(value)}, not {text(stated)}")
        meets = all(labels[i] == labels[j] for i, j in together) and (limit is None or max(labels) < limit)
        require(
            meets and all(labels[i] != labels[j] for i, j, _ in apart), "the partition breaks a constraint"
        )
        return value

    with within("claim"):
        claim = read.record(certificate.get("claim"), "it", "upper_bound value partition judged")
        value, upper = valued(claim), read.rational(claim.get("upper_bound"), "the upper bound")
        entries = read.sequence(claim.get("judged", []), "judged")
    with within("claim: judged"):
        judged = tuple(valued(read.record(entry, "an entry", "value partition")) for entry in entries)
    require(max((value, *judged)) <= upper, "claim: a value is above the upper bound")
    with within("proof"):
        groups = components(size, together)
        root = problem.repelled(apart).contracted(groups) if together or apart else problem
        proved = constant + problem.gain(groups) + steps.bound(root, certificate.get("proof"), limit)
        require(proved <= upper, f"it gives the upper bound {text(proved)}, but {text(upper)} is claimed")
    return Verification(value, upper, judged, _statement(certificate, value, upper, judged))


def _statement(
    certificate: dict[str, Any], value: Fraction, upper: Fraction, judged: tuple[Fraction, ...]
) -> tuple[str, ...]:
    """Say what was proved. `json.dumps` keeps the file's text from acting on a terminal."""
    network, objective, rules = (
        certificate["network"],
        certificate["objective"],
        certificate.get("constraints"),
    )
    layers = ", ".join(
        f"{json.dumps(layer['name'])} ({len(layer['edges'])} {'arcs' if layer['directed'] else 'edges'})"
        for layer in network["layers"]
    )
    couplings = f"; {len(network['couplings'])} edges between layers" if "couplings" in network else ""
    settings = [
        f"{key} as stated in the file" if key == "transient" or (key, type(x)) == ("null", list)
        else f"{key} {json.dumps(x)}".replace('"', "")
        for key, x in objective.items() if key != "name"
    ]  # fmt: skip
    lines = [
        f"Network: {len(network['nodes'])} nodes; layers {layers}{couplings}.",
        f"Objective: {'; '.join([objective['name'], *settings])}.",
    ]
    if "transient" in objective:
        lines.append("The transient partitions are parameters: nothing is proved about their own optimality.")
    if rules:
        shown = {**rules, "apart": [entry[:2] for entry in rules.get("apart", [])]}
        lines.append(f"Constraints, by position: {json.dumps({key: x for key, x in shown.items() if x})}.")
    which = "that meets the constraints " if rules else ""
    lines.append(f"The claimed partition has the value {text(value)}.")
    lines.append(f"No partition {which}has a value above {text(upper)}.")
    if value == upper:
        lines.append(f"So the claimed partition is optimal{' under the constraints' if rules else ''}.")
    for number, other in enumerate(judged, 1):
        best = max(value, *judged)
        verdict = "optimal" if other == upper else "suboptimal" if other < best else "undecided"
        lines.append(f"Judged partition {number} has the value {text(other)}: {verdict}.")
    return tuple(lines)
