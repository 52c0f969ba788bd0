"""Other libraries' graphs as layers."""

from collections.abc import Hashable, Mapping
from typing import Any

from exactcd.core.layer import Layer
from exactcd.core.numbers import rational


def layers_from(
    source: Any, *, weight: str | None = "weight"
) -> tuple[list[Hashable], list[Layer], dict[str, Any]]:
    """Return the nodes, the layers, and the choices made."""
    if not isinstance(source, Mapping):
        source = dict(enumerate(source if isinstance(source, list | tuple) else [source], 1))
    position: dict[Hashable, int] = {}
    for graph in source.values():
        for node in graph:
            position.setdefault(node, len(position))
    layers = [
        Layer.summing(
            str(name),
            (
                (position[u], position[v], rational(data.get(weight, 1), f"the weight of edge {u!r}-{v!r}"))
                for u, v, data in graph.edges(data=True)
            ),
            directed=graph.is_directed(),
        )
        for name, graph in source.items()
    ]
    return list(position), layers, {}
