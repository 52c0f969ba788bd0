"""The clock of a solve: its time limit, Ctrl-C, and the set-up time that counts towards neither."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import TypeVar

from exactcd.core.errors import InputError
from exactcd.core.numbers import Number, rational

T = TypeVar("T")

TICK_SECONDS = 0.02
PATIENCE_SECONDS = 0.5
"""How long Ctrl-C waits for set-up, which cannot be stopped, before giving up on the work."""


class _SetUp:
    """Time spent on importing, compiling and loading kernels. It holds up every solve in the process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._finished = self._since = 0.0
        self.depth = 0

    def enter(self) -> None:
        with self._lock:
            if not self.depth:
                self._since = time.perf_counter()
            self.depth += 1

    def leave(self) -> None:
        with self._lock:
            self.depth -= 1
            if not self.depth:
                self._finished += time.perf_counter() - self._since

    def seconds(self) -> float:
        with self._lock:
            return self._finished + (time.perf_counter() - self._since if self.depth else 0)


SET_UP = _SetUp()


@contextmanager
def setting_up() -> Iterator[None]:
    """Count the time inside as set-up."""
    SET_UP.enter()
    try:
        yield
    finally:
        SET_UP.leave()


class Deadline:
    """Says when to stop. Python code asks `expired`; kernels read the byte in `flag`."""

    def __init__(self, seconds: Number | None = None) -> None:
        self.limit = math.inf
        if seconds is not None and seconds != math.inf:
            self.limit = float(min(rational(seconds, "time limit"), Fraction(10**12)))
        if self.limit < 0:
            raise InputError(f"the time limit is {seconds}, but it must not be negative")
        self.flag = bytearray(1)
        self.interrupted = False
        self._children: list[Deadline] = []
        self._began, self._set_up_before = time.perf_counter(), SET_UP.seconds()

    @property
    def setup_seconds(self) -> float:
        """The set-up time since this deadline was made."""
        return SET_UP.seconds() - self._set_up_before

    @property
    def seconds(self) -> float:
        """The wall time since this deadline was made, without set-up."""
        return max(0.0, time.perf_counter() - self._began - self.setup_seconds)

    @property
    def remaining(self) -> float:
        """The seconds left."""
        return 0.0 if self.flag[0] else max(0.0, self.limit - self.seconds)

    def expired(self) -> bool:
        """Whether to stop now."""
        if self.limit < math.inf and self.seconds >= self.limit:
            self.flag[0] = 1
        return bool(self.flag[0])

    def stop(self) -> None:
        """Expire now, along with every deadline within this one."""
        self.flag[0] = 1
        self._tick()

    @contextmanager
    def within(self, seconds: float) -> Iterator["Deadline"]:
        """Give a deadline that expires after `seconds`, or with this one."""
        child = Deadline(min(seconds, self.remaining))
        self._children.append(child)
        child.expired()
        try:
            yield child
        finally:
            self._children.remove(child)

    def _tick(self) -> None:
        over = self.expired()
        for child in self._children[:]:
            child.stop() if over else child._tick()

    def supervise(self, work: Callable[[], T], on_tick: Callable[[], None] = lambda: None) -> T | None:
        """Run `work` in a thread, since only a main thread that is not inside a kernel can see Ctrl-C.

        Ctrl-C expires the deadline, and a second one raises. Returns None if it came during set-up.
        """
        results: list[T] = []
        errors: list[BaseException] = []
        done = threading.Event()

        def guarded() -> None:
            try:
                results.append(work())
            except BaseException as error:
                errors.append(error)
            done.set()

        give_up = math.inf
        threading.Thread(target=guarded, daemon=True, name="exactcd").start()
        try:
            while not done.is_set():
                try:
                    if not done.wait(TICK_SECONDS):
                        self._tick()
                        on_tick()
                    if SET_UP.depth and time.perf_counter() > give_up:
                        return None
                except KeyboardInterrupt:
                    if self.interrupted:
                        raise
                    self.interrupted, give_up = True, time.perf_counter() + PATIENCE_SECONDS
                    self.stop()
        finally:
            if not done.is_set():
                self.stop()
        if errors:
            raise errors[0]
        return results[0]
