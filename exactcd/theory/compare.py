"""`compare`: each fusion method's optima, scored under each method's objective."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from exactcd.api.subjects import as_objective
from exactcd.core.errors import InputError, require_choice
from exactcd.core.numbers import Number, as_text, whole_number
from exactcd.core.partition import Labels, grouped
from exactcd.core.result import Result, lists_all
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion, SimultaneousFusion
from exactcd.objectives.late_fusion import RULES, TransientFusion
from exactcd.theory.optima import DEFAULT_SECONDS, Solving, optima_of
from exactcd.theory.transients import MAX_CHOICES, TiedChoices, tied_choices

MAX_OPTIMA = 100
"""The default cap on the tied optima that are scored from one solve."""

METHOD_SHARE = 1 / 3
"""The part of the remaining time that EF, and then SF, may take."""

Span = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Method:
    """One method's optima, and their values under every objective."""

    name: str
    results: tuple[Result, ...]  # for late fusion, one for each choice of transient layers
    scored: Mapping[Labels, Mapping[str, Fraction]]  # by optimum, then by objective
    proved: bool  # whether these are optima, not just the best partitions found
    complete: bool  # whether they are all the optima

    @property
    def optima(self) -> list[list[list[Any]]]:
        """The optima in the user's labels."""
        return [grouped(labels, self.results[0].items) for labels in self.scored]

    @property
    def scores(self) -> dict[str, Span]:
        """The least and the greatest value of the optima under each objective."""
        rows = list(self.scored.values())
        return {name: (min(row[name] for row in rows), max(row[name] for row in rows)) for name in rows[0]}

    def to_dict(self) -> dict[str, Any]:
        """Return the method's row as JSON values."""
        first, rows = self.results[0], zip(self.optima, self.scored.values(), strict=True)
        return {
            "method": self.name,
            "status": "optimal" if self.proved else "bounded",
            "value": as_text(first.value),
            "scores": {name: list(map(as_text, span)) for name, span in self.scores.items()},
            "optima": [
                {"communities": c, "scores": {name: as_text(x) for name, x in row.items()}} for c, row in rows
            ],
            "complete": self.complete,
        }


