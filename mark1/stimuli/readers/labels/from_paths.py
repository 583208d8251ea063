"""Find labels in the paths of pictures: in their folders, in their names, or by a pattern."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import count
from os.path import commonprefix
from typing import NamedTuple

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File
from mark1.stimuli.readers.labels.tidying import composed
from mark1.stimuli.readers.parts import ANY_PART, part_named

LABEL = "{label}"
FOLDERS, NAMES = "their folders", "their names"
NAME_FILE = "class-name.txt"  # holds a class's name where the folder's own name cannot
HOLDERS = re.compile(r"(?i)(im(age|g)|pic(ture)?|photo|png|jpe?g|data(set)?)s?")  # not classes

# The forms of a name that are known. The label is the group in brackets.
MARKED = r"(?i)(?:.*(?<=label_|digit_)|.*(?=digit\d))([^\W_]+).*"  # id_4_label_7, w1_digit7
CHARACTER = r"(\D|\d(?!\d))(?:[-_ .(]*\d+\)?(?: .*)?|(?<=\D)_.*)?"  # A, A_001, 7_3, a (2)
WORDS = r"([^\W\d_]+(?:(?:-|[_ ](?=\w\w))[^\W\d_]+)*)[-_ .(]*\d+\)?(?: .*)?"  # cat.12, hot_dog_1
TEACHABLE_MACHINE = r"(.+)-!-\d+"
MOST_FIELDS = 6  # words and numbers in a name of any other form

ClassNames = dict[tuple[str, ...], str]  # the folders that hold a NAME_FILE, and what it says


class Labelling(NamedTuple):
    """What one layout makes of some pictures."""

    files: list[File]
    labels: dict[File, str]  # a picture may have none
    name: str  # as in "labelled by ..."
    option: str = ""  # what to give as --labels to pick it


def by_pattern(files: list[File], pattern: str) -> dict[File, str]:
    """Label pictures by a pattern for the end of their paths, such as "*_{label}".

    A * stands for anything but a slash. Several labels in one pattern are joined.
    """
    escaped = re.escape(pattern.replace("\\", "/")).replace(re.escape(LABEL), "([^/]+?)")
    regex = re.compile("(?:^|/)" + escaped.replace(r"\*", "[^/]*") + r"(?:\.\w+)?$")
    matches = ((file, regex.search(file.path)) for file in files)
    return {file: composed(" ".join(match.groups())) for file, match in matches if match}


def by_folders(files: list[File], named: ClassNames) -> list[Labelling]:
    """Return a layout for each level of folders that sorts most of the pictures into groups."""
    found: list[Labelling] = []
    inside = files
    for depth in count():
        labels = {
            file: named.get(file.folders[: depth + 1], composed(file.folders[depth]))
            for file in inside
            if len(file.folders) > depth
        }
        # A class may keep some of its pictures in deeper folders. A writer keeps nearly all there.
        if len(labels) < (0.75 if found else 0.5) * len(inside):
            break
        name, most = Counter(labels.values()).most_common(1)[0]
        if most == len(labels) or (HOLDERS.fullmatch(name) and most >= 0.9 * len(inside)):
            inside = [file for file in labels if labels[file] == name]  # it only wraps the rest
        else:
            below = min(len(file.folders) for file in labels) - depth
            found.append(Labelling(files, labels, FOLDERS, "*/" * depth + LABEL + "/*" * below))
    return found


def as_one_class(files: list[File], named: ClassNames, known: Collection[str]) -> Labelling:
    """Label pictures that all lie in one folder by that folder, if it can be a class."""
    way = tuple(commonprefix([file.folders for file in files]))  # noqa: RUF071 (of tuples)
    names = [composed(name) for name in way if not HOLDERS.fullmatch(name) and not part_named(name)]
    if way in named:
        names.append(named[way])
    if not names or (known and names[-1] not in known):
        return Labelling(files, {}, FOLDERS)
    return Labelling(files, dict.fromkeys(files, names[-1]), FOLDERS)


def by_names(files: list[File], rivals: list[Labelling]) -> list[Labelling]:
    """Return the layouts in which part of each name is the label, as A is in A_001.png.

    If folders or a table fit too, as `rivals`, only a marked label or one character counts.
    """
    # Folders called A and B, or 0 and 1, are classes, unless they hold names such as A.png.
    short = rivals and rivals[0].name == FOLDERS and max(map(len, rivals[0].labels.values())) == 1
    if short and not all(len(file.stem) == 1 and file.stem.isupper() for file in files):
        return []
    # Among numbered names, one that is only words, such as "preview", is no card.
    cards = [file for file in files if re.search(r"\d|^.(_|$)", composed(file.stem))] or files
    for form in (MARKED, CHARACTER) if rivals else (MARKED, CHARACTER, TEACHABLE_MACHINE, WORDS):
        pattern = re.compile(form)
        found = {f: match for f in cards if (match := pattern.fullmatch(_bare(f)))}
        labels = {file: match[1] for file, match in found.items()}
        if len(labels) < len(cards) or _are_numbering(labels, rivals):
            continue
        if _are_groups(labels) or (len({*labels.values()}) > 1 and not rivals):
            return [Labelling(files, labels, NAMES, _pattern(found[cards[0]]))]
    return [] if rivals else _by_any_field(files, cards)


def class_name(name_file: File) -> str:
    """Read the name of a class from its NAME_FILE."""
    with name_file.open() as file:
        try:
            return str(file.read(), "utf-8-sig").removesuffix("\n").removesuffix("\r")
        except UnicodeDecodeError as error:
            raise Mark1Error(f"{name_file} is not UTF-8 text") from error


def _by_any_field(files: list[File], cards: list[File]) -> list[Labelling]:
    """Try each word and number of names in no known form, such as ann_7_1.png, as the label."""
    options = [_pattern(match) for match in re.finditer(r"([^\W_]+)", cards[0].stem)]
    if not 0 < len(options) <= MOST_FIELDS:
        return []
    tried = [Labelling(files, by_pattern(cards, option), NAMES, option) for option in options]
    if any(re.fullmatch(r"\d\d+", label) for label in tried[-1].labels.values()):
        tried.pop()  # a last number that runs past 9 counts the pictures
    fitting = [one for one in tried if len(one.labels) == len(cards) and _are_groups(one.labels)]
    # Alone in the middle of a name, it is more likely a day or an hour than a label.
    if len(fitting) == 1 and fitting[0].option not in (options[0], options[-1]):
        return []
    return fitting


def _bare(file: File) -> str:
    """Return a picture's name without its suffix, or a part in front as in train_7_001.png."""
    return re.sub(rf"(?i)^({ANY_PART})_(?=.+_)", "", composed(file.stem))


def _pattern(match: re.Match[str]) -> str:
    """Write the --labels pattern that picks the match's group out of names like this one."""
    before, after = match.string[: match.start(1)], match.string[match.end(1) :]
    return re.sub(r"[^\W_]+", "*", before) + LABEL + re.sub(r"[^\W_]+", "*", after)


def _are_groups(labels: dict[File, str]) -> bool:
    """Say whether labels sort the pictures into groups: they differ, recur, and are not dates."""
    classes = set(labels.values())
    return 1 < len(classes) <= len(labels) * 2 / 3 and not re.search(r"\d{6}", " ".join(classes))


def _are_numbering(labels: dict[File, str], rivals: list[Labelling]) -> bool:
    """Say whether names that are just a digit only number the pictures.

    They do in a folder by themselves, and in cat/1.png, cat/2.png and so on. But cat/0.png may
    show a nought, and so may writer-1/1.png show a one.
    """
    if not all(file.stem.isdigit() for file in labels):
        return False
    classes = "".join(label for rival in rivals for label in rival.labels.values())
    return not rivals or ("0" not in labels.values() and not re.search(r"\d", classes))
