"""A file's bytes and text, with errors that name the line."""

import hashlib
import io
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from exactcd.core.errors import InputError
from exactcd.core.files import PathLike

MAX_BYTES = 1 << 30

_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')


@dataclass
class Source:
    """A file that has been read once, so that its hash is that of what was parsed."""

    path: Path
    content: bytes
    encoding: str

    @classmethod
    def open(cls, path: PathLike, encoding: str | None = None) -> "Source":
        """Read a file."""
        try:
            with open(path, "rb") as stream:
                size = os.fstat(stream.fileno()).st_size  # 0 for a pipe
                content = b"" if size > MAX_BYTES else stream.read(size or MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
        if max(size, len(content)) > MAX_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_BYTES:,} bytes")
        return cls(Path(path), content, encoding or "utf-8")

    @property
    def sha256(self) -> str:
        """The hash of the file's bytes."""
        return hashlib.sha256(self.content).hexdigest()

    @property
    def origin(self) -> str:
        """What comes before a line number in a message."""
        return f"{self.path}, line"

    def decoded(self, errors: str = "strict") -> str:
        """Return the text, without a byte-order mark."""
        try:
            return self.content.decode(self.encoding, errors).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise self.error(
                self.content.count(b"\n", 0, error.start) + 1,
                f"this is not {self.encoding} text. Save the file as UTF-8, or name its encoding, "
                "such as --encoding cp1252 or --encoding utf-16",
            ) from None
        except (LookupError, UnicodeError):
            raise InputError(f"unknown encoding {self.encoding!r}") from None

    @cached_property
    def lines(self) -> list[str]:
        """The lines, each with its own ending."""
        return split_lines(self.decoded())

    def error(self, line: int, message: str) -> InputError:
        """Return the error to raise about a line."""
        return InputError(f"{self.origin} {line}: {message}")


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF or CR only; `str.splitlines` also splits at characters that labels may hold."""
    return list(io.StringIO(text, newline=""))


def words(line: str) -> list[str]:
    """Split at white space, except inside double quotes.

    >>> words('1 "two words" 3')
    ['1', 'two words', '3']
    """
    return [quoted or bare for quoted, bare in _WORD.findall(line)] if '"' in line else line.split()


def is_count(text: str) -> bool:
    """Return whether text is a whole number, short enough to be a count or an id."""
    return text.isdecimal() and len(text) <= 30


def quoted(line: str) -> str:
    """Return a line as a message shows it."""
    text = line.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
