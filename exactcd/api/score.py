"""`score`: the exact value of a given partition."""

import os
from typing import Any

from exactcd.api.subjects import as_objective
from exactcd.io.partitions import read_partition
from exactcd.objectives.base import Terms


def score(subject: Any, /, partition: Any, **options: Any) -> Terms:
    """Return the value and the terms of a partition, given in any accepted shape or as a file.

    >>> score("toy:fusion-a", [{0, 1, 2}, {3, 4, 5}], alpha="3/4,1/4").value
    Fraction(119, 7200)
    """
    objective = as_objective(subject, **options)
    return objective.terms(
        read_partition(partition) if isinstance(partition, str | os.PathLike) else partition
    )
