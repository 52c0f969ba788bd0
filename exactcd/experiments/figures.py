"""A study's tables and figures."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from exactcd.experiments.folder import Folder
from exactcd.plotting.alpha import FUSIONS, scattered, share_label
from exactcd.plotting.style import (
    COLUMN_WIDTH,
    MARKERS,
    PAGE_WIDTH,
    legend_above,
    line_style,
    new_axes,
    styled,
)

if TYPE_CHECKING:
    from exactcd.experiments.study import Point, Study


def write_study(found: Study, folder: Folder, name: str) -> None:
    """Write the tables, and the figures that the study has data for."""
    rows, first = found.rows(), next(iter(found.points.values()))
    folder.table(name, rows)
    rankings = [
        {"alpha": row["alpha"], **{f"under_{judge}": found.ranking(alpha, judge) for judge in found.points}}
        for row, alpha in zip(rows, first, strict=False)
    ]
    folder.table(f"{name}-rankings", rankings)
    example = _example(found)
    folder.figure(f"{name}-optima", _optima, found)
    if len(found.network.layers) == 2 and len(found.points) > 1:
        folder.figure(f"{name}-rankings", _rankings, found)
    if example.runs:
        folder.figure(f"{name}-heuristics", _shortfalls, found)
    if example.ari:
        folder.figure(f"{name}-agreement", _agreement, found)


def _example(found: Study) -> Point:
    return next(point for points in found.points.values() for point in points.values())


def _band(ax: Any, points: dict[Any, Point], read: Callable[[Point], Any], label: str, look: int) -> Any:
    """Draw a curve over a, where `read` gives a point's height and the two ends of its band."""
    shares = [float(alpha[0]) for alpha in points]
    heights, lows, highs = zip(*(map(float, read(point)) for point in points.values()), strict=True)
    style = line_style(look)
    ax.fill_between(shares, lows, highs, color=style["color"], alpha=0.2, lw=0)
    return ax.plot(shares, heights, marker=MARKERS[look], ms=4.5 - look, label=label, **style)[0]


def _curves(ax: Any, found: Study, read: Callable[[Point], Any], label: str) -> list[Any]:
    ax.set(xlabel=share_label(found.network), ylabel=label)
    return [
        _band(ax, points, read, name.upper(), FUSIONS.index(name)) for name, points in found.points.items()
    ]


def _panels(found: Study, quantities: dict[str, Callable[[Point], Any]]) -> Any:
    """Draw a column for each objective and a row for each quantity, for three layers or more."""
    rows, columns = len(quantities), len(found.points)
    grid = new_axes(max(COLUMN_WIDTH, PAGE_WIDTH * columns / 3), 2.1 * rows, rows, columns, squeeze=False)
    for row, (label, read) in zip(grid, quantities.items(), strict=True):
        for ax, (name, points) in zip(row, found.points.items(), strict=True):
            values = {alpha: float(read(point)[0]) for alpha, point in points.items()}
            doubtful = [alpha for alpha, point in points.items() if point.result.status != "optimal"]
            scattered(values, found.network, f"{name.upper()}: {label}", doubtful=doubtful, ax=ax)
    return grid[0]


@styled
def _optima(found: Study) -> Any:
    def read(point: Point) -> Any:
        return point.result.value, point.result.value, point.result.upper_bound

    if len(found.network.layers) > 2:
        return _panels(found, {"best value": read})
    ax = new_axes(COLUMN_WIDTH, 2.5)
    legend_above(
        ax, _curves(ax, found, read, "Best value (band: up to the bound)" if _open(found) else "Optimum"), 3
    )
    return ax


def _open(found: Study) -> bool:
    return any(point.result.gap for points in found.points.values() for point in points.values())


def _tied(pair: Any) -> Any:
    return pair[1], *pair


@styled
def _rankings(found: Study) -> Any:
    axes = new_axes(PAGE_WIDTH, 2.3, 1, len(found.points))
    for ax, judge in zip(axes, found.points, strict=True):

        def read(point: Point, judge: str = judge) -> Any:
            return _tied(point.scores[judge])

        curves = _curves(ax, found, read, f"{judge.upper()} value")
    for curve in curves:
        curve.set_label(f"{curve.get_label()}'s partition")
    axes[0].figure.legend(handles=curves, loc="outside upper center", ncols=3)
    return axes


@styled
def _shortfalls(found: Study) -> Any:
    def below(heuristic: str) -> Callable[[Point], Any]:
        def read(point: Point) -> Any:
            runs, value = point.runs[heuristic], point.result.value
            return value - runs.median, float(value) - runs.high, float(value) - runs.low

        return read

    quantities = {f"{name.title()}'s median shortfall": below(name) for name in _example(found).runs}
    return (_panels if len(found.network.layers) > 2 else _stacked)(found, quantities)


@styled
def _agreement(found: Study) -> Any:
    quantities = {"ARI": lambda point: _tied(point.ari), "NMI": lambda point: _tied(point.nmi)}
    return (_panels if len(found.network.layers) > 2 else _stacked)(found, quantities)


def _stacked(found: Study, quantities: dict[str, Callable[[Point], Any]]) -> Any:
    rows = len(quantities)
    axes = new_axes(COLUMN_WIDTH, 0.5 + 1.7 * rows, rows, sharex=True, squeeze=False)[:, 0]
    curves = [
        _curves(ax, found, read, label) for ax, (label, read) in zip(axes, quantities.items(), strict=True)
    ]
    for ax in axes:
        ax.label_outer()
    legend_above(axes[0], curves[0], 3)
    return axes
