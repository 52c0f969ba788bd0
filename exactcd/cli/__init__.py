"""The command line."""

import gc
import pkgutil
import sys
import time
from importlib import import_module

from exactcd.core.errors import InputError

STARTED = time.perf_counter()


def main() -> None:
    """Run a command. Bad input ends with one message and exit status 2."""
    gc.set_threshold(200_000)  # imports make no garbage, and collecting during them is a fifth of start-up
    import typer

    from exactcd.cli import commands
    from exactcd.cli.output import note

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback(help="Modularity on multiplex networks, solved to proven optimality.")(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Loading only the command that was asked for keeps small jobs quick.
    for name in [name for name in names if [name] == sys.argv[1:2]] or names:
        app.command(name)(getattr(import_module(f"exactcd.cli.commands.{name}"), name))
    try:
        app(prog_name="exactcd")
    except InputError as error:
        note(f"error: {error}")
        sys.exit(2)
    finally:
        gc.freeze()  # nor is a last collection worth its time
