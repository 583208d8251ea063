"""Finding the ink: strokes are told from grain and smudges, and brought to full strength."""

import cv2
import numpy as np

from mark1.camera.filters import Ink, highest, pen_width, quantile, shrunk
from mark1.camera.light import THUMBNAIL
from mark1.camera.marks import Marks

FAINT = 40  # of 255: weaker ink counts as paper
BLACK_PEN = 170  # pencil beside a deeper pen than this is still ink

# Shares of the pen's depth.
PALEST = 0.15  # what is paler is paper
PALE = 0.5  # a stroke this pale is brought to full strength, and counts though it stands alone

# Shares of the deepest pixel nearby, at which a stroke begins and at which it is full.
EDGE, CORE = 0.4, 0.7
SOFT_EDGE = 0.15  # a thumbnail has its shapes in the greys


def find_ink(depth: Ink, floor: int, is_photo: bool, is_page: bool) -> Ink:
    """Return the ink of a picture, given the depth of each pixel and the depth of the grain."""
    if not (pen := _pen_depth(depth, floor, 30 if is_page else 1)):
        return np.zeros_like(depth)
    reach = max(2, round(0.6 * pen_width(depth > pen // 2)))
    usual = min(pen, BLACK_PEN)
    ramp = (SOFT_EDGE if max(depth.shape) <= THUMBNAIL else EDGE), CORE
    if not is_photo and max(depth.shape) <= 2 * THUMBNAIL:  # these greys were drawn, not blurred
        ramp = 0, 1
    # Each stroke is measured against its own deepest line, so that pale ones count as much.
    deepest = highest(depth, reach).clip(max(1, int(PALE * usual)), pen)
    strengths = np.interp(np.arange(256) / 255, ramp, (0, 255)).astype(np.uint8)
    ink = cv2.LUT(cv2.divide(depth, deepest, scale=255), strengths)
    ink *= (depth > max(floor, PALEST * usual)) & (ink >= FAINT)
    # Pale marks count only next to plain ones: others are creases, or show through the paper.
    groups = Marks(highest(ink > 0, reach))
    plain = depth >= max(PALE * usual, min(2 * floor, pen))
    return ink * groups.pixels(groups.overlapping(plain))


def _pen_depth(depth: Ink, floor: int, count: int) -> int:
    """Return the depth of the `count` most prominent marks, or 0 if the paper is blank.

    They are picked at the threshold where their size times that threshold is greatest, since
    dust is small and smudges are shallow.
    """
    rough = shrunk(highest(depth, max(depth.shape) // 800), 400)
    best, pen = 0.0, 0
    for level in np.geomspace(floor, max(floor, CORE * rough.max()), 5):
        marks = Marks(rough >= level)
        least = np.sort(marks.prominence)[-count:].min(initial=np.inf)
        chosen = (marks.prominence >= least) & (marks.span > 4)
        if (size := marks.prominence[chosen].sum()) * level > best:
            best = size * level
            is_plain = size * min(level / floor, 6) >= 0.12 * min(rough.shape)
            pen = (
                quantile(rough[marks.pixels(chosen)], 0.75 if count > 1 else 0.95)
                if is_plain
                else 0
            )
    return pen
