"""Edge tables as people and spreadsheets save them."""

from fractions import Fraction

import networkx as nx
import pytest

import exactcd as cd
from tests.io.support import edges, notes, refused

CLEAN = "layer,source,target,weight\nwork,Ann,Bob,1.5\nwork,Bob,007,2\nlunch,7,NA,0.25\nlunch,Ann,7,1\n"
EXPECTED = {
    "work": {"Ann-Bob": Fraction(3, 2), "007-Bob": 2},
    "lunch": {"7-NA": Fraction(1, 4), "7-Ann": 1},
}
LINES = CLEAN.splitlines()
VARIANTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "padding": CLEAN.replace(",", " , "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Ties from source to target\nexported,2024\n\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made by hand\n" + CLEAN + "# the end\n",
    "commented header": "# " + CLEAN.replace(",", " "),
    "upper case": CLEAN.replace(LINES[0], LINES[0].upper()),
    "synonyms": CLEAN.replace(LINES[0], "Relation,From Node,To Node,Strength"),
    "reversed columns": "\n".join(",".join(line.split(",")[::-1]) for line in LINES),
    "margins": "".join(f",{line},,\n" for line in LINES),
    "row numbers": "".join(f"{number or ''},{line}\n" for number, line in enumerate(LINES)),
    "repeated header": "\n".join([*LINES[:3], LINES[0], *LINES[3:]]),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in LINES),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_clean_result(name, read):
    network = read("ties.csv", VARIANTS[name])
    assert edges(network) == EXPECTED
    assert network.nodes == ("Ann", "Bob", "007", "7", "NA")
    assert network.layer_names == ("work", "lunch")


def test_skipped_lines_and_columns_are_reported(read):
    assert "'Ties from source to target'" in notes(read("a.csv", VARIANTS["title"]))
    assert "2 comment line(s)" in notes(read("a.csv", VARIANTS["comments"]))
    assert "'colour'" in notes(read("a.csv", "source,target,colour\na,b,red\n"))
    assert notes(read("a.csv", CLEAN)) == ""


def test_weights_are_exact_and_whole_ones_are_ints(read):
    long = "0.1000000000000000000000001"
    network = read("a.csv", f"source,target,weight\na,b,{long}\nb,c,2.0\nc,d,1e3\nd,e,1/3\n")
    weights = list(network.layers[0].edges.values())
    assert weights == [Fraction(long), 2, 1000, Fraction(1, 3)]
    assert list(map(type, weights)) == [Fraction, int, int, Fraction]


