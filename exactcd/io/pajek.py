"""Pajek networks: edges, arcs, lists and matrices, with each relation as a layer."""

import re
from dataclasses import dataclass, field

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, require_node_count
from exactcd.core.errors import InputError
from exactcd.core.matrices import settle_diagonal
from exactcd.io.source import Source, is_count, quoted, split_lines, words

_TIES = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_NOT_NETWORKS = ("partition", "vector", "permutation", "cluster", "hierarchy")
_HEADER = re.compile(r"\*\s*(\w+)\s*(?::\s*(\d{1,9}))?(.*)")
_VERTEX = re.compile(r'(\S+)\s*(?:"(.*?)"(?!\S)|(\S*))')


@dataclass
class _Section:
    kind: str
    relation: str | None
    rest: str
    line: int
    rows: list[tuple[int, str]] = field(default_factory=list)


def read_pajek(source: Source, choices: Choices, format: str) -> Draft:
    """Read a `.net` or `.paj` file. Vertices are numbered from 1, or from 0 in the format `pajek-from-0`."""
    return _Pajek(source, choices, first=0 if format == "pajek-from-0" else 1).read()


class _Pajek:
    def __init__(self, source: Source, choices: Choices, first: int) -> None:
        self.source, self.choices, self.first = source, choices, first
        self.draft = Draft()
        self.size: int | None = None
        self.first_mode = 0  # the number of vertices in the first mode of a two-mode network
        self.largest = -1
        self.titles: dict[str, str] = {}

    def read(self) -> Draft:
        draft, started, skipping = self.draft, False, False
        for section in self._sections():
            if section.kind in _NOT_NETWORKS:
                draft.notes.append(f"The *{section.kind} on line {section.line} was not used.")
            skipping = section.kind in _NOT_NETWORKS or (skipping and section.kind == "vertices")
            if skipping or (section.kind == "network" and not section.rows):
                continue
            if section.kind == "vertices" and started:
                raise self.source.error(section.line, "a second network starts here; give each its own file")
            if section.kind == "vertices":
                self._vertices(section)
            elif section.kind in _TIES:
                self._ties(section)
            else:
                raise self.source.error(section.line, f"cannot read the section *{section.kind}")
            started = True
        if self.size is None:
            self.size = self.largest + 1
            draft.notes.append(f"There is no vertex count; the largest number gives {self.size} vertices.")
        draft.add_nodes(map(str, range(self.first, self.first + self.size)))
        self._name_layers()
        return draft

    def _sections(self) -> list[_Section]:
        sections: list[_Section] = []
        # Vertices are known by number, so a stray byte in a label cannot change the network.
        for line, raw in enumerate(split_lines(self.source.decoded("backslashreplace")), 1):
            text = raw.strip()
            if not text or text[0] in "%#":
                continue
            if text[0] == "*" and (header := _HEADER.match(text)):
                titled = header[3].strip().startswith('"')
                relation = str(int(header[2])) if header[2] else words(header[3])[0] if titled else None
                sections.append(_Section(header[1].lower(), relation, header[3].strip(), line))
            elif sections:
                sections[-1].rows.append((line, text))
            elif is_count(text.split()[0]):
                raise self.source.error(line, f"{quoted(text)} comes before *Vertices")
            else:
                self.draft.notes.append(f"Skipped the title on line {line}, {quoted(text)}.")
        if not sections:
            raise InputError(f"{self.source.path} has no *Vertices line, so it is not a Pajek file")
        return sections

    def _vertices(self, section: _Section) -> None:
        counts = section.rest.partition("%")[0].split()
        if not all(map(is_count, counts)) or len(counts) > 2:
            raise self.source.error(section.line, f"{quoted(section.rest)} is not a number of vertices")
        if counts:
            self.size = int(counts[0])
            require_node_count(self.size, f"{self.source.origin} {section.line}: ")
        if len(counts) == 2 and 0 < int(counts[1]) < int(counts[0]):
            self.first_mode = int(counts[1])
            self.draft.notes.append("This is a two-mode network, but the null model is not bipartite.")
        elif len(counts) == 2:
            self.draft.notes.append(f"The second number after *Vertices, {counts[1]}, was not used.")
        listed = set()
        for line, text in section.rows:
            cells = _VERTEX.match(text)
            assert cells is not None
            key = str(self._vertex(cells[1], line) + self.first)
            if key in listed:
                raise self.source.error(line, f"vertex {key} is listed twice")
            listed.add(key)
            self.draft.names[key] = cells[2] or cells[3] or key
        if any("\\x" in name for name in self.draft.names.values()):
            self.draft.notes.append("Some labels are not UTF-8 text; --encoding names another encoding.")

    def _vertex(self, text: str, line: int) -> int:
        if not is_count(text):
            raise self.source.error(line, f"{quoted(text)} is not a vertex number")
        position = int(text) - self.first
        if position < 0:
            raise self.source.error(
                line, "Pajek numbers vertices from 1; if this file starts at 0, use --format pajek-from-0"
            )
        if position > self.largest:
            if self.size is not None and position >= self.size:
                raise self.source.error(line, f"there is no vertex {text}; *Vertices gives {self.size}")
            require_node_count(position + 1, f"{self.source.origin} {line}: ")
            self.largest = position
        return position

    def _ties(self, section: _Section) -> None:
        draft, origin = self.draft, self.source.origin
        directed = not section.kind.startswith("edges")
        if section.relation:
            draft.layers.setdefault(section.relation, set())
            if section.rest:
                self.titles[section.relation] = words(section.rest)[0]
        if not section.rows:
            return
        if section.kind == "matrix":
            return self._matrix(section)
        for line, text in section.rows:
            cells, relation = text.split(), section.relation or ""
            if ":" in cells[0] and is_count((marked := text.partition(":"))[0]):  # `2: 1 4` is in relation 2
                cells, relation = marked[2].split(), str(int(marked[0]))
            rows = draft.rows(relation, directed, origin)
            if section.kind.endswith("list") and cells:
                start, *ends = (self._vertex(cell, line) for cell in cells)
                for end in ends:
                    rows.add(start, end, line, 1)
            elif len(cells) < 2:
                raise self.source.error(line, f"{quoted(text)} does not have two vertex numbers")
            else:
                weight = cells[2] if len(cells) > 2 and not _is_drawing_option(cells, 2) else 1
                rows.add(self._vertex(cells[0], line), self._vertex(cells[1], line), line, weight)

    def _matrix(self, section: _Section) -> None:
        if self.size is None:
            raise self.source.error(section.line, "a *Matrix needs the number of vertices after *Vertices")
        entries = [(line, cell) for line, text in section.rows for cell in text.split()]
        offset = 0 if len(entries) == self.size**2 else self.first_mode
        height, width = offset or self.size, self.size - offset
        if len(entries) != height * width:
            raise self.source.error(
                section.line, f"the matrix has {len(entries)} entries, not {height} rows of {width}"
            )
        # A two-mode matrix lists each tie once.
        rows = self.draft.rows(section.relation or "", not offset, self.source.origin, matrix=True)
        for index, (line, cell) in enumerate(entries):
            if not (cell.strip("0.,") == "" and "0" in cell):
                rows.add(index // width, offset + index % width, line, cell)
        if not offset:
            settle_diagonal(self.draft, rows, self.choices)

    def _name_layers(self) -> None:
        """Call each relation by its title if these are distinct, or else by its number."""
        draft = self.draft
        numbers = {key: key or ("0" if "1" in draft.layers else "1") for key in draft.layers or [""]}
        names = {key: self.titles.get(key) or number for key, number in numbers.items()}
        if len(set(names.values())) < len(names):
            names = numbers
        draft.layers = {name: set() for name in names.values()}
        draft.layer_ids = names
        for rows in draft.groups.values():
            rows.layer = names[rows.layer or ""]


def _is_drawing_option(cells: list[str], place: int) -> bool:
    """Whether an edge's weight is left out, as in `1 2 c Blue`."""
    return len(cells) > place + 1 and cells[place].lower() in ("c", "w", "p", "l", "s", "a", "ap", "lc", "lp")
