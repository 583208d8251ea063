"""Splitting a page of separated writing into its lines and characters.

The page is turned until its lines lie level. Its marks are joined into pieces (pieces.py), and
points, commas and minus signs are picked out (punctuation.py). The pieces are then put into
lines (lines.py), and each line is divided into characters (characters.py).
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Grey
from mark1.camera.marks import SOLID_INK, Marks, size_of
from mark1.camera.page.characters import Judge, card, characters_of
from mark1.camera.page.lines import lines_of, slope_of, spaces_of
from mark1.camera.page.pieces import Piece, pieces_of
from mark1.camera.page.punctuation import mark_signs
from mark1.camera.pipeline import Cleaned
from mark1.errors import within

__all__ = ["Character", "Judge", "Writing", "may_be_several", "split"]

ASKEW = 4  # degrees: a page whose lines slope more than this is turned


class Character(NamedTuple):
    """One character of a page."""

    box: tuple[int, int, int, int]  # left, top, right and bottom, in the pixels of the picture
    picture: Grey  # the character alone, upright and dark on white
    after_space: bool
    sign: str  # ".", "," or "-" if its size and place show it to be one, and otherwise ""
    width: int  # this and the height are measured along and across its line
    height: int


class Writing(NamedTuple):
    """A cleaned page, with the shape and the name of the picture that it came from."""

    page: Cleaned
    shape: tuple[int, int]
    name: str


def split(
    writing: Writing, judge: Judge | None, sheet: bool = False, turns: int = 0
) -> list[list[Character]]:
    """Return the lines from top to bottom, each with its characters from left to right.

    A `judge` helps where characters touch. On a `sheet`, each line holds examples of one
    character, spaced about evenly. The page is first given so many quarter `turns` to the left,
    but boxes are always in the pixels of the picture as it was given.
    """
    page, shape = _turned(writing.page, 90 * turns), writing.shape
    if (size := size_of(page.ink)) and abs(slope := slope_of(page.ink, size)) > ASKEW:
        page = _turned(page, slope)
    with within(writing.name):
        if not size or not (pieces := pieces_of(page.ink, size)):
            return []
    if not sheet:
        mark_signs(pieces, size)
    if not (lines := lines_of(pieces, size)):
        return []
    unsigned = [[piece for piece in line if not piece.sign] for line in lines]
    found = characters_of(unsigned, size, page.depth, judge, sheet)
    for line, characters in zip(lines, found, strict=True):
        characters += [(piece, card(piece, page.depth)) for piece in line if piece.sign]
        characters.sort(key=lambda character: character[0].middle.real)
    spaces = iter(spaces_of([[piece for piece, _ in line] for line in found]))
    return [
        [
            Character(_box(p, page.to_picture, shape), own, next(spaces), p.sign, p.width, p.height)
            for p, own in line
        ]
        for line in found
    ]


def _turned(page: Cleaned, degrees: float) -> Cleaned:
    """Turn a page to the left, on a ground that is large enough to hold it."""
    if not degrees:
        return page
    height, width = page.ink.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    room = np.rint(abs(matrix[:, :2]) @ (width, height)).astype(int)
    matrix[:, 2] += (room - (width, height)) / 2
    ink, depth = (cv2.warpAffine(one, matrix, room.tolist()) for one in (page.ink, page.depth))
    back = np.vstack([cv2.invertAffineTransform(matrix), (0, 0, 1)])
    return page._replace(ink=ink, depth=depth, to_picture=page.to_picture @ back)


def _box(
    piece: Piece, to_picture: NDArray[np.float64], shape: tuple[int, int]
) -> tuple[int, int, int, int]:
    """Return the bounds of a piece in the picture that the page was cut from."""
    places = np.rint(to_picture @ (piece.x, piece.y, np.ones_like(piece.x))).T
    left, top, width, height = cv2.boundingRect(
        places.clip(0, np.subtract(shape[::-1], 1)).astype(np.int32)
    )
    return left, top, left + width, top + height


def may_be_several(found: Cleaned) -> bool:
    """Say whether a picture has marks of like height, or a long one, and so may be a word."""
    marks = Marks(found.ink >= SOLID_INK)
    if not marks.count:  # a photo of small writing has nothing that passes for a drawing
        return found.is_photo
    heights = np.sort(marks.height)[-3:]
    # An underlined word is one long mark, but some row of it crosses many strokes.
    strokes = np.count_nonzero(np.diff(marks.numbers > 0), axis=1).max() // 2
    is_underlined = strokes > 4 and marks.width.max() > 3 * heights[-1]
    return bool(is_underlined or np.any(heights[:-1] > 0.3 * heights[1:]))
