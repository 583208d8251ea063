"""A dialog is a plate that lies over the panel to ask something: a question, a pick, a name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mark1.operating.pad import Picture
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, ENAMEL, FADED, GLASS, INK, IVORY, PAPER
from mark1.panel.art.lettering import width
from mark1.panel.art.pictures import draw_picture
from mark1.panel.art.typefaces import PROSE
from mark1.panel.controls import DARK, Action, Control, Key, Pager
from mark1.panel.layout import CENTRE, Box

ROWS, ROW_HEIGHT = 7, 42
PICTURE_ROWS, PICTURE_HEIGHT = 3, 126
SAMPLES = 4  # the most pictures in a preview


class Preview(NamedTuple):
    """A preview is what a choice shows besides its text."""

    pictures: Sequence[Picture]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Choice:
    text: str
    action: Action
    lit: bool = False
    legend: str = ""
    preview: Callable[[], Preview] | None = None  # called only once its page is in view


@dataclass
class _PictureKey(Key):
    preview: Callable[[], Preview] | None = None

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        assert self.preview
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
        canvas.text(note, below.centre, 13, DIM, MIDDLE, below.w)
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
    typed: str | None = None  # the entry field, if there is one
    prompt: str = ""
    selected: bool = True  # typing replaces what the field holds
    composing: str = ""  # what an input method has yet to turn into text
    complaint: str = ""
    picture: Picture | None = field(default=None, compare=False)  # beside the text
    page: int = field(default=0, init=False)

    def type(self, edit: Callable[[str], str]) -> None:
        if self.typed is not None:
            self.typed = edit("" if self.selected else self.typed)[:1000]
            self.selected, self.composing, self.complaint = False, "", ""

    def turn(self, way: int) -> None:
        self.page = min(max(self.page + way, 0), self._pages - 1)

    @property
    def box(self) -> Box:
        height = 214 if self.typed is None else 272
        return Box.around(CENTRE, 780, height + self._rows * self._row_height)

    @property
    def entry(self) -> Box:
        return self.box.part(34, -130, self.box.w - 68, 38)

    def controls(self) -> list[Control]:
        box, size = self.box, self._most_rows * self.columns
        shown = self.choices[self.page * size :][:size]
        cells = box.part(28, 116, box.w - 56, self._rows * self._row_height - 5).grid(
            self.columns, self._rows or 1, gap=5
        )
        controls: list[Control] = []
        for number, (choice, cell) in enumerate(zip(shown, cells, strict=False)):
            key = f"choice {number}", cell, "", choice.action, choice.legend, choice.lit, DARK
            if choice.preview:
                controls.append(_PictureKey(*key, choice.text, preview=choice.preview))
            else:
                controls.append(Key(*key, choice.text))
        wide = min(box.w - 56, 200 * len(self.keys))
        places = box.part(-28 - wide, -68, wide, 44).grid(len(self.keys), gap=8)
        for number, (legend, action) in enumerate(self.keys.items()):
            colour = DARK if number else IVORY
            controls.append(Key(f"key {number}", places[number], "", action, legend, colour=colour))
        return controls + self._pager.arrows()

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
        self._pager.draw(canvas)
        if self.typed is None:
            return
        typed = "" if self.selected and self.composing else self.typed
        entry, shown = self.entry, (typed + self.composing)[-200:]
        materials.window(canvas, entry, PAPER)
        while width(shown, PROSE, 19) > entry.w - 28:
            shown = shown[1:]
        length = width(shown, PROSE, 19)
        if self.composing:
            unsettled = min(width(self.composing, PROSE, 19), length)
            canvas.fill(entry.part(12 + length - unsettled, 31, unsettled, 1.6), INK)
        elif self.selected and shown:
            canvas.fill(entry.part(10, 6, length + 4, 26), BLUE, 0.5)
        canvas.text(
            shown or self.prompt,
            (entry.x + (12 if shown else 18), entry.centre[1]),
            19,
            INK if shown else FADED,
        )
        canvas.fill(entry.part(13 + length, 8, 1.6, 22), INK)

    @property
    def _pager(self) -> Pager:
        box, caption = self.box.part(-188, 22, 160, 30), f"{self.page + 1} of {self._pages}"
        return Pager("page", box, caption, "", self.turn, self._pages)

    @property
    def _row_height(self) -> int:
        return PICTURE_HEIGHT if self._of_pictures else ROW_HEIGHT

    @property
    def _most_rows(self) -> int:
        return PICTURE_ROWS if self._of_pictures else ROWS

    @property
    def _of_pictures(self) -> bool:
        return bool(self.choices) and self.choices[0].preview is not None

    @property
    def _rows(self) -> int:
        return self.rows or min(self._most_rows, -(-len(self.choices) // self.columns))

    @property
    def _pages(self) -> int:
        return max(1, -(-len(self.choices) // (self._most_rows * self.columns)))
