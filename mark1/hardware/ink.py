"""Telling ink from paper: grey pictures in, 0 for paper to 255 for full ink out."""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.pictures import Grey
from mark1.hardware.tone import DOUBT


def leanings(greys: Grey) -> NDArray[np.float64]:
    """How far each picture shows, by itself, that its ink is dark."""
    middle = greys.min(axis=(1, 2), keepdims=True) // 2 + 127
    light = greys > middle
    border = np.hstack([light[:, 0], light[:, -1], light[:, :, 0], light[:, :, -1]]).mean(axis=1)
    own = 0.7 * (2 * border - 1) + 0.3 * (2 * light.mean(axis=(1, 2)) - 1)
    return np.where(abs(own) > DOUBT, np.sign(own), own)


def find_ink(greys: Grey, leaning: NDArray[np.float64]) -> Grey:
    if not np.isinf(leaning).all():
        leaning = leaning + leanings(greys)
    ink = np.where(leaning[:, None, None] >= 0, ~greys, greys)
    ink -= ink.min(axis=(1, 2), keepdims=True)
    top = ink.max(axis=(1, 2), keepdims=True)
    return (ink * np.where(top > 40, np.float32(255.1) / np.maximum(top, 1), 0)).astype(np.uint8)
