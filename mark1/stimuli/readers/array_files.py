"""Read a data set with many pictures in each file: arrays, tables of pixels, or drawings."""

import re
from collections.abc import Callable
from functools import partial
from os.path import commonprefix

import numpy as np

from mark1.errors import Mark1Error, some
from mark1.stimuli.deck import pooled
from mark1.stimuli.readers import stored_arrays
from mark1.stimuli.readers.cards import Parts, RawCards, shaped, with_labels
from mark1.stimuli.readers.files import File, check_limits, note_left_out
from mark1.stimuli.readers.flat_rows import side_of
from mark1.stimuli.readers.formats import sideways, work_file
from mark1.stimuli.readers.labels import from_columns
from mark1.stimuli.readers.labels.tidying import composed
from mark1.stimuli.readers.parts import split, words
from mark1.stimuli.readers.stored_arrays import StoredArray

QUICK_DRAW = re.compile(r"full.{1,3}numpy_bitmap(_|%2F)")  # how its downloads are named
LARGEST = 128  # a square array of up to this side is one picture, and not as many rows of pixels


def parts_of(held: list[StoredArray], nearby: list[File], given: File | None, name: str) -> Parts:
    """Sort arrays into parts. The user may have `given` a file of labels, or the `name` of some."""
    pictures = stored_arrays.pictures_among(held)
    if given:
        held = stored_arrays.arrays_in(given) or [stored_arrays.as_labels(given)]
    labels = [one for one in held if one.holds_labels and {*words(name)} <= {*words(one.key)}]
    asked = bool(given or (name and pictures[0].key))
    if asked and not labels:
        raise Mark1Error(f"--labels names no labels; there is only {some(held)}")
    parts = split(pictures, lambda one: one.names)
    note_left_out("fit no part", set(pictures).difference(*parts.values()))
    read = partial(_cards, labels=labels, asked=asked, column=name)
    return {
        part: partial(_read_part, its, read, bool(labels), nearby) for part, its in parts.items()
    }


def _read_part(
    pictures: list[StoredArray],
    read: Callable[[StoredArray], RawCards],
    has_labels: bool,
    nearby: list[File],
) -> RawCards:
    """Read one array, the numbered pieces of one, an array for each class, or people's drawings."""
    if all(one.file.suffix == work_file.SUFFIX for one in pictures):
        return work_file.read([one.file for one in pictures])
    kinds = {frozenset(word for word in one.words if not word.isdigit()) for one in pictures}
    pieces: list[RawCards] = []
    cards = size = 0
    for one in pictures:
        found = sideways.put_right(read(one), one.file, nearby)
        if len(kinds) > 1 and (has_labels or found.labels is not None):
            raise Mark1Error(f"there are several data sets; name one of {some(pictures)}")
        cards, size = cards + len(found.pictures), size + getattr(found.pictures, "nbytes", 0)
        check_limits(f"the data set of {one.file}", cards, size)
        pieces.append(found)
    lacking = [piece for piece in pieces if piece.labels is None]
    whole = (lacking or pieces)[0]._replace(pictures=pooled([one.pictures for one in pieces]))
    if not lacking:
        return whole._replace(labels=np.concatenate([piece.labels for piece in pieces]))
    are_classes = pieces[1:] or QUICK_DRAW.match(pictures[0].file.name)
    if are_classes and not has_labels and len(lacking) == len(pieces):
        names = np.repeat(_class_names(pictures), [len(piece.pictures) for piece in pieces])
        return whole._replace(labels=names, about_labels="the arrays' names")
    return whole


def _cards(one: StoredArray, labels: list[StoredArray], asked: bool, column: str) -> RawCards:
    """Read an array. One of the `labels` goes with it if it has none, or if the user `asked`."""
    mates = stored_arrays.labels_for(one, labels, asked)
    if asked and not mates:
        mates = labels
    if len(mates) > 1:
        raise Mark1Error(f"the labels could be {mates[0]} or {mates[1]}; name them with --labels")
    found, given = one.read(), mates[0].read() if mates else None
    if not isinstance(found, RawCards):
        if given is not None:
            if len(found) != found.shape[-1] == max(given.shape) > 32:
                found = np.moveaxis(found, -1, 0)  # MATLAB counts the cards last
        elif found.shape == (len(found),) * 2 and len(found) <= LARGEST:
            found = found[None]
        elif found.ndim == 2 and found.size and not side_of(found.shape[1]):  # a label in each row?
            return from_columns.cards(from_columns.numbered(len(found.T)), found.T, column, one)
        name = (one.key or one.file.name).replace("images", "labels").replace("idx3", "idx1")
        advice = f"add {name if 'labels' in name else 'labels'} beside it, or name another"
        found = shaped(RawCards(found, None, f"{advice} with --labels"), one.file)
    if given is None or (found.labels is not None and not asked):
        return found
    where = f"the array {mates[0].key}" if mates[0].file == one.file else mates[0].file.name
    return with_labels(found, given, where, one.file)


def _class_names(arrays: list[StoredArray]) -> list[str]:
    """Return what differs from one array's path to the next: "cat" in bitmap_cat or in cat/1."""
    paths = ["/".join([*a.file.folders, QUICK_DRAW.sub("", a.file.stem), a.key]) for a in arrays]
    names = [re.split(r"([/_])", composed(path).rstrip("/")) for path in paths]
    if len(names) == 1:
        return [QUICK_DRAW.sub("", arrays[0].file.stem)]
    start = len(commonprefix([name[:-1] for name in names]))  # noqa: RUF071 (of lists)
    end = len(commonprefix([name[:start:-1] for name in names]))  # noqa: RUF071
    return ["".join(name[start : len(name) - end]).partition("/")[0] for name in names]
