"""A large view takes the bay's place when it is asked for."""

from functools import partial

from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import CRINKLE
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
        return self.box.trim(20, 46, 20, 20)

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.title)

    def controls(self) -> list[Control]:
        close = partial(self.selection.open_or_close, self.name)
        return [Key("close", self.corner(100), "Back to the knobs. (Esc)", close, "CLOSE")]
