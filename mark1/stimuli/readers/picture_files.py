"""Label a data set that has a file for each picture, by the one layout that fits it."""

import re
from functools import partial

import numpy as np

from mark1.camera import PictureFile
from mark1.errors import Mark1Error
from mark1.stimuli.readers.cards import Parts, RawCards
from mark1.stimuli.readers.files import File, note_left_out
from mark1.stimuli.readers.labels import from_paths, from_tables
from mark1.stimuli.readers.labels.from_paths import FOLDERS, LABEL, NAME_FILE, Labelling
from mark1.stimuli.readers.parts import WHOLE, part_named, split

PACKED = re.compile(r"\.(zip|tar|tgz|7z|rar|np[yz]|parquet|mark1work)")  # these may hold pictures
NO_LABELS = (
    "put each class in a sub-folder, start each name with its label as in A_001.png, "
    f'or give --labels with a table of names and labels, or with a pattern such as "*_{LABEL}"'
)


def label_parts(
    pictures: list[File], others: list[File], table: File | None, option: str
) -> dict[str, Labelling]:
    """Split the pictures of a folder into parts, and find the layout of each.

    The user may have named a `table`, or given an `option`: a pattern, or a table's column.
    """
    named = {file.folders: from_paths.class_name(file) for file in others if file.name == NAME_FILE}
    chosen = from_paths.by_pattern(pictures, option) if LABEL in option else {}
    parts_in_names = all(part_named(file.stem) for file in pictures)  # as in train_7_001.png

    def may_name_a_part(file: File) -> list[str]:
        steps = enumerate(file.folders, 1)
        names = [s for n, s in steps if file.folders[:n] not in named and s != chosen.get(file)]
        return [*names, file.stem] if parts_in_names else names

    parts = split(pictures, may_name_a_part)
    if LABEL in option:
        return {part: _only(chosen, its, f"the pattern {option}") for part, its in parts.items()}
    told = table or option
    wary = not told and any(from_paths.by_folders(files, named) for files in parts.values())
    entries = from_tables.read_all([table] if table else others, pictures, option, wary)
    if told and not entries:
        raise Mark1Error(
            f"--labels {told} is no table that names these pictures, no column of one, "
            f"and no pattern with {LABEL} in it"
        )
    found = by_tables(entries, parts)
    known: set[str] = set()
    for part in [] if told else found:
        found[part] = _one_layout(found[part], named, known)
        known = known or {*found[part].labels.values()}
    return found


def by_tables(
    entries: list[from_tables.Entry], parts: dict[str, list[File]] | None = None
) -> dict[str, Labelling]:
    """Label each part as the tables say. If the tables give parts of their own, those hold."""
    labels, listed = from_tables.merged(entries, "label"), {}
    if len({entry.part for entry in entries} - {WHOLE}) > 1:
        part_of = from_tables.merged(entries, "part")
        listed = split(list(part_of), lambda file: [part_of[file]])
    parts = listed or parts or {WHOLE: [*dict.fromkeys(entry.file for entry in entries)]}
    tables = ", ".join(dict.fromkeys(entry.table.name for entry in entries))
    return {part: _only(labels, files, tables) for part, files in parts.items()}


def as_parts(layouts: dict[str, Labelling]) -> Parts:
    """Return a function for each part that gives its cards."""
    return {part: partial(_cards, layout) for part, layout in layouts.items()}


def note_unused(parts: dict[str, Labelling], pictures: list[File], others: list[File]) -> None:
    """Tell the user of pictures and archives that are left out, and of empty class folders."""
    unused = set(pictures).difference(*(part.labels or part.files for part in parts.values()))
    note_left_out(
        "fit no class or part", unused | {f for f in others if PACKED.fullmatch(f.suffix)}
    )
    ways = {file.folders for part in parts.values() if part.name == FOLDERS for file in part.labels}
    parents = {way[:-1] for way in ways}
    empty = {file.folders for file in others} - {
        way[:n] for way in ways for n in range(len(way) + 1)
    }
    note_left_out("hold no pictures", ["/".join(way) for way in empty if way[:-1] in parents])


def _only(labels: dict[File, str], files: list[File], name: str) -> Labelling:
    """Return the layout that gives these files their `labels`."""
    return Labelling(files, {file: labels[file] for file in files if file in labels}, name, name)


def _one_layout(by_table: Labelling, named: from_paths.ClassNames, known: set[str]) -> Labelling:
    """Return the layout that fits a part. If several fit and they disagree, ask which is meant.

    `known` are the classes of the training part, if this is another part.
    """
    files = by_table.files
    fitting = from_paths.by_folders(files, named)
    if by_table.labels:
        fitting.append(by_table)
    fitting += from_paths.by_names(files, fitting)
    fitting = [one for one in fitting if known.issuperset(one.labels.values())] or fitting
    if not fitting:
        return from_paths.as_one_class(files, named, known)
    if all(_agree(fitting[0], other) for other in fitting[1:]):
        return fitting[0]
    example = max(files, key=lambda file: len({one.labels.get(file) for one in fitting} - {None}))
    choices = [f'"{one.option}" for {one.labels.get(example)}' for one in fitting]
    raise Mark1Error(f"it is unclear what {example} shows: give --labels {', or '.join(choices)}")


def _agree(one: Labelling, other: Labelling) -> bool:
    """Say whether two layouts group the pictures alike, whatever they call the groups."""
    pairs = {(label, other.labels[f]) for f, label in one.labels.items() if f in other.labels}
    return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))


def _cards(layout: Labelling) -> RawCards:
    """Return the pictures that have a label, or all of them if none has."""
    pictures = [PictureFile(file.source) for file in layout.labels or layout.files]
    if not layout.labels:
        return RawCards(pictures, None, NO_LABELS)
    return RawCards(pictures, np.array(list(layout.labels.values()), object), layout.name)
