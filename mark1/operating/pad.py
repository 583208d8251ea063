"""The drawing pad is a list of marks, so that any can be undone and all redrawn at any size."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point, segment
from mark1.machine.machine import Machine

Picture = NDArray[Any]  # grey, or 20 x 20 bool for a finished retina

CAMERA_PIXELS = 128
CARDS_KEPT = 20  # that undoing strokes can bring back
PEN, ERASER = 0.03, 0.06  # radii, as shares of the pad's side


@dataclass(eq=False)
class Stroke:
    points: list[Point]
    erases: bool


@dataclass(eq=False)
class NewCard:
    picture: Picture | None = None
    path: Path | None = None  # of the picture's file


@dataclass(eq=False)
class Switches:
    """Some photocells are switched on or off by hand."""

    cells: set[int]
    on: bool


Mark = Stroke | NewCard | Switches


class Paper:
    """Draws strokes as grey pixels. It adds only what is new since the last call."""

    def __init__(self, side: int) -> None:
        self.side = side
        self._ink = np.zeros((side, side), np.uint8)
        self._drawn: dict[Stroke, int] = {}

    def showing(self, strokes: list[Stroke]) -> Picture:
        if list(self._drawn) != strokes[: len(self._drawn)]:
            self._ink[:], self._drawn = 0, {}
        for stroke in strokes:
            for end in range(self._drawn.get(stroke, 0), len(stroke.points)):
                self._join(stroke.points[max(end - 1, 0)], stroke.points[end], stroke.erases)
            self._drawn[stroke] = len(stroke.points)
        return ~self._ink

    def _join(self, start: Point, end: Point, erases: bool) -> None:
        radius = (ERASER if erases else PEN) * self.side
        ends = np.array([start, end]) * self.side
        left, top = (ends.min(axis=0) - radius - 1).clip(0, self.side).astype(int)
        right, bottom = (ends.max(axis=0) + radius + 2).clip(0, self.side).astype(int)
        y, x = np.ogrid[top:bottom, left:right]
        distance = segment(x + 0.5, y + 0.5, *ends)
        cover = (255 * np.clip(radius - distance + 0.5, 0, 1)).astype(np.uint8)
        ink = self._ink[top:bottom, left:right]
        ink[:] = np.minimum(ink, ~cover) if erases else np.maximum(ink, cover)


class Pad:
    """Holds the marks of the present card and of a few earlier ones.

    One UNDO serves both the pad and the work. To tell which changed last, each mark is dated by
    the number of changes to the work that came before it.
    """

    def __init__(self) -> None:
        self.marks: list[Mark] = [NewCard()]
        self._undone: list[Mark] = []
        self._dates: WeakKeyDictionary[Mark, int] = WeakKeyDictionary()
        self.erasing = False
        self.version = 0  # goes up at every change
        self._paper = Paper(CAMERA_PIXELS)
        self._retina: tuple[object, Picture] = None, np.zeros(0, bool)

    @property
    def strokes(self) -> list[Stroke]:
        return [mark for mark in self._on_card()[1] if isinstance(mark, Stroke)]

    @property
    def photograph(self) -> Picture | None:
        return self._on_card()[0].picture

    @property
    def path(self) -> Path | None:
        return self._on_card()[0].path

    @property
    def switches(self) -> list[Switches]:
        return [mark for mark in self._on_card()[1] if isinstance(mark, Switches)]

    @property
    def blank(self) -> bool:
        card, marks = self._on_card()
        return card.picture is None and not marks

    def picture(self) -> Picture:
        photograph = self.photograph
        return self._paper.showing(self.strokes) if photograph is None else photograph

    def retina(self, machine: Machine) -> NDArray[np.bool_]:
        """Return what the camera makes of the picture, with any photocells set by hand."""
        if (view := (self.version, machine.settings.framing)) != self._retina[0]:
            retina = machine.see([self.picture()])[0].copy()
            for by_hand in self.switches:
                retina.flat[list(by_hand.cells)] = by_hand.on
            self._retina = view, retina
        return self._retina[1]

    def begin(self, point: Point, used: bool = False) -> None:
        """Begin a stroke. On a photograph, or on a card that has been `used`, take a new card."""
        if self.photograph is not None or (used and not self.erasing):
            self.clear()
        self.add(Stroke([point], self.erasing))

    def extend(self, point: Point) -> None:
        if isinstance(stroke := self.marks[-1], Stroke):
            stroke.points.append(point)
            self.version += 1

    def switch_too(self, cell: int) -> None:
        if isinstance(switches := self.marks[-1], Switches):
            switches.cells.add(cell)
            self.version += 1

    def clear(self) -> None:
        self.erasing = False
        if not self.blank:
            self.add(NewCard())

    def add(self, mark: Mark) -> None:
        if isinstance(mark, NewCard):
            cards = [place for place, old in enumerate(self.marks) if isinstance(old, NewCard)]
            del self.marks[: cards[-CARDS_KEPT:][0]]
        self.marks.append(mark)
        self._undone.clear()
        self.version += 1

    def date_marks(self, changes: int) -> None:
        """Date the marks that are new, before the work is changed again."""
        for mark in self.marks:
            self._dates.setdefault(mark, changes)

    def can_undo(self, changes: int) -> bool:
        """Return whether the last mark came after all of so many changes to the work."""
        return len(self.marks) > 1 and self._dates.get(self.marks[-1], changes) >= changes

    def can_redo(self, changes: int) -> bool:
        return bool(self._undone) and self._dates.get(self._undone[-1], changes) <= changes

    def undo(self) -> None:
        self._undone.append(self.marks.pop())
        self.version += 1

    def redo(self) -> None:
        self.marks.append(self._undone.pop())
        self.version += 1

    def _on_card(self) -> tuple[NewCard, list[Mark]]:
        """Return the present card, and the marks that have been made on it."""
        first = len(self.marks) - 1
        while not isinstance(card := self.marks[first], NewCard):
            first -= 1
        return card, self.marks[first + 1 :]
