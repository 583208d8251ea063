"""The camera: from pictures of any kind to what the 400 photocells see.

A picture visits each stage once:

    loading -> pasted -> polarity -> paper -> ruled_lines -> ink -> stray_marks -> framing

A page of writing goes from `paper` to `page`, which gives a picture of each character.

A picture's retina depends on that picture alone, but for one thing: which tone is the ink is
decided once for a whole array or deck.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.camera import paper, polarity
from mark1.camera.batches import Batch, stacked
from mark1.camera.deck_polarity import sample_votes, usual_polarity, with_polarity
from mark1.camera.filters import Mask
from mark1.camera.framing import frame
from mark1.camera.ink import find_ink
from mark1.camera.loading import grey, load
from mark1.camera.opening import check_size, is_picture_file
from mark1.camera.page import Character, Judge, may_be_several, split
from mark1.camera.pictures import PictureFile, is_retinas, several
from mark1.camera.polarity import Polarity, checked
from mark1.camera.ruled_lines import rub_out_rules
from mark1.camera.stray_marks import without_stray_marks
from mark1.errors import UnreadablePictures, within
from mark1.hardware.settings import SIDE, Framing
from mark1.threads import in_parallel

__all__ = [
    "Character",
    "PictureFile",
    "Polarity",
    "UnreadablePictures",
    "find_characters",
    "grey",
    "is_picture_file",
    "is_retinas",
    "load",
    "look",
    "see",
    "usual_polarity",
    "with_polarity",
]

PAGE = 2048  # a larger page is averaged down to this


class Exposure(NamedTuple):
    """The retinas, and what is odd about some of the pictures, by their places."""

    retinas: Mask
    causes: dict[int, str]  # why they cannot be read
    crowded: dict[int, Callable[[], list[list[Character]]]]  # how to split them


def see(pictures: Any, framing: Framing, ink: Polarity | None = None) -> Mask:
    """The (N, 20, 20) retinas for an array of pictures, or for arrays, PIL images and files.

    One picture by itself gives one retina. A 20 x 20 bool array is a retina already.
    `ink` says which tone is the ink; without it, the pictures decide.
    """
    retinas, causes, _ = look(pictures, framing, ink, count=False)
    if causes:
        raise UnreadablePictures(causes)
    return retinas


def look(
    pictures: Any, framing: Framing, ink: Polarity | None = None, count: bool = True
) -> Exposure:
    """As `see`, but it tells of pictures that are unreadable or may show several characters."""
    ink = checked(ink) or getattr(pictures, "ink", None)
    pictures = several(pictures)
    retinas = np.zeros((len(pictures), SIDE, SIDE), np.bool_)
    exposure = Exposure(retinas, {}, {})
    places: Any = np.arange(len(pictures))
    if not len(pictures):
        return exposure
    if is_retinas(pictures):
        retinas[:] = ~pictures if ink == "dark" else pictures
        return exposure
    if isinstance(pictures, np.ndarray):
        check_size(pictures.shape[1], pictures.shape[2], "each picture")
        ink = ink or polarity.consensus(sample_votes(pictures))
    else:
        finished = np.array([is_retinas(one) and one.ndim == 2 for one in pictures])
        for n in places[finished]:
            retinas[n] = pictures[n]
        places = places[~finished].tolist()

    def work(batch: Batch) -> None:
        flat = _flattened(batch.pictures, batch.ink, writing=False)
        rub_out_rules(flat)
        found = find_ink(flat)
        for n in batch.places[may_be_several(found, flat)].tolist() if count else []:
            exposure.crowded[n] = partial(find_characters, pictures[n], ink=batch.ink)
        retinas[batch.places] = frame(without_stray_marks(found, flat), framing)

    for some in stacked(pictures, places, ink, exposure.causes):
        in_parallel(work, some)
    return exposure


def find_characters(
    picture: Any, judge: Judge | None = None, ink: Polarity | None = None, sheet: bool = False
) -> list[list[Character]]:
    """The lines of a page from top to bottom, each with its characters from left to right.

    Boxes are in the pixels of the upright picture. A `judge` helps where characters touch.
    On a `sheet`, each line holds examples of one character, spaced about evenly.
    """
    ink = checked(ink) or getattr(picture, "ink", None)
    loaded = load(picture, longest=PAGE)
    flat = _flattened(loaded.grey[None], loaded.ink or ink, writing=True)
    with within(loaded.name):
        lines = split(flat, judge, sheet)
    return [
        [one.enlarged(-(-max(loaded.shape) // PAGE), loaded.shape) for one in line]
        for line in lines
    ]


def _flattened(pictures: NDArray[Any], ink: Polarity | None, writing: bool) -> paper.Flattened:
    greys = paper.prepared(pictures)
    return paper.flatten(greys, polarity.is_dark(greys, ink, writing), writing)
