"""No proof survives a wrong constant, a dropped term or a withheld hypothesis."""

from dataclasses import replace

import pytest
from sympy import Add

from exactcd.core.errors import InternalError
from exactcd.core.files import bundled
from exactcd.theory.checks import CHECKS
from exactcd.theory.prove import derivation, report
from exactcd.theory.symbolic import NotProved
from exactcd.theory.symbolic.fusion import SHARES

EDITS = [
    ("omega-bound", "S / (2 * theta)", "S / theta"),
    ("omega-bound", "gamma * null_sum", "null_sum"),  # eq. 9 as printed
    ("gamma-omega-line", "(4 * theta * m)", "(2 * theta * m)"),
    ("gamma-omega-line", 'not positive", -b', 'not positive", b'),
    ("resolution-limit-link", "2 * e[1] * m * ell[2] / (", "2 * e[1] * m / (ell[1] * "),  # eq. 14 as printed
    ("omega-other-survivor", "theta * Omega / whole", "Omega / whole"),
    ("omega-further-layers", "2 * omega * (theta + eta)", "2 * omega * theta"),
    ("conclusion-i", "G / (2 * theta)", "G / theta"),
    ("conclusion-i", "2 * omega * couplings + epsilon", "omega * couplings + epsilon"),
    ("conclusion-ii", "m * (m + w)", "m * m"),
    ("conclusion-iii", "a * gamma + b + epsilon", "a * gamma + epsilon"),
    ("conclusion-iv", "(1 - 1 / t)", "(1 - 2 / t)"),
    ("example-1", "gamma, N / (N - 1))", "gamma, 1)"),
    ("example-2", "7 * gamma / 5", "3 * gamma / 5"),
    ("theorem-1", "Q_SF + gamma * Delta", "Q_SF"),
    ("theorem-1", "Q_SF + gamma * Delta", "Q_SF + 2 * gamma * Delta"),
    ("theorem-1", "Delta, given=[SHARES]", "Delta"),
    ("lf-decomposition", "Q_SF + Theta + gamma * transient.Delta", "Q_SF + gamma * transient.Delta"),
    ("lf-decomposition", "gamma * transient.Delta", "gamma * original.Delta"),
    ("lemma-1", "2 * p[c] * KroneckerDelta(i, j)", "p[c] * KroneckerDelta(i, j)"),  # a loop counted once
    ("sf-vertex", "given=[SHARES]", "given=[]"),
    ("ef-concave", "gamma * t * u / 4", "gamma * t * u / 2"),
    ("fusion-resolution-limit", "mean(X[l]) * mean(Y[l])", "mean(X[l] * Y[l])"),
    ("ring-of-cliques", "(3 * N - 1)", "(2 * N - 1)"),
    ("example-2-as-printed", "Eq(z, 1)", "Eq(z, 2)"),
    ("eq-14-as-printed", "(1 - ell[1] * ell[2])", "(ell[1] * ell[2] - 1)"),
    ("ef-is-weighted-sum", "(1 - a) / 4", "(1 - a) / 2"),
]


def edited(name, old, new):
    source = (bundled("proofs") / f"{name}.py").read_text(encoding="utf-8")
    assert old in source
    scope = {"__name__": "edited"}
    exec(source.replace(old, new), scope)
    return scope["proof"]


@pytest.mark.parametrize(("name", "old", "new"), EDITS)
def test_an_edited_derivation_fails(name, old, new):
    with pytest.raises(NotProved):
        edited(name, old, new)


def test_every_derivation_with_steps_has_an_edit():
    assert {name for name, _, _ in EDITS} == {name for name in CHECKS if derivation(name).steps}


def mutants(step):
    if step.relation in ("nonnegative", "positive"):
        yield replace(step, left=-step.left)
        return
    terms = Add.make_args(step.right)
    yield replace(step, right=Add(*terms[1:]) if len(terms) > 1 else 2 * step.right if step.right != 0 else 1)
    if SHARES in step.given:
        yield replace(step, given=tuple(fact for fact in step.given if fact != SHARES))


@pytest.mark.parametrize("name", sorted({name for name, _, _ in EDITS}))
def test_each_step_fails_once_it_is_mutated(name):
    proof = derivation(name)
    for step in proof.steps:
        for mutant in mutants(step):
            with pytest.raises(NotProved):
                mutant.check(proof.definitions)


def test_a_true_identity_for_the_wrong_quantity_is_caught_on_networks():
    proof = edited("theorem-1", 'computes="q_ef"', 'computes="q_sf"')
    with pytest.raises(InternalError, match="derives q_sf"):
        report(proof)


def test_a_formula_that_no_network_exercises_is_caught():
    with pytest.raises(InternalError, match="no network exercised"):
        report(edited("sf-vertex", 'computes="slack"', 'computes="slak"'))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("merger-detected-below-omega", '"1/3"', '"1/6"'),
        ("merger-undetected-above-omega", '"1/3"', '"1/5"'),
        ("example-1-as-printed", "gamma=2", 'gamma="3/2"'),
        ("conclusion-i-as-printed", '"1/4"', '"1/10"'),
        ("ef-is-weighted-sum", '"12")', '"01")'),
        ("ef-profile-concave", '"02 13"', '"01 23"'),
        ("cluster-network-lemma-1", '"01 12 34"', '"01 23"'),
        ("theta-nonnegative", '"01 12 23"', '"01 23"'),
    ],
)
def test_a_witness_is_recomputed_not_believed(name, old, new):
    proof = edited(name, old, new)
    proof.witness.options.pop("partition", None)
    with pytest.raises(InternalError, match="does not refute"):
        report(proof)
