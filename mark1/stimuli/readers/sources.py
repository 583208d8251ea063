"""Find out what kind of data a path or an object holds, and hand it to the reader for that kind."""

from collections.abc import Sequence
from os.path import isfile
from pathlib import Path
from typing import Any

import numpy as np

from mark1.camera import PictureFile, Polarity, is_picture_file
from mark1.errors import Mark1Error
from mark1.stimuli.readers import array_files, cells, files, name_tables, picture_files
from mark1.stimuli.readers.cards import FOR_FEATURES, Parts, RawCards, shaped, with_labels
from mark1.stimuli.readers.formats import sheet, unsupported, work_file
from mark1.stimuli.readers.parts import TEST
from mark1.stimuli.readers.table import Column, Table, cards_in

IN_MEMORY = "the data"  # its name in messages
FIGURES = 20  # beside a file of arrays, up to so many pictures may only illustrate it
NO_PICTURES = "holds no pictures, and no file of them; name a file to learn why"
NO_ROWS = (
    "has no rows of pixels, and names no picture in its folder or one level below. If it holds "
    f"labels, name their pictures; if it is a table, save it as CSV UTF-8; {FOR_FEATURES}"
)


def of_path(path: Path, option: str = "") -> Parts:
    """Find the parts of the data at a path. `option` is what the user gave as --labels, or ""."""
    with files.reading(path):
        is_folder = files.is_folder(path)
        pictures, others = files.pictures_and_others(path) if is_folder else ([], [_checked(path)])
        nearby = others if is_folder else files.files_beside(path)
    given = next((f for f in nearby if f.name and option in (f.name, f.path)), None)
    if isfile(option):  # noqa: PTH113
        given = files.one_file(Path(option))
    name = "" if given else option  # of a column or an array, or a pattern
    are_figures = len(pictures) <= FIGURES and len({file.folders for file in pictures}) <= 1
    if are_figures and (
        parts := work_file.parts_of(others) or array_files.parts_of(others, nearby, given, name)
    ):
        return parts
    if pictures:
        listing = picture_files.listing_of(pictures, others, given, name)
        return picture_files.parts_of(pictures, others, listing, option)
    if not is_folder:
        listing = name_tables.read(others, _pictures_near(path), name, path.parent)
        if listing.parts:
            return picture_files.parts_of(list(listing.parts), [], listing, path.name)
    advice = next(filter(None, map(unsupported.advice, others)), "")
    raise Mark1Error(advice or f"{path} {NO_PICTURES if is_folder else NO_ROWS}")


def of_object(source: Any, labels: Any) -> RawCards:
    """Read a DataFrame, an array or a list. `labels` are the labels, or name a column."""
    if hasattr(source, "columns"):  # of pandas or polars
        pairs = ((head, source[head]) for head in source.columns)
        if hasattr(source, "items"):  # in pandas, two columns may have one head
            pairs = source.items()
        columns = [Column(str(head), series.to_numpy()) for head, series in pairs]
        asked, labels = (labels, None) if isinstance(labels, str) else ("", labels)
        found = cards_in(Table(IN_MEMORY, columns), asked)
    elif isinstance(source, Sequence) or hasattr(source, "__array__"):
        pictures = cells.as_pictures(source, IN_MEMORY)
        found = shaped(RawCards(pictures, None, "give them as labels="), IN_MEMORY)
    else:
        raise Mark1Error(f"a deck is a path, a name, a DataFrame or pictures, not {source!r:.60}")
    if labels is None:
        return found
    given = np.asarray(list(labels) if isinstance(labels, str) else labels)
    return with_labels(found, given, "the labels given", IN_MEMORY)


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
    parts = of_path(path)
    return (parts.get(TEST) or [*parts.values()][-1])()


def _checked(path: Path) -> files.File:
    """Return a file that is named by itself, unless it is plain that it is no data set."""
    if not path.is_file():
        cause = "it is not a file" if path.exists() else "there is no such file or folder"
        raise Mark1Error(f"cannot read {path}: {cause}")
    if path.stat().st_size == 0:
        raise Mark1Error(f"{path} is empty")
    if is_picture_file(path):
        advice = "give its folder, or --rows if it is a sheet of examples"
        raise Mark1Error(f"{path} is one picture, not a data set; {advice}")
    return files.one_file(path)


def _pictures_near(table: Path) -> list[files.File]:
    """List the pictures in a table's folder, and one level below."""
    near = files.files_beside(table) + files.files_beside(table, "[!.]*/[!.]*")
    return [file for file in near if cells.names_picture(file.name)]
