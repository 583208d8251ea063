"""Putting the pieces of a page into lines, which may slope and wander."""

import numpy as np

from mark1 import limits
from mark1.camera.filters import Ink
from mark1.camera.marks import SHORTEST, SOLID_INK, Marks, Size
from mark1.camera.page.pieces import BAR, PART, Piece, neighbours

STEEPEST = 30  # degrees

# Shares of the height of the writing.
WANDER = 0.6  # how far a character's middle may lie from the line so far
STRAY = 0.9  # two lines that come this close, and never lie one above the other, are one
DOUBLE = 1.6  # a taller piece may be two characters of different lines
SPACE = 0.55  # a gap that is this much more than the usual, and twice the usual, is a space

PULL = 0.4  # how far each character draws its line towards itself


def slope_of(ink: Ink, size: Size) -> float:
    """Return the angle in degrees at which most marks have their neighbours in line."""
    marks = Marks(ink >= SOLID_INK)
    middles = (marks.left + marks.right + 1j * (marks.top + marks.bottom)) / 2
    middles = middles[marks.height > PART * size.height][: limits.PAGE_MARKS]
    if len(middles) < 4:
        return 0.0
    steps = (middles[neighbours(middles, 16)[:, 1:]] - middles[:, None])[:: 1 + len(middles) // 300]
    angles = np.radians(np.arange(-STEEPEST, STEEPEST + 0.1, 0.5))
    turned = steps.ravel() * np.exp(-1j * angles)[:, None]
    in_line = np.exp(-np.square(turned.imag / (0.35 * size.height))) / (size.height + abs(turned))
    return float(np.degrees(angles[(in_line.sum(axis=1) * np.cos(angles) ** 2).argmax()]))


def lines_of(pieces: list[Piece], size: Size) -> list[list[Piece]]:
    """Return the lines from top to bottom, each from left to right. Stray dots are left out."""
    least = max(BAR * size.height, SHORTEST)
    pieces = _untangled([p for p in pieces if p.sign or max(p.height, p.width) >= least], size)
    lines: list[list[Piece]] = []
    levels, heights = np.zeros((2, len(pieces)))
    for piece in _in_order(pieces):
        level, height = piece.middle.imag, max(piece.height, PART * size.height)
        off = abs(levels[: len(lines)] - level) / np.maximum(heights[: len(lines)], height)
        if lines and off[n := off.argmin()] < WANDER:
            lines[n].append(piece)
            levels[n] += PULL * (level - levels[n])
            heights[n] += PULL * (height - heights[n])
        else:
            levels[len(lines)], heights[len(lines)] = level, height
            lines.append([piece])

    lines.sort(key=lambda line: np.median([piece.middle.imag for piece in line]))
    mended = lines[:1]
    for line in lines[1:]:
        apart = np.subtract.outer(*([piece.middle for piece in one] for one in (line, mended[-1])))
        height = np.median([max(piece.height, PART * size.height) for piece in line + mended[-1]])
        nearest = apart.flat[abs(apart).argmin()]
        stacked = (abs(apart.real) < 0.4 * height).any(axis=int(len(line) <= len(mended[-1])))
        if abs(nearest.imag) < STRAY * height and stacked.mean() < 0.3:
            mended[-1] = _in_order(line + mended[-1])
        else:
            mended.append(line)
    return [line for line in mended if not all(piece.sign for piece in line)]


def spaces_of(lines: list[list[Piece]]) -> list[bool]:
    """Say whether a space comes before each character: a gap much wider than the usual one."""
    gaps = []
    for line in lines:
        height = np.percentile([piece.height for piece in line], 70)
        # A narrow character is given the room of a wider one.
        half = np.maximum([piece.width / height for piece in line], 0.5) / 2
        gaps.append(np.diff([piece.middle.real / height for piece in line]) - half[1:] - half[:-1])
    everywhere, spaces = np.concatenate(gaps), []
    for own in gaps:
        known = own if len(own) > 4 else everywhere
        usual = np.percentile(known, 40) if len(known) > 1 else SPACE
        spaces += [False, *(own > usual + max(SPACE, usual)).tolist()]
    return spaces


def _in_order(pieces: list[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: piece.middle.real)


def _untangled(pieces: list[Piece], size: Size) -> list[Piece]:
    """Cut characters that touch the line below apart, at the row where they are thinnest."""
    middles = np.array([piece.middle for piece in pieces if piece.height < DOUBLE * size.height])
    result = []
    for piece in pieces:
        cuts = []
        if piece.height >= DOUBLE * size.height:
            beside = abs(middles.real - piece.middle.real) < piece.width / 2 + 3 * size.height
            levels = np.sort(middles[beside].imag)
            levels = levels[(levels > piece.top) & (levels < piece.bottom)]
            thickness = np.bincount(piece.y)
            for n in np.flatnonzero(np.diff(levels) > WANDER * size.height):
                start, stop = np.linspace(levels[n], levels[n + 1], 5)[[1, 3]].astype(int)
                cuts.append(start + thickness[start : stop + 1].argmin())
        result += piece.parted(np.searchsorted(cuts, piece.y)) if cuts else [piece]
    return result
