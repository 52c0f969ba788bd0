"""The work that a search hands out: a range of an exhaustive class, or one guided random walk."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from exactcd.analysis.tiny import Integers
from exactcd.counterexamples.blocks import Block, BlockCase
from exactcd.counterexamples.cases import Trace
from exactcd.counterexamples.claims import Claim, claim_traceback
from exactcd.counterexamples.generation import count_candidates, networks
from exactcd.counterexamples.parameters import Grid, Parameters
from exactcd.counterexamples.sampling import mutated, random_networks, random_parameters

NETWORKS_PER_BLOCK = 256
JOBS_PER_CLASS, MIN_CANDIDATES, MAX_CANDIDATES = 256, 64, 16_384
"""A class is cut the same way whoever works on it, since a checkpoint knows jobs by their numbers."""
MAX_WALK, GENERATIONS, SURVIVORS = 512, 16, 6


@dataclass(frozen=True)
class Plan:
    """All that a search's result depends on."""

    claim: Claim
    grid: Grid
    layers: int
    exhaustive_nodes: int  # every size up to this one is exhausted
    samples: int
    sample_sizes: range
    max_weight: int
    seed: int

    def jobs(self) -> Iterator["Range | Walk"]:
        """Yield the jobs, smallest networks first."""
        for nodes in range(1, self.exhaustive_nodes + 1):
            total = count_candidates(nodes, self.layers)
            step = min(max(total // JOBS_PER_CLASS, MIN_CANDIDATES), MAX_CANDIDATES)
            yield from (Range(nodes, start, start + step) for start in range(0, total, step))
        sizes = self.sample_sizes
        step = min(max(self.samples // (2 * len(sizes) or 1), 1), MAX_WALK)
        for number, start in enumerate(range(0, self.samples, step)):
            yield Walk(sizes[number % len(sizes)], number, min(step, self.samples - start))


@dataclass(frozen=True)
class Range:
    nodes: int
    start: int
    stop: int


@dataclass(frozen=True)
class Walk:
    nodes: int
    number: int
    length: int


@dataclass
class Tally:
    """What a job found, as JSON values. Counts end at the network that stopped it."""

    nodes: int
    sampled: bool
    checked: int = 0
    met: int = 0
    used_tie_rule: bool = False
    matrices: list[Any] | None = None  # of the network on which the claim failed or raised
    parameters: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    out_of_time: bool = False

    @property
    def stopped(self) -> bool:
        return self.out_of_time or self.matrices is not None

    def to_save(self) -> dict[str, Any] | None:
        """Return the record for a checkpoint, unless the job should be run again."""
        return None if self.error or self.out_of_time else vars(self)


def run_job(plan: Plan, until: float, job: Range | Walk) -> Tally:
    """Do one job, unless the wall clock reaches `until` first."""
    tally = Tally(job.nodes, isinstance(job, Walk))
    if isinstance(job, Walk):
        _walk(plan, job, tally, until)
        return tally
    found, settings = networks(job.nodes, plan.layers, job.start, job.stop), plan.grid.settings
    for start in range(0, len(found), NETWORKS_PER_BLOCK):
        if not tally.stopped:
            _test(plan.claim, found[start : start + NETWORKS_PER_BLOCK], settings, tally, until)
    return tally


def _test(
    claim: Claim, matrices: Integers, settings: list[Parameters], tally: Tally, until: float
) -> list[float]:
    """Test each network at each setting. Return their distances from failing; infinite where none applies."""
    trace = Trace()
    tests = [(Block(matrices, parameters, trace), claim.test(parameters)) for parameters in settings]
    distances = []
    for row in range(len(matrices)):
        if until < math.inf and time.time() >= until:
            tally.out_of_time = True
            break
        met, nearest = False, math.inf
        for block, test in tests:
            trace.distance = 0
            try:
                holds = test(BlockCase(block, row))
            except (Exception, SystemExit) as error:
                holds, tally.error = False, claim_traceback(error)
            if holds is not None:
                met = True
                if trace.distance < nearest:
                    nearest = trace.distance
                if not holds:
                    tally.matrices, tally.parameters = matrices[row].tolist(), block.parameters.as_text()
                    break
        tally.met += met
        distances.append(nearest)
        if tally.matrices is not None:
            break
    tally.checked += len(distances)
    tally.used_tie_rule |= trace.used_tie_rule
    return distances


def _walk(plan: Plan, job: Walk, tally: Tally, until: float) -> None:
    """Start from random networks, then keep changing those that meet the hypotheses and come nearest."""
    rng = np.random.default_rng([plan.seed, job.number])
    settings = plan.grid.settings
    if rng.random() < 0.5:
        settings = list(dict.fromkeys(random_parameters(rng, each, plan.grid.free) for each in settings))
    brood = -(-job.length // GENERATIONS)
    survivors: list[tuple[float, Integers]] = []
    while tally.checked < job.length and not tally.stopped:
        count = min(brood, job.length - tally.checked)
        if survivors and tally.checked >= job.length // 4:
            matrices = mutated(rng, np.array([network for _, network in survivors]), count, plan.max_weight)
        else:
            matrices = random_networks(rng, count, plan.layers, job.nodes, plan.max_weight)
        ranked = zip(_test(plan.claim, matrices, settings, tally, until), matrices, strict=False)
        # The young come first among equals, so that the walk drifts across a plateau.
        survivors = [entry for entry in ranked if entry[0] < math.inf] + survivors
        survivors = sorted(survivors, key=lambda entry: entry[0])[:SURVIVORS]
