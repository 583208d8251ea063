"""The stages that take a grey picture to its ink, for a drawing, a card and a page alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.camera import polarity
from mark1.camera.filters import Grey, Ink
from mark1.camera.ink import find_ink
from mark1.camera.light import even_light
from mark1.camera.marks import size_of
from mark1.camera.paper import find_paper, without_desk
from mark1.camera.polarity import Polarity
from mark1.camera.rules import without_boxes, without_rules

TALL = 1 / 6  # of the paper: the height of the writing, where it cannot be measured


class Cleaned(NamedTuple):
    """The writing on a sheet of paper."""

    ink: Ink
    depth: Ink  # how much darker than the paper each pixel is, with the soft edges of the strokes
    to_picture: NDArray[np.float64]  # a 2 x 3 matrix, from these pixels to the picture's
    is_photo: bool


def clean(grey: Grey, tone: Polarity | None, is_page: bool) -> Cleaned:
    """Find the writing in a picture. On a page a broad dark patch is a shadow, and not a shape.

    `depth` is how much darker than the paper each pixel is, and up to `floor` that is mere grain.
    """
    sheet = find_paper(grey, is_page)
    (is_dark,) = polarity.is_dark(sheet.grey[None], tone, is_page)
    depth, floor, is_photo = even_light(sheet.grey, sheet.on_paper, is_dark, is_page)
    depth = without_rules(depth, floor)
    ink = find_ink(depth, floor, is_photo, is_page)
    if is_page:
        # Boxes and short rules can be told from strokes only once the size of the writing is known.
        unboxed = without_boxes(depth, ink)
        size = size_of(ink * (unboxed > 0))
        unruled = without_rules(depth, floor, size.height if size else TALL * min(depth.shape))
        if unboxed is not depth or unruled is not depth:  # each returns `depth` if it finds none
            depth = np.minimum(unboxed, unruled)
            ink = find_ink(depth, floor, is_photo, is_page)
    if sheet.on_paper is not None:
        ink = without_desk(ink, sheet.on_paper)
    return Cleaned(ink, depth, sheet.to_picture, is_photo)
