"""The record that every reader returns, and the checks on its pictures and its labels."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mark1 import limits
from mark1.camera.opening import check_size
from mark1.errors import Mark1Error
from mark1.machine.classes import label_text
from mark1.stimuli.readers.cells import as_labels
from mark1.stimuli.readers.files import check_limits, in_order
from mark1.stimuli.readers.flat_rows import are_pictures, side_of

FOR_FEATURES = "for a table of measurements, use mark1.estimator.Mark1Classifier in Python"


class RawCards(NamedTuple):
    """Pictures, and their labels if they have any."""

    pictures: Any  # an array, or a list of whatever the camera takes
    labels: Any
    about_labels: str  # where they were found, or else how to supply them
    may_be_features: bool = False  # they came as flat rows that do not look like pictures


Parts = dict[str, Callable[[], RawCards]]  # each part's name, and the function that reads it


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
    rows = pixels.reshape(len(pixels), -1)
    if not all(finite := np.isfinite(rows.min(1)) & np.isfinite(rows.max(1))):
        raise Mark1Error(f"{name}: picture {finite.argmin() + 1:,} has pixels that are not finite")
    if rows.shape[1] in pixels.shape[1:] and (side := side_of(rows.shape[1])):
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


def is_one_hot(values: Any) -> bool:
    """Say whether each row of an array has a 1 in the column of its class, and 0 in the others."""
    if values.ndim != 2 or values.shape[1] < 2:
        return False
    return bool(((values == 1).sum(1) == 1).all() and np.count_nonzero(values) == len(values))


def with_labels(found: RawCards, labels: Any, where: str, name: object) -> RawCards:
    """Give the cards an array of labels, which may be a row, a column or one-hot rows."""
    cards = len(found.pictures)
    if is_one_hot(labels) and len(labels) == cards:
        labels = labels.argmax(1)
    if labels.squeeze().ndim > 1:
        raise Mark1Error(f"{name}: its labels have shape {labels.shape}; give one for each card")
    is_text = labels.dtype == object and labels.size == cards + 1
    if is_text and (labels[0] == "0" or labels[0] not in labels[1:]):  # a header, or pandas's "0"
        labels = as_labels(labels[1:])
    if labels.size != cards:
        raise Mark1Error(f"{name} has {cards:,} pictures but {labels.size:,} labels")
    return found._replace(labels=labels.ravel(), about_labels=where)


def class_labels(values: Any, name: object) -> tuple[Any, list[str]]:
    """Return each card's label as text, and the classes in order, with 2 before 10."""
    which = np.arange(len(values))
    if values.dtype.kind in "iuf":  # so that each number is written out only once
        values, which = np.unique(values, return_inverse=True)
    labels = [_text(label, name) for label in values.tolist()]
    classes = sorted(set(labels), key=in_order)
    if len(classes) > limits.CLASSES:
        raise Mark1Error(f"{name} has {len(classes):,} classes; the limit is {limits.CLASSES:,}")
    check_limits(name, len(which), 4 * len(which) * max(map(len, classes)))
    for label in classes:
        if re.search(r"[\ud800-\udfff]", label):  # bytes that could not be decoded
            raise Mark1Error(f"{name}: the label {label!r} is not UTF-8 text")
    return np.array(labels)[which], classes


def _text(label: object, name: object) -> str:
    """Return one label as text, or refuse it if it is missing."""
    if isinstance(label, bytes):
        return label.decode(errors="surrogateescape")
    if not isinstance(label, str) and str(label) in ("None", "<NA>", "nan", "inf", "-inf"):
        raise Mark1Error(f"{name}: a label is missing ({label})")
    return label_text(label)
