"""Many tiny networks as one array of adjacency matrices.

Converting costs more than solving, so the loops over edges are left to `itertools` and NumPy.
A weight that the kernels cannot take becomes -1, which sends its network to the general solver.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactcd.analysis.tiny import MAX_ITEMS, Formula, Integers
from exactcd.api.subjects import OBJECTIVE_OPTIONS, as_objective
from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.objectives.base import Objective
from exactcd.objectives.fusion import EarlyFusion, Modularity, SimultaneousFusion
from exactcd.objectives.multilayer import Multilayer

MAX_WEIGHT = 2**30
PIECE = 256
IN_MEMORY = {"source": "memory"}
flatten = chain.from_iterable


@dataclass(frozen=True)
class Stack:
    """Problems of one shape under one formula."""

    positions: Sequence[int]  # in the batch
    matrices: NDArray[Any]  # [problem, layer, node, node]
    formula: Formula
    example: Objective  # one with the same parameters
    items: Sequence[tuple[Hashable, ...]]
    readings: Sequence[Mapping[str, Any]]


def stacks_from(subjects: Any, options: Mapping[str, Any], built: dict[int, Objective]) -> list[Stack]:
    """Return the problems that the kernels may be able to solve. `subjects` is an array or a list.

    Objectives made on the way are left in `built`, so that no file is read twice.
    """
    if isinstance(subjects, np.ndarray):
        return _from_array(subjects, options)
    graph = getattr(sys.modules.get("networkx"), "Graph", None)
    graphs: dict[int, list[int]] = {}
    objectives: dict[Hashable, tuple[list[int], list[Any]]] = {}
    for position, subject in enumerate(subjects):
        # A graph view has this type too, but no plain dict behind it.
        if type(subject) is graph and type(subject._adj) is dict:
            graphs.setdefault(len(subject._adj), []).append(position)
            continue
        objective = subject
        if options or not isinstance(subject, Objective):
            objective = built[position] = objective_at(subjects, position, options)
        if key := _shape(objective):
            positions, members = objectives.get(key) or objectives.setdefault(key, ([], []))
            positions.append(position)
            members.append(objective)
    stacks = [_from_objectives(*group) for group in objectives.values()]
    for size, positions in graphs.items():
        if example := _example(size, 1, options):
            stacks.append(_from_graphs(positions, [subjects[i]._adj for i in positions], example))
    return stacks


def objective_at(subjects: Any, position: int, options: Mapping[str, Any]) -> Objective:
    """Return one problem's objective. An error says which problem it is about."""
    try:
        return as_objective(subjects[position], **options)
    except InputError as error:
        raise InputError(f"problem {position}: {error}") from None


def _shape(objective: Any) -> Hashable | None:
    """Return what the problems of a stack share, or None if the kernels lack this objective."""
    kind: Any = type(objective)  # a subclass may have changed the formula
    if len(objective.items) > MAX_ITEMS:
        return None
    if kind is Modularity:
        extra: Hashable = None
    elif kind is EarlyFusion or kind is SimultaneousFusion:
        extra = tuple(map(Fraction.as_integer_ratio, objective.alpha))
    elif kind is Multilayer and objective.presence == "all" and isinstance(objective.omega, Fraction):
        if objective.coupling == "given":
            return None
        extra = (objective.omega.as_integer_ratio(), objective.coupling)
    else:
        return None
    gammas, layers = objective.gammas, objective.network.layers
    if objective.nulls[0] != "configuration" or gammas.count(gammas[0]) < len(gammas):
        return None
    for layer in layers:
        if layer.directed:
            return None
    return kind, len(objective.items), len(layers), gammas[0].as_integer_ratio(), extra


def _formula(objective: Any) -> Formula:
    if isinstance(objective, Multilayer):
        assert isinstance(objective.omega, Fraction)
        ones, categorical = (Fraction(1),) * len(objective.gammas), objective.coupling == "categorical"
        return Formula("multilayer", ones, objective.gammas[0], objective.omega, categorical)
    return Formula(objective.name, objective.alpha, objective.gammas[0])


def _example(size: int, layers: int, options: Mapping[str, Any]) -> Objective | None:
    """Return the objective that the options give a network of this shape, if the kernels have it."""
    if not 0 < size <= MAX_ITEMS or not OBJECTIVE_OPTIONS.issuperset(options):
        return None
    try:
        example = as_objective(Multiplex.from_edges(size, *[[(0, 0)]] * layers), **options)
    except InputError:  # it is raised again for the first real problem
        return None
    return example if _shape(example) else None


