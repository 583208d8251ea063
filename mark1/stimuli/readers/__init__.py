"""Decks from the files that people have: folders of pictures, IDX, npz and CSV."""

from pathlib import Path
from typing import Any

import numpy as np

from mark1.errors import Mark1Error, nearest
from mark1.files import StrPath
from mark1.hardware.camera import shared_leaning
from mark1.hardware.tone import FORCED, PictureFile, Tone, toned
from mark1.stimuli.deck import Deck
from mark1.stimuli.readers.folder import read_folder, write_folder
from mark1.stimuli.readers.idx import read_idx

__all__ = ["read_deck", "write_folder"]


def read_deck(path: StrPath, ink: Tone | None = None) -> Deck:
    """Read a data set. `ink` says which tone is the ink, where the pictures do not show it."""
    if ink is not None and ink not in FORCED:
        raise Mark1Error(f"ink cannot be {ink!r}: {nearest(str(ink), FORCED)}")
    source = Path(path)
    pictures: Any
    labels: Any
    try:
        if source.is_dir():
            pictures, labels = read_folder(source)
        elif source.suffix == ".npz":
            with np.load(source) as arrays:
                pictures, labels = arrays["images"], arrays["labels"]
        elif source.suffix == ".csv":
            table = np.loadtxt(source, str, delimiter=",", ndmin=2)
            side = int(table.shape[1] ** 0.5)
            pictures, labels = table[:, 1:].astype(float).reshape(-1, side, side), table[:, 0]
        else:
            pictures, labels = read_idx(source)
    except OSError as error:
        raise Mark1Error(f"cannot read {path}: {error.strerror or error}") from error
    leaning = FORCED[ink] if ink else shared_leaning(pictures)
    if source.is_dir():
        pictures = [PictureFile(file, leaning) for file in pictures]
    else:
        pictures = toned(pictures, leaning)
    labels = np.asarray(labels).astype(str)
    return Deck(str(path), pictures, labels, np.unique(labels).tolist())
