"""A machine at work on pictures: of one character each, or of words and pages."""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1 import camera
from mark1.camera import Character, Polarity
from mark1.machine.classes import Label
from mark1.machine.machine import Machine

NO_INK = "the camera sees no ink"
TIE = "the best two classes tie"
SEVERAL = "it shows several characters; use `mark1 read`"

UNREAD = "?"  # stands in the text for a character with no answer
DASH = 2.7  # times as long as it is wide
BLOT = 0.72  # of its box: what is more solid is a blot, or a hole in the page
TICK = 0.52  # of the height of its line: a shorter upright stroke is no 1
LOW = 0.3  # of the height of its line: a smaller mark is no letter
PLAINLY_MANY = 6  # so many characters in a line are a word, however they look
ALIKE = 0.55  # of the tallest: the least height of the characters of a shorter one
IN_ROWS = 0.7  # the least share of the parts that stand in rows; a face has two of three
WORD = 2.0  # the points that make a word; chosen on real handwriting


class Answer(NamedTuple):
    """What one picture shows. With no label, `cause` says why."""

    label: Label | None
    confidence: float
    cause: str | None = None
    unreadable: bool = False


class ReadCharacter(NamedTuple):
    label: Label | None
    box: tuple[int, int, int, int]  # left, top, right and bottom, in the upright picture's pixels
    confidence: float
    picture: NDArray[np.uint8]  # as the machine was shown it


class Page(NamedTuple):
    """The text, with its spaces and line breaks, and its characters in the same order."""

    text: str
    characters: list[ReadCharacter]

    def __repr__(self) -> str:
        return f"<Page {self.text!r}>"


def classify(machine: Machine, pictures: Any, ink: Polarity | None = None) -> list[Answer]:
    """An answer for each picture. One that is unreadable, or plainly a word, gets no label."""
    framing = machine.settings.framing
    # Where the place of the ink is the point, two marks are one pattern.
    retinas, causes, crowded = camera.look(pictures, framing, ink, count=framing != "fixed")
    found = zip(
        machine.predict(retinas), machine.confidence(retinas).tolist(), retinas, strict=True
    )
    answers = [
        Answer(label, sure, None if label is not None else TIE if retina.any() else NO_INK)
        for label, sure, retina in found
    ]
    for n, split in crowded.items():
        if _is_word(machine, split(), answers[n].confidence):
            answers[n] = Answer(None, 0.0, SEVERAL)
    for n, cause in causes.items():
        answers[n] = Answer(None, 0.0, cause, unreadable=True)
    return answers


def read(machine: Machine, picture: Any, ink: Polarity | None = None) -> Page:
    """Show the machine each character of a word or a page of separated writing, in turn."""
    names = [str(label) for label in machine.classes]
    wordy = max(map(len, names)) > 1  # such as "ellipse": drawings of any width, and not letters
    lines = camera.find_characters(picture, None if wordy else partial(_judge, machine), ink)
    if lines and not wordy and all(name.isalnum() for name in names):
        lines = _only_letters(lines)
    found = [one for line in lines for one in line]
    retinas = machine.see(np.array([one.picture for one in found]), "dark")
    answers = zip(
        found, machine.predict(retinas), machine.confidence(retinas).tolist(), strict=True
    )
    characters = [ReadCharacter(label, one.box, sure, one.picture) for one, label, sure in answers]
    labels = (UNREAD if one.label is None else str(one.label) for one in characters)
    rows = (
        "".join(" " * (wordy or one.after_space) + next(labels) for one in line) for line in lines
    )
    return Page("\n".join(row.lstrip(" ") for row in rows), characters)


def _judge(machine: Machine, pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    return machine.confidence(machine.see(pictures, "dark"))


def _only_letters(lines: list[list[Character]]) -> list[list[Character]]:
    """A machine of letters and digits could only misread a dash, a comma, a tick or a blot."""
    heights = [[one.height for one in line] for line in lines]
    on_page = np.percentile(np.concatenate(heights), 75)
    kept = []
    for line, own in zip(lines, heights, strict=True):
        usual = np.percentile(own, 75) if len(line) > 2 else max(on_page, *own)
        kept.append([one for one in line if _may_be_letter(one, usual)])
    return [line for line in kept if line]


def _may_be_letter(one: Character, usual_height: float) -> bool:
    if one.height > DASH * one.width:
        return one.height >= TICK * usual_height
    inked = one.picture < 128
    fill = inked.sum() / max(inked.any(axis=0).sum() * inked.any(axis=1).sum(), 1)
    blot = fill > BLOT and 1.5 * one.width > one.height
    return not blot and LOW * usual_height <= max(one.height, one.width) <= DASH * one.height


def _is_word(machine: Machine, lines: list[list[Character]], as_a_whole: float) -> bool:
    """A drawing may be in parts too. Those of a word are alike in height and stand in a row that
    is long, or has wide gaps, or is read with more confidence in parts than as a whole."""
    if max(map(len, lines), default=0) >= PLAINLY_MANY:
        return True
    boxes = [np.array([one.box for one in line]) for line in lines]
    tallest = max((np.max(line[:, 3] - line[:, 1]) for line in boxes), default=0)
    rows = [line[line[:, 3] - line[:, 1] >= ALIKE * tallest] for line in boxes]
    rows = [row for row in rows if len(row) > 1]
    if not rows or sum(map(len, rows)) < IN_ROWS * sum(map(len, lines)):
        return False
    if any(above[:, 3].max() > below[:, 1].min() for above, below in pairwise(boxes)):
        return False  # the rays of a sun
    left, _, right, _ = max(rows, key=len).T
    length, gap = (right.max() - left.min()) / tallest, np.median(left[1:] - right[:-1]) / tallest
    in_parts = _judge(machine, np.array([one.picture for line in lines for one in line])).mean()
    return bool(length + 2 * gap + in_parts - as_a_whole > WORD)
