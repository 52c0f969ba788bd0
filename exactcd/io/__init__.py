"""Reading and writing files."""

import json
from typing import Any

from exactcd.core.files import PathLike
from exactcd.core.multiplex import Multiplex

READING_OPTIONS = ("format", "layers", "direction", "signed")


def read(path: PathLike, **options: Any) -> Multiplex:
    """Read a network."""
    with open(path, encoding="utf-8") as stream:
        record = json.load(stream)
    return Multiplex.from_edges(len(record["nodes"]), *(layer["edges"] for layer in record["layers"]))
