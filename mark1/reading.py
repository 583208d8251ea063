"""A machine at work on pictures: of one character each, or of words and pages."""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1 import camera
from mark1.camera import Character, Polarity
from mark1.camera.filters import pen_width
from mark1.camera.framing import frame
from mark1.machine.classes import Label
from mark1.machine.confidence import DOUBTFUL, is_doubtful
from mark1.machine.machine import Machine

Lines = list[list[Character]]

NO_INK = "the camera sees no ink"
TIE = "the best two classes tie"
SEVERAL = "it shows several characters; use `mark1 read`"
UNREAD = "?"  # stands in the text for a character with no answer

# Marks that a machine of letters and digits passes over.
DASH = 2.7  # times as long as it is wide
TICK = 0.52  # of the height of its line: a shorter upright stroke is no 1
LOW = 0.35  # of the height of its line: a smaller mark is no letter
BLOT = 0.72  # of its box: what is more solid is a blot, or a hole in the page
BROAD, RINGS = 1.5, 5  # a binding is this many times as broad as the pen, and has so many rings

WIDEST = 1.25  # times its height: the most that a letter is wide, unless it is an H, M or W

# Telling a word from a drawing in several parts.
PLAINLY_MANY = 6  # so many characters in a line are a word, however they look
ALIKE = 0.55  # of the tallest: the least height of the characters of a shorter one
IN_ROWS = 0.7  # the least share of the parts that stand in rows; a face has two of three
WORD = 2.0  # the points that make a word; chosen on real handwriting

# A page is turned if its characters then gain this much confidence: on average, and in all.
TURN_GAIN, TURN_TOTAL = 0.15, 0.6
REVERSIBLE = "01689HIMNOSWXZ .,-\n"
BARE_STROKES = "1", "I", "l"
SAMPLE = 100  # characters that are tried each way up


class Answer(NamedTuple):
    """What one picture shows. With no label, `cause` says why."""

    label: Label | None
    confidence: float
    cause: str | None = None
    unreadable: bool = False


class ReadCharacter(NamedTuple):
    """One character of a page, and the machine's answer to it."""

    label: Label | None
    box: tuple[int, int, int, int]  # left, top, right and bottom, in the upright picture's pixels
    confidence: float
    picture: NDArray[np.uint8]  # as the machine was shown it


class Page(NamedTuple):
    """The text of a page, and the characters that the machine was shown, in the same order.

    Spaces, line breaks, points, commas and minus signs are in the text only.
    """

    text: str
    characters: list[ReadCharacter]

    @property
    def marked(self) -> str:
        """The text, with brackets round each doubtful character."""
        parts, rest = [], self.text
        for one in self.characters:
            before, name, rest = rest.partition(_name(one.label))
            parts += [before, f"[{name}]" if is_doubtful(one.confidence) else name]
        return "".join(parts) + rest

    def __repr__(self) -> str:
        return f"<Page {self.text!r}>"


def classify(machine: Machine, pictures: Any, ink: Polarity | None = None) -> list[Answer]:
    """Return an answer for each picture. One that is unreadable, or a word, gets no label."""
    pictures = camera.several(pictures)
    retinas, causes, crowded, unclear = camera.look(pictures, machine.settings.framing, ink)
    for n in unclear:
        retinas[n] = _in_familiar_tone(machine, pictures[n], retinas[n])
    found = zip(
        machine.predict(retinas), machine.confidence(retinas).tolist(), retinas, strict=True
    )
    answers = [
        Answer(label, sure, None if label is not None else TIE if retina.any() else NO_INK)
        for label, sure, retina in found
    ]
    if machine.settings.framing != "fixed":  # where place is the point, two marks are one pattern
        for n, split in crowded.items():
            if _is_word(machine, split(), answers[n].confidence):
                answers[n] = Answer(None, 0.0, SEVERAL)
    for n, cause in causes.items():
        answers[n] = Answer(None, 0.0, cause, unreadable=True)
    return answers


