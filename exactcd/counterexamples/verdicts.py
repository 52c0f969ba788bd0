"""What a search returns, and the confirmation that a counterexample passes first."""

import json
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from exactcd.core.errors import InternalError
from exactcd.core.files import PathLike
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import as_text
from exactcd.counterexamples.built_in import CLAIMS
from exactcd.counterexamples.cases import Case, Trace, spelled
from exactcd.counterexamples.claims import Claim, ClaimError, claim_traceback
from exactcd.counterexamples.parameters import Parameters
from exactcd.io import network_to_dict, write

MAX_SHOWN = 8
"""The most solves, and the most tied optima of each, that a report lists."""


def edge_lists(network: Multiplex) -> list[str]:
    """Return each layer as a line of text.

    >>> edge_lists(Multiplex.from_edges(3, [(0, 1), (1, 2, 3)], []))
    ['0-1 1-2:3', 'no edges']
    """
    nodes = network.nodes
    return [
        " ".join(f"{nodes[u]}-{nodes[v]}" + f":{as_text(w)}" * (w != 1) for (u, v), w in layer.edges.items())
        or "no edges"
        for layer in network.layers
    ]


def claim_error(claim: Claim, trace: str, network: Multiplex, parameters: Parameters) -> ClaimError:
    """Return the error that stops a search."""
    setting = ", ".join(f"{name}={text}" for name, text in parameters.as_text().items())
    layers = [
        f"  layer {name}: {edges}"
        for name, edges in zip(network.layer_names, edge_lists(network), strict=True)
    ]
    lines = [trace, f"Claim {claim.name} raised this at {setting}, on {len(network.nodes)} node(s):", *layers]
    return ClaimError("\n".join(lines), network, parameters)


@dataclass(frozen=True)
class Counterexample:
    """A network and parameters at which the claim failed, with every solve redone from the definitions."""

    claim: str
    network: Multiplex
    parameters: dict[str, str]  # those that the claim names or the user gave
    values: dict[str, str]  # what the claim noted, and the optima that it asked for
    methods: tuple[str, ...]  # of those solves: `enumerate` wherever it reaches
    pictured: tuple[Any, Any] = field(repr=False, compare=False)  # the arguments of `plotting.communities`

    def replay(self, path: PathLike) -> str:
        """Return the command that tests the claim on the network saved at `path`."""
        if ":" in self.claim or self.claim in CLAIMS:
            options = [part for name, text in self.parameters.items() for part in (f"--{name}", text)]
            return shlex.join(["exactcd", "search", self.claim, "--replay", str(path), *options])
        keywords = "".join(f", {name}={text!r}" for name, text in self.parameters.items())
        return f"exactcd.search(claim, replay={str(path)!r}{keywords})"

    def about(self) -> dict[str, Any]:
        """Return what a saved file says besides the network."""
        return {
            "description": f"A counterexample to {self.claim}.",
            "claim": self.claim,
            "parameters": self.parameters,
            "values": self.values,
            "methods": list(self.methods),
        }

    def save(self, path: PathLike) -> None:
        """Write a network file, with the exact values and the command that replays it."""
        write(self.network, path, **self.about(), replay=self.replay(path))

    def is_saved_at(self, path: PathLike) -> bool:
        """Whether the file holds what `save` would write there."""
        try:
            saved = json.loads(Path(path).read_bytes())
        except (OSError, ValueError):
            return False
        return saved == network_to_dict(self.network, **self.about(), replay=self.replay(path))


def confirmed(
    claim: Claim, network: Multiplex, parameters: Parameters, shown: Collection[str]
) -> tuple[bool | None, Counterexample]:
    """Test the claim without the batch kernels, solving by the reference method."""
    case = Case(network, **vars(parameters))
    case.trace = trace = Trace(reference=True)
    try:
        holds = claim.test(parameters)(case)
    except (Exception, SystemExit) as error:
        raise claim_error(claim, claim_traceback(error), network, parameters) from None
    values = {name: _text(value, len(network.nodes)) for name, value in trace.noted.items()}
    for name, (value, partition) in list(trace.last.items())[-MAX_SHOWN:]:
        values[f"last {name}"] = f"{as_text(value)} at {_text(partition, len(network.nodes))}"
    asked = {name: solved for name, solved in trace.solved.items() if solved.was_solved and holds is False}
    for name, solved in list(asked.items())[:MAX_SHOWN]:
        values[f"optimum of {name}"] = solved.summary(MAX_SHOWN)
    methods, pictured = tuple(sorted(trace.methods)), trace.pictured or (network, [network.nodes])
    return holds, Counterexample(claim.name, network, parameters.as_text(shown), values, methods, pictured)


