"""The claims that have names: every one of `exactcd prove` that a network can test, and three more."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels
from exactcd.core.result import Result
from exactcd.counterexamples.cases import Case
from exactcd.counterexamples.claims import Claim, claim_from_file, claim_from_function
from exactcd.objectives.base import Objective
from exactcd.theory.bounds import Merger
from exactcd.theory.checks import CHECKS, check, fusion
from exactcd.theory.optima import Solving


def ef_optimum_at_least_sf(net: Case, gamma: Fraction, alpha: Any) -> bool:
    """The optimum of early fusion is at least that of simultaneous fusion."""
    return net.ef.value >= net.sf.value


def ef_and_sf_share_an_optimum(net: Case, gamma: Fraction, alpha: Any) -> bool:
    """Some partition is optimal for both early and simultaneous fusion."""
    return not set(net.ef.optima).isdisjoint(net.sf.optima)


def lf_independent_of_ties(net: Case, gamma: Fraction, alpha: Any) -> bool:
    """The optimum of late fusion is the same for every choice among the layers' tied optima."""
    fusions = net.late_fusions()
    first = next(fusions)
    for other in fusions:
        if other.value != first.value:
            net.note(one_optimum=first.value, another_optimum=other.value)
            return False
    return True


class _CaseSolving(Solving):
    """Solves for a check by the method that its case calls for."""

    case: Case

    def __call__(self, objective: Objective, *arguments: Any, **options: Any) -> Result:
        method = self.case.method_for(len(objective.items))
        result = super().__call__(objective, *arguments, method=method, threads=1, **options)
        if result.interrupted:
            raise KeyboardInterrupt
        self.case.trace.methods.add(result.method)
        if self.case.trace.reference and objective.network.layers == self.case.layers:
            self.case.trace.pictured = objective, result.labels
        return result


def checked(name: str, net: Case, **parameters: Any) -> bool:
    """Test a claim of `exactcd prove` by its own check."""
    solver = _CaseSolving(Deadline(), {}, None)
    solver.case = net
    finding = check(name, net, solver=solver, **parameters)
    if finding.verdict == "undecided":
        raise InputError(f"the check could not decide: {finding.reason}")
    net.assume(finding.verdict != "inapplicable")
    if failure := finding.failure:
        net.note(at=failure.where, **failure.values)
    return not failure


def _from_theory(name: str) -> Claim:
    def about_fusion(net: Case, gamma: Fraction, alpha: Any) -> bool:
        return checked(name, net, gamma=gamma, alpha=alpha)

    def about_mergers(net: Case, gamma: Fraction, omega: Fraction, coupling: str) -> bool:
        if name in SCREENED and not net.trace.reference:
            net.assume(_every_optimum_shows_a_merger(net))
        return checked(name, net, gamma=gamma, omega=omega, coupling=coupling)

    statement = (CHECKS[name].__doc__ or "").partition("\n")[0]
    is_fusion = CHECKS[name].__module__ == fusion.__name__ or name == "ring-of-cliques"
    claim = Claim(name, about_fusion if is_fusion else about_mergers, statement)
    return replace(claim, **_NEEDS.get(name, {}))


SCREENED = ("merger-undetected-above-omega", "conclusion-i-as-printed", "conclusion-iv-as-printed")
"""Claims about a merger that every optimum shows. Few networks have one, and the kernels can tell which."""


def _every_optimum_shows_a_merger(net: Case) -> bool:
    optima = net.multilayer.optima
    common = _mergers_in(optima[0], len(net.nodes), net.coupling)
    return any(all(net.shows(merger, labels) for labels in optima[1:]) for merger in common)


@lru_cache(1 << 15)
def _mergers_in(labels: Labels, nodes: int, coupling: str) -> list[Merger]:
    """Which mergers a partition shows does not depend on the edges; only their bounds do."""
    edgeless = Multiplex.from_edges(nodes, *[[]] * (len(labels) // nodes))
    return Case(edgeless, coupling=coupling).mergers(labels)


_NEEDS: dict[str, dict[str, Any]] = {
    "omega-further-layers": {"layers": 3, "nodes": 4},
    "merger-undetected-above-omega": {"layers": 3, "nodes": 4},
    "conclusion-iv-as-printed": {
        "layers": 4,
        "nodes": 4,
        "defaults": {"omega": "1/20", "coupling": "categorical"},
    },
    "example-1": {"defaults": {"gamma": "1,3/2,2"}},
    "example-1-as-printed": {"defaults": {"gamma": "1,3/2,2"}},
    "lemma-1": {"layers": 1},
    "cluster-network-lemma-1": {"layers": 1},
}
"""The claims on which the usual defaults would say nothing, or say the same thing many times."""

CLAIMS = {name: _from_theory(name) for name in CHECKS}
for _function in (ef_optimum_at_least_sf, ef_and_sf_share_an_optimum, lf_independent_of_ties):
    _name = _function.__name__.replace("_", "-")
    CLAIMS[_name] = Claim(_name, _function, _function.__doc__ or "")


def as_claim(claim: Any) -> Claim:
    """Return the claim that a function, a built-in name or `file.py:function` stands for."""
    if callable(claim):
        return claim_from_function(claim)
    path, _, name = str(claim).rpartition(":")
    if path.lower().endswith(".py"):
        return claim_from_file(path, name)
    if str(claim).lower() not in CLAIMS:
        raise InputError(
            f"unknown claim {str(claim)!r}; give file.py:function, or one of {', '.join(CLAIMS)}"
        )
    return CLAIMS[str(claim).lower()]
