"""Read tables that have a row for each picture file, with its name and its label."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from os.path import isfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from mark1.errors import Mark1Error, some, within
from mark1.stimuli.readers import cells, files
from mark1.stimuli.readers.files import File
from mark1.stimuli.readers.formats import text
from mark1.stimuli.readers.parts import part_named
from mark1.stimuli.readers.table import LABEL_HEADS, WIDEST, Column, Table, labels_in, plain

NAME_HEAD = re.compile(r"(?i)image|img|file|name")
INDEX_HEAD = re.compile(r"(index|unnamed).*|")  # pandas's numbers for its rows, in any order
TABLES = re.compile(r"(?i)\.([ct]sv|jsonl)|(train|test|val|label).*\.txt")  # others may be notes

Finder = Callable[[str], list[File]]  # returns the pictures that a cell may mean


class Listing(NamedTuple):
    """What tables say of the pictures that they list. A label or a part may be empty."""

    labels: dict[File, str]
    parts: dict[File, str]
    tables: list[str]  # the names of those that give labels


def read(tables: list[File], pictures: list[File], asked: str, root: Path | None = None) -> Listing:
    """Read those of the files that are tables of these pictures, and pass over the rest.

    `asked` is the column that the user names, or "". Paths may lead from a `root` to any picture.
    """
    by_ending = defaultdict(list)
    for picture in pictures if tables else []:
        for name in {picture.name, picture.stem}:
            for ending in _endings(*picture.folders, name):
                by_ending[ending].append(picture)
    listing = Listing({}, {}, [])
    for file in tables:
        find = partial(_find, by_ending, file, root)
        table = _table(file, find)
        naming = [one for one in table.columns if _names_some(one, find)]
        are_answers = any(one.head == "confidence" for one in table.columns)  # of `classify`
        if naming and (asked or not are_answers):
            names = max(naming, key=partial(_likeness_to_names, table))
            with within(file):
                _enter(listing, file, table, names, find, asked)
    return listing


def _enter(
    listing: Listing, file: File, table: Table, names: Column, find: Finder, asked: str
) -> None:
    """Add a table's rows to the listing. Refuse a missing picture, and one that is listed twice."""
    found = [find(name) for name in names.cells]
    if lost := [f"{names.cells[n]!r} ({table.place(n)})" for n, its in enumerate(found) if not its]:
        raise Mark1Error(f"it lists pictures that are not there: {some(lost, 20)}")
    parts, others = [file.stem] * len(found), []
    for one in table.columns:
        if one is names:
            continue
        if all(map(part_named, map(str, one.cells))):
            parts = one.cells
        else:
            others.append(one)
    labels, _ = labels_in(others, asked)
    for row, (picture, *alike) in enumerate(found):
        with within(table.place(row)):
            if alike:
                raise Mark1Error(f"it could mean {picture} or {alike[0]}; write more of the path")
            _record(listing.parts, picture, part_named(parts[row]))
            if labels is not None:
                if labels[row] == "":
                    raise Mark1Error("the label is empty")
                _record(listing.labels, picture, str(labels[row]))
    if labels is not None:
        listing.tables.append(file.name)


def _record(known: dict[File, str], picture: File, value: str) -> None:
    """Keep a picture's label or part, and refuse a second one."""
    known[picture] = first = known.get(picture) or value
    if value not in ("", first):
        raise Mark1Error(f"{picture} is both {first!r} and {value!r}; name one table with --labels")


def _table(file: File, find: Finder) -> Table:
    """Read a file as a table, which is empty if the file is something else."""

    def is_card(row: list[str]) -> bool:
        names = (cells.names_picture(cell) or find(cell) for cell in row)
        is_numbered = row[0].isdigit() and row[0] != "0"  # its picture may be missing
        return len(row) < WIDEST and (is_numbered or any(names))

    try:
        if file.suffix in (".json", ".jsonl"):
            return text.read_json(file)
        if start := text.find_start(file, is_card):
            return text.read(file, *start)
    except Mark1Error:
        if TABLES.search(file.name):
            raise
    return Table(file, [])


def _names_some(column: Column, find: Finder) -> bool:
    """Say whether a column names pictures. Of numbers, most must fit just one."""
    counts = [len(find(cell)) for cell in column.cells[: text.SAMPLE]]
    return any(counts) if column.names_pictures else median(counts) == 1


def _likeness_to_names(table: Table, column: Column) -> tuple[bool, ...]:
    """Rank a column by its suffixes, and then by its head and its order.

    A count of the rows may fit numbered pictures too, and may be called "id". A column such as
    "card_id" beats it by having an order of its own. One with any other head does not.
    """
    head = plain(column.head)
    may_be_labels = head in LABEL_HEADS or len(table.columns) < 3
    may_be_ids = not (may_be_labels or INDEX_HEAD.fullmatch(head))
    is_distinct = len(set(column.cells)) == len(column.cells)
    own_order = may_be_ids and is_distinct and bool((np.diff(column.numbers) != 1).any())
    return (
        column.names_pictures,
        bool(NAME_HEAD.match(head)),
        own_order and head.endswith("id"),
        head == "id",
        own_order,
        may_be_ids,
    )


def _find(
    by_ending: dict[str, list[File]], table: File, root: Path | None, cell: object
) -> list[File]:
    """Return the pictures that fit a cell best. It is an id, or a path from any computer."""
    if root and cells.names_picture(cell) and isfile(path := root / str(cell)):  # noqa: PTH113
        return [files.one_file(path)]
    endings = _endings(*table.folders, *re.split(r"[/\\]", str(cell)))
    alike = next(filter(None, map(by_ending.get, endings)), [])
    if alike[1:] and (part := part_named(table.path)):  # train.csv means those in train/
        return [file for file in alike if part_named(file.path) == part] or alike
    return alike


def _endings(*steps: str) -> list[str]:
    """Return the endings of a path, the longest first. A spreadsheet writes 007 as 7 or 7.0."""
    keys = [re.sub(r"^0+(?=\d+$)|(?<=\d)\.0$", "", files.composed(step)) for step in steps]
    return ["/".join(keys[start:]) for start in range(len(keys))]
