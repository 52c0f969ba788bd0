"""Stacks of adjacency matrices in MATLAB's `.mat` and NumPy's `.npz` and `.npy` files."""

import io
import math
import zipfile
from typing import Any

import numpy as np

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, require_node_count, some
from exactcd.core.errors import InputError
from exactcd.core.matrices import add_matrix, slices
from exactcd.io.source import MAX_BYTES, Source

_NODE_VARIABLES = ("nodes", "labels", "names", "node_labels", "node_names")
_LAYER_VARIABLES = ("layers", "layer_labels", "layer_names")


def read_arrays(source: Source, choices: Choices, format: str) -> Draft:
    """Read a 3-D array, a cell array of matrices, or one variable for each layer.

    Text variables called `nodes` and `layers` give labels. Otherwise nodes are numbered as in the program
    that made the file: from 1 for MATLAB, and from 0 for NumPy.
    """
    variables = _load(source, format)
    draft = Draft()
    matrices: dict[str, Any] = {}
    for name in (chosen := _chosen(source, variables, choices)):
        value = variables[name]
        if value.ndim == 2 and value.dtype.kind != "O":
            matrices[name] = value
            continue
        stack = (
            list(value.ravel("F"))
            if value.dtype.kind == "O"
            else slices(value, draft, layers_last=format == "mat")
        )
        prefix = f"{name}/" * (len(chosen) > 1)
        matrices.update({f"{prefix}{number}": matrix for number, matrix in enumerate(stack, 1)})
    sizes = {matrix.shape[0] for matrix in matrices.values()}
    if len(sizes) != 1:
        raise InputError(
            f"{source.path} has matrices of {some(sorted(sizes))} rows, in {some(chosen)}; layers must "
            "have the same nodes. --variable chooses among the variables"
        )
    size, first = sizes.pop(), int(format == "mat")
    require_node_count(size, f"{source.path}: ")
    ids = [str(number) for number in range(first, first + size)]
    draft.names = dict(zip(ids, _labels(source, variables, _NODE_VARIABLES, size, draft), strict=False))
    titles = _labels(source, variables, _LAYER_VARIABLES, len(matrices), draft) or list(matrices)
    if len(set(titles)) < len(titles):
        raise InputError(f"{source.path}: two of the layers {some(titles)} have the same name")
    for title, matrix in zip(titles, matrices.values(), strict=True):
        add_matrix(draft, title, matrix, ids, choices, str(source.path))
    draft.found["variables"] = chosen
    if len(variables) > 1:
        draft.notes.append(f"The layers are taken from the variable(s) {some(chosen, 12)}.")
    return draft


def _load(source: Source, format: str) -> dict[str, Any]:
    # The libraries raise many kinds of error on a damaged file; each means the same to the user.
    try:
        return _load_mat(source) if format == "mat" else _load_numpy(source)
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(f"{source.path} is a MATLAB 7.3 file; save it again with save(..., '-v7')") from None
    except Exception as error:
        raise InputError(f"cannot read {source.path} as a .{format} file: {error}") from None


def _load_mat(source: Source) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    for name, shape, kind in whosmat(io.BytesIO(source.content)):
        if kind == "sparse":
            require_node_count(max(shape), f"{source.path}, variable {name!r}: ")
        elif kind != "logical":  # which a sparse matrix can be too
            _require_size(source, 8 * math.prod(shape))
    return {name: x for name, x in loadmat(io.BytesIO(source.content)).items() if not name.startswith("__")}


def _load_numpy(source: Source) -> dict[str, Any]:
    stream = io.BytesIO(source.content)
    if source.content.startswith(b"\x93NUMPY"):
        return {"1": np.load(stream, allow_pickle=False)}
    with zipfile.ZipFile(stream) as archive:
        _require_size(source, sum(member.file_size for member in archive.infolist()))
    with np.load(io.BytesIO(source.content), allow_pickle=False) as arrays:
        if not {"format", "shape", "data"} <= set(arrays):
            return {name: np.asarray(array) for name, array in arrays.items()}
        require_node_count(int(arrays["shape"].max()), f"{source.path}: ")
    from scipy.sparse import load_npz

    matrix = load_npz(io.BytesIO(source.content))
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return {"1": matrix}


def _require_size(source: Source, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{source.path} unpacks to {size:,} bytes, past the limit of {MAX_BYTES:,}")


def _holds_matrices(value: Any, *, nested: bool = False) -> bool:
    if not hasattr(value, "dtype"):
        return False
    if value.dtype.kind == "O":
        return not nested and value.size > 0 and all(_holds_matrices(x, nested=True) for x in value.flat)
    square = value.ndim == 2 and value.shape[0] == value.shape[1] > 1
    return value.dtype.kind in "biufc" and (square or (value.ndim == 3 and not nested))


def _chosen(source: Source, variables: dict[str, Any], choices: Choices) -> list[str]:
    fitting = [name for name, value in variables.items() if _holds_matrices(value)]
    if not fitting:
        raise InputError(
            f"{source.path} has no square matrix or stack; its variables are [{some(variables)}]"
        )
    if choices.variable is not None:
        asked = [name.strip() for name in choices.variable.split(",")]
        if strays := [name for name in asked if name not in fitting]:
            raise InputError(f"{source.path} has no matrices called {strays[0]!r}, only {some(fitting, 20)}")
        return asked
    stacks = [name for name in fitting if variables[name].ndim == 3 or variables[name].dtype.kind == "O"]
    if stacks and len(fitting) > 1:
        raise InputError(
            f"{source.path} has matrices in {some(fitting, 20)}; choose with --variable {stacks[0]}"
        )
    return fitting


def _labels(
    source: Source, variables: dict[str, Any], names: tuple[str, ...], count: int, draft: Draft
) -> list[str]:
    """Return the text in the first variable that has one of these names, if any does."""
    for name, value in variables.items():
        if name.lower() not in names or _holds_matrices(value) or not isinstance(value, np.ndarray):
            continue
        cells = [np.ravel(cell) for cell in value.ravel("F")]
        if len(cells) == count and all(cell.size == 1 and cell.dtype.kind in "US" for cell in cells):
            return [str(cell.astype(str)[0]).strip() for cell in cells]
        if len(cells) == count and value.dtype.kind in "iu":
            return [str(cell[0]) for cell in cells]
        draft.notes.append(f"The variable {name!r} was not used, because it is not a list of {count} labels.")
    return []
