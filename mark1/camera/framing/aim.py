"""Where the camera points, how far it zooms, and how much slant it takes out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mark1.camera.framing.moments import Moments, Values
from mark1.hardware.settings import SIDE, Framing

# In cells. Spreads are standard deviations.
SPREAD = 4.9  # of the ink along its longer axis
LEAN = 1.3  # the furthest that the aim leaves the centre of mass
DOT = 0.8  # a solid spot with less spread than this, as it lies, is not enlarged
SPECK = 0.25  # or only to this spread, so that it lights a cell
SOLID = 0.7  # in pens: the spread below which ink is a spot

STEEPEST = 1.5  # the most slant that is taken out
DASH = 0.02  # a dash has no slant to speak of, so this much of the width is counted as height
SQUARE = (0.75, 0.81)  # the squareness at which the strokes begin to count, and count in full
STROKE_GAIN = 2  # curves and stroke ends water down the measured slant of strokes
WOBBLE = 0.08  # a lone line's spread across, as a share of that along it
# How much of the way to a square a drawing goes, and the share of the pen in a lone line's spread.
EVENING: dict[Framing, tuple[float, float]] = {"upright": (0.875, 0.27), "moments": (0.8, 0.4)}


class Aim(NamedTuple):
    """The point at the middle of the retina, the slant taken out, and the cells to a pixel."""

    x: Values
    y: Values
    slant: Values
    zoom_x: Values
    zoom_y: Values


def square_on(height: Values, width: Values, span: ArrayLike) -> Aim:
    """Aim at the middle of each picture, with `span` pixels across the retina."""
    zoom = np.divide(SIDE, span)
    return Aim((width - 1) / 2, (height - 1) / 2, 0 * zoom, zoom, zoom)


def at(ink: Moments, whole: Aim, framing: Framing) -> Aim:
    """Aim at the ink. `whole` is the aim that shows all of the picture."""
    slant = _slant(ink, framing)
    wide, tall = np.sqrt(ink.xx - 2 * slant * ink.xy + slant**2 * ink.yy), np.sqrt(ink.yy)
    long, short = np.maximum(wide, tall), np.minimum(wide, tall)
    # Go most of the way to a square, unless the short side is only a line's width and wobble.
    evening, in_pens = EVENING.get(framing, (0, 0))
    line = WOBBLE * long + in_pens * ink.pen
    stretch = np.maximum(1, (long / short) ** evening / (1 + (line / short) ** 4))
    zoom_x = SPREAD / long * np.where(wide < tall, stretch, 1)
    zoom_y = SPREAD / long * np.where(wide < tall, 1, stretch)

    # Move towards the ink's long tail, so that the stem of a T stays in view.
    skew_x = ink.xxx - slant * (3 * ink.xxy - slant * (3 * ink.xyy - slant * ink.yyy))
    across = LEAN * (skew_x * (zoom_x / SPREAD) ** 3).clip(-1, 1) / zoom_x
    down = LEAN * (ink.yyy * (zoom_y / SPREAD) ** 3).clip(-1, 1) / zoom_y
    zoomed = ink.x + across + slant * down, ink.y + down, slant, zoom_x, zoom_y

    spread = np.sqrt(np.maximum(ink.xx, ink.yy))
    dot = (spread < SOLID * ink.pen) & (spread * whole.zoom_x < DOT)
    zoom = np.maximum(whole.zoom_x, SPECK / spread)
    return Aim(*np.where(dot, (ink.x, ink.y, whole.slant, zoom, zoom), zoomed))


def _slant(ink: Moments, framing: Framing) -> Values:
    """Return the slant of the ink, but in a square-built figure no more than its strokes'.

    The ink of an upright F or L lies along a diagonal, though none of its strokes leans.
    """
    if framing in ("centre", "bold"):
        return np.zeros_like(ink.x)
    overall = (ink.xy / (ink.yy + DASH * ink.xx)).clip(-STEEPEST, STEEPEST)
    if framing == "moments":
        return overall
    strokes = STROKE_GAIN * ink.stroke_slant
    agreed = overall.clip(np.minimum(strokes, 0), np.maximum(strokes, 0))
    return np.asarray(overall + (agreed - overall) * np.interp(ink.squareness, SQUARE, (0, 1)))
