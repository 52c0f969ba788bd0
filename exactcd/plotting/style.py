"""What all pictures share: sizes, colours, users' text, and saving."""

import functools
import io
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ParamSpec

from exactcd.core.errors import InputError
from exactcd.core.files import PathLike, replacing, require_writable

P = ParamSpec("P")

COLUMN_WIDTH, PAGE_WIDTH = 3.4, 7.0
"""In inches, as in a two-column journal."""

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#777777")
"""Okabe and Ito's colours, which colour-blind readers tell apart. Shapes, dashes or numbers back them up."""

MARKERS = "os^DvP<X>ph"
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)), (0, (2.5, 2.5)))
FORMATS = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
"""Each format, with the metadata that keeps its bytes the same from run to run."""

LONGEST_LABEL = 24

_SETTINGS: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "legend.fontsize": 7,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    # Users' labels are text, whatever dollars or backslashes they hold.
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "exactcd",
}


def require_matplotlib() -> None:
    """Refuse to go on without the optional library."""
    if find_spec("matplotlib") is None:
        raise InputError("pictures need matplotlib; install it with: pip install 'exactcd[plot]'")


def styled(draw: Callable[P, Any]) -> Callable[P, Any]:
    """Run a drawing function under our settings, and leave the user's as they were."""

    @functools.wraps(draw)
    def within_style(*arguments: P.args, **options: P.kwargs) -> Any:
        require_matplotlib()
        import matplotlib

        with matplotlib.rc_context(_SETTINGS):
            return draw(*arguments, **options)

    return within_style


def new_axes(width: float, height: float, rows: int = 1, columns: int = 1, **options: Any) -> Any:
    """Return the axes of a new figure."""
    from matplotlib import pyplot

    return pyplot.subplots(rows, columns, figsize=(width, height), layout="constrained", **options)[1]


def shown(label: object) -> str:
    """Return a user's label as one short line."""
    text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(label))
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def layer_title(name: str) -> str:
    """Return a layer's name, which needs the word if it is only a number."""
    short = name.partition(" (")[0] if len(name) > LONGEST_LABEL else name
    return f"layer {shown(name)}" if name.isdecimal() else shown(short or name)


def line_style(position: int) -> dict[str, Any]:
    """Return the colour and dashes of one of several curves."""
    return {"color": COLOURS[position % 6], "linestyle": DASHES[position % len(DASHES)]}


def ink_on(colour: Any) -> str:
    """Return black or white, whichever reads better on a colour."""
    from matplotlib.colors import to_rgb

    red, green, blue = to_rgb(colour)
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.45 else "white"


def legend_above(ax: Any, handles: list[Any], columns: int, title: str | None = None) -> None:
    """Put a legend where it hides no data."""
    if handles:
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2, "borderpad": 0.1}
        ax.legend(
            handles=handles,
            title=title,
            title_fontsize=7,
            alignment="left",
            ncols=columns,
            handlelength=2.4,
            columnspacing=1,
            labelspacing=0.3,
            **place,
        )


def require_destination(path: PathLike) -> None:
    """Refuse a picture that could not be saved, before long work is spent on its contents."""
    require_matplotlib()
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"cannot save a picture as {path}: the name must end in {', '.join(FORMATS)}")
    require_writable(path)


@styled
def save(drawing: Any, path: PathLike, *, close: bool = False) -> None:
    """Save a figure, or that of some axes, as PNG, PDF or SVG. `close` then frees it."""
    from matplotlib import pyplot

    require_destination(path)
    figure = (drawing[0] if hasattr(drawing, "__len__") else drawing).figure.figure
    suffix, image = Path(path).suffix.lower(), io.BytesIO()
    figure.savefig(image, format=suffix[1:], dpi=300, metadata=FORMATS[suffix])
    with replacing(path) as stream:
        stream.buffer.write(image.getvalue())
    if close:
        pyplot.close(figure)
