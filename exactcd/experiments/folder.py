"""The folder that an experiment's tables and figures go into."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from exactcd.core.errors import InputError, require_choice
from exactcd.core.files import PathLike, replacing, require_writable
from exactcd.io.tables import write_table
from exactcd.plotting import save
from exactcd.plotting.style import require_matplotlib

FIGURE_FORMATS = ("png", "pdf", "svg", "none")


class Folder:
    """Writes files, and remembers which."""

    def __init__(self, path: PathLike, figures: str) -> None:
        require_choice("figure format", figures, FIGURE_FORMATS)
        self.path, self.figures = Path(path), figures
        self.files: list[Path] = []
        self.notes: list[str] = []
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
        require_writable(self.path / "summary.txt")
        try:
            if figures != "none":
                require_matplotlib()
        except InputError as error:
            self.figures = "none"
            self.notes.append(f"The figures were left out: {error}")

    def _new(self, name: str) -> Path:
        self.files.append(self.path / name)
        return self.files[-1]

    def table(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """Write rows that share their keys as CSV."""
        cells = (["" if cell is None else cell for cell in row.values()] for row in rows)
        write_table(self._new(f"{name}.csv"), list(rows[0]), cells)

    def text(self, name: str, lines: Iterable[str]) -> None:
        """Write lines of text."""
        with replacing(self._new(f"{name}.txt")) as stream:
            stream.writelines(f"{line}\n" for line in lines)

    def figure(self, name: str, draw: Callable[..., Any], *arguments: Any) -> None:
        """Draw and save a figure, unless figures are off."""
        if self.figures != "none":
            save(draw(*arguments), self._new(f"{name}.{self.figures}"), close=True)
