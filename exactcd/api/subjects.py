"""From what a command is given, a file or a network plus options, to an objective."""

import os
from typing import Any

from exactcd.api.late_fusion import LateFusion
from exactcd.core.errors import InputError, require_choice
from exactcd.core.multiplex import Multiplex, as_multiplex
from exactcd.io import READING_OPTIONS, read
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion, SimultaneousFusion
from exactcd.objectives.multilayer import Multilayer
from exactcd.objectives.null_models import NULL_MODELS
from exactcd.objectives.pairs import PairWeights

OBJECTIVES: dict[str, tuple[type[Objective], tuple[str, ...]]] = {
    "ef": (EarlyFusion, ("alpha", "gamma", "null")),
    "sf": (SimultaneousFusion, ("alpha", "gamma", "null")),
    "lf": (LateFusion, ("alpha", "gamma", "transient", "rule")),
    "multilayer": (Multilayer, ("omega", "coupling", "gamma", "presence", "null")),
    "pairs": (PairWeights, ()),
}
"""Each objective's class, and the options that it takes."""

OBJECTIVE_OPTIONS = {"objective"}.union(*(options for _, options in OBJECTIVES.values()))


def as_network(source: Any, **reading: Any) -> Multiplex:
    """Return the network that `source` is or names: a path, `toy:NAME`, a multiplex, or graphs."""
    reading = {name: value for name, value in reading.items() if value is not None}
    if unknown := [name for name in reading if name not in READING_OPTIONS]:
        raise InputError(f"unknown option {unknown[0]!r}")
    if isinstance(source, str | os.PathLike):
        return read(source, **reading)
    reading.pop("signed", None)  # in memory it is the objective that refuses negative weights
    layers = reading.pop("layers", None)
    if isinstance(source, Multiplex) and reading:
        raise InputError(f"{', '.join(reading)} can only be set when a network is read")
    network = Multiplex(source, **reading) if reading else as_multiplex(source)
    return (
        network
        if layers is None
        else network.select(layers.split(",") if isinstance(layers, str) else layers)
    )


def as_objective(subject: Any, **options: Any) -> Objective:
    """Return `subject` if it is an objective, or else build one from a network and a command's options."""
    options = {name: value for name, value in options.items() if value is not None}
    if isinstance(subject, Objective):
        if options:
            raise InputError(
                f"unknown option {next(iter(options))!r}, or one that the objective has fixed already"
            )
        return subject
    chosen = {name: options.pop(name) for name in sorted(OBJECTIVE_OPTIONS) if name in options}
    name = chosen.pop("objective", "ef")
    require_choice("objective", name, OBJECTIVES)
    kind, accepted = OBJECTIVES[name]
    for option, default in (("presence", "all"), ("null", "configuration")):
        if isinstance(chosen.get(option), str) and chosen[option] == default:
            del chosen[option]
    if unused := [option for option in chosen if option not in accepted]:
        takers = " or ".join(other for other, (_, taken) in OBJECTIVES.items() if unused[0] in taken)
        raise InputError(
            f"--{unused[0]} has no meaning for objective {name}; it belongs to --objective {takers}"
        )
    if name == "multilayer" and not {"omega", "coupling"} <= chosen.keys():
        raise InputError(
            "the multilayer objective needs both --omega and --coupling (ordinal or categorical)"
        )
    null = chosen.get("null")
    if isinstance(null, str | os.PathLike) and null not in NULL_MODELS:
        if not os.path.exists(null):
            raise InputError(f"--null {null} is neither a file nor one of {', '.join(NULL_MODELS)}")
        chosen["null"] = read(null, signed=True)
    if name == "pairs" or null is not None:
        options.setdefault("signed", True)
    return kind(as_network(subject, **options), **chosen)
