"""Random multiplexes with whole weights, and small changes to them."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

from exactcd.analysis.tiny import Integers
from exactcd.counterexamples.parameters import Parameters

LARGEST_TERM = 12
"""The largest numerator and denominator of a random parameter."""


def random_networks(rng: Generator, count: int, layers: int, nodes: int, max_weight: int) -> Integers:
    """Return networks of all densities, many with planted communities that their layers may share."""
    groups = rng.integers(0, rng.integers(1, nodes // 2 + 2, (count, 1, 1)), (count, layers, nodes))
    groups = np.where(rng.random((count, layers, 1)) < 0.5, groups[:, :1], groups)
    within = rng.uniform(0.2, 1.1, (count, layers, 1, 1))
    between = within * rng.random(within.shape) ** 2
    chance = np.where(groups[..., :, None] == groups[..., None, :], within, between)
    heaviest = np.ceil(max_weight ** rng.uniform(0, 1.3, within.shape)).clip(1, max_weight).astype(np.int64)
    upper = np.triu((rng.random(chance.shape) < chance) * rng.integers(1, heaviest + 1, chance.shape), 1)
    return upper + upper.swapaxes(-1, -2)


def mutated(rng: Generator, parents: Integers, count: int, max_weight: int) -> Integers:
    """Return children that differ from a parent in up to three edges, each toggled or given a new weight."""
    children = parents[rng.integers(len(parents), size=count)]
    _, layers, nodes, _ = children.shape
    for share in (1, 0.5, 0.25) if nodes > 1 else ():
        child = np.flatnonzero(rng.random(count) < share)
        layer, u = rng.integers(layers, size=len(child)), rng.integers(nodes, size=len(child))
        v = (u + rng.integers(1, nodes, len(child))) % nodes
        old, drawn = children[child, layer, u, v], rng.integers(1, max_weight + 1, len(child))
        nudged = (old + rng.choice([-1, 1], len(child))).clip(0, max_weight)
        choices = [np.where(old, 0, drawn), drawn, nudged]
        new = np.choose(rng.integers(len(choices), size=len(child)), choices)
        children[child, layer, u, v] = children[child, layer, v, u] = np.where(new == old, choices[0], new)
    return children


def random_parameters(rng: Generator, parameters: Parameters, free: Collection[str]) -> Parameters:
    """Return the parameters with each free one drawn anew, as a positive fraction of small terms."""

    def terms(count: int) -> list[int]:
        return rng.integers(1, LARGEST_TERM + 1, count).tolist()

    drawn: dict[str, Any] = {
        name: terms(len(parameters.alpha)) if name == "alpha" else Fraction(*terms(2)) for name in free
    }
    return parameters.changed(**drawn)
