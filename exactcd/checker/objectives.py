"""From the network and the objective's parameters to the problem.

Every objective is a sum of terms Σ_ij M_ij δ(i, j) over ordered pairs, i = j included, where M is either
a matrix with listed entries or the product -out_i * in_j of two vectors.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

from . import reading as read
from .problem import Problem, Vector, blocks
from .reading import require

MAX_ITEMS = 5_000_000
MAX_IMPLIED_PAIRS = 20_000_000
"""The most pairs that couplings or transient layers, which a short file can describe, may add."""

Entries = list[tuple[int, int, int]]
KEYS = {
    "ef": "name alpha gamma null",
    "sf": "name alpha gamma null",
    "lf": "name alpha gamma null rule transient",
    "multilayer": "name gamma null omega coupling presence",
    "pairs": "name",
}


@dataclass(frozen=True)
class Matrix:
    """A_ij is `unit` times the sum of the entries (i, j, weight)."""

    entries: Entries
    unit: Fraction

    @property
    def mass(self) -> Fraction:
        """Σ_ij |A_ij|: 2m, or m in a directed layer."""
        return self.unit * sum([abs(weight) for _, _, weight in self.entries])


def matrix(edges: list[tuple[int, int, Fraction]], directed: bool) -> Matrix:
    """An undirected edge fills A_uv and A_vu, so a loop counts twice."""
    common = read.common_denominator(weight for _, _, weight in edges)
    entries = [(u, v, w.numerator * (common // w.denominator)) for u, v, w in edges]
    return Matrix(entries if directed else entries + [(v, u, w) for u, v, w in entries], Fraction(1, common))


class Layer:
    def __init__(self, value: Any, size: int) -> None:
        layer = read.record(value, "a layer", "name directed edges declared")
        require(type(layer.get("name")) is str, "a layer's name must be text")
        self.directed = read.choice(layer.get("directed"), "directed", (False, True))
        self.edges, weights = [], dict[str, Fraction]()
        for edge in read.sequence(layer.get("edges"), "edges"):
            u, v, weight = read.sequence(edge, "an edge", 3)
            if type(weight) is not str or weight not in weights:
                weights[weight] = read.rational(weight, "an edge's weight")
            ends = read.index(u, "an edge's end", size), read.index(v, "an edge's end", size)
            self.edges.append((*ends, weights[weight]))
        pairs = {(u, v) if self.directed or u < v else (v, u) for u, v, _ in self.edges}
        require(len(pairs) == len(self.edges), "a layer lists an edge twice")
        self.active = set(read.distinct(layer.get("declared", []), "declared", size)).union(*pairs)
        self.matrix = matrix(self.edges, self.directed)


class Terms:
    """Collects an objective's terms over `size` items."""

    def __init__(self, size: int) -> None:
        require(size, "there is nothing to partition")
        self.size = size
        self.matrices: list[Matrix] = []
        self.products: list[tuple[Fraction, Mapping[int, int], Mapping[int, int]]] = []

    def add(self, factor: Fraction, a: Matrix, place: Mapping[int, int] | None = None) -> None:
        entries = a.entries
        if place is not None:
            entries = [(place[i], place[j], w) for i, j, w in entries if i in place and j in place]
        self.matrices.append(Matrix(entries, factor * a.unit))

    def add_layer(
        self, factor: Fraction, a: Matrix, gamma: Fraction, null: Any, place: Mapping[int, int]
    ) -> None:
        """Add `factor` * Σ_ij (A_ij - γ R_ij) δ(i, j). `place` gives the item of each node in the layer."""
        self.add(factor, a, place)
        if null == "potts":
            ones = dict.fromkeys(place.values(), 1)
            self.products.append((factor * gamma, ones, ones))
        elif null != "configuration":
            self.add(-factor * gamma, null, place)
        elif mass := a.mass:
            out, into = Counter[int](), Counter[int]()
            for i, j, weight in a.entries:
                require(weight >= 0, "the configuration null model needs weights that are not negative")
                out[place[i]] += weight
                into[place[j]] += weight
            self.products.append((factor * gamma * a.unit**2 / mass, out, into))

    def problem(self) -> tuple[Problem, Fraction]:
        """Return the problem, and the value of all singletons. A partition's value is that plus its gain."""
        products = [product for product in self.products if product[0]]
        scale = read.common_denominator([m.unit for m in self.matrices] + [cost for cost, _, _ in products])
        rows: list[dict[int, int]] = [{} for _ in range(self.size)]
        constant = 0
        for term in self.matrices:
            multiple = int(term.unit * scale)
            for i, j, weight in term.entries if multiple else ():
                if i == j:
                    constant += multiple * weight
                else:
                    rows[i][j] = rows[j][i] = rows[i].get(j, 0) + multiple * weight
        outs, intos = ([Vector() for _ in rows] for _ in range(2))
        for l, (_, out, into) in enumerate(products):
            for vectors, volumes in ((outs, out), (intos, into)):
                for item, volume in volumes.items():
                    if volume:
                        vectors[item][l] = volume
        problem = Problem(rows, [int(cost * scale) for cost, _, _ in products], outs, intos, scale)
        return problem, Fraction(constant - sum(map(problem.penalty, outs, intos)), scale)


