"""The claims about the bound Ω, tested on one network."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactcd.core.layer import Layer
from exactcd.core.multiplex import Multiplex
from exactcd.objectives.multilayer import Multilayer
from exactcd.theory.bounds import Merger, broken_hypotheses, communities_of, mergers_between
from exactcd.theory.checks.candidates import (
    Candidate,
    candidates,
    describe,
    mergers_of_optima,
    some_optimum_shows,
)
from exactcd.theory.checks.trial import Case, Inapplicable, Trial, Unsolved
from exactcd.theory.optima import optima_of

JUST_ABOVE = Fraction(1, 1000)


def omega_bound(trial: Trial) -> Iterator[Case]:
    """Q(P_all) - Q(P_merge) = 2θ(ω - Ω), with Ω from eq. 8, or eq. 13 for the Newman–Girvan null model."""
    for candidate in candidates(trial, only_neighbour=True):
        merger, gap = candidate.merger, candidate.gap()
        values = {"gap": gap, "bound": merger.bound} | (
            {"eq_13": merger.bound} if candidate.newman_girvan else {}
        )
        yield candidate.case(gap == 2 * merger.theta * (trial.omegas[0] - merger.bound), values)


def gamma_omega_line(trial: Trial) -> Iterator[Case]:
    """Ω = aγ + b, with a >= 0 and b <= 0."""
    for candidate in candidates(trial, newman_girvan=True):
        merger = candidate.merger
        holds = (
            merger.slope >= 0 >= merger.intercept and 2 * merger.theta * merger.bound == candidate.data["S"]
        )
        yield candidate.case(holds, {"slope": merger.slope, "intercept": merger.intercept})


def resolution_limit_link(trial: Trial) -> Iterator[Case]:
    """For two blocks, Ω > 0 exactly when γ l_2 exceeds X = 2 e_1 m l_2 / (d_1 d_2)."""
    for candidate, limit in _two_blocks(trial):
        merger, data = candidate.merger, candidate.data
        holds = (merger.bound > 0) == (merger.gamma * data["ell"][1] > limit) == (data["S"] > 0)
        yield candidate.case(holds, {"bound": merger.bound, "limit": limit}, X=limit)


def eq_14_as_printed(trial: Trial) -> Iterator[Case]:
    """Eq. 17 gives Ω when X is that of eq. 14, 2 e_1 m / (l_1 d_1 d_2)."""
    found = _two_blocks(trial) if trial.partition is None else _two_blocks(trial, _given_merger(trial))
    for candidate, limit in found:
        merger, (l_1, l_2), (d_1, d_2) = candidate.merger, candidate.data["ell"], candidate.data["d"]
        printed = limit / (l_1 * l_2)
        eq_17 = d_1 * d_2 / (l_2 * 2 * merger.theta * candidate.data["m"]) * (merger.gamma * l_2 - printed)
        values = {"bound": merger.bound, "eq_17": eq_17, "printed_limit": printed, "limit": limit}
        yield candidate.case(eq_17 == merger.bound, values)


def omega_other_survivor(trial: Trial) -> Iterator[Case]:
    """If a smaller block survives, or none, θ becomes the number of nodes that change label."""
    for candidate in candidates(trial, only_neighbour=True):
        blocks, merger = candidate.merger.blocks, candidate.merger
        last, size = len(blocks) - 1, len(merger.merged)
        values, holds = {}, True
        for name, survivors, changed in (("smaller", [last], size - len(blocks[last])), ("none", [], size)):
            values[name] = _crossing(candidate, survivors)
            holds &= values[name] * changed == merger.bound * merger.theta
        yield candidate.case(holds, values, u=last + 1)


def omega_further_layers(trial: Trial) -> Iterator[Case]:
    """Q(P_all) - Q(P_merge) = 2ω(θ + η) - 2θΩ, where η is the persistence gained with other layers."""
    for candidate in candidates(trial):
        merger, objective = candidate.merger, candidate.objective
        everything, merged = (
            objective.by_layer(candidate.partition(s)) for s in (range(len(merger.blocks)), [0])
        )
        pairs = [
            pair for pair in objective.coupled_layers if merger.source in pair and merger.target not in pair
        ]
        eta = sum(
            (everything[a][node] == everything[b][node]) - (merged[a][node] == merged[b][node])
            for a, b in pairs
            for node in merger.merged
            if node in merged[a] and node in merged[b]
        )
        gap = candidate.gap()
        holds = gap == 2 * trial.omegas[0] * (merger.theta + eta) - 2 * merger.theta * merger.bound
        yield candidate.case(holds and abs(eta) <= merger.theta * len(pairs), {"gap": gap}, eta=eta)


def conclusion_i(trial: Trial) -> Iterator[Case]:
    """Ω > 0 iff layer α alone prefers the blocks apart; at small ω all optima are optimal in each layer."""
    for candidate in candidates(trial, only_neighbour=True):
        gain = candidate.data["S"]
        yield candidate.case(
            (candidate.merger.bound > 0) == (gain > 0), {"bound": candidate.merger.bound}, G=gain
        )
    own = trial.layer_optima
    if not all(layer.proved for layer in own):
        raise Unsolved("the layers' own optima were not proved in time")
    omega = min(layer.step for layer in own) / (2 * len(trial.coupled.couplings) + 1)
    objective = trial.multilayer(omega)
    best = [layer.value for layer in own]
    holds = all(
        list(objective.terms_at(labels).layers.values()) == best
        for labels in optima_of(trial.optimum(objective))
    )
    yield Case(holds, f"the optima at ω = {omega}", {})


def conclusion_ii(trial: Trial) -> Iterator[Case]:
    """Distant weight shrinks the slope a as 1/m and leaves b alone; scaling the layer's weights scales Ω."""
    for candidate in candidates(trial, newman_girvan=True):
        merger, m = candidate.merger, candidate.data["m"]
        layer, outside = trial.network.layers[merger.source], len(trial.network.nodes)
        heavier = _in_layer(trial, merger, replace(layer, edges={**layer.edges, (outside, outside): 1}))
        scaled = _in_layer(
            trial, merger, replace(layer, edges={pair: 3 * w for pair, w in layer.edges.items()})
        )
        holds = heavier.slope * (m + 1) == merger.slope * m and heavier.intercept == merger.intercept
        values = {"drop": merger.bound - heavier.bound, "scaled": scaled.bound}
        yield candidate.case(holds and scaled.bound == 3 * merger.bound, values, w=1, c=3)


