"""GraphML and GML.

networkx reads both, but it turns decimals into floats, gives no line numbers and refuses repeated labels.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, some
from exactcd.core.errors import InputError
from exactcd.core.rows import is_blank
from exactcd.io.source import Source, quoted


@dataclass(slots=True)
class _Element:
    """A node or an edge."""

    line: int
    ids: tuple[str | None, ...]
    directed: bool = False
    data: dict[str, Any] = field(default_factory=dict)


def _draft(source: Source, nodes: list[_Element], edges: list[_Element], choices: Choices) -> Draft:
    draft = Draft()
    for node in nodes:
        (key,) = node.ids
        if key is None or key in draft.position:
            raise source.error(
                node.line, "a node has no id" if key is None else f"node {key!r} is listed twice"
            )
        draft.node(key)
        if name := next(filter(None, map(node.data.get, ("name", "Name", "label", "Label"))), None):
            draft.names[key] = name
    attribute = choices.layer_attribute or ("layer" if any("layer" in edge.data for edge in edges) else None)
    for edge in edges:
        if strays := [key for key in edge.ids if key not in draft.position]:
            raise source.error(edge.line, f"an edge ends at {strays[0]!r}, which is not one of the nodes")
        layer = "1" if attribute is None else edge.data.pop(attribute, None)
        if is_blank(layer):
            raise source.error(edge.line, f"this edge has no attribute {attribute!r} to name its layer")
        rows = draft.rows(layer, edge.directed, source.origin, optional_weights=True)
        rows.add_record((draft.position[edge.ids[0]], draft.position[edge.ids[1]]), edge.line, edge.data)
    if attribute and edges:
        draft.notes.append(
            f"The attribute {attribute!r} gives the layers {some(draft.layers, 12)}, in this order."
        )
    else:
        draft.layers["1"] = set(draft.position.values())
    return draft


def read_graphml(source: Source, choices: Choices, format: str) -> Draft:
    """Read a file that holds one graph."""
    reader = _GraphML(source)
    try:
        reader.parser.Parse(source.content if choices.encoding is None else source.decoded(), True)
    except expat.ExpatError as error:
        raise source.error(error.lineno, f"this is not valid XML ({expat.ErrorString(error.code)})") from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:  # the declared encoding
        raise source.error(1, f"{error}; --encoding names another") from None
    if reader.directed is None:
        raise InputError(f"{source.path} has no <graph>, so it is not a GraphML file")
    return _draft(source, reader.found["node"], reader.found["edge"], choices)


class _GraphML:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.EntityDeclHandler = lambda *_: self._refuse("GraphML has no use for entity declarations")
        self.found: dict[str, list[_Element]] = {"node": [], "edge": []}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.names: dict[str, str] = {}  # of the attributes, by key
        self.directed: bool | None = None
        self.element: _Element | None = None
        self.key: dict[str, str] = {}  # the <key> or <data> that is open
        self.text: list[str] | None = None
        self.depth = 0  # of elements inside <data>, such as yEd's drawings

    def _refuse(self, message: str) -> None:
        raise self.source.error(self.parser.CurrentLineNumber, message)

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        tag = qualified.rpartition(" ")[2]
        if self.text is not None:
            self.depth += 1
        elif tag == "data":
            self.key, self.text = attributes, []
        elif tag in self.found:
            ids = tuple(map(attributes.get, ("id",) if tag == "node" else ("source", "target")))
            directed = attributes["directed"] in ("true", "1") if "directed" in attributes else self.directed
            self.element = _Element(
                self.parser.CurrentLineNumber, ids, bool(directed), dict(self.defaults[tag])
            )
            self.found[tag].append(self.element)
        elif tag == "key":
            self.key = attributes
            if "yfiles.type" not in attributes:
                self.names[attributes.get("id", "")] = attributes.get("attr.name", attributes.get("id", ""))
        elif tag == "default":
            self.text = []
        elif tag == "hyperedge" or (tag == "graph" and self.directed is not None):
            self._refuse(
                "cannot read hyperedges, nested graphs or a second graph; give each layer its own file"
            )
        elif tag == "graph":
            self.directed = attributes.get("edgedefault", "").lower() == "directed"

    def _text(self, text: str) -> None:
        if self.text is not None and not self.depth:
            self.text.append(text)

    def _end(self, qualified: str) -> None:
        tag = qualified.rpartition(" ")[2]
        if self.depth:
            self.depth -= 1
        elif self.text is not None:
            value, self.text = "".join(self.text).strip(), None
            key = self.key.get("key" if tag == "data" else "id", "")
            if value and tag == "default":
                for kind, defaults in self.defaults.items():
                    if self.key.get("for", "all") in (kind, "all"):
                        defaults[self.names.get(key, key)] = value
            elif value and self.element is not None:
                self.element.data[self.names.get(key, key)] = value
        elif tag in self.found:
            self.element = None


_TOKEN = re.compile(r'"[^"]*"|#[^\r\n]*|\r\n?|[\n\[\]"]|[^\s\[\]"]+')


def read_gml(source: Source, choices: Choices, format: str) -> Draft:
    """Read a file that holds one graph."""
    found: dict[str, list[_Element]] = {"node": [], "edge": []}
    directed, graphs = False, 0
    path: list[str] = []
    for line, key, value in _gml_entries(source):
        kind = path[1] if len(path) == 2 and path[0] == "graph" else None
        if value == "]":
            path.pop()
        elif value == "[":
            graphs += not path and key.lower() == "graph"
            if graphs > 1:
                raise source.error(line, "a second graph starts here; give each layer its own file")
            if path == ["graph"] and key.lower() in found:
                found[key.lower()].append(_Element(line, ()))
            path.append(key.lower())
        elif kind in found:
            name = key.lower() if key.lower() in ("id", "source", "target") else key
            if name in found[kind][-1].data and name.lower() in ("id", "source", "target", "weight", "value"):
                raise source.error(line, f"this {kind} has {key!r} twice")
            found[kind][-1].data[name] = html.unescape(value[1:-1]) if value[0] == '"' else value
        elif path == ["graph"] and key.lower() == "directed":
            directed = value.strip('"').lower() not in ("0", "false")
    if not graphs:
        raise InputError(f"{source.path} has no `graph [`, so it is not a GML file")
    for kind, keys in (("node", ("id",)), ("edge", ("source", "target"))):
        for element in found[kind]:
            element.ids, element.directed = tuple(element.data.pop(key, None) for key in keys), directed
    return _draft(source, found["node"], found["edge"], choices)


def _gml_entries(source: Source) -> Iterator[tuple[int, str, str]]:
    """Yield (line, key, value). The value `[` opens a list, and `]` closes it."""
    line, depth, key = 1, 0, ""
    for match in _TOKEN.finditer(source.decoded()):
        token = match[0]
        if token[0] in "\r\n":
            line += 1
        elif token[0] == "#":
            continue
        elif token != '"' and key and token != "]":
            yield line, key, token
            line, depth, key = line + token.count("\n"), depth + (token == "["), ""
        elif token == "]" and depth and not key:
            yield line, "", token
            depth -= 1
        elif not key and (token[0].isalpha() or token[0] == "_"):
            key = token
        else:
            raise source.error(line, f"{quoted(token)} is out of place in GML")
    if depth or key:
        raise source.error(line, "the file ends before its lists are closed")
