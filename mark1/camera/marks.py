"""The connected patches of ink in a picture, and the size of the writing that they make up."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Ink, Mask, pen_width, rim

Numbers = NDArray[np.int64]

SOLID_INK = 80  # of 255: fainter ink does not join two marks
SHORTEST = 6  # pixels: no character can be read in fewer


class Marks:
    """The patches that are set in a mask. Each measure is an array with an entry for each mark."""

    def __init__(self, mask: Mask) -> None:
        # In `numbers`, the paper is 0 and the marks count from 1.
        _, self.numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        self.left, self.top, self.width, self.height, self.area = stats[1:].T.astype(np.int64)
        self.right, self.bottom = self.left + self.width, self.top + self.height
        self.span = np.maximum(self.height, self.width)
        self.count = len(self.area)

    @cached_property
    def contact(self) -> Numbers:
        """The number of pixels that each mark has on the picture's border."""
        return np.bincount(rim(self.numbers), minlength=self.count + 1)[1:]

    @cached_property
    def prominence(self) -> NDArray[np.float64]:
        """How likely each is to be what was aimed at: large, central and clear of the border."""
        middle = np.array([self.top + self.bottom, self.left + self.right]).T / self.numbers.shape
        off_centre = np.abs(middle - 1).max(axis=1, initial=0)
        return np.asarray(self.span * (1 - 0.95 * off_centre**2) * np.where(self.contact, 0.3, 1))

    def pixels(self, chosen: Mask) -> Mask:
        """Return a mask of the pixels of the chosen marks."""
        return np.append(False, chosen).take(np.asarray(self.numbers, np.int32))

    def area_in(self, mask: Mask) -> Numbers:
        """Count the pixels that each mark has in the mask."""
        return np.bincount(self.numbers[mask], minlength=self.count + 1)[1:]

    def overlapping(self, mask: Mask) -> Mask:
        """Say which marks have at least one pixel in the mask."""
        return self.area_in(mask) > 0


class Size(NamedTuple):
    """The usual height of the writing and the width of its strokes, in pixels."""

    height: float
    pen: float


def size_of(ink: Ink) -> Size | None:
    """Measure the marks that are shaped like characters, if there are any."""
    marks = Marks(ink >= SOLID_INK)
    height, width = marks.height, marks.width
    shaped = (height >= SHORTEST) & (width < 4 * height)
    if not shaped.any():
        return None
    # Marks vote with the square of their height. Whatever the border cuts short counts for little.
    votes = shaped * height**2 * np.where(marks.contact, 0.05, 1)
    # One great mark must not outvote a row of small ones.
    votes = np.minimum(votes, 3 * np.sort(votes[shaped])[-3:][0] + votes.max() / 400)
    usual = np.quantile(height, 0.5, weights=votes, method="inverted_cdf")
    alike = shaped & (height > usual / 1.5) & (height < usual * 1.5)
    return Size(float(usual), pen_width(marks.pixels(alike)))
