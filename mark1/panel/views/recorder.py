"""The chart recorder draws the share of wrong answers as cards are shown."""

import math

from mark1.geometry import Point
from mark1.operating.error_curve import ErrorCurve
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import BAKELITE, FADED, INK, NAVY, PAPER, RUST
from mark1.panel.controls import Control
from mark1.panel.layout import Box
from mark1.panel.views.learned import LearnedView
from mark1.panel.views.scores import ScoresView
from mark1.panel.views.view import View
from mark1.plural import counted

PEN_SECONDS = 0.1  # between two moves of the pen, so that its caption can be read


class RecorderView(View):
    plate = "recorder"
    about = (
        "RECORDER",
        "The pen draws the share of recent cards answered wrongly. TEST scores each class on "
        "fresh cards, and LEARNED shows what each has learned.",
    )

    def prepare(self) -> None:
        self._sheet = self.box.trim(16, 45, 16, 17)
        self._curve, self._card, self._held = self.controller.work.curve, self.controller.card, 1.0
        self._plot = self._sheet.trim(46, 27, 18, 35)

    def markings(self) -> int:
        """Return how many decades the paper has."""
        return max(3, math.ceil(math.log10(max(self._curve.shown, 1))))

    def engrave(self, canvas: Canvas) -> None:
        """Draw semi-logarithmic chart paper."""
        self.heading(canvas, "RECORDER")
        materials.window(canvas, self._sheet, PAPER)
        plot, decades = self._plot, self.markings()
        for tenth in range(11):
            x, y = plot.at(0, tenth / 10)
            canvas.fill(Box(x, y - 0.5, plot.w, 1), RUST, 0.13 if tenth % 5 else 0.4)
            if tenth % 5 == 0:
                canvas.text(f"{100 - 10 * tenth}%", (x - 5, y), 12, FADED, RIGHT, 36)
        for decade in range(decades + 1):
            for digit in range(1, 10 if decade < decades else 2):
                x, y = plot.at((decade + math.log10(digit)) / decades, 0)
                canvas.fill(Box(x - 0.5, y, 1, plot.h), RUST, 0.13 if digit > 1 else 0.4)
            label = f"{10 ** (decade % 3)}{['', 'k', 'M', 'G', 'T'][decade // 3]}"
            at = plot.at(decade / decades, 0)[0], plot.bottom + 10
            canvas.text(label, at, 12, FADED, MIDDLE, 30)
        canvas.text("wrong", (self._sheet.x + 7, plot.y - 16), 12, FADED, room=40)
        canvas.text("cards shown", (plot.centre[0], plot.bottom + 25), 12, FADED, MIDDLE, 80)

    def controls(self) -> list[Control]:
        test, learned = self.corner(184).row(0, 100, gap=4)
        return [ScoresView.key(self.selection, test), LearnedView.key(self.selection, learned)]

    def update(self, seconds: float) -> object:
        controller = self.controller
        self._held += seconds
        # A frame that brings a new card has enough to draw already, so the pen waits for the next.
        busy, self._card = controller.running and controller.card is not self._card, controller.card
        if controller.work.curve is not self._curve and self._held >= PEN_SECONDS and not busy:
            self._curve, self._held = controller.work.curve, 0
        return self._curve

    def draw(self, canvas: Canvas) -> None:
        curve, plot, decades = self._curve, self._plot, self.markings()
        if not curve.shown:
            return

        def place(shown: int, share: float) -> Point:
            return plot.at(math.log10(shown) / decades, 1 - share)

        cards, errors = curve.recent()
        pen = place(curve.shown, errors / cards)
        canvas.line([*(place(*point) for point in curve.points), pen], 1.9, NAVY, moving=True)
        canvas.fill(Box(pen[0], pen[1] - 0.7, self._sheet.right - pen[0], 1.4), BAKELITE, 0.6)
        canvas.put(pen, fittings.plug, 3.6, NAVY)
        canvas.text(caption(curve), (plot.right, plot.y - 14), 13, INK, RIGHT, plot.w - 22)


def caption(curve: ErrorCurve) -> str:
    cards, errors = curve.recent()
    if cards == curve.shown:
        return f"{errors:,} wrong, of {counted(cards, 'card')} shown"
    return f"{errors / cards:.1%} wrong in the last {cards:,} of {curve.shown:,} cards"
