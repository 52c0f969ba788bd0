"""A bound for problems too large to solve: cut them into pieces that are not.

Positive pairs between pieces count as kept and negative ones as apart, so the bound is the pieces' own bounds
plus the weight that was cut. The pieces start as the incumbent's communities, and are joined two at a time.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from exactcd.core.layer import Pair
from exactcd.core.partition import Labels, blocks_of, canonical, community_count, from_blocks
from exactcd.core.problem import Problem
from exactcd.solvers.parts import Method, split_proof
from exactcd.solvers.subproblem import Subproblem
from exactcd.solvers.task import Proof
from exactcd.solvers.workers import side_by_side

FIRST_SIZE = 250
LARGEST_SIZE = 1_000
BATCH = 2
"""Pieces are solved in fixed batches, so that threads change nothing but the time."""

WORK_PER_NODE = 3_000.0
"""The microseconds allowed for each node of a first piece; larger pieces get more for each."""


@dataclass(frozen=True)
class _Piece:
    nodes: list[int]  # ascending
    bound: int
    proof: Proof | None


class Pieces:
    """Improves the bound of a problem, and its partition, piece by piece."""

    def __init__(self, whole: Subproblem, solve: Method) -> None:
        self.whole, self.problem, self.solve = whole, whole.problem, solve
        groups = _first_pieces(self.problem, whole.labels)
        inside = [0] * community_count(groups)
        self.between: Counter[Pair] = Counter()
        for (i, j), weight in self.problem.positive.items():
            if groups[i] == groups[j]:
                inside[groups[i]] += weight
            else:
                self.between[min(groups[i], groups[j]), max(groups[i], groups[j])] += weight
        blocks = enumerate(blocks_of(groups))
        self.pieces = {
            number: _Piece(nodes, inside[number], {"kind": "positive"}) for number, nodes in blocks
        }
        self.bound = sum(inside) + self.between.total()
        self._sizes = whole.labels, Counter(whole.labels)

    def run(self) -> Iterator[float]:
        """Solve the first pieces and then ever larger ones, yielding the work of each batch."""
        first: list[tuple[int, ...]] = [
            (number,) for number, piece in self.pieces.items() if len(piece.nodes) > 2
        ]
        while not self.whole.closed and not self.whole.task.deadline.expired():
            batch, first = (first[:BATCH], first[BATCH:]) if first else (self._best_joins(), [])
            if not batch:
                return
            pieces = [self._joined(numbers) for numbers in batch]
            solved = side_by_side(self._solved, pieces, self.whole.task.threads)
            for numbers, (piece, labels, _) in zip(batch, solved, strict=True):
                self.bound -= self.pieces[numbers[0]].bound - piece.bound
                self.pieces[numbers[0]] = piece
                self._offer(piece.nodes, labels)
            self.whole.bound_by(self.bound, self._proof)
            yield sum(work for _, _, work in solved)

    def _best_joins(self) -> list[tuple[int, ...]]:
        """Return disjoint pairs of pieces that have much weight between them for their size."""
        sizes = {pair: sum(len(self.pieces[number].nodes) for number in pair) for pair in self.between}
        fitting = [pair for pair, size in sizes.items() if size <= LARGEST_SIZE]
        joins: list[tuple[int, ...]] = []
        while fitting and len(joins) < BATCH:
            joins.append(max(fitting, key=lambda pair: (self.between[pair] << 30) // sizes[pair] ** 2))
            fitting = [pair for pair in fitting if pair[0] not in joins[-1] and pair[1] not in joins[-1]]
        return joins

    def _joined(self, numbers: tuple[int, ...]) -> _Piece:
        if len(numbers) == 1:
            return self.pieces[numbers[0]]
        kept, gone = numbers
        inner = self.between.pop((kept, gone))
        for pair in [pair for pair in self.between if gone in pair]:
            other = sum(pair) - gone
            self.between[min(kept, other), max(kept, other)] += self.between.pop(pair)
        self.pieces[kept] = _union([self.pieces[kept], self.pieces.pop(gone)], inner)
        return self.pieces[kept]

    def _solved(self, piece: _Piece) -> tuple[_Piece, Labels, float]:
        size = len(piece.nodes)
        task = replace(self.whole.task, starts=(self.whole.labels,), memory=None)
        task = task.for_part(piece.nodes, self.problem.size, lambda gain, bound: None)
        allowed = WORK_PER_NODE * size * max(1, size / FIRST_SIZE) ** 2
        task = replace(task, method="auto", threads=1, slack=None, max_communities=None, work_limit=allowed)
        outcome = self.solve(self.problem.restricted(piece.nodes), task)
        better = _Piece(piece.nodes, outcome.bound, outcome.proof) if outcome.bound < piece.bound else piece
        return better, outcome.labels, outcome.work + 100 * size

    def _offer(self, nodes: list[int], labels: Labels) -> None:
        """Try a piece's best partition in place of the incumbent's, if no community reaches beyond it."""
        whole = self.whole
        present = [whole.labels[node] for node in nodes]
        if whole.task.max_communities is not None or labels == canonical(present):
            return
        if self._sizes[0] is not whole.labels:
            self._sizes = whole.labels, Counter(whole.labels)
        if sum(self._sizes[1][label] for label in set(present)) == len(nodes):
            part = self.problem.restricted(nodes)
            if (change := part.gain(labels) - part.gain(canonical(present))) > 0:
                replaced = {node: -1 - label for node, label in zip(nodes, labels, strict=True)}
                whole.offer(
                    whole.gain + change, canonical(replaced.get(*entry) for entry in enumerate(whole.labels))
                )

    def _proof(self) -> Proof:
        return _union(list(self.pieces.values()), self.between.total()).proof or {}


def _union(pieces: list[_Piece], between: int) -> _Piece:
    pieces = sorted(pieces, key=lambda piece: piece.nodes[0])
    group = {node: number for number, piece in enumerate(pieces) for node in piece.nodes}
    nodes = sorted(group)
    proof = split_proof([group[node] for node in nodes], [piece.proof for piece in pieces])
    return _Piece(nodes, between + sum(piece.bound for piece in pieces), proof)


def _first_pieces(problem: Problem, labels: Labels) -> Labels:
    """Return the communities, with each large one cut into connected pieces grown breadth first."""
    pieces: list[list[int]] = []
    placed: set[int] = set()
    for seed in range(problem.size):
        if seed not in placed:
            placed.add(seed)
            pieces.append(piece := [seed])
            for node in piece:
                for other, pull in problem.neighbours[node].items():
                    if (
                        pull > 0
                        and labels[other] == labels[seed]
                        and other not in placed
                        and len(piece) < FIRST_SIZE
                    ):
                        placed.add(other)
                        piece.append(other)
    return from_blocks(pieces, problem.size)
