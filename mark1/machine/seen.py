"""Fingerprints of cards, by which a machine remembers what it was trained on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.hardware.retina import Retinas, as_retinas
from mark1.hardware.settings import CELLS
from mark1.threads import in_parallel, shares

Fingerprints = NDArray[np.uint64]

# Any large odd number would do, but saved machines depend on this one.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
MOST_PARTS = 256
PACKED = np.dtype([("words", "<u8", 6), ("rest", "<u2")])  # the 400 bits of one retina


def fingerprints(retinas: ArrayLike) -> Fingerprints:
    """Return a number for each retina. Equal retinas get equal numbers, and unlit ones 0."""
    cells = as_retinas(retinas)
    parts = [cells[part] for part in shares(len(cells), CELLS)]
    return np.concatenate(in_parallel(_hashed, parts))


def _hashed(cells: Retinas) -> Fingerprints:
    packed = np.packbits(cells).view(PACKED)
    prints = np.zeros(len(cells), np.uint64)
    for word in *packed["words"].T, packed["rest"]:
        prints ^= word
        prints *= MULTIPLIER
        prints ^= prints >> np.uint64(32)
    return prints


@dataclass(frozen=True, eq=False)
class SeenCards:
    """A set of fingerprints. Adding to it is quick, because sorting is put off until it is read."""

    parts: tuple[Fingerprints, ...] = ()

    def plus(self, more: Fingerprints) -> "SeenCards":
        parts = self.parts if len(self.parts) < MOST_PARTS else (self.in_order,)
        return SeenCards((*parts, more))

    def holds(self, prints: Fingerprints) -> NDArray[np.bool_]:
        known = self.in_order
        return known.searchsorted(prints, "left") < known.searchsorted(prints, "right")

    @cached_property
    def in_order(self) -> Fingerprints:
        """All the fingerprints, sorted, and each of them once."""
        prints = np.sort(np.concatenate([np.empty(0, np.uint64), *self.parts]))
        return np.delete(prints, np.flatnonzero(prints[1:] == prints[:-1]))
