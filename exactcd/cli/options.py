"""Arguments and groups of options that several commands share."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

Group = dict[str, Any]
Command = Callable[..., None]

Network = Annotated[
    str, typer.Argument(metavar="NET", help="A network file, or toy:NAME.", show_default=False)
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with rationals as strings.")]


def option(kind: type, metavar: str, help: str) -> Any:
    """Return the annotation of an option whose default is left to the Python function."""
    return Annotated[kind | None, typer.Option(metavar=metavar, help=help, show_default=False)]


OBJECTIVE: Group = {
    "objective": option(
        str, "ef|sf|lf|multilayer|pairs", "Default ef, which on one layer is ordinary modularity."
    ),
    "alpha": option(str, "A,B,...", "The layers' shares, such as 2/5,2/5,1/5. Default equal."),
    "gamma": option(str, "NUMBER", "The resolution, or one for each layer. Default 1."),
    "omega": option(str, "NUMBER", "The coupling strength, for multilayer."),
    "coupling": option(str, "ordinal|categorical|given", "Which layers are coupled, for multilayer."),
    "presence": option(str, "all|active", "Which nodes have a copy in a layer, for multilayer. Default all."),
    "null": option(str, "configuration|potts|FILE", "The null model. Default configuration."),
    "transient": option(str, "FILE", "For lf: a node,layer,community table. Default: each layer's optimum."),
    "rule": option(str, "absorbing|cluster", "How lf builds its transient layers. Default absorbing."),
}

SOLVER: Group = {
    "method": option(str, "auto|enumerate|subsets|ilp|columns|cuts", "Default auto."),
    "time_limit": option(float, "SECONDS", "Stop with the best partition and an exact bound."),
    "threads": option(int, "N", "Default: every core."),
    "seed": option(int, "N", "For the heuristics. Default 0."),
}


def with_options(*groups: Group) -> Callable[[Command], Command]:
    """Add groups of options to a command. Those that the user sets reach it through its `**options`."""
    shared = {name: annotation for group in groups for name, annotation in group.items()}

    def extend(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = {name: annotation for name, annotation in shared.items() if name not in {p.name for p in own}}
        parameters = own + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in added.items()
        ]

        def extended(**given: Any) -> None:
            command(
                **{name: value for name, value in given.items() if name not in added or value is not None}
            )

        extended.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        extended.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        extended.__doc__ = command.__doc__
        return extended

    return extend
