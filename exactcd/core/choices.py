"""The options that settle how a file or another library's object is read."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from exactcd.core.errors import InputError, require_choice

ALTERNATIVES = {
    "direction": ("keep", "sum", "max"),
    "repeats": ("sum", "max"),
    "interlayer": ("keep", "ignore"),
    "diagonal": ("entry", "loop", "ignore"),
    "decimal": ("point", "comma"),
    "labels": ("names", "ids"),
    "case": ("keep", "ignore"),
}


@dataclass(frozen=True)
class Choices:
    """What the user has settled. None leaves it to the input, which is refused if it is ambiguous."""

    format: str | None = None
    layers: tuple[str, ...] | None = None
    direction: str | None = None
    weight: tuple[str, ...] | None = None  # each layer takes the first that it has; all have "none"
    layer_attribute: str | None = None
    columns: tuple[str, ...] | None = None
    repeats: str | None = None
    signed: bool = False
    interlayer: str | None = None
    diagonal: str | None = None
    decimal: str | None = None
    labels: str | None = None
    case: str | None = None
    variable: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Choices":
        """Check keyword options. As in networkx, `weight=None` means that every edge counts 1."""
        if unknown := [name for name in options if name not in OPTIONS]:
            raise InputError(f"unknown option {unknown[0]!r}; the reading options are {', '.join(OPTIONS)}")
        given = {name: value for name, value in options.items() if value is not None}
        if options.get("weight", "") in (None, False):
            given["weight"] = "none"
        for name in given.keys() & ALTERNATIVES.keys():
            require_choice(f"--{name}", given[name], ALTERNATIVES[name])
        for name in given.keys() & {"layers", "weight", "columns"}:
            given[name] = listed(given[name])
        return cls(**given)

    def to_dict(self) -> dict[str, Any]:
        """Return the choices that were made, as JSON values."""
        made = ((name, getattr(self, name)) for name in OPTIONS if name != "signed")
        return {name: list(x) if isinstance(x, tuple) else x for name, x in made if x}


OPTIONS = tuple(field.name for field in fields(Choices))


def listed(names: Any) -> tuple[str, ...]:
    """Return the names in a list, or in text such as "a,b"."""
    if isinstance(names, str):
        return tuple(name.strip() for name in names.split(","))
    return tuple(map(str, names)) if hasattr(names, "__iter__") else (str(names),)
