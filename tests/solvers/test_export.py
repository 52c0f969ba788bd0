"""Exported programmes, solved again by HiGHS from the file."""

import highspy
import pytest

import exactcd as cd
from exactcd.core.partition import components
from tests.solvers.instances import solved


@pytest.mark.parametrize("ending", ["lp", "mps"])
@pytest.mark.parametrize("seed", range(24))
def test_the_file_has_the_same_optimum(seed, ending, tmp_path, request):
    objective, scored = solved(seed)
    path = tmp_path / f"model.{ending}"
    constant, factor = cd.export(objective, path)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0)
    request.addfinalizer(lambda: highspy.Highs.resetGlobalScheduler(True))
    assert highs.readModel(str(path)) == highspy.HighsStatus.kOk
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    minimum, model = highs.getInfo().objective_function_value, highs.getLp()
    assert float(constant) - float(factor) * minimum == pytest.approx(float(scored[0][0]), abs=1e-9)
    columns = zip(model.col_names_, model.col_cost_, highs.getSolution().col_value, strict=True)
    kept = [tuple(map(int, name.split("_")[1:])) for name, cost, x in columns if cost < 0 and x > 0.5]
    assert objective.score(components(len(objective.items), kept)) == scored[0][0]


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(cd.InputError, match=r"\.lp"):
        cd.export("toy:fusion-a", tmp_path / "model.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("method", "status"), [("ilp", "numerically-optimal"), ("columns", "optimal")])
def test_the_callers_own_use_of_highs_does_no_harm(method, status, request):
    request.addfinalizer(lambda: highspy.Highs.resetGlobalScheduler(True))
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 2)  # HiGHS keeps one scheduler for each calling thread
    highs.addVar(0, 1)
    highs.run()
    assert cd.solve("toy:fusion-a", method=method).status == status
