"""The polarity of a whole array or deck, judged from a sample of its pictures."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.camera import polarity
from mark1.camera.batches import BATCH, stacked
from mark1.camera.loading import exposed, is_below_zero
from mark1.camera.paper import find_paper
from mark1.camera.pictures import is_retinas
from mark1.camera.polarity import Polarity, checked

SAMPLE, FILES = 256, 64  # the most pictures that vote, from an array and from a list


def usual_polarity(pictures: Any) -> Polarity:
    """What to expect of more pictures like these."""
    usual = getattr(pictures, "ink", None) or polarity.consensus(sample_votes(pictures))
    return "mostly dark" if usual == "dark" else "mostly light" if usual else "either"


def with_polarity(pictures: Any, ink: Polarity | None) -> tuple[Any, Polarity | None]:
    """A deck's pictures and its ink, such that `see` gets them right even if it is not told.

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
    levels = pictures.astype(np.float32)
    if ink == "light":
        levels = -levels
    return levels - levels.max(), "dark"


def sample_votes(pictures: Any) -> NDArray[np.float64]:
    """The votes of a sample that is well spread, falls in no pattern, and is soon seen."""
    if isinstance(pictures, np.ndarray) and is_below_zero(pictures):
        return np.ones(1)
    count, golden = len(pictures), (math.sqrt(5) - 1) / 2
    order = (np.arange(SAMPLE) * golden % 1 * count).astype(int)
    places = list(dict.fromkeys([*order.tolist(), *range(min(count, SAMPLE))]))[:SAMPLE]
    places = places[: 16 + BATCH // pictures[0].size if isinstance(pictures, np.ndarray) else FILES]
    sample = next(stacked(pictures, places, None, {}), [])
    sheets = (find_paper(one, False).grey for batch in sample for one in exposed(batch.pictures))
    return np.array([polarity.votes(sheet[None])[0] for sheet in sheets])
