"""`exactcd search`."""

import re
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any

import typer

import exactcd
from exactcd.cli.options import AsJson, Group, option, with_options
from exactcd.cli.output import note, say, say_fields, say_json, say_table, status_line
from exactcd.core.errors import InputError

CLASS: Group = {
    "nodes": option(
        int,
        "N",
        "Test every unweighted network of up to N nodes. Default 5, or 4 for a claim about more layers.",
    ),
    "layers": option(int, "L", "Default 2, or what a built-in claim needs."),
    "gamma": option(str, "A,B,...", "The resolutions to test. Default 1."),
    "alpha": Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...", help="The layers' shares; repeat it to test several. Default equal."),
    ],
    "omega": option(str, "A,B,...", "The coupling strengths to test. Default 1/10,1/3,1."),
    "coupling": option(str, "ordinal,categorical", "The couplings to test. Default ordinal."),
    "limit": option(int, "N", "Only sample the sizes that take the class past N networks. Default 20000000."),
    "samples": option(int, "N", "Then test N random networks. Default 10000 if any are called for."),
    "sample_nodes": option(int, "N", "Sample networks of up to N nodes. Default --nodes."),
    "max_weight": option(int, "W", "Sample weights from 1 to W. Default 5 with --samples, or else 1."),
    "seed": option(int, "N", "For the samples. Default 0."),
    "shrink_from": option(str, "NET", "Only simplify this network, on which the claim fails."),
    "replay": option(str, "NET", "Test only this network: a file, or toy:NAME."),
}

RUNNING: Group = {
    "time_limit": option(float, "SECONDS", "Stop, and say what was exhausted."),
    "workers": Annotated[
        int | None, typer.Option("--workers", "--threads", metavar="N", help="Default: every core.")
    ],
    "scheduler": option(str, "ADDRESS", "Run on this dask cluster."),
    "checkpoint": option(str, "FILE", "Keep finished work here, and resume from it."),
}


@with_options(CLASS, RUNNING)
def search(
    claim: Annotated[
        str | None,
        typer.Argument(
            metavar="CLAIM", help="A built-in name, or file.py:function. Without it, list the names."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Save the counterexample here. Default counterexample-CLAIM.json."),
    ] = None,
    plot: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the counterexample.")] = None,
    shrink: Annotated[bool, typer.Option(help="Simplify the counterexample until no step helps.")] = True,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find the smallest counterexample to a claim, or say what was exhausted."""
    from exactcd.counterexamples.claims import ClaimError

    if claim is None:
        return _say_claims(as_json)
    if plot:
        from exactcd import plotting

        plotting.require_destination(plot)
    if "alpha" in options:
        options["alpha"] = [shares.split(",") for shares in options["alpha"]]
    try:
        with status_line() as show:

            def progress(state: Any) -> None:
                if not state.done:
                    note(f"Testing up to {state.total:,} networks.")
                elif state.rate:
                    show(str(state))

            result = exactcd.search(claim, output=output, shrink=shrink, progress=progress, **options)
    except ClaimError as error:
        for line in str(error).split("\n"):
            note(line)
        raise typer.Exit(2) from None
    path = output or options.get("replay")
    if result.counterexample and not path:
        path = _saved_here(result.counterexample)
    if result.counterexample and plot:
        plotting.save(plotting.communities(*result.counterexample.pictured), plot)
    for text in result.notes:
        note(text)
    replay = result.counterexample.replay(path) if result.counterexample and path else None
    if as_json:
        return say_json({**result.to_dict(), "file": replay and path, "replay": replay})
    _say_result(result, replay)


def _saved_here(example: Any) -> str | None:
    """Save under a name that no other network has, and return it."""
    stem = "counterexample-" + re.sub(r"[^\w-]", "_", example.claim.rpartition(":")[2])
    paths = (f"{stem}{suffix}.json" for suffix in chain([""], (f"-{number}" for number in count(2))))
    path = next(path for path in paths if not Path(path).exists() or example.is_saved_at(path))
    try:
        example.save(path)
    except InputError as error:  # the result is still worth printing
        note(f"{error}; use --output")
        return None
    return path


def _say_claims(as_json: bool) -> None:
    from exactcd.counterexamples.built_in import CLAIMS

    if as_json:
        return say_json({"claims": [{"name": name, "statement": c.statement} for name, c in CLAIMS.items()]})
    say_table(["claim", "statement"], [(name, claim.statement) for name, claim in CLAIMS.items()])


def _say_result(result: Any, replay: str | None) -> None:
    from exactcd.counterexamples.verdicts import edge_lists

    rows = [
        ("verdict", result.verdict),
        ("checked", f"{result.checked:,}, of which {result.met:,} met the hypotheses"),
    ]
    rows.append(
        ("tested at", "; ".join(f"{name} {' '.join(values)}" for name, values in result.parameters.items()))
    )
    say_fields(rows)
    say(result.statement)
    if example := result.counterexample:
        network = example.network
        layers = zip((f"layer {name}" for name in network.layer_names), edge_lists(network), strict=True)
        rows = [
            ("nodes", str(len(network.nodes))),
            *layers,
            *(example.parameters | example.values).items(),
        ]
        rows += [("re-solved by", ", ".join(example.methods))] * bool(example.methods)
        say()
        say_fields(rows + [("replay", replay)] * bool(replay))
