"""These are the things that can be pressed and turned. Views list theirs for every frame."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mark1.geometry import Point
from mark1.panel.art import fittings
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, INK, IVORY, WHITE, Colour
from mark1.panel.art.lettering import width
from mark1.panel.art.typefaces import LEGEND
from mark1.panel.layout import Box

Action = Callable[[], object]
DARK: Colour = (46, 47, 49)


@dataclass
class Control:
    """A control is known by its `id`, which is never shown, and stays when its legend changes.

    It is redrawn whenever it is not equal to the control that stood in its place a frame before.
    """

    id: str
    box: Box
    tip: str

    def point(self, at: Point | None) -> None:
        """Follow the pointer as it moves over the control, or leaves it."""

    def press(self, at: Point) -> None:
        """Respond to a click or a touch. `point` has just been told the same place."""
        self.activate()

    def drag(self, at: Point, start: Point) -> None: ...

    def release(self) -> None: ...

    def activate(self) -> None:
        """Respond to Enter."""

    def remove(self) -> None:
        """Respond to Delete, or to the right button."""

    def nudge(self, across: int, down: int) -> None:
        """Respond to an arrow key. Right and up turn a control one way, left and down the other."""
        self.turn(across - down)

    def turn(self, notches: int) -> None:
        """Respond to the wheel, or to plus or minus."""

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None: ...


@dataclass
class Hotspot(Control):
    """A hotspot can be clicked, but its view draws it."""

    action: Action = field(compare=False)

    def activate(self) -> None:
        self.action()

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        if hover:
            canvas.fill(self.box, WHITE, 0.1)


@dataclass
class Switch(Hotspot):
    """A switch slides to the right when it is on, and has its legend to the left."""

    legend: str
    on: bool

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        x, y = self.box.at(1, 0.5)
        canvas.zoomed(1.25).put((x - 27, y), fittings.slide, self.on, hover)
        canvas.legend(self.legend, self.box.at(0.02, 0.5), 14, room=self.box.w - 62)


@dataclass
class Key(Hotspot):
    """A key is a push-button. Its legend is in capitals; `text` follows it, and is shown as is."""

    legend: str = ""
    lit: bool = False
    colour: Colour = DARK
    text: str = ""
    symbol: str = ""  # one large sign, in place of a legend
    let_go: Action | None = None  # for a key that acts for as long as it is held
    face: Box | None = None  # where it is drawn, if it also answers to a touch round about

    def release(self) -> None:
        if self.let_go:
            self.let_go()

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        box, colour = self.face or self.box, AMBER if self.lit else self.colour
        canvas.put(box.centre, fittings.key, round(box.w), round(box.h), colour, hover, down)
        x, y = box.centre[0], box.centre[1] + (0.6 if down else -1.3)
        ink = IVORY if colour == DARK else INK
        if self.symbol:
            return canvas.text(self.symbol, (x, y - 1), 22, ink, MIDDLE)
        size, room = min(17, 6 + box.h / 4), box.w - min(14, box.w / 6)
        legend, text = self.legend, self.text
        if not text:
            return canvas.text(legend, (x, y), size, ink, MIDDLE, room, LEGEND)
        if legend and box.w > 60:
            size = min(size, box.w / 6)
        text_size = size + 1 if len(text) == 1 else size
        lead = width(legend, size, LEGEND) + size / 2
        # Every single letter is judged as wide as an A, so that all such keys look alike.
        if not legend or lead + 0.8 * width(text if len(text) > 1 else "A", text_size) > room:
            if legend and box.h >= 40:
                canvas.text(legend, (x, y - 10), 11, ink, MIDDLE, room, LEGEND)
                y += 7
            return canvas.text(text, (x, y), text_size, ink, MIDDLE, room)
        length = width(text, text_size)
        growth = max(1, min(canvas.layout.text_size, room / (lead + length)))
        lead, length = lead * growth, min(length * growth, room - lead * growth)
        left = x - (lead + length) / 2
        canvas.text(legend, (left, y), size, ink, room=lead - growth * size / 2, face=LEGEND)
        canvas.text(text, (left + lead, y), text_size, ink, room=length)


@dataclass(kw_only=True)
class _CaptionedKey(Key):
    """This is a pager's first arrow, which also draws the caption."""

    caption: str
    beside: Box

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        super().draw(canvas, hover, down)
        canvas.label(self.caption, self.beside, 13.5, IVORY, MIDDLE)


def pager(
    name: str, box: Box, caption: str, tip: str, turn: Callable[[int], None], pages: int = 2
) -> list[Control]:
    """Return a pair of arrows with a caption between them, if there are pages to turn."""
    if pages < 2:
        return []
    left, middle, right = box.row(30, 0, 30, gap=3)
    back, on = partial(turn, -1), partial(turn, 1)
    return [
        _CaptionedKey(
            f"previous {name}", left, tip, back, symbol="<", caption=caption, beside=middle
        ),
        Key(f"next {name}", right, tip, on, symbol=">"),
    ]


@dataclass
class Dial(Control):
    """A dial is a rotary switch. It can be dragged, or clicked on either side."""

    values: Sequence[Any]
    value: Any
    set: Callable[[Any], object] = field(compare=False)

    def press(self, at: Point) -> None:
        self.turn(1 if at[0] >= self.box.centre[0] else -1)

    def drag(self, at: Point, start: Point) -> None:
        x, y = at[0] - self.box.centre[0], at[1] - self.box.centre[1]
        if math.dist(at, start) > 8:
            turn = math.atan2(x, -y) / fittings.SWEEP
            self._select(min(range(len(self.values)), key=lambda i: abs(self._turns[i] - turn)))

    def activate(self) -> None:
        self._select((self.values.index(self.value) + 1) % len(self.values))

    def turn(self, notches: int) -> None:
        self._select(min(max(self.values.index(self.value) + notches, 0), len(self.values) - 1))

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        turn, radius = self._turns[self.values.index(self.value)], round(self.box.h / 2 - 11)
        canvas.put(self.box.centre, fittings.graduations, radius, self._turns)
        canvas.put(self.box.centre, fittings.knob, radius, turn)

    @property
    def _turns(self) -> tuple[float, ...]:
        last = len(self.values) - 1
        return tuple((2 * place - last) / max(last, 3) for place in range(last + 1))

    def _select(self, place: int) -> None:
        if self.values[place] != self.value:
            self.value = self.values[place]
            self.set(self.value)
