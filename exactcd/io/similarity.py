"""Exact similarity between nodes' attribute vectors. Floats only narrow down the candidates."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from exactcd.core.errors import InputError
from exactcd.core.layer import Pair
from exactcd.core.numbers import Exact, common_denominator
from exactcd.core.rows import simplest

METRICS = ("cosine", "matching", "euclidean")
MAX_EDGES = 10_000_000
MAX_COMPARED_NODES = 50_000

_BLOCK_ENTRIES = 2_000_000
# Scores are scaled to at most 4, and their rounding error is about 1e-16 times the number of attributes.
_SLACK = 1e-7

Values = Sequence[Sequence[Hashable]]
"""A column of values for each attribute. None is a missing value, which matches nothing."""


def matching_edges(columns: Values, among: Iterable[Pair] | None = None) -> dict[Pair, Exact]:
    """Return the matching coefficient, the share of attributes on which two nodes agree, where it is not 0.

    >>> matching_edges([["a", "a", "b"], ["x", "y", "y"]])
    {(0, 1): Fraction(1, 2), (1, 2): Fraction(1, 2)}
    """
    shares = [simplest(Fraction(count, len(columns))) for count in range(len(columns) + 1)]
    codes = _codes(columns)
    if among is not None:
        counts = ((u, v, int((codes[u] == codes[v]).sum())) for u, v in among)
        return {(u, v): shares[count] for u, v, count in counts if count}
    for column in codes.T:
        sizes = np.unique(column, return_counts=True)[1]
        _require_edges(int((sizes * (sizes - 1) // 2).sum()))
    _require_nodes(len(codes))
    edges: dict[Pair, Exact] = {}
    for u in range(len(codes)):
        agreeing = (codes[u + 1 :] == codes[u]).sum(axis=1)
        others = agreeing.nonzero()[0]
        for v, count in zip((others + u + 1).tolist(), agreeing[others].tolist(), strict=True):
            edges[u, v] = shares[count]
        _require_edges(len(edges))
    return edges


def _codes(columns: Values) -> np.ndarray:
    """Number each attribute's values; every missing value gets a number of its own."""
    numbered = []
    for column in columns:
        numbers: dict[Hashable, int] = {}
        numbered.append(
            [~u if x is None else numbers.setdefault(x, len(numbers)) for u, x in enumerate(column)]
        )
    return np.array(numbered, dtype=np.int32).T.copy()


def _require_edges(count: int) -> None:
    if count > MAX_EDGES:
        raise InputError(
            f"the similarity layer would have over {MAX_EDGES:,} edges; use --neighbours K or --pairs edges"
        )


def _require_nodes(count: int) -> None:
    if count > MAX_COMPARED_NODES:
        raise InputError(
            f"comparing all pairs of {count:,} nodes is past the limit of {MAX_COMPARED_NODES:,} nodes; "
            "use --pairs edges"
        )


class _Matching:
    floor: float | None = 0  # a pair must score more than this to be joined

    def __init__(self, columns: Values) -> None:
        self.codes = _codes(columns)

    def estimates(self, block: slice) -> np.ndarray:
        return np.array([(self.codes == row).sum(axis=1) for row in self.codes[block]], dtype=float)

    def exact(self, u: int, others: np.ndarray) -> list[Exact]:
        return list((self.codes[others] == self.codes[u]).sum(axis=1).tolist())


class _Vectors:
    def __init__(self, columns: Sequence[Sequence[Exact]], cosine: bool) -> None:
        scale = common_denominator(x for column in columns for x in column)
        whole = [[x.numerator * (scale // x.denominator) for x in column] for column in columns]
        largest = max(max(map(abs, column)) for column in whole) or 1
        fits = 4 * len(columns) * largest**2 < 2**62
        self.rows = np.array(whole, dtype=np.int64 if fits else object).T.copy()
        self.squares = (self.rows * self.rows).sum(axis=1)
        self.cosine, self.floor = cosine, 0 if cosine else None
        divisors = np.maximum(np.abs(self.rows).max(axis=1, keepdims=True), 1) if cosine else largest
        self.floats = (self.rows / divisors).astype(float)
        lengths = np.linalg.norm(self.floats, axis=1, keepdims=True)
        self.floats /= np.maximum(lengths if cosine else lengths.max(), 1)

    def estimates(self, block: slice) -> np.ndarray:
        products = self.floats[block] @ self.floats.T
        return products if self.cosine else 2 * products - (self.floats**2).sum(axis=1)

    def exact(self, u: int, others: np.ndarray) -> list[Exact]:
        """Scores that order `others` as the metric does, for this one node."""
        used = self.rows[u].nonzero()[0]
        products = (self.rows[np.ix_(others, used)] @ self.rows[u, used]).tolist()
        scored = zip(products, self.squares[others].tolist(), strict=True)
        if self.cosine:
            return [Fraction(product * product, square) if product > 0 else 0 for product, square in scored]
        return [2 * product - square for product, square in scored]


def neighbour_edges(
    columns: Sequence[Sequence[Exact]] | Values, count: int, metric: str
) -> tuple[dict[Pair, Exact], int]:
    """Join each node to its `count` nearest, with weight 1. Also return how many nodes had a tie to break.

    Ties go to the earlier node. Nodes with nothing in common (cosine or matching at most 0) are never joined.

    >>> neighbour_edges([[0, 1, 5, 7]], 1, "euclidean")
    ({(0, 1): 1, (2, 3): 1}, 0)
    """
    size = len(columns[0])
    _require_nodes(size)
    count = min(count, size - 1)
    _require_edges(size * count // 2)
    scores = _Matching(columns) if metric == "matching" else _Vectors(columns, metric == "cosine")  # type: ignore[arg-type]
    edges: dict[Pair, Exact] = {}
    tied, step = 0, max(1, _BLOCK_ENTRIES // size)
    for start in range(0, size if count else 0, step):
        for u, estimates in enumerate(scores.estimates(slice(start, start + step)), start):
            estimates[u] = -np.inf
            others = (estimates >= np.partition(estimates, -count)[-count] - _SLACK).nonzero()[0]
            exact = scores.exact(u, others)
            order = sorted(range(len(exact)), key=exact.__getitem__, reverse=True)  # stable
            order = [at for at in order[: count + 1] if scores.floor is None or exact[at] > scores.floor]
            tied += len(order) > count and exact[order[count]] == exact[order[count - 1]]
            edges.update({(min(u, v), max(u, v)): 1 for v in others[order[:count]].tolist()})
    return edges, tied
