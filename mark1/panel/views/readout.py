"""The readout is the window under the bay. It gives the answer, and says what has happened."""

import math

from mark1.machine.confidence import is_doubtful
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, CRINKLE, DIM, FADED, FILAMENT, GLASS
from mark1.panel.views.view import View
from mark1.reading import UNREAD
from mark1.speed import is_compiling

LONGEST = 9  # characters of a text that the answer has room for


class ReadoutView(View):
    plate = "readout"
    paint = CRINKLE
    _waited = 0.0

    def prepare(self) -> None:
        inside = self.box.inset(24, 11)
        left, self._window = inside.row(134, 0, gap=16)
        if inside.h < 70:
            self._legend, self._answer = left.inset(0, -3).column(13, 0, gap=7)
        else:
            self._legend, self._answer = left.column(16, 0, gap=10)

    def engrave(self, canvas: Canvas) -> None:
        canvas.legend(
            self.words("readout.heading"), self._legend.centre, 12, MIDDLE, self._legend.w + 10
        )
        materials.window(canvas, self._answer, GLASS)
        materials.window(canvas, self._window, GLASS)

    def update(self, seconds: float) -> object:
        controller, snapshot = self.controller, self.state.motion.drawn
        self._waited = self._waited + seconds if controller.commands.busy else 0
        if controller.stage:
            self._line = ""  # the explanation's card has it
        elif self._waited > 1 and is_compiling():
            self._line = self.words("readout.warming_up")
        elif self._waited > 0.3 and controller.commands.waiting:
            self._line = controller.commands.waiting
        else:
            self._line = controller.line
        self.answer, self.confidence = snapshot.name, None
        if self.answer is not None and controller.readable and not self.state.motion.left:
            self.confidence = math.floor(100 * snapshot.confidence) / 100
        if text := controller.reader.text:
            so_far = text.page.characters[: controller.reader.place + 1][-LONGEST:]
            self.answer = "".join(UNREAD if one.label is None else str(one.label) for one in so_far)
            self.confidence = math.floor(100 * min(one.confidence for one in so_far)) / 100
        return self.answer, self.confidence, self._line, controller.alarm

    def draw(self, canvas: Canvas) -> None:
        window, alarm = self._window, self.controller.alarm
        if self.answer is None:
            canvas.text(self.words("readout.none"), self._answer.centre, 17, FADED, MIDDLE)
        else:
            self._draw_answer(canvas, self.answer)
        if alarm:
            canvas.fill(window.part(3, 4, 4, window.h - 8), BLUE)
        colour = BLUE if alarm else FILAMENT
        canvas.paragraph(self._line, window.inset(13, 1), 17, colour, 0.5)

    def _draw_answer(self, canvas: Canvas, name: str) -> None:
        """Draw the answer. A short name has its confidence beside it, and a long one under it."""
        inside, short = self._answer.inset(6, 3), len(name) <= 2
        answer, rest = inside.row(0, 62) if short else inside.column(0, 15)
        answer = inside if self.confidence is None else answer
        canvas.label(name, answer, 36 if short else 20, AMBER, MIDDLE)
        if self.confidence is not None:
            doubtful = is_doubtful(self.confidence)
            words = [
                self.words("readout.doubtful" if doubtful else "readout.sure"),
                self.words("readout.confidence", confidence=f"{self.confidence:.2f}"),
            ]
            lines = words if short and all(words) else ["  ".join(words).strip()]
            for line, box in zip(lines, rest.grid(1, len(lines)), strict=True):
                canvas.text(
                    line, box.centre, 14 if short else 12, BLUE if doubtful else DIM, MIDDLE, box.w
                )
