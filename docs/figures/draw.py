"""Redraw the figures of docs/plots.md. Those of docs/experiments.md come from `exactcd reproduce`."""

from pathlib import Path

import exactcd as cd
from exactcd import plotting

example = cd.toy("example-2")
merging = cd.Multilayer(example, omega=1, coupling="ordinal")
result = cd.solve(merging)
path = [(node, node + 1) for node in range(7)]
squares = [(0, 1), (1, 2), (2, 3), (0, 3), (4, 5), (5, 6), (6, 7), (4, 7)]
rungs = [(node, node + 4) for node in range(4)]
three = cd.Multiplex.from_edges(8, path, squares, rungs)
drawings = {
    "example-2-map": plotting.plane(cd.map(merging, gamma="1/2:5/4", omega="0:2")),
    "fusion-a-profiles": plotting.profiles(
        cd.map("toy:fusion-a", objective=name, alpha="all") for name in ("ef", "sf", "lf")
    ),
    "ternary": plotting.ternary(cd.map(three, objective="sf", alpha="all")),
    "communities": plotting.communities(merging, result),
    "strip": plotting.strip(merging, result),
}
for name, drawing in drawings.items():
    plotting.save(drawing, Path(__file__).with_name(f"{name}.png"))
