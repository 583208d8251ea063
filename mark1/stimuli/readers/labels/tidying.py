"""Bring labels to the form that a deck has: text, spelled one way, with none missing."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.machine.classes import label_text
from mark1.stimuli.readers.files import check_limits, in_order
from mark1.stimuli.readers.formats.text import number_or_nan

MISSING = re.compile(r"(?i)|nan|inf|#?n/a|na|null|none|#.+[!?]")  # no label, among numbers


def tidied(labels: NDArray[Any]) -> NDArray[Any]:
    """Remove stray spaces from labels, and read 7.0 or 7e+00 as 7 if all are whole numbers."""
    if labels.dtype.kind not in "OU" or not all(isinstance(label, str) for label in labels):
        return labels
    names = {cell: composed(" ".join(cell.split())) for cell in set(labels)}
    given = {cell: name for cell, name in names.items() if not MISSING.fullmatch(name)}
    if all(number_or_nan(name).is_integer() for name in given.values()):
        names = dict.fromkeys(names, "") | {
            cell: name if name.isascii() and name.isdigit() else str(int(number_or_nan(name)))
            for cell, name in given.items()
        }
    return np.array([names[cell] for cell in labels], object)


def composed(name: str) -> str:
    """Join letters and their accents, which macOS keeps apart in file names."""
    return unicodedata.normalize("NFC", name)


def class_labels(values: NDArray[Any], name: object) -> tuple[NDArray[np.str_], list[str]]:
    """Return each card's label as text, and the classes in order, with 2 before 10."""
    labels = values.tolist()
    texts = {key: _text(label, name) for key, label in {str(one): one for one in labels}.items()}
    classes = sorted(set(texts.values()), key=in_order)
    if len(classes) > limits.CLASSES:
        raise Mark1Error(f"{name} has {len(classes):,} classes; the limit is {limits.CLASSES:,}")
    check_limits(name, len(labels), 4 * len(labels) * max(map(len, classes)))
    return np.array([texts[str(one)] for one in labels], str), classes


def _text(label: object, name: object) -> str:
    """Return one label as text, or refuse it if it is missing."""
    if isinstance(label, bytes):
        label = label.decode(errors="surrogateescape")
    if not isinstance(label, str) and str(label) in ("None", "<NA>", "nan", "inf", "-inf"):
        raise Mark1Error(f"{name}: a label is missing ({label})")
    if re.search(r"[\ud800-\udfff]", str(label)):  # bytes that could not be decoded
        raise Mark1Error(f"{name}: the label {label!r} is not UTF-8 text")
    return label_text(label)
