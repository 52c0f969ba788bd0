"""`inspect`: what a network holds, and how it was read."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactcd.core.layer import Layer
from exactcd.core.numbers import as_text
from exactcd.core.rows import UndecidedWeights
from exactcd.io.networks import load


@dataclass(frozen=True)
class LayerSummary:
    """One layer's counts. A loop is one of its edges."""

    name: str
    edges: int
    active_nodes: int
    total_weight: Fraction
    loops: int
    negative_edges: int
    directed: bool
    fingerprint: str  # equal for the same labels and weights, whatever the format and the order of rows


@dataclass(frozen=True)
class Inspection:
    """A network's counts, and every choice made in reading it."""

    nodes: int
    isolated_nodes: int  # without an edge in any layer
    layers: tuple[LayerSummary, ...]
    couplings: int
    reading: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd inspect --json` prints."""
        layers = [{**vars(layer), "total_weight": as_text(layer.total_weight)} for layer in self.layers]
        return {**vars(self), "layers": layers, "reading": dict(self.reading)}


def inspect(source: Any, /, **options: Any) -> Inspection:
    """Count what a file, or a network in memory, holds. Negative weights are counted, not refused.

    >>> [(layer.name, layer.edges) for layer in inspect("toy:fusion-a").layers]
    [('1', 9), ('2', 5)]
    """
    options = {"signed": True, **options}
    try:
        network = load(source, **options)
    except UndecidedWeights as error:
        network = load(source, **{**options, "weight": None})
        network.reading["notes"].append(f"Every edge counts 1 here, but solving needs a choice: {error}.")
    labels = [ascii(str(node)) for node in network.nodes]
    joined = set().union(*(pair for layer in network.layers for pair in layer.edges))
    layers = tuple(_summary(layer, labels) for layer in network.layers)
    return Inspection(len(labels), len(labels) - len(joined), layers, len(network.couplings), network.reading)


def _summary(layer: Layer, labels: list[str]) -> LayerSummary:
    rows = []
    for (u, v), weight in layer.edges.items():
        ends = (labels[u], labels[v]) if layer.directed or labels[u] <= labels[v] else (labels[v], labels[u])
        rows.append(f"{ends[0]} {ends[1]} {weight.numerator:x}/{weight.denominator:x}")
    negative = [weight for weight in layer.edges.values() if weight.numerator < 0]
    return LayerSummary(
        layer.name,
        len(layer.edges),
        len(layer.active),
        layer.weight + 2 * sum(negative),  # `layer.weight` sums absolute values
        sum(u == v for u, v in layer.edges),
        len(negative),
        layer.directed,
        hashlib.sha256("\n".join([str(layer.directed), *sorted(rows)]).encode()).hexdigest()[:12],
    )
