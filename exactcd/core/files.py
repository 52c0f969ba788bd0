"""Where bundled data lives, and how files are written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from exactcd.core.errors import InputError

PathLike = str | os.PathLike[str]


def bundled(folder: str) -> Path:
    """Return `toy_networks` or `proofs`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return (package / "_bundled" if (package / "_bundled").is_dir() else package.parent) / folder


def require_writable(path: PathLike) -> None:
    """Refuse a destination that cannot be written, before long work is spent on its contents."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: the folder {target.parent} does not exist")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {target}: the folder {target.parent} is read-only")


@contextmanager
def replacing(path: PathLike) -> Iterator[TextIO]:
    """Open a text file that takes the place of `path` only once it is complete."""
    require_writable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
