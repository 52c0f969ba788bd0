"""Compiling kernels. Importing this module loads numba, so import it only where a kernel is needed."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from exactcd.core.deadline import SET_UP, setting_up

with setting_up():
    import numba
    from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, without the GIL, and keep the result on disk.

    numba's cache misses edits to a callee in another file: keep kernels that call each other together.
    Define no function or comprehension inside a kernel: when numba inlines one, it can drop writes to
    arrays that were taken from a tuple.
    """
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
    except RuntimeError:  # no writable cache folder
        return cast(Function, numba.njit(nogil=True, error_model="numpy", **options)(function))


def inner_kernel(function: Function) -> Function:
    """`kernel` for a function that only kernels call, and that allocates and returns no array.

    It does not count references to its arrays, which can cost more than a short function's own work.
    """
    return kernel(function, _nrt=False)


compiled = cache(kernel)
"""`kernel` for a function that also runs as plain Python."""


class _CountAsSetUp(event.Listener):
    def on_start(self, event: Any) -> None:
        SET_UP.enter()

    def on_end(self, event: Any) -> None:
        SET_UP.leave()


class _Announce(event.Listener):
    announced = False

    def on_start(self, event: Any) -> None:
        if not self.announced and event.data["dispatcher"].py_func.__module__.startswith("exactcd."):
            self.announced = True
            logging.getLogger("exactcd").warning(
                "Compiling kernels. This happens once, and can take a minute."
            )

    def on_end(self, event: Any) -> None:
        pass


# numba holds its compiler lock both to compile and to load from the cache.
event.register("numba:compiler_lock", _CountAsSetUp())
event.register("numba:compile", _Announce())