def conclusion_iii(trial: Trial) -> Iterator[Case]:
    """An optimum shows a merger only if ω <= aγ + b, and with two layers only if ω <= Ω_β too."""
    two_layers = len(trial.network.layers) == 2
    tried = candidates(trial, only_neighbour=True)
    for candidate in tried if two_layers else ():
        merger, objective = candidate.merger, candidate.objective
        gain = objective.value_at(candidate.partition([], split=True)) - objective.value_at(
            candidate.partition([0])
        )
        separation = candidate.separation(merger.target)
        holds = gain == separation + 2 * merger.theta * trial.omegas[0]
        yield candidate.case(holds, {"split_gain": gain}, S_beta=separation)
    for candidate in tried:
        if candidate.real:
            merger = candidate.merger
            other = -candidate.separation(merger.target) / (2 * merger.theta) if two_layers else merger.bound
            omega = max(Fraction(0), min(merger.bound, other)) + JUST_ABOVE
            shown = some_optimum_shows(trial, trial.multilayer(omega), merger)
            yield Case(not shown, f"{describe(trial, merger)} at ω = {omega}", {})
    for merger, _ in mergers_of_optima(trial, trial.omegas[0], every=False):
        if not broken_hypotheses(trial.coupled, merger):
            yield Case(
                trial.omegas[0] <= merger.bound, f"{describe(trial, merger)} at ω = {trial.omegas[0]}", {}
            )


def conclusion_iv(trial: Trial) -> Iterator[Case]:
    """Ω <= γ(1 - 1/t)(Σ d_r)² / (4θm), so blocks of degree zero have Ω = 0."""
    for candidate in candidates(trial, newman_girvan=True):
        merger, data = candidate.merger, candidate.data
        ceiling = (
            merger.gamma * (1 - Fraction(1, data["t"])) * sum(data["d"]) ** 2 / (4 * merger.theta * data["m"])
        )
        yield candidate.case(merger.bound <= ceiling, {"slack": ceiling - merger.bound})


