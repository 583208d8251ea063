"""TEST gives a score for each class on fresh cards, and shows the cards that were misread."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from mark1.machine.classes import label_text
from mark1.machine.score import Score
from mark1.operating.background_task import BackgroundValue
from mark1.operating.examination import Examination, examine
from mark1.operating.operator import Operator
from mark1.operating.wording import complaint, dead_units, percent
from mark1.panel.art import materials
from mark1.panel.art.canvas import LEFT, MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, FILAMENT, GLASS, IVORY, WHITE
from mark1.panel.art.lettering import width
from mark1.panel.art.pictures import draw_picture
from mark1.panel.controls import Control, Hotspot, Key, pager
from mark1.panel.layout import Box
from mark1.panel.views.large_view import LargeView

CARD, CAPTION = 72, 24  # about a misread card's side, and the room under it


class ScoredView(LargeView):
    """This view keeps the machine's score up to date, for TEST and for SERVICE."""

    def prepare(self) -> None:
        self.background: BackgroundValue[Examination] = BackgroundValue()

    def update(self, seconds: float) -> object:
        work, latest = self.controller.work, self.background
        test = partial(examine, self.controller.operator.loader, work)
        latest.follow((work.machine, work.source, work.drawings), test, seconds)
        return latest.value, latest.failure

    def draw_score(self, canvas: Canvas) -> None:
        line, test = self.room._replace(h=22.4), self.background.value
        if not test:
            failure = self.background.failure
            text = complaint(failure) if failure else "Fetching fresh cards…"
            return canvas.label(text, line, 16, DIM)
        if test.repaired:
            line, right = line.grid(2, gap=12)
            text = f"{percent(test.repaired.accuracy)} with no unit knocked out"
            canvas.label(text, right, 16, BLUE, RIGHT)
        text = f"{percent(test.score.accuracy)} right, of {test.score.total:,} {test.kind}"
        canvas.label(text, line, 20, FILAMENT)


