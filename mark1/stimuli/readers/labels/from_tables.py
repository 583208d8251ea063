"""Read tables that have a row for each picture file, with its name and its label."""

import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import islice
from operator import attrgetter
from os.path import isfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mark1.errors import Mark1Error, some, within
from mark1.stimuli.readers import files
from mark1.stimuli.readers.files import File
from mark1.stimuli.readers.formats import text
from mark1.stimuli.readers.labels import from_columns
from mark1.stimuli.readers.labels.tidying import composed
from mark1.stimuli.readers.parts import part_named

GUESSES = re.compile(r"(?i)submission|prediction")  # tables whose labels are not the truth
ID_HEAD = re.compile(r"(?i)^(id$|image|img|file)")
NARROW = 8  # columns: the numbers of a wider table are not taken for the names of pictures


class Entry(NamedTuple):
    """What one row of a table says of a picture. The label and the part may be empty."""

    file: File
    label: str
    part: str
    table: File


class PictureFinder:
    """Finds the picture that a cell means. Its path may be from another computer, or just an id.

    For a table that is named `alone`, it looks in the table's folder and one level below.
    """

    def __init__(self, pictures: list[File], alone: Path | None = None) -> None:
        self._pictures, self._alone = pictures, alone

    @cached_property
    def by_ending(self) -> dict[tuple[str, ...], list[File]]:
        """The pictures, filed under every ending of their paths."""
        nearby = files.files_beside(self._alone, depth=1) if self._alone else []
        found = defaultdict(list)
        for file in self._pictures or [f for f in nearby if from_columns.names_picture(f.name)]:
            for ending in _endings(*file.folders, file.stem):
                found[ending].append(file)
        return found

    def find(self, cell: str, table: File) -> list[File]:
        """Return the pictures that fit a cell best."""
        *folders, name = re.split(r"[/\\]", cell.strip())
        stem = name
        if from_columns.names_picture(name):
            if self._alone and isfile(path := self._alone.parent / cell.strip()):  # noqa: PTH113
                return [files.one_file(path)]
            stem = files.split_suffix(name)[0]
        alike = next(filter(None, map(self.by_ending.get, _endings(*folders, stem))), [])
        for fits in (
            lambda file: name in (file.name, file.stem),  # and not just alike but for case
            lambda file: file.folders[: len(table.folders)] == table.folders,
            lambda file: part_named(table.stem) in {*map(part_named, file.folders)} - {""},
        ):
            alike = list(filter(fits, alike)) or alike
        return alike


def read_all(others: list[File], pictures: list[File], column: str, wary: bool) -> list[Entry]:
    """Read those of the `others` that are such tables.

    Beside class folders be `wary`: pass over a faulty table, and over a column such as "writer".
    """
    finder, entries = PictureFinder(pictures), []
    side_files = {file.stem for file in pictures}  # such as 1.json beside 1.png
    for file in others:
        if file.name and file.stem not in side_files and not GUESSES.search(file.name):
            with suppress(Mark1Error) if wary else nullcontext():
                entries += read(file, finder, column, wary)
    return entries


def read(table: File, finder: PictureFinder, column: str, wary: bool = False) -> list[Entry]:
    """Read a table's rows, or return none if no column of it names pictures."""
    sample = []
    is_table = table.suffix in (".csv", ".tsv", ".jsonl")  # any other file may be anything
    with nullcontext() if is_table else suppress(Mark1Error):
        sample = [cells for _, cells in islice(text.rows(table), text.SAMPLE)]
    if not (start := _start(sample, table, finder)):
        return []
    first, place = start
    header, width = sample[first - 1] if first else [], len(sample[first])
    if len(header) < max(width - 1, min(width, 2)):
        header = []  # it is only a title
    heads = [""] * (width - len(header)) + header if header else from_columns.numbered(width)
    if "confidence" in heads and not column:  # what `classify` wrote
        return []
    text.check_length(table)
    body = {
        line: (cells + [""] * len(heads))[: len(heads)]
        for line, cells in islice(text.rows(table), first, None)
        if cells != header and not from_columns.is_total("".join(cells[: place + 1]))
    }
    data = dict(enumerate(np.array([*body.values()], object).T))
    pictures = _find_all(dict(zip(body, data.pop(place), strict=True)), table, finder)
    parts = [table.stem] * len(body)
    for n, cells in list(data.items()):
        if all(map(part_named, cells)):
            parts = data.pop(n)
        elif not any(cells) or (wary and header and not from_columns.is_label_head(heads[n])):
            del data[n]
    with within(table):
        labels, _ = from_columns.choose_labels(heads, data, column)
    if labels is None:
        labels = [""] * len(body)
    elif "" in labels:
        raise Mark1Error(f"{table}, line {list(body)[list(labels).index('')]}: the label is empty")
    rows = zip(pictures, labels, map(part_named, parts), strict=True)
    return [Entry(*row, table) for row in rows]


def merged(entries: list[Entry], field: str) -> dict[File, str]:
    """Return each picture's "label" or "part", and refuse a picture that is given two."""
    first: dict[File, Entry] = {}
    for entry in filter(value := attrgetter(field), entries):
        if value(other := first.setdefault(entry.file, entry)) != value(entry):
            places = " and ".join(f"{value(one)!r} in {one.table}" for one in (other, entry))
            raise Mark1Error(f"{entry.file} is both {places}; name one table with --labels")
    return {file: value(entry) for file, entry in first.items()}


def _start(sample: list[list[str]], table: File, finder: PictureFinder) -> tuple[int, int] | None:
    """Return the first row and the column in which a table names pictures, if it does."""
    for first, cells in enumerate(sample):
        places = [
            n
            for n, cell in enumerate(cells[: from_columns.WIDEST])
            if from_columns.names_picture(cell)
        ]
        if not places and len(cells) <= NARROW and table.suffix != ".json":
            # They may be ids, such as 4: in the first column, or in one that is headed "id".
            above = sample[max(first - 1, 0)]
            place = next((n for n, head in enumerate(above) if ID_HEAD.search(head)), 0)
            places = [place] if finder.find("".join(cells[place : place + 1]), table) else []
        for place in places:
            # Prose may mention a picture, but it does not name a new one in every row.
            names = {row[place] for row in sample[first:] if len(row) > place}
            if 2 * len(names) > len(sample) - first and any(finder.find(n, table) for n in names):
                return first, place
    return None


def _find_all(names: dict[int, str], table: File, finder: PictureFinder) -> list[File]:
    """Return the picture that each line names, or name all those that are missing."""
    pictures, missing = [], []
    for line, name in names.items():
        found = finder.find(name, table)
        if len(found) > 1:
            raise Mark1Error(
                f"{table}, line {line}: {name!r} could be {found[0]} or {found[1]}; "
                "write more of its path in the table"
            )
        pictures += found
        if not found:
            missing.append(f"{name!r} (line {line})")
    if missing:
        raise Mark1Error(f"{table} lists pictures that are not there: {some(missing, 20)}")
    return pictures


def _endings(*steps: str) -> list[tuple[str, ...]]:
    """Return the endings of a path, the longest first, spelled so that near misses match.

    A spreadsheet writes 007 as 7 or 7.0, and Windows ignores case.
    """
    keys = tuple(
        re.sub(r"^0+(?=\d+$)|(?<=\d)\.0$", "", composed(step).casefold()) for step in steps
    )
    return [keys[start:] for start in range(len(keys))]