def build(network: Any, objective: Any) -> tuple[Problem, Fraction]:
    name = read.choice(read.record(objective, "objective").get("name"), "the objective's name", KEYS)
    read.record(objective, "objective", KEYS[name])
    given = objective.get("coupling") == "given"
    read.record(network, "network", "nodes layers couplings" if given else "nodes layers")
    nodes = read.sequence(network.get("nodes"), "nodes")
    read.at_most(size := len(nodes), MAX_ITEMS, "nodes")
    require({int, str}.issuperset(map(type, nodes)), "a node's label must be an integer or text")
    layers = [Layer(layer, size) for layer in read.sequence(network.get("layers"), "layers")]
    if name == "pairs":
        require(len(layers) == 1, "the pairs objective takes one layer")
        terms = Terms(size)
        terms.add(Fraction(1), matrix(layers[0].edges, directed=True))  # each edge counts once
        return terms.problem()
    gammas = _amounts(objective.get("gamma"), "gamma", len(layers))
    if type(null := objective.get("null")) is list:
        nulls = [Layer(layer, size).matrix for layer in read.sequence(null, "null", len(layers))]
    else:
        nulls = [read.choice(null, "null", ("configuration", "potts"))] * len(layers)
    if name == "multilayer":
        return _multilayer(network, objective, layers, gammas, nulls).problem()
    return _fusion(size, objective, layers, gammas, nulls).problem()


def _amounts(value: Any, what: str, count: int) -> list[Fraction]:
    return [read.rational(x, what, signed=False) for x in read.sequence(value, what, count)]


def _fusion(
    size: int, objective: Any, layers: list[Layer], gammas: list[Fraction], nulls: list[Any]
) -> Terms:
    alphas = _amounts(objective.get("alpha"), "alpha", len(layers))
    read.common_denominator(alphas)  # refuses a sum that would take long
    require(sum(alphas) == 1, "alpha must sum to 1")
    matrices = {l: layers[l].matrix for l, alpha in enumerate(alphas) if alpha}
    require(all(a.mass for a in matrices.values()), "a layer with a positive alpha has no weight")
    if objective["name"] == "lf":
        require(nulls[0] == "configuration", "late fusion needs the configuration null model")
        rule = read.choice(objective.get("rule"), "rule", ("absorbing", "cluster"))
        stated = read.sequence(objective.get("transient"), "transient", len(layers))
        transient = {l: read.labels(stated[l], "a transient partition", size) for l in matrices}
        matrices = _transient_layers(layers, transient, rule)
    shares = {l: alphas[l] / a.mass for l, a in matrices.items()}
    terms, place = Terms(size), {node: node for node in range(size)}
    if objective["name"] != "sf":
        require(len({gammas[l] for l in shares}) == 1, "ef and lf need the same gamma in all layers")
    if objective["name"] == "sf" or nulls[0] != "configuration":  # a fixed null model mixes as A does
        read.at_most(size * len(shares) * (nulls[0] == "potts"), MAX_IMPLIED_PAIRS, "volumes")
        for l, share in shares.items():
            terms.add_layer(share, matrices[l], gammas[l], nulls[l], place)
    else:
        mixture = _sum(Matrix(a.entries, a.unit * shares[l]) for l, a in matrices.items())
        terms.add_layer(Fraction(1), mixture, gammas[min(shares)], "configuration", place)
    return terms


def _sum(terms: Iterable[Matrix]) -> Matrix:
    parts = list(terms)
    common = read.common_denominator(part.unit for part in parts)
    multiples = [(int(part.unit * common), part.entries) for part in parts]
    return Matrix([(i, j, m * w) for m, entries in multiples for i, j, w in entries], Fraction(1, common))


