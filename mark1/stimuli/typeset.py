"""Printed characters, in two typefaces."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mark1.errors import Mark1Error

_CARD = 64


def sans(character: str) -> NDArray[np.uint8]:
    """A card in Aileron, the typeface that comes with Pillow."""
    card = _printed(character)
    # A font draws whatever it lacks as one and the same box.
    if card.min() == 255 or np.array_equal(card, _printed("\uffff")):
        raise Mark1Error(f"the typeface has no {character!r}")
    return card


def _printed(character: str) -> NDArray[np.uint8]:
    card = Image.new("L", (_CARD, _CARD), 255)
    font = ImageFont.load_default(0.8 * _CARD)
    ImageDraw.Draw(card).text((_CARD / 2, 0.75 * _CARD), character, 0, font, anchor="ms")
    return np.asarray(card)


def reprint(card: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
    """The card as it lies when put up again: a little turned and out of place."""
    moved = Image.fromarray(card).rotate(
        rng.uniform(-3, 3),
        Image.Resampling.BILINEAR,
        translate=(rng.uniform(-1, 1), rng.uniform(-1, 1)),
        fillcolor=255,
    )
    return np.asarray(moved)
