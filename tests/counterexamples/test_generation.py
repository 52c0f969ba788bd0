"""Each unweighted multiplex comes exactly once, smallest first."""

from itertools import permutations

import numpy as np
import pytest

from exactcd.counterexamples.counting import count_networks
from exactcd.counterexamples.generation import count_candidates, networks


def in_pieces(nodes, layers, step):
    total = count_candidates(nodes, layers)
    return (networks(nodes, layers, start, start + step) for start in range(0, total, step))


@pytest.mark.parametrize(
    ("nodes", "layers", "count"),
    [(1, 2, 1), (3, 2, 20), (4, 2, 276), (5, 2, 10_688), (6, 2, 1_601_952), (8, 1, 12_346), (4, 3, 12_496)],
)
def test_counts_agree_with_burnside(nodes, layers, count):
    assert count_networks(nodes, layers) == count
    assert sum(map(len, in_pieces(nodes, layers, 50_000))) == count


@pytest.mark.parametrize(("nodes", "layers"), [(5, 1), (4, 2), (3, 4)])
def test_the_relabellings_cover_every_network_once(nodes, layers):
    found = np.concatenate(list(in_pieces(nodes, layers, 37)))
    orders = [list(order) for order in permutations(range(nodes))]
    orbits = [{network[:, order][:, :, order].tobytes() for order in orders} for network in found]
    assert sum(map(len, orbits)) == len(set().union(*orbits)) == 2 ** (layers * nodes * (nodes - 1) // 2)
    assert (np.diff(found.sum(axis=(1, 2, 3))) >= 0).all()
