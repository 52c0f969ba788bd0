"""Partitions in users' shapes, as labels."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels, canonical


def labels_from(partition: Any, network: Multiplex, items: Sequence[Hashable]) -> Labels:
    """Return the labels of `items`, which are the network's nodes or (node, layer name) pairs."""
    if not isinstance(partition, Mapping):
        partition = list(partition)
        if all(isinstance(label, int | str) for label in partition) and len(partition) == len(items):
            return canonical(partition)
        partition = {
            tuple(item) if isinstance(item, list) else item: label
            for label, community in enumerate(partition)
            for item in community
        }
    if set(partition) != set(items):
        raise InputError("the partition does not cover the nodes")
    return canonical(partition[item] for item in items)