def _in_familiar_tone(
    machine: Machine, picture: Any, guess: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Return the retina of a picture that does not plainly show which tone is its ink.

    Each tone is tried. One that the machine was trained on wins. Failing that, the camera's
    `guess` stands, unless the machine doubts it and is very sure of the other tone.
    """
    retinas = np.array([guess, *(machine.see([picture], tone)[0] for tone in ("dark", "light"))])
    is_sure = machine.confidence(retinas) >= (DOUBTFUL, 0.9, 0.9)
    return np.asarray(retinas[np.argmax(2 * machine.has_seen(retinas) + is_sure)])


def read(machine: Machine, picture: Any, ink: Polarity | None = None) -> Page:
    """Show the machine each character of a word or a page of separated writing, in turn.

    The pages of a TIFF are read one after another, with a blank line between them.
    """
    pages = [read_page(machine, page, ink) for page in camera.pages_of(picture)]
    return Page("\n\n".join(page.text for page in pages), [c for p in pages for c in p.characters])


def read_page(machine: Machine, picture: Any, ink: Polarity | None = None) -> Page:
    """Read one page, turning it first if the machine finds it far clearer another way up."""
    names = [str(label) for label in machine.classes]
    writing = camera.find_writing(picture, ink)
    if max(map(len, names)) > 1:  # such as "ellipse": drawings of any width, and not letters
        lines = camera.split(writing, None)
        lines = [
            [one._replace(after_space=True, sign="") for one in line if one.sign in ("", "-")]
            for line in lines
        ]
        return _answered(machine, lines)

    def turned(turns: int) -> Page:
        lines = camera.split(writing, partial(_likeness, machine), turns=turns)
        if all(name.isalnum() for name in names):
            lines = _only_letters(lines)
        # A sign that the machine has a class for is the machine's to read.
        lines = [
            [one._replace(sign="") if one.sign in names else one for one in line] for line in lines
        ]
        return _answered(machine, lines)

    page = turned(0)
    # By itself, a 6 cannot be told from a 9 that is upside down.
    if len(page.characters) < 2 or _clearness(page) + TURN_GAIN > 1:
        return page
    others = [turned(turns) for turns in _worth_trying(machine, page)]
    # A 980 turned over is a 086, so such characters do not show which way is up.
    others = [other for other in others if _is_column(page) or other.text.strip(REVERSIBLE)]
    best = max(others, key=_clearness, default=page)
    gain = _clearness(best) - _clearness(page)
    count = min(len(best.characters), len(page.characters))
    return best if gain > TURN_GAIN and gain * count > TURN_TOTAL else page


def _worth_trying(machine: Machine, page: Page) -> list[int]:
    """Return the quarter turns after which a sample of the characters reads about as well."""
    if "\n" not in page.text:
        return [2]  # one level line is upright or upside down
    if len(page.characters) < (SAMPLE if _is_column(page) else PLAINLY_MANY):
        return [1, 2, 3]  # on their sides, characters are not even cut out rightly
    sample = page.characters[:: 1 + len(page.characters) // SAMPLE]
    cards = np.array([one.picture for one in sample])
    each_way = [_confidence(machine, np.rot90(cards, turns, (1, 2))).mean() for turns in range(4)]
    return [turns for turns in (1, 2, 3) if each_way[turns] > each_way[0] - TURN_TOTAL / len(cards)]


def _answered(machine: Machine, lines: Lines) -> Page:
    """Show the machine each character that is not a sign, and put the text together."""
    found = [one for line in lines for one in line if not one.sign]
    retinas = machine.see(np.array([one.picture for one in found]), "dark")
    answers = zip(
        found, machine.predict(retinas), machine.confidence(retinas).tolist(), strict=True
    )
    characters = [ReadCharacter(label, one.box, sure, one.picture) for one, label, sure in answers]
    names = (_name(one.label) for one in characters)
    rows = (
        "".join((" " if one.after_space else "") + (one.sign or next(names)) for one in line)
        for line in lines
    )
    return Page("\n".join(row.lstrip(" ") for row in rows), characters)


def _name(label: Label | None) -> str:
    return UNREAD if label is None else str(label)


def _clearness(page: Page) -> float:
    """Return the mean confidence of a page, less a little if its writing runs down a column.

    Any scrap of a character on its side passes for a 1, so a bare stroke counts as doubtful.
    """
    total = sum(
        min(one.confidence, DOUBTFUL) if _name(one.label) in BARE_STROKES else one.confidence
        for one in page.characters
    )
    mean = total / max(len(page.characters), 1)
    return mean - 0.2 if _is_column(page) else mean


def _is_column(page: Page) -> bool:
    """Say whether a page has about one character to a line, as a word on its side has."""
    return len(page.characters) <= 1.5 * len(page.text.splitlines())


def _confidence(machine: Machine, pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Return how sure the machine is of each of these characters."""
    return machine.confidence(machine.see(pictures, "dark"))


def _likeness(machine: Machine, pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Judge how much each picture is like one whole character, to tell the camera where to cut.

    Framing squeezes two characters that touch into one square, where they may pass for a third.
    So an answer counts for less if its picture is too wide for it.
    """
    retinas, inked = frame(~pictures, machine.settings.framing), pictures < 128
    shapes = inked.any(axis=1).sum(axis=1) / np.maximum(inked.any(axis=2).sum(axis=1), 1)
    names = map(_name, machine.predict(retinas))
    is_narrow = [name.isalnum() and name not in "HMWmw" for name in names]
    excess = np.where(is_narrow, np.maximum(shapes - WIDEST, 0), 0)
    return np.asarray(np.maximum(machine.confidence(retinas), 0.02) * np.exp(-3 * excess))


def _only_letters(lines: Lines) -> Lines:
    """Leave out the ticks, dashes, blots and bindings that a machine of letters would misread."""
    found = [one for line in lines for one in line if not one.sign]
    if not found:
        return []
    on_page, binding = np.percentile([one.height for one in found], 75), _binding(found)
    kept = []
    for line in lines:
        heights = [one.height for one in line if not one.sign]
        usual = np.percentile(heights, 75) if len(heights) > 2 else max(on_page, *heights)
        line = [one for one in line if one.box not in binding]
        kept.append([one for one in line if one.sign or _may_be_letter(one, usual)])
    return [line for line in kept if not all(one.sign for one in line)]


def _binding(found: list[Character]) -> set[tuple[int, int, int, int]]:
    """Return the boxes of a spiral binding: a row of broad marks, all alike, beside the writing."""
    pens = np.array([pen_width(one.picture < 128) * max(one.width, one.height) for one in found])
    boxes, is_broad = np.array([one.box for one in found]), pens > BROAD * np.quantile(pens, 0.3)
    low, high = boxes[~is_broad, :2].min(axis=0), boxes[~is_broad, 2:].max(axis=0)
    beside = boxes[is_broad & ((boxes[:, 2:] < low) | (boxes[:, :2] > high)).any(axis=1)]
    sizes = beside[:, 2:] - beside[:, :2]
    if len(beside) < RINGS or np.any(sizes.std(axis=0) > 0.1 * sizes.mean(axis=0)):
        return set()
    return set(map(tuple, beside.tolist()))


def _may_be_letter(one: Character, usual_height: float) -> bool:
    """Say whether a mark has the size and build of the writing round it."""
    if one.height > DASH * one.width:
        return one.height >= TICK * usual_height
    inked = one.picture < 128
    fill = inked.sum() / max(inked.any(axis=0).sum() * inked.any(axis=1).sum(), 1)
    is_blot = fill > BLOT and 1.5 * one.width > one.height
    return not is_blot and LOW * usual_height <= max(one.height, one.width) <= DASH * one.height


def _is_word(machine: Machine, lines: Lines, as_a_whole: float) -> bool:
    """Say whether these parts are a word, and not one drawing.

    The parts of a word are alike in height. They stand in a row that is long, or has wide gaps,
    or is read with more confidence in parts than the machine has in it `as_a_whole`.
    """
    lines = [[one for one in line if not one.sign] for line in lines]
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
    in_parts = _confidence(
        machine, np.array([one.picture for line in lines for one in line])
    ).mean()
    return bool(length + 2 * gap + in_parts - as_a_whole > WORD)
