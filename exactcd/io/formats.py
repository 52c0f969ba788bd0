"""Which reader takes a file."""

import re
from importlib import import_module

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft
from exactcd.core.errors import InputError, require_choice
from exactcd.io.source import Source

# Readers are imported on first use, so that a small job loads only its own.
FORMATS = {
    "json": "network_json.read_json",
    "csv": "edge_lists.read_edges",
    "edgelist": "edge_lists.read_edges",
    "muxviz": "edge_lists.read_edges",
    "muxviz-extended": "edge_lists.read_edges",
    "mpx": "multinet.read_mpx",
    "pajek": "pajek.read_pajek",
    "pajek-from-0": "pajek.read_pajek",
    "graphml": "markup.read_graphml",
    "gml": "markup.read_gml",
    "mat": "arrays.read_arrays",
    "npz": "arrays.read_arrays",
    "cplib": "cplib.read_cplib",
}
_ALIASES = {"tsv": "csv", "multinet": "mpx", "cp-lib": "cplib", "npy": "npz", "matlab": "mat", "net": "pajek"}

_ONLY_FOR = {
    "columns": ("edge_lists",),
    "layer_attribute": ("edge_lists", "markup"),
    "diagonal": ("arrays", "pajek"),
    "variable": ("arrays",),
}

SUFFIXES = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".edgelist": "edgelist",
    ".edges": "edges",  # one of the three lists; their reader tells them apart
    ".mpx": "mpx",
    ".net": "pajek",
    ".paj": "pajek",
    ".graphml": "graphml",
    ".gml": "gml",
    ".mat": "mat",
    ".npz": "npz",
    ".npy": "npz",
}

_OPENINGS = {
    "json": rb"\A\s*\{",
    "graphml": rb"<graphml\b",
    "pajek": rb"(?im)^[ \t]*\*vertices\b",
    "mpx": rb"(?im)^#(type|version|layers|actors|actor attributes|edges)( multiplex| multilayer)?[ \t\r]*$",
    "gml": rb"(?m)^[ \t]*graph\s*\[",
    "cplib": rb"\A\s*\d+[ \t]*[\r\n]",
}


def read_draft(source: Source, choices: Choices) -> Draft:
    """Read a file in the format that the user names, or that its name or its opening shows."""
    if choices.format is None:
        format = _detected(source)
    else:
        format = _ALIASES.get(str(choices.format).lower(), str(choices.format).lower())
        require_choice("format", format, FORMATS)
    module, function = FORMATS.get(format, FORMATS["muxviz"]).split(".")
    for option, readers in _ONLY_FOR.items():
        if getattr(choices, option) and module not in readers:
            raise InputError(
                f"--{option.replace('_', '-')} has no meaning for the {format} file {source.path}"
            )
    draft: Draft = getattr(import_module(f"exactcd.io.{module}"), function)(source, choices, format)
    draft.found = {"source": str(source.path), "format": format, "sha256": source.sha256, **draft.found}
    return draft


def _detected(source: Source) -> str:
    suffix = source.path.suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    if suffix in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{source.path} is a workbook; save its sheet of edges as CSV")
    if suffix in (".gz", ".zip", ".bz2", ".xz"):
        raise InputError(f"{source.path} is compressed; unpack it first")
    opening = source.content[:4096].removeprefix(b"\xef\xbb\xbf")
    return next((format for format, pattern in _OPENINGS.items() if re.search(pattern, opening)), "csv")
