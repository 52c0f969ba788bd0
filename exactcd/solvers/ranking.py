"""The k best partitions. Unlike the best, they can have disconnected communities."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, count, takewhile
from operator import itemgetter

from exactcd.core.partition import Labels, blocks_of, canonical
from exactcd.core.problem import Problem, Volumes, summed
from exactcd.solvers.constraints import Constrained
from exactcd.solvers.driver import optimise
from exactcd.solvers.task import Outcome, Task

MAX_RANKED = 10_000

Change = tuple[int, list[int], int]
"""(the change in gain, some nodes, the label that they all take)"""


def best_partitions(
    posed: Constrained, optimum: Outcome, wanted: int, task: Task
) -> list[tuple[int, Labels]] | None:
    """Return the `wanted` best partitions with their gains, best first, or None if time ran out.

    Any `wanted` partitions show how low the last can lie. A method then lists the irreducible partitions
    above that, and every other one is reached from those by mergers that gain nothing.
    """
    problem = posed.problem()
    moves = partial(_moves, problem, limit=task.max_communities)
    known = _best_first(posed, [optimum.labels], moves, wanted, task)
    while not task.deadline.expired():
        slack = optimum.gain - known[-1][0] - 1 if len(known) == wanted else problem.spread
        if slack < 0:
            return known
        listing = optimise(
            posed.problem(slack), replace(task, slack=slack, starts=(optimum.labels,), with_proof=False)
        )
        if listing.near is None:
            break
        seeds = [*listing.near, *(labels for _, labels in known)]
        before, known = (
            known,
            _best_first(posed, seeds, partial(_mergers, problem), wanted, task),
        )
        if listing.near_is_whole and not task.deadline.expired():
            return known
        if known == before:
            break
    return None


def _best_first(
    posed: Constrained,
    seeds: list[Labels],
    changes: Callable[[Labels], Iterable[Change]],
    wanted: int,
    task: Task,
) -> list[tuple[int, Labels]]:
    problem, tick = posed.problem(), count()
    heap: list[tuple[int, int, Labels, list[int], int]] = [
        (-problem.gain(s), next(tick), s, [], 0) for s in seeds
    ]
    heapq.heapify(heap)
    found: dict[Labels, int] = {}
    while heap and len(found) < wanted and not task.deadline.expired():
        loss, _, before, nodes, label = heapq.heappop(heap)
        moved = set(nodes)
        labels = canonical(label if node in moved else old for node, old in enumerate(before))
        if labels not in found and posed.allows(labels):
            found[labels] = -loss
            # Only the best can matter. Each `apart` pair rules out one merger, and up to two moves.
            in_time = takewhile(
                lambda _: not task.deadline.flag[0], changes(labels) if len(found) < wanted else ()
            )
            for change, nodes, label in heapq.nlargest(
                wanted + 3 * len(posed.apart), in_time, key=itemgetter(0)
            ):
                heapq.heappush(heap, (loss - change, next(tick), labels, nodes, label))
    return sorted(((gain, labels) for labels, gain in found.items()), key=lambda entry: (-entry[0], entry[1]))


class _Communities:
    def __init__(self, problem: Problem, labels: Labels) -> None:
        self.problem, self.blocks = problem, blocks_of(labels)
        self.out = [summed(problem.out[i] for i in block) for block in self.blocks]
        self.into = [summed(problem.into[i] for i in block) for block in self.blocks]

    def repulsion(self, out: Volumes, into: Volumes, label: int) -> int:
        return self.problem.penalty(out, self.into[label]) + self.problem.penalty(self.out[label], into)


def _mergers(problem: Problem, labels: Labels) -> Iterator[Change]:
    """Yield the mergers of two communities that gain nothing."""
    state, between = _Communities(problem, labels), problem.contracted(labels).attraction
    for first, second in combinations(range(len(state.blocks)), 2):
        change = between.get((first, second), 0) - state.repulsion(
            state.out[first], state.into[first], second
        )
        if change <= 0:
            yield change, state.blocks[second], first


def _moves(problem: Problem, labels: Labels, limit: int | None) -> Iterator[Change]:
    """Yield those mergers, and moves of one node: out, to a neighbour, or under a limit anywhere."""
    yield from _mergers(problem, labels)
    state = _Communities(problem, labels)
    communities = len(state.blocks)
    for node, own in enumerate(labels):
        out, into = problem.out[node], problem.into[node]
        attach = dict.fromkeys(range(communities if limit else 0), 0) | {own: 2 * problem.penalty(out, into)}
        for other, pull in problem.neighbours[node].items():
            attach[labels[other]] = attach.get(labels[other], 0) + pull
        worth = {label: pull - state.repulsion(out, into, label) for label, pull in attach.items()}
        if communities != limit and len(state.blocks[own]) > 1:
            worth[-1] = 0
        yield from ((gain - worth[own], [node], label) for label, gain in worth.items() if label != own)
