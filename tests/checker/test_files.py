"""Certificates as files: writing, the command, the checker on its own, limits and messages."""

import ast
import json
import os
import random
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from exactcd.certificates.write import write_certificate
from exactcd.checker import reading
from exactcd.checker.certificate import verify_bytes
from tests.checker.forging import KINDS, certificate_of, random_objective, verified
from tests.support import DATA, ROOT, needs_data, run_cli

CHECKER = ROOT / "exactcd" / "checker"


@pytest.fixture
def example():
    """The example in the specification."""
    manual = (ROOT / "docs" / "certificates.md").read_text(encoding="utf-8")
    return json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])


def test_the_documented_example(example):
    answer = verified(example)
    assert (answer.optimal, answer.value) == (True, Fraction(1, 6))


def test_a_copy_of_the_folder_runs_without_the_package(tmp_path, example):
    folder = shutil.copytree(CHECKER, tmp_path / "referee", ignore=shutil.ignore_patterns("__pycache__"))
    path = tmp_path / "c.json"

    def run(*more):
        command = [sys.executable, "-I", "-S", folder, path, *more]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=60, check=False)

    assert run().returncode == 2
    path.write_text(json.dumps(example))
    done = run()
    assert (done.returncode, done.stderr) == (0, "")
    assert "No partition has a value above 1/6." in done.stdout
    path.write_text(json.dumps(example).replace('"1/6"', '"1/5"'))
    done = run("--json")
    assert (done.returncode, json.loads(done.stdout)["valid"]) == (1, False)


def test_the_checker_uses_only_the_standard_library_and_no_float():
    for file in CHECKER.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names
            if isinstance(node, ast.ImportFrom):
                assert node.level == 1 or (
                    not node.level and node.module.split(".")[0] in sys.stdlib_module_names
                )
            assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))
            assert not (isinstance(node, ast.Name) and node.id in ("float", "eval", "exec"))


def test_the_command_and_its_exit_status(tmp_path):
    path = tmp_path / "c.json"
    assert run_cli("verify", path).returncode == 2
    value = str(cd.solve("toy:fusion-a", certificate=path).value)
    done = run_cli("verify", path, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["valid"], answer["value"], answer["upper_bound"]) == (
        0,
        True,
        value,
        value,
    )
    path.write_bytes(path.read_bytes()[:-9])
    done = run_cli("verify", path)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("rejected: the file is cut short")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("certificate/1", "certificate/2", 'format is "exactcd-certificate/2"'),
        ('"value": "1/6"', '"value": "1/7"', "claim: the partition's value is 1/6, not 1/7"),
        ('"value": "1/6"', '"value": "1/6", "value": "1/6"', "repeats a key"),
        ('"value": "1/6"', '"value": "1/6", "unique": true', "unknown key 'unique'"),
        ("[4, 4, 4, 4]", "[4, 4, 4, 3]", r"proof: columns: elimination: the set \[2, 3\] gains more"),
        ("[4, 4, 4, 4]", "[4, 4, 4, 44]", "proof: it gives the upper bound .*, but 1/6 is claimed"),
        ("[4, 4, 4, 4]", "[4, 4, 4, 4.0]", "floating-point"),
        ("[4, 4, 4, 4]", "[4, 4, 4, true]", "duals is true"),
        ('"threshold": 0', '"threshold": 1', "threshold"),
        ('"order": [0, 1, 2, 3]', '"order": [0, 1, 2, -1]', "order is -1"),
        ('"order": [0, 1, 2, 3]', '"order": [0, 1, 2, 2]', "order repeats"),
        ('[2, 3, "1"]', '[2, 4, "1"]', "an edge's end is 4"),
        ('[2, 3, "1"]', '[2, 1, "1"]', "an edge twice"),
        ('[2, 3, "1"]', '[2, 3, "-1"]', "not negative"),
        ('[2, 3, "1"]', '[2, 3, "1e999999999"]', "weight"),
        ('[2, 3, "1"]', f'[2, 3, "{"9" * 100_001}"]', "limit of 100,000 digits"),
        ('"gamma": ["1"]', '"gamma": ["-1"]', "gamma"),
        ('"alpha": ["1"]', '"alpha": ["2"]', "sum to 1"),
        ('"threshold": 0', f'"threshold": {"[" * 200_000}', "not JSON"),
    ],
    ids=lambda text: text[:25],
)
def test_a_rejection_names_its_cause(example, old, new, reason):
    text = json.dumps(example)
    assert old in text
    assert re.search(reason, verify_bytes(text.replace(old, new).encode()).reason)


