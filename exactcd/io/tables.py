"""Delimited text as people and spreadsheets save it. Every table that exactcd reads comes through here."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from unicodedata import normalize

from exactcd.core.edge_tables import Roles, find_roles
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, replacing
from exactcd.core.rows import heading, is_number
from exactcd.io.source import Source, quoted, words

SEPARATORS = ("\t", ";", ",", "|", " ")
"""A space stands for any run of white space."""

HEADER_LINES = 50
"""How many lines that are not blank are searched for the header."""

_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass
class Table:
    """A table's cells as trimmed text, column by column."""

    source: Source
    header: list[str]
    columns: list[list[str]]
    lines: list[int]  # each row's line number
    separator: str
    notes: list[str] = field(default_factory=list)  # about lines that are not rows
    roles: dict[str, int] = field(default_factory=dict)  # the position of each column that was recognised

    def column(self, role: str) -> list[str]:
        """Return a recognised column, refusing an empty cell."""
        cells = self.columns[self.roles[role]]
        if "" in cells:
            raise self.error(cells.index(""), f"the {role} is empty")
        return cells

    def error(self, row: int, message: str) -> InputError:
        """Return the error to raise about a row."""
        return self.source.error(self.lines[row], message)


def read_table(source: Source, roles: Roles, required: Collection[str]) -> Table | None:
    """Return the table under the first line that has the required headings, or None if no line has."""
    opening = _opening(source)
    for place, (start, line) in enumerate(opening):
        for separator in SEPARATORS:
            header = split_cells(line.lstrip("#%") if separator == " " else line, separator)
            found = find_roles(header, roles)
            if len(header) < 2 or not found.keys() >= set(required):
                continue
            below = [
                split_cells(text, separator) for _, text in opening[place + 1 :] if not _is_comment(text)
            ]
            if separator == " " and below and len(header) not in map(len, below):
                continue  # a title that happens to hold the words
            above = {
                at: split_cells(text, separator) for at, text in opening[:place] if not _is_comment(text)
            }
            alike = [at for at, cells in above.items() if below and _shape(cells) == _shape(below[0])]
            lettered = all(len(header[found[role]]) == 1 for role in required)
            if lettered and (alike or not below or any(map(is_number, header))):
                continue  # an edge between nodes called u and v
            values = set().union(*below) - {""}
            if strays := [at for at in alike if values.intersection(above[at])]:  # as after sorting a sheet
                raise source.error(
                    strays[0] + 1,
                    f"{quoted(source.lines[strays[0]])} looks like a row, but the header is below it, "
                    f"on line {start + 1}. Move it down, or start it with # if it is a title",
                )
            table = _body(source, start, start + 1, header, separator)
            table.roles = find_roles(table.header, roles)
            if lettered and len(header) == len(required):
                table.notes.append(f"Line {start + 1}, {quoted(line)}, was taken as the header.")
            return table
    return None


