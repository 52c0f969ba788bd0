"""Maps over γ and ω."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps import AlphaGrid, BestAlpha, ParameterMap
from exactcd.core.errors import InputError
from exactcd.core.numbers import as_text
from exactcd.objectives.multilayer import Multilayer
from exactcd.plotting.alpha import over_alpha, share_label, ternary
from exactcd.plotting.regions import Outline, area, fill_regions, hatching, size_of
from exactcd.plotting.style import COLOURS, COLUMN_WIDTH, DASHES, legend_above, new_axes, styled
from exactcd.theory.bounds import find_mergers

AXIS_LABELS = {"gamma": "Resolution γ", "omega": "Coupling ω"}
MERGER_COLOURS = ("#D55E00", "black", "#882255", "#332288")
"""One for each merger that the legend names: dark, to stand out from the regions."""

Line = tuple[Fraction, Fraction]


def picture(found: ParameterMap | AlphaGrid | BestAlpha, *, ax: Any = None) -> Any:
    """Draw whatever `exactcd.map` returned, in the way that suits it."""
    if not isinstance(found, ParameterMap):
        return over_alpha(found, ax=ax)
    if len(found.axes) == 1:
        return profile(found, ax=ax)
    return plane(found, ax=ax) if found.axes == ("gamma", "omega") else ternary(found, ax=ax)


def _limits(found: ParameterMap) -> list[tuple[float, float]]:
    """Return each axis's ends. An endless one is drawn to a little past its last corner."""
    limits = []
    for axis, (low, high) in enumerate(found.ranges):
        last = max(float(corner.corners[0][axis]) for corner in found.corners)
        limits.append(
            (float(low), float(high) if high != math.inf else last + ((last - float(low)) / 4 or 1))
        )
    return limits


@styled
def plane(found: ParameterMap, *, ax: Any = None, mergers: bool = True) -> Any:
    """Draw a (γ, ω) map, and the line ω = aγ + b of each merger that a region's partition shows.

    The legend names the mergers that cover the most area. Any others are thin, and span only their regions.
    """
    if getattr(found, "axes", None) != ("gamma", "omega"):
        raise InputError("this picture needs a map over both gamma and omega")
    ax = ax or new_axes(COLUMN_WIDTH, 3.2)
    across, up = _limits(found)
    outlines = [
        [(min(float(x), across[1]), min(float(y), up[1])) for x, y in region.corners]
        for region in found.regions
    ]
    entries = fill_regions(ax, found, outlines)
    lines = _draw_mergers(ax, found, outlines, across) if mergers else []
    ax.set(xlim=across, ylim=up, xlabel=AXIS_LABELS["gamma"], ylabel=AXIS_LABELS["omega"])
    legend_above(ax, [*lines, *entries], 2, "Mergers' bounds" if lines else None)
    return ax


def _draw_mergers(
    ax: Any, found: ParameterMap, outlines: Sequence[Outline], across: tuple[float, float]
) -> list[Any]:
    objective = found.objective
    assert isinstance(objective, Multilayer)
    areas: dict[Line, float] = {}
    spans: dict[Line, list[float]] = {}
    for region, outline in zip(found.regions, outlines, strict=True):
        for line in {
            (m.slope, m.intercept) for m in find_mergers(objective, objective.by_layer(region.labels))
        }:
            areas[line] = areas.get(line, 0) + area(outline)
            spans.setdefault(line, []).extend(x for x, _ in outline)
    entries = []
    for rank, line in enumerate(sorted(areas, key=lambda line: (-areas[line], line))):
        if rank < len(MERGER_COLOURS):
            ends = across
            look = {
                "color": MERGER_COLOURS[rank],
                "ls": DASHES[rank],
                "label": _equation(*line),
                "zorder": 2.5,
            }
        else:
            ends = min(spans[line]), max(spans[line])
            look = {"color": MERGER_COLOURS[0], "lw": 0.35, "alpha": 0.6, "label": "others"}
        entries += ax.plot(ends, [float(line[0]) * x + float(line[1]) for x in ends], **look)
    return entries[: len(MERGER_COLOURS) + 1]


def _equation(slope: Fraction, intercept: Fraction) -> str:
    def short(number: Fraction) -> str:
        return text if len(text := as_text(number)) <= 5 else f"{float(number):.3g}"

    rise = "γ" if slope == 1 else f"({short(slope)})γ" if "/" in short(slope) else f"{short(slope)}γ"
    if not slope:
        return f"ω = {short(intercept)}"
    return f"ω = {rise}" + (f" {'−' if intercept < 0 else '+'} {short(abs(intercept))}" if intercept else "")


@styled
def profile(found: ParameterMap, *, ax: Any = None) -> Any:
    """Draw a map in one dimension: the optimum, its breakpoints, and the number of communities."""
    import numpy as np
    from matplotlib.ticker import MaxNLocator

    if len(getattr(found, "axes", ())) != 1:
        raise InputError("this picture needs a map over one parameter")
    ax = ax or new_axes(COLUMN_WIDTH, 2.5)
    (limits,) = _limits(found)
    hatches, entries = hatching(found)
    xs: list[float] = []
    values, counts, bends = [], [], []
    for position, (region, hatch) in enumerate(zip(found.regions, hatches, strict=True)):
        span = np.linspace(float(region.start), min(float(region.end), limits[1]), 40)
        ax.axvspan(span[0], span[-1], fc=("white", "0.94")[position % 2], ec="0.75", lw=0, hatch=hatch)
        bends.append(len(xs))
        xs += span.tolist()
        values += np.polyval([float(c) for c in reversed(region.coefficients)], span).tolist()
        counts += [size_of(region)] * len(span)
    name = "optimum" if found.complete else "best value"
    size = 3 if len(bends) < 25 else 1.8
    curve = ax.plot(xs, values, color=COLOURS[0], marker="o", ms=size, markevery=bends[1:], label=name)
    twin = ax.twinx()
    steps = twin.plot(xs, counts, color=COLOURS[5], ls=DASHES[1], lw=1, label="communities")
    twin.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    twin.set_ylabel("Communities")
    label = AXIS_LABELS.get(found.axes[0]) or share_label(found.objective.network)
    ax.set(xlim=limits, xlabel=label, ylabel="Modularity Q")
    legend_above(ax, [*curve, *steps, *entries], 2)
    return ax
