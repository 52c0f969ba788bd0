"""Writing a certificate: the raw network, the objective's parameters, the claim and the proof."""

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Protocol

from exactcd.checker.reading import FORMAT, LONGEST_BARE_INTEGER
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, replacing
from exactcd.core.layer import Layer, Pair
from exactcd.core.numbers import Exact, as_text
from exactcd.core.partition import Labels
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import Fusion
from exactcd.objectives.late_fusion import TransientFusion
from exactcd.objectives.multilayer import Multilayer
from exactcd.objectives.pairs import PairWeights

Record = dict[str, Any]

_FIRST_LONG_INTEGER = 10**LONGEST_BARE_INTEGER


class Constraints(Protocol):
    """What restricts the partitions that a claim is about. Pairs hold positions in `objective.items`."""

    @property
    def together(self) -> Iterable[Pair]: ...

    @property
    def repulsions(self) -> Mapping[Pair, Fraction]: ...

    @property
    def max_communities(self) -> int | None: ...


def write_certificate(
    path: PathLike,
    objective: Objective,
    labels: Labels,
    upper_bound: Exact,
    proof: Mapping[str, Any],
    constraints: Constraints | None = None,
    *,
    judged: Iterable[Labels] = (),
) -> None:
    """Write the claim that `labels` has its value, and that no partition exceeds `upper_bound`.

    The claim also states the value of each partition in `judged`. `path` is replaced whole or not at all.
    """
    claim = {"upper_bound": as_text(upper_bound), **_valued(objective, labels)}
    if others := [_valued(objective, other) for other in judged]:
        claim["judged"] = others
    record = {"format": FORMAT, "claim": claim, "objective": _objective(objective)}
    if constraints is not None and (restrictions := _constraints(constraints)):
        record["constraints"] = restrictions
    record.update(network=_network(objective), proof=proof)
    with replacing(path) as stream:
        for number, (key, value) in enumerate(record.items()):
            stream.write((",\n " if number else "{") + f'"{key}": {_json(value)}')
        stream.write("}\n")


def _json(value: Any) -> str:
    try:
        return json.dumps(value, separators=(",", ":"))
    except ValueError:  # Python does not print integers of more than 4,300 digits
        return json.dumps(_long_integers_as_text(value), separators=(",", ":"))


def _long_integers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _long_integers_as_text(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_long_integers_as_text, value))
    return as_text(value) if isinstance(value, int) and abs(value) >= _FIRST_LONG_INTEGER else value


def _valued(objective: Objective, labels: Labels) -> Record:
    return {"value": as_text(objective.value_at(labels)), "partition": list(labels)}


def _network(objective: Objective) -> Record:
    network = objective.network
    record: Record = {
        # Proofs use positions. The labels are for people, so text will do for any that JSON lacks.
        "nodes": [node if type(node) is int else str(node) for node in network.nodes],
        "layers": list(map(_layer, network.layers)),
    }
    if isinstance(objective, Multilayer) and network.couplings:
        record["couplings"] = [[*one, *other, as_text(w)] for (one, other), w in network.couplings.items()]
    return record


def _layer(layer: Layer) -> Record:
    texts = {weight: as_text(weight) for weight in set(layer.edges.values())}
    record: Record = {"name": layer.name, "directed": bool(layer.directed)}
    if layer.declared:
        record["declared"] = sorted(layer.declared)
    return {**record, "edges": [[u, v, texts[weight]] for (u, v), weight in layer.edges.items()]}


def _objective(objective: Objective) -> Record:
    if isinstance(objective, PairWeights):
        return {"name": "pairs"}
    if not isinstance(objective, Fusion | Multilayer):
        raise InputError(f"certificates do not cover the objective {type(objective).__name__}")
    record: Record = {"name": objective.name, "gamma": _texts(objective.gammas)}
    matrices = [_layer(null) for null in objective.nulls if isinstance(null, Layer)]
    record["null"] = matrices or objective.nulls[0]
    if isinstance(objective, Multilayer):
        return {
            **record,
            "omega": _omega(objective),
            "coupling": objective.coupling,
            "presence": objective.presence,
        }
    record["alpha"] = _texts(objective.alpha)
    if isinstance(objective, TransientFusion):
        transient = objective.transient
        record.update(rule=objective.rule, transient=list(map(transient.get, objective.network.layer_names)))
    return record


def _omega(objective: Multilayer) -> str | Record:
    omega, network = objective.omega, objective.network
    if not isinstance(omega, dict):
        return as_text(omega)
    if omega and all(key in network.position for key in omega):
        return {"nodes": _texts([omega[node] for node in network.nodes])}
    return {"layers": [[*sorted(map(network.layer_position, key)), as_text(x)] for key, x in omega.items()]}


def _constraints(constraints: Constraints) -> Record:
    record = {
        "together": list(constraints.together),
        "apart": [[*pair, as_text(repulsion)] for pair, repulsion in constraints.repulsions.items()],
        "max_communities": constraints.max_communities,
    }
    return {key: value for key, value in record.items() if value}


def _texts(numbers: Sequence[Fraction]) -> list[str]:
    return list(map(as_text, numbers))
