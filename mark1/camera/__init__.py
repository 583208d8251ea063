"""The camera, which turns pictures of any kind into what the 400 photocells see.

Every picture goes through the same stages, each in a file of its own:

    opening, loading   a file, a Pillow image or an array becomes upright grey
    paper              the sheet is cut out from the desk
    polarity           the ink is found to be the dark tone or the light one
    light              shadows are taken out
    rules              ruled lines and boxes are rubbed out
    ink                strokes are told from grain
    dust, or page/     one drawing is picked out, or a page is split into characters
    framing/           the drawing is centred and scaled, and lights the retina

`pipeline.py` joins the stages from paper to ink. Small cards that are clean already skip them.

A picture's retina depends on that picture alone, but for one thing: which tone is the ink is
decided once for a whole array or deck.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mark1.camera import polarity
from mark1.camera.batches import Batch, stacked
from mark1.camera.clean_cards import SMALL, clean_ink, is_scattered
from mark1.camera.deck_polarity import sample_votes, usual_polarity, with_polarity
from mark1.camera.dust import only_drawing
from mark1.camera.filters import Mask
from mark1.camera.framing import frame
from mark1.camera.light import THUMBNAIL
from mark1.camera.loading import grey, is_below_zero, load
from mark1.camera.opening import check_size, is_picture_file, pages_of
from mark1.camera.page import Character, Judge, Writing, may_be_several, split
from mark1.camera.pictures import PictureFile, is_retinas, several
from mark1.camera.pipeline import clean
from mark1.camera.polarity import Polarity, checked
from mark1.errors import UnreadablePictures
from mark1.hardware.settings import SIDE, Framing
from mark1.threads import in_parallel

__all__ = [
    "Character",
    "PictureFile",
    "Polarity",
    "UnreadablePictures",
    "find_characters",
    "find_writing",
    "grey",
    "is_picture_file",
    "is_retinas",
    "load",
    "look",
    "pages_of",
    "see",
    "several",
    "split",
    "usual_polarity",
    "with_polarity",
]

PAGE = 2048  # pixels: a larger page is averaged down to this


class Exposure(NamedTuple):
    """The retinas of some pictures, and what is odd about any of them, by its place."""

    retinas: Mask
    causes: dict[int, str]  # why a picture cannot be read
    crowded: dict[int, Callable[[], list[list[Character]]]]  # splits one that may be a word
    unclear: list[int]  # those that do not plainly show which tone is their ink


def see(pictures: Any, framing: Framing, ink: Polarity | None = None) -> Mask:
    """Return the (N, 20, 20) retinas for an array of pictures, or for arrays, images and files.

    One picture by itself gives one retina. A 20 x 20 bool array is a retina already.
    `ink` says which tone is the ink; without it, the pictures decide.
    """
    retinas, causes, _, _ = look(pictures, framing, ink, wary=False)
    if causes:
        raise UnreadablePictures(causes)
    return retinas


def look(
    pictures: Any, framing: Framing, ink: Polarity | None = None, wary: bool = True
) -> Exposure:
    """Do as `see` does, but report unreadable pictures, and if `wary` other oddities too."""
    ink = checked(ink)
    pictures = several(pictures)
    retinas = np.zeros((len(pictures), SIDE, SIDE), np.bool_)
    exposure = Exposure(retinas, {}, {}, [])
    places: Any = np.arange(len(pictures))
    if not len(pictures):
        return exposure
    if is_retinas(pictures):
        retinas[:] = ~pictures if ink == "dark" else pictures
        return exposure
    if isinstance(pictures, np.ndarray):
        check_size(pictures.shape[1], pictures.shape[2], "each picture")
        if is_below_zero(pictures):
            ink = "dark"
        ink = ink or polarity.consensus(sample_votes(pictures))
    else:
        finished = np.array([is_retinas(one) and one.ndim == 2 for one in pictures])
        for n in places[finished]:
            retinas[n] = pictures[n]
        places = places[~finished].tolist()

    def work(batch: Batch) -> None:
        greys, is_clean = batch.greys, np.zeros(len(batch.places), np.bool_)
        is_crowded, find_words = is_clean.copy(), wary and max(greys.shape[1:]) > SMALL
        if max(greys.shape[1:]) <= THUMBNAIL:
            inks, is_clean = clean_ink(greys, polarity.is_dark(greys, batch.ink))
            retinas[batch.places[is_clean]] = frame(inks[is_clean], framing)
            if find_words:
                is_crowded = is_scattered(inks > 0)
        if wary and batch.ink in (None, "either"):
            exposure.unclear.extend(batch.places[polarity.is_unclear(greys)].tolist())
        drawings = []
        for n in np.flatnonzero(~is_clean):
            found = clean(greys[n], batch.ink, is_page=False)
            drawings.append(only_drawing(found.ink, found.is_photo))
            is_crowded[n] = find_words and may_be_several(found)
        for place in batch.places[is_crowded].tolist():
            exposure.crowded[place] = partial(find_characters, pictures[place], ink=batch.ink)
        retinas[batch.places[~is_clean]] = frame(drawings, framing)

    for some in stacked(pictures, places, ink, exposure.causes):
        in_parallel(work, some)
    return exposure


def find_writing(picture: Any, ink: Polarity | None = None) -> Writing:
    """Clean a picture of a page, so that it can be split into characters, any way up."""
    loaded = load(picture, longest=PAGE)
    tone = loaded.ink or checked(ink) or getattr(picture, "ink", None)
    page = clean(loaded.grey, tone, is_page=True)
    page = page._replace(to_picture=page.to_picture * math.ceil(max(loaded.shape) / PAGE))
    return Writing(page, loaded.shape, loaded.name)


def find_characters(
    picture: Any, judge: Judge | None = None, ink: Polarity | None = None, sheet: bool = False
) -> list[list[Character]]:
    """Return the lines of a page, each with its characters. See `split`."""
    return split(find_writing(picture, ink), judge, sheet)
