"""Tools that check identities between sums of symbolic length. Importing this package loads sympy."""

from exactcd.theory.symbolic.proof import Erratum, NotProved, Proof, Vocabulary
from exactcd.theory.symbolic.sums import indices, over

__all__ = ["Erratum", "NotProved", "Proof", "Vocabulary", "indices", "over"]
