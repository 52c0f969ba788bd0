"""Pictures over the layers' shares α."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactcd.analysis.maps import AlphaGrid, BestAlpha, ParameterMap
from exactcd.analysis.maps.families import varied
from exactcd.analysis.maps.grid import Alpha
from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.plotting.regions import fill_regions
from exactcd.plotting.style import (
    COLUMN_WIDTH,
    MARKERS,
    layer_title,
    legend_above,
    line_style,
    new_axes,
    styled,
)

FUSIONS = ("ef", "sf", "lf")
HEIGHT = math.sqrt(3) / 2
SAMPLES = 40

_TERMS = {
    "ef": {"delta": "Δ at EF's optimum"},
    "sf": {"delta": "Δ at SF's"},
    "lf": {"theta": "Θ at LF's", "delta_transient": "Δ′ at LF's"},
}


def share_label(network: Multiplex) -> str:
    """Return the name of the axis of a two-layer α."""
    return f"Share a of {layer_title(network.layer_names[0])}"


@styled
def profiles(maps: ParameterMap | Iterable[ParameterMap], *, ax: Sequence[Any] | None = None) -> Any:
    """Draw two-layer α maps of EF, SF and LF: their optima above, and the terms Δ, Θ and Δ′ below.

    `ax` is a pair of axes. Dots mark breakpoints, and a part that is not confirmed is pale.
    """
    import numpy as np

    maps = [maps] if isinstance(maps, ParameterMap) else list(maps)
    if not maps or any(getattr(found, "axes", None) != ("alpha1",) for found in maps):
        raise InputError("this picture needs maps over the alpha of two layers")
    above, below = new_axes(COLUMN_WIDTH, 3.9, 2, sharex=True, height_ratios=(3, 2)) if ax is None else ax
    optima, terms = {}, {}
    for found in maps:
        name = found.objective.name
        look = line_style(FUSIONS.index(name))
        nodes = [Fraction(k, 2) for k in range(3)]
        objectives = [varied(found.objective, alpha=(a, 1 - a)) for a in nodes]
        for region in found.regions:
            span = np.linspace(float(region.start), float(region.end), SAMPLES)
            strength = 1 if region.confirmed else 0.3
            values = np.polyval([float(c) for c in reversed(region.coefficients)], span)
            (optima[name],) = above.plot(span, values, label=name.upper(), alpha=strength, **look)
            if region is not found.regions[0]:
                above.plot(span[0], values[0], MARKERS[FUSIONS.index(name)], ms=3, color=look["color"])
            parts = [objective.terms_at(region.labels) for objective in objectives]
            for extra, (term, label) in enumerate(_TERMS[name].items()):
                if getattr(parts[1], term) is None:
                    continue
                # Each term is at most quadratic in a, so three values fix it.
                curve = np.polyfit(np.array(nodes, float), [float(getattr(part, term)) for part in parts], 2)
                style = line_style(FUSIONS.index(name) + extra)
                (terms[label],) = below.plot(
                    span, np.polyval(curve, span), label=label, alpha=strength, **style
                )
    above.set(ylabel="Optimum Q*" if all(found.complete for found in maps) else "Best Q (pale: unconfirmed)")
    limits = [float(end) for found in maps for end in found.ranges[0]]
    below.set(xlabel=share_label(maps[0].objective.network), ylabel="Term", xlim=(min(limits), max(limits)))
    legend_above(above, list(optima.values()), 3)
    legend_above(below, list(terms.values()), 2)
    return above, below


def _on_page(first: Any, second: Any) -> tuple[float, float]:
    """The first layer is at the top, the second at the left and the third at the right."""
    return 1 - float(second) - float(first) / 2, HEIGHT * float(first)


def _frame(ax: Any, network: Multiplex) -> None:
    corners = [_on_page(1, 0), _on_page(0, 1), _on_page(0, 0)]
    ax.fill(*zip(*corners, strict=True), fill=False, lw=0.6, zorder=1.5)
    names = [f"α of {layer_title(name)}" for name in network.layer_names]
    sides = [
        (lambda t: _on_page(t, 0), 0, -60, (0.19, 0.11)),
        (lambda t: _on_page(1 - t, t), 120, 60, (-0.18, 0.11)),
        (lambda t: _on_page(0, 1 - t), 240, 0, (0, -0.19)),
    ]
    for name, (place, angle, slant, (dx, dy)) in zip(names, sides, strict=True):
        # A tick continues the line on which that layer's share is constant.
        step_x, step_y = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        for share in (0.2, 0.4, 0.6, 0.8):
            x, y = place(share)
            ax.plot([x, x + 0.045 * step_x], [y, y + 0.045 * step_y], color="black", lw=0.5, zorder=0.5)
            ax.text(x + 0.098 * step_x, y + 0.098 * step_y, share, ha="center", va="center", size=6.5)
        x, y = place(0.5)
        ax.text(x + dx, y + dy, name, rotation=slant, ha="center", va="center")
    ax.set(xlim=(-0.07, 1.07), ylim=(-0.24, HEIGHT + 0.07), aspect="equal")
    ax.set_axis_off()


@styled
def ternary(found: ParameterMap | AlphaGrid | BestAlpha, *, ax: Any = None) -> Any:
    """Draw the simplex of three layers: the regions of a map, or the values of a grid or a best α."""
    if len(found.objective.network.layers) != 3 or getattr(found, "axes", ("alpha2",))[-1] != "alpha2":
        raise InputError("this picture needs a map over the alpha of three layers")
    if not isinstance(found, ParameterMap):
        return over_alpha(found, ax=ax)
    ax = ax or new_axes(COLUMN_WIDTH, 2.9)
    outlines = [[_on_page(*corner) for corner in region.corners] for region in found.regions]
    legend_above(ax, fill_regions(ax, found, outlines), 2)
    _frame(ax, found.objective.network)
    return ax


def over_alpha(found: AlphaGrid | BestAlpha, *, ax: Any = None) -> Any:
    """Draw the values at the points that were solved, for any number of layers."""
    results = found.results if isinstance(found, AlphaGrid) else found.samples
    values = {alpha: float(result.value) for alpha, result in results.items()}
    if isinstance(found, BestAlpha):
        values[found.alpha] = float(found.value)
    doubtful = [alpha for alpha, result in results.items() if result.status != "optimal"]
    label = f"{found.objective.name.upper()} {'value' if doubtful else 'optimum'}"
    return scattered(values, found.objective.network, label, doubtful=doubtful, ax=ax)


@styled
def scattered(
    values: Mapping[Alpha, float],
    network: Multiplex,
    label: str,
    *,
    doubtful: Sequence[Alpha] = (),
    ax: Any = None,
) -> Any:
    """Draw a quantity at some α, with a star at its greatest and a cross where it is not proved.

    Three layers give a triangle. Otherwise a curve for each layer shows the greatest value at each share.
    """
    from matplotlib.ticker import MaxNLocator

    ax = ax or new_axes(COLUMN_WIDTH, 2.9)
    best = max(values, key=values.__getitem__)
    entries: list[Any] = []
    if len(best) == 3:
        spots = {alpha: _on_page(*alpha[:2]) for alpha in values}
        xs, ys = zip(*spots.values(), strict=True)
        low, high = min(values.values()), max(values.values())
        levels = MaxNLocator(14).tick_values(low, high if high > low else low + 1e-3)
        cells = ax.tricontourf(xs, ys, list(values.values()), levels=levels, cmap="viridis")
        ax.scatter(xs, ys, s=min(3, 300 / len(xs)), color="white", lw=0)
        ax.figure.colorbar(cells, ax=ax, label=label, fraction=0.05, pad=0.03, shrink=0.8)
        _frame(ax, network)
    else:
        spots = {alpha: (float(alpha[0]), value) for alpha, value in values.items()}
        for layer, name in enumerate(network.layer_names if len(best) > 2 else network.layer_names[:1]):
            tops = {
                alpha[layer]: value for alpha, value in sorted(values.items(), key=lambda entry: entry[1])
            }
            look = {"marker": MARKERS[layer % len(MARKERS)], "ms": 2.5, "lw": 0.8, **line_style(layer)}
            entries += ax.plot(
                *zip(*sorted(tops.items()), strict=True), label=f"α of {layer_title(name)}", **look
            )
        entries = entries if len(best) > 2 else []
        ax.set(xlabel="Share of the layer" if entries else share_label(network), ylabel=label)
    if doubtful:
        crosses = zip(*map(spots.__getitem__, doubtful), strict=True)
        entries += ax.plot(*crosses, "x", ms=3, mew=0.7, color="#D55E00", label="not proved")
    at = f" at ({', '.join(f'{float(share):.3g}' for share in best)})" if len(best) <= 3 else ""
    star = {"ms": 9, "mfc": "white", "mec": "black", "mew": 0.7, "clip_on": False, "zorder": 4}
    entries += ax.plot(*spots[best], "*", label=f"greatest: {values[best]:.4g}{at}", **star)
    legend_above(ax, entries, 1 if len(best) == 3 else 2)
    return ax
