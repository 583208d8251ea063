"""Novikoff's limit on the number of mistakes."""

from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from mark1 import plots
from mark1.plural import counted
from mark1.textbook.checks import Bits, Floats
from mark1.textbook.data import separable
from mark1.textbook.perceptron import History, Perceptron
from mark1.textbook.presenting import drawing, words
from mark1.textbook.presenting.lesson import Lesson

MARGINS = (0.4, 0.2, 0.1, 0.05, 0.025, 0.0125)
SETS = 10
RADIUS = 2**0.5  # the points lie in the unit disc, and the bias is a third input, always 1


class Trial(NamedTuple):
    """The mistakes made on each of several sets of one margin."""

    margin: float
    bound: float
    mistakes: list[int]


def lesson(seed: int = 0, rate: float = 1.0, epochs: int = 100, points: int = 60) -> Lesson:
    random = np.random.default_rng(seed)
    trials = [_trial(margin, points, rate, random) for margin in MARGINS]

    inputs, targets = separable(points, MARGINS[3], seed)
    settles = Perceptron([0, 0]).train(inputs, targets, rate=rate, epochs=epochs)
    # A 0 at the mean of the 1s is on their side of every line that has them all on one side.
    spoilt = np.vstack([inputs, inputs[targets == 1].mean(axis=0)]), np.append(targets, 0)
    restless = Perceptron([0, 0]).train(*spoilt, rate=rate, epochs=epochs)

    paragraphs = [
        "Novikoff (1962) proved that if every example lies within R of the origin, and some line "
        "separates the classes with a margin g to spare, then from zero weights the rule makes at "
        "most (R/g)^2 mistakes, whatever the rate and however many examples there are.",
        f"Here are {SETS} random sets of {points:,} points for each margin. They lie in a disc of "
        f"radius 1, and the bias counts as a third input that is always 1, so R = {RADIUS:.3f}.",
        words.table(
            ("margin", "fewest mistakes", "most mistakes", "bound"),
            *(
                (f"{g:g}", f"{min(made):,}", f"{max(made):,}", f"{bound:,g}")
                for g, bound, made in trials
            ),
        ),
        "Now put one point labelled 0 in the middle of the 1s. No line fits, the theorem is "
        f"silent, and the rule never settles: after {counted(restless.epochs, 'epoch')} it "
        f"has made {counted(sum(restless.mistakes), 'mistake')}, {restless.mistakes[-1]:,} of "
        "them in the last.",
    ]
    numbers = {
        "radius": RADIUS,
        "margins": [trial._asdict() for trial in trials],
        "inseparable": {
            "epochs": restless.epochs,
            "converged": restless.converged,
            "mistakes": sum(restless.mistakes),
        },
    }
    example = separable(points, MARGINS[1], seed, degrees=90)
    draw = partial(_draw, example, trials, settles, restless)
    return Lesson(paragraphs, numbers, (11.5, 4.4), draw)


def _trial(margin: float, points: int, rate: float, random: np.random.Generator) -> Trial:
    bound = words.tidy((RADIUS / margin) ** 2)
    mistakes = []
    for _ in range(SETS):
        examples = separable(points, margin, int(random.integers(2**32)), random.uniform(0, 360))
        # Enough epochs to break the bound, were that possible.
        history = Perceptron([0, 0]).train(*examples, rate=rate, epochs=int(bound) + 1)
        mistakes.append(sum(history.mistakes))
    return Trial(margin, bound, mistakes)


def _draw(
    example: tuple[Floats, Bits],
    trials: list[Trial],
    settles: History,
    restless: History,
    figure: Figure,
) -> None:
    figure.suptitle("The wider the margin, the fewer the mistakes")
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.15, 1.15))
    _draw_margin(left, example, MARGINS[1])

    middle.loglog(MARGINS, [trial.bound for trial in trials], color=plots.INK, label="bound (R/g)²")
    made = np.array([trial.mistakes for trial in trials])
    margins = np.outer(MARGINS, np.geomspace(0.87, 1 / 0.87, SETS)).ravel()  # side by side
    middle.plot(margins, made.ravel(), "o", color=plots.BLUE, ms=3.5, mew=0, label="one set")
    plots.plain_numbers(middle.xaxis, middle.yaxis)
    middle.set(xticks=MARGINS, xlabel="margin g", ylabel="mistakes", title="Always under the bound")
    middle.tick_params(which="minor", bottom=False, left=False)
    middle.invert_xaxis()
    middle.grid(axis="y")
    middle.legend(loc="upper left", frameon=True, framealpha=1, edgecolor="none")

    for history, colour, label in (
        (restless, plots.AMBER, "one point on the wrong side"),
        (settles, plots.BLUE, f"separable, g = {MARGINS[3]:g}"),
    ):
        totals = np.cumsum([0, *history.mistakes])
        if history.converged:
            totals = np.pad(totals, (0, restless.epochs - history.epochs), "edge")
        right.plot(totals, color=colour, label=label)
    right.set(xlabel="epoch", ylabel="mistakes so far", title="With no margin, no end")
    right.set(xlim=(0, restless.epochs), ylim=(0, None))
    right.locator_params(integer=True)
    right.legend(loc="upper left")


def _draw_margin(axes: Axes, example: tuple[Floats, Bits], margin: float) -> None:
    drawing.Plane(axes, (-1.08, 1.08), (-1.08, 1.08)).points(*example)
    axes.set_axis_off()
    axes.set_title(f"A set with margin g = {margin:g}")
    disc = axes.add_patch(Circle((0, 0), 1, fill=False, color=plots.GREY))
    axes.axvspan(-margin, margin, color=plots.RULE, alpha=0.6, lw=0, zorder=0).set_clip_path(disc)
    axes.plot((0, 0), (-1, 1), color=plots.INK)
    arrow = {"arrowstyle": "<->", "color": plots.INK, "shrinkA": 0, "shrinkB": 0}
    for side in (-margin, margin):
        axes.annotate("", (0, 0), (side, 0), arrowprops=arrow)
        axes.text(side / 2, 0.07, "g", ha="center", fontsize=11)
