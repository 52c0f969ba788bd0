"""Modularity-based community detection on multiplex networks, solved to proven optimality."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a small job never pays for numba, sympy or matplotlib.
_HOMES = {
    "Case": "counterexamples.cases",
    "ClaimError": "counterexamples.claims",
    "EarlyFusion": "objectives.fusion",
    "ExactcdError": "core.errors",
    "InputError": "core.errors",
    "LateFusion": "api.late_fusion",
    "Modularity": "objectives.fusion",
    "Multilayer": "objectives.multilayer",
    "Multiplex": "core.multiplex",
    "PairWeights": "objectives.pairs",
    "Result": "core.result",
    "SimultaneousFusion": "objectives.fusion",
    "Memory": "solvers.task",
    "ari": "analysis.agreement",
    "attributes": "io.attributes",
    "certify": "analysis.certify",
    "compare": "theory.compare",
    "convert": "io.networks",
    "count_networks": "counterexamples.counting",
    "export": "api.export",
    "inspect": "io.inspection",
    "map": "analysis.maps",
    "mergers": "theory.mergers",
    "nmi": "analysis.agreement",
    "prove": "theory.prove",
    "read": "io",
    "read_partition": "io.partitions",
    "read_partitions": "io.partitions",
    "reproduce": "experiments.reproduce",
    "score": "api.score",
    "search": "counterexamples.search",
    "solve": "api.solve",
    "solve_many": "analysis.batches",
    "study": "experiments.study",
    "to_genlouvain": "io.exports",
    "to_leidenalg": "io.exports",
    "to_networkx": "io.exports",
    "toy": "io",
    "toy_names": "io",
    "verify": "certificates.verify",
    "write": "io",
    "write_partition": "io.partitions",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'exactcd' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"exactcd.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
