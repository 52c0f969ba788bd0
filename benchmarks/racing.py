"""Timing exactcd and the peers on one objective."""

import importlib
import multiprocessing
import resource
import statistics
import time
from fractions import Fraction
from multiprocessing.connection import Connection
from typing import Any

import exactcd as cd
from benchmarks.peers import PEERS, Posed
from exactcd.core.problem import Problem
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import mixture

PEER_BYTES = 8 << 30
REPEAT_BELOW_SECONDS = 1.0


def ours(build: Any, **options: Any) -> tuple[float, cd.Result]:
    """Time a whole solve of what `build` makes; if it is quick, take the median of five seeds."""
    results = [cd.solve(build(), **options)]
    if results[0].seconds < REPEAT_BELOW_SECONDS:
        results += [cd.solve(build(), seed=seed, **options) for seed in range(1, 5)]
    if len({result.value for result in results if result.status == "optimal"}) > 1:
        raise SystemExit("two seeds proved different optima")
    return statistics.median(result.seconds for result in results), max(
        results, key=lambda result: result.gap
    )


def _run_peer(name: str, problem: Problem, graph: Any, pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    importlib.import_module({"SCIP": "pyscipopt", "igraph": "igraph"}.get(name, "highspy"))
    posed, best = Posed(problem, graph), float("inf")
    pipe.send(None)
    for _ in range(3):
        began = time.perf_counter()
        labels = PEERS[name](posed)
        best = min(best, time.perf_counter() - began)
        pipe.send((best, labels))
        if labels is None or best > REPEAT_BELOW_SECONDS:
            return


def peer(name: str, objective: Objective, limit: float) -> tuple[float, Fraction] | None:
    """Return a peer's best seconds of up to three runs and its exact value, or None if it did not finish."""
    graph = None
    if isinstance(objective, cd.EarlyFusion):
        layer = mixture([(share, term.layer) for share, term in objective.active])
        least = min(layer.edges.values())
        graph = (
            list(layer.edges),
            [float(weight / least) for weight in layer.edges.values()],
            float(objective.gamma),
        )
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run_peer, args=(name, objective.problem, graph, sender))
    process.start()
    sender.close()
    answer = None
    try:
        receiver.recv()
        while receiver.poll(limit):
            answer = receiver.recv()
    except EOFError:  # it has finished, or run out of memory
        pass
    process.kill()
    process.join()
    return None if answer is None or answer[1] is None else (answer[0], objective.value_at(answer[1]))


def fastest_peer(objective: Objective, limit: float, optimum: Fraction | None) -> tuple[str, float]:
    """Return the quickest peer and its seconds, or ("none", limit). A peer is stopped once it cannot win."""
    winner, best = "none", limit
    for name in PEERS:
        if (answer := peer(name, objective, max(best, 0.2))) is None:
            continue
        if optimum is not None and answer[1] > optimum:
            raise SystemExit(f"{name} found {answer[1]}, above the proved optimum {optimum}")
        if answer[0] < best:
            winner, best = name, answer[0]
    return winner, best
