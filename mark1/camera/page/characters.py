"""Deciding where one character ends and the next begins.

Pieces that lie close may be one character, and a wide piece may be two. Each way of dividing a
line gets points for its gaps and sizes, and from a judge who reads the parts. The best one wins.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Grey, Ink, highest, quantile
from mark1.camera.loading import exposed
from mark1.camera.marks import Size
from mark1.camera.page.pieces import Piece

# Says how much each of some pictures looks like one whole character: above 0, up to 1.
Judge = Callable[[Grey], NDArray[np.float64]]

CARD, FILL = 64, 0.8  # the side of a character's picture, and the share of it that the ink spans
HAZE = 0.08  # of the depth of its strokes: what is fainter is left off the picture

# Shares of the height of a line.
GAP = 0.3  # between characters, until the page shows otherwise
WIDTH = 0.75  # of a character, likewise
BROADEST = 0.9  # if the pieces are usually wider than this, characters have run together
CONDENSED = 0.8  # a narrower hand is stretched to this
NARROWEST = 0.22  # no cut is made nearer than this to the side of a piece
LOW = 0.7  # a lower character loses points
LONG = 4  # so does one whose strokes are longer than this in all

# Shares of the usual width.
WIDE = 1.2  # a wider piece may be two characters
ROOMY = 1.5  # a wider character loses points
WIDEST = 2.6  # of a character in several fragments

SHEET_GAP = 1.6  # times its wider gaps: what a row of a sheet takes as usual
MOST = 8  # fragments in a character
SLANTS = 0, 0.25, 0.5  # at which a cut may lean

# Points. The judge adds the logarithm of its verdict, so halving that costs about 0.7.
PER_GAP, PER_WIDTH, PER_LENGTH, PER_HEIGHT = 4, 2.5, 1, 8
SURE = 5  # a gap with this many is not questioned
CUT = -0.6  # for cutting through ink
UNJUDGED = -1  # for each character, where there is no judge


class _Choice(NamedTuple):
    """A run of a line's fragments, taken as one character."""

    start: int
    stop: int
    piece: Piece
    points: float


class _Usual(NamedTuple):
    """What is usual in one line. Lengths are in pixels."""

    height: float
    width: float
    gap: float
    pen: float


def characters_of(
    lines: list[list[Piece]], size: Size, depth: Ink, judge: Judge | None, sheet: bool
) -> list[list[tuple[Piece, Grey]]]:
    """Return the characters of each line, each with its picture. Without a judge, none is cut."""
    heights = [float(np.percentile([piece.height for piece in line], 70)) for line in lines]
    heights = np.maximum(heights, size.height / 2).tolist()
    gaps = [np.array([a.distance(b) for a, b in pairwise(line)]) for line in lines]
    usual_gap = np.median([GAP, GAP, *np.concatenate([*map(np.divide, gaps, heights)])])
    widths = (p.width / h for h, line in zip(heights, lines, strict=True) for p in line)
    usual_width = min(np.median([WIDTH, WIDTH, *(w for w in widths if w > GAP)]), BROADEST)
    stretch = 1 if sheet else max(1, CONDENSED / usual_width)

    found = []
    for line, own, height in zip(lines, gaps, heights, strict=True):
        usual = _Usual(height, usual_width * height, usual_gap * height, size.pen)
        if sheet and len(own) > 2:  # every example may have a gap within it
            usual = usual._replace(gap=SHEET_GAP * np.percentile(own, 75), width=height)
        choices = _choices(line, own, usual, cutting=judge is not None)
        cards = np.array([card(choice.piece, depth, stretch) for choice in choices])
        is_open = len(choices) > choices[-1].stop  # there is more than one way to divide it
        verdicts = np.log(judge(cards)) if judge and is_open else UNJUDGED
        points = np.array([choice.points for choice in choices]) + verdicts
        found.append([(choices[n].piece, cards[n]) for n in _best(choices, points)])
    return found


