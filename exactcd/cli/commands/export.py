"""`exactcd export`."""

from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import OBJECTIVE, AsJson, Network, with_options
from exactcd.cli.output import say, say_json
from exactcd.cli.reading import READING
from exactcd.core.numbers import as_text


@with_options(OBJECTIVE, READING)
def export(
    net: Network,
    output: Annotated[str, typer.Option(metavar="FILE", help="A file that ends in .lp or .mps.")],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Write the textbook integer programme for another solver."""
    constant, factor = map(as_text, exactcd.export(net, output, **options))
    if as_json:
        return say_json({"constant": constant, "factor": factor})
    say(f"Wrote {output}. The optimum is {constant} - {factor} * (the programme's minimum).")
