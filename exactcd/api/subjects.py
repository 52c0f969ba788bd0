"""From what a command is given, a file or a network plus options, to an objective."""

import os
from typing import Any

from exactcd.api.late_fusion import LateFusion
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike
from exactcd.io import load, read
from exactcd.io.partitions import read_partition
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


as_network = load
"""Return the network that a source is or names: files, `toy:NAME`, a multiplex, or graphs."""


def as_objective(subject: Any, **options: Any) -> Objective:
    """Return `subject` if it is an objective, or else build one from a network and a command's options."""
    # As in networkx, weight=None means unweighted; any other None means the default.
    options = {name: value for name, value in options.items() if value is not None or name == "weight"}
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
    if isinstance(chosen.get("transient"), str | os.PathLike):
        chosen["transient"] = _partitions_by_layer(chosen["transient"])
    if name == "pairs" or null is not None:
        options.setdefault("signed", True)
    return kind(as_network(subject, **options), **chosen)


def _partitions_by_layer(path: PathLike) -> dict[str, dict[Any, Any]]:
    layers: dict[str, dict[Any, Any]] = {}
    for item, community in read_partition(path).items():
        if not isinstance(item, tuple):
            raise InputError(
                f"{path} needs the columns node, layer and community to give transient partitions"
            )
        layers.setdefault(item[1], {})[item[0]] = community
    return layers
