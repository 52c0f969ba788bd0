"""Each claim as an exact test on one network. Nothing here loads sympy, and nothing here is a proof."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from exactcd.core.errors import require_choice
from exactcd.theory.checks import examples, fusion, multilayer
from exactcd.theory.checks.trial import Case, Inapplicable, Trial, Unsolved

CHECKS: dict[str, Callable[[Trial], Iterator[Case]]] = {
    "omega-bound": multilayer.omega_bound,
    "gamma-omega-line": multilayer.gamma_omega_line,
    "resolution-limit-link": multilayer.resolution_limit_link,
    "omega-other-survivor": multilayer.omega_other_survivor,
    "omega-further-layers": multilayer.omega_further_layers,
    "conclusion-i": multilayer.conclusion_i,
    "conclusion-ii": multilayer.conclusion_ii,
    "conclusion-iii": multilayer.conclusion_iii,
    "conclusion-iv": multilayer.conclusion_iv,
    "example-1": examples.example_1,
    "example-2": examples.example_2,
    "theorem-1": fusion.theorem_1,
    "lf-decomposition": fusion.lf_decomposition,
    "lemma-1": fusion.lemma_1,
    "sf-vertex": fusion.sf_vertex,
    "ef-concave": fusion.ef_concave,
    "fusion-resolution-limit": fusion.fusion_resolution_limit,
    "ring-of-cliques": examples.ring,
    "example-2-as-printed": examples.example_2_as_printed,
    "eq-14-as-printed": multilayer.eq_14_as_printed,
    "merger-detected-below-omega": multilayer.merger_detected_below_omega,
    "merger-undetected-above-omega": multilayer.merger_undetected_above_omega,
    "example-1-as-printed": examples.example_1_as_printed,
    "conclusion-i-as-printed": multilayer.conclusion_i_as_printed,
    "conclusion-iv-as-printed": multilayer.conclusion_iv_as_printed,
    "theta-nonnegative": fusion.theta_nonnegative,
    "ef-is-weighted-sum": fusion.ef_is_weighted_sum,
    "ef-profile-concave": fusion.ef_profile_concave,
    "cluster-network-lemma-1": fusion.cluster_network_lemma_1,
}
"""Every built-in claim. Each has a derivation of the same name in proofs/."""


@dataclass(frozen=True)
class Finding:
    """What testing one claim on one network showed."""

    cases: tuple[Case, ...]
    reason: str = ""  # why a hypothesis fails, or what was left unsolved
    unsolved: bool = False

    @property
    def failure(self) -> Case | None:
        """The first case that contradicts the claim."""
        return next((case for case in self.cases if not case.holds), None)

    @property
    def verdict(self) -> str:
        """`holds`, `fails`, `inapplicable` (a hypothesis is broken) or `undecided` (time ran out)."""
        if self.failure:
            return "fails"
        return "undecided" if self.unsolved else "holds" if self.cases else "inapplicable"


def check(name: str, network: Any, **options: Any) -> Finding:
    """Test a claim on a network, with the options of `Trial`. Pass a `Trial` to share solves between claims.

    >>> from exactcd.theory.networks import written
    >>> [check(name, written("01", "12")).verdict for name in ("theorem-1", "ef-is-weighted-sum")]
    ['holds', 'fails']
    """
    require_choice("claim", name, CHECKS)
    trial = network if isinstance(network, Trial) and not options else Trial(network, **options)
    cases = []
    try:
        for case in CHECKS[name](trial):
            cases.append(case)
    except Inapplicable as reason:
        return Finding(tuple(cases), str(reason))
    except Unsolved as reason:
        return Finding(tuple(cases), str(reason), unsolved=True)
    if not all(case.exact for case in cases):
        return Finding(
            tuple(cases), "it held at the best partitions found, which were not proved optimal in time", True
        )
    return Finding(
        tuple(cases), "" if cases else "the network has no merger of the kind that the claim is about"
    )
