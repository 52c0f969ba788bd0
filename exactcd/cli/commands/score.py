"""`exactcd score`."""

from fractions import Fraction
from typing import Annotated, Any

import typer

import exactcd
from exactcd.api.subjects import as_objective
from exactcd.cli.options import OBJECTIVE, AsJson, Network, with_options
from exactcd.cli.output import note, say_fields, say_json
from exactcd.cli.reading import READING
from exactcd.core.numbers import with_decimal


@with_options(OBJECTIVE, READING)
def score(
    net: Network,
    partition: Annotated[
        str, typer.Option(metavar="FILE", help="A node,community or node,layer,community table.")
    ],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Give the exact value of a partition, with its terms."""
    objective = as_objective(net, **options)
    terms = exactcd.score(objective, partition)
    for text in objective.notes:
        note(text)
    if as_json:
        return say_json({**terms.to_dict(), "parameters": objective.parameters})
    fields = [(name, x) for name, x in vars(terms).items() if isinstance(x, Fraction | int)]
    fields += [(f"layer {name}", value) for name, value in terms.layers.items()]
    say_fields((name, with_decimal(value)) for name, value in fields)
