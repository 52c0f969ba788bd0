"""What a claim receives: a multiplex with its parameters, and its exact optima on demand.

These classes ask the library's objectives and `solve`, and so define every answer.
Their subclasses in `blocks` give the same answers from the batch kernels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from typing import Any

from exactcd.api.solve import solve
from exactcd.api.subjects import as_network
from exactcd.core.errors import ExactcdError, InputError
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import as_text
from exactcd.core.partition import Labels, all_partitions
from exactcd.core.result import Result, Ties
from exactcd.counterexamples.parameters import Parameters
from exactcd.objectives.fusion import EarlyFusion, SimultaneousFusion
from exactcd.objectives.late_fusion import TransientFusion
from exactcd.objectives.multilayer import Multilayer
from exactcd.solvers import enumeration
from exactcd.theory.bounds import Merger, find_mergers

MAX_OPTIMA = 200_000
MAX_PARTITIONED_NODES = 11


class Unmet(ExactcdError):
    """The network does not meet the claim's hypotheses."""


@dataclass
class Trace:
    """What a claim asked of a case, and of the cases derived from it."""

    reference: bool = False  # solve by `enumerate`, wherever it reaches
    methods: set[str] = field(default_factory=set)
    solved: dict[str, "Solved"] = field(default_factory=dict)
    noted: dict[str, Any] = field(default_factory=dict)
    last: dict[str, tuple[Fraction, Any]] = field(default_factory=dict)
    pictured: tuple[Any, Labels] | None = None  # an objective on the network itself, and its optimum
    distance: Any = 0
    used_tie_rule: bool = False


class Solved:
    """One objective on one network. A partition is a tuple of labels, layer by layer for `multilayer`."""

    was_solved = False

    def __init__(self, case: "Case", kind: str) -> None:
        self._case, self._kind = case, kind

    @cached_property
    def objective(self) -> Any:
        """The library's objective, for anything that is not offered here."""
        case = self._case
        if self._kind == "multilayer":
            return Multilayer(case, omega=case.omega, coupling=case.coupling, gamma=case.gamma)
        return (EarlyFusion if self._kind == "ef" else SimultaneousFusion)(
            case, alpha=case.alpha, gamma=case.gamma
        )

    def _solve(self, **options: Any) -> Result:
        result = solve(
            self.objective, method=self._case.method_for(len(self.objective.items)), threads=1, **options
        )
        if result.interrupted:
            raise KeyboardInterrupt
        if result.status != "optimal":
            raise InputError(f"{self.objective!r} could not be solved to optimality")
        self._case.trace.methods.add(result.method)
        self.was_solved = True
        if not self._case._origin:
            self._case.trace.pictured = self.objective, result.labels
        return result

    @cached_property
    def _ties(self) -> Ties:
        result = self._solve(all=True, max_optima=MAX_OPTIMA)
        if not result.ties or not result.ties.count_is_exact or result.ties.count > len(result.ties.listed):
            raise InputError(f"{self.objective!r} has too many tied optima to list")
        return result.ties

    @cached_property
    def value(self) -> Fraction:
        """The optimum."""
        return self._solve().value

    @cached_property
    def optima(self) -> tuple[Labels, ...]:
        """Every partition that attains the optimum, in canonical order."""
        return self._ties.listed

    @cached_property
    def unique(self) -> bool:
        """Whether only one partition attains the optimum."""
        ties = self._solve(all=True, max_optima=1).ties
        if not ties or (ties.count == 1 and not ties.count_is_exact):
            raise InputError(f"the tied optima of {self.objective!r} could not be counted")
        return ties.count == 1

    def score(self, partition: Any) -> Fraction:
        """Return the value of any partition."""
        return self._case._last(f"score under {self._kind}", partition, self.objective.score(partition))

    def summary(self, most: int) -> str:
        """Return the optimum and its first few partitions, for a report."""
        result = self._solve(all=True, max_optima=most)
        listed = result.ties.listed if result.ties else (result.labels,)
        more = " and others" * (result.optima_count != len(listed))
        return (
            f"{as_text(result.value)} at {', '.join(spelled(p, len(self._case.nodes)) for p in listed)}{more}"
        )

    @property
    def by_tie_rule(self) -> Labels:
        """The optimum that `LateFusion` would take as a transient partition. Ties go by the nodes' order."""
        chosen = self.optima[0] if self.unique else self._ties.first_connected
        if chosen is None:
            raise InputError(f"the tied optima of {self.objective!r} could not all be found")
        return chosen


