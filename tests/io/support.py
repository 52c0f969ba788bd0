"""Networks as plain values that tests can compare."""

import re

import pytest

import exactcd as cd


def edges(network):
    """Each layer's weights by the text of its ends: `a-b` for an edge, `a>b` for an arc."""
    labels = list(map(str, network.nodes))
    return {
        layer.name: {
            f"{labels[u]}>{labels[v]}" if layer.directed else "-".join(sorted([labels[u], labels[v]])): weight
            for (u, v), weight in layer.edges.items()
        }
        for layer in network.layers
    }


def notes(network):
    return " ".join(network.reading["notes"])


def refused(*parts):
    """Expect an InputError whose message has these parts, in order."""
    return pytest.raises(cd.InputError, match=".*".join(map(re.escape, parts)))
