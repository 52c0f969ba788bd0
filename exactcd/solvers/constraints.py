"""Nodes kept together or apart, and a limit on the number of communities."""

from dataclasses import dataclass, field
from fractions import Fraction

from exactcd.core.layer import Pair
from exactcd.core.partition import Labels, canonical, community_count, components
from exactcd.core.problem import Problem


@dataclass(frozen=True)
class Constraints:
    """Pairs i < j of positions. `repulsions` says, in the objective's units, how `apart` was enforced."""

    together: tuple[Pair, ...] = ()
    apart: tuple[Pair, ...] = ()
    max_communities: int | None = None
    repulsions: dict[Pair, Fraction] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.together or self.apart or self.max_communities)


class Constrained:
    """A constrained problem as a free one: nodes kept together are merged, and those kept apart repel."""

    def __init__(self, problem: Problem, constraints: Constraints) -> None:
        self.original, self.constraints = problem, constraints
        self.groups = components(problem.size, constraints.together)
        self._merged = problem.contracted(self.groups) if constraints.together else problem
        self.apart = [(self.groups[i], self.groups[j]) for i, j in constraints.apart]

    def repulsions(self, slack: int = 0) -> dict[Pair, int]:
        """Return costs under which no partition that joins an `apart` pair is within `slack` of the best."""
        merged = self._merged
        # Under a limit a node cannot simply leave for a community of its own.
        least = (
            merged.spread + 1 if self.constraints.max_communities else merged.repulsion(*pair)
            for pair in self.apart
        )
        costs = (self.original.rounded_up(cost + slack) for cost in least)
        return dict(zip(self.constraints.apart, costs, strict=True))

    def problem(self, slack: int = 0) -> Problem:
        """Return the free problem, on the merged nodes."""
        return (
            self.original.repelled(self.repulsions(slack)).contracted(self.groups)
            if self.apart
            else self._merged
        )

    def allows(self, labels: Labels) -> bool:
        """Whether a partition of the merged nodes meets the constraints."""
        limit = self.constraints.max_communities or len(labels)
        return community_count(labels) <= limit and all(labels[i] != labels[j] for i, j in self.apart)

    def mended(self, labels: Labels) -> Labels:
        """Give a community of its own to one node of each pair that should be apart and is not."""
        membership = list(labels)
        for i, j in self.apart:
            if membership[i] == membership[j]:
                membership[j] = -1 - j
        return canonical(membership)
