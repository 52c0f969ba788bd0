"""The benchmark instances: public networks in a data folder that the user names, and their known values."""

import json
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from exactcd.api.subjects import as_objective
from exactcd.objectives.base import Objective


@dataclass(frozen=True)
class Instance:
    """`value` is the optimum, or only the best value known if `evidence` says so."""

    name: str
    set: str
    file: str
    options: str
    value: str
    evidence: str

    def objective(self, data: Path) -> Objective:
        """Read the network, and build a fresh objective."""
        words = self.options.split()
        options = {
            flag.removeprefix("--"): value for flag, value in zip(words[::2], words[1::2], strict=True)
        }
        return as_objective(data / self.file, **options)

    def agrees(self, value: Fraction) -> bool:
        """Whether a proved optimum fits what was known."""
        return (
            value >= Fraction(self.value) if self.evidence == "best known" else value == Fraction(self.value)
        )


def instances(*names: str) -> list[Instance]:
    """Return the instances that have one of these names, or are in a set that does."""
    records = json.loads(Path(__file__).with_name("optima.json").read_text(encoding="utf-8"))
    known = [Instance(**record) for record in records]
    if unknown := set(names).difference(*((each.name, each.set) for each in known)):
        raise SystemExit(f"no instance or set is called {min(unknown)!r}")
    return [each for each in known if each.name in names or each.set in names]
