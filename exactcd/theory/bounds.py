"""Mergers in given partitions, and Vaiana and Muldoon's bound Ω = aγ + b on each. No solver is used."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactcd.core.layer import Layer
from exactcd.objectives.multilayer import Multilayer
from exactcd.objectives.null_models import LayerSum, volumes

Block = tuple[int, ...]
LayerLabels = Mapping[int, int]
"""One layer's community labels by node position, as `Multilayer.by_layer` gives them."""


@dataclass(frozen=True)
class Merger:
    """Communities of layer `source` (the paper's α) that lie in one community of layer `target` (β).

    Read from `target` to `source`, it is a split. Layers and nodes are positions. `theta` counts the
    coupled nodes outside the block that has the most of them.
    """

    source: int
    target: int
    blocks: tuple[Block, ...]  # the block that survives comes first
    merged: Block  # the community of `target`
    whole: bool  # False if `merged` also takes part of another community of `source`
    theta: int
    slope: Fraction
    intercept: Fraction
    gamma: Fraction

    @property
    def bound(self) -> Fraction:
        """Ω = aγ + b, the coupling at which keeping the blocks apart ties with joining them."""
        return self.slope * self.gamma + self.intercept

    def shown_by(self, layers: Sequence[LayerLabels]) -> bool:
        """Whether the blocks are communities of `source`, and `merged` is one of `target`.

        For a merger that is not whole, it is enough that the blocks share a community of `target`.
        """
        source, target = layers[self.source], layers[self.target]
        if not _are_communities(self.blocks, source):
            return False
        if self.whole:
            return _are_communities([self.merged], target)
        return len({target[node] for block in self.blocks for node in block if node in target}) == 1


def find_mergers(
    objective: Multilayer, layers: Sequence[LayerLabels], *, partial: bool = False
) -> list[Merger]:
    """Return the mergers between coupled layers, in both directions. The objective's ω plays no part.

    `layers` has each layer's labels; labels of different layers are never compared. With `partial`,
    blocks that lie within a community larger than their union count too.

    >>> from exactcd import Multiplex
    >>> network = Multiplex.from_edges(4, [(0, 1), (2, 3)], [(0, 1), (0, 2), (0, 3)])
    >>> objective = Multilayer(network, omega=1, coupling="ordinal")
    >>> [merger] = find_mergers(objective, objective.by_layer((0, 0, 1, 1, 0, 0, 0, 0)))
    >>> merger.blocks, merger.theta, merger.bound
    (((0, 1), (2, 3)), 2, Fraction(1, 2))
    """
    found = []
    for first, second in objective.coupled_layers:
        for source, target in ((first, second), (second, first)):
            found += mergers_between(objective, source, layers[source], target, layers[target])
    return [merger for merger in found if partial or merger.whole]


def mergers_between(
    objective: Multilayer, source: int, apart: LayerLabels, target: int, together: LayerLabels
) -> list[Merger]:
    """Return the mergers, whole or not, from layer `source` labelled `apart` into layer `target`."""
    blocks, communities = communities_of(apart), communities_of(together)
    coupled = Counter(label for node, label in apart.items() if node in together)
    members: dict[int, list[int]] = {}
    for label, block in blocks.items():
        hosts = {together[node] for node in block if node in together}
        if len(hosts) == 1:
            members.setdefault(hosts.pop(), []).append(label)
    members = {host: labels for host, labels in members.items() if len(labels) > 1}
    if not members:
        return []
    term = objective.sums[source]
    observed, expected = _between(term.layer, apart, members), _expected_between(term, apart, members)
    found = []
    for host, labels in members.items():
        labels.sort(key=lambda label: -coupled[label])
        theta = sum(coupled[label] for label in labels[1:])
        whole = sum(node in apart for node in communities[host]) == theta + coupled[labels[0]]
        slope, intercept = expected[host] / (2 * theta), -observed[host] / (2 * theta)
        parts = tuple(blocks[label] for label in labels)
        found.append(
            Merger(source, target, parts, communities[host], whole, theta, slope, intercept, term.gamma)
        )
    return found


def broken_hypotheses(objective: Multilayer, merger: Merger) -> list[str]:
    """Say why an optimum may show the merger at an ω above Ω. If there is no reason, none does."""
    names = objective.network.layer_names
    source, target = names[merger.source], names[merger.target]
    reasons = []
    if others := [names[layer] for layer in neighbours(objective, merger.source) if layer != merger.target]:
        reasons.append(
            f"layer {source!r} is coupled to {', '.join(map(repr, others))} as well as to {target!r}"
        )
    if not merger.whole:
        reasons.append(f"the community in layer {target!r} is larger than the union of the blocks")
    if objective.coupling == "given" or isinstance(objective.omega, dict):
        reasons.append("the couplings are given one by one, while Ω assumes one ω between each node's copies")
    return reasons


def neighbours(objective: Multilayer, layer: int) -> list[int]:
    """Return the layers that are coupled to `layer`."""
    return [a + b - layer for a, b in objective.coupled_layers if layer in (a, b)]


def communities_of(labels: LayerLabels) -> dict[int, Block]:
    """Return the nodes that carry each label."""
    members: dict[int, list[int]] = {}
    for node in sorted(labels):
        members.setdefault(labels[node], []).append(node)
    return {label: tuple(nodes) for label, nodes in members.items()}


def _are_communities(blocks: Iterable[Block], labels: LayerLabels) -> bool:
    sizes = Counter(labels.values())
    return all(
        sizes[labels[block[0]]] == len(block) and all(labels[node] == labels[block[0]] for node in block)
        for block in blocks
    )


def _between(matrix: Layer, labels: LayerLabels, members: Mapping[int, list[int]]) -> dict[int, Fraction]:
    """Sum a matrix over the ordered pairs that lie in different blocks of each merger."""
    host = {label: key for key, group in members.items() for label in group}
    sums = dict.fromkeys(members, 0)
    for (i, j), weight in matrix.adjacency.pairs.items():
        first, second = labels.get(i), labels.get(j)
        if first != second and first in host and second in host and host[first] == host[second]:
            sums[host[first]] += weight
    return {key: matrix.adjacency.unit * total for key, total in sums.items()}


def _expected_between(
    term: LayerSum, labels: LayerLabels, members: Mapping[int, list[int]]
) -> dict[int, Fraction]:
    """The same sum of the null model R."""
    if isinstance(term.null, Layer):
        return _between(term.null, labels, members)
    if term.null == "potts":
        scale = Fraction(1)
        out = into = Counter(labels.values())
    else:
        matrix = term.layer.adjacency
        scale = matrix.unit / (matrix.total or 1)
        out, into = Counter(volumes(matrix.out, labels)), Counter(volumes(matrix.into, labels))
    return {
        host: scale
        * (sum(out[r] for r in group) * sum(into[r] for r in group) - sum(out[r] * into[r] for r in group))
        for host, group in members.items()
    }
