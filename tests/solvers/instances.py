"""Seeded small objectives of every kind, and their answers by brute force."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import exactcd as cd
from exactcd.core.layer import Layer
from exactcd.core.partition import all_partitions, components
from exactcd.core.problem import ProblemBuilder
from tests.support import brute_force

TINY, HUGE = Fraction(1, 10**30), 10**30
WEIGHTS = {
    "unit": (1,),
    "whole": (1, 2, 3),
    "rational": (Fraction(1, 3), Fraction(2, 7), 1, Fraction(11, 5)),
    "near-tie": (1, 1, 1 + Fraction(1, 10**20), 1 - Fraction(1, 10**20)),
    "tiny": (TINY, 2 * TINY),
    "huge": (HUGE, 2 * HUGE),
    "mixed": (TINY, 2 * TINY, 1, HUGE, HUGE),
}
GAMMAS = (0, Fraction(1, 2), 1, 1, 1, Fraction(3, 2), 2, 50)
KINDS = ("ef", "sf", "lf", "multilayer", "directed", "potts", "matrix", "pairs")


def layer(rng, name, size, weights, *, directed=False, signed=False):
    """At least one edge; there may be loops, isolated nodes and several components."""
    density, loops = min(0.9, rng.choice((1.2, 2.5, 4)) / size), rng.random() < 0.3
    pairs = product(range(size), repeat=2) if directed else combinations_with_replacement(range(size), 2)
    edges = [(u, v) for u, v in pairs if (u != v or loops) and rng.random() < density] or [(0, size - 1)]
    signs = (1, 1, -1) if signed else (1,)
    return Layer.summing(
        name, [(u, v, rng.choice(weights) * rng.choice(signs)) for u, v in edges], directed=directed
    )


def network(rng, size, count, weights, *, directed=False, signed=False):
    layers = [
        layer(rng, str(k), size, weights, directed=directed and (not k or rng.random() < 0.5), signed=signed)
        for k in range(count)
    ]
    return cd.Multiplex.from_layers(range(size), layers)


def objective(rng, kind, size, weights):
    """An objective on at most `size` nodes or node copies."""
    count, gamma = rng.randint(1, 3), rng.choice(GAMMAS)
    alpha = [1, *(rng.choice((0, 1, 1, 3)) for _ in range(count - 1))]
    fusion = rng.choice((cd.EarlyFusion, cd.SimultaneousFusion))
    if kind == "ef":
        return cd.EarlyFusion(network(rng, size, count, weights), alpha=alpha, gamma=gamma)
    if kind == "sf":
        gammas = [gamma, *(rng.choice(GAMMAS[:-1]) for _ in range(count))]
        return cd.SimultaneousFusion(network(rng, size, count + 1, weights), alpha=[*alpha, 1], gamma=gammas)
    if kind == "lf":
        transient = [[rng.randrange(3) for _ in range(size)] for _ in range(count)]
        return cd.LateFusion(
            network(rng, size, count, weights), alpha=alpha, gamma=gamma, transient=transient
        )
    if kind == "multilayer":
        count, null = rng.randint(2, 3), rng.choice(("configuration", "configuration", "potts"))
        return cd.Multilayer(
            network(rng, max(1, size // count), count, weights),
            omega=rng.choice((0, Fraction(1, 4), Fraction(1, 2), 1, 5)) * rng.choice(weights),
            coupling=rng.choice(("ordinal", "categorical")),
            presence=rng.choice(("all", "active")),
            gamma=gamma * (rng.choice(weights) / Fraction(2) if null == "potts" else 1),
            null=null,
        )
    if kind == "directed":
        return fusion(network(rng, size, count, weights, directed=True), alpha=alpha, gamma=gamma)
    signed = network(rng, size, 1 if kind == "pairs" else count, weights, signed=True)
    if kind == "potts":
        return fusion(signed, alpha=alpha, gamma=gamma * rng.choice(weights) / Fraction(2), null="potts")
    if kind == "matrix":
        entries = (0, 0, 1, Fraction(1, 2), Fraction(-1, 4))
        null = [[rng.choice(entries) * rng.choice(weights) for _ in range(size)] for _ in range(size)]
        return fusion(signed, alpha=alpha, gamma=gamma, null=null)
    return cd.PairWeights(signed)


def drawn(seed, sizes, kinds=KINDS, weights=tuple(WEIGHTS)):
    """Consecutive seeds go through every combination of kind and weights."""
    rng = random.Random(seed)
    scale = WEIGHTS[weights[seed // len(kinds) % len(weights)]]
    return objective(rng, kinds[seed % len(kinds)], rng.choice(sizes), scale)


@cache
def solved(seed):
    """A small objective, and every partition with its literal value, best first."""
    small = drawn(seed, (3, 5, 6, 6, 7))
    return small, brute_force(small)


def optima(scored):
    return sorted(labels for value, labels in scored if value == scored[0][0])


def frustrated(seed, size):
    """A dense problem with little structure, whose relaxations leave a gap."""
    rng, builder = random.Random(seed), ProblemBuilder(size)
    nudge = Fraction(seed % 2, 10**20)
    pairs = list(combinations_with_replacement(range(size), 2))
    builder.add_pairs(Fraction(1), {pair: rng.choice((-2, -1, 0, 1, 1, 2)) for pair in pairs})
    builder.add_pairs(nudge, {pair: rng.choice((-1, 0, 0, 0, 1)) for pair in pairs})
    for _ in range(seed % 3):
        volumes = {node: rng.randrange(3) for node in range(size)}
        builder.add_penalty(Fraction(1, 16), volumes, volumes)
    return builder.build()


def gains(problem):
    """Every partition with the sum of its pairs' weights, best first."""
    weights = [(i, j, problem.weight(i, j)) for j in range(problem.size) for i in range(j)]
    scored = [
        (sum([weight for i, j, weight in weights if labels[i] == labels[j]]), labels)
        for labels in all_partitions(problem.size)
    ]
    return sorted(scored, key=lambda entry: -entry[0])


def is_connected(members, links):
    place = {node: k for k, node in enumerate(members)}
    return not any(components(len(place), ((place[i], place[j]) for i, j in links if {i, j} <= place.keys())))
