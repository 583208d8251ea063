"""A dialog is a plate that lies over the panel to ask something: a question, a pick, a name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mark1.operating.pad import Picture
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, ENAMEL, FADED, GLASS, INK, IVORY, PAPER
from mark1.panel.art.lettering import width
from mark1.panel.art.pictures import draw_picture
from mark1.panel.controls import DARK, Action, Control, Key, pager
from mark1.panel.layout import CENTRE, Box

ROWS, ROW_HEIGHT = 7, 42
PICTURE_ROWS, PICTURE_HEIGHT = 3, 126
SAMPLES = 4  # the most pictures in a preview


class Preview(NamedTuple):
    """A preview is what a choice shows besides its text."""

    pictures: Sequence[Picture]
    note: str = ""


class Choice(NamedTuple):
    """A choice is one of the things that a dialog lists, to be picked."""

    text: str
    action: Action
    lit: bool = False
    legend: str = ""
    preview: Callable[[], Preview] | None = None  # called only once its page is in view


@dataclass
class _ChoiceKey(Key):
    preview: Callable[[], Preview] | None = None

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        if not self.preview:
            return super().draw(canvas, hover, down)
        (pictures, note), box = self.preview(), self.box
        materials.chassis(canvas, box)
        row, name, below = box.inset(8, 7).column(0, 26, 16 if note else 0.01)
        places = row.grid(SAMPLES if note else 1, gap=4)
        for number, place in enumerate(places):
            if number < len(pictures):
                draw_picture(canvas, pictures[number], place.square())
            else:
                canvas.fill(place.square(), GLASS, 0.5)
        colour = AMBER if self.lit or hover else IVORY
        canvas.text(self.text, name.at(0.5, 0.6), 16, colour, MIDDLE, name.w)
        canvas.label(note, below, 13, DIM, MIDDLE)
        if self.lit:
            materials.outline(canvas, box.inset(1), AMBER)


@dataclass
class Dialog:
    """A dialog's `keys` map legends to actions. Enter presses the first, and Escape the last."""

    title: str
    text: str
    keys: dict[str, Action]
    choices: Sequence[Choice] = ()
    columns: int = 3
    rows: int = 0  # or as many as the choices need
    prompt: str = ""  # a dialog with a prompt has an entry field
    typed: str = ""
    selected: bool = True  # typing replaces what the field holds
    composing: str = ""  # what an input method has yet to turn into text
    complaint: str = ""
    picture: Picture | None = field(default=None, compare=False)  # beside the text
    page: int = 0

    def __post_init__(self) -> None:
        """Lay the dialog out, with room for one page of its choices."""
        most_rows, row_height = ROWS, ROW_HEIGHT
        if self.choices and self.choices[0].preview:
            most_rows, row_height = PICTURE_ROWS, PICTURE_HEIGHT
        needed = math.ceil(len(self.choices) / self.columns)
        rows = self.rows or min(most_rows, needed)
        self._pages = math.ceil(needed / most_rows)
        foot = 161 if self.prompt else 103
        self.box = Box.around(CENTRE, 780, 111 + rows * row_height + foot)
        self.entry = self.box.part(34, -130, 712, 38)
        self._cells = self.box.trim(28, 116, 28, foot).grid(self.columns, rows or 1, gap=5)

    def type(self, edit: Callable[[str], str]) -> None:
        if self.prompt:
            self.typed = edit("" if self.selected else self.typed)[:1000]
            self.selected, self.composing, self.complaint = False, "", ""

    def turn(self, way: int) -> None:
        self.page = max(min(self.page + way, self._pages - 1), 0)

    def controls(self) -> list[Control]:
        box, shown = self.box, self.choices[self.page * len(self._cells) :]
        controls: list[Control] = []
        for number, (choice, cell) in enumerate(zip(shown, self._cells, strict=False)):
            text, action, lit, legend, preview = choice
            name = f"choice {number}"
            controls.append(
                _ChoiceKey(name, cell, "", action, legend, lit, text=text, preview=preview)
            )
        wide = min(box.w - 56, 200 * len(self.keys))
        places = box.part(-28 - wide, -68, wide, 44).grid(len(self.keys), gap=8)
        for number, (legend, action) in enumerate(self.keys.items()):
            colour = DARK if number else IVORY
            controls.append(Key(f"key {number}", places[number], "", action, legend, colour=colour))
        corner, caption = box.part(-188, 22, 160, 30), f"{self.page + 1} of {self._pages}"
        return controls + pager("page", corner, caption, "", self.turn, self._pages)

    def draw(self, canvas: Canvas) -> None:
        box = self.box
        materials.plate(canvas, box, ENAMEL)
        canvas.legend(self.title, (box.x + 30, box.y + 38), 22)
        canvas.paragraph(
            self.complaint or self.text,
            box.part(30, 60, box.w - (60 if self.picture is None else 160), 48),
            17,
            BLUE if self.complaint else IVORY,
        )
        if self.picture is not None:
            draw_picture(canvas, self.picture, square := box.part(-116, 22, 84, 84))
            materials.surround(canvas, square)
        if not self.prompt:
            return
        typed = "" if self.selected and self.composing else self.typed
        entry, shown = self.entry, (typed + self.composing)[-200:]
        materials.window(canvas, entry, PAPER)
        while width(shown, 19) > entry.w - 28:
            shown = shown[1:]
        length = width(shown, 19)
        if self.composing:
            unsettled = min(width(self.composing, 19), length)
            canvas.fill(entry.part(12 + length - unsettled, 31, unsettled, 1.6), INK)
        elif self.selected and shown:
            canvas.fill(entry.part(10, 6, length + 4, 26), BLUE, 0.5)
        if shown:
            canvas.text(shown, (entry.x + 12, entry.centre[1]), 19, INK)
        else:
            canvas.label(self.prompt, entry.trim(18), 19, FADED)
        canvas.fill(entry.part(13 + length, 8, 1.6, 22), INK)