@pytest.mark.parametrize(
    ("row", "parts"),
    [
        ("a,c,-1", ["negative weight -1"]),
        ("a,c,nan", ["not finite"]),
        ("a,c,heavy", ["'heavy' is not a number"]),
        ("a,c,1e999999999", ["past the limit"]),
        ("a,c,", ["no value for its weight"]),
        ("a,,1", ["target is empty"]),
        ("a,c,1,5", ["4 cell(s), not 3", "quotes"]),
        ("Total", ["1 cell(s), not 3"]),
        ('"a,c,1', ["quotation marks"]),
        ("a,b,1", ["listed already (line 2)", "--repeats"]),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, parts, read):
    with refused("a.csv, line 4", *parts):
        read("a.csv", f"source,target,weight\na,b,1\n\n{row}\n")


def test_thousands_and_decimal_marks(read):
    def weights(*cells, separator=";", **options):
        rows = [("source", "target", "weight"), *(("hub", f"n{k}", x) for k, x in enumerate(cells))]
        return list(read("a.csv", "\n".join(map(separator.join, rows)), **options).layers[0].edges.values())

    for cell in ("1,234", "1.234"):
        with refused("line 2", cell, "--decimal"):
            weights(cell, "2")
    assert weights("1,234", decimal="point") == weights("1.234", decimal="comma") == [1234]
    assert weights("1.234", "0,5", "1.000,5") == [1234, Fraction(1, 2), Fraction(2001, 2)]
    assert weights("1,234", "0.5") == [1234, Fraction(1, 2)]
    assert weights("1.234", separator=",") == [Fraction("1.234")]
    with refused("line 2", "decimal comma", "line 3", "decimal point"):
        weights("0,5", "0.5")


def test_a_number_that_may_be_a_weight_needs_a_choice(read, save):
    text = "source,target,calls\na,b,3\n"
    with refused("'calls'", "--weight calls", "--weight none"):
        read("a.csv", text)
    assert edges(read("a.csv", text, weight="Calls")) == {"1": {"a-b": 3}}
    assert edges(read("a.csv", text, weight=None)) == {"1": {"a-b": 1}}
    assert "--weight calls" in notes(cd.inspect(save("a.csv", text)))
    for misspelt in ("cals", "cals,none"):
        with refused("weight attribute 'cals'"):
            read("a.csv", text, weight=misspelt)


def test_tables_without_a_usual_header(read):
    with refused("line 1", "--columns source,target,weight"):
        read("a.csv", "a,b,1\nb,c,2\n")
    for text, columns in (
        ("a,b,1\nb,c,2\n", "source,target,weight"),
        ("1,a,x,b\n2,b,y,c\n", "weight,source,-,target"),
        ("Calls\nwho,whom,often\na,b,1\nb,c,2\n", "source,target,weight,header"),
        ("from,to,often\na,b,1\nb,c,2\n", "source,target,weight"),
    ):
        assert edges(read("a.csv", text, columns=columns)) == {"1": {"a-b": 1, "b-c": 2}}


def test_rows_are_never_taken_for_titles_or_headers(read):
    with refused("line 1", "header is below it, on line 2"):
        read("a.csv", "a,b,1\nsource,target,weight\nx,b,2\n")
    assert read("a.csv", "Friends, wave one\nsource,target\na,b\n").nodes == ("a", "b")
    with refused("line 1", "may be a title or a row"):
        read("a.edgelist", "hub 1\n1 2\n2 3\n")
    assert len(read("a.edgelist", "hub 1\n1 2\n2 3\n", columns="source,target").nodes) == 4
    assert edges(read("a.edgelist", "a b\nu v\ni j\n")) == {"1": {"a-b": 1, "u-v": 1, "i-j": 1}}
    assert edges(read("a.csv", "source,target\n#one,#two\n")) == {"1": {"#one-#two": 1}}


def test_the_ends_headings_go_together(read):
    assert edges(read("a.csv", "from,to,source\na,b,survey\n")) == {"1": {"a-b": 1}}


def test_labels_that_look_alike(read):
    text = "layer,source,target\nwork,a,b\nWork,b,c\n"
    with refused("line 3", "'work' and 'Work'", "--case"):
        read("a.csv", text)
    assert read("a.csv", text, case="ignore").layer_names == ("work",)
    assert read("a.csv", text, case="keep").layer_names == ("work", "Work")
    network = read("a.csv", "source,target\nann,Zo\u00eb\nAnn,Zoe\u0308\n")
    assert network.nodes == ("ann", "Zo\u00eb", "Ann")
    assert "--case ignore" in notes(network)


def test_other_encodings_are_named_not_guessed(read):
    text = "source,target\na,Zoë\n"
    with refused("line 2", "--encoding"):
        read("a.csv", text.encode("cp1252"))
    assert read("a.csv", text.encode("utf-16"), encoding="utf-16").nodes == ("a", "Zoë")


def test_gephi_declares_direction(read):
    text = "Source,Target,Type,Id,Weight\na,b,Directed,0,1\nb,c,Directed,1,2\n"
    assert edges(read("a.csv", text)) == {"1": {"a>b": 1, "b>c": 2}}


@pytest.mark.parametrize("data", [True, ["weight"]])
def test_edge_lists_that_networkx_writes(data, tmp_path):
    graph = nx.les_miserables_graph()
    nx.write_edgelist(graph, tmp_path / "a.edgelist", data=data)
    assert edges(cd.read(tmp_path / "a.edgelist")) == edges(cd.Multiplex(graph))
