"""Read a data set with many pictures in each file, and pair them with their labels by name."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np

from mark1.errors import Mark1Error, some
from mark1.stimuli.deck import pooled
from mark1.stimuli.readers.cards import Parts, RawCards, is_one_hot, shaped, with_labels
from mark1.stimuli.readers.files import File, check_limits, composed, note_left_out
from mark1.stimuli.readers.flat_rows import side_of
from mark1.stimuli.readers.formats import binary, parquet, sideways, text, unsupported
from mark1.stimuli.readers.parts import PARTS, split, words
from mark1.stimuli.readers.table import Table, cards_in

PICTURE_WORDS = "images image imgs img x pictures data features inputs".split()  # noqa: SIM905
LABEL_WORDS = "labels label lbls y targets target outputs class".split()  # noqa: SIM905
COMMON_WORDS = {*PICTURE_WORDS, *LABEL_WORDS, *words("idx ubyte csv tsv txt npy npz arr")}
PIECE_WORDS = {*PICTURE_WORDS, *words("part batch shard chunk")}  # batch_1 is a piece
CLASS_WORDS = words("class label digit")  # digit_1_images is a class
# What may be left out of a name: .gz, and the hash in train-00000-of-00002-6cff4c59.parquet.
NEEDLESS = re.compile(r"\.gz|(?<=-of-\d{5})-[0-9a-f]+")
NOT_DATA = re.compile(r"(?i)submission|\.(md|ipynb|html?|js|py|log|names|png|jpg)$")
NARROWEST = 16  # among other files, a table with fewer columns is not taken for pixels
LARGEST = 128  # a square array of up to this side is one picture, and not as many rows of pixels


class Stored(NamedTuple):
    """An array or a table in a file. It is read only when it is wanted."""

    file: File
    key: str  # its name, if the file holds several
    read: Callable[[], Any]
    holds_labels: bool = False

    def __str__(self) -> str:
        return f"{self.key!r} in {self.file}" if self.key else str(self.file)

    @property
    def path(self) -> str:
        """Its folders, its file and its key."""
        return NEEDLESS.sub("", f"{self.file.path}/{self.key}").rstrip("/")

    @property
    def words(self) -> frozenset[str]:
        return words(self.path)

    @property
    def kind(self) -> frozenset[str]:
        """Its words without its numbers, which the pieces of one array share."""
        return frozenset(word for word in self.words if not word.isdigit())

    @property
    def numbers(self) -> frozenset[str]:
        """The numbers in its path, which tell the pieces of one array apart."""
        return self.words - self.kind


def parts_of(files: list[File], nearby: list[File], given: File | None, name: str) -> Parts:
    """Sort the arrays of pictures in these files into parts, if there are any.

    Their labels may lie `nearby`. The user may have `given` a file of them, or the `name` of some.
    """
    held = _stored_in(files, alone=len(files) == 1)
    if not (pictures := [one for one in held if not one.holds_labels]):
        return {}
    asked = bool(given or (name and pictures[0].key))
    if given:
        is_binary = given.suffix == ".parquet" or binary.shapes(given)
        held = _stored_in([given]) if is_binary else [_as_labels(given)]
    elif len(held) == 1:
        held += _stored_in([file for file in nearby if _names_labels(file.stem)])
    labels = [one for one in held if one.holds_labels and words(name) <= words(one.key)]
    if not asked:
        labels = [one for one in labels if _names_labels(f"{one.file.stem} {one.key}")]
    elif not labels:
        raise Mark1Error(f"--labels names no labels; there is only {some(held)}")

    pieces = {one.words for one in pictures}

    def cards(one: Stored) -> RawCards:
        found = _pictures(one, name)
        # Labels that bear the numbers of another piece belong to that piece.
        free = [m for m in labels if m.numbers == one.numbers or one.kind | m.numbers not in pieces]
        if (asked or found.labels is None) and (mate := _labels_for(one, free, asked)):
            where = f"the array {mate.key}" if mate.file == one.file else mate.file.name
            found = with_labels(found, mate.read(), where, one.file)
        return sideways.put_right(found, one.file, nearby)

    parts = split(pictures, lambda one: one.path.split("/"))
    note_left_out("fit no part", set(pictures).difference(*parts.values()))
    return {part: partial(_joined, its, cards) for part, its in parts.items()}


def _stored_in(files: list[File], alone: bool = False) -> list[Stored]:
    """List the arrays and tables in files. One that is there gzipped too counts once.

    A file that is named `alone` may be a table under any name, and with few columns.
    """
    is_card = partial(text.is_pixel_row, narrowest=4 if alone else NARROWEST)
    found: list[Stored] = []
    for file in files:
        if not file.name or unsupported.advice(file) or (NOT_DATA.search(file.name) and not alone):
            continue
        if file.suffix == ".parquet":
            found.append(Stored(file, "", partial(parquet.read, file)))
        elif shapes := binary.shapes(file):
            found += _arrays(file, shapes)
        else:
            with suppress(Mark1Error):  # it may be anything
                start, named = text.find_start(file, is_card), _names_labels(file.stem)
                if named and (not start or text.may_be_labels(file)):
                    found.append(_as_labels(file))
                elif start:
                    found.append(Stored(file, "", partial(text.read, file, *start)))
    # MNIST's files often come under two spellings.
    unique = {one.words if "ubyte" in one.path else one.path: one for one in found}
    return list(unique.values())


def _arrays(file: File, shapes: dict[str, tuple[int, ...]]) -> list[Stored]:
    """List a binary file's arrays. Shape tells labels better than name: y.npy may be letters y."""
    found = []
    for key, shape in shapes.items():
        read = partial(binary.read, file, key)
        named = len(shape) == 2 and _names_labels(f"{file.stem} {key}")
        if named and shape[0] > 1 and side_of(shape[1]):
            named = is_one_hot(read())
        found.append(Stored(file, key, read, holds_labels=named or len(shape) == 1))
    # An .npz may hold more, such as a mean. If its pictures are named as such, that settles it.
    for word in PICTURE_WORDS:
        if pictures := [one for one in found if word in words(one.key) and not one.holds_labels]:
            return pictures + [one for one in found if one.holds_labels]
    return found


