"""The reference method: try every partition, in plain Python."""

from exactcd.core.errors import InputError
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem
from exactcd.solvers.task import MAX_LISTED, Outcome, Task, unsolved

MAX_NODES = 13


def solve(problem: Problem, task: Task) -> Outcome:
    """Visit the partitions as restricted growth strings. Time grows as the Bell number of the size."""
    size = problem.size
    if size > MAX_NODES:
        raise InputError(
            f"method 'enumerate' takes at most {MAX_NODES} nodes or node copies, but there are {size:,}; "
            "use --method auto"
        )
    earlier = [[problem.weight(i, j) for j in range(i)] for i in range(size)]
    limit, slack = task.max_communities or size, task.slack
    labels = [0] * size
    best = (problem.gain(tuple(labels)), tuple(labels))
    near: list[tuple[int, Labels]] = []
    highest_dropped: int | None = None

    def meet(gain: int) -> None:
        nonlocal best, near, highest_dropped
        if gain > best[0]:
            best = (gain, tuple(labels))
            near = [entry for entry in near if entry[0] >= gain - (slack or 0)]
        if slack is not None and len(near) < MAX_LISTED:
            near.append((gain, tuple(labels)))
        elif highest_dropped is None or gain > highest_dropped:
            highest_dropped = gain

    def place(node: int, used: int, gain: int) -> bool:
        if node == size - 5 and task.deadline.expired():
            return False
        joined = [gain] * min(used + 1, limit)
        for label, weight in zip(labels, earlier[node], strict=False):
            joined[label] += weight
        for label, total in enumerate(joined):
            labels[node] = label
            if node < size - 1:
                if not place(node + 1, max(used, label + 1), total):
                    return False
            elif total >= best[0] - (slack or 0):
                meet(total)
        return True

    if not place(0, 0, 0):
        return unsolved(problem, task, "enumerate", [best[1]])
    gain, optimum = best
    whole = highest_dropped is None or highest_dropped < gain - (slack or 0)
    listed = None if slack is None else [partition for _, partition in near]
    return Outcome(optimum, gain, gain, "enumerate", {"kind": "subsets"}, listed, whole)
