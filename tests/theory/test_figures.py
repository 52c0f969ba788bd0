"""Figures that the statements and the docs rely on, beyond the witnesses."""

from fractions import Fraction as F

import pytest

import exactcd as cd
from exactcd.theory.networks import clique_after_empty_layers, written


@pytest.mark.parametrize(
    ("edges", "blocks", "bound"),
    [
        ("01 12 23", "aabb", F(1, 4)),
        ("01 12 23 45", "aabbcc", F(1, 16)),
        ("01 12 23 45:2", "aabbcc", F(-1, 20)),  # distant weight turns Ω negative
        ("01 12 23 34 45", "aabbbb", F(11, 20)),  # positive, though the layer's optimum is 012|345
    ],
)
def test_the_bound_in_a_given_partition(edges, blocks, bound):
    partition = [*blocks, *blocks.replace("b", "a")]
    [merger] = cd.mergers(written(edges, edges), partition=partition, thresholds=False).mergers
    assert merger.bound == bound


def test_a_negative_bound_means_never():
    edges = "01 12 23 45:2"
    [merger] = cd.mergers(written(edges, edges), partition=list("aabbccaaaacc")).mergers
    assert (merger.window.shown, merger.threshold) == ((), 0)


def test_example_1_ties_every_constant_partition_at_its_bound():
    objective = cd.Multilayer(clique_after_empty_layers(4, 1), omega=1, coupling="ordinal", gamma="4/3")
    assert cd.solve(objective, all=True).optima_count == 15


def test_theta_can_be_negative_at_the_late_fusion_optimum():
    found = cd.compare(written("01 23", "01 02 13"), alpha="3/4,1/4")
    [choice] = found.late_fusion.choices
    assert choice.objective.terms(choice.result.communities).theta == F(-5, 72)
    assert (choice.result.value, found.methods["ef"].scores["ef"][0]) == (F(1, 4), F(95, 288))
