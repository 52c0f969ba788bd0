"""Data and brute force that several test modules share."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import combinations_with_replacement
from pathlib import Path

import pytest

import exactcd as cd
from exactcd.core.partition import all_partitions

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public networks are not beside the checkout")


def cases(name):
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text(encoding="utf-8"))


def run_cli(*arguments, **options):
    command = [sys.executable, "-m", "exactcd", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)


def brute_force(objective):
    """Every partition with its value by the literal formula, best first."""
    scored = [(objective.value_at(labels), labels) for labels in all_partitions(len(objective.items))]
    return sorted(scored, key=lambda entry: -entry[0])


def random_edges(rng, size, *, density=0.5, weights=(1,), loops=False):
    """At least one edge; nodes may be isolated."""
    pairs = [(u, v) for u, v in combinations_with_replacement(range(size), 2) if u != v or loops]
    chosen = [pair for pair in pairs if rng.random() < density] or [rng.choice(pairs)]
    return [(u, v, Fraction(rng.choice(weights))) for u, v in chosen]


def random_multiplex(rng, size, layers, **options):
    return cd.Multiplex.from_edges(size, *(random_edges(rng, size, **options) for _ in range(layers)))
