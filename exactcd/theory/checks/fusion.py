"""The claims about early, simultaneous and late fusion, tested on one network."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from typing import Any

from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels, all_partitions, blocks_of, canonical, community_count
from exactcd.objectives.fusion import EarlyFusion, Fusion, SimultaneousFusion
from exactcd.objectives.late_fusion import TransientFusion
from exactcd.theory.checks.trial import Case, Inapplicable, Trial, hypotheses
from exactcd.theory.optima import optima_of

TIES_TRIED = 2
PAIRS_TRIED = 3
MAX_ENUMERATED = 6
"""Up to this many nodes, a claim about all partitions is tried on all of them."""


def theorem_1(trial: Trial) -> Iterator[Case]:
    """Q_EF = Q_SF + γΔ, where Δ >= 0 vanishes exactly when the layers agree on every community's volume."""
    early = early_fusion(trial)
    for labels, where, exact in _optima(trial, early, _simultaneous(trial)):
        values, data = _terms(early, labels, "q_ef", "q_sf", "delta"), _data(early, labels)
        agree = all(row == data["v"][0] for row in data["v"])
        holds = values["q_ef"] == values["q_sf"] + early.gamma * values["delta"]
        yield Case(
            holds and values["delta"] >= 0 and agree == (not values["delta"]), where, values, data, exact
        )


def lf_decomposition(trial: Trial) -> Iterator[Case]:
    """Q_LF = Q_SF + Θ + γΔ′."""
    late, settled = _late(trial)
    for labels, where, exact in _optima(trial, late, early_fusion(trial)):
        values = _terms(late, labels, "value", "q_sf", "theta", "delta_transient")
        holds = values["value"] == values["q_sf"] + values["theta"] + late.gamma * values["delta_transient"]
        data = _data(late, labels) | _community_data(_transient_layers(late), labels, "'")
        yield Case(holds, where, values, data, exact and settled)


def lemma_1(trial: Trial) -> Iterator[Case]:
    """At its own transient partition a layer has Θ = Σ p_k >= 0, and τ keeps each community's volume."""
    for late, labels, where, exact in _layers_at_transient(trial, "absorbing"):
        data = _data(late, labels) | _community_data(_transient_layers(late), labels, "'")
        [before], [after], [volumes] = data["w"], data["w'"], data["v"]
        data["p"] = [volume / 2 - inside for volume, inside in zip(volumes, before, strict=True)]
        values = _terms(late, labels, "theta")
        holds = data["v"] == data["v'"] and all(
            w + p == grown for w, p, grown in zip(before, data["p"], after, strict=True)
        )
        yield Case(holds and values["theta"] == sum(data["p"]) >= 0, where, values, data, exact)


def cluster_network_lemma_1(trial: Trial) -> Iterator[Case]:
    """Lemma 1's Θ >= 0 also holds for cluster networks."""
    for late, labels, where, exact in _layers_at_transient(trial, "cluster"):
        values = _terms(late, labels, "q_sf", "value", "theta")
        yield Case(values["theta"] >= 0, where, values, exact=exact)


def theta_nonnegative(trial: Trial) -> Iterator[Case]:
    """Θ >= 0 at every partition, not only at the transient one."""
    late, settled = _late(trial)
    for labels, where, exact in _many(trial, late):
        values = _terms(late, labels, "q_sf", "value", "theta")
        yield Case(values["theta"] >= 0, where, values, exact=exact and settled)


def sf_vertex(trial: Trial) -> Iterator[Case]:
    """No mixture of the layers has a higher SF optimum than the best layer alone."""
    mixed = _simultaneous(trial)
    top = max(trial.optimum(_simultaneous(trial, vertex)).value for vertex in _vertices(trial))
    for labels, where, exact in _optima(trial, mixed):
        terms = mixed.terms_at(labels)
        shares = [share for share, _ in mixed.active]
        data: dict[str, Any] = {
            "L": len(shares),
            "alpha": shares,
            "u": [top - q for q in terms.layers.values()],
        }
        holds = min(data["u"]) >= 0 and terms.value <= top
        yield Case(
            holds, where, {"q_sf": terms.value, "best_layer": top, "slack": top - terms.value}, data, exact
        )


