"""A study's tables and figures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from exactcd.experiments.folder import Folder
from exactcd.plotting.alpha import FUSIONS, scattered, share_label
from exactcd.plotting.style import COLUMN_WIDTH, MARKERS, legend_above, line_style, new_axes, styled

if TYPE_CHECKING:
    from exactcd.experiments.study import Point, Study

    Panels = dict[str, Callable[[Point], Any]]
    """By label, what gives a point's height and the two ends of its band."""


def write_study(found: Study, folder: Folder, name: str) -> None:
    """Write the tables, and the figures that the study has data for."""
    rows, alphas = found.rows(), next(iter(found.points.values()))
    folder.table(name, rows)
    rankings = [
        {"alpha": row["alpha"], **{f"under_{judge}": found.ranking(alpha, judge) for judge in found.points}}
        for row, alpha in zip(rows, alphas, strict=False)
    ]
    folder.table(f"{name}-rankings", rankings)
    for kind, panels in _figures(found):
        if len(found.network.layers) == 2:
            folder.figure(f"{name}-{kind}", _curves, found, panels)
        elif kind != "rankings":
            for objective in found.points:
                folder.figure(f"{name}-{kind}-{objective}", _simplices, found, panels, objective)


def _figures(found: Study) -> Iterator[tuple[str, Panels]]:
    points = [point for by_alpha in found.points.values() for point in by_alpha.values()]
    label = "Best value" if any(point.result.gap for point in points) else "Optimum"
    yield "optima", {label: lambda point: (point.result.value, point.result.value, point.result.upper_bound)}
    if len(found.points) > 1:
        yield "rankings", {f"Partition's {judge.upper()} value": _scored(judge) for judge in found.points}
    if points[0].runs:
        yield "heuristics", {f"{name.title()}'s median shortfall": _short(name) for name in points[0].runs}
    if points[0].ari:
        yield "agreement", {"ARI": lambda point: _tied(point.ari), "NMI": lambda point: _tied(point.nmi)}


def _tied(pair: Any) -> Any:
    return pair[1], *pair


def _scored(judge: str) -> Callable[[Point], Any]:
    return lambda point: _tied(point.scores[judge])


def _short(heuristic: str) -> Callable[[Point], Any]:
    def read(point: Point) -> Any:
        runs, value = point.runs[heuristic], point.result.value
        return value - runs.median, float(value) - runs.high, float(value) - runs.low

    return read


@styled
def _curves(found: Study, panels: Panels) -> Any:
    """Draw a curve for each objective over the first layer's share."""
    axes = new_axes(COLUMN_WIDTH, 0.7 + 1.7 * len(panels), len(panels), sharex=True, squeeze=False)[:, 0]
    for ax, (label, read) in zip(axes, panels.items(), strict=True):
        for name, points in found.points.items():
            shares, look = [float(alpha[0]) for alpha in points], FUSIONS.index(name)
            heights, lows, highs = zip(*(map(float, read(point)) for point in points.values()), strict=True)
            style = line_style(look)
            ax.fill_between(shares, lows, highs, color=style["color"], alpha=0.2, lw=0)
            ax.plot(shares, heights, marker=MARKERS[look], ms=4.5 - look, label=name.upper(), **style)
        ax.set(xlabel=share_label(found.network), ylabel=label)
        ax.label_outer()
    legend_above(axes[0], list(axes[0].lines), 3)
    return axes


@styled
def _simplices(found: Study, panels: Panels, name: str) -> Any:
    """Draw one objective over three layers or more."""
    axes = new_axes(COLUMN_WIDTH, 2.9 * len(panels), len(panels), squeeze=False)[:, 0]
    points = found.points[name]
    doubtful = [alpha for alpha, point in points.items() if point.result.status != "optimal"]
    for ax, (label, read) in zip(axes, panels.items(), strict=True):
        values = {alpha: float(read(point)[0]) for alpha, point in points.items()}
        scattered(values, found.network, f"{name.upper()}: {label}", doubtful=doubtful, ax=ax)
    return axes