def require_failure(holds: bool | None, example: Counterexample) -> Counterexample:
    """Refuse to report what the reference method does not confirm."""
    if holds is not False:
        raise InternalError(
            f"claim {example.claim} failed on {' / '.join(edge_lists(example.network))} in the search, "
            "but not when it was tested again. Does it depend on anything but its arguments?"
        )
    return example


def _text(value: Any, nodes: int) -> str:
    if isinstance(value, Fraction):
        return as_text(value)
    is_partition = isinstance(value, tuple) and value and not len(value) % nodes
    return (
        spelled(value, nodes)
        if is_partition and all(type(x) is int and x >= 0 for x in value)
        else str(value)
    )


@dataclass(frozen=True)
class Count:
    """How far a search got among the unweighted networks of one size, or among its samples."""

    networks: int
    checked: int = 0
    met: int = 0  # the hypotheses, at one setting of the parameters or more


@dataclass(frozen=True, repr=False)
class Search:
    """The outcome of a search."""

    claim: str
    layers: int
    parameters: Mapping[str, list[str]]
    classes: Mapping[int, Count]  # by number of nodes
    samples: Count
    counterexample: Counterexample | None
    notes: tuple[str, ...] = ()
    interrupted: bool = False  # by Ctrl-C
    seconds: float = field(default=0.0, compare=False)

    @property
    def verdict(self) -> Literal["counterexample", "exhausted", "not-found"]:
        """`exhausted` only if all that was asked for is a class, and every network in it was tested."""
        if self.counterexample:
            return "counterexample"
        whole = self.classes and self.exhausted_nodes == max(self.classes) and not self.samples.networks
        return "exhausted" if whole else "not-found"

    @property
    def network(self) -> Multiplex | None:
        """The counterexample's network."""
        return self.counterexample.network if self.counterexample else None

    @property
    def checked(self) -> int:
        """How many networks were tested, of all sizes together."""
        return self.samples.checked + sum(count.checked for count in self.classes.values())

    @property
    def met(self) -> int:
        """How many of them met the hypotheses. If none did, the search says nothing about the claim."""
        return self.samples.met + sum(count.met for count in self.classes.values())

    @property
    def exhausted_nodes(self) -> int:
        """No unweighted network with these layers and up to this many nodes is a counterexample."""
        whole = sum(count.checked == count.networks for count in self.classes.values())
        # The last network of a class may be the very one that failed.
        return whole - bool(whole and self.smallest and not self.classes.get(whole + 1, Count(0)).checked)

    @property
    def smallest(self) -> bool:
        """Whether a counterexample came from the exhaustive part, so that no unweighted one is smaller."""
        return bool(self.counterexample) and not self.samples.checked

    @property
    def statement(self) -> str:
        """What the search has shown, in words."""
        if not self.classes:
            outcome = "holds" if self.met else "has unmet hypotheses"
            return f"The claim {'fails' if self.counterexample else outcome} on this network."
        kind = f"unweighted networks with {self.layers} layer(s)"
        if self.smallest:
            return f"At these parameters, none among {kind} has fewer nodes, or as many and fewer edges."
        said = []
        if self.exhausted_nodes:
            said.append(
                f"None exists among {kind} and up to {self.exhausted_nodes} node(s), at these parameters."
            )
        if self.verdict == "not-found":
            rest = self.checked - sum(self.classes[n].checked for n in range(1, self.exhausted_nodes + 1))
            said.append(f"None was found among {rest:,} other networks, which proves nothing.")
        elif self.counterexample:
            said.append("This one was found by sampling, so a smaller one may exist.")
        return " ".join(said)

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd search --json` prints."""
        example = self.counterexample
        return {
            "verdict": self.verdict,
            "checked": self.checked,
            "met": self.met,
            "network": example and network_to_dict(example.network, **example.about()),
            "statement": self.statement,
            "smallest": self.smallest,
            "exhausted_nodes": self.exhausted_nodes,
            "claim": self.claim,
            "layers": self.layers,
            "parameters": dict(self.parameters),
            "classes": [{"nodes": nodes, **vars(count)} for nodes, count in self.classes.items()],
            "samples": vars(self.samples),
            "notes": list(self.notes),
            "seconds": self.seconds,
        }

    def __repr__(self) -> str:
        found = f", {' / '.join(edge_lists(self.network))}" if self.network else ""
        return f"Search({self.verdict}{found}; {self.checked:,} checked, {self.met:,} met the hypotheses)"
