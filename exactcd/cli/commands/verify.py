"""`exactcd verify`."""

from typing import Annotated

import typer

import exactcd
from exactcd.cli.options import AsJson
from exactcd.cli.output import say, say_json


def verify(
    certificate: Annotated[
        str, typer.Argument(metavar="CERTIFICATE", help="A file written with --certificate.")
    ],
    as_json: AsJson = False,
) -> None:
    """Check a certificate, and print what it proves. Exit status 1 means that it was rejected."""
    verification = exactcd.verify(certificate)
    if as_json:
        say_json(verification.to_dict())
    else:
        for line in verification.lines:
            say(line)
    if not verification.valid:
        raise typer.Exit(1)
