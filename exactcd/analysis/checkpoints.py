"""The file in which a batch keeps its finished jobs. docs/batches.md specifies it."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, require_writable

FORMAT = "exactcd-batch/1"


@dataclass(frozen=True)
class Checkpoint:
    """JSON results by job number. SQLite's transactions make a job either saved once or not at all."""

    database: sqlite3.Connection
    stage: int = 0

    def next_stage(self) -> "Checkpoint":
        """Return the same file for a further run of jobs, which are numbered from 0 again."""
        return Checkpoint(self.database, self.stage + 1)

    def finished(self) -> set[int]:
        """Return the numbers of the saved jobs."""
        rows = self.database.execute("SELECT number FROM jobs WHERE stage = ?", (self.stage,))
        return {number for (number,) in rows}

    def load(self, number: int) -> Any:
        """Return a finished job's result."""
        query = "SELECT result FROM jobs WHERE stage = ? AND number = ?"
        return json.loads(self.database.execute(query, (self.stage, number)).fetchone()[0])

    def save(self, number: int, result: Any) -> None:
        """Keep a job's result for good."""
        row = (self.stage, number, json.dumps(result))
        self.database.execute("INSERT OR IGNORE INTO jobs VALUES (?, ?, ?)", row)


@contextmanager
def open_checkpoint(path: PathLike | None, inputs: Any) -> Iterator[Checkpoint | None]:
    """Open or start the checkpoint of the batch that `inputs` describe. Refuse any other file, untouched."""
    if path is None:
        yield None
        return
    require_writable(path)
    if (
        os.path.isfile(path) and os.path.getsize(path) == 1
    ):  # SQLite would take it for empty, and overwrite it
        raise InputError(f"cannot use {path} as a checkpoint: file is not a database")
    expected = fingerprint(inputs)
    database = None
    try:
        database = sqlite3.connect(path, isolation_level=None)
        _start_or_match(database, path, expected)
        yield Checkpoint(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"cannot use {path} as a checkpoint: {error}") from None
    finally:
        if database is not None:
            database.close()


def _start_or_match(database: sqlite3.Connection, path: PathLike, expected: str) -> None:
    database.execute("BEGIN IMMEDIATE")
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.execute("CREATE TABLE batch (format TEXT, inputs TEXT)")
        database.execute(
            "CREATE TABLE jobs (stage INT, number INT, result TEXT, PRIMARY KEY (stage, number))"
        )
        database.execute("INSERT INTO batch VALUES (?, ?)", (FORMAT, expected))
    database.execute("COMMIT")
    version, inputs = database.execute("SELECT format, inputs FROM batch").fetchone() or (None, None)
    if version != FORMAT:
        raise InputError(f"the checkpoint {path} has format {version!r}, but this version reads {FORMAT!r}")
    if inputs != expected:
        raise InputError(
            f"the checkpoint {path} was made for other inputs or options; name another file, or delete it"
        )


def fingerprint(inputs: Any) -> str:
    """Return a digest that is the same in every process, and changes with the inputs.

    A function counts by its code and the values that it refers to, following calls within its module.
    """
    digest = hashlib.sha256()
    for piece in _pieces(inputs, set()):
        digest.update(len(piece).to_bytes(8, "big") + piece)
    return digest.hexdigest()


def _pieces(value: Any, seen: set[Any]) -> Iterator[bytes]:
    yield type(value).__name__.encode()
    parts: Any
    if isinstance(value, int | Fraction):  # repr refuses very long numbers
        yield f"{value.numerator:x}/{value.denominator:x}".encode()
        return
    if isinstance(value, list | tuple):
        parts = value
    elif isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, Set):
        parts = sorted(map(fingerprint, value))
    elif hasattr(value, "dtype") and hasattr(value, "tobytes") and not isinstance(value, type):
        parts = (str(value.dtype), value.shape, value.tolist() if value.dtype == object else value.tobytes())
    elif is_dataclass(value) and not isinstance(value, type):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, FunctionType):
        parts = () if value in seen else _function_parts(value)
        seen.add(value)
    elif isinstance(value, CodeType):
        parts = (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, partial):
        parts = (value.func, value.args, value.keywords)
    elif isinstance(value, MethodType):
        parts = (value.__func__, value.__self__)
    elif hasattr(value, "__wrapped__"):
        parts = (value.__wrapped__,)
    elif type(value).__repr__ is object.__repr__:  # which would give its address
        parts = (getattr(value, "__dict__", None), vars(type(value)).get("__call__"))
    else:
        yield value if isinstance(value, bytes) else repr(value).encode(errors="backslashreplace")
        return
    yield b"%d" % len(parts)
    for part in parts:
        yield from _pieces(part, seen)


def _function_parts(function: FunctionType) -> tuple[Any, ...]:
    used = {}
    codes = [function.__code__]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
        for name in code.co_names:
            value = function.__globals__.get(name)
            foreign = callable(value) and getattr(value, "__module__", None) != function.__module__
            used[name] = getattr(value, "__qualname__", value) if foreign else value
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return function.__code__, function.__defaults__, function.__kwdefaults__, cells, used
