"""What the lessons' pictures share: labelled points in a plane, and a model's regions."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from mark1.plots import AMBER, BLUE, GREY, INK, PALE_AMBER, PALE_BLUE, PAPER, RULE
from mark1.textbook.data import GATE_INPUTS
from mark1.textbook.network import Network
from mark1.textbook.perceptron import ZERO, Perceptron

# The classes differ in shape as well as in colour, for a picture printed in grey.
MARKS = (("s", BLUE), ("o", AMBER))
Span = tuple[float, float]


class Plane:
    """Axes that show examples, over the regions where a model outputs 0 and 1."""

    def __init__(self, axes: Axes, x: Span, y: Span) -> None:
        self.axes = axes
        axes.set(xlim=x, ylim=y, aspect="equal", autoscale_on=False, xlabel="x")
        axes.set_ylabel("y", rotation=0, va="center", labelpad=8)
        axes.spines[:].set_visible(True)
        self._regions: list[Artist] = []
        self._rings = axes.plot([], [], "o", color=INK, fillstyle="none", mew=1.5, zorder=4)[0]

    @classmethod
    def of_gate(cls, axes: Axes, targets: ArrayLike) -> "Plane":
        plane = cls(axes, (-0.5, 1.5), (-0.5, 1.5))
        axes.set(xticks=(0, 1), yticks=(0, 1))
        plane.points(GATE_INPUTS, targets, size=13)
        return plane

    def points(self, inputs: ArrayLike, targets: ArrayLike, size: float = 6) -> None:
        self._inputs, self._targets = np.asarray(inputs), np.asarray(targets)
        for target, (mark, colour) in enumerate(MARKS):
            chosen = self._inputs[self._targets == target]
            width = size * (0.88 if mark == "s" else 1)
            self.axes.plot(*chosen.T, mark, color=colour, ms=width, mec=PAPER, mew=size / 12)
        self._rings.set(markersize=size * 1.7, markeredgewidth=0.3 + size / 11)

    def ring_mistakes(self, model: Perceptron | Network) -> None:
        """Circle the points that this model gets wrong, and no others."""
        self._rings.set_data(*self._inputs[model.predict(self._inputs) != self._targets].T)

    def shade(self, model: Perceptron | Network) -> None:
        """Show this model's regions and boundary, in place of the last one's."""
        while self._regions:
            self._regions.pop().remove()
        side = 2 if isinstance(model, Perceptron) else 120  # the corners fix a straight line
        x, y = np.meshgrid(
            np.linspace(*self.axes.get_xlim(), side), np.linspace(*self.axes.get_ylim(), side)
        )
        grid = np.column_stack([x.ravel(), y.ravel()])
        if isinstance(model, Perceptron):
            values, levels, colours = model.sums(grid), [ZERO], [PALE_BLUE, PALE_AMBER]
        else:
            # Sums, not outputs, which are too steep to interpolate. Paler bands are less certain.
            values, levels = model.sums(grid), [-2.2, -0.85, 0, 0.85, 2.2]
            colours = [PALE_BLUE, "#dde6e9", "#ebeee9", "#f9eed7", "#f7e7c5", PALE_AMBER]
        values, boundary = values.reshape(x.shape), levels[len(levels) // 2]
        far = np.abs(values).max() + 3
        bands = self.axes.contourf(x, y, values, [-far, *levels, far], colors=colours, zorder=0)
        self._regions.append(bands)
        if values.min() < boundary < values.max():
            self._regions.append(
                self.axes.contour(x, y, values, [boundary], colors=INK, linestyles="-", zorder=1)
            )


class Curve:
    """A chart that is inked in as a film goes on."""

    def __init__(self, axes: Axes, x: ArrayLike, y: ArrayLike) -> None:
        self._x, self._y = np.asarray(x), np.asarray(y)
        axes.plot(x, y, color=RULE)
        axes.locator_params("x", integer=True, nbins=5)
        axes.set_ylim(bottom=0)
        self._ink = axes.plot(x, y, "o-", color=INK, markevery=[-1], clip_on=False, zorder=3)[0]

    def reach(self, x: float) -> None:
        self._ink.set_data(self._x[self._x <= x], self._y[self._x <= x])


def key(figure: Figure, *, targets: bool = True, ring: str | None = None) -> None:
    """Say under the figure what the marks mean."""
    entries: list[Artist] = [
        Line2D([], [], marker=mark, color=colour, ls="", ms=7, label=f"target {target}")
        for target, (mark, colour) in enumerate(MARKS)
        if targets
    ]
    entries += [Patch(color=PALE_BLUE, label="output 0"), Patch(color=PALE_AMBER, label="output 1")]
    if ring:
        entries += [Line2D([], [], marker="o", color=INK, ls="", ms=10, mfc="none", label=ring)]
    figure.legend(handles=entries, loc="outside lower center", ncols=len(entries), fontsize=10)


def unit(axes: Axes, at: Span, label: str, *, neuron: bool = True) -> None:
    """A node of a wiring diagram."""
    shape, colour = ("circle,pad=0.35", PALE_AMBER) if neuron else ("square,pad=0.45", PAPER)
    box = {"boxstyle": shape, "facecolor": colour, "edgecolor": INK, "linewidth": 1.2}
    axes.text(*at, label, ha="center", va="center", fontsize=11, bbox=box)


def wire(axes: Axes, start: Span, end: Span, label: str = "", clear: Span = (12, 20)) -> None:
    """An arrow of a wiring diagram, which keeps `clear` points away from its two ends."""
    arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": clear[0], "shrinkB": clear[1]}
    axes.annotate("", end, start, arrowprops=arrow)
    x, y = 0.56 * np.array(start) + 0.44 * np.array(end)
    box = {"facecolor": PAPER, "edgecolor": "none", "pad": 1.5}
    if label:
        axes.text(x, y, label, ha="center", va="center", color=BLUE, bbox=box, zorder=4)


def table(
    axes: Axes, heads: Sequence[str], rows: Iterable[Sequence[object]], columns: Sequence[float]
) -> None:
    """A truth table, with its columns centred at these shares of the width."""
    lines = [heads, *rows]
    axes.set(xlim=(0, 1), ylim=(len(lines) - 0.5, -0.5), xticks=(), yticks=())
    axes.spines["left"].set_visible(False)
    axes.axhline(0.5, color=GREY, linewidth=0.8)
    for y, line in enumerate(lines):
        for x, cell in zip(columns, line, strict=True):
            axes.text(x, y, str(cell), ha="center", va="center", color=INK if y else GREY)
