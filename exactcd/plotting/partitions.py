"""A partition on its network: the layers side by side, or a strip of nodes by layers."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from exactcd.api.subjects import as_network
from exactcd.core.errors import InputError
from exactcd.core.memberships import labels_from
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels
from exactcd.objectives.base import Objective
from exactcd.plotting.style import (
    COLOURS,
    COLUMN_WIDTH,
    MARKERS,
    PAGE_WIDTH,
    ink_on,
    layer_title,
    new_axes,
    shown,
    styled,
)

MAX_NAMED_NODES = 40
MAX_STRESS_NODES = 500
"""Above this, a layout by distances is too slow, and each community becomes a disc."""

MAX_PANELS = 64
MAX_LEGEND_ENTRIES = 16

ByLayer = list[dict[int, int]]
"""Each layer's community numbers by node position. The largest community is 0."""


def _read(subject: Any, partition: Any) -> tuple[Multiplex, ByLayer]:
    network = subject.network if isinstance(subject, Objective) else as_network(subject)
    labels: Labels
    if hasattr(partition, "labels") and isinstance(getattr(partition, "items", None), tuple):
        items, labels = partition.items, partition.labels  # a result, or a face of a map
    else:
        items = subject.items if isinstance(subject, Objective) else network.nodes
        labels = labels_from(partition, network, items)
    rank = {label: place for place, (label, _) in enumerate(Counter(labels).most_common())}
    if set(items) == set(network.nodes):
        shared = {network.position[node]: rank[label] for node, label in zip(items, labels, strict=True)}
        return network, [shared] * len(network.layers)
    layers: dict[str, dict[int, int]] = {name: {} for name in network.layer_names}
    for item, label in zip(items, labels, strict=True):
        if not (isinstance(item, tuple) and item[0] in network.position and item[-1] in layers):
            raise InputError(f"the partition is of another network: it has {item!r}")
        layers[item[-1]][network.position[item[0]]] = rank[label]
    return network, list(layers.values())


def _look(community: int) -> dict[str, Any]:
    return {"color": COLOURS[community % len(COLOURS)], "marker": MARKERS[community % len(MARKERS)]}


@styled
def communities(
    subject: Any, partition: Any, *, ax: Any = None, positions: Mapping[Any, Any] | None = None
) -> Any:
    """Draw each layer in a panel of its own, with a colour and a shape for each community.

    `subject` is an objective or a network. `partition` is a result, a face of a map, or anything that the
    objective's `score` takes. `positions` gives each node's (x, y); all layers share one layout.
    """
    import numpy as np
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D

    network, by_layer = _read(subject, partition)
    count, size = len(network.layers), len(network.nodes)
    if count > MAX_PANELS:
        raise InputError(f"{count} layers are past the limit of {MAX_PANELS} panels; draw the strip instead")
    places = _layout(network, by_layer) if positions is None else _given(network, positions)
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    places /= 2.4 * np.abs(places).max() or 1
    columns = count if count <= 3 else max(3, math.ceil(math.sqrt(count)))
    rows = math.ceil(count / columns)
    width = COLUMN_WIDTH if count == 1 or (count == 2 and size <= 16) else PAGE_WIDTH
    ax = ax or new_axes(width, 1.12 * width * rows / columns + 0.35)
    diameter = min(11.0, max(1.2, (30 if size <= 20 else 22) * width / columns / math.sqrt(size)))
    for position, (layer, labels) in enumerate(zip(network.layers, by_layer, strict=True)):
        centre = np.array([position % columns, -1.12 * (position // columns)])
        spots = places + centre
        ax.fill(*(centre + 0.49 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])).T, color="0.965", lw=0)
        ax.text(centre[0], centre[1] + 0.505, layer_title(layer.name), ha="center", va="bottom")
        weights = layer.adjacency.pairs
        heaviest = max(map(abs, weights.values()), default=1) or 1
        edges = [(u, v, abs(w) / heaviest) for (u, v), w in weights.items() if u != v]
        lines = LineCollection(
            [spots[[u, v]] for u, v, _ in edges],
            colors=["0.35" if labels[u] == labels[v] else "0.72" for u, v, _ in edges],
            linewidths=[(0.4 + 0.6 * w) * min(1, max(0.45, diameter / 11)) for *_, w in edges],
        )
        ax.add_collection(lines)
        looks: dict[tuple[int, bool], list[int]] = {}
        for node, label in labels.items():
            looks.setdefault((label % (len(COLOURS) * len(MARKERS)), node in layer.active), []).append(node)
        for (label, active), nodes in looks.items():
            area, alpha = (diameter**2, 1) if active else (diameter**2 / 3, 0.35)
            area *= 1.6 if _look(label)["marker"] in "^v<>" else 1  # triangles look small
            ax.scatter(*spots[nodes].T, s=area, alpha=alpha, lw=0, zorder=2 + active, **_look(label))
        if diameter >= 9:
            for node in labels.keys() & layer.active:
                name = shown(network.nodes[node])
                inside = len(name) <= 2
                ink = ink_on(_look(labels[node])["color"]) if inside else "black"
                offset = {"xytext": (0, -0.5 if inside else diameter * 0.8), "textcoords": "offset points"}
                ax.annotate(
                    name, spots[node], ha="center", va="center", size=6, color=ink, zorder=4, **offset
                )
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(0.62 - 1.12 * rows, 0.6), aspect="equal")
    ax.set_axis_off()
    total = len({label for labels in by_layer for label in labels.values()})
    title = f"{total:,} communit{'y' if total == 1 else 'ies'}"
    if total > MAX_LEGEND_ENTRIES:
        ax.text(0.5, -0.01, title, ha="center", va="top", transform=ax.transAxes)
        return ax
    ax.legend(
        handles=[Line2D([], [], ls="", ms=5, label=str(k + 1), **_look(k)) for k in range(total)],
        title=title,
        ncols=16 if width == PAGE_WIDTH else 8,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=0,
        handletextpad=0,
        columnspacing=0.5,
    )
    return ax


