"""From a counterexample to one that no single step makes simpler."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from exactcd.analysis.tiny import Integers
from exactcd.core.numbers import common_denominator
from exactcd.counterexamples.blocks import Block, BlockCase
from exactcd.counterexamples.cases import Trace
from exactcd.counterexamples.claims import Claim
from exactcd.counterexamples.parameters import NAMES, Grid, Parameters
from exactcd.counterexamples.sampling import LARGEST_TERM

Example = tuple[Integers, Parameters]

_FRACTIONS = {Fraction(p, q) for p in range(1, LARGEST_TERM + 1) for q in range(1, LARGEST_TERM + 1)}


def complexity(example: Example) -> tuple[Any, ...]:
    """The one meaning of "smaller": by nodes, layers, edges, total weight, and then the parameters."""
    matrices, parameters = example
    sizes = matrices.shape[-1], len(matrices), np.count_nonzero(matrices), sum(matrices.ravel().tolist())
    return *sizes, *(_height(getattr(parameters, name)) for name in NAMES)


def _height(value: Any) -> Any:
    if isinstance(value, Fraction):
        return value != 1, value.numerator + value.denominator, value
    return value != "ordinal" if isinstance(value, str) else (len(set(value)) > 1, common_denominator(value))


def shrunk(claim: Claim, grid: Grid, example: Example) -> Iterator[Example]:
    """Yield ever simpler examples on which the claim still fails, until no step helps."""
    while True:
        bar = complexity(example)
        simpler = (step for step in _steps(grid, *example) if complexity(step) < bar)
        if (found := next((step for step in simpler if _fails(claim, *step)), None)) is None:
            return
        yield (example := found)


def _fails(claim: Claim, matrices: Integers, parameters: Parameters) -> bool:
    try:
        return claim.test(parameters)(BlockCase(Block(matrices[np.newaxis], parameters, Trace()), 0)) is False
    except (Exception, SystemExit):  # a step may leave the class for which the claim was written
        return False


def _steps(grid: Grid, matrices: Integers, parameters: Parameters) -> Iterator[Example]:
    layers, nodes, _ = matrices.shape
    for node in range(nodes if nodes > 1 else 0):
        yield _without(matrices, node), parameters
    # An alpha that the user chose fixes the number of layers.
    if layers > 1 and ("alpha" in grid.free or "alpha" not in grid.shown):
        for layer in range(layers):
            shares = parameters.alpha[:layer] + parameters.alpha[layer + 1 :]
            yield np.delete(matrices, layer, 0), replace(parameters, alpha=shares).changed(alpha=shares)
    for changed in _lighter(matrices):
        yield changed, parameters
    for name in NAMES:
        for value in sorted(_values(name, grid, parameters), key=_height):
            yield matrices, replace(parameters, **{name: value})


def _without(matrices: Integers, node: int) -> Integers:
    return np.delete(np.delete(matrices, node, 1), node, 2)


def _lighter(matrices: Integers) -> Iterator[Integers]:
    """Yield networks with the same layers and no heavier edge, the boldest changes first."""
    layers, nodes, _ = matrices.shape
    edges = np.argwhere(np.triu(matrices)).tolist()

    def with_weights(*changes: tuple[list[Any], int]) -> Integers:
        changed = matrices.copy()
        for (layer, u, v), weight in changes:
            changed[layer, u, v] = changed[layer, v, u] = weight
        return changed

    for kept, gone in combinations(range(nodes), 2):
        joined = matrices.copy()
        joined[:, kept] = joined[:, :, kept] = np.maximum(matrices[:, kept], matrices[:, gone])
        joined[:, kept, kept] = 0
        yield _without(joined, gone)
    for scope in (slice(None), *range(layers)):
        weights = matrices[scope]
        for scaled in (
            weights.clip(0, 1),
            weights // max(1, np.gcd.reduce(weights.ravel())),
            (weights + 1) // 2,
        ):
            changed = matrices.copy()
            changed[scope] = scaled
            yield changed
    yield from (with_weights((edge, 0)) for edge in edges)
    for edge in edges:
        weight = int(matrices[tuple(edge)])
        # Ever finer cuts reach any threshold in logarithmic time.
        for lower in dict.fromkeys(
            [1, *(weight - (weight >> bits) for bits in range(1, weight.bit_length()))]
        ):
            yield with_weights((edge, lower))
    for first, second in combinations(edges, 2):
        # A claim that rests on a balance may survive two changes where it would not survive one.
        if first[1:] == second[1:] or len(edges) <= 40:
            yield with_weights((first, 0), (second, 0))
            yield with_weights(*((edge, matrices[tuple(edge)] - 1) for edge in (first, second)))


def _values(name: str, grid: Grid, parameters: Parameters) -> list[Any]:
    if name not in grid.free:
        return grid.values[name] if name != "alpha" or name in grid.shown else []
    if name != "alpha":
        return list(_FRACTIONS)
    rounded = (
        [max(1, round(share * total)) for share in parameters.alpha] for total in range(1, 2 * LARGEST_TERM)
    )
    return list(dict.fromkeys(parameters.changed(alpha=shares).alpha for shares in rounded))
