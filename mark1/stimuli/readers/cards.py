"""The record that every reader returns, and the one shape that its arrays are brought to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.camera.opening import check_size
from mark1.errors import Mark1Error
from mark1.stimuli.readers.flat_rows import are_pictures, side_of
from mark1.stimuli.readers.labels.tidying import tidied

FOR_FEATURES = "for a table of measurements, use mark1.estimator.Mark1Classifier in Python"


class RawCards(NamedTuple):
    """Pictures, and their labels if they have any."""

    pictures: Any  # an array, or a list of whatever the camera takes
    labels: Any
    about_labels: str  # where they were found, or else how to supply them
    may_be_features: bool = False  # they came as flat rows that do not look like pictures


Parts = dict[str, Callable[[], RawCards]]  # each part's name, and the function that reads it


def is_one_hot(values: NDArray[Any]) -> bool:
    """Say whether each row has a 1 in the column of its class, and 0 in the others."""
    if values.ndim != 2 or values.shape[1] < 2 or values.dtype.kind not in "biuf":
        return False
    return bool(((values == 1).sum(1) == 1).all() and np.count_nonzero(values) == len(values))


def shaped(found: RawCards, name: object, heads: Sequence[str] = ()) -> RawCards:
    """Check an array of pictures, and bring it to the shape (N, H, W) or (N, H, W, C).

    It may also come as (N, C, H, W), or as flat rows of square pictures under these `heads`.
    """
    if not isinstance(pixels := found.pictures, np.ndarray):
        return found
    if pixels.dtype.kind not in "biuf":
        raise Mark1Error(f"{name}: its pixels are {pixels.dtype}, not numbers")
    if pixels.size == 0:
        raise Mark1Error(f"{name} has no pictures")
    if not np.isfinite([pixels.min(), pixels.max()]).all():
        card = next(n for n, picture in enumerate(pixels, 1) if not np.isfinite(picture).all())
        raise Mark1Error(f"{name}: picture {card:,} has pixels that are not finite numbers")
    flat = pixels.ndim == 2 or (pixels.ndim == 3 and 1 in pixels.shape[1:])
    if flat and (side := side_of(pixels[0].size)):
        rows = pixels.reshape(len(pixels), -1)
        found = found._replace(may_be_features=not are_pictures(rows, heads))
        pixels = rows.reshape(-1, side, side)
    if pixels.ndim == 4 and pixels.shape[1] <= 4 < pixels.shape[3]:
        pixels = np.moveaxis(pixels, 1, 3)
    if not (pixels.ndim == 3 or (pixels.ndim == 4 and pixels.shape[3] <= 4)):
        raise Mark1Error(
            f"{name}: its pictures have shape {pixels.shape}, "
            "not (cards, height, width[, colours]) or (cards, pixels of a square)"
        )
    check_size(pixels.shape[1], pixels.shape[2], f"each picture of {name}")
    return found._replace(pictures=pixels)


def with_labels(found: RawCards, labels: NDArray[Any], where: str, name: object) -> RawCards:
    """Give the cards their labels, which may be a row, a column or one-hot rows."""
    cards = len(found.pictures)
    if len(labels) == cards and is_one_hot(labels):
        labels = labels.argmax(1)
    if labels.size != max(labels.shape, default=0):
        raise Mark1Error(f"{name}: its labels have shape {labels.shape}; give one for each card")
    labels = labels.ravel()
    spare = labels.dtype == object and len(labels) == cards + 1
    if spare and (labels[0] == "0" or labels[0] not in labels[1:]):  # a header, or pandas's "0"
        labels = tidied(labels[1:])
    if len(labels) != cards:
        raise Mark1Error(f"{name} has {cards:,} pictures but {len(labels):,} labels")
    return found._replace(labels=labels, about_labels=where)
