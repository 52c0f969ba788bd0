"""One network with its parameters, and the optima that the checks ask for."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactcd.api.subjects import as_network
from exactcd.core.errors import InputError, require_choice
from exactcd.core.memberships import labels_from
from exactcd.core.numbers import Exact, Number, non_negative
from exactcd.core.result import Result
from exactcd.objectives.base import Objective, PerLayer, per_layer
from exactcd.objectives.multilayer import COUPLINGS, PRESENCES, Multilayer
from exactcd.objectives.null_models import null_per_layer
from exactcd.theory.optima import LayerOptima, Solving, layer_optima

MAX_TIES = 200
SOLVE_SHARE = 1 / 4
"""The part of the remaining time that one solve may take, so that a hard one cannot starve the rest."""

OMEGAS = (Fraction(1, 10), Fraction(1, 3), Fraction(1))
"""Where claims about multilayer optima are tried when no ω is given."""


class Inapplicable(Exception):
    """The network or its parameters break a hypothesis of the claim."""


class Unsolved(Exception):
    """The claim needs an optimum that was not proved in time."""


@dataclass(frozen=True)
class Case:
    """A claim at one partition, merger or parameter value."""

    holds: bool
    where: str
    values: Mapping[str, Exact]  # computed from the graph by the library
    data: Mapping[str, Any] = field(default_factory=dict)  # values for the symbols of the derivation
    exact: bool = True  # False if the partition is only the best that was found


class Trial:
    """A network under test. Checks that need a partition of the nodes try `partition` first."""

    def __init__(
        self,
        network: Any,
        *,
        alpha: PerLayer | None = None,
        gamma: PerLayer = 1,
        omega: Number | Mapping[Any, Number] | None = None,
        coupling: str | None = None,
        presence: str = "all",
        null: Any = "configuration",
        partition: Any = None,
        method: str = "auto",
        solver: Solving | None = None,
    ) -> None:
        self.network = network = as_network(network)
        # Bad options are refused here, so that any later refusal can only mean a broken hypothesis.
        self.alpha = per_layer(
            [1] * len(network.layers) if alpha is None else alpha, network, "alpha", shared=False
        )
        if not any(self.alpha):
            raise InputError("alpha is zero for every layer; at least one share must be positive")
        self.gammas = per_layer(gamma, network, "gamma", shared=True)
        self.omega = omega if omega is None or isinstance(omega, Mapping) else non_negative(omega, "omega")
        self.coupling = coupling or ("given" if network.couplings else "ordinal")
        require_choice("coupling", self.coupling, COUPLINGS)
        require_choice("presence", presence, PRESENCES)
        self.presence, self.null = presence, null
        self.configuration = null_per_layer(null, network)[0] == "configuration"
        self.partition = None if partition is None else labels_from(partition, network, network.nodes)
        self.solver = solver or Solving.taking({"method": method}, None, None)
        self._results: dict[tuple[Any, ...], Result] = {}

    def best(self, objective: Objective) -> Result:
        """Return the optimum with its ties, or the best partition found in time."""
        key = (objective.network, json.dumps(objective.parameters))
        if key not in self._results:
            self._results[key] = self.solver(objective, share=SOLVE_SHARE, all=True, max_optima=MAX_TIES)
        return self._results[key]

    def optimum(self, objective: Objective) -> Result:
        """Return the optimum with its ties, or raise `Unsolved`."""
        result = self.best(objective)
        if result.status != "optimal" or result.ties is None:
            raise Unsolved(f"the {objective.name} optimum was not proved in time")
        return result

    def multilayer(self, omega: Exact) -> Multilayer:
        """Return multilayer modularity at a uniform ω."""
        if len(self.network.layers) < 2:
            raise Inapplicable("the network has one layer, so there is no merger between layers")
        if self.coupling == "given" or isinstance(self.omega, Mapping):
            raise Inapplicable("the couplings are given one by one, while the claim assumes one ω for all")
        with hypotheses():
            return Multilayer(
                self.network,
                omega=omega,
                coupling=self.coupling,
                gamma=self.gammas,
                presence=self.presence,
                null=self.null,
            )

    @property
    def omegas(self) -> tuple[Fraction, ...]:
        """The given ω, or else a few."""
        return (self.omega,) if isinstance(self.omega, Fraction) else OMEGAS

    @cached_property
    def coupled(self) -> Multilayer:
        """Multilayer modularity at the first of `omegas`."""
        return self.multilayer(self.omegas[0])

    @cached_property
    def layer_optima(self) -> list[LayerOptima]:
        """The optima of each layer by itself."""
        return layer_optima(self.coupled, self.solver, SOLVE_SHARE)

    def text(self, blocks: Iterable[Iterable[int]]) -> str:
        """Return blocks of node positions in the user's labels."""
        return " | ".join(" ".join(str(self.network.nodes[node]) for node in block) for block in blocks)


@contextmanager
def hypotheses() -> Iterator[None]:
    """Turn an objective's refusal of the network into a broken hypothesis."""
    try:
        yield
    except InputError as error:
        raise Inapplicable(str(error).split(";")[0].split(". ")[0]) from None