@dataclass(frozen=True, repr=False)
class Comparison:
    """`methods["sf"].scores["ef"]` is the range of Q_EF over the SF optima."""

    methods: Mapping[str, Method]
    late_fusion: TiedChoices | None
    notes: tuple[str, ...]
    objective: EarlyFusion
    seconds: float
    interrupted: bool = False

    def ranking(self, objective: str) -> str:
        """Order the methods under one objective. `~` joins those whose order depends on a tie."""
        require_choice("objective", objective, self.methods)
        spans = {name.upper(): method.scores[objective] for name, method in self.methods.items()}
        order = sorted(spans, key=lambda name: spans[name][::-1], reverse=True)
        text = order[0]
        for place, (above, name) in enumerate(pairwise(order), 1):
            if min(spans[other][0] for other in order[:place]) > spans[name][1]:
                text += f" > {name}"
            else:
                text += f" {'=' if len({*spans[above], *spans[name]}) == 1 else '~'} {name}"
        return text

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd compare --json` prints."""
        parameters = {name: value for name, value in self.objective.parameters.items() if name != "objective"}
        if self.late_fusion:
            parameters["rule"] = self.late_fusion.choices[0].objective.rule
        return {
            "methods": [method.to_dict() for method in self.methods.values()],
            "rankings": {name: self.ranking(name) for name in self.methods},
            "late_fusion": self.late_fusion and self.late_fusion.to_dict(),
            "seconds": self.seconds,
            "parameters": parameters,
            "reading": dict(self.objective.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return (
            f"Comparison({'; '.join(f'under {name.upper()}: {self.ranking(name)}' for name in self.methods)})"
        )


def compare(
    network: Any,
    /,
    *,
    rule: str = "absorbing",
    transient: Any = None,
    max_choices: int = MAX_CHOICES,
    max_optima: int = MAX_OPTIMA,
    time_limit: Number | None = DEFAULT_SECONDS,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> Comparison:
    """Solve EF, SF and LF at one `alpha` and `gamma`, and score each one's optima under all three.

    Late fusion is solved for every choice among the layers' tied optima, up to `max_choices`; `transient`
    fixes some layers' partitions instead. As an objective to score by, it uses the choice that `solve` makes.

    >>> compare("toy:fusion-a", alpha="0.75,0.25").ranking("ef")
    'EF > LF > SF'
    """
    options = {name: value for name, value in options.items() if value is not None}
    solver = Solving.taking(options, time_limit, progress)
    require_choice("late-fusion rule", rule, RULES)
    whole_number(max_choices, "max_choices", 1)
    whole_number(max_optima, "max_optima", 1)
    if isinstance(network, Objective) or "objective" in options:
        raise InputError("compare takes a network, and builds all three objectives itself")
    early: Any = as_objective(network, **options)
    shared = {"alpha": early.alpha, "gamma": early.gamma}
    objectives: dict[str, Objective] = {"ef": early, "sf": early}
    notes = []
    if len(early.active) == 1:
        notes.append("Only one layer is active, so EF and SF are both its ordinary modularity.")
    elif early.nulls[0] == "configuration":  # a fixed null model mixes linearly, which makes SF equal to EF
        objectives["sf"] = SimultaneousFusion(early.network, **shared)

    late = None
    if early.nulls[0] == "configuration" and not any(term.layer.directed for _, term in early.active):
        late = TransientFusion(early.network, transient=transient, rule=rule, **shared)
    else:
        notes.append("Late fusion is left out: it needs undirected layers and the configuration null model.")

    results: dict[str, tuple[Result, ...]] = {}
    for name, objective in objectives.items():
        solver.state = name.upper()
        same = name == "sf" and objective is early
        results[name] = (
            results["ef"]
            if same
            else (solver(objective, share=METHOD_SHARE, all=True, max_optima=max_optima),)
        )
    choices = None if late is None else tied_choices(late, solver, max_choices, max_optima)
    if choices:
        objectives["lf"] = choices.choices[0].objective
        results["lf"] = tuple(choice.result for choice in choices.choices)
        notes += _late_notes(choices, solver)
    methods = {
        name: _method(name, found, objectives, choices if name == "lf" else None)
        for name, found in results.items()
    }
    notes += _method_notes(list(methods.values()), solver)
    return Comparison(
        methods, choices, tuple(notes), early, solver.deadline.seconds, solver.deadline.interrupted
    )


def _method(
    name: str, results: tuple[Result, ...], objectives: Mapping[str, Objective], choices: TiedChoices | None
) -> Method:
    optima = dict.fromkeys(labels for result in results for labels in optima_of(result))
    scored = {
        labels: {key: objective.value_at(labels) for key, objective in objectives.items()}
        for labels in optima
    }
    layers = [layer.optimum for layer in choices.layers if layer.optimum] if choices else []
    proved = all(result.status == "optimal" for result in (*results, *layers))
    complete = all(lists_all(result.ties) for result in results) and (choices is None or choices.complete)
    return Method(name, results, scored, proved, complete)


def _late_notes(choices: TiedChoices, solver: Solving) -> Iterator[str]:
    for layer in choices.layers:
        if layer.optimum and layer.optimum.status != "optimal":
            yield (
                f"{solver.stopped} before layer {layer.name!r} was solved; LF uses its best partition found."
            )
        if layer.excluded:
            yield (
                f"Layer {layer.name!r} has a tied optimum of singletons only, which has no cluster network "
                "and is left out."
            )
    if choices.capped:
        yield (
            f"The cap of {choices.cap} on LF's tied choices was reached, so its ranges may be wider; raise "
            "--max-choices."
        )
    if not choices.complete and solver.deadline.expired():
        yield (
            f"{solver.stopped} after {len(choices.choices)} of LF's tied choices, so its ranges may be wider."
        )


def _method_notes(methods: Sequence[Method], solver: Solving) -> Iterator[str]:
    for method in methods:
        name = method.name.upper()
        if any(result.status != "optimal" for result in method.results):
            yield f"{solver.stopped} before {name} was solved; its row is for the best partition found."
        elif not all(lists_all(result.ties) for result in method.results):
            yield f"Not all tied optima of {name} were scored, so its ranges may be wider; see --max-optima."
