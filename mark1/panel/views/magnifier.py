"""MAGNIFY shows, for a few R-units, the knobs of their firing units and the sum of those."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point
from mark1.operating.controller import ControllerState
from mark1.operating.explanation import ExplanationStage
from mark1.operating.wording import response_name, signed
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, FADED, GLASS, IVORY, WHITE
from mark1.panel.art.lettering import width
from mark1.panel.controls import Control, Key, pager
from mark1.panel.layout import Box
from mark1.panel.motion import to_turn
from mark1.panel.views.knobs import Knob
from mark1.panel.views.large_view import LargeView
from mark1.panel.views.stations import lamp_marks

ZOOM, PITCH, ROW_HEIGHT = 2.3, 78, 104
# These stages of an explanation open this view.
CLOSE_UPS = ExplanationStage.ADDING, ExplanationStage.MOTORS, ExplanationStage.SUMS


class _Row(NamedTuple):
    r_unit: int
    box: Box
    knobs: list[tuple[int, Box]]  # A-units
    firing: NDArray[np.intp]


@dataclass
class _LargeKnob(Knob):
    """This control is one magnified knob. Pointing at it chooses it."""

    potentiometer: tuple[int, int]

    def point(self, at: Point | None) -> None:
        self.selection.on_knob = at is not None
        if at:
            self.selection.choose(*self.potentiometer)


class MagnifierView(LargeView):
    plate = "bay"  # and no more, since an explanation's card may lie next to it
    name, title = "magnify", "MAGNIFY"
    tip = "See the knobs of the firing units from close by, with their values. (Ctrl+M)"

    def prepare(self) -> None:
        self._page = self._pages = 0
        self._seen: object = None
        self._rows: list[_Row] = []

    @property
    def wanted(self) -> bool:
        stage = self.controller.stage
        return stage in CLOSE_UPS if stage else super().wanted

    @property
    def room(self) -> Box:
        """The place of the rows. On a narrow plate, the pager lies under them."""
        room = super().room
        return room if self.box.w > 700 else room.trim(bottom=22)

    def markings(self) -> list[Box]:
        return [row.box for row in self._rows]

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("magnifier.heading"))
        for box in self.markings():
            materials.chassis(canvas, box)

    def controls(self) -> list[Control]:
        controls = [] if self.controller.stage else super().controls()
        for row in self._rows:
            for unit, box in row.knobs:
                name = f"knob {row.r_unit} {unit}"
                controls.append(_LargeKnob(name, box, "", self.selection, (row.r_unit, unit)))
        return controls + self._pager() + self._act_keys()

    def _act_keys(self) -> list[Control]:
        """Return a key for each of the two acts of a lesson, if a rehearsal was one of them."""
        controller, playback = self.controller, self.controller.playback
        if controller.stage or playback.end_of_correction is None:
            return []
        first, second = self.box.part(132, 7, 236, 28).grid(2, gap=4)
        rehearsed = playback.place > playback.end_of_correction
        go_on = controller.skip_to_end
        if controller.state is ControllerState.REVIEWING:
            go_on = controller.go_on
        return [
            Key(
                "correction",
                first,
                "See the knobs as the correction left them.",
                controller.back_to_correction,
                "CORRECTION",
                not rehearsed,
            ),
            Key(
                "rehearsal",
                second,
                "Go on to the rehearsal. (Space)",
                go_on,
                "REHEARSAL",
                rehearsed,
            ),
        ]

    def update(self, seconds: float) -> object:
        seen, shown = (self.snapshot, self._page), [row.r_unit for row in self._rows]
        if seen != self._seen or (shown and self.selection.r_unit not in shown):
            self._seen, self._rows = seen, self._arrange()
        chosen = self.selection.on_knob and self.selection.potentiometer
        return seen, self.state.motion.left, chosen

    def draw(self, canvas: Canvas) -> None:
        if not self._rows:
            return canvas.label(self.words("magnifier.empty"), self.room, 17, DIM, MIDDLE)
        for row in self._rows:
            name, mark = self._names[row.r_unit], self._marks[row.r_unit]
            above, below = row.box.part(6, 6, self._name_width - 8, row.box.h - 12).grid(1, 2)
            at = above.at(0.5, 1 if name == mark else 0.6)
            canvas.text(mark, at, 28, IVORY, MIDDLE, above.w)
            if name != mark:
                canvas.paragraph(name, below, 13, DIM, align=MIDDLE)
            added = self.snapshot.added
            for place, (unit, box) in enumerate(row.knobs, self._first):
                counted = added is None or place < added
                self._knob(canvas, (row.r_unit, unit), box, counted)
            self._sum(canvas, row)

    def _knob(self, canvas: Canvas, which: tuple[int, int], box: Box, counted: bool) -> None:
        snapshot, large = self.snapshot, canvas.zoomed(ZOOM)
        value, turned = float(snapshot.knobs(*which)), float(snapshot.turned[which])
        turn = float(to_turn(snapshot.machine, value + self.state.motion.behind(*which)))
        centre, colour = (box.centre[0], box.centre[1] - 7), AMBER if turned > 0 else BLUE
        large.put(centre, fittings.pot, 1.0 if counted else 0.25)
        large.put(centre, fittings.pointer, counted, round(turn * 70) / 70)
        lines = [signed(value)]
        if turned:
            length = math.copysign(round(1 - self.state.motion.left, 1), turned)
            canvas.put(centre, fittings.turning_arrow, 33, length, colour)
            lines = [signed(value - turned), f"→\N{HAIR SPACE}{signed(value)}"]
            if width(both := "\N{HAIR SPACE}".join(lines), 13.5) <= box.w - 11:
                lines = [both]
        if self.selection.on_knob and self.selection.potentiometer == which:
            canvas.put(centre, fittings.ring, 28.5, 1.5, WHITE)
        colour = colour if turned else IVORY if counted else FADED
        size = 16 if len(lines) == 1 else 13.5 / self.layout.text_size
        below = Box.around((centre[0], centre[1] + 41), box.w - 11, 30).grid(1, len(lines))
        for line, place in zip(lines, below, strict=True):
            canvas.label(line, place, size, colour, MIDDLE)

    def _sum(self, canvas: Canvas, row: _Row) -> None:
        snapshot, x, y = self.snapshot, row.box.right - 54, row.box.centre[1]
        others = len(row.firing) - len(row.knobs)
        key = "more" if others else "sum" if len(row.firing) else "none_fires"
        canvas.text(self.words(f"magnifier.{key}", knobs=others), (x, y - 35), 13, DIM, MIDDLE, 98)
        materials.window(canvas, Box.around((x, y), 84, 32), GLASS)
        knobs = row.r_unit, row.firing[: snapshot.added]
        total, behind = snapshot.knobs(*knobs).sum(), self.state.motion.behind(*knobs).sum()
        drawn = round(total + behind, 1) if behind else total
        canvas.text(signed(drawn), (x, y), 22, AMBER if drawn >= 0 else BLUE, MIDDLE, 76)
        if turned := snapshot.turned[knobs].sum():
            was = self.words("magnifier.was", sum=signed(total - turned))
            canvas.text(was, (x, y + 35), 14, IVORY, MIDDLE, 98)

    def _arrange(self) -> list[_Row]:
        snapshot = self.snapshot
        r_units = self._r_units(max(2, int((self.room.h + 8) // ROW_HEIGHT)))
        terms = [snapshot.terms(r_unit) for r_unit in r_units]
        self._names = [response_name(self.machine, n) for n in range(self.machine.r_units)]
        self._marks = lamp_marks(self._names)
        self._name_width = left = 56 if self._names == self._marks else 104
        places = int((self.room.w - left - 104) // PITCH)
        self._pages = math.ceil(max(map(len, terms)) / places)
        self._page = 0 if snapshot.added else max(min(self._page, self._pages - 1), 0)
        room = self.room.inset(-4)._replace(h=min(self.room.h + 8, 140 * len(r_units)))
        self._first, rows = self._page * places, []  # the first knob's place among all that fire
        for r_unit, units, box in zip(r_units, terms, room.grid(1, len(terms), gap=5), strict=True):
            cells = box.trim(left, right=106).grid(places)
            knobs = list(zip(units[self._first :].tolist(), cells, strict=False))
            rows.append(_Row(r_unit, box, knobs, units))
        return rows if self._pages else []

    def _r_units(self, most: int) -> list[int]:
        """Choose the R-units to show: those that the step raises or lowers, then the strongest."""
        snapshot, moment = self.snapshot, self.controller.moment
        works = (moment.step.before, moment.step.after) if moment else [self.controller.work] * 2
        sums, later = (work.machine.read(snapshot.retina).sums[0] for work in works)
        unwatched = np.arange(len(sums)) != self.selection.r_unit
        order = np.lexsort((-sums, later == sums, later <= sums, unwatched))
        return sorted(order[:most].tolist())

    def _pager(self) -> list[Control]:
        box = self.corner(190, 132) if self.box.w > 700 else self.box.part(-212, -34, 190, 28)
        caption = f"Page {self._page + 1} of {self._pages}"
        return pager("knobs", box, caption, "Other firing units.", self._turn_page, self._pages)

    def _turn_page(self, way: int) -> None:
        self._page = (self._page + way) % self._pages
