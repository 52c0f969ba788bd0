"""From the rows that a reader has collected to layers: weights, repeats and direction.

Every file format and every library's graphs pass through here, so they all obey the same rules.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import add
from typing import Any, NamedTuple

from exactcd.core.choices import Choices
from exactcd.core.errors import InputError
from exactcd.core.layer import Layer
from exactcd.core.numbers import Exact
from exactcd.core.rows import (
    Rows,
    decimal_mark,
    exact,
    is_blank,
    numeric_attributes,
    simplest,
    weight_attribute,
)

MAX_NODES = 5_000_000
"""The most nodes that a header or a matrix's shape may claim."""

Weights = dict[tuple[Any, Any], Exact]
_COMBINE: dict[str, Callable[[Any, Any], Any]] = {"sum": add, "max": max}


class Parts(NamedTuple):
    """What a multiplex is made of."""

    nodes: list[Hashable]
    layers: list[Layer]
    reading: dict[str, Any]
    couplings: Weights


@dataclass
class Draft:
    """A network as its source lists it."""

    position: dict[Hashable, int] = field(default_factory=dict)  # by the source's own node ids
    names: dict[Hashable, str] = field(default_factory=dict)  # labels that the source gives to those ids
    layers: dict[str, set[int]] = field(default_factory=dict)  # each with the nodes that it declares
    layer_ids: dict[str, str] = field(default_factory=dict)  # numbers by which layers can be chosen too
    groups: dict[Hashable, Rows] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)  # choices that the reader made, as JSON values
    signed: bool = False  # the format's weights have either sign

    def node(self, key: Hashable) -> int:
        """Return a node's position, adding it if it is new."""
        return self.position.setdefault(key, len(self.position))

    def add_nodes(self, keys: Iterable[Hashable]) -> None:
        """Add those nodes that are new, in order."""
        new = [key for key in dict.fromkeys(keys) if key not in self.position]
        self.position.update(zip(new, range(len(self.position), len(self.position) + len(new)), strict=True))

    def reorder(self, keys: Iterable[Hashable]) -> None:
        """Make `keys` the nodes, in this order. They must include every node so far."""
        old, self.position = self.position, {}
        self.add_nodes(keys)
        moved = [self.position[key] for key in old]
        self.layers = {name: {moved[node] for node in nodes} for name, nodes in self.layers.items()}
        for rows in self.groups.values():
            rows.pairs = [(moved[u], moved[v]) for u, v in rows.pairs]

    def rows(self, layer: str | None, directed: bool | None, origin: str = "", **conventions: bool) -> Rows:
        """Return the rows of a layer that have this direction, adding the layer if it is new."""
        if (layer, directed) not in self.groups:
            self.groups[layer, directed] = Rows(layer, directed, origin, **conventions)  # type: ignore[arg-type]
            if layer is not None:
                self.layers.setdefault(layer, set())
        return self.groups[layer, directed]

    def add_columns(
        self,
        layers: Sequence[str | None],
        directions: Sequence[bool | None],
        pairs: list[tuple[Any, Any]],
        lines: list[int],
        attributes: dict[str, list[Any]],
        origin: str,
        **conventions: bool,
    ) -> None:
        """Add new layers from parallel lists that have an entry for each edge."""
        members: dict[tuple[str | None, bool | None], list[int]] = defaultdict(list)
        for index, group in enumerate(zip(layers, directions, strict=True)):
            members[group].append(index)
        for (layer, directed), indices in members.items():
            rows = self.rows(layer, directed, origin, **{"simple": layer is None, **conventions})
            if rows.pairs:
                raise InputError(f"two layers are both called {layer!r}")
            rows.pairs, rows.lines = [pairs[i] for i in indices], [lines[i] for i in indices]
            rows.attributes = {name: [column[i] for i in indices] for name, column in attributes.items()}

    def finish(self, choices: Choices) -> Parts:
        """Return the network, or refuse what `choices` leave ambiguous."""
        return _Finishing(self, choices).parts()


def require_node_count(count: int, where: str) -> None:
    """Refuse a claimed number of nodes before anything is allocated for them."""
    if count > MAX_NODES:
        raise InputError(f"{where}{count:,} nodes are past the limit of {MAX_NODES:,}")


