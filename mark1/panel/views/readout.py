"""The window under the bay: the answer, spelled out, and one line on what has happened."""

from mark1.panel import layout
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, CRINKLE, FADED, FILAMENT, GLASS
from mark1.panel.layout import READOUT
from mark1.panel.views.view import View

_ANSWER = READOUT.part(94, 11, 112, 44)
_LINE = READOUT.part(224, 11, 624, 44)

WARMING_UP = (
    "Warming up, which is slow only the first time. Go on drawing: "
    "whatever you press will be done in a moment."
)


class ReadoutView(View):
    box = layout.READOUT
    paint = CRINKLE
    _waited = 0.0

    def engrave(self, canvas: Canvas) -> None:
        canvas.legend("ANSWER", (self.box.x + 18, self.box.centre[1]), 14)
        materials.window(canvas, _ANSWER, GLASS)
        materials.window(canvas, _LINE, GLASS)

    def update(self, seconds: float) -> object:
        bench = self.bench
        self._waited = self._waited + seconds if bench.warming_up else 0
        self._line = WARMING_UP if self._waited > 1 and not bench.alarm else bench.line
        return bench.sight.answer, self._line, bench.alarm

    def draw(self, canvas: Canvas) -> None:
        bench = self.bench
        if bench.sight.answer < 0:
            canvas.text("none", _ANSWER.centre, 17, FADED, MIDDLE)
        else:
            name = bench.work.classes[bench.sight.answer]
            canvas.text(
                name, _ANSWER.centre, 36 if len(name) <= 3 else 22, AMBER, MIDDLE, _ANSWER.w - 10
            )
        if bench.alarm:
            canvas.fill(_LINE.part(3, 4, 4, _LINE.h - 8), BLUE)
        canvas.paragraph(self._line, _LINE.inset(13, 1), 17, BLUE if bench.alarm else FILAMENT, 0.5)
