"""Measuring a drawing: where its ink lies, how its strokes lean, and how wide the pen was."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Tones = NDArray[np.uint8]  # (N, H, W) ink, from 0 to 15
Values = NDArray[np.float64]  # one for each picture

PIXEL = 1 / 12  # the variance of a pixel itself, which is a square
TINY = 1e-9  # keeps a blank picture from dividing by zero


class Moments(NamedTuple):
    """In pixels. `xx` to `yyy` are the ink's moments about its centre of mass, `x` and `y`."""

    x: Values
    y: Values
    xx: Values
    xy: Values
    yy: Values
    xxx: Values
    xxy: Values
    xyy: Values
    yyy: Values
    pen: Values
    stroke_slant: Values  # how far the steep strokes go right for each pixel down
    squareness: Values  # 1 if all strokes are upright or level, 0.64 for a ring, 0 for an X


def in_tones(ink: NDArray[np.uint8]) -> Tones:
    """Return the nearest of 16 tones, for ink from 0 to 255."""
    eighths = ink // np.uint8(8)
    return np.asarray((eighths + (eighths < 31).view(np.uint8)) // np.uint8(2))


def measure(tones: Tones) -> Moments:
    """Return the moments of each picture of a stack."""
    cards, height, width = tones.shape
    sheets = np.zeros((cards, height + 2, width + 1), np.float32)  # paper all round each drawing
    sheets[:, 1:-1, 1:] = tones
    # Powers are taken about the middle of the sheet, where they are smallest.
    across = np.vander(np.arange(-1, width) - width // 2, 4, increasing=True).astype(np.float32)
    down = np.vander(np.arange(-1, height + 1) - height // 2, 4, increasing=True).astype(float)
    # A product for each card: one large one would start BLAS's threads, which fight with ours.
    sums = down.T @ (sheets @ across)
    mass = sums[:, 0, 0] + TINY
    (_, x, x2, x3), (y, xy, x2y, _), (y2, xy2, _, _), (y3, *_) = sums.transpose(1, 2, 0) / mass
    outline, stroke_slant, squareness = _edges(sheets)
    return Moments(
        x=x + width // 2,
        y=y + height // 2,
        xx=x2 - x * x + PIXEL,
        xy=xy - x * y,
        yy=y2 - y * y + PIXEL,
        xxx=x3 - x * (3 * x2 - 2 * x * x),
        xxy=x2y - y * x2 - 2 * x * (xy - x * y),
        xyy=xy2 - x * y2 - 2 * y * (xy - x * y),
        yyy=y3 - y * (3 * y2 - 2 * y * y),
        pen=2 * mass / outline,  # a stroke has two sides
        stroke_slant=stroke_slant,
        squareness=squareness,
    )


def _edges(sheets: NDArray[np.float32]) -> tuple[Values, Values, Values]:
    """Return the length of the ink's outline, and its slant and squareness."""
    width, flat = sheets.shape[2], sheets.reshape(len(sheets), -1)
    # The change in tone along the two diagonals of each four pixels.
    right = flat[:, width + 1 :] - flat[:, : -width - 1]
    left = flat[:, width:-1] - flat[:, 1:-width]
    rights, lefts, both = (
        np.vecdot(*pair).astype(float) for pair in ((right, right), (left, left), (right, left))
    )
    squareness = (
        2 * np.vecdot(np.abs(right, out=right), np.abs(left, out=left)) / (rights + lefts + TINY)
    )
    # An upright or level edge shows on both diagonals, and so would count for too much.
    ones = np.ones(right.shape[1], np.float32)  # a product with these is the quickest sum
    outline = (np.vecdot(right, ones) + np.vecdot(left, ones)) / np.sqrt(2 + 2 * squareness)
    return outline + TINY, (lefts - rights) / (rights + lefts - 2 * both + TINY), squareness
