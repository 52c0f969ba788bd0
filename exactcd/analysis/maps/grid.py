"""A fusion objective's optima on a grid of α."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import Any

from exactcd.analysis.maps.families import varied
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError
from exactcd.core.numbers import Number, as_text, rational
from exactcd.core.result import Result
from exactcd.objectives.fusion import Fusion

Alpha = tuple[Fraction, ...]

MAX_GRID_POINTS = 100_000
POINT_KEYS = ("status", "value", "upper_bound", "communities", "optima_count", "count_is_exact", "optima")


def simplex_grid(layers: int, step: Number) -> list[Alpha]:
    """Return every α whose shares are multiples of `step`, in ascending order.

    >>> [tuple(map(str, alpha)) for alpha in simplex_grid(2, 0.5)]
    [('0', '1'), ('1/2', '1/2'), ('1', '0')]
    """
    exact = rational(step, "step")
    if exact.numerator != 1:
        raise InputError(f"step is {step}, but it must divide 1 into equal parts, as 0.1 and 1/3 do")
    parts = exact.denominator
    if parts >= MAX_GRID_POINTS or math.comb(parts + layers - 1, layers - 1) > MAX_GRID_POINTS:
        raise InputError(
            f"a step of {step} over {layers} layers is past the limit of {MAX_GRID_POINTS:,} grid points; "
            "take a longer step or fewer layers"
        )
    return [
        tuple(Fraction(high - low, parts) for low, high in pairwise((0, *marks, parts)))
        for marks in combinations_with_replacement(range(parts + 1), layers - 1)
    ]


@dataclass(frozen=True, repr=False)
class AlphaGrid:
    """The result of solving at each α of a grid."""

    objective: Fusion  # with equal shares
    results: dict[Alpha, Result]
    seconds: float
    setup_seconds: float
    notes: tuple[str, ...] = ()

    @property
    def status(self) -> str:
        """`optimal` if every point's result is, or else `bounded`."""
        return "optimal" if all(r.status == "optimal" for r in self.results.values()) else "bounded"

    @property
    def best(self) -> Alpha:
        """The first α of greatest value."""
        return max(self.results, key=lambda alpha: self.results[alpha].value)

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd map --alpha grid --json` prints."""
        points = [
            {
                "alpha": [as_text(share) for share in alpha],
                **{key: value for key, value in result.to_dict().items() if key in POINT_KEYS},
            }
            for alpha, result in self.results.items()
        ]
        return {
            "status": self.status,
            "points": points,
            "best": [as_text(share) for share in self.best],
            "seconds": self.seconds,
            "setup_seconds": self.setup_seconds,
            "parameters": {**self.objective.parameters, "alpha": "grid"},
            "reading": dict(self.objective.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return (
            f"AlphaGrid({len(self.results)} points, {self.status}, best={','.join(map(as_text, self.best))})"
        )


def alpha_grid(
    objective: Fusion,
    alphas: Sequence[Alpha],
    progress: Callable[[str], None] | None,
    notes: Sequence[str],
    **options: Any,
) -> AlphaGrid:
    """Solve at each α. `options` are those of `solve_many`."""
    from exactcd.analysis.batches import solve_many

    clock = Deadline()
    report = (lambda state: progress(f"{objective.name.upper()}: {state}")) if progress else None
    results = solve_many([varied(objective, alpha=alpha) for alpha in alphas], progress=report, **options)
    by_alpha = dict(zip(alphas, results, strict=True))
    return AlphaGrid(objective, by_alpha, clock.seconds, clock.setup_seconds, tuple(notes))