def test_sizes_past_the_limits(tmp_path):
    path = tmp_path / "c.json"
    clique = cd.Modularity(nx.complete_graph(40))
    wide = {"kind": "elimination", "order": list(range(40))}
    deep = {"kind": "positive"}
    for _ in range(200):
        deep = {"kind": "merge", "steps": [], "then": deep}
    for proof, what in [
        ({"kind": "subsets"}, "22 nodes"),
        ({"kind": "columns", "unit": "1", "duals": [0] * 40, "threshold": 0, "pricer": wide}, "table rows"),
        (deep, "nested steps"),
    ]:
        assert what in verified(certificate_of(path, clique, (0,) * 40, 1, proof)).reason
    os.truncate(path, reading.MAX_BYTES + 1)
    assert "bytes" in cd.verify(path).reason


def test_numbers_of_many_thousand_digits(tmp_path):
    huge, path = 10**5000, tmp_path / "c.json"
    objective = cd.Modularity(
        cd.Multiplex.from_edges(4, [(0, 1, huge + 1), (1, 2, Fraction(1, huge)), (2, 3, huge)])
    )
    labels = (0, 0, 1, 1)
    proof = {"kind": "merge", "steps": [[0, 1, 0, huge]], "then": {"kind": "subsets"}}
    write_certificate(path, objective, labels, objective.value_at(labels), proof)
    answer = cd.verify(path)
    assert answer.optimal
    assert answer.value == objective.value_at(labels)
    assert len(answer.to_dict()["value"]) > 20_000


def test_any_labels_and_names_stay_text(tmp_path):
    graph = nx.path_graph([(0, 1), frozenset([2]), 1, "1", float("inf"), "\ud800"])
    cd.solve({"\x1b[2Jred\n": graph}, certificate=tmp_path / "c.json")
    answer = cd.verify(tmp_path / "c.json")
    assert answer.optimal
    assert all(line.isprintable() for line in answer.lines)


def test_an_interrupted_write_changes_nothing(tmp_path):
    class Interrupting(dict):
        def items(self):
            raise KeyboardInterrupt

    kept, objective = tmp_path / "kept.json", cd.Modularity(nx.path_graph(4))
    kept.write_text("earlier")
    for path in (kept, tmp_path / "new.json"):
        with pytest.raises(KeyboardInterrupt):  # the proof comes last, so the rest is written by then
            write_certificate(path, objective, (0, 0, 1, 1), 1, Interrupting(kind="positive"))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.json", "earlier")]


@pytest.mark.parametrize("method", ["auto", "subsets", "columns", "cuts"])
def test_the_solvers_proofs_verify_whether_finished_or_not(tmp_path, method):
    rng, path, statuses = random.Random(method), tmp_path / "c.json", set()
    for kind in KINDS[: 4 if method == "columns" else 5] * 3:
        objective = random_objective(rng, kind, 12 if method == "subsets" else 15, plain=method == "columns")
        a, b, c = rng.sample(objective.items, 3)
        for options in ({}, {"time_limit": 0}, {"together": [[a, b]], "apart": [[b, c]]}):
            result = cd.solve(objective, method=method, certificate=path, **options)
            answer = cd.verify(path)
            assert (answer.reason, answer.value, answer.upper_bound) == (
                None,
                result.value,
                result.upper_bound,
            )
            statuses.add(result.status)
    assert statuses == {"optimal", "bounded"}


@needs_data
def test_london(tmp_path):
    path = tmp_path / "c.json"
    cd.solve(
        DATA / "multiplex/london/london_transport_multiplex.edges", alpha="2/5,2/5,1/5", certificate=path
    )
    answer = cd.verify(path)
    assert (answer.optimal, answer.value) == (True, Fraction(21161227283037, 25487372457800))
    assert path.stat().st_size < 5_000_000