def _given(network: Multiplex, positions: Mapping[Any, Any]) -> Any:
    import numpy as np

    if missing := [node for node in network.nodes if node not in positions]:
        raise InputError(f"positions has no place for node {missing[0]!r}")
    return np.array([positions[node] for node in network.nodes], float)


def _layout(network: Multiplex, by_layer: ByLayer) -> Any:
    """Place the nodes so that those which share communities lie close."""
    import networkx as nx
    import numpy as np
    from scipy.sparse.csgraph import shortest_path

    size = len(network.nodes)
    if size > MAX_STRESS_NODES:
        return _discs(size, by_layer)
    graph = nx.empty_graph(size)
    graph.add_edges_from(pair for layer in network.layers for pair in layer.edges)
    labels = np.array([[layer.get(node, -1) for node in range(size)] for layer in by_layer])
    apart = (labels[:, :, None] != labels[:, None, :]).mean(axis=0)
    steps = shortest_path(nx.to_scipy_sparse_array(graph, weight=None), unweighted=True)
    distances = np.minimum(steps, steps[np.isfinite(steps)].max() + 1) + apart
    places = nx.kamada_kawai_layout(graph, dist={u: dict(enumerate(row)) for u, row in enumerate(distances)})
    return np.array([places[node] for node in range(size)])


def _discs(size: int, by_layer: ByLayer) -> Any:
    import numpy as np

    home = {node: label for labels in reversed(by_layer) for node, label in labels.items()}
    members: dict[int, list[int]] = {}
    for node in range(size):
        members.setdefault(home.get(node, size), []).append(node)
    places, x, y, tallest = np.zeros((size, 2)), 0.0, 0.0, 0.0
    for nodes in sorted(members.values(), key=len, reverse=True):
        room = 2.3 * math.sqrt(len(nodes))
        if x and x + room > 2.5 * math.sqrt(size):
            x, y, tallest = 0.0, y - tallest, 0.0
        turns = np.arange(len(nodes))
        spiral = np.sqrt(turns) * np.exp(1j * math.pi * (3 - math.sqrt(5)) * turns)
        places[nodes] = np.column_stack([spiral.real + x + room / 2, spiral.imag + y - room / 2])
        x, tallest = x + room, max(tallest, room)
    return places


@styled
def strip(subject: Any, partition: Any, *, ax: Any = None) -> Any:
    """Draw a row for each node and a column for each layer, coloured and numbered by community.

    The arguments are those of `communities`. A cell is blank where a node has no copy in a layer.
    """
    import numpy as np
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgba_array
    from matplotlib.ticker import MaxNLocator

    network, by_layer = _read(subject, partition)
    size, count = len(network.nodes), len(by_layer)
    table = np.array([[labels.get(node, -1) for labels in by_layer] for node in range(size)])
    usual = [Counter(row[row >= 0].tolist() or [size]).most_common(1)[0][0] for row in table]
    order = sorted(range(size), key=lambda node: (usual[node], table[node].tolist()))
    table = table[order]
    height = min(4.6, 0.75 + 0.13 * size)
    ax = ax or new_axes(COLUMN_WIDTH, height)
    image = to_rgba_array(COLOURS)[table % len(COLOURS)]
    image[table < 0] = 0
    ax.imshow(image, aspect="auto", interpolation="none")
    borders = []
    for column in range(count if count <= MAX_PANELS else 0):
        top = -0.5
        for label, run in groupby(table[:, column].tolist()):
            rows = len(list(run))
            borders.append([(column - 0.5, top), (column + 0.5, top)])
            if label >= 0 and count <= 20 and rows / size * (height - 0.6) > 0.085:
                ink = ink_on(_look(label)["color"])
                ax.text(
                    column, top + rows / 2, label + 1, ha="center", va="center_baseline", size=6.5, color=ink
                )
            top += rows
        borders.append([(column + 0.5, -0.5), (column + 0.5, size - 0.5)])
    ax.add_collection(LineCollection(borders, colors="white", linewidths=0.5), autolim=False)
    ticks = [int(x) for x in MaxNLocator(16, integer=True).tick_values(0, count - 1) if x in range(count)]
    names = [shown(network.layer_names[tick]) for tick in sorted(set(ticks))]
    slant = {"rotation": 40, "ha": "right"} if max(map(len, names)) * len(names) > 45 else {}
    ax.set_xticks(sorted(set(ticks)), names, **slant)
    named = order if size <= MAX_NAMED_NODES else []
    ax.set_yticks(range(len(named)), [shown(network.nodes[node]) for node in named], size=6.5)
    ax.set(xlabel="Layer", ylabel="Node" if named else f"{size:,} nodes, by community")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
