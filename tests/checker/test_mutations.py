"""However a certificate is altered, what the checker accepts is true, and what it refuses raises nothing."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest

import exactcd as cd
from exactcd.checker.certificate import verify_bytes
from exactcd.core.layer import Layer
from exactcd.core.partition import all_partitions, canonical
from tests.checker.forging import KINDS, certificate_of, exact_proof, random_objective, verified
from tests.support import brute_force

STRANGERS = [None, True, 1.0, -1, 10**30, "", "1/0", "1e9", " 1", "x", [], [[]], {}, {"kind": "positive"}]


def objective_in(certificate):
    """Read a certificate's objective with the package, whose formulas the checker does not share."""
    stated, network = dict(certificate["objective"]), certificate["network"]
    nodes = [f"n{node}" for node in range(len(network["nodes"]))]

    def multiplex(records, couplings=None):
        layers = []
        for number, record in enumerate(records):
            rows = [(u, v, Fraction(w)) for u, v, w in record["edges"]]
            declared = frozenset(record.get("declared", ())).union(*(row[:2] for row in rows))
            edges = Layer.summing("", rows, directed=record["directed"]).edges
            layers.append(Layer(str(number), edges, record["directed"], declared))
        return cd.Multiplex.from_layers(nodes, layers, couplings=couplings)

    couplings = Counter()
    for u, a, v, b, weight in network.get("couplings", ()):
        couplings[tuple(sorted([(u, a), (v, b)]))] += Fraction(weight)
    if isinstance(stated.get("null"), list):
        stated["null"] = multiplex(stated["null"])
    if isinstance(omega := stated.get("omega"), dict):
        by_pair = {(a, b): x for a, b, x in omega.get("layers", ())}
        stated["omega"] = dict(zip(nodes, omega["nodes"], strict=True)) if "nodes" in omega else by_pair
    name = stated.pop("name")
    if name == "lf":
        del stated["null"]
        stated["transient"] = [
            x if a != "0" else None for x, a in zip(stated["transient"], stated["alpha"], strict=True)
        ]
    kinds = (cd.EarlyFusion, cd.SimultaneousFusion, cd.LateFusion, cd.Multilayer, cd.PairWeights)
    return kinds[KINDS.index(name)](multiplex(network["layers"], dict(couplings)), **stated)


def assert_true(certificate, answer):
    objective = objective_in(certificate)
    assert objective.value_at(canonical(certificate["claim"]["partition"])) == answer.value
    assert max(map(objective.value_at, all_partitions(len(objective.items)))) <= answer.upper_bound


def places(value):
    """Every (container, key) inside a JSON value."""
    for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(entry, list | dict):
            yield from places(entry)


def mutate(rng, section):
    holder, key = rng.choice(list(places(section)))
    old, luck = holder[key], rng.random()
    if luck < 0.1:
        del holder[key]
    elif luck < 0.2:
        holder[key] = rng.choice(STRANGERS)
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = rng.choice([old - 1, old + 1, 0, -old, old // 2, 2 * old])
    elif isinstance(old, str) and old[-1:].isdigit() and old[0] in "-0123456789":
        holder[key] = str(
            Fraction(old) * rng.choice([-1, 0, 2, Fraction(9, 10), Fraction(1, 2), Fraction(11, 10)])
        )
    elif isinstance(old, str):
        words = ["ef", "sf", "potts", "configuration", "all", "active", "ordinal", "categorical", "cluster"]
        holder[key] = rng.choice([*words, "path", "clique", "positive", "flows", "elimination"])
    elif isinstance(old, list) and old:
        holder[key] = rng.choice([old[::-1], old[:-1], old[1:], [*old, old[0]]])


def assert_mutants_prove_nothing_false(rng, certificate, ranked, rounds):
    """Return how many mutants were accepted. `ranked` is the brute force of the original objective."""
    text, accepted = json.dumps(certificate), 0
    worse = next((entry for entry in ranked if entry[0] < ranked[0][0]), None)
    for _ in range(rounds):
        mutant = json.loads(text)
        section = rng.choice(["claim", "network", "objective", "proof", "proof", "proof"])
        mutate(rng, mutant[section])
        if (answer := verified(mutant)).valid:
            accepted += 1
            if section == "proof":
                assert answer.upper_bound >= ranked[0][0]
            else:
                assert_true(mutant, answer)
        if (
            section == "proof" and worse
        ):  # the altered proof is now offered for a partition that is not optimal
            mutant["claim"] = {"value": str(worse[0]), "upper_bound": str(worse[0]), "partition": worse[1]}
            assert not verified(mutant)
    return accepted


@pytest.mark.parametrize("step", ["subsets", "branch", "elimination", "flows", "cuts"])
def test_mutants_of_forged_proofs(tmp_path, step):
    rng, accepted = random.Random(step), 0
    for kind in KINDS * 2:
        objective = random_objective(rng, kind, 4, plain=step in ("elimination", "flows"))
        ranked = brute_force(objective)
        proof = exact_proof(rng, objective.problem, objective.problem.gain(ranked[0][1]), step)
        certificate = certificate_of(tmp_path / "c.json", objective, ranked[0][1], ranked[0][0], proof)
        accepted += assert_mutants_prove_nothing_false(rng, certificate, ranked, 40)
    assert 10 < accepted < 300


@pytest.mark.parametrize("method", ["auto", "enumerate", "columns", "cuts"])
def test_mutants_of_the_solvers_proofs(tmp_path, method):
    rng, path, accepted = random.Random(method), tmp_path / "c.json", 0
    for kind in KINDS[:4] * 2:
        objective = random_objective(rng, kind, 6, plain=True)
        assert cd.solve(objective, method=method, certificate=path).status == "optimal"
        assert cd.verify(path).optimal
        certificate = json.loads(path.read_text(encoding="utf-8"))
        accepted += assert_mutants_prove_nothing_false(rng, certificate, brute_force(objective), 25)
    assert accepted < 150


def test_a_file_cut_short_anywhere_is_rejected(tmp_path):
    path = tmp_path / "c.json"
    cd.solve("toy:fusion-a", method="columns", certificate=path)
    data = path.read_bytes().rstrip()
    assert verify_bytes(data).optimal
    assert all("cut short" in verify_bytes(data[:length]).reason for length in range(len(data)))
