"""The lens, which throws a blurred image of the drawing on a plate just larger than the retina."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mark1.camera.framing.aim import STEEPEST, Aim
from mark1.camera.framing.moments import PIXEL, Tones, Values
from mark1.hardware.settings import SIDE

Plates = NDArray[np.float32]  # (N, PLATE, PLATE)

PLATE = SIDE + 2  # the border gives the outermost cells a surround
REACH = 14  # cells from the middle, beyond which no ink can light the plate
STEPS = 16  # places and blurs are rounded to this part of a cell or a pixel
BLURRIEST = 20  # in such steps
FULL = 256  # the weights of all the pixels in a line add up to this
SHARPEST = 0.5  # the least share of the blur's variance that is the lens's, however broad the pen


class Focus(NamedTuple):
    """In cells, across and then down: the pen's width, and the blur that the lens adds to it."""

    pen: Values
    blur: Values


def focus(pen: Values, aim: Aim, blur: float) -> Focus:
    """Choose the lens's blur. A broad pen brings blur of its own, so the lens then adds less."""
    pens = pen * np.array([aim.zoom_x * np.sqrt(1 + aim.slant**2), aim.zoom_y])
    return Focus(pens, np.sqrt(np.maximum(blur**2 - PIXEL * pens**2, SHARPEST * blur**2)))


def expose(tones: Tones, aim: Aim, focus: Focus) -> Plates:
    """Return the blurred image of each drawing, as the aim places it."""
    sheets, middle = _unslanted(tones, aim) if aim.slant.any() else (tones * STEPS, aim.x)
    across = _weights(sheets.shape[2], middle, aim.zoom_x, focus.blur[0])
    down = _weights(sheets.shape[1], aim.y, aim.zoom_y, focus.blur[1])
    return np.asarray(down.mT @ (sheets.astype(np.float32) @ across))


def soft_edge(distance: Values, blur: Values) -> Values:
    """Return the light near a blurred edge, from 0 to 1. `blur` is its standard deviation."""
    t = (distance / (3 * blur)).clip(-1, 1)
    square = t * t
    return np.asarray(t * (35 - square * (35 - square * (21 - 5 * square))) / 32 + 0.5)


def _unslanted(tones: Tones, aim: Aim) -> tuple[Tones, Values]:
    """Slide each row sideways to take out the slant. Return the part in view, and its middle."""
    cards, height, width = tones.shape
    half = int(min(REACH / aim.zoom_x.min(), width + STEEPEST * height)) + 2
    starts = (np.floor(aim.x) - half)[:, None] + aim.slant[:, None] * (
        np.arange(height) - aim.y[:, None]
    )
    view = 2 * half + 2
    pixel, part = np.divmod(np.rint(starts * STEPS).astype(np.int32), STEPS)
    # Rows lie end to end with paper between them, so that any window on a row is a slice.
    pitch = view + width
    rows = np.zeros((cards * height + 1, pitch), np.uint8)
    rows[:-1, view:] = tones.reshape(-1, width)
    places = pixel.clip(-view, width).ravel() + np.arange(view, cards * height * pitch, pitch)
    windows = sliding_window_view(rows.ravel(), view)[places].ravel()
    share = part.astype(np.uint8).repeat(view)
    slid = windows * (STEPS - share)
    slid[:-1] += windows[1:] * share[:-1]
    return slid.reshape(cards, height, view)[..., :-1], half + aim.x % 1


def _weights(pixels: int, middle: Values, zoom: Values, blur: Values) -> NDArray[np.float32]:
    """Return (N, pixels, PLATE): the light that each pixel of a line sends to each cell."""
    edges = (np.arange(pixels + 1)[:, None] - 0.5 - middle) * (zoom * STEPS)
    places = np.rint(edges).clip(-REACH * STEPS, REACH * STEPS) + REACH * STEPS
    places += (np.rint(blur * STEPS) - 1) * (2 * REACH * STEPS + 1)
    beyond = _soft_edges().take(places.astype(np.intp), axis=0)
    return np.asarray(beyond[1:] - beyond[:-1]).swapaxes(0, 1)


@cache
def _soft_edges() -> NDArray[np.float32]:
    """Return how much of an edge each cell sees, with a row for each blur and place of the edge."""
    blurs = np.arange(1, BLURRIEST + 1)[:, None, None] / STEPS
    places = np.arange(-REACH * STEPS, REACH * STEPS + 1)[:, None] / STEPS
    seen = soft_edge(places - (np.arange(PLATE) - (PLATE - 1) / 2), blurs)
    return np.rint(FULL * seen).astype(np.float32).reshape(-1, PLATE)
