"""The options of every command that reads a network."""

from exactcd.cli.options import Group, option

READING: Group = {
    "format": option(
        str,
        "NAME",
        "If the file does not settle it: json, csv, edgelist, muxviz, muxviz-extended, muxviz-config, mpx, "
        "pajek, pajek-from-0, graphml, gml, mat, npz or cplib.",
    ),
    "layers": option(str, "A,B", "Use only these layers, in this order."),
    "direction": option(str, "keep|sum|max", "Keep arcs, or make each pair of opposite arcs one edge."),
    "weight": option(
        str, "NAME|none", "The weights' column or attribute. With A,B a layer takes the first it has."
    ),
    "layer_attribute": option(str, "NAME", "The column or edge attribute that names the layers."),
    "columns": option(str, "A,B,...", "What a table's columns are, such as layer,source,target,weight."),
    "repeats": option(str, "sum|max", "Merge rows that list the same edge."),
    "interlayer": option(str, "keep|ignore", "Whether to keep a file's edges between layers. Default keep."),
    "diagonal": option(
        str, "entry|loop|ignore", "A matrix's diagonal is A_ii (default), loop weights, or unused."
    ),
    "decimal": option(str, "point|comma", "The weights' decimal mark."),
    "labels": option(str, "names|ids", "What to call nodes that have both. Default names."),
    "case": option(str, "keep|ignore", "Whether a table's labels that differ in letter case are distinct."),
    "variable": option(str, "NAME", "The matrices to take from a .mat or .npz file."),
    "encoding": option(str, "NAME", "The text's encoding. Default utf-8."),
}
