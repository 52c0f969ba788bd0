"""Cases that share their solves, which is what makes a claim in plain Python fast.

When a claim first asks one network of a block for an optimum, the kernel solves the networks that follow
it too, and later questions are look-ups. A network that the kernel cannot take gets the general answer.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from operator import add, itemgetter
from types import MappingProxyType
from typing import Any

import numpy as np

from exactcd.analysis.tiny import Formula, Integers, fraction, optimise, unpacked
from exactcd.core.errors import InputError
from exactcd.core.layer import Layer
from exactcd.core.multiplex import Couplings, Multiplex
from exactcd.core.numbers import common_denominator
from exactcd.core.partition import Labels, canonical
from exactcd.counterexamples.cases import Case, Late, Solved, Trace
from exactcd.counterexamples.parameters import Parameters
from exactcd.objectives.late_fusion import absorbing

STEPS_AHEAD = 2**18
"""How much of the dynamic programme one question may spend on networks that nobody has asked about yet."""
MAX_KERNEL_TIES = 5_000
MAX_ENTRY = 2**62


def network_of(matrices: Integers) -> Multiplex:
    """Return the multiplex with these adjacency matrices."""
    return Multiplex.from_layers(range(matrices.shape[-1]), _layers(matrices))


def matrices_of(network: Multiplex) -> Integers:
    """Undo `network_of`, with the nodes numbered in their order."""
    matrices = np.zeros((len(network.layers), len(network.nodes), len(network.nodes)), np.int64)
    for matrix, layer in zip(matrices, network.layers, strict=True):
        for (u, v), weight in layer.edges.items():
            if layer.directed or network.couplings or u == v or weight % 1 or not 0 < weight <= MAX_ENTRY:
                raise InputError(
                    "shrinking takes positive whole weights, and no arcs, loops or given couplings"
                )
            matrix[u, v] = matrix[v, u] = int(weight)
    return matrices


def _layers(matrices: Integers) -> tuple[Layer, ...]:
    return tuple([_layer(str(number), matrix.tobytes()) for number, matrix in enumerate(matrices, 1)])


@lru_cache(1 << 11)
def _layer(name: str, matrix: bytes) -> Layer:
    entries = memoryview(matrix).cast("q")
    size = math.isqrt(len(entries))
    pairs = ((i, j, entries[i * size + j]) for i in range(size) for j in range(i, size))
    return Layer(name, {(i, j): entry if i < j else Fraction(entry, 2) for i, j, entry in pairs if entry})


class _Table:
    """One objective on every network of a block."""

    def __init__(self, block: "Block", kind: str) -> None:
        given = block.parameters
        formula = Formula(kind, given.alpha, given.gamma, given.omega, given.coupling == "categorical")
        self.size = formula.items(len(block.nodes))
        self.weights, denominators = formula.weigh(block.matrices)
        self.denominators: list[int] = denominators.tolist()
        self.values: list[Any] = [None] * len(denominators)
        self.only: list[int] = [-1] * len(denominators)  # the packed optimum, where it is unique
        # A claim tends to ask about one network many times in a row.
        self.ties: dict[int, tuple[Labels, ...]] = {}
        self.listed_row = -1
        self.listed: list[int] = []

    def solve_from(self, row: int) -> Fraction:
        rows = slice(row, row + 1 + STEPS_AHEAD // 3**self.size)
        tops, packed, ends = optimise(self.weights[rows], self.size, 2)
        self.values[rows] = map(fraction, tops.tolist(), [d or 1 for d in self.denominators[rows]])
        self.only[rows] = np.where(ends[1:] - ends[:-1] == 1, packed[ends[:-1]], -1).tolist()
        return self.values[row]


class _Tabled(Solved):
    def __init__(self, case: "BlockCase", kind: str, table: _Table, row: int) -> None:
        self._case, self._kind, self._table, self._row = case, kind, table, row

    @property
    def value(self) -> Fraction:
        value = self._table.values[self._row]
        return self._table.solve_from(self._row) if value is None else value

    @property
    def unique(self) -> bool:
        if self._table.values[self._row] is None:
            self._table.solve_from(self._row)
        return self._table.only[self._row] >= 0

    @property
    def optima(self) -> tuple[Labels, ...]:
        table, row = self._table, self._row
        if self.unique:
            return (unpacked(table.only[row], table.size),)
        if row not in table.ties:
            packed = optimise(table.weights[row : row + 1], table.size, MAX_KERNEL_TIES)[1].tolist()
            listed = sorted([unpacked(labels, table.size) for labels in packed])
            table.ties = {row: tuple(listed) if len(listed) < MAX_KERNEL_TIES else self._ties.listed}
        return table.ties[row]

    def score(self, partition: Any) -> Fraction:
        table = self._table
        if not _is_labels(partition, table.size):
            partition = self.objective.labels(partition)
        if table.listed_row != self._row:
            table.listed_row, table.listed = self._row, table.weights[self._row].tolist()
        return fraction(sum(_together(partition)(table.listed)), table.denominators[self._row])


def _is_labels(partition: Any, size: int) -> bool:
    return type(partition) is tuple and len(partition) == size and set(map(type, partition)) == {int}


@lru_cache(1 << 13)
def _together(labels: Labels) -> Callable[[list[int]], Sequence[int]]:
    """Return what picks, from a flat matrix, the entries of the pairs that share a community."""
    size = len(labels)
    places = [i * size + j for i in range(size) for j in range(size) if labels[i] == labels[j]]
    return itemgetter(*places) if size > 1 else list


class Block:
    """Networks of one shape, `matrices[network, layer]`, at one setting of the parameters."""

    def __init__(self, matrices: Integers, parameters: Parameters, trace: Trace) -> None:
        self.matrices, self.parameters, self.trace = matrices, parameters, trace
        self.nodes = tuple(range(matrices.shape[-1]))
        self.tables: dict[str, _Table] = {}
        self._derived: dict[Any, Any] = {}

    def at(self, changes: dict[str, Any]) -> "Block":
        """Return the same networks at other parameter values."""
        key = repr(changes) if all(map(_is_plain, changes.values())) else self.parameters.changed(**changes)
        if key not in self._derived:
            self._derived[key] = Block(self.matrices, self.parameters.changed(**changes), self.trace)
        return self._derived[key]

    def alone(self, position: int) -> "Block":
        """Return one layer of each network."""
        if position not in self._derived:
            parameters = replace(self.parameters, alpha=(Fraction(1),))
            self._derived[position] = Block(self.matrices[:, position][:, np.newaxis], parameters, self.trace)
        return self._derived[position]

    def late(self) -> tuple[list[Any], "Block"]:
        """Return each network's transient partitions by the tie rule, or None, and its transient layers."""
        if None not in self._derived:
            matrices, gamma = self.matrices.copy(), self.parameters.gamma.as_integer_ratio()
            by_layer = []
            for position, share in enumerate(self.parameters.alpha):
                layers = [matrix.tobytes() for matrix in matrices[:, position]]
                chosen = [_chosen(layer, gamma) if share else None for layer in layers]
                transient = b"".join(map(_transient, layers, chosen))
                matrices[:, position] = np.frombuffer(transient, np.int64).reshape(matrices[:, 0].shape)
                by_layer.append(chosen)
            self._derived[None] = (
                list(zip(*by_layer, strict=True)),
                Block(matrices, self.parameters, self.trace),
            )
        return self._derived[None]