def ef_concave(trial: Trial) -> Iterator[Case]:
    """At a fixed partition, Q_EF is concave in α."""
    early, weight = early_fusion(trial), Fraction(1, 3)
    vertex = next(_vertices(trial))
    between = [weight * a + (1 - weight) * b for a, b in zip(early.alpha, vertex, strict=True)]
    far, middle = early_fusion(trial, vertex), early_fusion(trial, between)
    beta = [b for a, b in zip(early.alpha, vertex, strict=True) if a]
    for labels, where, exact in _optima(trial, early):
        gap = middle.value_at(labels) - weight * early.value_at(labels) - (1 - weight) * far.value_at(labels)
        data = _data(early, labels) | {"beta": beta, "t": weight, "u": 1 - weight}
        yield Case(gap >= 0, where, {"gap": gap}, data, exact)


def ef_is_weighted_sum(trial: Trial) -> Iterator[Case]:
    """With two layers, Q_EF is the weighted sum of their modularities."""
    early = early_fusion(trial)
    if len(early.active) != 2:
        raise Inapplicable(f"the claim is about two layers, and {len(early.active)} are active")
    for labels, where, exact in _many(trial, early):
        values = _terms(early, labels, "q_ef", "q_sf")
        yield Case(values["q_ef"] == values["q_sf"], where, values, _data(early, labels), exact)


def ef_profile_concave(trial: Trial) -> Iterator[Case]:
    """The EF optimum is concave in α, so it is at least the weighted mean of the layers' own optima."""
    early = early_fusion(trial)
    ends = [trial.optimum(_simultaneous(trial, vertex)).value for vertex in _vertices(trial)]
    chord = sum(share * end for (share, _), end in zip(early.active, ends, strict=True))
    optimum = trial.optimum(early).value
    where = f"α = ({', '.join(map(str, early.alpha))})"
    yield Case(optimum >= chord, where, {"optimum": optimum, "mean_of_layer_optima": chord})


def fusion_resolution_limit(trial: Trial) -> Iterator[Case]:
    """No optimum leaves two communities apart whose link outweighs the null model's term."""
    early = early_fusion(trial)
    late, settled = _late(trial)
    for objective in (early, _simultaneous(trial), late):
        result = trial.best(objective)
        labels, exact = optima_of(result)[-1], result.status == "optimal"
        for first, second in islice(combinations(range(community_count(labels)), 2), PAIRS_TRIED):
            joined = canonical(first if label == second else label for label in labels)
            data = _data(early, labels)
            for mark, layers in (("", _active_layers(early)), ("'", _transient_layers(late))):
                apart, together = _community_data(layers, labels), _community_data(layers, joined)
                data["e" + mark] = [sum(a) - sum(b) for a, b in zip(together["w"], apart["w"], strict=True)]
                data["X" + mark], data["Y" + mark] = ([row[c] for row in apart["v"]] for c in (first, second))
            gain = objective.value_at(joined) - objective.value_at(labels)
            where = f"two communities of the {objective.name.upper()} optimum"
            yield Case(
                gain <= 0 or not exact, where, {f"gain_{objective.name}": gain}, data, exact and settled
            )
    if all(community_count(optima_of(trial.best(o))[-1]) == 1 for o in (early, _simultaneous(trial), late)):
        raise Inapplicable("each method's optimum is a single community")


def early_fusion(trial: Trial, alpha: Sequence[Fraction] | None = None) -> EarlyFusion:
    """Return early fusion under the fusion paper's hypotheses."""
    if not trial.configuration:
        raise Inapplicable("the claim assumes the configuration null model")
    with hypotheses():
        early = EarlyFusion(trial.network, alpha=alpha or trial.alpha, gamma=trial.gammas)
    if directed := [layer.name for layer in _active_layers(early) if layer.directed]:
        raise Inapplicable(f"layer {directed[0]!r} is directed, and the claim assumes undirected layers")
    return early


