"""The camera: from pictures of any kind to what the 400 photocells see.

picture -> grey (pictures.py) -> ink (ink.py) -> 20 x 20 retina (framing.py)
"""

import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1.errors import Mark1Error
from mark1.hardware.framing import frame
from mark1.hardware.ink import find_ink, leanings
from mark1.hardware.pictures import SIDE, as_array, check_size, exposed, grey
from mark1.hardware.tone import consensus, leaning_of, toned

RETINA = (20, 20)


def see(pictures: Any, framing: Any) -> NDArray[np.bool_]:
    """The (N, 20, 20) retinas for an array of pictures, or for arrays, PIL images and paths."""
    if isinstance(pictures, str | os.PathLike | Image.Image):
        pictures = [pictures]
    if isinstance(pictures, np.ndarray) and pictures.ndim == 2:
        pictures = pictures[None]
    if isinstance(pictures, np.ndarray) and pictures.ndim == 3 and len(pictures):
        if pictures.dtype == bool and pictures.shape[1:] == RETINA:
            return np.array(pictures)
        leaning = leaning_of(pictures) or np.inf * (shared_leaning(pictures) or 1)
        parts = [pictures[i : i + 1024] for i in range(0, len(pictures), 1024)]
        return np.concatenate(
            [
                frame(find_ink(exposed(p, "a picture"), np.full(len(p), leaning)), framing)
                for p in parts
            ]
        )
    retinas = np.zeros((len(pictures), *RETINA), bool)
    for i, picture in enumerate(pictures):
        if isinstance(picture, np.ndarray) and picture.dtype == bool and picture.shape == RETINA:
            retinas[i] = picture
        else:
            g = grey(picture)
            leaning = np.array([leaning_of(g) or leaning_of(picture)])
            retinas[i] = frame(find_ink(np.asarray(g)[None], leaning), framing)[0]
    return retinas


def shared_leaning(pictures: Any) -> float:
    """The tone of a whole data set, judged from a spread of its pictures."""
    sample = np.linspace(0, len(pictures) - 1, min(len(pictures), 64)).astype(int)
    return consensus(np.array([leanings(np.asarray(grey(pictures[i]))[None])[0] for i in sample]))


def is_retinas(pictures: Any) -> bool:
    """Whether this is one finished retina, or a stack of them."""
    array = isinstance(pictures, np.ndarray)
    return array and pictures.dtype == bool and pictures.shape[-2:] == RETINA
