"""A picture of what a machine has learned, made from the machine alone."""

from typing import Any, Protocol

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from mark1 import plots
from mark1.plots import figures

MOST = 64  # classes
ROUNDS = 10
TRIALS = 256  # patterns in a round, of which the best eighth pull the next round their way
LIT = 0.28  # the share of the retina that a pattern lights, about as a drawing does
STROKE = 1.4  # cells: the blur that turns noise into strokes


class Learner(Protocol):
    @property
    def classes(self) -> list[Any]: ...
    @property
    def codes(self) -> NDArray[np.bool_]: ...
    def read(self, retinas: Any) -> Any: ...
    def projection(self) -> NDArray[Any]: ...


def draw(machine: Learner) -> Figure:
    """Draw for each class the pattern that it answers most strongly, above its weights."""
    maps = gaussian_filter(machine.projection()[:MOST], (0, 0.8, 0.8))
    tiles = []
    for number, weights in enumerate(maps):
        liked = favourite(machine, number, weights.shape) if weights.any() else weights
        signed = 0.5 + weights / (2 * abs(weights).max() or 1)
        tiles.append(np.vstack([plots.LIGHT(liked), plots.SIGNED(signed)]))
    figure = figures.gallery(tiles, machine.classes[:MOST])
    rest = f" The first {MOST} classes." if len(machine.classes) > MOST else ""
    caption = (
        f"Above: random strokes, bred until the machine answers with the class.{rest}\n"
        "Below: light on amber cells speaks for the class, on blue cells against it."
    )
    with plots.style():
        figure.supxlabel(caption, fontsize=9, color=plots.GREY)
    return figure


def favourite(machine: Learner, number: int, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Breed random strokes for the strongest answer of one class, and average the last and best."""
    rng, signs = np.random.default_rng(0), np.where(machine.codes[number], 1, -1)
    signs = signs - np.where(machine.codes, 1, -1).mean(axis=0)  # against the usual class
    down, across = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    bent = -2.25 * across**4 - 1.5 * down**8  # away from the rim, where drawings seldom reach
    for _ in range(ROUNDS):
        noise = gaussian_filter(rng.normal(size=(TRIALS, *shape)), (0, STROKE, STROKE), mode="wrap")
        noise /= noise.std()
        fields = noise + bent
        retinas = fields > np.quantile(fields, 1 - LIT, axis=(1, 2), keepdims=True)
        best = np.argsort(machine.read(retinas).sums @ signs)[-TRIALS // 8 :]
        bent = bent + noise[best].mean(axis=0) / 2
    return np.asarray(retinas[best].mean(axis=0))
