"""The optima of a mixture of anchored problems.

Gains mix linearly, and so do duals and losses. A connected set that no anchor lists therefore loses at least
the mixed depth, and a partition that comes closer than that to the mixed duals is a cover by listed sets.
"""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

import numpy as np

from exactcd.core.errors import InternalError
from exactcd.core.partition import Labels, canonical
from exactcd.core.problem import Problem
from exactcd.solvers.between import cheap_covers
from exactcd.solvers.between.anchors import Anchor
from exactcd.solvers.columns import setwise
from exactcd.solvers.columns.model import chosen, joined

DEPTH_BITS = 24
"""Losses are rounded down to a unit in which their anchor's depth has this many bits."""

LOSS_BITS, SHARE_BITS = 31, 29
"""Losses are capped, and shares rounded down, so that a mixed loss is at most 2**60."""

MARGIN_BITS = 8
"""Covers within the depth over 2**this of the least loss are scored exactly too, which absorbs rounding."""


class Blend:
    """Some anchors, and what each of their sets loses at each of them."""

    def __init__(self, anchors: Sequence[Anchor]) -> None:
        self.anchors = anchors
        listed = joined(*(anchor.sets for anchor in anchors))
        self._sets = chosen(listed, setwise.distinct(anchors[0].model.size, *listed))
        shifts = [(anchor, max(0, anchor.depth.bit_length() - DEPTH_BITS)) for anchor in anchors]
        self._units = [anchor.model.scale.unit * (1 << shift) for anchor, shift in shifts]
        losses = [anchor.losses(self._sets) >> shift for anchor, shift in shifts]
        self._losses = np.clip(losses, -1 << LOSS_BITS, 1 << LOSS_BITS)

    def optima(
        self, shares: Sequence[Fraction], problem: Problem, known: Fraction
    ) -> tuple[Fraction, list[Labels]] | None:
        """Return the optimum and its connected partitions, or None if the anchors do not reach that far.

        `problem` must be the mixture of the anchors' problems in these shares, and `known` one of its values.
        """
        if not all(problem.positive.keys() <= anchor.links for anchor in self.anchors):
            return None
        top = sum(map(mul, shares, [anchor.top for anchor in self.anchors]))
        if top < known:
            raise InternalError("a known partition exceeds the anchors' upper bound")
        weights = list(map(mul, shares, self._units))
        unit = Fraction(sum(weights), 1 << SHARE_BITS)
        depth = sum(map(mul, shares, [anchor.reach for anchor in self.anchors])) // unit
        losses = np.array([weight // unit for weight in weights]) @ self._losses
        budget = min(depth - 1, (top - known) // unit)

        usable = np.flatnonzero(losses <= budget)
        usable = usable[np.argsort(losses[usable], kind="stable")]
        model = self.anchors[0].model
        positive = np.array([pair in problem.positive for pair in model.problem.attraction], np.int64)
        positive_arcs = model.tables._replace(pull=positive[model.arcs.pair])
        usable = usable[setwise.connected(positive_arcs, *chosen(self._sets, usable))]
        budget, covers = cheap_covers.search(
            problem.size, *chosen(self._sets, usable), losses[usable], budget, depth >> MARGIN_BITS
        )

        gains = {labels: problem.gain(labels) for labels in map(canonical, covers.tolist())}
        if not gains or problem.value(best := max(gains.values())) <= top - (budget + 1) * unit:
            return None
        return problem.value(best), sorted(labels for labels, gain in gains.items() if gain == best)
