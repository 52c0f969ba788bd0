import json
import random
import re
import subprocess
import sys
from fractions import Fraction as F

import pytest

import exactcd as cd
from exactcd.core.files import bundled
from exactcd.core.layer import Layer
from exactcd.theory.bounds import find_mergers
from exactcd.theory.checks import CHECKS, check
from exactcd.theory.checks.trial import Trial
from exactcd.theory.networks import ring_of_cliques, written
from exactcd.theory.symbolic import fusion, multilayer
from exactcd.theory.symbolic.evaluation import evaluate
from exactcd.theory.write_ups import pages
from tests.support import ROOT, random_multiplex, run_cli

WITNESSES = {
    "example-2-as-printed": {"printed": F(3, 5), "bound": F(7, 5), "omega": 1, "optimum": F(4146, 85) + 22},
    "eq-14-as-printed": {"bound": F(-1, 4), "eq_17": F(7, 8), "printed_limit": F(3, 5), "limit": F(12, 5)},
    "merger-detected-below-omega": {"omega": F(1, 3), "bound": F(1, 2), "optimum": F(11, 3)},
    "merger-undetected-above-omega": {"omega": F(1, 3), "bound": F(1, 4), "optimum": 7},
    "example-1-as-printed": {"q_all": 0, "optimum": 2},
    "conclusion-i-as-printed": {"omega": F(1, 4), "bound": F(9, 20), "optimum": F(38, 5)},
    "conclusion-iv-as-printed": {"omega": F(1, 20), "bound": 0, "optimum": F(29, 5)},
    "theta-nonnegative": {"q_sf": F(-2, 9), "value": F(-1, 2), "theta": F(-5, 18)},
    "ef-is-weighted-sum": {"q_ef": F(-1, 8), "q_sf": F(-1, 4)},
    "ef-profile-concave": {"optimum": 0, "mean_of_layer_optima": F(1, 2)},
    "cluster-network-lemma-1": {"q_sf": F(4, 9), "value": F(3, 8), "theta": F(-5, 72)},
}
TRUE_CLAIMS = [name for name in CHECKS if name not in WITNESSES]


@pytest.fixture(scope="module")
def everything():
    return cd.prove(time_limit=None)


def test_every_claim_gets_its_verdict(everything):
    assert {
        claim.name: claim.witness.case.values for claim in everything if claim.verdict == "refuted"
    } == WITNESSES
    for name in TRUE_CLAIMS:
        claim = everything[name]
        assert (claim.verdict, claim.evidence.unsolved) == ("proved", 0)
        assert claim.evidence.cases and claim.proof.formulas and claim.proof.hypotheses and claim.proof.scope


def test_the_write_ups_are_not_stale(everything):
    on_disk = {path.name: path.read_text(encoding="utf-8") for path in bundled("proofs").glob("*.md")}
    assert on_disk == pages(everything.claims), "run: exactcd prove --write-ups proofs"
    assert {path.stem for path in bundled("proofs").glob("*.py")} == set(CHECKS)


def test_the_errata_leave_out_what_the_papers_do_not_claim(everything):
    errata = pages(everything.claims)["errata.md"]
    unclaimed = {"theta-nonnegative", "ef-profile-concave", "cluster-network-lemma-1"}
    assert {name for name in WITNESSES if name not in errata} == unclaimed


def test_links_in_the_write_ups_lead_somewhere(everything):
    for text in pages(everything.claims).values():
        assert all((bundled("proofs") / target).is_file() for target in re.findall(r"\]\(([^)]+)\)", text))


def test_a_derivation_runs_by_itself():
    script = [sys.executable, bundled("proofs") / "theta-nonnegative.py"]
    assert "theta = -5/18" in subprocess.run(script, capture_output=True, text=True, check=True).stdout


def test_json_carries_a_witness_that_can_be_read_back(tmp_path):
    [claim] = json.loads(run_cli("prove", "ef-is-weighted-sum", "--json").stdout)["claims"]
    (tmp_path / "net.json").write_text(json.dumps(claim["witness"]["network"]))
    assert (claim["name"], claim["verdict"]) == ("ef-is-weighted-sum", "refuted")
    assert cd.prove(claim["name"], on=tmp_path / "net.json").claims[0].on.verdict == "fails"


def test_an_unknown_claim_lists_the_known_ones():
    done = run_cli("prove", "theorem-9")
    assert done.returncode == 2 and all(name in done.stderr for name in CHECKS)


