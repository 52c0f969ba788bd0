"""Reading and writing files."""

from exactcd.core.choices import OPTIONS as READING_OPTIONS
from exactcd.io.network_json import network_from_dict, network_to_dict, write
from exactcd.io.networks import load, names_files, read, toy, toy_names

__all__ = [
    "READING_OPTIONS",
    "load",
    "names_files",
    "network_from_dict",
    "network_to_dict",
    "read",
    "toy",
    "toy_names",
    "write",
]
