"""The short cut for small cards that need no cleaning, such as MNIST and the built-in decks."""

import numpy as np

from mark1.camera.dust import only_drawing
from mark1.camera.filters import Grey, Ink, Mask, area, rim
from mark1.camera.ink import FAINT
from mark1.camera.light import FAINTEST

TINY, SMALL = 16, 32  # pixels: cards with no room for a shadow, and with none for dust
BLACK = 224  # grey levels between the paper and the pen of a clean card


def clean_ink(greys: Grey, is_dark: Mask) -> tuple[Ink, Mask]:
    """Return the ink of a stack of small cards as they stand, and say which of them are clean."""
    ink = np.bitwise_xor(greys, 255 * is_dark.view(np.uint8)[:, None, None], order="C")
    low, high = ink.min(axis=(1, 2), keepdims=True), ink.max(axis=(1, 2), keepdims=True)
    contrast, side = (high - low).ravel(), min(ink.shape[1:])
    pale = contrast < 255
    gain = np.where(contrast < FAINTEST, 0, 255.01 / np.maximum(contrast, 1)).astype(np.float32)
    ink[pale] = (ink[pale] - low[pale]) * gain[pale, None, None]
    if side < TINY:
        return ink, np.ones(len(ink), np.bool_)

    is_clean = contrast >= BLACK
    if max(ink.shape[1:]) > SMALL:
        inked = ink >= FAINT
        ink *= inked
        is_clean &= ~rim(inked).any(axis=1) & (area(inked) < ink[0].size / 2)
        for n in np.flatnonzero(is_clean & is_scattered(inked)):
            ink[n] = only_drawing(ink[n], is_photo=False)
        return ink, is_clean
    is_clean &= area(ink == 0) >= ink[0].size / 8
    # Much ink on the border may be the box of a form, unless the card is a pattern of cells.
    for n in np.flatnonzero(is_clean & (area(rim(ink) >= FAINT) > 0.4 * side)):
        is_clean[n] = not np.any(ink[n] % 255)
    return ink, is_clean


def is_scattered(inked: Mask) -> Mask:
    """Say which cards have a blank row or column between their marks, as dust or a word has."""
    bits = np.packbits(inked, axis=2).T.copy()  # this takes a tenth of the time of any()
    columns, rows = np.unpackbits(np.bitwise_or.reduce(bits, 1), axis=0).T > 0, bits.any(axis=0).T
    return np.asarray((np.diff(columns).sum(axis=1) > 2) | (np.diff(rows).sum(axis=1) > 2))
