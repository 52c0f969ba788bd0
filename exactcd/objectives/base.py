"""What all objectives share."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.memberships import labels_from
from exactcd.core.multiplex import Multiplex, as_multiplex
from exactcd.core.numbers import Number, as_text, non_negative
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem, ProblemBuilder

PerLayer = Number | Sequence[Number] | Mapping[str, Number]


@dataclass(frozen=True)
class Terms:
    """A partition's value, and the parts that it is made of. A term that does not apply is None."""

    value: Fraction
    layers: dict[str, Fraction]  # Q_l of each active layer; for multilayer, each layer's unnormalised sum
    q_sf: Fraction | None = None
    q_ef: Fraction | None = None
    delta: Fraction | None = None  # Δ, the variance of community volumes across layers
    theta: Fraction | None = None  # Θ, what the transient layers add
    delta_transient: Fraction | None = None  # Δ on the transient layers
    persistence: int | None = None
    normalised: Fraction | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the terms that apply, as JSON values."""
        terms = ((field.name, getattr(self, field.name)) for field in fields(self))
        record = {name: as_text(x) if isinstance(x, Fraction) else x for name, x in terms if x is not None}
        return {**record, "layers": {name: as_text(value) for name, value in self.layers.items()}}


class Objective(ABC):
    """A function of partitions of `items`, to be maximised."""

    name: str
    network: Multiplex
    items: tuple[Hashable, ...]

    def __init__(self, network: Any) -> None:
        self.network = as_multiplex(network)
        self.items = self.network.nodes
        self.notes: list[str] = list(self.network.reading.get("notes", ()))  # what a user should be told

    def labels(self, partition: Any) -> Labels:
        """Return the canonical labels of a partition in any accepted shape."""
        return labels_from(partition, self.network, self.items)

    def score(self, partition: Any) -> Fraction:
        """Return the exact value of a partition."""
        return self.value_at(self.labels(partition))

    def terms(self, partition: Any) -> Terms:
        """Return the exact value of a partition, with its terms."""
        return self.terms_at(self.labels(partition))

    @abstractmethod
    def value_at(self, labels: Labels) -> Fraction:
        """Evaluate the literal formula, without the reduction that the solvers rely on."""

    def terms_at(self, labels: Labels) -> Terms:
        """Evaluate the literal formula and its terms."""
        return Terms(self.value_at(labels), {})

    @property
    def normaliser(self) -> Fraction | None:
        """What to divide by for the normalised value, if `score` is not normalised already."""
        return None

    @cached_property
    def problem(self) -> Problem:
        """The objective as the solvers see it."""
        builder = ProblemBuilder(len(self.items))
        self._reduce(builder)
        return builder.build()

    @abstractmethod
    def _reduce(self, builder: ProblemBuilder) -> None:
        """Add the objective's terms."""

    @property
    def parameters(self) -> dict[str, Any]:
        """The objective's name and parameters, as JSON values."""
        return {"objective": self.name}

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items() if key != "objective")
        return f"{type(self).__name__}({self.network!r}{', ' * bool(shown)}{shown})"

    def _refuse_couplings(self) -> None:
        if self.network.couplings:
            raise InputError(
                f"the network lists {len(self.network.couplings)} edge(s) between layers, which this "
                "objective would drop. Use --objective multilayer --coupling given, or --interlayer ignore"
            )


def per_layer(values: PerLayer, network: Multiplex, what: str, *, shared: bool) -> tuple[Fraction, ...]:
    """Return one non-negative number for each layer. If `shared`, a single number serves them all."""
    names = network.layer_names
    given: list[Any]
    if isinstance(values, Mapping):
        by_position = {network.layer_position(name): value for name, value in values.items()}
        if missing := [name for position, name in enumerate(names) if position not in by_position]:
            raise InputError(f"{what} has no value for layer {missing[0]!r}")
        given = [by_position[position] for position in range(len(names))]
    elif isinstance(values, str):
        given = values.split(",")
    else:
        given = list(values) if hasattr(values, "__iter__") else [values]
    if shared and len(given) == 1:
        return (non_negative(given[0], what),) * len(names)
    if len(given) != len(names):
        raise InputError(
            f"{what} has {len(given)} value(s), but the network has {len(names)} layer(s): "
            f"{', '.join(map(repr, names))}"
        )
    return tuple(non_negative(value, what) for value in given)


def per_layer_text(values: Sequence[Fraction]) -> str | list[str]:
    """Return one JSON string if all layers share their value, or else a list."""
    return as_text(values[0]) if len(set(values)) == 1 else [as_text(value) for value in values]
