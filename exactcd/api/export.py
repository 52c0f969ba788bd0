"""`export`: the textbook integer programme as a file for other solvers."""

from fractions import Fraction
from typing import Any

from exactcd.api.subjects import as_objective
from exactcd.core.files import PathLike
from exactcd.solvers import ilp


def export(subject: Any, /, output: PathLike, **options: Any) -> tuple[Fraction, Fraction]:
    """Write an LP or MPS file, and return (constant, factor): the value is constant - factor * its minimum.

    Variable `x_i_j` is 1 if `objective.items[i]` and `objective.items[j]` are together. The file holds
    no labels. Read the communities as the connected components of the pairs of negative cost that are 1.
    """
    problem = as_objective(subject, **options).problem
    return problem.offset, problem.unit * ilp.export(problem, output)
