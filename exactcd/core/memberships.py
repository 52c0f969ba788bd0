"""Partitions in the shapes that users and other libraries have them, as labels.

Other libraries' objects are known by their attributes, so none is imported. docs/certify.md lists the shapes.
"""

from collections.abc import Hashable, Iterable, Sequence, Set
from functools import cached_property
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels, canonical

Assignments = Iterable[tuple[Any, Any]]
"""(item, community) pairs, with items as the user wrote them."""

_PLAIN_LABELS = {int, str}
_NO_NUMBER = ("na", "nan", "n/a", "#n/a", "null", "none")  # what a file has among numbers, for a missing one
_TABLE_COLUMNS = (("node", "actor"), ("layer",), ("community", "cid"))


def labels_from(partition: Any, network: Multiplex, items: Sequence[Hashable]) -> Labels:
    """Return the labels of `items`, which are the network's nodes or (node, layer name) pairs.

    >>> path = Multiplex.from_edges(3, [(0, 1), (1, 2)])
    >>> [labels_from(shape, path, path.nodes) for shape in ([7, 7, 2], [{2}, {0, 1}], {"2": 1, 0: 5, 1: 5})]
    [(0, 0, 1), (0, 0, 1), (0, 0, 1)]
    """
    plain = type(partition) in (list, tuple) and len(partition) == len(items)
    if plain and _PLAIN_LABELS.issuperset(map(type, partition)):
        return canonical(partition)
    return _Reader(network, items).read(partition)


def _is_collection(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str | bytes)


def _is_blank(label: Any) -> bool:
    """Whether a label is None, or NaN or NA as tables and matrices have them."""
    return label is None or (str(label) in ("nan", "<NA>") and not isinstance(label, str))


def _hashable(key: Any) -> Any:
    """JSON has turned tuples into lists."""
    return tuple(map(_hashable, key)) if isinstance(key, list | tuple) else key


def _as_list(values: Any) -> list[Any]:
    return list(values.tolist() if hasattr(values, "tolist") else values)