def _simultaneous(trial: Trial, alpha: Sequence[Fraction] | None = None) -> SimultaneousFusion:
    with hypotheses():
        return SimultaneousFusion(
            trial.network, alpha=alpha or trial.alpha, gamma=trial.gammas, null=trial.null
        )


def _vertices(trial: Trial) -> Iterator[list[Fraction]]:
    """The shares that put all weight on one active layer."""
    layers = range(len(trial.alpha))
    return ([Fraction(layer == chosen) for layer in layers] for chosen in layers if trial.alpha[chosen])


def _own_optima(trial: Trial) -> Iterator[tuple[Layer, Labels, bool]]:
    """Each active layer, its transient partition by the tie rule, and whether that is proved optimal."""
    for layer, vertex in zip(_active_layers(early_fusion(trial)), _vertices(trial), strict=True):
        result = trial.best(_simultaneous(trial, vertex))
        by_rule = result.ties.first_connected if result.ties else None
        yield layer, by_rule or result.labels, result.status == "optimal"


def _late(trial: Trial) -> tuple[TransientFusion, bool]:
    own = list(_own_optima(trial))
    transient = {layer.name: labels for layer, labels, _ in own}
    late = TransientFusion(trial.network, alpha=trial.alpha, gamma=trial.gammas, transient=transient)
    return late, all(exact for *_, exact in own)


def _layers_at_transient(trial: Trial, rule: str) -> Iterator[tuple[TransientFusion, Labels, str, bool]]:
    gamma = early_fusion(trial).gamma
    for layer, labels, exact in _own_optima(trial):
        alone = Multiplex.from_layers(trial.network.nodes, [layer])
        late = TransientFusion(alone, gamma=gamma, transient=[labels], rule=rule)
        with hypotheses():
            _ = late.transient_network
        yield late, labels, f"layer {layer.name!r} at its optimum {trial.text(blocks_of(labels))}", exact


def _optima(trial: Trial, *objectives: Fusion) -> Iterator[tuple[Labels, str, bool]]:
    if trial.partition:
        yield trial.partition, f"the partition {trial.text(blocks_of(trial.partition))}", True
    for objective in objectives:
        result = trial.best(objective)
        for labels in optima_of(result)[-TIES_TRIED:]:
            where = f"the {objective.name.upper()} optimum {trial.text(blocks_of(labels))}"
            yield labels, where, result.status == "optimal"


def _many(trial: Trial, objective: Fusion) -> Iterator[tuple[Labels, str, bool]]:
    yield from _optima(trial, objective)
    if len(objective.items) <= MAX_ENUMERATED:
        for labels in all_partitions(len(objective.items)):
            yield labels, f"the partition {trial.text(blocks_of(labels))}", True


def _terms(objective: Fusion, labels: Labels, *names: str) -> dict[str, Fraction]:
    terms = objective.terms_at(labels)
    return {name: getattr(terms, name) for name in names}


def _active_layers(objective: Fusion) -> list[Layer]:
    return [term.layer for _, term in objective.active]


def _transient_layers(late: TransientFusion) -> list[Layer]:
    return [layer for share, layer in zip(late.alpha, late.transient_network.layers, strict=True) if share]


def _data(objective: Fusion, labels: Labels) -> dict[str, Any]:
    shares = [share for share, _ in objective.active]
    sizes = {"L": len(shares), "q": community_count(labels), "alpha": shares, "gamma": objective.gamma}
    return sizes | _community_data(_active_layers(objective), labels)


def _community_data(layers: Sequence[Layer], labels: Labels, mark: str = "") -> dict[str, Any]:
    """Each community's inner weight and volume, added up from the edges and not through the objectives."""
    weights, volumes = [], []
    for layer in layers:
        inside, volume = ([Fraction(0)] * community_count(labels) for _ in range(2))
        for (u, v), weight in layer.edges.items():
            volume[labels[u]] += weight
            volume[labels[v]] += weight
            if labels[u] == labels[v]:
                inside[labels[u]] += weight
        total = sum(volume) / 2
        weights.append([weight / total for weight in inside])
        volumes.append([weight / total for weight in volume])
    return {"w" + mark: weights, "v" + mark: volumes}
