"""The bookkeeping of a branch-and-bound search: incumbent, bounds and near-optimal partitions."""

from collections.abc import Callable, Iterable

from exactcd.core.partition import Labels, lifted
from exactcd.core.problem import Problem
from exactcd.solvers.task import MAX_LISTED, Outcome, Proof, Task


class Subproblem:
    """A problem to bound. It is the whole problem, or one in which branching has merged or repelled pairs."""

    def __init__(
        self, problem: Problem, task: Task, parent: "Subproblem | None" = None, groups: Labels = ()
    ) -> None:
        """`groups` says which of this problem's nodes holds each of the parent's."""
        self.problem, self.task = problem, task
        self.root: Subproblem = parent.root if parent else self
        self.groups: Labels = (
            tuple(groups[node] for node in parent.groups) if parent else tuple(range(problem.size))
        )
        self.base = int((problem.offset - self.root.problem.offset) / problem.unit)
        self.gain, self.labels = -problem.spread - 1, (0,) * problem.size
        self.bound = sum(problem.positive.values())
        self.proof: Callable[[], Proof] = lambda: {"kind": "positive"}
        self.finished = False
        self.near: dict[Labels, int] = {}
        self.highest_dropped: int | None = None

    @property
    def target(self) -> int:
        """The largest gain, in this problem's terms, that is of no interest."""
        return self.root.gain - self.base - (0 if self.task.slack is None else self.task.slack + 1)

    @property
    def closed(self) -> bool:
        """Whether nothing is left to find here."""
        return self.finished or self.bound <= self.target

    def offer(self, gain: int, labels: Labels) -> bool:
        """Keep a partition if it is the best so far here, and say whether it was."""
        if gain <= self.gain:
            return False
        self.gain, self.labels = gain, labels
        if self.root is self:
            self.task.report(gain, self.bound)
        else:
            self.root.offer(*self._lifted(labels))
        return True

    def _lifted(self, labels: Labels) -> tuple[int, Labels]:
        whole = lifted(labels, self.groups)
        return self.root.problem.gain(whole), whole

    def bound_by(self, bound: int, proof: Callable[[], Proof]) -> None:
        """Keep a bound if it is the best so far. Its proof is written out only if it is asked for."""
        if bound < self.bound:
            self.bound, self.proof = bound, proof
            if self.root is self:
                self.task.report(self.gain, bound)

    def keep_near(self, partitions: Iterable[Labels]) -> None:
        """Remember partitions that may lie within the slack, if the task has one."""
        root = self.root
        for labels in partitions if self.task.slack is not None else ():
            if len(root.near) >= MAX_LISTED:
                root.highest_dropped = root.gain
                return
            gain, whole = self._lifted(labels)
            root.near[whole] = gain

    def finish(self, partitions: Iterable[Labels] = ()) -> None:
        """Close this subproblem; `partitions` are its irreducible ones of interest not yet kept."""
        self.keep_near(partitions)
        self.finished = True

    def outcome(self, method: str) -> Outcome:
        """Return what is known of the whole problem."""
        near = None
        if self.task.slack is not None and self.gain >= self.bound:
            near = [labels for labels, gain in self.near.items() if gain > self.target]
        whole = self.closed and (self.highest_dropped is None or self.highest_dropped <= self.target)
        return Outcome(
            self.labels,
            self.gain,
            self.bound,
            method,
            self.proof() if self.task.with_proof else None,
            near,
            whole,
        )
