"""`exactcd inspect`."""

from typing import Any

import exactcd
from exactcd.cli.options import AsJson, Network, with_options
from exactcd.cli.output import say, say_fields, say_json, say_table
from exactcd.cli.reading import READING
from exactcd.core.numbers import with_decimal

_DIRECTIONS = {
    "collapsed": "undirected (listed both ways)",
    "sum": "undirected (arcs summed)",
    "max": "undirected (larger arc)",
}
_SHOWN_BY_LAYER = ("layers", "direction", "weight", "notes")
_HEADER = (
    "layer",
    "active nodes",
    "edges",
    "total weight",
    "loops",
    "negative",
    "direction",
    "weights",
    "fingerprint",
)


@with_options(READING)
def inspect(net: Network, as_json: AsJson = False, **options: Any) -> None:
    """Say what a network holds, and how it was read."""
    found = exactcd.inspect(net, **options)
    if as_json:
        return say_json(found.to_dict())
    reading = found.reading
    say_fields(
        [
            (
                "nodes",
                f"{found.nodes}" + f" ({found.isolated_nodes} without edges)" * bool(found.isolated_nodes),
            ),
            ("layers", len(found.layers)),
            *([("couplings", found.couplings)] if found.couplings else []),
            *(
                (name.replace("_", " "), _text(x))
                for name, x in reading.items()
                if x and name not in _SHOWN_BY_LAYER
            ),
        ]
    )
    say()
    say_table(
        _HEADER,
        [
            (
                *(layer.name, layer.active_nodes, layer.edges, with_decimal(layer.total_weight), layer.loops),
                layer.negative_edges,
                _DIRECTIONS.get(direction := reading["direction"][layer.name], direction),
                reading["weight"][layer.name] or "all 1",
                layer.fingerprint,
            )
            for layer in found.layers
        ],
    )
    for text in ("", *reading["notes"]) if reading["notes"] else ():
        say(text)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_text(part)}" for name, part in value.items() if part)
    if isinstance(value, list):
        return ("; " if isinstance(value[0], dict) else ",").join(map(_text, value))
    return str(value)