def _as_labels(file: File) -> Stored:
    """Take a text file for a list of labels."""
    return Stored(file, "", partial(text.read_labels, file), holds_labels=True)


def _names_labels(name: str) -> bool:
    """Say whether a name has a word such as "labels" or "y" in it, or is numpy's second array."""
    return name.endswith(" arr_1") or not words(name).isdisjoint(LABEL_WORDS)


def _pictures(one: Stored, column: str) -> RawCards:
    """Read an array of pictures, or a table with whatever labels it has."""
    if isinstance(found := one.read(), Table):
        return cards_in(found, column)
    if found.shape == (len(found),) * 2 and len(found) <= LARGEST:
        found = found[None]
    advice = "add an array with a matching name, such as y for X, or name another with --labels"
    return shaped(RawCards(found, None, advice), one.file)


def _labels_for(pictures: Stored, labels: list[Stored], asked: bool) -> Stored | None:
    """Return the labels whose name is most like that of the pictures, and of no other part.

    Unless the user `asked` for them, those in another file must not name another subject.
    """
    distances = {}
    for one in labels:
        differences = one.words ^ pictures.words
        parts = len(differences.intersection(PARTS))
        is_akin = one.file == pictures.file or one.kind <= pictures.kind | COMMON_WORDS
        if (asked and parts < 2) or (is_akin and parts == 0):
            distances[one] = len(differences)
    best = [one for one in distances if distances[one] == min(distances.values())]
    if len(best) > 1:
        raise Mark1Error(f"the labels could be {best[0]} or {best[1]}; name them with --labels")
    return best[0] if best else None


def _joined(arrays: list[Stored], read: Callable[[Stored], RawCards]) -> RawCards:
    """Read one array, the numbered pieces of one, or an array for each class."""
    are_pieces = len({one.kind for one in arrays}) == 1
    pieces: list[RawCards] = []
    cards = size = 0
    for one in arrays:
        pieces.append(found := read(one))
        if found.labels is not None and not are_pieces:
            raise Mark1Error(f"there are several data sets; name one of {some(arrays)}")
        cards, size = cards + len(found.pictures), size + getattr(found.pictures, "nbytes", 0)
        check_limits(f"the data set of {one.file}", cards, size)
    lacking = [piece for piece in pieces if piece.labels is None]
    whole = (lacking or pieces)[0]._replace(pictures=pooled([one.pictures for one in pieces]))
    if not lacking:
        return whole._replace(labels=np.concatenate([piece.labels for piece in pieces]))
    are_classes = arrays[1:] or "numpy_bitmap" in arrays[0].path  # as Quick, Draw! names them
    if len(lacking) < len(pieces) or not are_classes:
        return whole
    if are_pieces and _are_named_as_pieces(arrays):
        advice = "add an array for each piece, such as y_0.npy for X_0.npy"
        return whole._replace(about_labels=f"{advice}, or name each class's array like class_0.npy")
    names = np.repeat(_class_names(arrays), [len(piece.pictures) for piece in pieces])
    return whole._replace(labels=names, about_labels="the arrays' names")


def _are_named_as_pieces(arrays: list[Stored]) -> bool:
    """Say whether arrays in one folder are numbered like X_0 and X_1, and so are not classes."""
    in_one_folder = len({one.file.folders for one in arrays}) == 1
    are_numbered = len({one.numbers for one in arrays}) > 1
    name = words(arrays[0].key or arrays[0].file.stem)
    return in_one_folder and are_numbered and bool(name & PIECE_WORDS) and not name & CLASS_WORDS


def _class_names(arrays: list[Stored]) -> list[str]:
    """Return what differs from one array's path to the next: "cat" in my_cat, cat/1 or cat_1."""
    paths = ["/".join([*one.file.folders, one.file.stem, one.key]).rstrip("/") for one in arrays]
    start = re.sub(r"[^/_]*$", "", commonprefix(paths).replace("%2F", "___"))  # noqa: RUF071
    end = re.sub(r"[^/_]*$", "", commonprefix([path[::-1] for path in paths]))[::-1]  # noqa: RUF071
    names = (path[len(start) :].removesuffix(end) for path in paths)
    return [composed(re.split(r"/|_\d+$", name)[0]) for name in names]
