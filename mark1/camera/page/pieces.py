"""The marks of a page, with the dust left out, and dots and bars joined to their strokes."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits
from mark1.camera.dust import is_speck
from mark1.camera.filters import Ink, lowest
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

    def overlap(self, other: "Piece") -> float:
        """Return the share of the narrower piece that lies above or below the other one."""
        shared = min(self.right, other.right) - max(self.left, other.left)
        return max(shared, 0) / min(self.width, other.width)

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
    # A pen that lies on the page is long, and far broader than the strokes.
    long = marks.span > 2.5 * size.height
    real &= ~long | ~marks.overlapping(lowest(ink >= SOLID_INK, int(size.pen) + 1))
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
    near, heights = (
        neighbours([piece.middle for piece in pieces], 10),
        np.array([piece.height for piece in pieces]),
    )
    home = np.arange(len(pieces))  # the piece that each has become a part of
    for n in np.argsort(heights, kind="stable"):
        piece = pieces[n]
        # Writing may be larger or smaller here than elsewhere on the page.
        around = sorted(height for height in heights[near[n]] if height > PART * size.height)
        local = min(around[len(around) // 2], 2 * size.height) if around else PART * size.height
        if piece.height < PART * local:
            fits = [(_misfit(piece, pieces[m], local), m) for m in set(home[near[n]]) - {n}]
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
    distance, level = part.distance(host) / height, (part.middle.imag - host.top) / host.height
    is_dot = max(part.width, part.height) < BAR * height / 2
    if level > 0.75 and max(part.width, part.height) < BAR * height and part.overlap(host) < 1:
        return np.inf  # a point or a comma
    if part.overlap(host) > 0.5 or (is_dot and level < 0):  # the dot of a leaning i lies aside
        return distance / ABOVE
    if part.height < BAR * height and level < 0.3:  # the flag of a 5
        return distance / BESIDE
    if part.height < BAR * height and not is_dot and level < 0.8:  # the arm of an E, or a minus
        return distance / BESIDE * (2 if part.middle.real > host.middle.real else 5)
    return np.inf
