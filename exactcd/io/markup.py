"""GraphML and GML.

networkx reads both, but it turns decimals into floats, gives no line numbers and refuses repeated labels.
"""

import html
import re
from dataclasses import dataclass, field
from itertools import chain
from xml.parsers import expat

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft, some
from exactcd.core.edge_tables import LAYER_HEADINGS
from exactcd.core.errors import InputError
from exactcd.core.rows import WEIGHT_NAMES, heading
from exactcd.io.source import Source, quoted

MAX_ATTRIBUTES = 200


@dataclass
class _Elements:
    """A graph's nodes or its edges, in parallel lists."""

    lines: list[int] = field(default_factory=list)
    ids: list[str | None] = field(default_factory=list)  # one for each node, two for each edge
    records: list[dict[str, str]] = field(default_factory=list)
    directed: list[bool] = field(default_factory=list)


def _draft(source: Source, nodes: _Elements, edges: _Elements, choices: Choices) -> Draft:
    draft = Draft()
    for line, key, record in zip(nodes.lines, nodes.ids, nodes.records, strict=True):
        if key is None or key in draft.position:
            raise source.error(line, "a node has no id" if key is None else f"node {key!r} is listed twice")
        draft.node(key)
        if name := next(filter(None, map(record.get, ("name", "Name", "label", "Label"))), None):
            draft.names[key] = name
    ends = list(map(draft.position.get, edges.ids))
    if None in ends:
        at = ends.index(None)
        raise source.error(edges.lines[at // 2], f"an edge ends at {edges.ids[at]!r}, which is not a node")
    names = dict.fromkeys(chain.from_iterable(edges.records))
    if len(names) > MAX_ATTRIBUTES:
        raise InputError(
            f"{source.path} has {len(names):,} edge attributes, past the limit of {MAX_ATTRIBUTES}"
        )
    layer_names = (name for name in names if heading(name) in (*LAYER_HEADINGS, "etype"))  # multinet's e_type
    attribute = choices.layer_attribute or next(layer_names, None)
    layers = (
        [record.get(attribute, "") for record in edges.records] if attribute else ["1"] * len(edges.lines)
    )
    if "" in layers:
        line = edges.lines[layers.index("")]
        raise source.error(line, f"this edge has no attribute {attribute!r} to name its layer")
    columns = {name: [record.get(name) for record in edges.records] for name in names if name != attribute}
    pairs = list(zip(ends[::2], ends[1::2], strict=True))
    draft.add_columns(
        layers, edges.directed, pairs, edges.lines, columns, source.origin, optional_weights=True
    )
    if attribute and pairs:
        draft.notes.append(
            f"The attribute {attribute!r} gives the layers {some(draft.layers, 12)}, in this order."
        )
    else:
        draft.layers["1"] = set(draft.position.values())
    weights = WEIGHT_NAMES.union(map(heading, choices.weight or ()), ["id"])
    if unused := [name for name in columns if heading(name) not in weights]:
        draft.notes.append(f"The edge attribute(s) {some(unused)} were not used.")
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
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = lambda *_: self._refuse("GraphML has no use for entity declarations")
        self.text: list[str] = []
        self.found = {"node": _Elements(), "edge": _Elements()}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.names: dict[str, str] = {}  # of the attributes, by key
        self.directed: bool | None = None
        self.record: dict[str, str] = {}  # of the node or edge that is open
        self.key: dict[str, str] = {}  # the <key> or <data> that is open
        self.depth = 0  # inside <data> or <default>, which may hold elements such as yEd's drawings

    def _refuse(self, message: str) -> None:
        raise self.source.error(self.parser.CurrentLineNumber, message)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth:
            self.depth += 1
            self.parser.CharacterDataHandler = None
        elif tag in ("data", "default"):
            self.key, self.depth = attributes if tag == "data" else self.key, 1
            self.parser.CharacterDataHandler = self.text.append
        elif tag in self.found:
            elements, self.record = self.found[tag], self.defaults[tag].copy()
            elements.lines.append(self.parser.CurrentLineNumber)
            elements.records.append(self.record)
            if tag == "node":
                elements.ids.append(attributes.get("id"))
            else:
                elements.ids += attributes.get("source"), attributes.get("target")
                flag = attributes.get("directed")
                elements.directed.append(
                    bool(self.directed) if flag is None else flag.lower() in ("true", "1")
                )
        elif tag == "key":
            self.key = attributes
            self.names[attributes.get("id", "")] = attributes.get("attr.name", attributes.get("id", ""))
        elif tag == "hyperedge" or (tag == "graph" and self.directed is not None):
            self._refuse(
                "cannot read hyperedges, nested graphs or a second graph; give each layer its own file"
            )
        elif tag == "graph":
            self.directed = attributes.get("edgedefault", "").lower() == "directed"
        elif ":" in tag:  # a namespace's prefix
            self._start(tag.rpartition(":")[2], attributes)

    def _end(self, tag: str) -> None:
        if not self.depth:
            if tag.endswith(("edge", "node")):
                self.record = {}
            return
        self.depth -= 1
        if self.depth:
            return
        self.parser.CharacterDataHandler = None
        value = "".join(self.text).strip()
        self.text.clear()
        if value and "key" in self.key:
            self.record[self.names.get(self.key["key"], self.key["key"])] = value
        elif value and self.key.get("id") in self.names:
            for kind, defaults in self.defaults.items():
                if self.key.get("for", "all") in (kind, "all"):
                    defaults[self.names[self.key["id"]]] = value


# A list of bare words, as nearly every edge is, is taken in one match.
_ENTRY = re.compile(
    r"""\s*+(?: \#.* | (?P<close>\]) | (?P<key>[A-Za-z_][\w.-]*+) \s*+
        (?: \[ (?P<words>[^][\#"]*+) \] | (?P<open>\[) | "(?P<text>[^"]*+)" | (?P<bare>[^]["\s]+) )
        | (?P<stray>\S+) | \Z)""",
    re.VERBOSE,
)
_IDS = {"node": ("id",), "edge": ("source", "target")}


def read_gml(source: Source, choices: Choices, format: str) -> Draft:
    """Read a file that holds one graph."""
    text = source.decoded().replace("\r\n", "\n").replace("\r", "\n")
    found = {"node": _Elements(), "edge": _Elements()}
    graph: dict[str, str] | None = None
    path: list[dict[str, str]] = [{}]  # the entries of each list that is open
    line, counted = 1, 0
    for match in _ENTRY.finditer(text):
        close, key, words, opens, string, bare, stray = match.groups()
        if not (close or key or stray):
            continue
        start = match.start("key" if key else "close" if close else "stray")
        line, counted = line + text.count("\n", counted, start), start
        if stray or (close and len(path) == 1):
            raise source.error(line, f"{quoted(stray or close)} is out of place in GML")
        if close:
            path.pop()
        elif opens or words is not None:
            cells, kind = (words or "").split(), key.lower()
            record = dict(zip(cells[::2], cells[1::2], strict=False))
            if path[-1] is graph and kind in found:
                if 2 * len(record) != len(cells):
                    raise source.error(line, f"this {kind} has a key twice, or a key without a value")
                found[kind].lines.append(line)
                found[kind].records.append(record)
            elif len(path) == 1 and kind == "graph":
                if graph is not None:
                    raise source.error(line, "a second graph starts here; give each layer its own file")
                graph = record
            if opens:
                path.append(record)
        elif key in path[-1] and key in ("id", "source", "target", "weight", "value", "directed"):
            raise source.error(line, f"{key!r} is given twice")
        else:
            path[-1][key] = bare or html.unescape(string)
    if len(path) > 1:
        raise source.error(line, "the file ends before its lists are closed")
    if graph is None:
        raise InputError(f"{source.path} has no `graph [`, so it is not a GML file")
    for kind, elements in found.items():
        elements.ids = [record.pop(key, None) for record in elements.records for key in _IDS[kind]]
    directed = graph.get("directed", "0").lower() not in ("0", "false")
    found["edge"].directed = [directed] * len(found["edge"].lines)
    return _draft(source, found["node"], found["edge"], choices)
