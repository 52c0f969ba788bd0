"""Adjacency matrices, dense or sparse, as the rows of a draft."""

from collections.abc import Hashable, Sequence
from typing import Any

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, require_node_count
from exactcd.core.errors import InputError
from exactcd.core.rows import Rows


def is_matrix(source: Any) -> bool:
    """Return whether this is a NumPy array or a SciPy sparse matrix."""
    return hasattr(source, "shape") and hasattr(source, "nonzero")


def slices(stack: Any, draft: Draft, *, layers_last: bool = False) -> list[Any]:
    """Return the layers of an L×N×N or N×N×L array. `layers_last` decides only for a cube."""
    first, middle, last = stack.shape
    if first == middle == last:
        symmetric = [bool((stack == stack.swapaxes(*axes)).all()) for axes in ((1, 2), (0, 1))]
        usual, other = ("last", "first") if layers_last else ("first", "last")
        if symmetric[not layers_last] and not symmetric[layers_last]:
            raise InputError(
                f"the stack is {first}×{first}×{first}, and its matrices are symmetric only if the layers "
                f"lie along its {other} axis, not its {usual}; give the matrices one by one"
            )
        draft.notes.append(f"The stack is a cube; its layers were taken along the {usual} axis.")
    elif middle in (first, last):
        layers_last = first == middle
    else:
        raise InputError(f"a stack of matrices is L×N×N or N×N×L, but this is {first}×{middle}×{last}")
    return [stack[:, :, place] for place in range(last)] if layers_last else list(stack)


def add_matrix(
    draft: Draft, name: str, matrix: Any, nodes: Sequence[Hashable] | None, choices: Choices, origin: str = ""
) -> None:
    """Add a layer in which entry (i, j) is the arc from i to j, so that a symmetric matrix is undirected."""
    where = f"{origin}: " * bool(origin) + f"the matrix of layer {name!r}"
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"{where} is {'×'.join(map(str, matrix.shape)) or 'a number'}, not square")
    if matrix.dtype.kind not in "biufO":
        raise InputError(f"{where} holds {matrix.dtype.name} values, not real numbers")
    size = matrix.shape[0]
    require_node_count(size, f"{where}: ")
    if nodes is not None and len(nodes) != size:
        raise InputError(f"{where} has {size} rows, but there are {len(nodes)} nodes")
    labels = range(size) if nodes is None else nodes
    draft.add_nodes(labels)
    place = [draft.position[label] for label in labels]
    if hasattr(matrix, "tocoo"):
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        sources, targets, values = entries.row, entries.col, entries.data
    else:
        sources, targets = (matrix != 0).nonzero()
        values = matrix.__array__()[sources, targets]
    rows = draft.rows(name, True, origin, matrix=True)
    rows.pairs = [(place[u], place[v]) for u, v in zip(sources.tolist(), targets.tolist(), strict=True)]
    rows.attributes["weight"] = plain_values(values)
    settle_diagonal(draft, rows, choices)


def plain_values(array: Any) -> list[Any]:
    """Return Python values. A 32-bit 0.1 stays the decimal that it prints as."""
    return list((array.astype(str) if array.dtype.kind == "f" and array.itemsize != 8 else array).tolist())


def settle_diagonal(draft: Draft, rows: Rows, choices: Choices) -> None:
    """Apply `choices.diagonal` to a layer that was given as a matrix, and say what was done."""
    if all(u != v for u, v in rows.pairs):
        return
    weights = rows.attributes["weight"]
    if choices.diagonal == "ignore":
        kept = [index for index, (u, v) in enumerate(rows.pairs) if u != v]
        rows.pairs, rows.attributes["weight"] = [rows.pairs[i] for i in kept], [weights[i] for i in kept]
        rows.lines = [rows.lines[i] for i in kept] if rows.lines else []
        note = "The diagonal was ignored, as asked."
    elif choices.diagonal == "loop":
        rows.directed_loops = False
        note = "The diagonal holds the weights of loops, as asked."
    else:
        note = (
            "The diagonal is taken as A_ii, which is twice an undirected loop's weight. Use --diagonal loop "
            "for a matrix from networkx, or --diagonal ignore."
        )
    if note not in draft.notes:
        draft.notes.append(note)