def some(names: Iterable[object], most: int = 6) -> str:
    """Return the first few names, for a message.

    >>> some("abcd", 2)
    "'a', 'b' and 2 more"
    """
    listed = list(names)
    rest = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(map(repr, listed[:most])) + rest


class _Finishing:
    def __init__(self, draft: Draft, choices: Choices) -> None:
        self.draft, self.choices = draft, choices
        self.nodes = list(draft.position)
        self.kept = {name: place for place, name in enumerate(self._selection())}
        self.remarks: dict[str, dict[str | None, int]] = {}  # a note's wording, with each layer's count
        self.weights: dict[str | None, str | None] = {}
        self.directions: dict[str | None, str] = {}
        self.decimal = "point"

    def parts(self) -> Parts:
        draft, choices = self.draft, self.choices
        if choices.direction is None:
            self._refuse_mixed([rows for rows in draft.groups.values() if rows.directed is None])
        groups = [rows for rows in draft.groups.values() if rows.pairs and self._is_wanted(rows)]
        columns = [(rows, self._weight_column(rows)) for rows in groups]
        self._require_asked_weights()
        self.decimal = choices.decimal or decimal_mark(columns)
        settled: dict[str | None, list[tuple[Weights, bool]]] = {}
        for rows, column in columns:
            arcs = self._listed_once(rows, self._exact(rows, column))
            settled.setdefault(rows.layer, []).append(self._settled(rows, arcs))
        layers = [self._layer(name, settled.get(name, [])) for name in self.kept]
        couplings = self._couplings(settled.get(None, []))
        reading = {
            **draft.found,
            "options": choices.to_dict(),
            "layers": list(self.kept),
            "direction": {name: self.directions.get(name, "undirected") for name in self.kept},
            "weight": {name: self.weights.get(name) for name in self.kept},
            "decimal": self.decimal,
            "notes": draft.notes + [self._sentence(*remark) for remark in self.remarks.items()],
        }
        return Parts(self.nodes, layers, reading, couplings)

    def _selection(self) -> list[str]:
        names = self.draft.layers
        if self.choices.layers is None:
            return list(names)
        chosen: list[str] = []
        for asked in self.choices.layers:
            alike = [asked] if asked in names else [x for x in names if x.casefold() == asked.casefold()]
            if not alike and asked in self.draft.layer_ids:
                alike = [self.draft.layer_ids[asked]]
            alike = alike or [x for x in names if x.casefold().startswith(f"{asked.casefold()} (")]
            if len(alike) != 1:
                raise InputError(f"unknown layer {asked!r}; the layers are {some(names, 30)}")
            if alike[0] in chosen:
                raise InputError(f"layer {asked!r} is chosen twice")
            chosen += alike
        return chosen

    def _is_wanted(self, rows: Rows) -> bool:
        if rows.layer is None and self.choices.interlayer == "ignore":
            self._remark("{count} row(s) that join layers were ignored, as asked", rows, len(rows.pairs))
            return False
        return rows.layer is None or rows.layer in self.kept

    def _remark(self, wording: str, rows: Rows | str | None, count: int) -> None:
        if count:
            counts = self.remarks.setdefault(wording, {})
            layer = rows.layer if isinstance(rows, Rows) else rows
            counts[layer] = counts.get(layer, 0) + count

    def _sentence(self, wording: str, counts: dict[str | None, int]) -> str:
        layers = [name for name in counts if name is not None]
        places = [f"layer{'s' * (len(layers) > 1)} {some(layers)}"] if layers and len(self.kept) > 1 else []
        places += ["between layers"] if None in counts and "join layers" not in wording else []
        sentence = wording.replace("{count}", f"{sum(counts.values()):,}")
        return f"{sentence} ({'; '.join(places)})." if places else f"{sentence}."

    def _edge(self, rows: Rows, index: int) -> str:
        if rows.layer is None:
            ends = [f"{self.nodes[node]!r} in layer {layer!r}" for node, layer in rows.pairs[index]]
            return f"{rows.where(index)}the edge from {ends[0]} to {ends[1]}"
        u, v = rows.pairs[index]
        return f"{rows.where(index)}edge {self.nodes[u]!r}-{self.nodes[v]!r} in layer {rows.layer!r}"

    def _weight_column(self, rows: Rows) -> list[Any]:
        asked = self.choices.weight
        name = weight_attribute(rows, asked)
        self.weights[rows.layer] = name or self.weights.get(rows.layer)
        if name is None:
            if asked is None and rows.from_graph and (unused := numeric_attributes(rows)):
                self._remark(f"Edges count 1; weight={unused[0]!r} would use that attribute", rows, 1)
            elif asked is None and "weight" in map(str.casefold, rows.attributes):
                self._remark("{count} edge(s) without a weight count 1", rows, len(rows.pairs))
            return [1] * len(rows.pairs)
        column = rows.attributes[name]
        if asked is None and name.casefold() != "weight":
            self._remark(f"The weights are taken from {name!r}", rows, 1)
        if blanks := [index for index, value in enumerate(column) if is_blank(value)]:
            if asked is not None or not rows.optional_weights:
                raise InputError(f"{self._edge(rows, blanks[0])} has no value for its weight {name!r}")
            self._remark("{count} edge(s) without a weight count 1", rows, len(blanks))
            return [1 if is_blank(value) else value for value in column]
        return column

    def _require_asked_weights(self) -> None:
        used = {name.casefold() for name in self.weights.values() if name} | {"none"}
        for name in self.choices.weight or ():
            if name.casefold() not in used:
                raise InputError(f"no layer has the weight attribute {name!r}")

    def _exact(self, rows: Rows, column: list[Any]) -> list[Exact]:
        refuse_negative = not (self.choices.signed or self.draft.signed)
        known: dict[str, Exact] = {}
        weights: list[Exact] = []
        for value in column:
            weight = known.get(value) if type(value) is str else None
            if weight is None:
                try:
                    weight = exact(value, self.decimal)
                except InputError as error:
                    raise InputError(f"{self._edge(rows, len(weights))}: {error}") from None
                if refuse_negative and weight.numerator < 0:
                    raise InputError(
                        f"{self._edge(rows, len(weights))} has the negative weight {value}, but the "
                        "configuration null model needs non-negative weights. For signed weights use "
                        "--null potts, a null matrix or --objective pairs (signed=True in Python)"
                    )
                if type(value) is str and len(known) < 10_000:
                    known[value] = weight
            weights.append(weight)
        return weights

    def _listed_once(self, rows: Rows, weights: list[Exact]) -> Weights:
        """Return the weight of each ordered pair."""
        arcs = dict(zip(rows.pairs, weights, strict=True))
        if len(arcs) == len(weights):
            return arcs
        rule = self.choices.repeats or ("sum" if rows.from_graph else None)
        arcs = {}
        for index, (pair, weight) in enumerate(zip(rows.pairs, weights, strict=True)):
            if pair not in arcs:
                arcs[pair] = weight
            elif rule is not None:
                arcs[pair] = simplest(_COMBINE[rule](arcs[pair], weight))
            else:
                others = [
                    name for name in rows.attributes if name not in ("", "weight", self.weights[rows.layer])
                ]
                raise InputError(
                    f"{self._edge(rows, index)} is listed already{_at(rows, pair)}. "
                    "Use --repeats sum to add up repeated rows, or --repeats max to keep the largest"
                    + (f"; if {others[0]!r} names the layers, use --layer-attribute" if others else "")
                )
        self._remark(f"{{count}} repeated edge(s) were merged by {rule}", rows, len(weights) - len(arcs))
        return arcs

    def _refuse_mixed(self, groups: list[Rows]) -> None:
        """Refuse rows of which some, but not all, come in both directions: they are probably arcs."""
        mirrored = single = None
        for rows in groups:
            listed = set(rows.pairs)
            has_mirror = [(v, u) in listed if u != v else None for u, v in rows.pairs]
            if mirrored is None and True in has_mirror:
                mirrored = rows, has_mirror.index(True)
            if single is None and False in has_mirror:
                single = rows, has_mirror.index(False)
        if mirrored and single:
            rows, index = mirrored
            raise InputError(
                f"{self._edge(rows, index)} is also listed in reverse{_at(rows, rows.pairs[index][::-1])}, "
                f"but other rows are one-way ({self._edge(*single).replace(rows.origin, _unit(rows), 1)}), "
                "so the network may be directed. " + _direction_advice(rows)
            )

    def _settled(self, rows: Rows, arcs: Weights) -> tuple[Weights, bool]:
        """Return the edges, and whether they are arcs."""
        direction = self.choices.direction
        if direction == "keep" and rows.directed is not False:
            self.directions[rows.layer] = "directed"
            return arcs, True
        edges = {(pair if pair[0] <= pair[1] else pair[::-1]): weight for pair, weight in arcs.items()}
        mirrored = len(arcs) - len(edges)
        if not mirrored and not rows.directed:
            return edges, False
        one_way = any(u != v and (v, u) not in arcs for u, v in arcs)
        unequal = next(
            (pair for pair, weight in arcs.items() if arcs.get(pair[::-1], weight) != weight), None
        )
        symmetric = unequal is None and (not one_way or (rows.simple and not rows.directed))
        if symmetric and (direction is None or rows.directed is False):
            if not rows.matrix:
                self.directions.setdefault(rows.layer, "collapsed")
                self._remark("{count} edge(s) that are listed in both directions count once", rows, mirrored)
            if rows.directed and rows.directed_loops:  # halving keeps the matrix A as it was
                edges.update({(u, v): simplest(Fraction(w, 2)) for (u, v), w in edges.items() if u == v})
            return edges, False
        if direction in _COMBINE:
            self.directions[rows.layer] = direction
            for (u, v), weight in arcs.items():
                if u < v and (v, u) in arcs:
                    edges[u, v] = simplest(_COMBINE[direction](weight, arcs[v, u]))
            return edges, False
        if rows.directed:
            self.directions[rows.layer] = "directed"
            self._remark("Arcs keep their direction; --direction sum or max makes them edges", rows, 1)
            return arcs, True
        if unequal is None:
            self._refuse_mixed([rows])
        assert unequal is not None
        raise InputError(
            f"{self._edge(rows, rows.pairs.index(unequal))} has weight {arcs[unequal]}, but "
            f"{arcs[unequal[::-1]]} in reverse{_at(rows, unequal[::-1])}. {_direction_advice(rows)}"
        )

    def _layer(self, name: str, parts: list[tuple[Weights, bool]]) -> Layer:
        directed = any(is_directed for _, is_directed in parts)
        edges: Weights = parts[0][0] if len(parts) == 1 else {}
        combine = _COMBINE["max" if self.choices.direction == "max" else "sum"]
        for part, is_directed in parts if len(parts) > 1 else ():
            if directed and not is_directed:
                self._remark("{count} edge(s) among arcs became an arc each way", name, len(part))
                part = {**{(v, u): w for (u, v), w in part.items()}, **part}
                part.update({(u, v): simplest(2 * w) for (u, v), w in part.items() if u == v})
            for pair, weight in part.items():
                edges[pair] = simplest(combine(edges[pair], weight)) if pair in edges else weight
        weightless = self._without_zeros(edges, name)
        loops = sum(u == v for u, v in edges)
        self._remark("{count} loop(s) were kept", name, loops)
        return Layer(name, edges, directed, frozenset(self.draft.layers[name].union(*weightless)))

    def _without_zeros(self, edges: Weights, layer: str | None) -> list[tuple[Any, Any]]:
        weightless = [pair for pair, weight in edges.items() if not weight]
        self._remark("{count} edge(s) have weight 0; their nodes were kept", layer, len(weightless))
        for pair in weightless:
            del edges[pair]
        return weightless

    def _couplings(self, parts: list[tuple[Weights, bool]]) -> Weights:
        couplings: Weights = {}
        for edges, _ in parts:
            for ((u, first), (v, second)), weight in edges.items():
                if first in self.kept and second in self.kept:
                    ends = sorted([(u, self.kept[first]), (v, self.kept[second])], key=lambda end: end[::-1])
                    couplings[ends[0], ends[1]] = couplings.get((ends[0], ends[1]), 0) + weight
        self._without_zeros(couplings, None)
        self._remark("{count} edge(s) join layers; --coupling given uses them", None, len(couplings))
        return couplings


def _unit(rows: Rows) -> str:
    """Return what `rows.lines` count, such as "line"."""
    return rows.origin.rpartition(" ")[2]


def _at(rows: Rows, pair: tuple[Any, Any]) -> str:
    return f" ({_unit(rows)} {rows.lines[rows.pairs.index(pair)]})" if rows.lines else ""


def _direction_advice(rows: Rows) -> str:
    keep = "" if rows.directed is False else "--direction keep for arcs, or "
    return f"Use {keep}--direction sum or --direction max to make opposite rows one edge"
