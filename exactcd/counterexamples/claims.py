"""A claim: where it comes from, which parameters it takes, and what its answer means."""

import inspect
import linecache
import os
import sys
import tokenize
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from exactcd.core.errors import EmptyLayerError, ExactcdError, InputError
from exactcd.core.multiplex import Multiplex
from exactcd.counterexamples.cases import Case, Unmet
from exactcd.counterexamples.parameters import NAMES, Parameters

Function = Callable[..., Any]


class ClaimError(ExactcdError):
    """A claim raised, or gave no truth value. The message has its traceback and the network."""

    def __init__(self, message: str, network: Multiplex | None = None, parameters: Any = None) -> None:
        super().__init__(message)
        self.network, self.parameters = network, parameters


@dataclass(frozen=True)
class Source:
    """A function in a file. The text travels to the workers, which need not see the file."""

    path: str
    text: str
    name: str


@dataclass(frozen=True)
class Claim:
    """A function of a `Case`, and of any parameters that it names, which says whether a statement holds."""

    name: str  # as the command line takes it, if it can
    definition: Function | Source
    statement: str = ""
    nodes: int = 5  # this and `layers` give the class that is searched by default
    layers: int = 2
    defaults: Mapping[str, Any] = field(default_factory=dict)  # values that stand in for the user's

    @property
    def function(self) -> Function:
        """What to call."""
        return _loaded(self.definition) if isinstance(self.definition, Source) else self.definition

    def signature(self) -> dict[str, Any]:
        """Return the parameters that the claim names, each with the value that it fixes or else None."""
        try:
            signature = inspect.signature(self.function)
            after = list(signature.parameters.values())[1:]
            named = {p.name: None if p.default is p.empty else p.default for p in after if p.name in NAMES}
            signature.bind(None, **named)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"claim {self.name} must take a network, and may take {', '.join(NAMES)} by name: {error}"
            ) from None
        return {name: self.defaults.get(name, default) for name, default in named.items()}

    def test(self, parameters: Parameters) -> Callable[[Case], bool | None]:
        """Return a function that says whether the claim holds on a case; None if a hypothesis is unmet."""
        function = self.function
        arguments = {name: getattr(parameters, name) for name in self.signature()}

        def holds(case: Case) -> bool | None:
            try:
                answer = function(case, **arguments)
            except (Unmet, EmptyLayerError):  # modularity says nothing of an empty layer
                return None
            if answer is True or answer is False:
                return answer
            if isinstance(answer, np.bool_):
                return bool(answer)
            raise TypeError(f"a claim must return True or False, but this one returned {answer!r}")

        return holds


def claim_traceback(error: BaseException) -> str:
    """Return the traceback from the claim's own frame on."""
    frames = error.__traceback__
    while frames and os.path.dirname(frames.tb_frame.f_code.co_filename) == os.path.dirname(__file__):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def claim_from_function(function: Function) -> Claim:
    """Return a user's claim, named `file.py:function` if that finds it again."""
    name = getattr(function, "__name__", type(function).__name__)
    if inspect.isfunction(function) and function.__globals__.get(name) is function:
        path = function.__code__.co_filename
        name = f"{path}:{name}" if os.path.isfile(path) else name
    return Claim(name, function, _first_line(function))


def claim_from_file(path: str, name: str) -> Claim:
    """Return the claim `name` of a Python file, which is run as a module."""
    try:
        with tokenize.open(path) as stream:
            source = Source(os.path.abspath(path), stream.read(), name)
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    return Claim(f"{path}:{name}", source, _first_line(_loaded(source)))


def _first_line(function: Function) -> str:
    return (inspect.getdoc(function) or "").partition("\n")[0] if inspect.isroutine(function) else ""


@cache
def _loaded(source: Source) -> Function:
    module = ModuleType(f"_exactcd_claims_{abs(hash(source))}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    linecache.cache[source.path] = (len(source.text), None, source.text.splitlines(True), source.path)
    if (folder := os.path.dirname(source.path)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    try:
        exec(compile(source.text, source.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise ClaimError(f"{source.path} could not be run:\n{claim_traceback(error)}") from None
    if not callable(function := getattr(module, source.name, None)):
        own = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        ]
        raise InputError(
            f"{source.path} has no function {source.name!r}; it defines {', '.join(own) or 'none'}"
        )
    return function
