"""The options of every command that reads a network."""

from exactcd.cli.options import Group, option

READING: Group = {
    "format": option(str, "NAME", "The file's format, if its name and contents do not settle it."),
    "layers": option(str, "A,B", "Use only these layers, in this order."),
    "direction": option(str, "keep|sum|max", "Keep arcs, or make each pair of opposite arcs one edge."),
}
