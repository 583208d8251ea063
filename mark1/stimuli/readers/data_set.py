"""Open a data set, and turn its parts into decks, or into pictures to classify."""

import os
from functools import cache, cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mark1.camera import PictureFile, Polarity, with_polarity
from mark1.errors import Mark1Error, check_names
from mark1.stimuli.deck import Deck
from mark1.stimuli.readers import sources
from mark1.stimuli.readers.cards import FOR_FEATURES, Parts, RawCards, class_labels
from mark1.stimuli.readers.files import is_one_picture
from mark1.stimuli.readers.flat_rows import ones_are_ink
from mark1.stimuli.readers.parts import PARTS, TEST, TRAIN, VALIDATION, WHOLE


class DataSet:
    """The data at a path or in memory. Each part is read when it is first wanted.

    `labels` gives the labels, or says where they are. With `rows`, the pictures are sheets, which
    have a row of examples for each of these names.
    """

    def __init__(
        self, source: Any, ink: Polarity | None = None, labels: Any = None, rows: Any = None
    ) -> None:
        self._ink = ink
        is_path = isinstance(source, str | os.PathLike)
        self.name = str(Path(source)) if is_path else sources.IN_MEMORY
        parts: Parts
        if rows is not None:
            self._ink = "dark"  # as the characters are cut out, whatever the sheet's own tone
            parts = {WHOLE: partial(sources.of_sheets, source, rows, ink)}
        elif not is_path:
            parts = {WHOLE: partial(sources.of_object, source, labels)}
        elif isinstance(labels, str | os.PathLike | None):
            parts = sources.of_path(Path(source), os.fspath(labels or ""))
        else:
            raise Mark1Error("for a path, labels= is a file, a column or a pattern")
        self._parts = {part: cache(read) for part, read in parts.items()}
        # Those of train, test and validation that it has. It is empty if the data is not split.
        self.parts = [part for part in parts if part != WHOLE]

    def deck(self, part: str = TRAIN) -> Deck:
        """Return a part. Data that is not split serves as any, and validation cards as a test."""
        check_names([part], PARTS, "part")
        if not self.parts:
            part = WHOLE
        elif part == TEST:
            part = self._held_out() or TEST
        if part not in self._parts:
            raise Mark1Error(f"{self.name} has no {part} part, only {' and '.join(self.parts)}")
        name = f"the {part} part of {self.name}" if part else self.name
        pictures, found, about, _ = self._parts[part]()
        if not len(pictures):
            raise Mark1Error(f"{name} holds no drawings")
        pictures, ink = _with_ink(pictures, self._tone)
        if found is None:
            raise Mark1Error(f"{name} has no labels; {about}")
        labels, classes = class_labels(found, name)
        if "" in classes and isinstance(pictures, np.ndarray):
            raise Mark1Error(f"{name}: picture {np.argmax(labels == '') + 1:,} has no label")
        return Deck(self.name, pictures, labels, classes, ink=ink, part=part, labelled_by=about)

    def test_deck(self) -> Deck | None:
        """Return the cards that the data holds out, if it has any with labels."""
        return self.deck(part) if (part := self._held_out()) else None

    def _held_out(self) -> str | None:
        held = (part for part in (TEST, VALIDATION) if part in self._parts)
        return next((part for part in held if self._parts[part]().labels is not None), None)

    @cached_property
    def _tone(self) -> Polarity | None:
        """The tone of the ink in every part. The first part decides, unless the user has."""
        read_first, *_ = self._parts.values()
        return self._ink or _tone_of(read_first(), self.name)


class Unlabelled(NamedTuple):
    """Pictures that share their ink. If their file cannot be read, there are none, and a fault."""

    name: str
    pictures: Any
    ink: Polarity | None
    fault: str = ""


def read_pictures(names: list[str], ink: Polarity | None = None) -> list[Unlabelled]:
    """Read pictures to classify, from picture files and from whole folders, tables and arrays."""
    piles = []
    for are_single, group in groupby(names, is_one_picture):
        if are_single:
            piles.append(Unlabelled("", [PictureFile(name) for name in group], ink))
            continue
        for name in group:
            try:
                found = sources.all_pictures(Path(name))
                pictures, its_ink = _with_ink(found.pictures, ink or _tone_of(found, name))
                piles.append(Unlabelled(name, pictures, its_ink or "either"))
            except Mark1Error as error:
                piles.append(Unlabelled(name, [], None, str(error)))
    return piles


def _tone_of(found: RawCards, name: str) -> Polarity | None:
    """Work out which tone is the ink. Rows that seem to be measurements have none: refuse them."""
    if found.may_be_features:
        side = found.pictures.shape[1]
        raise Mark1Error(
            f"the rows of {name} do not look like {side} x {side} pictures; {FOR_FEATURES}. "
            "If they are pictures, give --ink light (high numbers are the ink) or --ink dark"
        )
    return "light" if ones_are_ink(found.pictures) else _with_ink(found.pictures, None)[1]


def _with_ink(pictures: Any, ink: Polarity | None) -> tuple[Any, Polarity | None]:
    """Give an array or a list of files one tone. Other pictures each show their own."""
    shared = isinstance(pictures, np.ndarray) or all(isinstance(p, PictureFile) for p in pictures)
    return with_polarity(pictures, ink) if shared else (pictures, ink)
