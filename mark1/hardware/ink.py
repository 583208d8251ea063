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
FAINT = 40  # of 255: fainter ink than this is paper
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
        tidy(ink, FAINT)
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
        own[n] = np.clip(_by_pieces(light[n], own[n], _is_small(greys)), -DOUBT, DOUBT)
    for n in np.flatnonzero(~_stretched(greys, own >= 0)[1]):
        from mark1.hardware import photo

        own[n] = photo.leaning(greys[n], own[n])
    return np.where(low.ravel() > 255 - FAINTEST, 0.0, own)


def _by_pieces(light: NDArray[np.bool_], by_border: float, small: bool) -> float:
    """A second opinion, from how many pieces each tone is in."""
    areas = [measure(tone.view(np.uint8), 1)[:, AREA] / light.size for tone in (~light, light)]
    for rare, leaning in zip(areas, (1, -1), strict=True):
        if not small and rare.sum() < 0.2 and np.sum(rare > 0.0005) > 1:
            return leaning  # a drawing inside a printed box
    # A glyph that fills its box is in one piece, and cuts the paper into several.
    dark_pieces, light_pieces = (np.sum(area > 0.005) for area in areas)
    return by_border + 0.3 * float(np.sign(light_pieces - dark_pieces))


def _is_small(greys: Grey) -> bool:
    return bool(max(greys.shape[1:]) <= SMALL or min(greys.shape[1:]) < SMALL // 2)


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
        pixels = ink[n].reshape(size)
        low, high = pixels[0], pixels[0]
        for i in range(size):
            low, high = min(low, pixels[i]), max(high, pixels[i])
        paper, pen = int(low), int(high)
        off_paper = _above(pixels, low)
        between = off_paper - _above(pixels, np.uint8(pen - 1))
        blank = pen - paper < FAINTEST
        if not blank and 8 * off_paper > 7 * size:
            # Grainy paper: find its median by halving, and start a little above that.
            half = (size + _above(pixels, np.uint8((paper + pen) // 2))) // 2
            for bit in range(7, -1, -1):
                level = paper + (1 << bit)
                if level < pen and _above(pixels, np.uint8(level - 1)) > half:
                    paper = level
            grain = paper - int(low)
            blank = pen - paper < min(max(FAINT, 2.2 * grain), 64)
            clean[n] = small or not blank
            paper += min(grain // 2, (pen - paper) // 8)
        gain = np.float32(0 if blank else 255.01 / (pen - paper))
        for i in range(size):
            pixels[i] = np.uint8(np.float32(max(int(pixels[i]) - paper, 0)) * gain)
        icon = max(height, width) <= 2 * SMALL and 2 * off_paper < size
        if not (small or icon or blank):
            clean[n] = _is_clean(ink[n], between, pen - paper < 160)


@kernel
def _is_clean(ink: Ink, between: int, pale: bool) -> bool:
    """Whether the only greys are at the edges of strokes. `between` counts all of them."""
    faint, edges = np.uint8(FAINT), _edges(ink, np.uint8(100))
    if _edges(ink, faint) > 1.25 * edges:
        return False  # faint marks: grain, rules, or pencil beside something darker
    rules = strokes = peak = 0
    for level in _border(ink):
        if level <= faint < peak:
            rules, strokes = rules + (peak < 224), strokes + (peak >= 224)
        peak = max(peak, int(level)) if level > faint else 0
    if rules >= 2 + 3 * strokes or (pale and strokes >= 10):
        return False  # lines run off the page
    if between <= 6 * edges:
        return True
    # A scan, or a photo in even light: some grain, but well below a drawing that is in the clear.
    pixels = ink.reshape(ink.size)
    inked = _above(pixels, faint)
    soft = inked - _above(pixels, np.uint8(160))
    return (
        rules + strokes + peak == 0 and 5 * inked < ink.size and max(soft / 1.5, len(ink)) <= edges
    )


@kernel
def _above(pixels: NDArray[np.uint8], level: np.uint8) -> int:
    count = np.int32(0)  # a narrow sum vectorises better
    for i in range(len(pixels)):
        count = np.int32(count + (pixels[i] > level))
    return int(count)


@kernel
def _edges(ink: Ink, level: np.uint8) -> int:
    """How many neighbouring pairs of pixels lie on either side of `level`."""
    count = np.int32(0)
    for y in range(1, len(ink)):
        row, above = ink[y], ink[y - 1]
        for x in range(1, len(row)):
            here = row[x] > level
            count = np.int32(count + (here != (row[x - 1] > level)) + (here != (above[x] > level)))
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