class _Reader:
    def __init__(self, network: Multiplex, items: Sequence[Hashable]) -> None:
        self.network, self.items = network, items
        self.has_copies = items is not network.nodes and tuple(items) != network.nodes
        self.place = (
            {item: place for place, item in enumerate(items)} if self.has_copies else network.position
        )

    def read(self, partition: Any) -> Labels:
        if hasattr(partition, "membership"):
            return self._clustering(partition)
        if hasattr(partition, "communities") and not hasattr(partition, "columns"):
            return self._communities(partition.communities)
        if not _is_collection(partition):
            raise InputError(
                f"{partition!r:.60} is not a partition; give a list of communities, a list of labels, "
                "or a dict from node to label"
            )
        if hasattr(partition, "keys"):
            return self._keyed(partition)
        is_array = hasattr(partition, "shape")
        rows = _as_list(partition)
        if len(rows) == 2 and _is_collection(rows[0]) and isinstance(rows[1], float):
            return self.read(rows[0])  # leidenalg and pycombo return (partition, quality)
        nested = sum(map(_is_collection, rows))
        if not nested:
            if isinstance(partition, Set):
                raise InputError("the partition is one set; give a list of sets, one for each community")
            return self._flat(rows)
        if nested < len(rows):
            raise InputError("the partition mixes communities with single labels")
        if any(hasattr(row, "membership") or hasattr(row, "keys") for row in rows):
            return self._assigned(self._by_layer(self._layered(rows)))
        if is_array and len(rows) * len(rows[0]) == len(self.items) and 1 in (len(rows), len(rows[0])):
            return self._flat([label for row in rows for label in row])  # MATLAB's vectors have two axes
        unordered = any(isinstance(row, Set) for row in rows)
        rows = list(map(_as_list, rows))
        if self.has_copies and not unordered and not any(_is_collection(x) for row in rows for x in row):
            return self._matrix(rows)
        return self._communities(rows)

    def _flat(self, labels: list[Any]) -> Labels:
        if len(labels) != len(self.items):
            kind = "node copies" if self.has_copies else "nodes"
            first = (
                f": it misses {self._name(self.items[len(labels)])}" if len(labels) < len(self.items) else ""
            )
            raise InputError(
                f"the partition has {len(labels):,} labels for {len(self.items):,} {kind}{first}"
            )
        return self._assigned(zip(self.items, labels, strict=True))

    def _communities(self, communities: Iterable[Any]) -> Labels:
        return self._assigned((item, label) for label, members in enumerate(communities) for item in members)

    def _clustering(self, clustering: Any) -> Labels:
        """igraph's VertexClustering, and leidenalg's partitions."""
        labels, names = _as_list(clustering.membership), self._vertex_names(clustering)
        if self.has_copies and names is not None and len(self.network.layers) > 1:
            vertices = clustering.graph.vs
            if "slice" in vertices.attributes():  # from leidenalg's slices_to_layers
                layers = dict(enumerate(self.network.layer_names))
                copies = zip(names, (layers.get(index, index) for index in vertices["slice"]), strict=True)
                return self._assigned(zip(copies, labels, strict=True))
        if names is not None:
            return self._assigned(zip(names, labels, strict=True))
        in_order = self._flat(labels)
        numbered = self.place.keys() == set(range(len(labels)))
        if numbered and in_order != self._assigned(enumerate(labels)):
            raise InputError(
                "the clustering's graph has no vertex names, and the network's nodes are 0..n-1 in another "
                "order; pass its .membership to follow that order, or dict(enumerate(...)) to match numbers"
            )
        return in_order

    def _vertex_names(self, clustering: Any) -> list[Any] | None:
        if (vertices := getattr(getattr(clustering, "graph", None), "vs", None)) is None:
            return None
        attributes = vertices.attributes()
        columns = [vertices[name] for name in ("_nx_name", "name", "id") if name in attributes]
        known = (names for names in columns if all(self._node(name) is not None for name in names))
        return next(known, columns[0] if columns else None)

    def _keyed(self, partition: Any) -> Labels:
        """A dict, a pandas Series or a table."""
        entries = list(partition.items())
        if not any(_is_collection(value) and not isinstance(value, tuple) for _, value in entries):
            return self._assigned(entries)
        columns = {str(key).strip().lower(): value for key, value in entries}
        nodes, layers, labels = (
            next((_as_list(columns[name]) for name in names if name in columns), None)
            for names in _TABLE_COLUMNS
        )
        if nodes is not None and labels is not None:
            return self._table(nodes, layers, labels)
        if hasattr(partition, "columns"):
            raise InputError("a partition table needs the columns node (or actor) and community (or cid)")
        if not all(_is_collection(value) for _, value in entries):
            raise InputError("the partition mixes communities with single labels")
        lists_copies = any(isinstance(v, Set) or any(map(_is_collection, v)) for _, v in entries)
        is_keyed = any(hasattr(value, "membership") or hasattr(value, "keys") for _, value in entries)
        if self.has_copies and (is_keyed or not lists_copies):
            return self._assigned(self._by_layer(entries))
        if is_keyed:
            raise InputError("the partition differs by layer, but only the multilayer objective allows that")
        return self._communities(value for _, value in entries)

    def _table(self, nodes: list[Any], layers: list[Any] | None, labels: list[Any]) -> Labels:
        if len(nodes) != len(labels) or (layers is not None and len(layers) != len(nodes)):
            raise InputError("the columns of the partition table differ in length")
        if layers is None:
            return self._assigned(zip(nodes, labels, strict=True))
        return self._assigned(zip(zip(nodes, layers, strict=True), labels, strict=True))

    def _matrix(self, rows: list[list[Any]]) -> Labels:
        """A list of labels for each layer, as in leidenalg, or for each node, as in GenLouvain."""
        nodes, names = self.network.nodes, self.network.layer_names
        if len(rows) != len(nodes) or any(len(row) != len(names) for row in rows):
            return self._assigned(self._by_layer(self._layered(rows)))
        by_node = self._assigned(self._by_layer(self._layered(list(zip(*rows, strict=True)))))
        if len(nodes) == len(names) and by_node != self._assigned(self._by_layer(self._layered(rows))):
            raise InputError(
                f"the partition is a {len(nodes)}×{len(nodes)} matrix, so its rows could be nodes or layers; "
                "give a dict from layer name to labels, or one flat list, layer by layer"
            )
        return by_node

    def _layered(self, rows: Sequence[Any]) -> Assignments:
        names = self.network.layer_names
        if not self.has_copies:
            raise InputError("the partition differs by layer, but only the multilayer objective allows that")
        if len(rows) != len(names):
            raise InputError(
                f"the partition has {len(rows):,} rows, but this objective needs one for each of the "
                f"{len(names)} layers, a {len(self.network.nodes)}×{len(names)} matrix, "
                "or communities of (node, layer) pairs"
            )
        return zip(names, rows, strict=True)

    def _by_layer(self, layers: Assignments) -> Assignments:
        present: dict[str, list[Hashable]] = {name: [] for name in self.network.layer_names}
        for node, name in self.items:  # type: ignore[misc]
            present[name].append(node)  # type: ignore[has-type]
        for key, row in layers:
            name = self.network.layer_names[self.network.layer_position(key)]
            nodes: Sequence[Any] | None
            if hasattr(row, "keys"):
                nodes, labels = list(row.keys()), [label for _, label in row.items()]
            else:
                nodes, labels = self._vertex_names(row), _as_list(getattr(row, "membership", row))
            if nodes is None:
                nodes = self.network.nodes if len(labels) == len(self.network.nodes) else present[name]
            if len(nodes) != len(labels):
                raise InputError(
                    f"the partition has {len(labels):,} labels for the {len(nodes):,} nodes of layer {name!r}"
                )
            yield from (((node, name), label) for node, label in zip(nodes, labels, strict=True))

    @cached_property
    def _by_text(self) -> dict[str, int | None]:
        """Files hold labels as text. None marks a text that two nodes share."""
        positions: dict[str, int | None] = {}
        for position, node in enumerate(self.network.nodes):
            positions[str(node)] = None if str(node) in positions else position
        return positions

    def _node(self, key: Any) -> int | None:
        key = _hashable(key)
        if not isinstance(key, Hashable):
            return None
        position = self.network.position.get(key)
        return self._by_text.get(str(key)) if position is None else position

    def _locate(self, key: Any) -> tuple[int | None, str | None]:
        """Return an item's place, and the layer if a node was given with one that the objective ignores."""
        names, node = self.network.layer_names, self._node(key)
        if node is not None and not self.has_copies:
            return node, None
        is_copy = isinstance(key, list | tuple) and len(key) == 2 and str(key[1]) in names
        if is_copy and (inner := self._node(key[0])) is not None:
            if not self.has_copies:
                return inner, str(key[1])
            return self.place.get((self.network.nodes[inner], str(key[1]))), None
        if node is None:
            return None, None
        if len(names) > 1:
            raise InputError(
                f"the partition gives node {key!r} without a layer, but the multilayer objective "
                "partitions (node, layer) pairs"
            )
        return self.place.get((self.network.nodes[node], names[0])), None

    def _assigned(self, assignments: Assignments) -> Labels:
        labels: list[Any] = [None] * len(self.items)
        seen_in: dict[int, set[str | None]] = {}
        for key, label in assignments:
            if type(label) not in _PLAIN_LABELS and _is_blank(label):
                continue
            place, layer = self.place.get(key) if type(key) in _PLAIN_LABELS else None, None
            if place is None:
                place, layer = self._locate(key)
            if place is None:
                where = "the objective has no copy of" if self.has_copies else "is not in the network"
                raise InputError(f"the partition has {self._name(key)}, which {where}")
            if not isinstance(label, Hashable):
                raise InputError(f"the community of {self._name(key)} is {label!r:.60}, which is not a label")
            if labels[place] is not None:
                if layer is None or layer in seen_in.get(place, (layer,)):
                    raise InputError(f"the partition repeats {self._name(self.items[place])}")
                if labels[place] != label:
                    raise InputError(
                        f"the partition puts {self._name(self.items[place])} in different communities in "
                        "different layers, but only the multilayer objective allows that"
                    )
            if layer is not None:
                seen_in.setdefault(place, set()).add(layer)
            labels[place] = label
        words = {
            label for label in set(labels) if isinstance(label, str) and not label.replace(".", "").isdigit()
        }
        blanks = {None, *words} if all(word.lower() in _NO_NUMBER for word in words) else {None}
        if missing := [item for item, label in zip(self.items, labels, strict=True) if label in blanks]:
            others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
            raise InputError(f"the partition misses {self._name(missing[0])}{others}")
        return canonical(labels)

    def _name(self, item: Any) -> str:
        is_pair = isinstance(item, list | tuple) and len(item) == 2
        if is_pair and (self.has_copies or (self._node(item) is None and self._node(item[0]) is not None)):
            return f"node {item[0]!r} in layer {item[1]!r}"
        return f"node {item!r}"