def merger_detected_below_omega(trial: Trial) -> Iterator[Case]:
    """If two layers' unique optima show a merger, some optimum of both shows it at every ω below Ω."""
    if len(trial.coupled.sums) != 2:
        raise Inapplicable("the claim is tested on two layers, where it is at its strongest")
    found = candidates(trial, real=True)
    if found and not all(
        own.complete and len(own.partitions) == 1 and not own.isolated for own in trial.layer_optima
    ):
        raise Inapplicable("a layer has tied optima")
    for candidate in found:
        merger = candidate.merger
        for omega in trial.omegas if trial.omega is not None else [merger.bound * (1 - JUST_ABOVE)]:
            if 0 < omega < merger.bound:
                objective = trial.multilayer(omega)
                values = {"omega": omega, "bound": merger.bound, "optimum": trial.optimum(objective).value}
                yield Case(some_optimum_shows(trial, objective, merger), describe(trial, merger), values)


def merger_undetected_above_omega(trial: Trial) -> Iterator[Case]:
    """Above Ω the optima do not show a merger, however many layers there are."""
    for merger, where, values in _detected(trial):
        yield Case(values["omega"] <= merger.bound, where, values)


def conclusion_i_as_printed(trial: Trial) -> Iterator[Case]:
    """If the optima show a merger, its blocks are communities of an optimum of layer α alone."""
    for merger, where, values in _detected(trial):
        own = trial.layer_optima[merger.source]
        if not own.complete:
            raise Unsolved("a layer's optima were not all listed")
        # An isolated node is alone in the listed optima, but ties anywhere.
        linked = {node for pair in trial.network.layers[merger.source].edges for node in pair}
        blocks = {
            tuple(node for node in block if node in linked or not trial.configuration)
            for block in merger.blocks
        }
        resolved = any(blocks - {()} <= set(communities_of(labels).values()) for labels in own.partitions)
        alone = trial.text(communities_of(own.partitions[0]).values())
        yield Case(resolved, f"{where}; alone, that layer has the optimum {alone}", values)


def conclusion_iv_as_printed(trial: Trial) -> Iterator[Case]:
    """At a positive ω, the optima do not show a merger of nodes that have degree zero."""
    for merger, where, values in _detected(trial):
        linked = {node for pair in trial.network.layers[merger.source].edges for node in pair}
        yield Case(not values["omega"] or not linked.isdisjoint(merger.merged), where, values)


def _detected(trial: Trial) -> Iterator[tuple[Merger, str, dict[str, Fraction]]]:
    for omega in trial.omegas:
        for merger, optimum in mergers_of_optima(trial, omega, every=True):
            values = {"omega": omega, "bound": merger.bound, "optimum": optimum}
            yield merger, f"every optimum shows {describe(trial, merger)}", values


def _crossing(candidate: Candidate, survivors: list[int]) -> Fraction:
    """The ω at which P_all overtakes a partition, from the literal formula at two values."""
    at_zero, at_one = (candidate.gap(survivors, candidate.trial.multilayer(omega)) for omega in (0, 1))
    return at_zero / (at_zero - at_one)


def _two_blocks(trial: Trial, given: list[Candidate] | None = None) -> Iterator[tuple[Candidate, Fraction]]:
    """Yield the mergers that eq. 17 speaks of, each with the corrected X."""

    def fits(candidate: Candidate) -> bool:
        return len(candidate.merger.blocks) == 2 and candidate.newman_girvan and all(candidate.data["ell"])

    for candidate in (
        candidates(trial, newman_girvan=True, such_that=fits) if given is None else filter(fits, given)
    ):
        data = candidate.data
        yield candidate, 2 * data["e"][0] * data["m"] * data["ell"][1] / (data["d"][0] * data["d"][1])


def _given_merger(trial: Trial) -> list[Candidate]:
    """The communities of the trial's partition in the first layer, merging in the second."""
    labels = dict(enumerate(trial.partition or ()))
    return [
        Candidate(trial, m, False)
        for m in mergers_between(trial.coupled, 0, labels, 1, dict.fromkeys(labels, 0))
    ]


def _in_layer(trial: Trial, merger: Merger, layer: Layer) -> Merger:
    """The same merger, with layer α replaced by one that may use one more node."""
    nodes = range(len(trial.network.nodes) + 1)
    objective = Multilayer(
        Multiplex.from_layers(nodes, [layer]), omega=0, coupling="ordinal", gamma=merger.gamma
    )
    labels = dict.fromkeys(nodes, -1) | {node: r for r, block in enumerate(merger.blocks) for node in block}
    [found] = mergers_between(objective, 0, labels, 0, dict.fromkeys(merger.merged, 0))
    return found
