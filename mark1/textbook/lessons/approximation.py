"""One hidden layer fits a curve, the wider the better."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np
from matplotlib.figure import Figure

from mark1 import plots
from mark1.plural import counted
from mark1.textbook.checks import Floats
from mark1.textbook.network import Network
from mark1.textbook.presenting import words
from mark1.textbook.presenting.lesson import Lesson

TAUGHT = np.linspace(-3, 3, 101)
BETWEEN = (TAUGHT[1:] + TAUGHT[:-1]) / 2


def curve(x: Floats) -> Floats:
    """A wave that dies away, on a slope."""
    wave: Floats = np.sin(3 * x) * np.exp(-(x**2) / 8)
    return wave + 0.3 * x


def lesson(
    seed: int = 0,
    rate: float = 0.03,
    epochs: int = 2500,
    widths: Sequence[int] = (1, 2, 4, 8, 16),
    activation: str = "tanh",
    optimiser: str = "adam",
) -> Lesson:
    networks = [
        Network([1, width, 1], activation=activation, output="linear", loss="squared", seed=seed)
        for width in sorted(set(widths))
    ]
    for network in networks:
        # Smaller steps at the end let it settle, where large ones keep it rattling about.
        for share, pace in ((epochs - epochs // 5, rate), (epochs // 5, rate / 10)):
            if share:
                network.train(TAUGHT, curve(TAUGHT), rate=pace, epochs=share, optimiser=optimiser)
    errors = [network.loss(BETWEEN, curve(BETWEEN)) ** 0.5 for network in networks]

    paragraphs = [
        "Cybenko (1989) and Hornik (1991) proved that one hidden layer, if wide enough, can come "
        "as close as you like to any continuous curve on a closed interval. Each hidden unit "
        "supplies one bend, and the output adds them up.",
        f"These {activation} networks learn {len(TAUGHT)} points of a curve for "
        f"{counted(epochs, 'epoch')}. The error is the root mean square at the "
        f"{len(BETWEEN)} points halfway between, which they never see.",
        words.table(
            ("hidden units", "parameters", "error"),
            *(
                (network.sizes[1], f"{network.size:,}", f"{error:.3g}")
                for network, error in zip(networks, errors, strict=True)
            ),
        ),
        "The theorem says that good weights exist, not that backpropagation will find them: an "
        "unlucky start can leave a wide layer behind a narrow one.",
    ]
    numbers = {"widths": [network.sizes[1] for network in networks], "errors": errors}
    size = (10.5, 0.9 + 2.7 * ceil((len(networks) + 1) / 3))
    return Lesson(paragraphs, numbers, size, partial(_draw, networks, errors))


def _draw(networks: list[Network], errors: list[float], figure: Figure) -> None:
    figure.suptitle("One hidden layer, made wider and wider")
    panels = len(networks) + 1
    grid = ceil(panels / 3), min(panels, 3)
    *fits, chart = (figure.add_subplot(*grid, panel + 1) for panel in range(panels))
    x = np.linspace(TAUGHT[0], TAUGHT[-1], 400)
    for axes, network, error in zip(fits, networks, errors, strict=True):
        axes.plot(x, curve(x), color=plots.AMBER, linewidth=5, alpha=0.55, label="the curve")
        axes.plot(x, network.outputs(x), color=plots.BLUE, label="the network")
        axes.set(xlim=(x[0], x[-1]), ylim=(-1.6, 1.6), yticks=(-1, 0, 1))
        axes.set_title(f"{counted(network.sizes[1], 'hidden unit')}: error {error:.2g}")
    figure.legend(handles=list(fits[0].lines), loc="outside lower center", ncols=2, fontsize=10)

    widths = [network.sizes[1] for network in networks]
    chart.loglog(widths, errors, "o-", color=plots.INK)
    plots.plain_numbers(chart.xaxis, chart.yaxis)
    decades = np.floor(np.log10(min(errors))), np.ceil(np.log10(max(errors)))
    chart.set(xticks=widths, ylim=np.power(10, decades), xlabel="hidden units", title="Error")
    chart.tick_params(which="minor", bottom=False)
    chart.grid(axis="y")
