"""Fingerprints of cards, by which a machine remembers what it was trained on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.hardware.retina import as_retinas

Fingerprints = NDArray[np.uint64]

# Any large odd number would do, but saved machines depend on this one.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(retinas: ArrayLike) -> Fingerprints:
    """Return a 64-bit number for each retina. Equal retinas get equal numbers."""
    cells = as_retinas(retinas)
    packed = np.zeros((len(cells), 56), np.uint8)
    packed[:, :50] = np.packbits(cells.ravel()).reshape(-1, 50)
    prints = np.zeros(len(cells), np.uint64)
    for word in packed.view("<u8").T:
        prints = (prints ^ word) * MULTIPLIER
        prints ^= prints >> np.uint64(32)
    return prints
