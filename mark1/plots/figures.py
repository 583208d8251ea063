"""A learning curve, a confusion matrix and a gallery of cards, for reports and notebooks."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from mark1 import plots
from mark1.errors import printable

MOST_NAMED = 40  # classes along the side of a confusion matrix

Curves = Mapping[str, ArrayLike]  # by label, a share for each pass


def learning(trainings: Mapping[str, Curves]) -> Figure:
    """Draw the learning curves of each named training, one training after another."""
    with plots.figure(9, 3.6) as figure:
        axes, before, keys = figure.subplots(), 0, {}
        for name, curves in trainings.items():
            for (label, values), colour in zip(curves.items(), plots.SERIES, strict=False):
                if count := np.size(values):
                    look: Any = {"color": colour, "marker": "o" if count <= 60 else "", "ms": 3.5}
                    [keys[label]] = axes.plot(before + 1 + np.arange(count), values, **look)
            if len(trainings) > 1:
                plots.divide(axes, before + 0.5, name)
            before += max(map(np.size, curves.values()))
        axes.set(xlabel="Pass", ylabel="Cards", xlim=(0.5, max(before, 1) + 0.5))
        plots.whole_numbers(axes.xaxis)
        axes.grid(axis="y")
        plots.percentages(axes)
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
    return figure


def confusion(counts: NDArray[np.int64], classes: Sequence[object]) -> Figure:
    """Draw a confusion matrix: a row for each true class, and a column for each answer or none."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    right = np.eye(len(counts), len(counts) + 1, dtype=bool)
    side = min(max(0.36 * len(classes), 2.2), 9)
    with plots.figure(side + 1.6, side + 1) as figure:
        axes = figure.subplots()
        # The power makes a rare mistake show.
        axes.imshow(np.where(right, -shares, shares**0.4), cmap=plots.SIGNED, vmin=-1, vmax=1)
        axes.set(xlabel="Answer", ylabel="Card")
        axes.spines[:].set_visible(False)
        if len(classes) <= MOST_NAMED:
            names = [_short(name) for name in classes]
            rotation = 90 if max(map(len, names)) > 3 else 0
            axes.set_xticks(range(len(names) + 1), [*names, "none"], rotation=rotation)
            axes.get_xticklabels()[-1].set_rotation(90)
            axes.set_yticks(range(len(names)), names)
            for row, column in np.argwhere(counts):
                dark = right[row, column] and shares[row, column] > 0.65
                look: Any = {"ha": "center", "va": "center", "size": 9 if len(names) <= 12 else 7}
                colour = "white" if dark else plots.INK
                axes.text(column, row, str(counts[row, column]), color=colour, **look)
    return figure


def gallery(
    pictures: Sequence[Any] | NDArray[Any], captions: Sequence[object], **colours: Any
) -> Figure:
    """Draw pictures in rows, each under its caption. `colours` go to matplotlib's `imshow`."""
    rows = max(1, math.ceil(len(pictures) / 10))
    columns = math.ceil(len(pictures) / rows)
    inches = 1.5 if columns <= 5 else 1.0
    tall = min(2, max(1, len(pictures[0]) / len(pictures[0][0])))
    with plots.figure(max(5.5, inches * columns), (tall * inches + 0.25) * rows + 0.4) as figure:
        for place, (picture, caption) in enumerate(zip(pictures, captions, strict=True), 1):
            axes = figure.add_subplot(rows, columns, place)
            axes.imshow(picture, **colours or {"cmap": plots.LIGHT, "vmin": 0})
            axes.set_title(_short(caption), fontsize=10)
            axes.set_axis_off()
    return figure


def _short(name: object) -> str:
    """Return a name on one line, cut to fit under a small picture."""
    text = printable(" ".join(str(name).split()))
    return text if len(text) <= 12 else f"{text[:11]}…"
