"""Find out what kind of data lies at a path, and hand it to the reader for that kind."""

from os.path import isfile
from pathlib import Path
from typing import Any

import numpy as np

from mark1.camera import PictureFile, Polarity, is_picture_file
from mark1.errors import Mark1Error
from mark1.stimuli.readers import array_files, files, picture_files, stored_arrays
from mark1.stimuli.readers.cards import Parts, RawCards
from mark1.stimuli.readers.formats import sheet, unsupported
from mark1.stimuli.readers.labels import from_tables
from mark1.stimuli.readers.parts import TEST

FIGURES = 20  # beside a file of arrays, up to so many pictures may only illustrate it


def parts_of(path: Path, option: str = "") -> Parts:
    """Find the parts of the data at a path. `option` is what the user gave as --labels, or ""."""
    given = files.one_file(Path(option)) if isfile(option) else None  # noqa: PTH113
    with files.reading(path):
        if not files.is_folder(path):
            return _of_file(path, given, "" if given else option)
        pictures, others = files.pictures_and_others(path)
    for file in others if option and not given else []:
        if option in (file.name, file.path):
            given = file
    if given:
        option = ""
    parts = {}
    if len(pictures) > FIGURES or len({file.folders for file in pictures}) > 1:
        parts = picture_files.label_parts(pictures, others, given, option)
    if not any(len({*part.labels.values()}) > 1 for part in parts.values()):
        held = [one for file in others for one in stored_arrays.arrays_in(file, option)]
        if any(file.suffix == ".mark1work" for file in others):
            machines = [file for file in others if file.suffix == ".mark1"]
            files.note_left_out("hold a machine but no drawings (save the whole work)", machines)
        if stored_arrays.pictures_among(held):
            return array_files.parts_of(held, others, given, option)
    if not pictures:
        for file in others:
            unsupported.check_format(file)
        raise Mark1Error(f"{path} holds no pictures, and no file of them; name a file to learn why")
    parts = parts or picture_files.label_parts(pictures, others, given, option)
    picture_files.note_unused(parts, pictures, others)
    return picture_files.as_parts(parts)


def of_sheets(source: Any, rows: Any, ink: Polarity | None) -> RawCards:
    """Read one sheet, or a folder of them, such as one from each pupil."""
    many = isinstance(source, str | Path) and files.is_folder(Path(source))
    sheets = all_pictures(Path(source)).pictures if many else [source]
    pictures, labels = zip(*(sheet.read_sheet(one, rows, ink) for one in sheets), strict=True)
    return RawCards(np.concatenate(pictures), np.concatenate(labels), "their rows")


def all_pictures(path: Path) -> RawCards:
    """Return a folder's picture files, or else the test part of its arrays, or their only part."""
    if files.is_folder(path) and (pictures := files.pictures_and_others(path)[0]):
        return RawCards([PictureFile(file.source) for file in pictures], None, "")
    parts = parts_of(path)
    return (parts.get(TEST) or [*parts.values()][-1])()


def _of_file(path: Path, given: files.File | None, column: str) -> Parts:
    """Read a file that is named by itself: a table that names pictures, or many pictures."""
    if not path.is_file():
        cause = "it is not a file" if path.exists() else "there is no such file or folder"
        raise Mark1Error(f"cannot read {path}: {cause}")
    if path.stat().st_size == 0:
        raise Mark1Error(f"{path} is empty")
    file = files.one_file(path)
    if entries := from_tables.read(file, from_tables.PictureFinder([], path), column):
        return picture_files.as_parts(picture_files.by_tables(entries))
    unsupported.check_format(file)
    if is_picture_file(path):
        advice = "give its folder, or --rows if it is a sheet of examples"
        raise Mark1Error(f"{path} is one picture, not a data set; {advice}")
    held = stored_arrays.arrays_in(file, column, narrowest=0)
    if not stored_arrays.pictures_among(held):
        raise Mark1Error(f"{path} holds labels; give the pictures that go with them")
    nearby = [other for other in files.files_beside(path) if other.name != file.name]
    if len(held) == 1:  # its labels may be in a file beside it
        named = [stored_arrays.as_labels(f) for f in nearby if stored_arrays.names_labels(f.stem)]
        for other in [one.file for one in named if one.subject <= held[0].subject]:
            held += [one for one in stored_arrays.arrays_in(other) if one.holds_labels]
    return array_files.parts_of(held, nearby, given, column)