def dense(layer, size, total=None):
    matrix = [[F(0)] * size for _ in range(size)]
    for (u, v), weight in layer.edges.items():
        for row, column in ((u, v), (v, u)):
            matrix[row][column] += weight / (total or 1)
    return matrix


def test_the_symbolic_fusion_objectives_are_the_librarys():
    rng = random.Random(3)
    for _ in range(4):
        network = random_multiplex(rng, 4, 2, weights=(1, 2, 5), loops=True)
        late = cd.LateFusion(network, alpha=[2, 3], gamma="3/4")
        labels = late.labels([rng.randrange(3) for _ in range(4)])
        data = {
            "n": 4,
            "L": 2,
            "q": 3,
            "gamma": late.gamma,
            "alpha": late.alpha,
            "s": [[c == x for c in range(3)] for x in labels],
        }
        for name, source in (("A", network), ("A'", late.transient_network)):
            data[name] = [dense(layer, 4, layer.weight) for layer in source.layers]
        terms = late.terms_at(labels)
        formulas = (fusion.Q_EF, fusion.Q_SF, fusion.Q_LF, fusion.Delta, fusion.Theta, fusion.transient.Delta)
        assert [evaluate(formula, data, fusion.VOCABULARY.definitions) for formula in formulas] == [
            *(terms.q_ef, terms.q_sf, terms.value, terms.delta, terms.theta, terms.delta_transient)
        ]


def test_the_symbolic_multilayer_objective_is_the_librarys():
    rng, nodes = random.Random(4), range(6)
    blocks = [0, 0, 1, 2, 3, 3]  # K is the first four nodes
    for _ in range(3):
        network = random_multiplex(rng, 6, 2, weights=(1, 3), loops=True)
        objective = cd.Multilayer(network, omega="2/7", coupling="ordinal", gamma="5/4")
        A = [dense(layer, 6) for layer in network.layers]
        R = [[[sum(a[i]) * sum(a[j]) / sum(map(sum, a)) for j in nodes] for i in nodes] for a in A]
        data = {
            "n": 6,
            "L": 2,
            "t": 3,
            "z": 1,
            "alpha": 1,
            "beta": 2,
            "gamma": F(5, 4),
            "omega": F(2, 7),
            "A": A,
            "R": R,
        }
        data |= {"C": [[0, 1], [1, 0]], "x": [[r == block for r in range(3)] for block in blocks]}
        data |= {
            "D": [[[min(i, j) > 3 for j in nodes] for i in nodes]] * 2,
            "E": [[[i > 3] * 2] * 2 for i in nodes],
        }
        data |= {"k": list(map(sum, A[0])), "m": network.layers[0].weight}
        joined = [0, 0, 0, 0, 3, 3]
        [merger] = find_mergers(objective, objective.by_layer(blocks + joined))
        formulas = (
            multilayer.Q_merge,
            multilayer.Q_all,
            multilayer.Q_split,
            multilayer.Omega,
            multilayer.EQ_13,
        )
        assert [evaluate(formula, data, multilayer.VOCABULARY.definitions) for formula in formulas] == [
            *map(objective.score, (blocks + joined, joined * 2, blocks * 2)),
            *[merger.bound] * 2,
        ]


ARCS = cd.Multiplex.from_layers(
    range(4), [Layer("a", {(0, 1): 1, (3, 2): 2}, True), Layer("b", {(1, 2): 1, (2, 0): 1}, True)]
)
PAIR = written("01 23", "01 02 03")


