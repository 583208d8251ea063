"""The one look of every plot, and how plots are saved.

    with plots.figure(6, 4) as figure:
        figure.subplots().plot(errors)
    plots.save(figure, "errors.png")

Nothing here touches pyplot, the backend or, outside a `with` block, the rcParams.
"""

import io
import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from mark1 import outputs
from mark1.errors import Mark1Error
from mark1.files import StrPath

PAPER = "#faf5e8"
INK = "#26221d"
GREY = "#756d60"
RULE = "#ddd4bf"
AMBER = "#d9820b"
BLUE = "#22629e"
PALE_AMBER = "#f6dfb2"
PALE_BLUE = "#cfdfea"

# No red and no green, so that colour-blind readers can tell every pair apart.
SERIES = (BLUE, AMBER, INK, "#74b3dd", "#7d4a0c", "#9a9283")
SIGNED = LinearSegmentedColormap.from_list("signed", [BLUE, PAPER, AMBER])
LIGHT = LinearSegmentedColormap.from_list("light", [INK, "#ffc45c"])  # on a photocell

FORMATS = ("png", "svg", "pdf")

_STYLE: dict[str, Any] = {
    "figure.facecolor": PAPER,
    "figure.dpi": 100,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # a class may be called "$1 or $2"
    "axes.facecolor": PAPER,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=SERIES),
    "grid.color": RULE,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "lines.linewidth": 1.8,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "mark1",
    "pdf.fonttype": 42,  # TrueType, since many journals refuse matplotlib's usual Type 3 fonts
}


# Matplotlib's own font has no Chinese, Japanese, Korean or Indian scripts. These do.
_SYSTEM_FONTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Apple SD Gothic Neo", "Arial Unicode MS"),  # macOS
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Noto Sans Devanagari", "Noto Sans Bengali", "Noto Sans Tamil", "Noto Sans Thai"),
)
_STYLE["font.family"] = ["DejaVu Sans", *filter(set(get_font_names()).__contains__, _SYSTEM_FONTS)]


@contextmanager
def style() -> Iterator[None]:
    """Apply the look for a `with` block, in which a letter that no font has is quietly a box."""
    fonts = logging.getLogger("matplotlib.font_manager")
    level = fonts.level
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        fonts.setLevel(logging.ERROR)  # it complains of each font that has no bold
        try:
            yield
        finally:
            fonts.setLevel(level)


class StyledFigure(Figure):
    """A figure that keeps the look wherever it is drawn, and shows itself in a notebook."""

    def draw(self, renderer: RendererBase) -> None:
        with style():  # tick labels are made as late as this
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        return png(self)


@contextmanager
def figure(width: float, height: float) -> Iterator[Figure]:
    """Give a blank figure, measured in inches of 100 pixels. Draw on it inside the block."""
    with style():
        yield StyledFigure(figsize=(width, height), layout="constrained")


def plain_numbers(*axes: Axis) -> None:
    """Label axes as 1,000 and so on. A logarithmic axis needs this, since mathtext is off."""
    for axis in axes:
        axis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
        axis.set_minor_formatter(NullFormatter())


def percentages(axes: Axes) -> None:
    """Show the y-axis in percent, from just below the data up to 100%, unless that is far off."""
    lowest, highest = np.nan_to_num(axes.dataLim.intervaly, posinf=0, neginf=1)
    top = 1 if highest > 0.5 else (math.floor(highest * 20) + 1) / 20
    floor = min(0.9, math.floor(lowest * 20) / 20)
    axes.set_ylim(floor - 0.02 * (top - floor), top + 0.05 * (top - floor))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def whole_numbers(axis: Axis) -> None:
    """Put the ticks of an axis at whole numbers only."""
    axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def divide(axes: Axes, x: float, name: str) -> None:
    """Draw a dotted line at `x`, and name the part of the plot that begins there."""
    axes.axvline(x, color=GREY, linewidth=0.8, linestyle=":")
    axes.text(x, 1.02, name, transform=axes.get_xaxis_transform(), fontsize=9)


def check_target(path: StrPath, formats: Sequence[str] = FORMATS) -> str:
    """Return the format that the name's ending asks for, or refuse a path that will not do."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = ", ".join(f".{name}" for name in formats)
        raise Mark1Error(f"cannot write {path}: a picture's name must end in one of {endings}")
    outputs.check(path, outputs.FILM if ending == "gif" else outputs.PLOT)
    return ending


def save(figure: Figure, path: StrPath) -> None:
    """Write a PNG, SVG or PDF, as the name's ending says."""
    outputs.write(path, outputs.PLOT, encoded(figure, check_target(path)))


def png(figure: Figure) -> bytes:
    """Return the figure as a PNG, for a notebook."""
    return encoded(figure, "png")


def encoded(figure: Figure, ending: str) -> bytes:
    """Return the figure as a file in one of the FORMATS. It is marked as a plot, and not dated."""
    dates = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    metadata = {"Creator": outputs.PLOT.mark, **dates.get(ending, {})}
    file = io.BytesIO()
    with style():
        figure.savefig(file, format=ending, metadata=metadata)
    return file.getvalue()
