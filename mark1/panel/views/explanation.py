"""These views are the cards of EXPLAIN and of the tour, which lie over the plugboard."""

from mark1.operating.explanation import ExplanationStage
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import RIGHT, Canvas
from mark1.panel.art.colours import FADED, INK, IVORY, PAPER, RUST
from mark1.panel.art.typefaces import LEGEND
from mark1.panel.controls import DARK, Control, Key
from mark1.panel.layout import Box
from mark1.panel.tour import STEPS
from mark1.panel.views.view import View


class ExplanationView(View):
    plate = "explanation"
    dimmed = False

    def prepare(self) -> None:
        self.sheet, foot = self.box.inset(24, 20).column(0, 42, gap=14)
        spare, *self.keys = foot.row(0, 84, 84, 120, gap=6)
        self.lamps = spare._replace(w=min(260, spare.w - 14))

    @property
    def wanted(self) -> bool:
        return self.controller.stage is not None

    def engrave(self, canvas: Canvas) -> None:
        materials.window(canvas, self.sheet, PAPER)

    def controls(self) -> list[Control]:
        controller, stage = self.controller, self.controller.stage
        stop, back, on = self.keys
        legend = self.words("stage.done" if stage is ExplanationStage.SUMS else "stage.next")
        keys: list[Control] = [Key("next", on, "", controller.go_on, legend, colour=IVORY)]
        if stage is not ExplanationStage.CARD:
            keys.append(Key("back", back, "", controller.go_back, self.words("stage.back")))
        return [*keys, Key("stop", stop, "", controller.skip_to_end, self.words("stage.stop"))]

    def update(self, seconds: float) -> object:
        return self.controller.moment

    def draw(self, canvas: Canvas) -> None:
        stage = self.controller.stage
        assert stage
        number = self.words("stage.number", number=int(stage), count=len(ExplanationStage))
        title = self.words(f"stage.{stage.name.lower()}")
        _write_card(canvas, self.sheet, title, number, self.controller.line)
        for other, box in enumerate(self.lamps.grid(len(ExplanationStage)), 1):
            glow = 0.25 if other < stage else 0.0
            canvas.put(box.centre, fittings.lamp, 9, 1.0 if other == stage else glow)


class TourView(View):
    plate = "explanation"

    @property
    def wanted(self) -> bool:
        return self.state.tour_step is not None

    def engrave(self, canvas: Canvas) -> None:
        materials.window(canvas, self.box.inset(24, 20), PAPER)

    def controls(self) -> list[Control]:
        if not (self.state.tour and (step := self.state.tour_step)):
            return []
        legend, colour = ("DONE", IVORY) if step.number == STEPS else ("SKIP", DARK)
        box = self.box.part(-156, -74, 116, 40)
        return [Key("end tour", box, "", self.state.tour.dismiss, legend, colour=colour)]

    def update(self, seconds: float) -> object:
        return self.state.tour_step

    def draw(self, canvas: Canvas) -> None:
        if step := self.state.tour_step:
            sheet = self.box.trim(24, 20, 24, 64)
            _write_card(canvas, sheet, "FIRST STEPS", f"{step.number} of {STEPS}", step.text)


def _write_card(canvas: Canvas, sheet: Box, title: str, number: str, text: str) -> None:
    """Write on a card of EXPLAIN or of the tour."""
    heading, words = sheet.inset(22, 10).column(32, 0)
    canvas.text(title, heading.at(0, 0.5), 17, RUST, face=LEGEND)
    canvas.label(number, heading, 15, FADED, RIGHT)
    canvas.paragraph(text, words, 24 if words.h < 200 else 30, INK, 0.3)