def _from_array(array: NDArray[Any], options: Mapping[str, Any]) -> list[Stack]:
    matrices = array[:, np.newaxis] if array.ndim == 3 else array
    count, layers, size, _ = matrices.shape
    if array.dtype.kind not in "biuf" or not (example := _example(size, layers, options)):
        return []
    # What a diagonal entry means is for the general reader to say.
    if np.einsum("nlii->nli", matrices).any():
        matrices = whole(matrices).copy()
        matrices[np.einsum("nlii->nli", matrices).any(axis=(1, 2))] = -1
    return [
        Stack(
            range(count), matrices, _formula(example), example, [example.items] * count, [IN_MEMORY] * count
        )
    ]


def whole(weights: NDArray[Any]) -> Integers:
    """Return the weights as int64, with -1 for any that is not exactly a whole number."""
    if weights.dtype.kind == "f":
        exact = (weights == np.floor(weights)) & (abs(weights) <= 2 ** np.finfo(weights.dtype).nmant)
        weights = np.where(exact & (abs(weights) <= np.float64(MAX_WEIGHT)), weights, -1)
    return weights.astype(np.int64, copy=False)


def _small(weights: list[Any]) -> Integers:
    """Return a list of weights as int64, with -1 for any that is not a small whole number."""
    kinds = set(map(type, weights))
    if kinds <= {int} and max(weights, default=0) <= MAX_WEIGHT and min(weights, default=0) >= 0:
        return np.fromiter(weights, np.int64, len(weights))
    if kinds == {float}:
        return whole(np.array(weights))
    numbers = (int, float, Fraction, np.integer)
    return np.array(
        [int(w) if isinstance(w, numbers) and 0 <= w <= MAX_WEIGHT and not w % 1 else -1 for w in weights]
    )


def _bytes(values: Iterable[int]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(values), np.uint8)


def _in_pieces(convert: Callable[[list[Any], int], Integers], members: list[Any], size: int) -> Integers:
    """Converting takes several passes, so take few enough at a time to stay in the processor's cache."""
    return np.concatenate([convert(members[i : i + PIECE], size) for i in range(0, len(members), PIECE)])


def _from_objectives(positions: list[int], objectives: list[Any]) -> Stack:
    example, networks = objectives[0], [objective.network for objective in objectives]
    size, layers = len(example.network.nodes), len(example.network.layers)
    matrices = _in_pieces(_edge_matrices, networks, size).reshape(-1, layers, size, size)
    items, readings = [objective.items for objective in objectives], [net.reading for net in networks]
    return Stack(positions, matrices, _formula(example), example, items, readings)


def _edge_matrices(networks: list[Multiplex], size: int) -> Integers:
    edges = [layer.edges for network in networks for layer in network.layers]
    u, v = _bytes(flatten(flatten(edges))).reshape(-1, 2).T
    weights = _small(list(flatten([layer.values() for layer in edges])))
    owners = np.repeat(np.arange(len(edges)), _bytes(map(len, edges)))
    matrices = np.zeros((len(edges), size, size), np.int64)
    matrices[owners, u, v] = weights
    matrices[owners, v, u] += weights  # a loop of weight w has A_ii = 2w
    return matrices


def _from_graphs(positions: list[int], graphs: list[dict[Any, Any]], example: Objective) -> Stack:
    """`graphs` holds networkx's own dicts of dicts, which are much quicker to walk than its views."""
    matrices = _in_pieces(_graph_matrices, graphs, len(example.network.nodes))
    items = list(map(tuple, graphs))
    if isinstance(example, Multilayer):
        items = [tuple(zip(nodes, repeat(example.network.layer_names[0]))) for nodes in items]
    return Stack(positions, matrices, _formula(example), example, items, [IN_MEMORY] * len(items))


def _graph_matrices(graphs: list[dict[Any, Any]], size: int) -> Integers:
    rows = list(flatten(map(dict.values, graphs)))
    nodes = list(flatten(graphs))
    # Labels that equal their positions need no look-up. NumPy's and Python's integers count; 1.0 does not.
    try:
        targets = _bytes(flatten(rows)) if bytes(nodes) == bytes(range(size)) * len(graphs) else None
    except (TypeError, ValueError):
        targets = None
    if targets is None:
        places = (dict(zip(graph, range(size), strict=True)).__getitem__ for graph in graphs)
        targets = _bytes(flatten(map(map, places, map(flatten, map(dict.values, graphs)))))
    weights: Any = 1
    if any(flatten(map(dict.values, rows))):
        # An edge that names its layer makes the graph a multiplex, for the general reader to split.
        attributes = flatten(map(dict.values, rows))
        weights = _small([-1 if "layer" in edge else edge.get("weight", 1) for edge in attributes])
    matrices = np.zeros((len(rows), size), np.int64)
    matrices[np.repeat(np.arange(len(rows)), _bytes(map(len, rows))), targets] = weights
    matrices.reshape(len(graphs), -1)[:, :: size + 1] *= 2  # a loop of weight w has A_ii = 2w
    return matrices.reshape(-1, 1, size, size)
