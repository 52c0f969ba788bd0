"""Constraints in the user's labels, as positions."""

import csv
from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.numbers import whole_number
from exactcd.core.partition import components, item_text
from exactcd.objectives.base import Objective
from exactcd.solvers.constraints import Constraints

Groups = Iterable[Iterable[Any] | str]


def constraints_for(
    objective: Objective, together: Groups, apart: Groups, max_communities: int | None
) -> Constraints:
    """Each group is some nodes, or text such as `a,b`. A node's copy is (node, layer) or `node@layer`."""
    items = objective.items
    joined = tuple(pair for group in _positions(objective, together, "together") for pair in pairwise(group))
    parted = {
        pair: None for group in _positions(objective, apart, "apart") for pair in combinations(group, 2)
    }
    merged = components(len(items), joined) if parted else ()
    for i, j in parted:
        if merged[i] == merged[j]:
            raise InputError(f"{items[i]!r} and {items[j]!r} are to be kept both together and apart")
    limit = None if max_communities is None else whole_number(max_communities, "max_communities", 1)
    return Constraints(joined, tuple(parted), limit if limit and limit < len(items) else None)


def _positions(objective: Objective, groups: Groups, what: str) -> list[list[int]]:
    groups = [groups] if isinstance(groups, str) else list(groups)
    if not groups:
        return []
    places: dict[Any, int] = {item_text(item): place for place, item in enumerate(objective.items)}
    places.update({item: place for place, item in enumerate(objective.items)})
    result = []
    for group in groups:
        if not isinstance(group, Iterable):
            raise InputError(f"{what} takes groups of nodes, such as [(0, 1), (2, 3)], but one is {group!r}")
        named = next(csv.reader([group], skipinitialspace=True)) if isinstance(group, str) else group
        members = [tuple(member) if isinstance(member, list) else member for member in named]
        if unknown := [member for member in members if member not in places]:
            copies = "; name a copy as node@layer" * (objective.name == "multilayer")
            raise InputError(f"{what} names {unknown[0]!r}, which the network lacks{copies}")
        if len({places[member] for member in members}) < max(2, len(members)):
            raise InputError(f"each group in {what} needs two or more different nodes, but one is {group!r}")
        result.append(sorted(places[member] for member in members))
    return result
