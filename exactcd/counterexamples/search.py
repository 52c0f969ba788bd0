"""`search`: the smallest counterexample to a claim, or a statement of what was exhausted."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from exactcd.analysis.checkpoints import open_checkpoint
from exactcd.analysis.runner import BatchProgress, Meter, run_jobs
from exactcd.api.subjects import as_network
from exactcd.core.deadline import Deadline
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, require_writable
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number, whole_number
from exactcd.counterexamples.blocks import matrices_of, network_of
from exactcd.counterexamples.built_in import as_claim
from exactcd.counterexamples.claims import Claim
from exactcd.counterexamples.counting import count_networks
from exactcd.counterexamples.jobs import Plan, Tally, run_job
from exactcd.counterexamples.parameters import Grid, Parameters
from exactcd.counterexamples.shrinking import Example, shrunk
from exactcd.counterexamples.verdicts import (
    Count,
    Counterexample,
    Search,
    claim_error,
    confirmed,
    require_failure,
)

MAX_NODES, MAX_LAYERS, MAX_WEIGHT = 30, 16, 10**9
DEFAULT_LIMIT, MAX_LIMIT = 20_000_000, 10**11
DEFAULT_SAMPLES, DEFAULT_WEIGHT = 10_000, 5


def search(
    claim: str | Callable[..., Any],
    /,
    *,
    nodes: int | None = None,
    layers: int | None = None,
    gamma: Any = None,
    alpha: Any = None,
    omega: Any = None,
    coupling: Any = None,
    limit: int = DEFAULT_LIMIT,
    samples: int | None = None,
    sample_nodes: int | None = None,
    max_weight: int | None = None,
    seed: int = 0,
    shrink: bool = True,
    shrink_from: Any = None,
    replay: Any = None,
    output: PathLike | None = None,
    time_limit: Number | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
    progress: Callable[[BatchProgress], None] | bool | None = None,
) -> Search:
    """Test a claim on every unweighted multiplex of up to `nodes` nodes, smallest first, then on samples.

    `claim` is a function of a `Case`, a built-in name, or `"file.py:function"`. Each of `gamma`, `alpha`,
    `omega` and `coupling` is a value or a list of values. Sizes that would take the count of networks past
    `limit` are only sampled. `samples`, `sample_nodes` or `max_weight` asks for samples in any case.
    Instead of searching, `replay` tests one network, and `shrink_from` also simplifies it.
    docs/search.md has the details.

    >>> search(lambda net: net.ef.value == net.sf.value, nodes=4)
    Search(counterexample, 0-1 / 2-3; 34 checked, 17 met the hypotheses)
    >>> search("ef-optimum-at-least-sf", nodes=4)
    Search(exhausted; 301 checked, 269 met the hypotheses)
    """
    clock, tested = Deadline(time_limit), as_claim(claim)
    if replay is not None and shrink_from is not None:
        raise InputError("give replay or shrink_from, not both")
    source = replay if shrink_from is None else shrink_from
    network = None if source is None else as_network(source)
    if network and layers not in (None, len(network.layers)):
        raise InputError(f"layers is {layers}, but the network has {len(network.layers)}")
    if network:
        layers = len(network.layers)
    else:
        layers = _within("layers", tested.layers if layers is None else layers, 1, MAX_LAYERS)
    named = tested.signature()
    given = {"gamma": gamma, "alpha": alpha, "omega": omega, "coupling": coupling}
    given = {name: value for name, value in (*named.items(), *given.items()) if value is not None}
    grid = Grid.of(layers, named, given)
    if output is not None:
        require_writable(output)
        if not str(output).lower().endswith(".json"):
            raise InputError(f"cannot write {output}: a counterexample's file name must end in .json")
    if network:
        result = _replayed(tested, network, grid, shrink_from is not None)
    else:
        nodes = _within("nodes", tested.nodes if nodes is None else nodes, 1, MAX_NODES)
        sizes = [count_networks(size, layers) for size in range(1, nodes + 1)]
        plan = _plan(tested, grid, layers, sizes, limit, samples, sample_nodes, max_weight, seed)
        with open_checkpoint(checkpoint, ("search", plan)) as saved:
            run = partial(run_jobs, workers=workers, scheduler=scheduler, checkpoint=saved)
            result = _hunt(plan, sizes, run, clock, progress, shrink)
    example, notes = result.counterexample, result.notes
    if example and (others := [method for method in example.methods if method != "enumerate"]):
        notes += (f"Some solves are beyond the reference method, and were done by {', '.join(others)}.",)
    if example and output is not None:
        example.save(output)
    return replace(result, notes=notes, seconds=clock.seconds)


def _within(what: str, value: object, least: int, most: int) -> int:
    if (number := whole_number(value, what, least)) > most:
        raise InputError(f"{what} is {number:,}, past the limit of {most:,}")
    return number


def _plan(
    claim: Claim,
    grid: Grid,
    layers: int,
    sizes: list[int],
    limit: int,
    samples: int | None,
    sample_nodes: int | None,
    max_weight: int | None,
    seed: int,
) -> Plan:
    """Settle what is exhausted and what is sampled, and announce a class that is too large."""
    limit, nodes = _within("limit", limit, 0, MAX_LIMIT), len(sizes)
    reach = sum(total <= limit for total in accumulate(sizes))
    max_weight = (DEFAULT_WEIGHT if samples else 1) if max_weight is None else max_weight
    max_weight = _within("max_weight", max_weight, 1, MAX_WEIGHT)
    largest = nodes if sample_nodes is None else _within("sample_nodes", sample_nodes, 1, MAX_NODES)
    sample_sizes = range(reach + 1 if max_weight == 1 else min(3, largest), largest + 1)
    samples = (
        whole_number(DEFAULT_SAMPLES if samples is None else samples, "samples", 0) if sample_sizes else 0
    )
    if reach < nodes:
        size = f"{sum(sizes):,}" if sum(sizes) < 10**18 else f"about {Decimal(sum(sizes)):.2e}"
        logging.getLogger("exactcd").warning(
            f"The class has {size} networks, too large to finish within the limit of {limit:,} (--limit). "
            f"Exhausting the {sum(sizes[:reach]):,} of up to {reach} node(s), then sampling {samples:,}."
        )
    return Plan(claim, grid, layers, reach, samples, sample_sizes, max_weight, whole_number(seed, "seed", 0))


def _hunt(
    plan: Plan, sizes: list[int], run: Callable[..., Any], clock: Deadline, progress: Any, shrink: bool
) -> Search:
    """Take the jobs' results in order, so that who did which job cannot change the outcome."""
    counts = dict(enumerate(map(Count, [plan.samples, *sizes])))  # by nodes, with the samples at 0
    meter = Meter(sum(sizes[: plan.exhaustive_nodes]) + plan.samples, "networks", progress)
    meter.add(0)
    work = partial(run_job, plan, time.time() + clock.remaining if clock.limit < math.inf else math.inf)
    tally, used_tie_rule, interrupted = Tally(0, False), False, False
    tallies = run(work, plan.jobs(), record=Tally.to_save, restore=lambda saved: Tally(**saved))
    try:
        with closing(tallies):
            for tally, resumed in tallies:
                key = 0 if tally.sampled else tally.nodes
                old = counts[key]
                counts[key] = Count(old.networks, old.checked + tally.checked, old.met + tally.met)
                used_tie_rule |= tally.used_tie_rule
                if tally.stopped:
                    break
                meter.add(tally.checked, resumed=resumed)
    except KeyboardInterrupt:
        interrupted = True
    samples, example = counts.pop(0), None
    notes: list[str] = []
    if tally.matrices is not None:
        matrices = np.array(tally.matrices, np.int64)
        parameters = Parameters.of(plan.layers, **tally.parameters)
        if tally.error:
            raise claim_error(plan.claim, tally.error, network_of(matrices), parameters)
        example = _reported(plan.claim, plan.grid, (matrices, parameters), shrink, notes)
    elif interrupted or tally.out_of_time:
        notes.append(f"The search was stopped by {'Ctrl-C' if interrupted else 'its time limit'}.")
    if used_tie_rule:
        notes.append(
            "The claim used late fusion where a layer has tied optima. The tie rule goes by the nodes' "
            "order, and each network was tested in one order only; late_fusions() covers every choice."
        )
    if not any(count.met for count in (samples, *counts.values())):
        notes.append("No network met the hypotheses, so this says nothing about the claim.")
    return Search(
        plan.claim.name, plan.layers, plan.grid.as_text(), counts, samples, example, tuple(notes), interrupted
    )


def _reported(claim: Claim, grid: Grid, example: Example, shrink: bool, notes: list[str]) -> Counterexample:
    """Shrink an example on which the claim fails, and confirm it."""
    try:
        for simpler in shrunk(claim, grid, example) if shrink else ():
            example = simpler
    except KeyboardInterrupt:
        notes.append("Shrinking was stopped by Ctrl-C.")
    return require_failure(*confirmed(claim, network_of(example[0]), example[1], grid.shown))


def _replayed(claim: Claim, network: Multiplex, grid: Grid, shrink: bool) -> Search:
    matrices = matrices_of(network) if shrink else None
    met, found = False, None
    notes: list[str] = []
    for parameters in grid.settings:
        holds, example = confirmed(claim, network, parameters, grid.shown)
        met |= holds is not None
        if holds is False:
            found = (
                example if matrices is None else _reported(claim, grid, (matrices, parameters), True, notes)
            )
            break
    return Search(
        claim.name, len(network.layers), grid.as_text(), {}, Count(1, 1, int(met)), found, tuple(notes)
    )
