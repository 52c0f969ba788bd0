"""Certificates of the public instances: their sizes, and the time to check them.

Run as `python -m benchmarks.certificates DATA [INSTANCE OR SET ...]`; the default is `standard large`.
Times are CPU seconds on one thread. The target is to check within 100 times the solve, or 5 s.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import networkx as nx

import exactcd as cd
from benchmarks.instances import instances


def timed(work: Any, *arguments: Any, **options: Any) -> tuple[Any, float]:
    began = time.process_time()
    return work(*arguments, **options), time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=["standard", "large"])
    parser.add_argument("--time-limit", type=float, default=60)
    arguments = parser.parse_args()
    for method in ("auto", "columns", "cuts"):  # loading kernels is not solving
        cd.solve(nx.les_miserables_graph(), method=method, threads=1)
    print("| Instance | Status | Method | Size (kB) | Solve (s) | Check (s) | Ratio | Target met |")
    print("|---|---|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "certificate.json"
        for instance in instances(*arguments.names):
            objective = instance.objective(arguments.data)
            result, solving = timed(
                cd.solve, objective, certificate=path, time_limit=arguments.time_limit, threads=1
            )
            answer, checking = timed(cd.verify, path)
            if (answer.value, answer.upper_bound) != (result.value, result.upper_bound):
                raise SystemExit(
                    f"{instance.name}: {answer.reason or 'the certificate proves another claim'}"
                )
            if answer.optimal and not instance.agrees(answer.value):
                raise SystemExit(f"{instance.name}: the certified optimum is not the known value")
            print(
                f"| {instance.name} | {result.status} | {result.method} | {path.stat().st_size / 1000:,.0f} "
                f"| {solving:.2f} | {checking:.2f} | {checking / solving:.1f} "
                f"| {'yes' if checking <= max(5, 100 * solving) else 'no'} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