@pytest.mark.parametrize(
    ("network", "options", "name", "cause"),
    [
        (ARCS, {}, "theorem-1", "directed"),
        (ARCS, {}, "gamma-omega-line", "undirected"),
        (written("01 23:-1", "01 12"), {}, "omega-bound", "negative"),
        (PAIR, {"null": "potts"}, "lemma-1", "null model"),
        (PAIR, {"gamma": "1,2"}, "theorem-1", "one gamma"),
        (PAIR, {"omega": {("1", "2"): 1}}, "omega-bound", "one ω"),
        (written("01 23", "01 12"), {"presence": "active"}, "omega-bound", "absent"),
        (written("01 23", "01 12", "13"), {"coupling": "categorical"}, "conclusion-iii", "several others"),
        (written("01 23"), {}, "omega-bound", "one layer"),
        (written("01 23", "02 13"), {}, "merger-detected-below-omega", "no merger"),
        (written("01", ""), {}, "theorem-1", "zero weight"),
        (PAIR, {}, "example-1", "not empty layers"),
    ],
)
def test_a_broken_hypothesis_is_named(network, options, name, cause):
    [claim] = cd.prove(name, on=network, **options).claims
    assert (claim.on.verdict, cause in claim.on.reason) == ("inapplicable", True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"coupling": "categorical"},
        {"presence": "active"},
        {"null": "potts", "gamma": "1/2"},
        {"gamma": "1,2,1/2"},
        {"alpha": "0,1,2"},
        {"gamma": 0},
        {"omega": 0},
    ],
)
def test_true_claims_and_their_formulas_hold_on_random_networks(options):
    rng, held = random.Random(str(options)), 0
    for number in range(4):
        layers = 3 if number == 3 or any("," in str(value) for value in options.values()) else 2
        network = random_multiplex(rng, 6 - layers, layers, weights=(1, 1, 3), loops=number == 1)
        if number == 2:
            network = cd.Multiplex.from_layers(
                network.nodes, [Layer(l.name, l.edges, True) for l in network.layers]
            )
        verdicts = [cd.prove(name, on=network, **options).claims[0].on.verdict for name in TRUE_CLAIMS]
        assert set(verdicts) <= {"holds", "inapplicable"}
        held += verdicts.count("holds")
    assert held >= 8


def test_on_lists_every_claim():
    record = cd.prove(on="toy:fusion-a", alpha="3,1").to_dict()
    here = {claim["name"]: claim["on"]["verdict"] for claim in record["claims"]}
    assert (list(here), here["theorem-1"], here["ef-is-weighted-sum"]) == (list(CHECKS), "holds", "fails")


def test_an_unsolved_network_is_not_said_to_hold():
    network = random_multiplex(random.Random(0), 20, 2, density=0.3)
    for name in ("theorem-1", "conclusion-iii", "sf-vertex"):
        assert cd.prove(name, on=network, time_limit=0).claims[0].on.verdict == "undecided"


def test_triangles_in_a_ring_are_joined_past_eight():
    for count, joined in ((7, False), (9, True)):
        trial = Trial(ring_of_cliques(count, 3, [1, 1]))
        [case] = check("ring-of-cliques", trial).cases
        assert case.holds and (case.values["gain_ef"] > 0) == joined
        assert (len(cd.solve(trial.network).communities) < count) == joined


def test_the_documented_identity_of_ones_own(tmp_path):
    page = (ROOT / "docs" / "theory.md").read_text(encoding="utf-8")
    [source] = re.findall(r"```python\n(# variance\.py.*?)```", page, flags=re.DOTALL)
    script = tmp_path / "variance.py"
    script.write_text(source, encoding="utf-8")
    assert cd.prove(script, write_ups=tmp_path).claims[0].verdict == "proved"
    assert "\\sum_{l=1}^{L}" in (tmp_path / "variance.md").read_text(encoding="utf-8")
    script.write_text(source.replace("given=[shares]", "given=[]"), encoding="utf-8")
    [claim] = cd.prove(script).claims
    assert (claim.verdict, "differ by" in claim.reason) == ("not-proved", True)


def test_write_ups_never_replace_a_users_file(tmp_path):
    (tmp_path / "sf-vertex.md").write_text("mine")
    with pytest.raises(cd.InputError, match="not a generated page"):
        cd.prove("sf-vertex", write_ups=tmp_path)
    assert (tmp_path / "sf-vertex.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        (None, {"gamma": 2}, "--on"),
        ("missing.py", {}, "no such file"),
        ("theorem-1", {"on": PAIR, "alpha": "1,2,3"}, "3 value"),
        ("theorem-1", {"on": PAIR, "coupling": "diagonal"}, "unknown coupling"),
    ],
)
def test_bad_requests_are_refused(name, options, cause):
    with pytest.raises(cd.InputError, match=cause):
        cd.prove(name, **options)


@pytest.mark.parametrize("page", ["theory", "mergers", "late-fusion"])
def test_the_python_in_the_docs_runs_and_prints_what_it_says(page, capsys):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for source in re.findall(r"```python\n(.*?)```", text, flags=re.DOTALL):
        exec(source, {})
    printed = capsys.readouterr().out
    assert printed and all(promise in printed for promise in re.findall(r"print\(.*\)  # (.*)", text))
