"""The claims about particular families of networks: Examples 1 and 2, and the ring of cliques."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import Any

from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import canonical
from exactcd.objectives.fusion import SimultaneousFusion
from exactcd.objectives.late_fusion import TransientFusion
from exactcd.objectives.multilayer import Multilayer
from exactcd.theory.checks.candidates import Candidate, candidates, describe, some_optimum_shows
from exactcd.theory.checks.fusion import early_fusion
from exactcd.theory.checks.trial import Case, Inapplicable, Trial
from exactcd.theory.networks import clique_after_empty_layers, ring_of_cliques
from exactcd.theory.optima import optima_of


def example_1(trial: Trial) -> Iterator[Case]:
    """After empty layers, a clique makes P_all the only optimum exactly when γ < N/(N - 1)."""
    objective, size = _example_1(trial), len(trial.network.nodes)
    result, gamma, limit = trial.optimum(objective), trial.gammas[-1], Fraction(size, size - 1)
    together, alone = (0,) * len(objective.items), tuple(range(size)) * len(objective.sums)
    values = {"q_all": objective.value_at(together), "q_alone": objective.value_at(alone)}
    holds = result.value == max(values.values()) and (optima_of(result) == (together,)) == (gamma < limit)
    data = {"N": size, "k": len(objective.sums) - 1, "gamma": gamma, "omega": objective.omega}
    yield Case(holds and (optima_of(result) == (alone,)) == (gamma > limit), f"γ = {gamma}", values, data)


def example_1_as_printed(trial: Trial) -> Iterator[Case]:
    """After empty layers, a clique makes P_all optimal at every γ."""
    objective = _example_1(trial)
    values = {
        "q_all": objective.value_at((0,) * len(objective.items)),
        "optimum": trial.optimum(objective).value,
    }
    yield Case(
        values["q_all"] == values["optimum"], f"γ = {trial.gammas[-1]} and ω = {objective.omega}", values
    )


def example_2(trial: Trial) -> Iterator[Case]:
    """Disjoint cliques of 3 and 7 nodes, in a layer of total degree 60, merge with Ω = 7γ/5."""
    candidate = _example_2(trial)
    merger = candidate.merger
    holds = merger.bound == Fraction(7, 5) * merger.gamma and not candidate.gap(
        objective=trial.multilayer(merger.bound)
    )
    values, target = {"bound": merger.bound}, candidate.objective.sums[merger.target]
    inside = {
        pair: weight for pair, weight in target.layer.edges.items() if not set(pair).isdisjoint(merger.merged)
    }
    clique = {(u, v): 1 for u in merger.merged for v in merger.merged if u < v}
    if inside == clique and target.gamma == merger.gamma:
        values["split_bound"] = -candidate.separation(merger.target) / (2 * merger.theta)
    yield candidate.case(holds, values, M=target.total - 90)


def example_2_as_printed(trial: Trial) -> Iterator[Case]:
    """In Example 2, Ω = 0.6γ, and no optimum shows the merger above that."""
    merger = _example_2(trial).merger
    printed = Fraction(3, 5) * merger.gamma
    omega = trial.omegas[0] if trial.omega is not None else merger.gamma
    objective = trial.multilayer(omega)
    values = {
        "printed": printed,
        "bound": merger.bound,
        "omega": omega,
        "optimum": trial.optimum(objective).value,
    }
    shown = some_optimum_shows(trial, objective, merger)
    where = f"{'an' if shown else 'no'} optimum shows {describe(trial, merger)}"
    yield Case(merger.bound == printed and not (shown and omega > printed), where, values)


def ring(trial: Trial) -> Iterator[Case]:
    """EF and SF gain from joining two of a ring's q cliques exactly when q times the links' share > 2γ."""
    early = early_fusion(trial)
    count, size, links = _ring_shape(trial.network)
    nodes = range(count * size)
    cliques, joined = tuple(node // size for node in nodes), canonical(max(1, node // size) for node in nodes)
    pairs = [layer % 2 == 0 for layer in range(len(links))]
    options: dict[str, Any] = {"alpha": trial.alpha, "gamma": early.gamma}
    late = TransientFusion(
        trial.network, transient=[joined if paired else cliques for paired in pairs], **options
    )
    objectives = (early, SimultaneousFusion(trial.network, **options), late)
    values = {f"gain_{o.name}": o.value_at(joined) - o.value_at(cliques) for o in objectives}
    strength = sum(
        share * link / (link + comb(size, 2)) for share, link in zip(early.alpha, links, strict=True)
    )
    joins = count * strength > 2 * early.gamma
    holds = all((values[name] > 0) == joins for name in ("gain_ef", "gain_sf"))
    if joins:
        holds &= all(trial.optimum(o).value > o.value_at(cliques) for o in objectives[:2])
    data = {
        "L": len(links),
        "q": count,
        "N": size,
        "alpha": early.alpha,
        "gamma": early.gamma,
        "b": links,
        "y": pairs,
    }
    yield Case(holds, f"{count} cliques of {size} nodes", values, data)


def _same_edges(network: Multiplex, model: Multiplex) -> bool:
    layers = zip(network.layers, model.layers, strict=True)
    return all(not layer.directed and layer.edges == other.edges for layer, other in layers)


def _example_1(trial: Trial) -> Multilayer:
    objective, network = trial.coupled, trial.network
    size = len(network.nodes)
    is_dense = size > 1 and len(network.layers[-1].edges) == comb(size, 2)
    if not is_dense or not _same_edges(network, clique_after_empty_layers(size, len(network.layers) - 1)):
        raise Inapplicable("the network is not empty layers followed by an unweighted clique")
    if (
        (trial.coupling, trial.presence) != ("ordinal", "all")
        or not trial.configuration
        or not objective.omega
    ):
        raise Inapplicable(
            "the example has ordinal coupling with ω > 0, every node in every layer, and no other null model"
        )
    return objective


def _example_2(trial: Trial) -> Candidate:
    for candidate in candidates(trial, only_neighbour=True, newman_girvan=True):
        data = candidate.data
        if (data["N"], data["d"], data["ell"], data["m"]) == ([7, 3], [42, 6], [42, 6], 30):
            return candidate
    raise Inapplicable(
        "no layer of total degree 60 has disjoint cliques of 3 and 7 nodes as communities of its optimum"
    )


def _ring_shape(network: Multiplex) -> tuple[int, int, list[Fraction]]:
    nodes = len(network.nodes)
    for size in range(2, nodes // 3 + 1):
        count = nodes // size
        if count * size == nodes and len(network.layers[0].edges) == count * (comb(size, 2) + 1):
            links = [Fraction(layer.edges.get((size - 1, size), 0)) for layer in network.layers]
            if _same_edges(network, ring_of_cliques(count, size, links)):
                return count, size, links
    raise Inapplicable(
        "the layers are not rings of the same cliques, numbered as by networks.ring_of_cliques"
    )