def read_bare_table(source: Source, *, skip_header: bool | None = None) -> Table:
    """Return a table without using its headings; its columns are called 1, 2, ...

    An opening line is a title if it has one cell, or starts with a word above rows that start with numbers.
    `skip_header` says whether the first line with a row's shape is a header, where the user has said so.
    """
    opening = [(start, line) for start, line in _opening(source) if not _is_comment(line)]
    if not opening:
        raise InputError(f"{source.path} is empty")
    sample = [line for _, line in opening[len(opening) // 2 :]]
    separator = max(SEPARATORS, key=lambda separator: _regularity(sample, separator))
    rows = [split_cells(line, separator) for line in sample]
    usual = Counter(sum(map(bool, row)) for row in rows).most_common(1)[0][0]
    numbered = all(is_number(next(filter(None, row), "0")) for row in rows)
    for start, line in opening:
        cells = split_cells(line, separator)
        first, *rest = list(filter(None, cells)) or [""]
        fits = len(rest) + 1 == usual
        if skip_header and not fits:
            continue
        if not skip_header and not is_number(first) and (numbered or not rest):
            if not (fits and rest and all(map(is_number, rest))):
                continue
            if skip_header is None:
                raise source.error(
                    start + 1,
                    f"{quoted(line)} may be a title or a row. Start a title with #, or name the --columns",
                )
        width = len(cells) if separator == " " and is_number(first) else max(map(len, rows))
        table = _body(source, start + bool(skip_header), start + bool(skip_header), [""] * width, separator)
        table.header = [str(place) for place in range(1, len(table.header) + 1)]
        return table
    raise source.error(opening[0][0] + 1, f"{quoted(opening[0][1])} is not a row of a table")


def _shape(cells: list[str]) -> list[bool]:
    return [is_number(cell) for cell in cells if cell]


def _opening(source: Source) -> list[tuple[int, str]]:
    filled = ((start, line) for start, line in enumerate(source.lines) if line.strip(" \t\r\n,;|"))
    return list(islice(filled, HEADER_LINES))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%"))


def split_cells(line: str, separator: str) -> list[str]:
    """Return one line's trimmed cells, or none if it is not a row."""
    if separator == " ":
        return words(line)
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return []


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines split into the same number of cells. Ties go to the earlier separator."""
    rows = [split_cells(line, separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # "1 2 0,5" has a decimal comma, and "1 2<tab>3" has only white space between its cells.
    clean = not any(
        len(parts := cell.split()) > 1 and all(map(is_number, parts)) for row in rows for cell in row
    )
    return (clean * max(widths.values(), default=0), -SEPARATORS.index(separator))


def _records(source: Source, start: int, separator: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    lines = islice(source.lines, start, None)
    if separator == " ":
        yield from enumerate(map(words, lines), start + 1)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, broken = start + 1, []
    try:
        for cells in reader:
            yield line, cells
            if start + reader.line_num > line:
                broken.append(line)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise source.error(line, f"a cell's quotation marks or length are wrong ({error})") from None
    if broken:
        notes.append(f"{len(broken)} row(s) have a line break inside quotes, first on line {broken[0]}.")


def _body(source: Source, top: int, start: int, header: list[str], separator: str) -> Table:
    """Read the rows from index `start` on. The lines before `top` are titles."""
    notes: list[str] = []
    above = [(index + 1, _is_comment(line)) for index, line in _opening(source) if index < top]
    titles, comments = ([line for line, comment in above if comment == kind] for kind in (False, True))
    flat: list[str] = []
    width, lines = len(header), []
    for line, cells in _records(source, start, separator, notes):
        first = cells[0] if cells else ""
        if len(cells) != width or first <= "%" or first == header[0]:  # "%" sorts after "", " " and "#"
            cells = [cell.strip() for cell in cells]
            if not any(cells):
                continue
            if first.startswith(("#", "%")) and (
                not any(cells[1:]) or (separator == " " and (len(cells) != width or first in "#%"))
            ):
                comments.append(line)
                continue
            if cells == header:
                titles.append(line)
                continue
            if any(cells[width:]) or (len(cells) < width and (separator == " " or not any(cells[1:]))):
                hint = "; a cell that holds a comma needs quotes" * (separator == "," and len(cells) > width)
                raise source.error(
                    line, f"{quoted(source.lines[line - 1])} has {len(cells)} cell(s), not {width}{hint}"
                )
            if len(flat) > 100 * len(source.content):
                raise source.error(line, f"the rows have far fewer cells than the header's {width:,}")
            cells = [*cells, *[""] * width][:width]
        flat += cells
        lines.append(line)
    for kind, skipped in (("title or heading", titles), ("comment", comments)):
        if skipped:
            first_line = f"line {skipped[0]}, {quoted(source.lines[skipped[0] - 1])}"
            notes.append(f"Skipped {len(skipped)} {kind} line(s) of {source.path.name}: {first_line}.")
    columns = [_texts(flat[place::width]) for place in range(width)]
    kept = [place for place in range(width) if header[place] or any(columns[place])]
    names = Counter(heading(name) or name for name in header if name)
    if twice := [name for name in header if names[heading(name) or name] > 1]:
        raise source.error(top + 1, f"two columns are both called {twice[0]!r}")
    return Table(source, [header[at] for at in kept], [columns[at] for at in kept], lines, separator, notes)


def _texts(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    if "'" not in "".join(cells):
        return cells
    return [_unguarded(cell) if cell.startswith("'") else cell for cell in cells]


def _unguarded(cell: str) -> str:
    if cell.endswith("'") and _is_padded(cell[1:-1]):
        return cell[1:-1]
    return cell[1:] if _FORMULA.match(cell) else cell


def _is_padded(text: str) -> bool:
    inner = text.strip("'")
    return inner != inner.strip()


def guarded(cell: object) -> str:
    """Return text that a spreadsheet will not run and trimming will not change. Reading undoes this.

    >>> guarded("=1+1"), guarded("-2"), guarded("a=b"), guarded("a ")
    ("'=1+1", '-2', 'a=b', "'a '")
    """
    text = str(cell)
    if _is_padded(text):
        return f"'{text}'"
    return f"'{text}" if _FORMULA.match(text) and not is_number(text) else text


def write_table(path: PathLike, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file, or a TSV file if its name says so."""
    with replacing(path) as stream:
        writer = csv.writer(stream, delimiter="\t" if str(path).lower().endswith(".tsv") else ",")
        writer.writerow(map(guarded, header))
        writer.writerows(map(guarded, row) for row in rows)


def look_alikes(labels: Iterable[str], *, exactly: bool = False) -> dict[str, str]:
    """Map each label to an earlier one that differs only in letter case, character width or a last full stop.

    With `exactly`, they may differ only in how Unicode composes their accents.

    >>> look_alikes(["Work", "lunch", "work."])
    {'work.': 'Work'}
    """
    firsts: dict[str, str] = {}
    others = {}
    for label in labels:
        key = normalize("NFC", label) if exactly else normalize("NFKC", label).casefold().removesuffix(".")
        if (first := firsts.setdefault(key, label)) != label:
            others[label] = first
    return others
