"""`exactcd attributes`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import Group, Network, option, with_options
from exactcd.cli.output import note, say
from exactcd.cli.reading import READING

SIMILARITY: Group = {
    "similarity": option(str, "matching|neighbours", "Default matching: the share of equal attributes."),
    "neighbours": option(int, "K", "Join each node to its K nearest; this implies --similarity neighbours."),
    "metric": option(str, "cosine|matching|euclidean", "What nearest means. Default cosine."),
    "pairs": option(str, "all|edges", "Whether matching joins all pairs (default), or those with an edge."),
    "use": option(str, "A,B,...", "The attributes to compare. Default all."),
    "name": option(str, "NAME", "The new layer's name. Default attributes."),
}


@with_options(SIMILARITY, READING)
def attributes(
    net: Network,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="A row for each node, with a `node` column.")],
    output: Annotated[str, typer.Option(metavar="OUT.json", help="The network file to write.")],
    **options: Any,
) -> None:
    """Add a layer that joins nodes with similar attributes."""
    network = exactcd.attributes(net, table, output=output, **options)
    for text in network.reading["notes"]:
        note(text)
    say(f"{output}: {network!r}")
