"""Random objectives, and proofs made without the solvers, for testing the checker against brute force."""

import json
import math
from fractions import Fraction
from itertools import combinations

import exactcd as cd
from exactcd.certificates.write import write_certificate
from exactcd.checker.certificate import verify_bytes
from exactcd.core.layer import Layer
from exactcd.core.partition import canonical

KINDS = ("ef", "sf", "lf", "multilayer", "pairs")


def random_labels(rng, size):
    return canonical(rng.randrange(rng.randint(1, size)) for _ in range(size))


def random_layer(rng, name, size, *, directed=False, signed=False):
    weights = [1, 1, 2, Fraction(1, 3), Fraction(7, 10)] + [-1, Fraction(-3, 2)] * signed
    pairs = [(u, v) for u in range(size) for v in range(0 if directed else u, size)]
    chosen = [(u, v) for u, v in pairs if rng.random() < (0.1 if u == v else 0.45)] or [(0, 1)]
    declared = frozenset(node for node in range(size) if rng.random() < 0.2)
    return Layer(name, {pair: rng.choice(weights) for pair in chosen}, directed, declared)


def random_objective(rng, kind, items=6, *, plain=False):
    """An objective with random options. `plain` keeps to undirected layers and the configuration null."""
    count = 1 if kind == "pairs" else rng.randint(1, 3)
    size = max(2, items // count) if kind == "multilayer" else items
    plain = plain or kind == "lf"
    null = "configuration" if plain else rng.choice(["configuration", "configuration", "potts", "matrix"])
    signed = kind == "pairs" or null != "configuration"
    layers = [
        random_layer(rng, f"l{l}", size, directed=not plain and rng.random() < 0.3, signed=signed)
        for l in range(count)
    ]
    nodes = [f"n{node}" for node in range(size)]
    network = cd.Multiplex.from_layers(nodes, layers)
    if null == "matrix":
        null = [[[Fraction(rng.randint(-1, 4), 4) for _ in nodes] for _ in nodes] for _ in layers]
    amounts = [0, Fraction(1, 2), 1, 1, Fraction(5, 3)]
    gammas = [rng.choice(amounts) for _ in layers]
    alpha = [1, *(rng.choice(amounts) for _ in layers[1:])]
    rng.shuffle(alpha)
    if kind == "pairs":
        return cd.PairWeights(network)
    if kind == "ef":
        return cd.EarlyFusion(network, alpha=alpha, gamma=gammas[0], null=null)
    if kind == "sf":
        return cd.SimultaneousFusion(network, alpha=alpha, gamma=gammas, null=null)
    if kind == "lf":
        transient = [[0, 0, *random_labels(rng, size)[2:]] for _ in layers]
        rule = rng.choice(["absorbing", "cluster"])
        return cd.LateFusion(network, alpha=alpha, gamma=gammas[0], transient=transient, rule=rule)
    coupling = rng.choice(["ordinal", "categorical", "given"][: 3 if count > 1 else 2])
    coupled = list(combinations(range(count), 2))
    omegas = [rng.choice(amounts)]
    if coupling == "given":
        links = {
            ((rng.randrange(size), a), (rng.randrange(size), b)): rng.choice([1, Fraction(2, 7)])
            for a, b in coupled * 2
        }
        network = cd.Multiplex.from_layers(nodes, layers, couplings=links)
    else:
        omegas.append({node: rng.choice(amounts) for node in nodes})
    coupled = [(a, b) for a, b in coupled if coupling != "ordinal" or b == a + 1]
    omegas += [{(f"l{b}", f"l{a}"): rng.choice(amounts) for a, b in coupled}] * bool(coupled)
    presence = rng.choice(["all", "active"])
    return cd.Multilayer(
        network, omega=rng.choice(omegas), coupling=coupling, gamma=gammas, presence=presence, null=null
    )


def certificate_of(path, objective, labels, upper_bound, proof, constraints=None, **more):
    write_certificate(path, objective, labels, upper_bound, proof, constraints, **more)
    return json.loads(path.read_text(encoding="utf-8"))


def verified(certificate):
    return verify_bytes(json.dumps(certificate).encode())


def subsets_of(size):
    return [list(block) for count in range(1, size + 1) for block in combinations(range(size), count)]


def columns_proof(rng, problem, pricer):
    """Duals that are just feasible, and a threshold that admits every partition that matters."""
    unit = Fraction(problem.spread + 1, rng.choice([7, 100, 10**9]))
    duals = [0] * problem.size
    for block in sorted(subsets_of(problem.size), key=lambda _: rng.random()):
        missing = math.ceil(problem.block_gain(block) / unit) - sum(duals[i] for i in block)
        duals[rng.choice(block)] += max(0, missing)
    order = rng.sample(range(problem.size), problem.size)
    recipe = {"kind": pricer, "order": order}
    if pricer == "flows":
        recipe["trees"] = [_whole_tree(rng, order[k + 1 :]) for k in range(problem.size)]
    return {
        "kind": "columns",
        "unit": str(unit * problem.unit),
        "duals": duals,
        "threshold": -sum(duals) - 1,
        "pricer": recipe,
    }


def _whole_tree(rng, undecided):
    if not undecided:
        return [-2]
    node = rng.choice(undecided)
    rest = [other for other in undecided if other != node]
    return [node, *_whole_tree(rng, rest), *_whole_tree(rng, rest)]


def cuts_proof(rng, problem, gain, limit=None):
    """Random rows and multipliers, in a tree that branches until the partition is known."""
    size, unit = problem.size, Fraction(problem.spread + 1, rng.choice([7, 1000]))
    rows = []
    for _ in range(12 * (size > 2)):
        some = rng.sample(range(size), rng.randint(3, size))
        cut = rng.randint(1, len(some) - 1)
        rows.append(
            rng.choice(
                [["path", some], ["sides", some[:cut], some[cut:]], ["clique", some]][: 2 + bool(limit)]
            )
        )
    nodes = []

    def grow(groups, apart):
        used = rng.sample(range(len(rows)), min(len(rows), rng.randint(0, 3)))
        node = {"rows": used, "multipliers": [rng.choice([0, 1, 2, 30]) for _ in used], "children": []}
        number = len(nodes)
        nodes.append(node)
        barred = {frozenset((groups[i], groups[j])) for i, j in apart}
        free = [p for p in combinations(sorted(set(groups)), 2) if frozenset(p) not in barred]
        if free:
            i, j = node["pair"] = rng.choice(free)
            node["children"] = [
                grow([i if g == j else g for g in groups], apart),
                grow(groups, [*apart, (i, j)]),
            ]
        return number

    grow(list(range(size)), [])
    target = math.floor(gain / unit) - rng.choice([0, 0, 3])
    return {"kind": "cuts", "unit": str(unit * problem.unit), "target": target, "rows": rows, "nodes": nodes}


def exact_proof(rng, problem, gain, kind):
    """A proof of the given kind whose bound is exactly the optimal gain."""
    if kind == "cuts":
        return cuts_proof(rng, problem, gain)
    if kind in ("elimination", "flows"):
        return columns_proof(rng, problem, kind)
    if kind == "branch":
        pair = rng.sample(range(problem.size), 2)
        repulsion = str(Fraction(rng.randint(0, 9), 7))
        leaves = {"together": {"kind": "subsets"}, "apart": {"kind": "subsets"}}
        return {"kind": "branch", "pair": pair, "repulsion": repulsion, **leaves}
    return {"kind": "subsets"}
