"""The reference cases: value, tie count and terms, by every method that fits."""

from fractions import Fraction

import pytest

import exactcd as cd
from exactcd.api.subjects import as_objective
from tests.support import cases

CASES = cases("reference")
LARGEST = {"enumerate": 10, "subsets": 16, "columns": 28, "cuts": 28, "auto": 28}


def objective_of(case):
    options = dict(case["parameters"])
    options["transient"] = options.pop("transient_partitions", None)
    return as_objective(
        cd.Multiplex.from_edges(case["n"], *case["layers"]), objective=case["objective"], **options
    )


def fitting(method):
    sizes = (case["n"] * (len(case["layers"]) if case["objective"] == "multilayer" else 1) for case in CASES)
    return [case for case, size in zip(CASES, sizes, strict=True) if size <= LARGEST[method]]


@pytest.mark.parametrize(
    ("method", "case"),
    [pytest.param(m, case, id=f"{m}-{case['id']}") for m in LARGEST for case in fitting(m)],
)
def test_optimum_and_ties(method, case):
    objective = objective_of(case)
    result = cd.solve(objective, method=method, all=True)
    assert (result.status, result.value) == ("optimal", Fraction(case["optimum"]))
    assert (result.optima_count, result.count_is_exact) == (case["n_optimal"], True)
    assert len(set(result.ties.listed)) == case["n_optimal"]
    assert {objective.score(optimum) for optimum in result.optima} == {result.value}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_ilp_reaches_the_optimum(case):
    result = cd.solve(objective_of(case), method="ilp")
    assert (result.status, result.value) == ("numerically-optimal", Fraction(case["optimum"]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_terms_at_the_stored_optimum(case):
    objective = objective_of(case)
    multilayer = case["objective"] == "multilayer"
    labels = [label for layer in case["partition"] for label in layer] if multilayer else case["partition"]
    terms = objective.terms(labels)
    assert terms.value == Fraction(case["optimum"])
    for name, expected in case["at_partition"].items():
        found = objective.score(range(len(labels))) if name == "diagonal" else getattr(terms, name)
        assert found == Fraction(expected), name
    if "transient_layers" in case:
        expected = cd.Multiplex.from_edges(case["n"], *case["transient_layers"])
        for share, made, stored in zip(
            objective.alpha, objective.transient_network.layers, expected.layers, strict=True
        ):
            assert not share or made == stored
