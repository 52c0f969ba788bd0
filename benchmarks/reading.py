"""Reading time against `networkx.read_edgelist`, at 100,000 and 1,000,000 edges.

    python -m benchmarks.reading [--formats muxviz,csv,...] [--edges 100000,1000000]

The networks are random and seeded. networkx reads the same edges and weights from a plain edge list.
"""

import argparse
import gc
import json
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx

import exactcd as cd

LAYERS = 3
Edges = list[tuple[int, int, int, str]]


def random_edges(count: int, decimals: bool) -> Edges:
    """Return (layer, u, v, weight) rows on count/10 nodes. Decimal weights are nearly all distinct."""
    rng, size = random.Random(0), count // 10
    pairs: dict[tuple[int, int], None] = {}
    while len(pairs) < count:
        u, v = rng.randrange(size) + 1, rng.randrange(size) + 1
        if u < v:
            pairs[u, v] = None
    return [
        (
            1 + index * LAYERS // count,
            u,
            v,
            f"{rng.uniform(1, 2):.9f}" if decimals else str(rng.randint(1, 9)),
        )
        for index, (u, v) in enumerate(pairs)
    ]


def lines(pattern: str, edges: Edges) -> str:
    return "".join([pattern.format(*edge) + "\n" for edge in edges])


def nodes(pattern: str, edges: Edges) -> str:
    return "".join(pattern.format(node) + "\n" for node in range(1, len(edges) // 10 + 1))


def as_json(edges: Edges) -> str:
    layers = [{"edges": [edge[1:] for edge in edges if edge[0] == k + 1]} for k in range(LAYERS)]
    return json.dumps(
        {"format": "exactcd-network/1", "nodes": [*range(len(edges) // 10 + 1)], "layers": layers}
    )


WRITERS: dict[str, Callable[[Edges], str]] = {
    "muxviz": partial(lines, "{0} {1} {2} {3}"),
    "csv": lambda edges: "layer,source,target,weight\n" + lines("{0},n{1},n{2},{3}", edges),
    "pajek": lambda edges: f"*Vertices {len(edges) // 10}\n*Edges\n" + lines("{1} {2} {3}", edges),
    "mpx": lambda edges: "#EDGE ATTRIBUTES\nweight,NUMERIC\n#EDGES\n" + lines("n{1},n{2},{0},{3}", edges),
    "json": as_json,
    "graphml": lambda edges: (
        '<graphml><key id="w" for="edge" attr.name="weight"/><graph edgedefault="undirected">\n'
        + nodes('<node id="{}"/>', edges)
        + lines('<edge source="{1}" target="{2}"><data key="w">{3}</data></edge>', edges)
        + "</graph></graphml>"
    ),
    "gml": lambda edges: (
        "graph [\n"
        + nodes("node [ id {} ]", edges)
        + lines("edge [ source {1} target {2} weight {3} ]", edges)
        + "]"
    ),
}


def cpu_seconds(read: Callable[[], Any]) -> float:
    gc.collect()
    start = time.process_time()
    network = read()
    seconds = time.process_time() - start
    del network
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--formats", default="muxviz,csv,pajek", help=f"among {','.join(WRITERS)}")
    parser.add_argument("--edges", default="100000,1000000")
    parser.add_argument("--weights", default="whole,decimal")
    arguments = parser.parse_args()
    print("| format | weights | edges | CPU seconds | µs per edge | networkx, seconds | ratio |")
    print("|---|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network"
        for weights in arguments.weights.split(","):
            for count in map(int, arguments.edges.split(",")):
                edges = random_edges(count, weights == "decimal")
                texts = {format: WRITERS[format](edges) for format in arguments.formats.split(",")}
                path.write_text(lines("{1} {2} {3}", edges))
                del edges
                peer = cpu_seconds(partial(nx.read_edgelist, path, data=[("weight", float)]))
                for format, text in texts.items():
                    path.write_text(text)
                    ours = cpu_seconds(partial(cd.read, path, format=format))
                    print(
                        f"| {format} | {weights} | {count:,} | {ours:.2f} | {ours / count * 1e6:.1f} "
                        f"| {peer:.2f} | {ours / peer:.2f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
