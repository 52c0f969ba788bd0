"""Fixed point: gains of any size as integers that fit a kernel's int64."""

from fractions import Fraction
from typing import Any

from exactcd.core.problem import Problem


class Scale:
    """An *amount* is a gain times 2**shift, with the shift that brings the problem's spread below 2**bits."""

    def __init__(self, problem: Problem, bits: int) -> None:
        self.shift = bits - problem.spread.bit_length()
        self.unit: Fraction = problem.unit / Fraction(2) ** self.shift
        self._problem = problem

    def down(self, gain: Any) -> Any:
        """Return a gain, or an array of Python integers, as an amount rounded down."""
        return gain << self.shift if self.shift >= 0 else gain >> -self.shift

    def up(self, gain: Any) -> Any:
        """Return a gain, or an array of Python integers, as an amount rounded up."""
        return -self.down(-gain)

    def gain_at_most(self, amount: int) -> int:
        """Return the largest gain that a partition can have if its amount is at most this."""
        gain = amount >> self.shift if self.shift >= 0 else amount << -self.shift
        return gain - gain % self._problem.granule

    def level(self, gain: int) -> int:
        """Return the largest amount for which `gain_at_most` is no more than `gain`."""
        return int(self.up(self._problem.rounded_up(gain + 1))) - 1
