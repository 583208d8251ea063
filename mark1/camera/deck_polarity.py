"""Deciding which tone is the ink for a whole array or deck, from a sample of its pictures."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.camera import polarity
from mark1.camera.batches import BATCH, stacked
from mark1.camera.clean_cards import SMALL
from mark1.camera.loading import is_below_zero
from mark1.camera.paper import find_paper
from mark1.camera.pictures import is_retinas
from mark1.camera.polarity import Polarity, checked

SAMPLE, FILES = 256, 64  # the most pictures that vote, from an array and from a list


def usual_polarity(pictures: Any) -> Polarity:
    """Return the tone to expect of more pictures like these."""
    usual = polarity.consensus(sample_votes(pictures))
    return "mostly dark" if usual == "dark" else "mostly light" if usual else "either"


def with_polarity(pictures: Any, ink: Polarity | None) -> tuple[Any, Polarity | None]:
    """Return a deck's pictures and its ink, such that `see` is right even if it is not told.

    The pictures are an array, or a list of `PictureFile`. `ink` is what the user said, if anything.
    An array that would mislead the camera is rewritten with its paper at 0 and its ink below 0,
    which the camera always takes for dark ink. The ink returned is that of the pictures returned.
    """
    ink = checked(ink)
    if not isinstance(pictures, np.ndarray):
        ink = ink or usual_polarity(pictures)
        return [replace(file, ink=ink) for file in pictures], ink
    if is_retinas(pictures):
        return ~pictures if ink == "dark" else pictures, None
    shown = polarity.consensus(sample_votes(pictures))
    if ink == shown or ink not in ("dark", "light"):
        return pictures, ink or shown
    if pictures.shape[3:] in ((2,), (4,)):  # the last channel is opacity, and no tone
        if np.ptp(pictures[..., -1]):
            return pictures, ink
        pictures = pictures[..., :-1]
    levels = pictures.astype(np.float32)
    if ink == "light":
        levels = -levels
    return levels - levels.max(), "dark"


def sample_votes(pictures: Any) -> NDArray[np.float64]:
    """Return the votes of a few pictures, picked from all over the deck in no pattern."""
    if is_below_zero(pictures):
        return np.ones(1)
    count = (
        min(16 + BATCH // pictures[0].size, SAMPLE) if isinstance(pictures, np.ndarray) else FILES
    )
    places = np.random.default_rng(0).permutation(len(pictures))[:count]
    cast = []
    for batch in next(stacked(pictures, np.sort(places), None, {}), []):
        greys = batch.greys
        if max(greys.shape[1:]) <= SMALL:
            cast += polarity.votes(greys).tolist()
        else:  # a desk or a margin would vote for the wrong tone
            cast += [polarity.votes(find_paper(one, False).grey[None])[0] for one in greys[:FILES]]
    return np.array(cast)
