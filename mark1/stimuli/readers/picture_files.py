"""Read a data set that has a file for each picture: split it into parts, and label each."""

import re
from functools import partial

import numpy as np

from mark1.camera import PictureFile
from mark1.errors import Mark1Error
from mark1.stimuli.readers import layouts, name_tables
from mark1.stimuli.readers.cards import Parts, RawCards
from mark1.stimuli.readers.files import File, note_left_out
from mark1.stimuli.readers.layouts import LABEL, NAME_FILE, Labelling
from mark1.stimuli.readers.name_tables import Listing
from mark1.stimuli.readers.parts import part_named, split

NOT_TABLES = re.compile(
    r"(?i)^$|submission|prediction|^(readme|licen[cs]e)|\.md$|^(notes|classes)\.(txt|json)|class.?name"
)
PACKED = re.compile(r"\.(zip|tar|tgz|7z|rar|np[yz]|parquet|mark1work)")  # these may hold pictures
NO_LABELS = (
    "put each class in a sub-folder, start each name with its label as in A_001.png, "
    f'or give --labels with a table of names and labels, or with a pattern such as "*_{LABEL}"'
)
PASS_OVER = f'To go by the paths and not by a table, give --labels a pattern such as "{LABEL}/*"'


def listing_of(
    pictures: list[File], others: list[File], table: File | None, option: str
) -> Listing:
    """Read the `table` that the user names, or else those in the folder."""
    stems = {file.stem for file in pictures}  # 1.json beside 1.png is no table
    tables = [f for f in others if f.stem not in stems and not NOT_TABLES.search(f.name)]
    if LABEL in option:  # lists such as train.txt still give the parts
        tables, option = [f for f in tables if f.suffix == ".txt" and part_named(f.stem)], ""
    try:
        listing = name_tables.read([table] if table else tables, pictures, option)
    except Mark1Error as error:
        raise Mark1Error(f"{error}. {PASS_OVER}") from None
    if (table or option) and not listing.parts:
        raise Mark1Error(
            f"--labels {table or option} is no table that names these pictures, no column of one, "
            f"and no pattern with {LABEL} in it"
        )
    return listing


def parts_of(pictures: list[File], others: list[File], listing: Listing, option: str) -> Parts:
    """Split pictures into parts, and label each. Any `option` means that the user has said how."""
    named = {"/".join(f.folders): layouts.class_name(f) for f in others if f.name == NAME_FILE}
    tables = ", ".join(dict.fromkeys(listing.tables))
    told = Labelling(listing.labels, tables, tables)
    if LABEL in option:
        told = layouts.by_pattern(pictures, option, named)
    parts_in_names = all(part_named(file.stem) for file in pictures)  # as in train_7_001.png

    def may_name_a_part(file: File) -> list[str]:
        if part := listing.parts.get(file):
            return [part]
        folders = file.folders[:-1] if "/".join(file.folders) in named else file.folders
        names = [name for name in folders if name != told.labels.get(file)]
        return [*names, file.stem] if parts_in_names else names

    found: Parts = {}
    known: set[str] = set()
    unused = set(pictures) | {file for file in others if PACKED.fullmatch(file.suffix)}
    for part, files in split(pictures, may_name_a_part).items():
        layout = told if option else layouts.choose(files, told, named, known)
        known = known or layout.classes
        found[part] = partial(_cards, files, layout)
        unused -= layout.labels.keys() & files or set(files)
        if layout.name == layouts.FOLDERS:
            _note_empty_classes(layout, pictures, others)
    note_left_out("fit no class or part", unused)
    return found


def _cards(files: list[File], layout: Labelling) -> RawCards:
    """Return the pictures that have a label, or all of them if none has."""
    labels = {file: layout.labels[file] for file in files if file in layout.labels}
    pictures = [PictureFile(file.source) for file in labels or files]
    if not labels:
        return RawCards(pictures, None, NO_LABELS)
    return RawCards(pictures, np.array(list(labels.values()), object), layout.name)


def _note_empty_classes(layout: Labelling, pictures: list[File], others: list[File]) -> None:
    """Tell the user of folders that lie beside the classes and hold no pictures."""
    parents = {file.folders[:-1] for file in layout.labels}
    full = {file.folders[:n] for file in pictures for n in range(len(file.folders) + 1)}
    beside = {file.folders for file in others if file.folders[:-1] in parents}
    note_left_out("hold no pictures", ["/".join(way) for way in beside - full])
