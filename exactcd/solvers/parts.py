"""Solving the independent parts of a problem one by one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from exactcd.core.partition import Labels, blocks_of, canonical
from exactcd.core.problem import Problem
from exactcd.solvers.task import Outcome, Proof, Task

Method = Callable[[Problem, Task], Outcome]


class Parts:
    """Groups of nodes with no positive pair between them, so that their optima add up."""

    def __init__(self, problem: Problem, groups: Labels, task: Task) -> None:
        self.problem, self.groups, self.task = problem, groups, task
        self.members, self.problems = blocks_of(groups), problem.parts(groups)
        self._known = [(0, sum(part.positive.values())) for part in self.problems]
        self._gain, self._bound = 0, sum(bound for _, bound in self._known)
        self.outcomes: list[Outcome] = []

    def _report(self, number: int, gain: int, bound: int) -> None:
        self._gain += gain - self._known[number][0]
        self._bound += bound - self._known[number][1]
        self._known[number] = gain, bound
        self.task.report(self._gain, self._bound)

    def _done(self, outcome: Outcome) -> bool:
        return outcome.proved and (
            self.task.slack is None or (outcome.near is not None and outcome.near_is_whole)
        )

    def solve(self, method: Method) -> None:
        """Solve the parts, small ones first. Under a time limit no part may use up the others' time."""
        outcomes: dict[int, Outcome] = {}
        deadline = self.task.deadline
        waiting = sorted(range(len(self.problems)), key=lambda number: len(self.members[number]))
        while waiting:
            allowed = {}
            for number in waiting:
                allowed[number] = deadline.remaining / (1 if number == waiting[-1] else 2)
                task = self.task.for_part(
                    self.members[number], self.problem.size, partial(self._report, number)
                )
                with deadline.within(allowed[number]) as share:
                    outcome = method(self.problems[number], replace(task, deadline=share))
                outcomes[number] = best_of(outcome, outcomes.get(number, outcome))
                self._report(number, outcomes[number].gain, outcomes[number].bound)
            waiting = [
                n for n in waiting if not self._done(outcomes[n]) and deadline.remaining > 1.5 * allowed[n]
            ]
        self.outcomes = [outcomes[number] for number in range(len(self.problems))]

    def outcome(self) -> Outcome:
        """Return the outcome for the whole problem, without near-optimal partitions."""
        if len(self.outcomes) == 1:
            return self.outcomes[0]
        within = [iter(outcome.labels) for outcome in self.outcomes]
        labels = canonical((group, next(within[group])) for group in self.groups)
        largest = max(self.outcomes, key=lambda outcome: len(outcome.labels))
        proof = split_proof(self.groups, [part.proof for part in self.outcomes])
        work = sum(part.work for part in self.outcomes)
        return Outcome(labels, self._gain, self._bound, largest.method, proof, work=work)


def split_proof(groups: Sequence[int], proofs: list[Proof | None]) -> Proof:
    """Return the step that adds up the groups' bounds and the positive pairs between them."""
    return {"kind": "split", "groups": list(groups), "proofs": proofs}


def best_of(outcome: Outcome, other: Outcome) -> Outcome:
    """Return the better partition with the better bound."""
    if other.gain > outcome.gain:
        outcome = replace(outcome, labels=other.labels, gain=other.gain)
    return replace(outcome, bound=other.bound, proof=other.proof) if other.bound < outcome.bound else outcome