def _is_plain(value: Any) -> bool:
    """Whether a value's repr tells it from every other, and so can stand for it."""
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    return type(value) in (int, str, float, Fraction)


@lru_cache(1 << 16)
def _chosen(layer: bytes, gamma: tuple[int, int]) -> Labels | None:
    """Return a layer's transient partition by the tie rule; None if it is empty."""
    entries = np.frombuffer(layer, np.int64)
    size = math.isqrt(len(entries))
    block = Block(
        entries.reshape(1, 1, size, size).copy(), Parameters((Fraction(1),), Fraction(*gamma)), Trace()
    )
    return BlockCase(block, 0).ef.by_tie_rule if entries.any() else None


@lru_cache(1 << 16)
def _transient(layer: bytes, partition: Labels | None) -> bytes:
    """Return a multiple of the transient layer's matrix; -1 everywhere if int64 cannot hold it."""
    if partition is None:
        return layer
    size = len(partition)
    matrix = np.zeros((size, size), np.int64)
    pairs = absorbing(_layer("", layer), partition).adjacency.pairs
    if max(pairs.values(), default=0) > MAX_ENTRY:
        return (matrix - 1).tobytes()
    for (i, j), both_ways in pairs.items():
        matrix[i, j] = matrix[j, i] = both_ways if i == j else both_ways // 2
    return matrix.tobytes()


