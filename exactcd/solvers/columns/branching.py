"""The `columns` method: column generation, and branching on pairs where its gap is too wide to list."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from exactcd.core.layer import Pair
from exactcd.core.numbers import as_text
from exactcd.core.partition import canonical
from exactcd.core.problem import Problem
from exactcd.solvers.columns.generation import Generation
from exactcd.solvers.graph import Array
from exactcd.solvers.heuristic import Heuristic
from exactcd.solvers.subproblem import Subproblem

MAX_DEPTH = 90


def explore(node: Subproblem, generation: Generation, depth: int = 0) -> Iterator[float]:
    """Close the subproblem, unless time runs out. Pauses now and then, yielding the work since the last."""
    if not node.problem.positive:
        singletons = tuple(range(node.problem.size))
        node.offer(0, singletons)
        return node.finish([singletons])
    done = 0.0
    for _ in generation.run():
        yield generation.work - done
        done = generation.work
    if node.closed or node.task.deadline.expired() or depth == MAX_DEPTH:
        return
    if (choice := _branching_choice(node.problem, generation)) is None:
        return
    i, (j, *twins), together_first = choice
    problem, repulsion = (
        node.problem,
        node.problem.rounded_up(node.problem.repulsion(i, j) + (node.task.slack or 0)),
    )
    merged = canonical(i if k == j else k for k in range(problem.size))
    together = Subproblem(problem.contracted(merged), node.task, node, merged)
    # If a twin of j is with i, swapping the two gives a partition as good that keeps i with j.
    repelled = problem.repelled({(min(i, k), max(i, k)): repulsion for k in (j, *twins)})
    apart = Subproblem(repelled, node.task, node, tuple(range(problem.size)))
    columns, duals = generation.master.sets.as_lists(), generation.master.y * generation.model.mean_pull
    for child, groups in ((together, merged), (apart, range(problem.size)))[:: 1 if together_first else -1]:
        if not node.task.deadline.expired():
            allowed = (
                block for block in columns if (i in block) + (j in block) != (1 if child is together else 2)
            )
            inherited = [list({groups[k] for k in block}) for block in allowed]
            yield from _explore_child(
                child, inherited, np.bincount(groups, duals), generation.model.scale.shift, depth + 1
            )
    proofs = together.proof, apart.proof
    step = {"kind": "branch", "pair": [i, j], "repulsion": as_text(repulsion * problem.unit)}
    step |= {"twins": twins} if twins else {}
    bound = max(child.bound + child.base - node.base for child in (together, apart))
    node.bound_by(bound, lambda: {**step, "together": proofs[0](), "apart": proofs[1]()})
    if together.closed and apart.closed:
        node.finish()


def _explore_child(
    node: Subproblem, columns: list[list[int]], duals: Array, shift: int, depth: int
) -> Iterator[float]:
    heuristic = Heuristic(node.problem, node.task)
    node.offer(*heuristic.improved(None, patience=5))
    if not node.closed:
        generation = Generation(node, heuristic)
        generation.inherit(columns, np.ldexp(duals, generation.model.scale.shift - shift))
        yield from explore(node, generation, depth)


def _branching_choice(problem: Problem, generation: Generation) -> tuple[int, list[int], bool] | None:
    """Return a node, interchangeable neighbours of it, and whether the master leans to joining them."""
    support, amounts = generation.master.support()
    together: dict[Pair, float] = defaultdict(float)
    for block, amount in zip(support.as_lists(), amounts.tolist(), strict=True):
        members = set(block)
        for i in block:
            for j in members.intersection(problem.neighbours[i]):
                together[i, j] += amount
    classes = defaultdict(list)
    for j, (row, volumes) in enumerate(zip(problem.neighbours, problem.out, strict=True)):
        # Using the symmetry would lose ties, so each node is a class of its own when they are wanted.
        key = (frozenset(row.items()), frozenset(volumes.items())) if generation.task.slack is None else j
        classes[key].append(j)
    size = generation.model.most_dual.tolist()
    best, choice = -1.0, None
    for twins in classes.values():
        for i in problem.neighbours[twins[0]]:
            if (min(i, twins[0]), max(i, twins[0])) in problem.positive:
                share = sum(together[i, j] for j in twins) / len(twins)
                # With no pair in doubt, the listing was too long; fixing a heavy pair still shortens it.
                merit = (min(share, 1 - share) + 1e-3) * min(size[i], size[twins[0]] * len(twins))
                if merit > best:
                    best, choice = merit, (i, twins, share * len(twins) >= 0.5)
    return choice
