"""The one way to run many jobs: here, on every core through joblib, or on a dask cluster."""

import math
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal

from exactcd.analysis.checkpoints import Checkpoint
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError
from exactcd.core.numbers import whole_number

WARM_UP_SECONDS = 1.0
"""About what starting worker processes costs. Quick jobs run in the calling process for this long first."""

SETTLING_SECONDS = 0.5
"""Before this, a rate would mostly measure the start-up."""

CONNECT_SECONDS = 10
JOBS_PER_THREAD = 3
"""How many jobs a cluster holds for each of its threads, so that none idles and few are wasted on a stop."""

Pace = Literal["slow", "quick", "kernel"]
Numbered = tuple[int, Any]


@dataclass(frozen=True)
class BatchProgress:
    """The state of a running batch. Its text is a line for people."""

    done: int
    total: int
    unit: str
    rate: float  # per second, of the work done in this run

    @property
    def seconds_left(self) -> float | None:
        """An estimate, once there is a rate."""
        return (self.total - self.done) / self.rate if self.rate else None

    def __str__(self) -> str:
        text = f"{self.done:,} of {self.total:,} {self.unit}"
        if self.seconds_left is None:
            return text
        rate = f"{self.rate:,.0f}" if self.rate >= 10 else f"{self.rate:.2g}"
        return f"{text}, {rate} a second, about {_duration(self.seconds_left)} left"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"


class Meter:
    """Turns finished work into calls of a `progress` function. With `progress=True` it prints them."""

    def __init__(
        self, total: int, unit: str, progress: Callable[[BatchProgress], None] | bool | None
    ) -> None:
        self._total, self._unit, self._progress = total, unit, progress
        self._done = self._fresh = 0
        self._clock, self._printed = Deadline(), 0.0

    def add(self, amount: int, *, resumed: bool = False) -> None:
        """Count finished work. What came from a checkpoint says nothing about the rate."""
        self._done += amount
        self._fresh += 0 if resumed else amount
        if not self._progress:
            return
        seconds = self._clock.seconds
        measured = seconds >= SETTLING_SECONDS or (seconds and self._done == self._total)
        state = BatchProgress(self._done, self._total, self._unit, self._fresh / seconds if measured else 0)
        if callable(self._progress):
            self._progress(state)
        elif seconds >= self._printed + 1:
            self._printed = seconds
            print(state, file=sys.stderr, flush=True)


def run_jobs(
    work: Callable[[Any], Any],
    jobs: Iterable[Any],
    *,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: Checkpoint | None = None,
    record: Callable[[Any], Any] = lambda result: result,
    restore: Callable[[Any], Any] = lambda saved: saved,
    pace: Pace = "quick",
) -> Generator[tuple[Any, bool], None, None]:
    """Yield `work(job)` for each job in order, and whether it came from the checkpoint.

    Each result is saved the moment that it arrives, as the JSON value `record(result)`, unless that is None.
    `scheduler` is a dask scheduler's address or a client. With `workers=None`, `pace` chooses how to use
    every core: processes at once, processes after a warm-up, or threads for jobs that release the GIL.
    Close the generator to cancel the jobs that are left.

    >>> [square for square, _ in run_jobs(lambda x: x * x, range(4))]
    [0, 1, 4, 9]
    """
    if workers is not None:
        workers = whole_number(workers, "workers", 1)
        if scheduler is not None:
            raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
    finished = checkpoint.finished() if checkpoint else set()
    waiting = ((number, job) for number, job in enumerate(jobs) if number not in finished)
    arrivals = (
        _locally(work, waiting, workers, pace) if scheduler is None else _on_cluster(work, waiting, scheduler)
    )
    early: dict[int, Any] = {}
    due = 0
    with closing(arrivals):
        while True:
            if due in early:
                yield early.pop(due), False
            elif checkpoint and due in finished:
                yield restore(checkpoint.load(due)), True
            elif arrival := next(arrivals, None):
                number, early[number] = arrival
                if checkpoint and (saved := record(early[number])) is not None:
                    checkpoint.save(number, saved)
                continue
            else:
                return
            due += 1


def _numbered(parcel: tuple[Callable[[Any], Any], int, Any]) -> Numbered:
    # One tuple, because joblib's dask backend scatters other large arguments, which die with their worker.
    work, number, job = parcel
    return number, work(job)


def _locally(
    work: Callable[[Any], Any], waiting: Iterator[Numbered], workers: int | None, pace: Pace
) -> Generator[Numbered, None, None]:
    patience = {"slow": 0, "quick": WARM_UP_SECONDS, "kernel": WARM_UP_SECONDS / 5}[pace]
    clock = Deadline(None if workers == 1 else 0 if workers else patience)
    while not clock.expired() and (entry := next(waiting, None)):
        yield _numbered((work, *entry))
    ahead = list(islice(waiting, 2))
    if len(ahead) < 2:
        yield from (_numbered((work, *entry)) for entry in ahead)
        return
    from joblib import Parallel, delayed

    pool = Parallel(
        workers or -1,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,
        prefer="threads" if pace == "kernel" else None,
    )
    results = pool(delayed(_numbered)((work, *entry)) for entry in chain(ahead, waiting))
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the warning is silenced)
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # that jobs were cancelled, which is the intention
            results.close()


def _on_cluster(
    work: Callable[[Any], Any], waiting: Iterator[Numbered], scheduler: Any
) -> Generator[Numbered, None, None]:
    """Submit to dask directly: joblib's backend would run a one-thread cluster's jobs in this process."""
    try:
        import cloudpickle
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("a scheduler needs dask: pip install 'exactcd[dask]'") from None
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(client, Client):
            try:
                client = stack.enter_context(Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False))
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach a dask scheduler at {scheduler}: {error}") from None
        running = as_completed(loop=client.loop)
        futures: set[Any] = set()
        stack.callback(lambda: client.cancel(list(futures)))
        room, counted = 0, -math.inf
        while True:
            if time.monotonic() > counted + 1:  # workers come and go
                room, counted = JOBS_PER_THREAD * max(1, sum(client.nthreads().values())), time.monotonic()
            for entry in islice(waiting, max(0, room - len(futures))):
                # As bytes, since dask would take a tuple that starts with a function for a task.
                future = client.submit(_unpacked, cloudpickle.dumps((work, *entry)), pure=False)
                futures.add(future)
                running.add(future)
            if not futures:
                return
            future = next(running)
            futures.remove(future)
            yield future.result()


def _unpacked(parcel: bytes) -> Numbered:
    return _numbered(pickle.loads(parcel))