class ScoresView(ScoredView):
    name, title = "test", "TEST"
    tip = "Try fresh cards: a score for each class, and the cards that it misreads. (Ctrl+T)"

    def prepare(self) -> None:
        super().prepare()
        self._only: str | None = None  # the class whose misread cards are shown
        self._page = 0

    def settle(self) -> None:
        super().settle()
        self._arrange()

    def update(self, seconds: float) -> object:
        score = super().update(seconds)
        self._arrange()
        held_up = not self.controller.running and self.controller.card
        return score, self._only, self._page, held_up

    def controls(self) -> list[Control]:
        controls, submit = super().controls(), self.controller.submit
        repair, knock_out = self.corner(208, 128).row(84, 0, gap=4)
        tip = "Turn SERVICE's dial for dead A-units up by a tenth."
        controls.append(Key("knock out", knock_out, tip, partial(submit, _knock_out), "KNOCK OUT"))
        if self.machine.dead_units.any():
            mend = partial(submit, Operator.knock_out, slice(None), False)
            controls.append(Key("repair", repair, "Plug every A-unit back in.", mend, "REPAIR"))
        if not (test := self.background.value):
            return controls
        for name, bar in self._bars.items():
            tip = f"See just the misread cards of {name}, or all again."
            controls.append(Hotspot(f"score {name}", bar, tip, partial(self._filter, name)))
        for number, box in self._cards.items():
            tip = f"This is {test.cards.labels[number]}. Click to put it before the camera."
            hold = partial(self._hold_up, test, number)
            controls.append(Hotspot(f"misread {number}", box, tip, hold))
        return controls + self._pager

    def draw(self, canvas: Canvas) -> None:
        self.draw_score(canvas)
        if not (test := self.background.value):
            return
        names = [*self._bars]
        shares, whole = _shares(test.score), _shares(test.repaired or test.score)
        longest = max(width(name, 17) for name in names)
        for (name, bar), share, was in zip(self._bars.items(), shares, whole, strict=True):
            _bar(canvas, bar, min(longest + 14, bar.w * 0.36), name, share, was)
            if name == self._only:
                materials.outline(canvas, bar.inset(2), WHITE, 1.2)
        canvas.label(self._misread, self._line, 15, DIM)
        for number, box in self._cards.items():
            square, answer = box._replace(h=box.w), test.score.answers[number]
            draw_picture(canvas, test.cards.retinas[number], square)
            if np.array_equal(test.cards.retinas[number], self.snapshot.retina):
                materials.outline(canvas, square, AMBER, 3)
            text = f"as {names[answer] if answer >= 0 else 'none'}"
            if width(full := f"{test.cards.labels[number]} {text}", 12) <= box.w:
                text = full
            canvas.text(text, (box.centre[0], square.bottom + 12), 14, IVORY, MIDDLE, box.w + 4)

    def _arrange(self) -> None:
        """Lay the bars out in columns, and a page of misread cards in the room that they leave."""
        if not (test := self.background.value):
            return
        room, names = self.room, [label_text(name) for name in test.score.classes]
        columns = min(math.ceil(len(names) / (4 if room.w < 700 else 6)), int(room.w // 125))
        rows = math.ceil(len(names) / columns)
        high = min(36 * rows, max(0.36 * room.h, min(21 * rows, room.h - 140)))
        _, bars, line, rest = room.column(26, high, 28, 0, gap=4)
        cells = [cell for column in bars.grid(columns, gap=16) for cell in column.grid(1, rows)]
        self._bars = dict(zip(names, cells, strict=False))

        misread, only = test.score.misread, ""
        if self._only in names:
            misread, only = misread[test.cards.labels[misread] == self._only], f" of {self._only}"
        self._misread = f"Misread cards{only}: {len(misread):,}."
        if len(misread):
            self._misread += " Click one."
        boxes = _card_places(rest)
        pages = max(1, math.ceil(len(misread) / len(boxes)))
        page = self._page % pages
        self._cards = dict(zip(misread[page * len(boxes) :].tolist(), boxes, strict=False))
        self._line, box = line.row(0, 190, gap=10)
        caption = f"Page {page + 1} of {pages}"
        self._pager = pager("cards", box, caption, "More misread cards.", self._turn_page, pages)

    def _turn_page(self, way: int) -> None:
        self._page += way

    def _filter(self, name: str) -> None:
        self._only, self._page = None if name == self._only else name, 0

    def _hold_up(self, test: Examination, number: int) -> None:
        self.controller.pause_and_submit(
            lambda _: replace(test.cards.card(number), origin="test"),
            then=self.controller.show_card,
        )


def _knock_out(operator: Operator) -> str:
    tenths = round(10 * operator.machine.dead_units.mean()) + 1
    operator.change(dead_units=min(tenths, 10) / 10)
    return dead_units(operator.machine)


def _card_places(room: Box) -> list[Box]:
    down = max(1, round(room.h / (CARD + CAPTION) + 0.15))
    side = (room.h + 10) / down - CAPTION
    return [
        Box(left, room.y + row * (side + CAPTION), side, side + CAPTION - 4)
        for row in range(down)
        for left in np.linspace(room.x, room.right - side, int((room.w + 8) // (side + 8)))
    ]


def _shares(score: Score) -> list[float | None]:
    """Return the share of each class's cards that were read rightly, or None if it has none."""
    return [row[n] / row.sum() if row.any() else None for n, row in enumerate(score.confusion)]


def _bar(
    canvas: Canvas, box: Box, lead: float, name: str, share: float | None, was: float | None
) -> None:
    """Draw a class's bar. A thin blue line goes on to where it would end with no dead units."""
    size = min(17, box.h * 0.85 / canvas.layout.text_size, box.w / 8.5)
    label, track, figure = box.row(lead, 0, 3.1 * size)
    canvas.label(name, label.inset(3), size, IVORY, MIDDLE)
    if share is None:
        return canvas.label("no cards", box.trim(lead), size, DIM, RIGHT)
    track = track.inset(0, box.h * 0.24)
    canvas.fill(track.inset(-1.5), GLASS)
    if was and was > share:
        lost = track.part(track.w * share, 0, track.w * (was - share), track.h)
        canvas.fill(lost.inset(0, lost.h * 0.38), BLUE)
        canvas.fill(lost.trim(lost.w - 2), BLUE)
    if share:
        canvas.fill(filled := track._replace(w=track.w * share), AMBER)
        canvas.fill(filled._replace(h=track.h * 0.35), FILAMENT, 0.35)
    align = RIGHT if box.w > 200 else LEFT  # where columns are close, it keeps to its own bar
    canvas.label(f"{int(round(100 * share, 6))}%", figure.trim(6), size, IVORY, align)