class Late:
    """Late fusion at one choice of transient partitions. It answers like `Solved`."""

    def __init__(self, case: "Case", transient: tuple[Labels | None, ...], fused: "Case") -> None:
        self._case, self._fused = case, fused
        self.transient = transient  # None for a layer whose alpha is zero

    @property
    def value(self) -> Fraction:
        """The optimum."""
        return self._fused.ef.value

    @property
    def optima(self) -> tuple[Labels, ...]:
        """Every partition that attains the optimum, in canonical order."""
        return self._fused.ef.optima

    @property
    def unique(self) -> bool:
        """Whether only one partition attains the optimum."""
        return self._fused.ef.unique

    def score(self, partition: Any) -> Fraction:
        """Return Q_LF."""
        return self._fused.ef.score(partition)

    def theta(self, partition: Any) -> Fraction:
        """Return Θ, what the transient layers add to Q_SF."""
        return self._case._last(
            "theta", partition, self._fused.sf.score(partition) - self._case.sf.score(partition)
        )

    def delta(self, partition: Any) -> Fraction:
        """Return Δ′, which is Δ on the transient layers."""
        return self._fused.delta(partition)


class Case(Multiplex):
    """A multiplex at one setting of `gamma`, `alpha`, `omega` and `coupling`.

    >>> net = Case(Multiplex.from_edges(4, [(0, 1)], [(2, 3)]))
    >>> net.ef.value, net.ef.optima, net.sf.value
    (Fraction(1, 2), ((0, 0, 1, 1),), Fraction(0, 1))
    >>> net.delta((0, 0, 1, 1)), net.at(alpha=[3, 1]).ef.value
    (Fraction(1, 2), Fraction(3, 8))
    """

    def __init__(self, network: Any, **parameters: Any) -> None:
        source = as_network(network)
        self._fill(source.nodes, source.layers, source.reading, source.couplings)
        self.parameters = Parameters.of(len(self.layers), **parameters)
        self.trace = Trace()
        self._origin = ""  # how it derives from the case that the claim was given
        self._solved: dict[Any, Any] = {}

    def assume(self, hypothesis: object) -> None:
        """Leave the claim, which then says nothing about this network, unless the hypothesis holds."""
        if not hypothesis:
            raise Unmet("the network does not meet the claim's hypotheses")

    def note(self, **values: Any) -> None:
        """Have these values reported if the claim fails here."""
        self.trace.noted.update(values)

    def guide(self, distance: Any) -> None:
        """Tell the random search how far the claim is from failing here. It heads for lower numbers."""
        self.trace.distance = float(distance)

    def method_for(self, items: int) -> str:
        """Return the `method` to pass to `solve`: the reference one while a counterexample is confirmed."""
        return "enumerate" if self.trace.reference and items <= enumeration.MAX_NODES else "auto"

    @property
    def gamma(self) -> Fraction:
        """The resolution."""
        return self.parameters.gamma

    @property
    def alpha(self) -> tuple[Fraction, ...]:
        """The layers' shares, which sum to 1."""
        return self.parameters.alpha

    @property
    def omega(self) -> Fraction:
        """The coupling strength."""
        return self.parameters.omega

    @property
    def coupling(self) -> str:
        """`ordinal` or `categorical`."""
        return self.parameters.coupling

    def at(self, **parameters: Any) -> "Case":
        """Return the same network at other parameter values."""
        changed = self.parameters.changed(**parameters)
        texts = changed.as_text(parameters).items()
        return self._derived(self, changed, " at " + " ".join(f"{name}={text}" for name, text in texts))

    def _derived(self, network: Multiplex, parameters: Parameters, origin: str) -> "Case":
        case = Case(network)
        case.parameters, case.trace, case._origin = parameters, self.trace, origin + self._origin
        return case

    def _last(self, what: str, partition: Any, value: Fraction) -> Fraction:
        """Note a value for the report. The last of its kind is usually the one that broke the claim."""
        if self.trace.reference:
            self.trace.last[what + self._origin] = value, partition
        return value

    def _solution(self, kind: str) -> Solved:
        if kind not in self._solved:
            self._solved[kind] = Solved(self, kind)
            if self.trace.reference:
                self.trace.solved[kind + self._origin] = self._solved[kind]
        return self._solved[kind]

    @property
    def ef(self) -> Solved:
        """Early fusion."""
        return self._solution("ef")

    @property
    def sf(self) -> Solved:
        """Simultaneous fusion."""
        return self._solution("sf")

    @property
    def multilayer(self) -> Solved:
        """Multilayer modularity, unnormalised."""
        return self._solution("multilayer")

    def layer(self, position: int) -> Solved:
        """Return the modularity of one layer alone. The first has position 0."""
        layer = self.layers[position]
        if (key := ("layer", layer.name)) not in self._solved:
            alone, parameters = Multiplex.from_layers(self.nodes, [layer]), self.parameters
            parameters = replace(parameters, alpha=(Fraction(1),))
            self._solved[key] = self._derived(alone, parameters, f" of layer {layer.name}").ef
        return self._solved[key]

    @property
    def lf(self) -> Late:
        """Late fusion, with the transient partitions that `LateFusion` takes."""
        if "lf" not in self._solved:
            alone = [self.layer(position) if share else None for position, share in enumerate(self.alpha)]
            self.trace.used_tie_rule |= any(layer and not layer.unique for layer in alone)
            self._solved["lf"] = self.late([layer.by_tie_rule if layer else None for layer in alone])
        return self._solved["lf"]

    def late(self, transient: Sequence[Any]) -> Late:
        """Return late fusion at these transient partitions, one for each layer."""
        fusion = TransientFusion(self, alpha=self.alpha, gamma=self.gamma, transient=transient)
        chosen = tuple(map(fusion.transient.get, self.layer_names))
        origin = " of the transient layers " + " / ".join(
            spelled(labels or (), len(self.nodes)) for labels in chosen
        )
        return Late(self, chosen, self._derived(fusion.transient_network, self.parameters, origin))

    def late_fusions(self) -> Iterator[Late]:
        """Yield late fusion at every choice among the layers' tied optima."""
        choices = (
            self.layer(position).optima if share else [None] for position, share in enumerate(self.alpha)
        )
        return map(self.late, product(*choices))

    @property
    def partitions(self) -> tuple[Labels, ...]:
        """Every partition of the nodes."""
        if len(self.nodes) > MAX_PARTITIONED_NODES:
            raise InputError(f"listing every partition takes at most {MAX_PARTITIONED_NODES} nodes")
        return _partitions(len(self.nodes))

    def delta(self, partition: Any) -> Fraction:
        """Return Δ, the variance of the communities' volumes across the layers."""
        return self._last("delta", partition, self.sf.objective.terms(partition).delta)

    def theta(self, partition: Any) -> Fraction:
        """Return Θ, at the transient partitions of `lf`."""
        return self.lf.theta(partition)

    def mergers(self, partition: Any = None) -> list[Merger]:
        """Return the mergers in a multilayer partition, or else between any of the layers' own optima."""
        if partition is not None:
            objective = self.multilayer.objective
            return find_mergers(objective, objective.by_layer(objective.labels(partition)))
        optima = [self.layer(position).optima for position in range(len(self.alpha))]
        objective = self.multilayer.objective
        choices = ([dict(enumerate(labels)) for labels in choice] for choice in product(*optima))
        return list(dict.fromkeys(merger for choice in choices for merger in find_mergers(objective, choice)))

    def shows(self, merger: Merger, partition: Labels) -> bool:
        """Whether a multilayer partition has the blocks in one layer, and their union in the other."""
        size = len(self.nodes)
        return merger.shown_by(
            [dict(enumerate(partition[i : i + size])) for i in range(0, len(partition), size)]
        )


@cache
def _partitions(size: int) -> tuple[Labels, ...]:
    return tuple(all_partitions(size))


def spelled(labels: Labels, nodes: int) -> str:
    """Return a partition with a letter for each label, layer by layer.

    >>> spelled((0, 0, 1, 0, 1, 1), 3)
    'aab/abb'
    """
    letters = [chr(ord("a") + label) if label < 26 else f"({label})" for label in labels]
    return "/".join("".join(letters[start : start + nodes]) for start in range(0, len(labels), nodes))
