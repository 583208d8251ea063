"""This view is the tour's card, which lies where EXPLAIN's does."""

from mark1.panel.art import materials
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import IVORY, PAPER
from mark1.panel.controls import DARK, Control, Key
from mark1.panel.tour import STEPS
from mark1.panel.views.explanation import write_card
from mark1.panel.views.view import View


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
            write_card(canvas, sheet, "FIRST STEPS", f"{step.number} of {STEPS}", step.text)
