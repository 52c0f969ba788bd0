"""Prove the benchmark instances, beside the peers: python -m benchmarks.solve DATA standard large --peers"""

import argparse
import resource
import statistics
from functools import partial
from pathlib import Path

from benchmarks.instances import instances
from benchmarks.racing import fastest_peer, ours
from exactcd.core.numbers import as_decimal


def main() -> None:
    """Print one row for each instance, and fail if a proved value contradicts a known one."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder with single/, multiplex/ and clique_partitioning/"
    )
    parser.add_argument("names", nargs="*", default=["standard", "large"], help="sets or instances")
    parser.add_argument("--peers", action="store_true", help="also time the peers")
    parser.add_argument("--peer-limit", type=float, default=120.0)
    parser.add_argument("--time-limit", type=float, default=600.0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--method", default="auto")
    arguments = parser.parse_args()
    header = ["Instance", "Nodes", "Status", "Value", "Method", "Seconds"]
    header += ["Fastest peer", "Its seconds", "Ratio"] * arguments.peers
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    ratios = []
    for instance in instances(*arguments.names):
        build = partial(instance.objective, arguments.data)
        options = {
            "method": arguments.method,
            "threads": arguments.threads,
            "time_limit": arguments.time_limit,
        }
        seconds, result = ours(build, **options)
        proved = result.status == "optimal"
        if proved and not instance.agrees(result.value):
            raise SystemExit(f"{instance.name}: proved {result.value}, but {instance.value} is known")
        status = result.status if proved else f"within {float(result.gap / result.value):.2%}"
        row = [
            instance.name,
            len(result.items),
            status,
            as_decimal(result.value),
            result.method,
            f"{seconds:.3g}",
        ]
        if arguments.peers:
            name, peer_seconds = fastest_peer(build(), arguments.peer_limit, result.upper_bound)
            ratios.append(peer_seconds / seconds)
            row += [name, f"{peer_seconds:.3g}", f"{ratios[-1]:,.1f}"]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    if ratios:
        print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
