"""A large view takes the bay's place when it is asked for."""

from functools import partial

from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import CRINKLE, DIM
from mark1.panel.controls import Control, Key
from mark1.panel.layout import Box
from mark1.panel.selection import Selection
from mark1.panel.views.view import View


class LargeView(View):
    plate = "large view"
    paint = CRINKLE
    name: str  # by which it is opened
    title: str
    tip: str  # of the key that opens it

    @classmethod
    def key(cls, selection: Selection, box: Box) -> Key:
        """Return the key that opens and closes it, for another view to carry."""
        action = partial(selection.open_or_close, cls.name)
        return Key(cls.name, box, cls.tip, action, cls.title, selection.opened == cls.name)

    @property
    def wanted(self) -> bool:
        return self.selection.opened == self.name and not self.controller.stage

    @property
    def room(self) -> Box:
        """The part of the plate that lies below the heading."""
        return self.box.part(20, 46, self.box.w - 40, self.box.h - 66)

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.title)

    def notice(self, canvas: Canvas, text: str) -> None:
        """Write a line in the place of what cannot be shown."""
        canvas.text(text, self.room.centre, 17, DIM, MIDDLE, self.room.w)

    def controls(self) -> list[Control]:
        close = partial(self.selection.open_or_close, self.name)
        return [
            Key(
                "close", self.box.part(-122, 7, 100, 28), "Back to the knobs. (Esc)", close, "CLOSE"
            )
        ]
