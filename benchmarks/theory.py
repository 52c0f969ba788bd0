"""The time that `prove`, `mergers` and `compare` take from the command line, start-up included.

Run as `python -m benchmarks.theory DATA`, where DATA is the folder of public networks. One untimed run
comes first, so the figures are for a warm cache.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

LIMIT = "10"


def run(*arguments: object) -> tuple[dict, float, float]:
    before, began = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "exactcd", *map(str, arguments), "--json"]
    record = json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    return record, time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def outcome(record: dict) -> str:
    if "claims" in record:
        verdicts = [claim.get("on", claim)["verdict"] for claim in record["claims"]]
        return ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(verdicts))
    if "mergers" in record:
        known = sum(merger["threshold"] is not None for merger in record["mergers"])
        return f"{known} of {len(record['mergers'])} thresholds confirmed"
    solved = sum(method["status"] == "optimal" for method in record["methods"])
    return f"{solved} of 3 methods solved, {len(record['late_fusion']['choices'])} LF choices"


def main(data: Path) -> None:
    aarhus = data / "multiplex" / "aarhus" / "CS-Aarhus_multiplex.edges"
    london = data / "multiplex" / "london" / "london_transport_multiplex.edges"
    jobs = {
        "prove": ["prove"],
        "prove theorem-1": ["prove", "theorem-1"],
        "prove --on Aarhus": ["prove", "--on", aarhus, "--time-limit", LIMIT],
        "mergers, Example 2": ["mergers", "toy:example-2"],
        "mergers, London": ["mergers", london, "--coupling", "ordinal", "--time-limit", LIMIT],
        "compare, toy B": ["compare", "toy:fusion-b"],
        "compare, Aarhus": ["compare", aarhus, "--time-limit", LIMIT],
    }
    run("prove")
    print(
        f"Real networks have a time limit of {LIMIT} s.\n\n| Command | Wall s | CPU s | Result "
        "|\n|---|---|---|---|"
    )
    for name, arguments in jobs.items():
        record, wall, cpu = run(*arguments)
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {outcome(record)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
