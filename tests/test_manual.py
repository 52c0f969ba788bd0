"""The first pages that a user reads: their examples run, and their links lead somewhere."""

import json
import re
from fractions import Fraction

import pytest

import exactcd as cd
from tests.support import ROOT, run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/solving.md", "docs/objectives.md"])
def test_python_examples_run_and_give_the_fractions_that_they_state(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), flags=re.DOTALL)
    assert examples
    for example in examples:
        names = {}
        exec(example, names)
        for expression, stated in re.findall(
            r"^(.+?)  # .*?(Fraction\(\d+, \d+\))", example, flags=re.MULTILINE
        ):
            assert stated in repr(eval(expression, names))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_first_command_and_its_saved_partition(tmp_path):
    saved, options = tmp_path / "partition.csv", ("toy:fusion-a", "--alpha", "3/4,1/4")
    assert "value   119/7200 (0.016528)" in run_cli("solve", *options, "--output", saved).stdout
    scored = json.loads(run_cli("score", *options, "--partition", saved, "--json").stdout)
    assert (
        Fraction(scored["value"])
        == Fraction(scored["q_sf"]) + Fraction(scored["delta"])
        == Fraction(119, 7200)
    )


@pytest.mark.parametrize("name", cd.__all__)
def test_public_names_exist(name):
    assert callable(getattr(cd, name))