def _choices(
    line: list[Piece], gaps: NDArray[np.float64], usual: _Usual, cutting: bool
) -> list[_Choice]:
    """List every run of fragments that might be a character, in order of where it starts."""
    fragments: list[Piece] = []
    breaks = []  # the points for starting a character at each fragment
    for piece, gap in zip(line, [0, *gaps], strict=True):
        parts = _cut(piece, usual) if cutting else [piece]
        fragments += parts
        breaks += [PER_GAP * gap / usual.gap, *[CUT] * (len(parts) - 1)]
    choices = []
    for start in range(len(fragments)):
        for stop, piece in enumerate(accumulate(fragments[start : start + MOST]), start + 1):
            width = piece.width / usual.width / max(1, piece.height / usual.height)
            if stop > start + 1 and width > WIDEST:
                break
            points = breaks[start] - PER_WIDTH * max(width - ROOMY, 0)
            points -= PER_HEIGHT * max(LOW - piece.height / usual.height, 0)
            points -= PER_LENGTH * max(len(piece.x) / usual.pen / usual.height - LONG, 0)
            choices.append(_Choice(start, stop, piece, points))
            if stop < len(breaks) and breaks[stop] >= SURE:
                break
    return choices


def _cut(piece: Piece, usual: _Usual) -> list[Piece]:
    """Cut a wide piece where it is thinnest, at the slant that its strokes have."""
    if piece.width < WIDE * usual.width or piece.height < usual.height / 2:
        return [piece]
    sheared = [(piece.x + slant * piece.y).astype(int) for slant in SLANTS]
    columns = max(sheared, key=lambda places: np.square(np.bincount(places)).sum())
    columns -= columns.min()
    ink, edge = np.bincount(columns), int(NARROWEST * usual.height) + 1
    around = np.convolve(ink, np.hanning(2 * edge + 1) / edge)[edge:-edge]
    cuts: list[int] = []
    for column in np.argsort((ink + 0.3 * around)[edge:-edge], kind="stable") + edge:
        if all(abs(column - cut) > 0.7 * edge for cut in cuts):
            cuts.append(column)
    return piece.parted(np.searchsorted(sorted(cuts), columns))


def _best(choices: list[_Choice], points: NDArray[np.float64]) -> list[int]:
    """Return the numbers of the choices that cover the line once with the most points."""
    total, last = {0: 0.0}, {}
    for n, (start, stop, _, _) in enumerate(choices):
        if total[start] + points[n] > total.get(stop, -np.inf):
            total[stop], last[stop] = total[start] + points[n], n
    best = [last[choices[-1].stop]]
    while start := choices[best[-1]].start:
        best.append(last[start])
    return best[::-1]


def card(piece: Piece, depth: Ink, stretch: float = 1) -> Grey:
    """Draw a piece by itself, dark on white, with the soft edges of its strokes."""
    top, left = max(piece.top - 1, 0), max(piece.left - 1, 0)
    patch = depth[top : piece.bottom + 1, left : piece.right + 1]
    own = np.zeros(patch.shape, np.bool_)
    own[piece.y - top, piece.x - left] = True
    full = max(quantile(patch[own], 0.9), 1)
    tones = np.interp(np.arange(256), (HAZE * full, full), (0, 255)).astype(np.uint8)
    sides = np.array([stretch * patch.shape[1], patch.shape[0]])
    width, height = np.ceil(FILL * CARD * sides / sides.max()).astype(int)
    method = cv2.INTER_AREA if height < len(patch) else cv2.INTER_CUBIC
    strokes = cv2.resize(tones[patch * highest(own, 1)], (width, height), interpolation=method)
    drawn = np.zeros((CARD, CARD), np.uint8)
    drawn[(CARD - height) // 2 :, (CARD - width) // 2 :][:height, :width] = strokes
    return ~exposed(drawn)
