"""CP-Lib's clique partitioning problems: n, then the upper triangle of pair weights."""

from itertools import combinations

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, require_node_count
from exactcd.core.errors import InputError
from exactcd.io.source import Source, is_count, quoted


def read_cplib(source: Source, choices: Choices, format: str) -> Draft:
    """Read one layer of signed weights, on the nodes "1" to "n"."""
    entries = [(line, cell) for line, text in enumerate(source.lines, 1) for cell in text.split()]
    if not entries:
        raise InputError(f"{source.path} is empty")
    line, count = entries.pop(0)
    if not is_count(count):
        raise source.error(line, f"a CP-Lib file starts with the number of nodes, not {quoted(count)}")
    size = int(count)
    require_node_count(size, f"{source.origin} {line}: ")
    if len(entries) != size * (size - 1) // 2:
        raise source.error(
            line, f"{size} nodes need {size * (size - 1) // 2:,} pair weights, but there are {len(entries):,}"
        )
    draft = Draft(signed=True)
    draft.add_nodes(map(str, range(1, size + 1)))
    rows = draft.rows("1", False, source.origin)
    for (u, v), (line, weight) in zip(combinations(range(size), 2), entries, strict=True):
        if weight != "0":
            rows.add(u, v, line, weight)
    if not choices.signed:
        draft.notes.append("A CP-Lib file holds pair weights, not adjacency; --objective pairs solves it.")
    return draft
