"""Whole solves as a user runs them: the command line, Ctrl-C, memory, and the public networks."""

import json
import signal
import subprocess
import sys
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from benchmarks.instances import instances
from tests.support import DATA, needs_data, run_cli

TWO_LAYERS = "source,target,layer,weight\n0,1,a,1\n1,2,a,{}\n0,2,b,{}\n"
RING = "source,target\n" + "".join(f"{node},{(node + 1) % 30}\n" for node in range(30))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (TWO_LAYERS.format(-1, 1), [], ["line 3", "negative"]),
        (TWO_LAYERS.format("inf", 1), [], ["line 3", "inf"]),
        (TWO_LAYERS.format(1, "nan"), [], ["line 4", "nan"]),
        (TWO_LAYERS.format(1, 0), [], ["'b'", "zero weight"]),
        (TWO_LAYERS.format(1, 1), ["--alpha", "1,1,1"], ["alpha has 3", "2 layer"]),
        (TWO_LAYERS.format(1, 1), ["--layers", "c"], ["layer", "'c'"]),
        (TWO_LAYERS.format(1, 1), ["--gamma", "-1"], ["gamma", "-1"]),
        (TWO_LAYERS.format(1, 1), ["--time-limit", "nan"], ["time limit"]),
        (TWO_LAYERS.format(1, 1), ["--objective", "multilayer"], ["--omega", "--coupling"]),
        (RING, ["--method", "enumerate"], ["'enumerate'", "30"]),
        (RING, ["--method", "subsets"], ["'subsets'", "30"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "file",
)
def test_bad_input_gets_one_message(text, options, words, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text(text, encoding="utf-8")
    run = run_cli("solve", path, *options)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert all(word in run.stderr for word in words), run.stderr


def test_a_method_that_cannot_fit_is_refused():
    with pytest.raises(cd.InputError, match="'ilp' takes at most"):
        cd.solve(nx.cycle_graph(2_000), method="ilp")
    with pytest.raises(cd.InputError, match="'columns' cannot take directed"):
        cd.solve(nx.path_graph(4, nx.DiGraph), method="columns")


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def finished(child):
    try:
        output = child.communicate(timeout=300)[0]
    finally:
        child.kill()
    assert child.returncode == 0
    return output


@pytest.mark.parametrize("objective", ["ef", "lf"])
def test_a_toy_loads_neither_numba_nor_sympy(objective):
    code = f"""
import atexit, sys
from exactcd.cli import main
atexit.register(lambda: print(sorted({{"numba", "sympy"}} & sys.modules.keys())))
sys.argv = ["exactcd", "solve", "toy:fusion-a", "--objective", "{objective}", "--all", "--json"]
main()
"""
    *printed, loaded = finished(python(code)).splitlines()
    assert (json.loads("".join(printed))["status"], loaded) == ("optimal", "[]")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_returns_a_bounded_result():
    code = """
import json, signal, networkx as nx, exactcd as cd
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test runner in the background ignores it
result = cd.solve(nx.gnm_random_graph(300, 2000, seed=1), progress=lambda _: print("running", flush=True))
print(json.dumps({**result.to_dict(), "interrupted": result.interrupted}))
"""
    with python(code) as child:
        assert child.stdout.readline() == "running\n"
        child.send_signal(signal.SIGINT)
        result = json.loads(finished(child).splitlines()[-1])
    assert (result["status"], result["interrupted"]) == ("bounded", True)
    value = cd.score(nx.gnm_random_graph(300, 2000, seed=1), result["communities"]).value
    assert value == Fraction(result["value"]) < Fraction(result["upper_bound"]) <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory in Linux's unit")
def test_a_long_cycle_needs_far_less_than_quadratic_memory():
    code = """
import networkx as nx, exactcd as cd
result = cd.solve(nx.cycle_graph(30_000), time_limit=1.5)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(result.value, result.upper_bound, peak.split()[1])
"""
    value, bound, kilobytes = map(Fraction, finished(python(code)).split())
    arcs = 173  # of equal length, they give 1 - arcs / n - 1 / arcs; these lengths are within one of that
    assert value <= 1 - Fraction(arcs, 30_000) - Fraction(1, arcs) and bound > Fraction(988, 1000)
    assert kilobytes * 1024 < 30_000**2 * 0.7  # under one byte for each pair, the libraries included


QUICK = (
    "karate",
    "dolphins",
    "lesmis",
    "a00",
    "p53",
    "netscience",
    "aarhus-ef",
    "aarhus-sf",
    "london-ef",
    "wildcats",
)


@needs_data
@pytest.mark.parametrize("instance", instances(*QUICK), ids=lambda instance: instance.name)
def test_public_networks(instance):
    result = cd.solve(instance.objective(DATA))
    assert (result.status, result.value) == ("optimal", Fraction(instance.value))
