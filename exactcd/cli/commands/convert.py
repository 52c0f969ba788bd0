"""`exactcd convert`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import Network, with_options
from exactcd.cli.output import note, say
from exactcd.cli.reading import READING


@with_options(READING)
def convert(
    net: Network,
    output: Annotated[
        str, typer.Argument(metavar="OUT.json", help="The network file to write.", show_default=False)
    ],
    **options: Any,
) -> None:
    """Save a network as exactcd's own JSON, with the reading options applied."""
    network = exactcd.convert(net, output, **options)
    for text in network.reading["notes"]:
        note(text)
    say(f"{output}: {network!r}")
