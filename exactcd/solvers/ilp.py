"""The textbook integer programme (Grötschel and Wakabayashi, 1989), in floating point.

It is here to be read, exported and compared with. Its "optimal" rests on HiGHS's tolerances.
"""

from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import highspy
import pulp

from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike, replacing
from exactcd.core.layer import Pair
from exactcd.core.partition import components
from exactcd.core.problem import Problem
from exactcd.solvers.task import Outcome, Task, unsolved

MAX_ROWS = 1_000_000
COST_BITS = 40
"""HiGHS is most reliable on integer costs, which must stay well within a float's precision."""


def model(problem: Problem, deadline: Deadline) -> tuple[pulp.LpProblem, dict[Pair, Any], int] | None:
    """Return the programme, its variables x_i_j, and the gain for one unit of cost; None if time ran out.

    It minimises minus the gain. A triangle row is needed only where one of its two sides is a positive
    pair (after Miyauchi and Sukegawa, 2015): the positive pairs that are kept then connect each community.
    """
    size = problem.size
    if (rows := max(2 * len(problem.positive) * (size - 2), size * (size - 1) // 2)) > MAX_ROWS:
        raise InputError(
            f"method 'ilp' takes at most {MAX_ROWS:,} rows or variables, but this problem needs about "
            f"{rows:,}; use --method auto"
        )
    programme = pulp.LpProblem("partition", pulp.LpMinimize)
    weights = {pair: problem.weight(*pair) // problem.granule for pair in combinations(range(size), 2)}
    together = {(i, j): programme.add_variable(f"x_{i}_{j}", cat="Binary") for i, j in weights}
    divisor = 1 << max(0, max(map(abs, weights.values()), default=0).bit_length() - COST_BITS)
    programme += pulp.lpSum(-weight / divisor * together[pair] for pair, weight in weights.items())
    number = count()
    for i, j in problem.positive:
        if deadline.expired():
            return None
        for middle, end in ((i, j), (j, i)):
            for other in range(size):
                side = (min(middle, other), max(middle, other))
                if other not in (i, j) and (other > end or side not in problem.positive):
                    third = together[min(end, other), max(end, other)]
                    programme += together[i, j] + together[side] - third <= 1, f"t{next(number)}"
    return programme, together, divisor * problem.granule


def solve(problem: Problem, task: Task) -> Outcome:
    """Solve the programme with HiGHS. The bound is the exact but weak sum of positive pairs."""
    if task.max_communities is not None:
        raise InputError("method 'ilp' cannot limit the number of communities; use --method auto")
    if not problem.positive:
        return replace(unsolved(problem, task, "ilp"), floats_say_optimal=True)
    # PuLP's handing over and reading back cannot be stopped, and take nearly as long as building the model.
    with task.deadline.within(task.deadline.remaining / 2) as building:
        built = model(problem, building)
    if built is None or (seconds := task.deadline.remaining - building.seconds) <= 0:
        return unsolved(problem, task, "ilp")
    programme, together, _ = built

    def interrupt(kind: Any, message: str, state: Any, control: Any, user_data: Any) -> None:
        control.user_interrupt = task.deadline.expired()

    kinds = highspy.cb.HighsCallbackType
    solver = pulp.HiGHS(
        msg=False,
        gapRel=0,
        gapAbs=0,
        threads=1,
        mip_heuristic_run_feasibility_jump=False,  # it runs for seconds without looking at the clock
        timeLimit=min(seconds, 1e9),
        callbackTuple=(interrupt, None),
        callbacksToActivate=[kinds.kCallbackMipInterrupt, kinds.kCallbackSimplexInterrupt],
    )
    programme.solve(solver)
    kept = (pair for pair in problem.positive if (together[pair].varValue or 0) > 0.5)
    # PuLP 3 reports "Optimal" after a time limit too, so ask HiGHS itself.
    finished = programme.solverModel.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return replace(
        unsolved(problem, task, "ilp", [components(problem.size, kept)]), floats_say_optimal=finished
    )


def export(problem: Problem, path: PathLike) -> int:
    """Write the programme as an LP or MPS file, and return the gain for one unit of its cost."""
    suffix = Path(path).suffix.lower()
    require_choice("model file ending", suffix, (".lp", ".mps"))
    built = model(problem, Deadline())
    assert built is not None
    programme, _, step = built
    with replacing(path) as stream, TemporaryDirectory() as folder:
        draft = Path(folder, f"model{suffix}")
        (programme.writeLP if suffix == ".lp" else programme.writeMPS)(str(draft))
        stream.write(draft.read_text(encoding="utf-8"))
    return step
