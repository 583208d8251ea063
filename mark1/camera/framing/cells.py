"""Which photocells a blurred image lights."""

from typing import NamedTuple

import cv2
import numpy as np

from mark1.camera.filters import Mask, square
from mark1.camera.framing.lens import PLATE, Focus, Plates, soft_edge
from mark1.camera.framing.moments import TINY, Values
from mark1.hardware.settings import Framing

DIM = 0.1  # of the brightest cell; anything dimmer stays dark
SOLID = 0.99  # of its surround: a cell this bright is in no valley, so solid shapes stay solid
THINNING = 0.7  # of a stroke's brightness: the highest that its edge is put, however broad the pen
CROSSING = 1.15  # of the ink's usual brightness; a crossing is brighter, and would pinch its arms


class Look(NamedTuple):
    """How strokes come out. Lengths are in cells."""

    blur: float  # the standard deviation across a stroke, pen included
    valley: float  # a cell stays dark below this share of the mean of its 3 x 3 patch,
    valley_per_pen: float  # and this much more for each cell of the pen, which opens small loops
    line: float | None = None  # the width that strokes are trimmed to, with smooth edges


_EVEN = Look(0.86, 0.57, 0.16, line=2.35)
_BOLD = Look(1.15, 0.93, 0.03)
LOOKS: dict[Framing, Look] = {
    "fixed": Look(0.55, 0.93, 0.03),  # sharp, since nothing enlarges a small drawing
    "centre": _EVEN,
    "upright": _EVEN,
    "bold": _BOLD,
    "moments": _BOLD,
}


def light(plates: Plates, focus: Focus, look: Look) -> Mask:
    """Return the retinas. A cell is lit if it lies on a ridge of the image, and in no valley."""
    pen = focus.pen.min(axis=0)[:, None, None]
    blur = focus.blur.max(axis=0)[:, None, None]
    # The plates are filtered as one tall picture. Only their borders mix, and those are cut off.
    tall = plates.reshape(-1, PLATE)
    valley = np.minimum(look.valley + look.valley_per_pen * pen, SOLID).astype(np.float32)
    lit = plates > cv2.blur(tall, (3, 3)).reshape(plates.shape) * valley
    lit &= plates > DIM * plates.max(axis=(1, 2), keepdims=True)
    if not look.line:
        return np.asarray(lit[:, 1:-1, 1:-1])
    # Measured against the stroke beside it, a pale stroke is as wide as a dark one.
    squares, totals = (one.sum(axis=(1, 2), keepdims=True) for one in (plates**2, plates))
    brightest = cv2.dilate(tall, square(1)).reshape(plates.shape)
    ridge = np.minimum(brightest, CROSSING * squares / (totals + TINY))
    edge = _across(pen, blur, look.line / 2) / (_across(pen, blur, 0) + TINY)
    lit &= plates > ridge * np.minimum(edge, THINNING).astype(np.float32)
    lit[:, [0, -1]] = lit[:, :, [0, -1]] = False
    return _without_pimples(lit)[:, 1:-1, 1:-1]


def _across(pen: Values, blur: Values, distance: float) -> Values:
    """Return the brightness of a straight stroke at this distance from its middle."""
    return soft_edge(distance + pen / 2, blur) - soft_edge(distance - pen / 2, blur)


def _without_pimples(lit: Mask) -> Mask:
    """Put out one or two cells that stand on a straight edge, as where a curve grazes a row.

    Each plate has a dark border, so rolling all the cells by 1 or by PLATE gives their neighbours.
    """
    kept = lit.copy()
    for along, across in (1, PLATE), (PLATE, 1):
        amid_three = lit & np.roll(lit, along) & np.roll(lit, -along)
        before, after = np.roll(amid_three, along), np.roll(amid_three, -along)
        for side in across, -across:
            on_edge = np.roll(before & after, side) & ~np.roll(lit, -side)
            kept &= ~on_edge | amid_three | before | after
    return kept
