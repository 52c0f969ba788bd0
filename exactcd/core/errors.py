"""The exceptions that exactcd raises."""

from collections.abc import Collection


class ExactcdError(Exception):
    """The root of all exceptions raised by exactcd."""


class InputError(ExactcdError, ValueError):
    """A file, network, parameter or request that cannot be used. The message names the cause."""


class EmptyLayerError(InputError):
    """An active layer has no weight, so its modularity is undefined."""


class InternalError(ExactcdError, RuntimeError):
    """Two computations that must agree did not. No result is safer than a wrong one."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    """Refuse `value` unless it is one of `choices`, and list them."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
