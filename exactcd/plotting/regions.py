"""Filling and numbering the regions of a map in two dimensions."""

from collections.abc import Sequence
from typing import Any

from exactcd.analysis.maps import Face, ParameterMap
from exactcd.core.partition import community_count
from exactcd.plotting.style import ink_on

Outline = Sequence[tuple[float, float]]

MIN_NUMBERED_WIDTH = 0.035
"""How wide a region must be to hold its number, as a share of the picture."""


def hatching(found: ParameterMap) -> tuple[list[str | None], list[Any]]:
    """Return each region's hatching, and the legend's entries for the kinds that occur."""
    from matplotlib.patches import Patch

    missed = set(found.heuristic.missed if found.heuristic else ())
    hatches = [
        "xxxx" if not region.confirmed else "////" if position in missed else None
        for position, region in enumerate(found.regions)
    ]
    names = {"xxxx": "not confirmed", "////": "missed by the heuristic"}
    return hatches, [
        Patch(fc="white", ec="0.2", lw=0.5, hatch=h, label=names[h]) for h in names if h in hatches
    ]


def area(outline: Outline) -> float:
    """Return a polygon's area."""
    sides = zip(outline, [*outline[1:], outline[0]], strict=True)
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides)) / 2


def fill_regions(ax: Any, found: ParameterMap, outlines: Sequence[Outline]) -> list[Any]:
    """Shade each region by its number of communities, and number it as the table does.

    Returns entries for the legend.
    """
    import numpy as np
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import BoundaryNorm, ListedColormap
    from matplotlib.ticker import MaxNLocator

    counts = [size_of(region) for region in found.regions]
    levels = np.arange(min(counts), max(counts) + 2) - 0.5
    # The pale part of the scale leaves lines and numbers legible, also in grey.
    shades = ListedColormap(
        colormaps["YlGnBu"](np.linspace(0.04, min(0.52, len(levels) / 11), len(levels) - 1))
    )
    scale: Any = ScalarMappable(BoundaryNorm(levels, shades.N), shades)
    extent = np.ptp(np.concatenate(outlines), axis=0)
    hatches, entries = hatching(found)
    for number, (outline, count, hatch) in enumerate(zip(outlines, counts, hatches, strict=True), 1):
        corners, colour = np.array(outline), scale.to_rgba(count)
        ax.fill(*corners.T, fc=colour, ec="0.25", lw=0.35, hatch=hatch)
        scaled = corners / extent
        sides = np.linalg.norm(scaled - np.roll(scaled, 1, axis=0), axis=1)
        if 2 * area(scaled.tolist()) > MIN_NUMBERED_WIDTH * sides.sum() / 2 * (1 + (number > 99) / 2):
            middle = np.average((corners + np.roll(corners, 1, axis=0)) / 2, axis=0, weights=sides)
            box = hatch and {"fc": colour, "lw": 0, "pad": 0.5}
            ax.text(
                *middle, number, ha="center", va="center_baseline", size=6.5, color=ink_on(colour), bbox=box
            )
    ticks = MaxNLocator(7, integer=True, min_n_ticks=1)
    bar = ax.figure.colorbar(
        scale, ax=ax, label="Communities", ticks=ticks, fraction=0.05, pad=0.03, shrink=0.85
    )
    bar.minorticks_off()
    return entries


def size_of(face: Face) -> int:
    """Return the number of communities of a face's partition."""
    return community_count(face.labels)
