"""The parameter values at which a claim is tested."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from exactcd.core.errors import InputError, require_choice
from exactcd.core.numbers import as_text, non_negative
from exactcd.theory.checks.trial import OMEGAS

NAMES = ("gamma", "alpha", "omega", "coupling")
MAX_SETTINGS = 10_000


@dataclass(frozen=True)
class Parameters:
    """One value of each parameter."""

    alpha: tuple[Fraction, ...]  # sums to 1
    gamma: Fraction = Fraction(1)
    omega: Fraction = Fraction(1)
    coupling: str = "ordinal"

    @classmethod
    def of(cls, layers: int, **values: Any) -> "Parameters":
        """Return the defaults for this many layers, changed by `values`."""
        return cls((Fraction(1, layers),) * layers).changed(**values)

    def changed(self, **values: Any) -> "Parameters":
        """Return these parameters with some replaced by what a user wrote."""
        return replace(self, **{name: _value(name, value, len(self.alpha)) for name, value in values.items()})

    def as_text(self, names: Collection[str] = NAMES) -> dict[str, str]:
        """Return the named parameters as the command line takes them."""
        numbers = {"gamma": [self.gamma], "alpha": self.alpha, "omega": [self.omega]}
        texts = {name: ",".join(map(as_text, values)) for name, values in numbers.items()}
        return {name: texts.get(name, self.coupling) for name in NAMES if name in names}


def _value(name: str, value: Any, layers: int) -> Any:
    require_choice("parameter", name, NAMES)
    if name == "coupling":
        require_choice("coupling", value, ("ordinal", "categorical"))
        return value
    if name != "alpha":
        return non_negative(value, name)
    shares = [non_negative(share, "alpha") for share in _listed(value)]
    if len(shares) != layers:
        raise InputError(f"alpha has {len(shares)} value(s), but the networks have {layers} layer(s)")
    if not (total := sum(shares)):
        raise InputError("alpha is zero for every layer; at least one share must be positive")
    return tuple(share / total for share in shares)


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return list(value) if isinstance(value, Iterable) else [value]


def _alternatives(name: str, value: Any, layers: int) -> list[Any]:
    values = _listed(value)
    if name == "alpha" and not any(
        len(_listed(entry)) > 1 or isinstance(entry, list | tuple) for entry in values
    ):
        values = [values]  # one alpha is itself a list
    if not values:
        raise InputError(f"{name} has no values")
    return list(dict.fromkeys(_value(name, entry, layers) for entry in values))


@dataclass(frozen=True)
class Grid:
    """The values of each parameter. Sampling and shrinking may leave them only for a `free` one."""

    values: Mapping[str, list[Any]]
    free: tuple[str, ...]
    shown: tuple[str, ...]  # those that the claim names or the user gave

    @classmethod
    def of(cls, layers: int, named: Collection[str], given: Mapping[str, Any]) -> "Grid":
        """`named` are the parameters that the claim takes; those among them that are not `given` are free."""
        default = Parameters.of(layers)
        wanted = {**({"omega": OMEGAS} if "omega" in named else {}), **given}
        values = {
            name: _alternatives(name, wanted[name], layers) if name in wanted else [getattr(default, name)]
            for name in NAMES
        }
        if (count := prod(map(len, values.values()))) > MAX_SETTINGS:
            raise InputError(
                f"the parameters have {count:,} combinations, past the limit of {MAX_SETTINGS:,}"
            )
        free = tuple(name for name in NAMES if name in named and name not in given and name != "coupling")
        return cls(values, free, tuple(name for name in NAMES if name in named or name in given))

    @property
    def settings(self) -> list[Parameters]:
        """Every combination of the values."""
        return [
            Parameters(**dict(zip(self.values, row, strict=True))) for row in product(*self.values.values())
        ]

    def as_text(self) -> dict[str, list[str]]:
        """Return each parameter's values, as JSON."""
        first = self.settings[0]
        return {
            name: [replace(first, **{name: value}).as_text()[name] for value in values]
            for name, values in self.values.items()
        }
