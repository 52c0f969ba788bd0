"""Hypothesis strategies, for testing claims in a pytest suite. They need `exactcd[hypothesis]`."""

from itertools import combinations, combinations_with_replacement
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import whole_number
from exactcd.counterexamples.cases import Case


def multiplexes(
    *,
    min_nodes: int = 2,
    max_nodes: int = 6,
    min_layers: int = 1,
    max_layers: int = 3,
    weights: st.SearchStrategy[Any] | None = None,
    loops: bool = False,
    empty_layers: bool = False,
) -> st.SearchStrategy[Multiplex]:
    """Return a strategy for undirected multiplexes, which shrink towards fewer nodes, layers and edges.

    `weights` draws positive numbers; without it every edge has weight 1. Fusion is undefined on a layer
    without edges, so there is none unless `empty_layers` is set.
    """
    least = whole_number(min_nodes, "min_nodes", 1 if loops or empty_layers else 2)
    sizes = st.integers(least, whole_number(max_nodes, "max_nodes", least))
    whole_number(max_layers, "max_layers", whole_number(min_layers, "min_layers", 1))

    @st.composite
    def networks(draw: st.DrawFn) -> Multiplex:
        size = draw(sizes)
        pairs = list((combinations_with_replacement if loops else combinations)(range(size), 2))
        # Pairs are drawn alike at every size, so that edges keep their meaning while nodes are dropped.
        pairs.sort(key=lambda pair: pair[::-1])
        weight = st.just(1) if weights is None else weights
        edges = (
            st.dictionaries(st.sampled_from(pairs), weight, min_size=int(not empty_layers))
            if pairs
            else st.just({})
        )
        layers = draw(st.lists(edges, min_size=min_layers, max_size=max_layers))
        return Multiplex.from_edges(
            size, *([(*pair, w) for pair, w in sorted(layer.items())] for layer in layers)
        )

    return networks()


class _DrawnCase(Case):
    def assume(self, hypothesis: object) -> None:
        assume(hypothesis)


def cases(networks: st.SearchStrategy[Multiplex] | None = None, **parameters: Any) -> st.SearchStrategy[Case]:
    """Return a strategy for what a claim receives, whose `assume` is Hypothesis's own.

    Each of `gamma`, `alpha`, `omega` and `coupling` is a value or a strategy.
    """
    drawn = {
        name: value if isinstance(value, st.SearchStrategy) else st.just(value)
        for name, value in parameters.items()
    }
    return st.builds(_DrawnCase, multiplexes() if networks is None else networks, **drawn)
