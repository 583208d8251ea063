"""Decide whether flat rows are pictures or features, for the commands and the estimator alike."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

PIXEL_HEAD = re.compile(r"(?i)pix|^\s*px|^\s*\d+x\d+$")  # as in pixel7, px_7 and 1x7
SMOOTH = 0.92  # the most that neighbouring pixels differ, as a share of those half a line apart
TYPED = 12  # pixels a side: the largest picture that someone would type as ones and noughts
ENOUGH = 30  # rows, to tell how each column varies


def side_of(pixels: int) -> int:
    """Return the side of a square picture of so many pixels, or 0 if there is none."""
    side = math.isqrt(pixels)
    return side if side > 1 and side * side == pixels else 0


def are_pictures(rows: NDArray[Any], heads: Sequence[str] = ()) -> bool:
    """Say whether each row is a square picture, and not a list of measurements.

    `heads` are the names of the columns, if they have any.
    """
    if not (side := side_of(rows.shape[1])):
        return False
    if len(heads) and all(map(PIXEL_HEAD.search, heads)):
        return True
    sample = rows[:: 1 + len(rows) // 500].astype(float)
    # Columns with a name each, such as "width" and "height", have to prove that they are pixels.
    if len({re.sub(r"\d", "", head) for head in heads}) <= 1:
        grey = sample.min() >= 0 and sample.max() == 255 and not (sample % 1).any()
        typed = 2 < side <= TYPED and len(rows) < 4 * ENOUGH and _ones_and_noughts(sample)
        if grey or typed:
            return True
    if side < 4 or not _is_smooth(sample, side):
        return False
    # Measurements in very different units can seem smooth, until the units are taken out.
    spread = np.maximum(sample.std(axis=0), 1e-30)
    return len(rows) < ENOUGH or _is_smooth((sample - sample.mean(axis=0)) / spread, side)


def ones_are_ink(pictures: Any) -> bool:
    """Say whether an array holds ones and noughts, and is too small to have a margin of paper."""
    small = isinstance(pictures, np.ndarray) and max(pictures.shape[1:]) <= TYPED
    return small and _ones_and_noughts(pictures)


def _ones_and_noughts(values: NDArray[Any]) -> bool:
    """Say whether there are only ones and noughts. Textbooks often write the noughts as -1."""
    return bool(np.isin(values, (-1, 0, 1)).all())


def _is_smooth(rows: NDArray[Any], side: int) -> bool:
    """Say whether pixels are more like those beside and below them than those further along."""
    beside, below, apart = (np.abs(rows[:, n:] - rows[:, :-n]).mean() for n in (1, side, side // 2))
    return bool(max(beside, below) <= SMOOTH * apart)
