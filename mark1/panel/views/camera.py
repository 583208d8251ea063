"""This view is the camera, with the user's pad or a card of the deck in front of it."""

from dataclasses import dataclass
from functools import partial

from mark1.geometry import Point
from mark1.operating.pad import Stroke, StrokePainter
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, FADED, INK, IVORY, NAVY, PAPER, RUST
from mark1.panel.art.pictures import draw_picture
from mark1.panel.art.typefaces import LEGEND
from mark1.panel.controls import DARK, Control, Key
from mark1.panel.dialogs.cards import ask_for_card
from mark1.panel.layout import Box
from mark1.panel.state import PanelState
from mark1.panel.views.view import View
from mark1.reading import UNREAD

MOST_MARKED = 80  # characters of a page


@dataclass
class PadControl(Control):
    """This control is the pad, on which a press begins a stroke and a drag extends it."""

    state: PanelState
    stroke: Stroke | None = None  # each finger holds a control of its own, and so a stroke

    def press(self, at: Point) -> None:
        controller = self.state.controller
        used = not controller.drawing
        self.stroke = controller.edit_pad().begin(self.box.share(at), used)

    def drag(self, at: Point, start: Point) -> None:
        controller = self.state.controller
        if self.stroke and controller.drawing:
            controller.pad.extend(self.box.share(at), self.stroke)

    def activate(self) -> None:
        ask_for_card(self.state)


class CameraView(View):
    plate = "camera"
    about = (
        "CAMERA",
        "Draw here, drop a picture file on the window, or press F2 for a card. In 1960 a camera "
        "looked at a lit card. SETTINGS chooses how it is aimed at your ink.",
    )
    _painter = StrokePainter(1)

    def prepare(self) -> None:
        self._pad = self.layout.pad

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("camera.heading"), 1)

    def controls(self) -> list[Control]:
        controller, pad, box = self.controller, self._pad, self.box
        if box.w > box.h:
            beside = Box(pad.right + 18, pad.bottom - 112, box.right - pad.right - 34, 116)
            erase, wipe = beside.grid(1, 2, gap=6)
        else:
            below = Box.around((box.centre[0], (pad.bottom + box.bottom) / 2), pad.w + 8, 48)
            erase, wipe = below.row(120, 0, gap=6)
        answered = controller.snapshot.answer >= 0 and not controller.running
        erasing = controller.pad.erasing
        return [
            PadControl("pad", pad, "", self.state),
            Key(
                "erase",
                erase,
                "Rub ink out. Press it again for the pen.",
                partial(setattr, controller.pad, "erasing", not erasing),
                "ERASE",
                erasing,
            ),
            Key(
                "new card",
                wipe,
                "Start a new card. (Backspace)",
                controller.new_card,
                "NEW CARD",
                colour=IVORY if answered else DARK,
            ),
        ]

    def update(self, seconds: float) -> object:
        reader = self.controller.reader
        return self.controller.pad.version, self.controller.card, reader.text, reader.place

    def draw(self, canvas: Canvas) -> None:
        pad, card = self.controller.pad, self.controller.card
        if card:
            canvas.fill(self._pad, PAPER)
            top = 34 if self.controller.rehearsing else 6
            draw_picture(canvas, card.picture, self._pad.trim(0, top, 0, 26).square())
        else:
            if self._painter.side != (side := max(canvas.rect(self._pad).size)):
                self._painter = StrokePainter(side)
            draw_picture(canvas, pad.picture(self._painter), self._pad)
            self._mark_characters(canvas)
        if self.controller.rehearsing:
            canvas.fill(band := self._pad._replace(h=32), AMBER)
            canvas.text(self.words("camera.rehearsing"), band.centre, 17, INK, MIDDLE, face=LEGEND)
        materials.surround(canvas, self._pad)
        if card:
            caption = self.words(f"camera.{card.origin}", label=card.label)
            canvas.text(caption, self._pad.at(0.5, 0.95), 14, FADED, MIDDLE, 280)
        elif pad.blank:
            classes = self.controller.work.classes
            key = "camera.try" if len(classes) <= 4 else "camera.try_any"
            hint = self.words(key, names=", ".join(classes[:-1][:3]), last=classes[-1])
            invitation, room = self.words("camera.draw_here"), self._pad.w - 24
            canvas.text(invitation, self._pad.at(0.5, 0.46), 27, FADED, MIDDLE, room, LEGEND)
            canvas.text(hint, self._pad.at(0.5, 0.57), 16, FADED, MIDDLE, room)

    def _mark_characters(self, canvas: Canvas) -> None:
        """Draw a frame and an answer for each character that has been read so far."""
        if not (text := self.controller.reader.text):
            return
        latest, pad = self.controller.reader.place, self._pad
        for place in range(max(0, latest - MOST_MARKED), latest + 1):
            left, top, right, bottom = text.boxes[place]
            box = Box(*pad.at(left, top), (right - left) * pad.w, (bottom - top) * pad.h).inset(-2)
            colour, width = (RUST, 2.4) if place == latest else (NAVY, 1)
            corners = [box.at(*corner) for corner in [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]
            canvas.line(corners, width, colour)
            label, size = text.page.characters[place].label, min(20, max(box.h / 2, 9))
            above = box.centre[0], max(box.y - 0.7 * size, pad.y + 0.7 * size)
            canvas.text(UNREAD if label is None else str(label), above, size, colour, MIDDLE)
