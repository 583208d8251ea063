"""Deciding which tone is the ink: dark on light paper, or light on dark.

Each picture casts a *vote*, from 1 for plainly dark ink to -1 for plainly light ink.
"""

from typing import Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Grey, Mask, area, rim, shrunk
from mark1.camera.light import FAINTEST
from mark1.errors import Mark1Error, nearest

# With "mostly", a picture that plainly shows its tone keeps it. With "either", each one decides.
Polarity = Literal["dark", "light", "mostly dark", "mostly light", "either"]

DOUBT = 0.8  # the strongest vote of a picture whose tone is not plain to see
LEANING = 0.5  # a weaker vote by the strokes says nothing
PULL = {None: 0, "either": 0, "mostly dark": 0.9, "mostly light": -0.9}  # added to each vote
MIXED = 0.1  # a data set with this share of each tone is one of both
TINY = 24  # pixels: in a smaller picture, strokes are no thinner than the gaps between them


def checked(ink: Polarity | None) -> Polarity | None:
    """Return what a user gave as the tone of the ink, or refuse it."""
    if ink not in (None, *get_args(Polarity)):
        raise Mark1Error(f"ink cannot be {ink!r}: {nearest(str(ink), ['dark', 'light'])}")
    return ink


def is_dark(greys: Grey, ink: Polarity | None, is_page: bool = False) -> Mask:
    """Say for each picture of a stack whether its ink is the darker tone."""
    if ink not in PULL:
        return np.full(len(greys), ink == "dark")
    return votes(greys, is_page) + PULL[ink] >= 0


def is_unclear(greys: Grey) -> Mask:
    """Say which pictures are in two flat tones, either of which might be the ink.

    A glyph that fills its box is like this: both tones lie on the border, or both cover much of it.
    """
    dark, light, size = greys < 96, greys > 224, greys[0].size
    on_border = np.minimum(rim(dark).mean(axis=1), rim(light).mean(axis=1)) > 0.1
    are_even = np.minimum(area(dark), area(light)) > size / 4
    return np.asarray((area(dark | light) > 0.6 * size) & (on_border | are_even))


def consensus(cast: NDArray[np.float64]) -> Literal["dark", "light"] | None:
    """Return the tone of a data set whose pictures cast these votes, unless it has both."""
    if not cast.sum() or min(np.mean(cast > DOUBT), np.mean(cast < -DOUBT)) >= MIXED:
        return None
    return "dark" if cast.sum() > 0 else "light"


def votes(greys: Grey, is_page: bool = False) -> NDArray[np.float64]:
    """Return the vote of each picture of a stack."""
    low, high = greys.min(axis=(1, 2), keepdims=True), greys.max(axis=(1, 2), keepdims=True)
    light = greys > low // 2 + high // 2
    # Paper lines the border, and usually covers most of the picture.
    cast = 1.5 * rim(light).mean(axis=1) + 0.5 * area(light) / greys[0].size - 1
    is_plain = abs(cast) > DOUBT
    cast = np.where(is_plain, np.sign(cast), cast)
    for n in np.flatnonzero(~is_plain | is_page):
        if min(greys.shape[1:]) > TINY and abs(vote := _by_strokes(greys[n])) > LEANING:
            cast[n] = np.sign(vote) * (1 if abs(vote) > DOUBT else DOUBT)
    return np.where((high - low).ravel() < FAINTEST, 0.0, cast)


def _by_strokes(grey: Grey) -> float:
    """Vote for the tone of the strokes, which are the marks that a median filter wipes out.

    A fine pen is looked for first, and then a broad one, in a smaller copy of the picture.
    """
    for side, parts in (400, 8), (100, 4):
        small = shrunk(grey, side)
        wiped = cv2.medianBlur(small, min(max(small.shape) // parts, 25) * 2 + 1)
        cubes = np.subtract(wiped, small, dtype=np.float32)
        cubes *= np.square(cubes)
        vote = float(cubes.sum() / (np.abs(cubes).sum() + FAINTEST**3 * len(small)))
        if abs(vote) > LEANING:
            break
    return vote
