"""Running kernels side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# A batch often lasts only milliseconds, too short for new threads to reach another core.
_pool = cache(ThreadPoolExecutor)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def side_by_side(work: Callable[[Job], Answer], jobs: Sequence[Job], threads: int) -> list[Answer]:
    """Return the answers in the jobs' order. A job must itself use one thread only."""
    return list(_pool(threads).map(work, jobs) if threads > 1 and len(jobs) > 1 else map(work, jobs))
