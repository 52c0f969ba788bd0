"""`prove`: run the derivations in proofs/, and confront each with exact optima."""

import os
import random
import runpy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from exactcd.api.subjects import as_network
from exactcd.core.errors import InputError, InternalError, require_choice
from exactcd.core.files import PathLike, bundled
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number
from exactcd.io import toy, toy_names
from exactcd.objectives.null_models import NULL_MODELS
from exactcd.theory.checks import CHECKS, Finding, check
from exactcd.theory.checks.trial import Trial
from exactcd.theory.optima import DEFAULT_SECONDS, Solving
from exactcd.theory.symbolic import NotProved, Proof
from exactcd.theory.symbolic.evaluation import evaluate
from exactcd.theory.verdicts import ClaimReport, Evidence, ProofReport, Witness
from exactcd.theory.write_ups import write_all

RANDOM_NETWORKS = 8
TRIAL_OPTIONS = ("alpha", "gamma", "omega", "coupling", "presence", "null")


def prove(
    name: PathLike | None = None,
    *,
    on: Any = None,
    write_ups: PathLike | None = None,
    time_limit: Number | None = DEFAULT_SECONDS,
    progress: Callable[[str], None] | None = None,
    **options: Any,
) -> ProofReport:
    """Derive one claim, or all, and test each against exact optima.

    A true claim is derived for all sizes, and its formulas are evaluated on the toy networks and on random
    ones, which `seed` chooses. A false one is refuted by a witness that is solved afresh. `on` tests the
    claims on that network instead, with any of `alpha`, `gamma`, `omega`, `coupling`, `presence` and `null`.
    `name` may also be a Python file that builds a `Proof`. `write_ups` names a folder for the Markdown pages.

    >>> [claim] = prove("ef-is-weighted-sum").claims
    >>> claim.verdict, claim.witness.case.values
    ('refuted', {'q_ef': Fraction(-1, 8), 'q_sf': Fraction(-1, 4)})
    """
    options = {option: value for option, value in options.items() if value is not None}
    solver = Solving.taking(options, time_limit, progress)
    if on is None and options:
        raise InputError(f"--{next(iter(options))} describes a network; name one with --on")
    if write_ups is not None and os.path.exists(write_ups) and not os.path.isdir(write_ups):
        raise InputError(f"cannot put the write-ups in {write_ups}: it is not a folder")
    if name is not None and str(name).endswith(".py"):
        if on is not None:
            raise InputError(
                "--on tests the built-in claims; to test one of your own on networks, use exactcd search"
            )
        claims = _own_claims(Path(name))
    else:
        if name is not None:
            require_choice("claim", name, CHECKS)
        names = list(CHECKS) if name is None else [str(name)]
        if on is None:
            trials = _standard_trials(solver)
            claims = [report(derivation(claim), trials, solver) for claim in names]
        else:
            claims = _on_network(names, on, options, solver)
    if write_ups is not None:
        write_all(claims, Path(write_ups), with_lists=name is None)
    return ProofReport(tuple(claims), solver.deadline.seconds, solver.deadline.interrupted)


@cache
def derivation(name: str) -> Proof:
    """Run a built-in claim's derivation."""
    require_choice("claim", name, CHECKS)
    proof: Proof = runpy.run_path(str(bundled("proofs") / f"{name}.py"))["proof"]
    return proof


