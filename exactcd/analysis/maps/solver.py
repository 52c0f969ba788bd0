"""Solving related objectives on one clock."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from exactcd.api.solve import solve, thread_count
from exactcd.core.deadline import Deadline
from exactcd.core.partition import Labels
from exactcd.core.result import Result
from exactcd.objectives.base import Objective
from exactcd.solvers.task import Memory, Task

QUIET_SECONDS = 0.5
"""How long a map works, not counting the loading of kernels, before it reports progress."""


@dataclass
class Solver:
    """Lets each solve leave hints for the next."""

    deadline: Deadline
    options: dict[str, Any]  # for `solve`
    progress: Callable[[str], None] | None = None
    state: str = ""  # what the caller has reached, for the line of progress
    solves: int = 0
    memory: Memory = field(default_factory=Memory)

    def __call__(
        self, objective: Objective, starts: Iterable[Labels] = (), share: float = 1, **options: Any
    ) -> Result:
        """Solve within a share of the remaining time."""
        self.report()
        result = solve(
            objective,
            starts=starts,
            memory=self.memory,
            time_limit=self.deadline.remaining * share,
            progress=self.progress and (lambda _: self.report()),
            **self.options,
            **options,
        )
        self.solves += 1
        if result.interrupted:
            self.interrupt()
        return result

    def task(self) -> Task:
        """Return the task for work beside the solves."""
        threads = thread_count(self.options["threads"])
        return Task(self.deadline, seed=self.options["seed"], threads=threads)

    def report(self) -> None:
        """Show progress."""
        if self.progress and self.deadline.seconds >= QUIET_SECONDS:
            self.progress(f"{self.deadline.seconds:.0f} s  {self.solves} solves  {self.state}")

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let a Ctrl-C inside end the work like a time limit."""
        try:
            yield
        except KeyboardInterrupt:
            self.interrupt()

    def interrupt(self) -> None:
        """Record a Ctrl-C."""
        self.deadline.interrupted = True
        self.deadline.stop()
