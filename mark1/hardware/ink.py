"""Telling ink from paper: grey pictures in, 0 for paper to 255 for full ink out.

Drawings, scans and data sets are *clean*: two flat tones, which need only a stretch. The rest
are photos, and take the longer way through photo.py.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import kernel
from mark1.hardware.marks import AREA, Ink, measure, tidy
from mark1.hardware.pictures import Grey
from mark1.hardware.tone import DOUBT

SMALL = 32  # pictures up to this side have no room for shadows, rules or dust
FAINTEST = 8  # grey levels between ink and paper


def find_ink(greys: Grey, leaning: float) -> Ink:
    """The ink of an (N, H, W) stack. Each picture's own leaning is added to the one given."""
    own = leanings(greys) if abs(leaning) < 1 else np.zeros(len(greys))
    dark = leaning + own >= 0
    ink, clean = _stretched(greys, dark)
    for n in np.flatnonzero(~clean):
        from mark1.hardware import photo

        if (found := photo.ink(np.asarray(greys[n]), dark[n])) is not None:
            ink[n] = found
    if not _is_small(greys):
        tidy(ink)
    return ink


def leanings(greys: Grey) -> NDArray[np.float64]:
    """How far each picture of a stack shows, by itself, that its ink is dark."""
    greys = np.asarray(greys)
    low = greys.min(axis=(1, 2), keepdims=True)
    light = greys > low // 2 + 127
    # Paper lines the border, and usually covers most of the picture.
    rim = np.hstack([light[:, 0], light[:, -1], light[:, :, 0], light[:, :, -1]])
    lit = np.array([np.count_nonzero(picture) / picture.size for picture in light])
    own = 1.5 * rim.mean(axis=1) + 0.5 * lit - 1
    doubtful = abs(own) <= DOUBT
    own[~doubtful] = np.sign(own[~doubtful])
    for n in np.flatnonzero(doubtful):
        # A glyph that fills its box is in one piece, and cuts the paper into several.
        more = _pieces(light[n]) - _pieces(~light[n])
        own[n] = np.clip(own[n] + 0.3 * np.clip(more, -1, 2 if own[n] < 0 else 1), -DOUBT, DOUBT)
    for n in np.flatnonzero(~_stretched(greys, own >= 0)[1]):
        from mark1.hardware import photo

        own[n] = photo.leaning(greys[n], own[n])
    return np.where(low.ravel() > 255 - FAINTEST, 0.0, own)


def _pieces(tone: NDArray[np.bool_]) -> int:
    return int(np.sum(measure(tone.view(np.uint8), 1)[:, AREA] > tone.size / 200))


def _is_small(greys: Grey) -> bool:
    return max(greys.shape[1:]) <= SMALL or min(greys.shape[1:]) < SMALL // 2


def _stretched(greys: Grey, dark: NDArray[np.bool_]) -> tuple[Ink, NDArray[np.bool_]]:
    """Paper at 0 and the darkest ink at 255, and whether that is all that each picture needs."""
    ink = np.bitwise_xor(np.asarray(greys), 255 * dark.view(np.uint8)[:, None, None], order="C")
    clean = np.ones(len(greys), np.bool_)
    _stretch(ink, _is_small(greys), clean)
    return ink, clean


@kernel
def _stretch(ink: Ink, small: bool, clean: NDArray[np.bool_]) -> None:
    count, height, width = ink.shape
    size = height * width
    for n in range(count):
        out = ink[n].reshape(size)
        low, high = out[0], out[0]
        for i in range(size):
            low, high = min(low, out[i]), max(high, out[i])
        paper, pen = int(low), int(high)
        if pen - paper < FAINTEST:
            out[:] = 0
            continue

        between = _above(out, paper) - _above(out, pen - 1)
        if 8 * _above(out, paper) > 7 * size:  # grainy paper: its median is its level
            half = (size + _above(out, (paper + pen) // 2)) // 2
            for step in (128, 64, 32, 16, 8, 4, 2, 1):
                if paper + step < pen and _above(out, paper + step - 1) > half:
                    paper += step
            if pen - paper < 40:
                out[:] = 0
                clean[n] = small
                continue
        gain = np.float32(255.01 / (pen - paper))
        for i in range(size):
            out[i] = np.uint8(np.float32(max(np.int32(out[i]) - paper, 0)) * gain)
        clean[n] = small or _is_clean(ink[n], between)


@kernel
def _is_clean(ink: Ink, between: int) -> bool:
    """Whether the only greys are at the edges of strokes. `between` counts all of them."""
    edges = _edges(ink, 100)
    if _edges(ink, 40) > 1.25 * edges:
        return False  # faint marks: grain, rules, or pencil beside something darker
    rim = _border(ink)
    rules = strokes = peak = 0
    for level in rim:
        if level < 40 <= peak:
            rules, strokes = rules + (peak < 224), strokes + (peak >= 224)
        peak = max(peak, int(level)) if level >= 40 else 0
    if rules >= 2 + 3 * strokes:
        return False
    if between <= 6 * edges:
        return True
    flat = ink.reshape(ink.size)
    inked = _above(flat, 40)
    return (
        _above(rim, 40) == 0
        and 5 * inked < ink.size
        and inked - _above(flat, 160) <= 1.5 * edges
        and edges >= len(ink)
    )


@kernel
def _above(levels: NDArray[np.uint8], level: int) -> int:
    count, bar = np.int32(0), np.uint8(level)
    for i in range(len(levels)):
        count = np.int32(count + (levels[i] > bar))
    return int(count)


@kernel
def _edges(ink: Ink, level: int) -> int:
    """How many neighbouring pairs of pixels lie on either side of `level`."""
    count, bar = np.int32(0), np.uint8(level)
    for y in range(1, len(ink)):
        row, above = ink[y], ink[y - 1]
        for x in range(1, len(row)):
            here = row[x] > bar
            count = np.int32(count + (here != (row[x - 1] > bar)) + (here != (above[x] > bar)))
    return int(count)


@kernel
def _border(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The outermost pixels, once round."""
    height, width = picture.shape
    rim = np.empty(2 * (height + width), np.uint8)
    for x in range(width):
        rim[x], rim[2 * width + height - 1 - x] = picture[0, x], picture[-1, x]
    for y in range(height):
        rim[width + y], rim[-1 - y] = picture[y, -1], picture[y, 0]
    return rim
