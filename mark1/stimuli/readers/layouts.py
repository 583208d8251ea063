"""Label pictures by their paths: try a short list of --labels patterns, and see which fits."""

import re
from collections import Counter
from statistics import median_high
from typing import NamedTuple

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File, composed
from mark1.stimuli.readers.parts import part_named

LABEL = "{label}"
WILDCARDS = {
    LABEL: "([^/]+?)",
    "{n}": r"[-_ .(!]*(?<!\d)\d+\)?(?: [^/]*)?",  # such as _001, .12, (2) or "_3 - Copy"
    "**": ".*",
    "*": "[^/]*",
}
FOLDERS = "their folders"
NAME_FILE = "class-name.txt"  # holds a class's name where the folder's own name cannot
HOLDERS = re.compile(r"(?i)(im(age|g)|pic(ture)?|photo|png|jpe?g|data(set)?)s?")  # not classes
WORDS = re.compile(r"[^\W\d_]{2}\D*")  # a name such as "preview", which holds no label

# Names that mark their label, as id_4_label_7 and Teachable Machine's "Class 1-!-0" do.
MARKED = "*label_{label}", "{label}-!-*"
# One character in these places may be the label, though another layout fits too.
DOUBTFUL = "{label}", "{label}_*", "{label}{n}", "*{n}_{label}", "*digit{label}"

ClassNames = dict[str, str]  # the path of each folder that holds a NAME_FILE, and what that says


class Labelling(NamedTuple):
    """The labels that a pattern or a table gives. A picture may get none."""

    labels: dict[File, str]
    name: str  # as in "labelled by ..."
    option: str = ""  # what to give as --labels to pick it

    @property
    def classes(self) -> set[str]:
        return set(self.labels.values())

    @property
    def recurs(self) -> bool:
        """Whether its labels come up often enough to sort the pictures into groups."""
        return len(self.classes) <= len(self.labels) * 2 / 3


def by_pattern(files: list[File], pattern: str, named: ClassNames) -> Labelling:
    """Label pictures by a pattern for the end of their paths. Several labels in it are joined."""
    pieces = re.findall(r"\{label}|\{n}|\*\*|.", pattern.replace("\\", "/"))
    body = "".join(WILDCARDS.get(piece, re.escape(piece)) for piece in pieces)
    regex = re.compile(rf"(?:^|/){body}(?:\.\w+)?$", re.DOTALL)
    labels = {
        file: named.get(match.string[: match.end(1)], composed(" ".join(match.groups())))
        for file in files
        if (match := regex.search(file.path))
    }
    return Labelling(labels, FOLDERS if f"{LABEL}/" in pattern else "their names", pattern)


def choose(files: list[File], by_table: Labelling, named: ClassNames, known: set[str]) -> Labelling:
    """Return the layout that fits these pictures. If several disagree, ask which is meant.

    `known` are the classes of the training part, if this is another part.
    """
    depth = median_high(len(file.folders) for file in files)
    levels = (by_pattern(files, "*/" * n + "{label}/**", named) for n in range(depth))
    folders = [one for one in levels if _covers(one, files) and not _only_wraps(one, named)]
    found = [one for one in folders if len(one.classes) > 1]
    if not by_table.labels.keys().isdisjoint(files):
        found.append(by_table)
    found = (found + _by_names(files, "[^_]+", *MARKED)) or _by_start(files)
    if not found:  # the pictures may all be of one class
        lone = [one for one in folders if one.classes <= known or not known]
        return lone[-1] if lone else Labelling({}, FOLDERS)
    # Beside classes of one character, as in A/7.png, a digit only counts the pictures.
    form = r"\D" if max(map(len, found[0].classes)) == 1 else "."
    found += [one for one in _by_names(files, form, *DOUBTFUL) if one.recurs]
    found = [one for one in found if one.classes <= known] or found
    if all(_agree(found[0], other) for other in found[1:]):
        return found[0]
    example = max(files, key=lambda file: len({one.labels.get(file) for one in found} - {None}))
    choices = [f'"{one.option}" for {one.labels.get(example)}' for one in found]
    raise Mark1Error(f"it is unclear what {example} shows: give --labels {', or '.join(choices)}")


def class_name(name_file: File) -> str:
    """Read the name of a class from its NAME_FILE. Bytes that are no UTF-8 are refused later."""
    with name_file.open() as file:
        text = str(file.read(), "utf-8-sig", "surrogateescape")
    return text.removesuffix("\n").removesuffix("\r")


def _by_names(files: list[File], form: str, *patterns: str) -> list[Labelling]:
    """Return the first of these patterns, if any, that gives several labels, all of this form."""
    cards = [file for file in files if not WORDS.fullmatch(file.stem)]
    for pattern in patterns:
        layout = by_pattern(cards, pattern, {})
        has_form = all(re.fullmatch(form, label) for label in layout.classes)
        if has_form and len(layout.classes) > 1 and _covers(layout, files):
            return [layout]
    return []


def _by_start(files: list[File]) -> list[Labelling]:
    """Return the layout, if it fits, in which each name starts with a letter, words or a number."""
    numbered = "{label}{n}"
    if all(part_named(file.stem) for file in files):  # as in train_7_001.png
        numbered = "*_" + numbered
    return (
        _by_names(files, r"\D", "{label}", "{label}_*")
        or _by_names(files, r"\D+|\d", numbered)
        or [one for one in _by_names(files, r"\d{1,3}", numbered) if one.recurs]  # and not ids
    )


def _covers(layout: Labelling, files: list[File]) -> bool:
    """Say whether a layout labels at least half of the pictures."""
    return 2 * len(layout.labels) >= len(files)


def _only_wraps(folders: Labelling, named: ClassNames) -> bool:
    """Say whether nearly all the pictures are in one folder, called "images" or the like."""
    name, most = Counter(folders.labels.values()).most_common(1)[0]
    is_wrapper = HOLDERS.fullmatch(name) or (part_named(name) and len(folders.classes) == 1)
    return bool(is_wrapper) and name not in named.values() and most >= 0.9 * len(folders.labels)


def _agree(one: Labelling, other: Labelling) -> bool:
    """Say whether two layouts group the pictures alike, whatever they call the groups."""
    pairs = {(label, other.labels[f]) for f, label in one.labels.items() if f in other.labels}
    return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))
