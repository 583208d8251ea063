"""The marks of a page, with the dust left out, and dots and bars joined to their strokes."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits
from mark1.camera.dust import is_speck
from mark1.camera.filters import Ink
from mark1.camera.marks import SOLID_INK, Marks, Size
from mark1.errors import Mark1Error

# Shares of the height of the writing.
PART = 0.7  # a lower mark may be a part of a character
BAR = 0.35  # a lower one is a dot or a bar
ABOVE, BESIDE = 0.5, 0.22  # how far a part may lie from the rest
TALLEST = 1.5  # of a character with its parts
LONGEST = 1.6  # of a bar
GIANT = 4  # a taller mark is not writing


class Piece:
    """Pixels that are all or part of a character."""

    def __init__(self, y: NDArray[np.int64], x: NDArray[np.int64]) -> None:
        self.y, self.x = y, x
        self.top, self.bottom = int(y.min()), int(y.max()) + 1
        self.left, self.right = int(x.min()), int(x.max()) + 1
        self.height, self.width = self.bottom - self.top, self.right - self.left
        self.middle = complex(self.left + self.right, self.top + self.bottom) / 2  # x + iy
        self.sign = ""  # the mark of punctuation that it is, if any

    def __add__(self, other: "Piece") -> "Piece":
        return Piece(np.concatenate([self.y, other.y]), np.concatenate([self.x, other.x]))

    def parted(self, side: NDArray[np.int64]) -> list["Piece"]:
        """Divide the piece, given for each pixel the number of the part that it goes to."""
        return [Piece(self.y[side == n], self.x[side == n]) for n in np.unique(side)]

    def distance(self, other: "Piece") -> float:
        """Return the distance between the nearest pixels, of a hundred or so from each piece."""
        a, b = ((one.x + 1j * one.y)[:: 1 + len(one.x) // 128] for one in (self, other))
        return float(np.abs(a[:, None] - b).min())


def pieces_of(ink: Ink, size: Size) -> list[Piece]:
    """Return the marks that may be writing, with each small one joined to its character."""
    marks = Marks(ink >= SOLID_INK)
    real = ~is_speck(marks, size.pen) & (marks.span >= max(0.05 * size.height, 2))
    real &= marks.area > size.pen / 3 * marks.span  # the scraps of a rule are finer than the pen
    real &= marks.height < GIANT * size.height
    is_tall = marks.height > PART * size.height
    if np.sum(real & is_tall & (marks.contact == 0)) > 1:
        # The writing is clear of the border, so what runs along it is the edge of the page.
        fits = is_tall & (marks.span < 2 * size.height) & (marks.contact < marks.height / 2)
        real &= (marks.contact == 0) | fits
    if real.sum() > limits.PAGE_MARKS:
        raise Mark1Error(f"it has more than {limits.PAGE_MARKS:,} marks, which is the limit")
    pieces = []
    for n in np.flatnonzero(real):
        top, left = marks.top[n], marks.left[n]
        y, x = np.nonzero(marks.numbers[top : marks.bottom[n], left : marks.right[n]] == n + 1)
        pieces.append(Piece(y + top, x + left))
    return _joined(pieces, size)


def neighbours(places: ArrayLike, count: int) -> NDArray[np.intp]:
    """Return for each place, given as x + iy, the numbers of the nearest ones, its own first."""
    points = np.asarray(places, np.complex64)[:, None].view(np.float32)
    found = cv2.BFMatcher().knnMatch(points, points, count)
    return np.array([[match.trainIdx for match in matches] for matches in found])


def _joined(pieces: list[Piece], size: Size) -> list[Piece]:
    """Join each low piece, lowest first, to the neighbour that it fits best, if it fits any."""
    near = neighbours([piece.middle for piece in pieces], 10)
    home = np.arange(len(pieces))  # the piece that each has become a part of
    for n in np.argsort([piece.height for piece in pieces], kind="stable"):
        if (piece := pieces[n]).height < PART * size.height:
            fits = [(_misfit(piece, pieces[m], size.height), m) for m in set(home[near[n]]) - {n}]
            misfit, host = min(fits, default=(np.inf, n))
            if misfit <= 1:
                home[home == n], pieces[host] = host, pieces[host] + piece
    return [piece for n, piece in enumerate(pieces) if home[n] == n]


def _misfit(part: Piece, host: Piece, height: float) -> float:
    """Return at most 1 if the part may belong to the host. The less it is, the likelier that is."""
    height = max(height, host.height)
    tall = max(part.bottom, host.bottom) - min(part.top, host.top)
    if tall > TALLEST * height or part.width > LONGEST * height:
        return np.inf
    shared = min(part.right, host.right) - max(part.left, host.left)
    is_low = part.middle.imag > host.top + 0.75 * host.height
    if is_low and max(part.width, part.height) < BAR * height and shared < part.width:
        return np.inf  # a point or a comma
    if shared > min(part.width, host.width) / 2:  # it lies above or below
        return part.distance(host) / height / ABOVE
    is_flag = part.height < BAR * height and part.middle.imag < host.top + 0.3 * host.height
    return part.distance(host) / height / BESIDE if is_flag else np.inf  # as a 5 has
