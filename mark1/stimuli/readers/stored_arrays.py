"""List the arrays in files, tell pictures from labels, and pair the two by their names."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from mark1.errors import Mark1Error
from mark1.stimuli.readers.cards import is_one_hot
from mark1.stimuli.readers.files import File
from mark1.stimuli.readers.flat_rows import side_of
from mark1.stimuli.readers.formats import binary, data_frame, pixel_table, work_file
from mark1.stimuli.readers.parts import part_named, words

PICTURE_WORDS = "images image imgs img x pictures data features inputs".split()  # noqa: SIM905
LABEL_WORDS = "labels label lbls y targets target outputs class".split()  # noqa: SIM905
FORMAT_WORDS = "idx ubyte csv tsv txt npy npz arr gz".split()  # noqa: SIM905
NOT_TABLES = re.compile(r"(?i)^$|submission|\.(md|(nd)?jsonl?|ipynb|html?|js|py|[chmr]|log|names)$")
HUB_HASH = re.compile(r"(?<=-of-\d{5})-[0-9a-f]+")  # as in train-00000-of-00002-6cff4c59.parquet


class StoredArray(NamedTuple):
    """An array in a file, or a table with its own labels. It is read only when it is wanted."""

    file: File
    key: str  # its name, if the file holds several
    read: Callable[[], Any]  # returns an array, or RawCards
    holds_labels: bool = False

    def __str__(self) -> str:
        return f"{self.key!r} in {self.file}" if self.key else str(self.file)

    @property
    def names(self) -> tuple[str, ...]:
        """Its folders, its file and its key."""
        return *self.file.folders, HUB_HASH.sub("", self.file.stem) + self.file.suffix, self.key

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in words(name))

    @property
    def subject(self) -> set[str]:
        """The words that pictures share with their labels: "train", but not "images" or "idx3"."""
        named = {word for word in self.words if not word.isdigit()}
        return named.difference(PICTURE_WORDS, LABEL_WORDS, FORMAT_WORDS)


def arrays_in(file: File, column: str = "", narrowest: int = 16) -> list[StoredArray]:
    """List the arrays in a file. A text file has none if its rows are below the `narrowest`."""
    if narrowest and NOT_TABLES.search(file.name):
        return []
    if file.suffix == work_file.SUFFIX:
        return [StoredArray(file, "", partial(work_file.read, [file]))]
    if file.suffix == ".parquet":
        return [StoredArray(file, "", partial(data_frame.read_parquet, file, column))]
    if shapes := binary.shapes(file):
        return [_array(file, key, shape) for key, shape in shapes.items()]
    if re.search(r"ubyte|\.np[yz]$", file.name):
        raise Mark1Error(f"{file} is not an IDX file or a NumPy array, in spite of its name")
    width = pixel_table.width_of(file)
    if width < 64 and names_labels(file.stem):
        return [as_labels(file)]
    if width < narrowest:
        return []
    return [StoredArray(file, "", partial(pixel_table.read, file, column))]


def as_labels(file: File) -> StoredArray:
    """Take a text file for a list of labels."""
    return StoredArray(file, "", partial(pixel_table.read_labels, file), holds_labels=True)


def names_labels(name: str) -> bool:
    """Say whether a name has a word such as "labels" or "y" in it."""
    return any(word in LABEL_WORDS for word in words(name))


def pictures_among(stored: list[StoredArray]) -> list[StoredArray]:
    """Pick the arrays of pictures. In a file with labels, those named like "images" come first."""
    found: list[StoredArray] = []
    for _, group in groupby(stored, lambda one: one.file):
        arrays = list(group)
        pictures = [one for one in arrays if not one.holds_labels]
        if pictures != arrays:
            named = ([one for one in pictures if word in words(one.key)] for word in PICTURE_WORDS)
            pictures = next(filter(None, named), pictures)
        found += pictures
    return without_copies(found)


def labels_for(pictures: StoredArray, labels: list[StoredArray], asked: bool) -> list[StoredArray]:
    """Return the labels of the same part whose names are most like that of the pictures.

    Unless the user `asked` for them, they have to be on the same subject, or be called labels.
    """
    distances = {
        one: len(one.words ^ pictures.words)
        for one in without_copies(labels)
        if (
            asked
            or one.subject <= pictures.subject
            or (one.file == pictures.file and names_labels(one.key))
        )
        and not any(map(part_named, pictures.subject - one.subject))
    }
    return [one for one in distances if distances[one] == min(distances.values())]


def without_copies(stored: list[StoredArray]) -> list[StoredArray]:
    """Keep one of each array. A file may be there gzipped too, and MNIST's under two spellings."""
    return list({one.words if "ubyte" in one.words else one.names: one for one in stored}.values())


def _array(file: File, key: str, shape: tuple[int, ...]) -> StoredArray:
    """Tell labels from pictures by their shape, more than by name: y.npy may be pictures of y."""
    read = partial(binary.read, file, key)
    named = len(shape) == 2 and (key == "arr_1" or names_labels(f"{file.stem} {key}"))
    if named and shape[0] > 1 and side_of(shape[1]):
        named = is_one_hot(read())
    return StoredArray(file, key, read, holds_labels=named or len(shape) == 1)
