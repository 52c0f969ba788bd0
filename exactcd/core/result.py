"""What a solve returns."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from exactcd.core.display import result_html
from exactcd.core.errors import InternalError
from exactcd.core.numbers import as_text, with_decimal
from exactcd.core.partition import Labels, community_count, grouped

Status = Literal["optimal", "numerically-optimal", "bounded"]
Communities = list[list[Any]]


@dataclass(frozen=True)
class Ties:
    """The partitions that attain the optimum."""

    count: int
    count_is_exact: bool  # otherwise `count` is a lower bound
    listed: tuple[Labels, ...]  # in canonical order; all of them if there are no more than were asked for
    first_connected: Labels | None = None  # of those with connected communities, if they are all known


def lists_all(ties: Ties | None) -> bool:
    """Whether every optimum is listed."""
    return ties is not None and ties.count_is_exact and ties.count == len(ties.listed)


@dataclass(frozen=True)
class Progress:
    """The state of a running solve."""

    seconds: float
    value: Fraction
    upper_bound: Fraction


class InUserLabels:
    """Gives a partition and its ties in the user's own labels."""

    items: tuple[Hashable, ...]
    labels: Labels
    ties: Ties | None

    @property
    def communities(self) -> Communities:
        """The partition, as lists of the user's own labels."""
        return grouped(self.labels, self.items)

    @property
    def optima(self) -> list[Communities] | None:
        """The tied optima, if they were asked for."""
        return None if self.ties is None else [grouped(labels, self.items) for labels in self.ties.listed]

    @property
    def optima_count(self) -> int | None:
        """The number of tied optima, if they were asked for."""
        return None if self.ties is None else self.ties.count

    @property
    def count_is_exact(self) -> bool | None:
        """Whether `optima_count` is the count itself, not a lower bound."""
        return None if self.ties is None else self.ties.count_is_exact


@dataclass(frozen=True, repr=False)
class Result(InUserLabels):
    """The best partition found, and how far above it the optimum can lie."""

    items: tuple[Hashable, ...]  # the nodes, or (node, layer name) pairs
    labels: Labels
    value: Fraction  # recomputed from the partition by the objective's literal formula
    upper_bound: Fraction  # established in exact arithmetic
    method: str
    seconds: float
    setup_seconds: float
    parameters: Mapping[str, Any]
    reading: Mapping[str, Any]
    floats_say_optimal: bool = False
    interrupted: bool = False  # by Ctrl-C
    normalised: Fraction | None = None  # for the multilayer objective
    ties: Ties | None = None
    ranked: tuple[tuple[Fraction, Labels], ...] | None = None
    notes: tuple[str, ...] = field(default=())

    def __post_init__(self) -> None:
        if self.value > self.upper_bound:
            raise InternalError(f"value {as_text(self.value)} exceeds its bound {as_text(self.upper_bound)}")

    @property
    def status(self) -> Status:
        """`optimal` only if the exact bound meets the value."""
        if self.floats_say_optimal:
            return "numerically-optimal"
        return "optimal" if self.value == self.upper_bound else "bounded"

    @property
    def gap(self) -> Fraction:
        """The most by which another partition can be better."""
        return self.upper_bound - self.value

    @property
    def ranking(self) -> list[tuple[Fraction, Communities]] | None:
        """The k best partitions with their values, best first, after `top=k`."""
        if self.ranked is None:
            return None
        return [(value, grouped(labels, self.items)) for value, labels in self.ranked]

    @property
    def margin(self) -> Fraction | None:
        """How far the runner-up lies below the optimum (0 for a tie), after `top=2` or more."""
        return self.ranked[0][0] - self.ranked[1][0] if self.ranked and len(self.ranked) > 1 else None

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd solve --json` prints."""
        record: dict[str, Any] = {
            "status": self.status,
            "value": as_text(self.value),
            "upper_bound": as_text(self.upper_bound),
            "communities": self.communities,
            "method": self.method,
            "seconds": self.seconds,
            "setup_seconds": self.setup_seconds,
            "parameters": dict(self.parameters),
            "reading": dict(self.reading),
            "notes": list(self.notes),
        }
        if self.normalised is not None:
            record["normalised"] = as_text(self.normalised)
        if self.ties is not None:
            record.update(
                optima_count=self.optima_count, count_is_exact=self.count_is_exact, optima=self.optima
            )
        if self.ranking is not None:
            record["ranking"] = [{"value": as_text(value), "communities": c} for value, c in self.ranking]
            record["margin"] = None if self.margin is None else as_text(self.margin)
        return record

    def _repr_html_(self) -> str:
        return result_html(self)

    def __repr__(self) -> str:
        bound = "" if self.status == "optimal" else f", upper_bound={with_decimal(self.upper_bound)}"
        return (
            f"Result({self.status}, value={with_decimal(self.value)}{bound}, "
            f"{community_count(self.labels)} communities, method={self.method!r})"
        )
