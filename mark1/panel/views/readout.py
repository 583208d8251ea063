"""The window under the bay: the answer, spelled out, and one line on what has happened."""

import math

from mark1.machine.confidence import is_doubtful
from mark1.operating.explanation import ExplanationStage
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, CRINKLE, DIM, FADED, FILAMENT, GLASS
from mark1.panel.layout import Layout
from mark1.panel.state import PanelState
from mark1.panel.views.view import View
from mark1.reading import UNREAD
from mark1.speed import is_compiling

LONGEST = 9  # characters of a text that the answer has room for
WARMING_UP = (
    "Warming up, which is slow only the first time. Go on drawing: "
    "whatever you press will be done in a moment."
)


class ReadoutView(View):
    plate = "readout"
    paint = CRINKLE
    _waited = 0.0

    def __init__(self, state: PanelState, layout: Layout) -> None:
        super().__init__(state, layout)
        inside = self.box.inset(24, 11)
        if inside.w > 700:
            self._legend, self._answer, self._window = inside.row(58, 140, 0, gap=16)
        else:
            left, self._window = inside.row(134, 0, gap=16)
            self._legend, self._answer = left.column(16, 0, gap=10)

    def engrave(self, canvas: Canvas) -> None:
        canvas.legend("ANSWER", self._legend.centre, 14, MIDDLE, self._legend.w + 10)
        materials.window(canvas, self._answer, GLASS)
        materials.window(canvas, self._window, GLASS)

    def update(self, seconds: float) -> object:
        controller, snapshot = self.controller, self.controller.snapshot
        self._waited = self._waited + seconds if controller.busy and is_compiling() else 0
        self._line = WARMING_UP if self._waited > 1 and not controller.alarm else controller.line
        self._line *= not controller.stage  # the explanation's card has it
        readable = snapshot.answer >= 0 and controller.leisurely
        # While the motors are being explained, the answer is not yet that of the knobs.
        readable &= controller.stage is not ExplanationStage.MOTORS
        self.confidence = math.floor(100 * snapshot.confidence) / 100 if readable else None
        self.answer = controller.work.classes[snapshot.answer] if snapshot.answer >= 0 else None
        if text := controller.reader.text:
            so_far = text.page.characters[: controller.reader.place + 1][-LONGEST:]
            self.answer = "".join(UNREAD if one.label is None else str(one.label) for one in so_far)
            self.confidence = math.floor(100 * min(one.confidence for one in so_far)) / 100
        return self.answer, self.confidence, self._line, controller.alarm

    def draw(self, canvas: Canvas) -> None:
        controller, window = self.controller, self._window
        if self.answer is None:
            canvas.text("none", self._answer.centre, 17, FADED, MIDDLE)
        else:
            self._draw_answer(canvas, self.answer)
        if controller.alarm:
            canvas.fill(window.part(3, 4, 4, window.h - 8), BLUE)
        colour = BLUE if controller.alarm else FILAMENT
        canvas.paragraph(self._line, window.inset(13, 1), 17, colour, 0.5)

    def _draw_answer(self, canvas: Canvas, name: str) -> None:
        """A short name has its confidence beside it, and a long one under it."""
        inside, short = self._answer.inset(6, 3), len(name) <= 2
        answer, rest = inside.row(0, 62) if short else inside.column(0, 15)
        answer = inside if self.confidence is None else answer
        canvas.text(name, answer.centre, 36 if short else 20, AMBER, MIDDLE, answer.w)
        if self.confidence is not None:
            doubtful = is_doubtful(self.confidence)
            words = ["in doubt" if doubtful else "sure", f"{self.confidence:.2f}"]
            lines = words if short else ["  ".join(words)]
            for line, box in zip(lines, rest.grid(1, len(lines)), strict=True):
                canvas.text(
                    line, box.centre, 14 if short else 12, BLUE if doubtful else DIM, MIDDLE, box.w
                )
