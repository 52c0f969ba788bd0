"""Each feature, small and large, by command and in Python: python -m benchmarks.commands DATA"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import exactcd as cd

Job = tuple[str, str, Any, dict[str, Any]]
"""(what it shows, the command, its argument, its options)"""


def jobs(network: str, folder: Path) -> Iterator[Job]:
    """The files that later jobs read are written by earlier ones."""
    proof, partition = folder / "proof.json", folder / "partition.csv"
    cd.write_partition(cd.solve(network), partition)
    yield "inspect", "inspect", network, {}
    yield "solve", "solve", network, {}
    yield "solve --all", "solve", network, {"all": True}
    yield "solve --top 5", "solve", network, {"top": 5}
    yield "solve --objective lf", "solve", network, {"objective": "lf"}
    yield "solve --certificate", "solve", network, {"certificate": proof}
    yield "verify", "verify", proof, {}
    yield "score", "score", network, {"partition": partition}
    yield "certify", "certify", network, {"partition": partition}
    yield "map --gamma 0.9:1.1", "map", network, {"gamma": "0.9:1.1"}


def seconds(work: Callable[[], Any]) -> float:
    """Return the best wall time of two runs, so that kernels are compiled."""
    times = []
    for _ in range(2):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def python(*arguments: Any) -> None:
    """Run a fresh interpreter."""
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def main() -> None:
    """Print the seconds for toy A (6 nodes) and for London (369 nodes)."""
    rows: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for network in ("toy:fusion-a", f"{sys.argv[1]}/multiplex/london/london_transport_multiplex.edges"):
            for title, command, argument, options in jobs(network, Path(folder)):
                flags = [word for name, x in options.items() for word in (f"--{name}", x) if word is not True]
                rows.setdefault(title, []).append(seconds(partial(getattr(cd, command), argument, **options)))
                rows[title].append(seconds(partial(python, "-m", "exactcd", command, argument, *flags)))
    print("| Job | Toy, Python | Toy, command | London, Python | London, command |\n" + "|---" * 5 + "|")
    for title, times in rows.items():
        print(f"| `{title}` | " + " | ".join(f"{each:.2g}" for each in times) + " |")
    print(f"\nImporting numpy and networkx: {seconds(partial(python, '-c', 'import numpy, networkx')):.2g}")


if __name__ == "__main__":
    main()