def report(proof: Proof, trials: Sequence[Trial] | None = None, solver: Solving | None = None) -> ClaimReport:
    """Recompute a built-in claim's witness, or else test it on `trials`, by default the standard ones."""
    if proof.witness:
        # A witness is small, and the verdict rests on it, so only Ctrl-C stops it.
        finding = check(proof.name, proof.witness.network, **proof.witness.options)
        if finding.unsolved:
            raise KeyboardInterrupt
        if not finding.failure:
            raise InternalError(f"the witness of {proof.name} does not refute it")
        return ClaimReport(
            proof, "refuted", witness=Witness(proof.witness.network, proof.witness.options, finding.failure)
        )
    solver = solver or Solving.taking({}, None, None)
    own = [Trial(example.network, solver=solver, **example.options) for example in proof.examples]
    findings = [
        _tested(proof, trial) for trial in (*own, *(_standard_trials(solver) if trials is None else trials))
    ]
    cases = [case for finding in findings for case in finding.cases]
    unsolved = sum(finding.unsolved for finding in findings)
    if not unsolved and (
        idle := {name for name, _ in proof.formulas}.difference(*(case.values for case in cases))
    ):
        raise InternalError(f"no network exercised the formula {min(idle)} of {proof.name}")
    evidence = Evidence(sum(bool(finding.cases) for finding in findings), len(cases), unsolved)
    return ClaimReport(proof, "proved", evidence=evidence)


def _tested(proof: Proof, trial: Trial) -> Finding:
    """Test a claim on one network, and require its derived formulas to give the library's values."""
    trial.solver.state = proof.name
    finding = check(proof.name, trial)
    if finding.failure and not proof.witness:
        raise InternalError(f"{proof.name} fails on {trial.network!r}, at {finding.failure.where}")
    for case in finding.cases:
        for name, formula in proof.formulas:
            if (
                name in case.values
                and (value := evaluate(formula, case.data, proof.definitions)) != case.values[name]
            ):
                raise InternalError(
                    f"{proof.name} derives {name} = {value}, but {trial.network!r} has {case.values[name]} "
                    f"at {case.where}"
                )
    return finding


def _on_network(names: Iterable[str], on: Any, options: dict[str, Any], solver: Solving) -> list[ClaimReport]:
    chosen = {name: options.pop(name) for name in TRIAL_OPTIONS if name in options}
    null = chosen.get("null")
    if isinstance(null, str | os.PathLike) and null not in NULL_MODELS:
        chosen["null"] = as_network(null, signed=True)
    # Negative weights are let in, so that each claim can say whether it allows them.
    trial = Trial(as_network(on, signed=True, **options), solver=solver, **chosen)
    claims = []
    for proof in map(derivation, names):
        claim = report(proof) if proof.witness else ClaimReport(proof, "proved")
        claims.append(replace(claim, on=_tested(proof, trial)))
    return claims


def _standard_trials(solver: Solving) -> list[Trial]:
    rng = random.Random(solver.options.get("seed", 0))
    trials = [Trial(toy(name), solver=solver) for name in toy_names()]
    for number in range(RANDOM_NETWORKS):
        layers = 2 + (number % 4 == 3)
        network = Multiplex.from_edges(7 - layers, *(_random_edges(rng, 7 - layers) for _ in range(layers)))
        alpha, gamma = [rng.randint(1, 5) for _ in range(layers)], Fraction(rng.randint(3, 6), 4)
        trials.append(
            Trial(network, alpha=alpha, gamma=gamma, omega=Fraction(rng.randint(1, 9), 10), solver=solver)
        )
    return trials


def _random_edges(rng: random.Random, size: int) -> Iterator[tuple[int, int, int]]:
    for u, v in rng.sample(list(combinations(range(size), 2)), rng.randint(2, size)):
        yield u, v, rng.randint(1, 4)


def _own_claims(path: Path) -> list[ClaimReport]:
    if not path.is_file():
        raise InputError(f"cannot read {path}: there is no such file")
    try:
        found = runpy.run_path(str(path)).values()
    except NotProved as failure:
        return [ClaimReport(Proof(path.stem), "not-proved", reason=str(failure))]
    proofs = [proof for proof in found if isinstance(proof, Proof) and (proof.steps or proof.witness)]
    if not proofs:
        raise InputError(f"{path} has no Proof with a step; see docs/theory.md for an example")
    return [report(proof) if proof.witness else ClaimReport(proof, "proved") for proof in proofs]
