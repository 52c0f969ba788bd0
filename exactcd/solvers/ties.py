"""From the irreducible optima that a method lists to all tied optima, and their count.

Every optimum splits, at no loss, into one optimum whose communities are connected by positive pairs.
Going back means joining *neutral* communities, between which every pair has weight zero. So the optima
are counted as the connected optima, each times its number of ways to join neutral communities.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product

from exactcd.core.deadline import Deadline
from exactcd.core.partition import Labels, blocks_of, canonical, components, from_blocks, lifted
from exactcd.core.problem import Problem
from exactcd.core.result import Ties
from exactcd.solvers.task import MAX_LISTED, Outcome

MAX_COUNTING_STEPS = 2_000_000
"""The work after which a count of neutral ties is left as a lower bound."""

MAX_NEUTRAL_BLOCKS = 2_000

Block = Sequence[int]


def connected_optima(problem: Problem, outcome: Outcome, deadline: Deadline) -> tuple[list[Labels], bool]:
    """Return the optima with connected communities in canonical order, and whether that is all of them."""
    waiting = list({_split(problem, labels) for labels in (outcome.labels, *(outcome.near or ()))})
    found = set(waiting)
    while waiting and len(found) < MAX_LISTED and not deadline.expired():
        labels = waiting.pop()
        between = problem.contracted(labels)
        # Positive and negative pairs between two communities can cancel, and then joining them is a tie.
        for first, second in {(labels[i], labels[j]) for i, j in problem.positive if labels[i] != labels[j]}:
            if not between.weight(first, second):
                joined = canonical(first if label == second else label for label in labels)
                if joined not in found:
                    found.add(joined)
                    waiting.append(joined)
    return sorted(found), outcome.near is not None and outcome.near_is_whole and not waiting


def _split(problem: Problem, labels: Labels) -> Labels:
    return components(problem.size, ((i, j) for i, j in problem.positive if labels[i] == labels[j]))


def all_ties(
    problem: Problem, groups: Labels, optima: list[list[Labels]], whole: bool, wanted: int, deadline: Deadline
) -> Ties:
    """Combine the connected optima of each independent group of nodes, and add the neutral ties.

    With `wanted` 0, the count only says whether there is a tie.
    """
    members = blocks_of(groups)

    def combined() -> Iterator[Labels]:
        for choice in product(*optima):
            parts = zip(members, choice, strict=True)
            blocks = ([nodes[i] for i in block] for nodes, labels in parts for block in blocks_of(labels))
            yield from_blocks(blocks, problem.size)

    count = math.prod(map(len, optima))
    first = next(combined())
    first_connected = first if whole else None
    neutrality = _Neutrality(problem)
    listed: list[Labels] = []
    for labels in combined():
        if len(listed) >= wanted and not neutrality.possible:
            break
        if neutrality.steps > MAX_COUNTING_STEPS or (not wanted and count > 1) or deadline.expired():
            whole = False
            break
        neutral, blocks = neutrality.between(blocks_of(labels))
        ways, exact = neutrality.count_joins(neutral) if wanted else (1 + any(neutral), not any(neutral))
        count, whole = count + ways - 1, whole and exact
        for joins in islice(_joins(neutral), wanted - len(listed)):
            merged = list(range(max(labels) + 1))
            for block, leader in zip(blocks, joins, strict=True):
                merged[block] = blocks[leader]
            listed.append(lifted(merged, labels))
    return Ties(count, whole and not neutrality.truncated, tuple(sorted(listed or [first])), first_connected)


class _Neutrality:
    """Finds the communities that are neutral to each other, and counts the ways to join them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.steps = 0
        self.truncated = False
        self.zero_pairs = [
            pair for pair in problem.attraction if pair not in problem.positive and not problem.weight(*pair)
        ]
        outs, intos = Counter(chain.from_iterable(problem.out)), Counter(chain.from_iterable(problem.into))
        all_repel = any(outs[position] == intos[position] == problem.size for position in outs)
        self.possible = bool(self.zero_pairs) or not all_repel

    def between(self, blocks: list[list[int]]) -> tuple[list[int], list[int]]:
        """Return the blocks with a neutral partner, as (their partners as bitmasks, their numbers)."""
        if not self.possible:
            return [], []
        problem = self.problem
        self.steps += problem.size + len(problem.attraction)
        if len(blocks) > MAX_NEUTRAL_BLOCKS:
            blocks, self.truncated = blocks[:MAX_NEUTRAL_BLOCKS], True
        label = {node: number for number, block in enumerate(blocks) for node in block}
        senders, receivers = [0] * len(problem.costs), [0] * len(problem.costs)
        for node, number in label.items():
            for masks, volumes in ((senders, problem.out), (receivers, problem.into)):
                for position in volumes[node]:
                    masks[position] |= 1 << number
        hostile = [1 << number for number in range(len(blocks))]
        for node, number in label.items():
            for masks, volumes in ((receivers, problem.out), (senders, problem.into)):
                for position in volumes[node]:
                    hostile[number] |= masks[position]
            for other in problem.neighbours[node].keys() & label.keys():
                hostile[number] |= 1 << label[other]
        # An attraction that its penalty cancels exactly looked hostile above.
        for first, second in {(label[i], label[j]) for i, j in self.zero_pairs if i in label and j in label}:
            if first != second and not any(
                problem.weight(i, j) for i in blocks[first] for j in blocks[second]
            ):
                hostile[first] &= ~(1 << second)
                hostile[second] &= ~(1 << first)
        everyone = (1 << len(blocks)) - 1
        # Blocks that are neutral to all come last, and twins together: that keeps the count's states few.
        kept = [number for number, mask in enumerate(hostile) if mask != everyone]
        among = sum(1 << number for number in kept)
        kept.sort(key=lambda number: -(hostile[number] & among).bit_count())
        self.steps += len(kept) ** 2 // 10
        friends = [
            sum(1 << k for k, other in enumerate(kept) if not hostile[number] >> other & 1) for number in kept
        ]
        return friends, kept

    def count_joins(self, neutral: list[int]) -> tuple[int, bool]:
        """Count the partitions of the blocks into mutually neutral groups; False if only a lower bound."""
        # Blocks that are neutral to all others, such as isolated nodes, come last and need no states.
        choosy = sum(friends.bit_count() < len(neutral) - 1 for friends in neutral)
        # A state says how many groups could still take each set of later blocks.
        states: Counter[tuple[tuple[int, int], ...]] = Counter({(): 1})
        for block, friends in enumerate(neutral[:choosy]):
            if self.steps > MAX_COUNTING_STEPS:
                return states.total(), False
            later = -2 << block
            following: Counter[tuple[tuple[int, int], ...]] = Counter()
            for state, ways in states.items():
                for joined, copies in ((-1, 1), *state):  # -1 opens a new group
                    if joined >> block & 1:
                        groups = {joined & friends & later: 1}
                        for mask, number in state:
                            groups[mask & later] = groups.get(mask & later, 0) + number - (mask == joined)
                        following[tuple(sorted(entry for entry in groups.items() if all(entry)))] += (
                            ways * copies
                        )
                        self.steps += len(groups)
            states = following
        ways_by_groups = [0] * (len(neutral) + 2)
        for state, ways in states.items():
            ways_by_groups[sum(number for _, number in state)] += ways
        for _ in range(len(neutral) - choosy):
            pairs = enumerate(zip(ways_by_groups, [0, *ways_by_groups], strict=False))
            ways_by_groups = [groups * same + fewer for groups, (same, fewer) in pairs]
        self.steps += (len(neutral) - choosy) * len(neutral) // 20
        return sum(ways_by_groups), True


def _joins(neutral: list[int]) -> Iterator[list[int]]:
    """Yield each partition into mutually neutral groups, as the first block of every block's group."""
    leaders: list[int] = []
    # For each block placed so far, `before` has the blocks that its group could take until it joined.
    open_to, before = [-1] * len(neutral), []
    candidate = 0
    while True:
        block = len(leaders)
        if block == len(neutral):
            yield leaders
        elif candidate <= block:
            if candidate == block or (leaders[candidate] == candidate and open_to[candidate] >> block & 1):
                leaders.append(candidate)
                before.append(open_to[candidate])
                open_to[candidate] &= neutral[block]
                candidate = 0
            else:
                candidate += 1
            continue
        if not leaders:
            return
        left = leaders.pop()
        open_to[left], candidate = before.pop(), left + 1