class BlockCase(Case):
    """One network of a block. It has no `Layer` objects until a claim asks for them."""

    couplings: Couplings = MappingProxyType({})
    reading: Mapping[str, Any] = MappingProxyType({})
    _origin = ""

    def __init__(self, block: Block, row: int) -> None:
        self._block, self._row = block, row
        self.nodes, self.parameters, self.trace = block.nodes, block.parameters, block.trace

    def __getattr__(self, name: str) -> Any:
        if name == "layers":
            self.layers = _layers(self._block.matrices[self._row])
        elif name == "_solved":
            self._solved = {}
        return object.__getattribute__(self, name)

    def __reduce__(self) -> Any:
        return partial(Case, **vars(self.parameters)), (network_of(self._block.matrices[self._row]),)

    def _solution(self, kind: str) -> Solved:
        tables = self._block.tables
        table = tables.get(kind) or tables.setdefault(kind, _Table(self._block, kind))
        return (
            _Tabled(self, kind, table, self._row)
            if table.denominators[self._row]
            else super()._solution(kind)
        )

    def at(self, **parameters: Any) -> Case:
        return BlockCase(self._block.at(parameters), self._row)

    def layer(self, position: int) -> Solved:
        return BlockCase(self._block.alone(position), self._row).ef

    @property
    def lf(self) -> Late:
        chosen, block = self._block.late()
        fused = BlockCase(block, self._row)
        if not isinstance(fused.ef, _Tabled):
            return super().lf
        if not self.trace.used_tie_rule:
            self.trace.used_tie_rule = any(
                share and not self.layer(i).unique for i, share in enumerate(self.alpha)
            )
        return Late(self, chosen[self._row], fused)

    def late(self, transient: Sequence[Any]) -> Late:
        matrices, size = self._block.matrices[self._row], len(self.nodes)
        if (
            all(self.alpha)
            and isinstance(transient, list | tuple)
            and len(transient) == len(matrices)
            and all(_is_labels(p, size) for p in transient)
        ):
            chosen = tuple(map(canonical, transient))
            layers = bytearray().join(map(_transient, map(np.ndarray.tobytes, matrices), chosen))
            block = Block(
                np.frombuffer(layers, np.int64).reshape(1, *matrices.shape), self.parameters, self.trace
            )
            if isinstance((fused := BlockCase(block, 0)).ef, _Tabled):
                return Late(self, chosen, fused)
        return super().late(transient)

    def delta(self, partition: Any) -> Fraction:
        size = len(self.nodes)
        if not _is_labels(partition, size) or not isinstance(self.sf, _Tabled):
            return super().delta(partition)
        if "covariances" not in self._solved:
            self._solved["covariances"] = _covariances(
                self._block.matrices[self._row].sum(axis=2).tolist(), self.alpha
            )
        entries, denominator = self._solved["covariances"]
        return fraction(sum(_together(partition)(entries)), denominator)


def _covariances(degrees: list[list[int]], alpha: Sequence[Fraction]) -> tuple[list[int], int]:
    """Return Cov_α(k_i, k_j) as a flat matrix over a denominator, with each layer's degrees summing to 1.

    Δ sums the variances of the communities' volumes, and so these covariances over pairs that are together.
    """
    whole = common_denominator(alpha)
    active = [
        (a.numerator * whole // a.denominator, layer) for a, layer in zip(alpha, degrees, strict=True) if a
    ]
    scale = math.lcm(*(sum(layer) for _, layer in active))
    scaled = [(share, [k * (scale // sum(layer)) for k in layer]) for share, layer in active]
    means = [sum(share * layer[i] for share, layer in scaled) for i in range(len(degrees[0]))]
    entries = [-x * y for x in means for y in means]
    for share, layer in scaled:
        entries = list(map(add, entries, [whole * share * x * y for x in layer for y in layer]))
    return entries, (whole * scale) ** 2
