"""Class names, and matching labels to them. A label matches by its text, so 7 is "7"."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1 import limits
from mark1.errors import Mark1Error, some

Label = str | int | float
Labels = Sequence[Any] | NDArray[Any]


def as_classes(classes: Iterable[Any]) -> list[Label]:
    if not isinstance(classes, Iterable):
        raise Mark1Error(f"classes should be a list of names, not {classes!r}")
    if isinstance(classes, Set):  # whose order differs from one run of Python to the next
        classes = sorted(classes, key=str)
    some = islice(classes, limits.CLASSES + 1)
    names = [name.item() if isinstance(name, np.generic) else name for name in some]
    if len(names) < 2:
        raise Mark1Error(f"a machine needs at least 2 classes to tell apart, and got {names}")
    if len(names) > limits.CLASSES:
        raise Mark1Error(f"the number of classes is past the limit of {limits.CLASSES:,}")
    for name in names:
        if not _is_name(name):
            raise Mark1Error(f"a class is named by some text or a number, not by {name!r}")
    if repeated := [name for name, count in Counter(map(label_text, names)).items() if count > 1]:
        raise Mark1Error(f"the class {repeated[0]!r} is named twice")
    return names


def class_numbers(labels: Labels, classes: Sequence[Label], cards: int) -> NDArray[np.int32]:
    """Return each label's place among the classes."""
    given = np.asarray(list(labels) if isinstance(labels, str) else labels)
    if given.shape != (cards,):
        found = f"{len(given):,} labels" if given.ndim == 1 else f"labels of shape {given.shape}"
        raise Mark1Error(f"{cards:,} retinas need one label each, but got {found}")
    if given.dtype == object:
        given = np.array([label_text(label) for label in given], str)
    distinct, which = _distinct(given)
    names = [label_text(name) for name in distinct.tolist()]
    places = {label_text(name): place for place, name in enumerate(classes)}
    if unknown := [name for name in names if name not in places]:
        raise Mark1Error(
            f"the machine does not know the {'classes' if len(unknown) > 1 else 'class'} "
            f"{some([*map(repr, unknown)], 12)}; it knows {some([*map(repr, places)], 12)}"
        )
    return np.array([places[name] for name in names], np.int32).take(which)


def check_known(names: Sequence[Label], classes: Sequence[Label]) -> None:
    class_numbers(names, classes, len(names))


def _is_name(name: object) -> bool:
    """Return whether a saved machine could hold this name. Surrogates come of bad file names."""
    if isinstance(name, str):
        return bool(name) and not re.search("[\ud800-\udfff]", name)
    return isinstance(name, int) or (isinstance(name, float) and math.isfinite(name))


def _distinct(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the different labels and each one's place among them, without sorting if possible."""
    keys = labels.view(np.uint32) if labels.dtype == "<U1" else labels
    if keys.dtype.kind in "iu" and len(keys) > 999 and 0 <= keys.min() <= keys.max() < 2**16:
        keys = keys.astype(np.intp)
        present = np.bincount(keys) > 0
        found = np.flatnonzero(present).astype(np.uint32)
        which = (present.cumsum() - 1).take(keys)
        return found.view("<U1") if labels.dtype.kind == "U" else found, which
    distinct = np.unique(labels)
    return distinct, np.searchsorted(distinct, labels)


def label_text(name: Any) -> str:
    return str(int(name) if isinstance(name, float) and name.is_integer() else name)