def _transient_layers(layers: list[Layer], transient: dict[int, list[int]], rule: str) -> dict[int, Matrix]:
    """Return the transient layers, up to a factor that normalising removes."""
    matrices, pairs = {}, 0
    for l, label in transient.items():
        signs_fit = all(weight >= 0 for _, _, weight in layers[l].edges)
        require(signs_fit and not layers[l].directed, "late fusion needs undirected, unsigned layers")
        members, edges = blocks(label), []
        spread: dict[int, Fraction] = {}  # the weight to share evenly among a community's pairs
        if rule == "cluster":
            spread = {c: Fraction(math.comb(len(m), 2)) for c, m in enumerate(members) if len(m) > 1}
            require(spread, "a cluster network has no edges")
        for u, v, weight in layers[l].edges if rule == "absorbing" else ():
            if label[u] == label[v]:
                edges.append((u, v, weight))
            else:
                for c in (label[u], label[v]):
                    spread[c] = spread.get(c, 0) + weight / 2
        pairs += sum(math.comb(len(members[c]), 2) for c in spread)
        read.at_most(pairs, MAX_IMPLIED_PAIRS, "pairs in transient layers")
        for c, weight in spread.items():
            targets = list(combinations(members[c], 2)) or [(members[c][0], members[c][0])]
            each = weight / len(targets)
            edges += [(u, v, each) for u, v in targets]
        matrices[l] = matrix(edges, directed=False)
    return matrices


def _multilayer(
    network: Any, objective: Any, layers: list[Layer], gammas: list[Fraction], nulls: list[Any]
) -> Terms:
    size, count = len(network["nodes"]), len(layers)
    coupling = read.choice(objective.get("coupling"), "coupling", ("ordinal", "categorical", "given"))
    links = []  # (node, layer, node, layer, weight)
    for link in read.sequence(network.get("couplings"), "couplings") if coupling == "given" else ():
        *ends, weight = read.sequence(link, "a coupling", 5)
        u, a, v, b = map(read.index, ends, ["a coupling's node", "a coupling's layer"] * 2, [size, count] * 2)
        links.append((u, a, v, b, read.rational(weight, "a coupling's weight")))
        layers[a].active.add(u)
        layers[b].active.add(v)
    everyone = read.choice(objective.get("presence"), "presence", ("all", "active")) == "all"
    present: list[Sequence[int]] = [range(size) if everyone else sorted(layer.active) for layer in layers]
    read.at_most(copies := sum(map(len, present)), MAX_ITEMS, "node copies")
    terms, numbers = Terms(copies), iter(range(copies))
    places = [{node: next(numbers) for node in nodes} for nodes in present]
    for layer, gamma, null, place in zip(layers, gammas, nulls, places, strict=True):
        terms.add_layer(Fraction(1), layer.matrix, gamma, null, place)
    if coupling == "categorical":
        read.at_most(max(copies, count) * (count - 1) // 2, MAX_IMPLIED_PAIRS, "couplings")
    if coupling != "given":
        coupled = pairwise(range(count)) if coupling == "ordinal" else combinations(range(count), 2)
        links = [(u, a, u, b, Fraction(1)) for a, b in coupled for u in places[a] if u in places[b]]
    omega = objective.get("omega")
    if type(omega) is not dict:
        strengths = [read.rational(omega, "omega", signed=False)] * len(links)
    elif "nodes" in omega and coupling != "given":
        by_node = _amounts(read.record(omega, "omega", "nodes")["nodes"], "omega", size)
        strengths = [by_node[u] for u, *_ in links]
    else:
        by_pair = {}
        for entry in read.sequence(read.record(omega, "omega", "layers").get("layers"), "omega's layers"):
            *ends, strength = read.sequence(entry, "an entry of omega", 3)
            pair = frozenset(read.index(end, "a layer in omega", count) for end in ends)
            require(pair not in by_pair, "omega names a pair of layers twice")
            by_pair[pair] = read.rational(strength, "omega", signed=False)
        pairs = [frozenset((a, b)) for _, a, _, b, _ in links]
        require(by_pair.keys() >= set(pairs), "omega lacks a pair of coupled layers")
        strengths = [by_pair[pair] for pair in pairs]
    edges = [(places[a][u], places[b][v], w * s) for (u, a, v, b, w), s in zip(links, strengths, strict=True)]
    terms.add(Fraction(1), matrix(edges, directed=False))
    return terms
