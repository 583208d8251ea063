"""The bay holds the potentiometers: 8 x 8 modules of 8, or one page of a larger machine."""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.potentiometers import FULL_SPEED
from mark1.operating.wording import response_name
from mark1.panel.art import faults, fittings, materials
from mark1.panel.art.canvas import MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, BLACK, BLUE, BRASS, CRINKLE, DIM, IVORY, WHITE
from mark1.panel.controls import Control, pager
from mark1.panel.motion import to_turn
from mark1.panel.views.knobs import Knobs, knob_grid
from mark1.panel.views.magnifier import MagnifierView
from mark1.panel.views.view import Filaments, View

ANGLES = 70  # pointer positions on either side of the middle


class BayView(View):
    plate = "bay"
    paint = CRINKLE
    about = (
        "ASSOCIATION UNITS",
        "Each unit is wired at random to a few photocells, and lights up when it fires. Its knob "
        "is a potentiometer, which sets how strongly it votes: amber to the right for, blue to the "
        "left against. Learning is nothing but motors turning these knobs, and a triangle marks "
        "one that has just turned. Drag one to turn it yourself; right-click to knock it out.",
    )

    def prepare(self) -> None:
        self._grid = knob_grid(self.layout.modules)
        # The caption lies beside the heading, or under it where the plate is narrow.
        if self._grid.box.y - self.box.y < 50:
            self._line = self.corner(self.box.w - 386, 134)
        else:
            self._line = self.box.part(16, 39, self.box.w - 38, 28)
        self.turns = np.zeros(0)  # where the knobs stand, on their way to the real values
        self._firing, self._motors = Filaments(), Filaments(fade=0.3)

    def markings(self) -> object:
        return self.selection.run_edges

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("bay.heading"), 3)
        grid = self._grid
        for module in grid.modules:
            materials.chassis(canvas, module)
        # Where a run of units ends within a row, mark the place.
        for slot in self.selection.run_edges[1:-1]:
            if slot % (8 * grid.columns):
                jog = slot % 2 - 0.5
                path = np.array([(jog, -0.57), (jog, 0.5), (-0.5, 0.5), (-0.5, 1.57)])
                canvas.line(grid.centres[slot - slot % 2] + path * grid.pitch, 2, BRASS)
        knobs = canvas.zoomed(grid.zoom)
        knobs.stamp(grid.centres[: len(self.selection.units)], fittings.pot, 0.0)
        for way in range(-ANGLES, ANGLES + 1):  # paint them now, and not in the middle of a run
            for lit in (False, True):
                knobs.sprite(fittings.pointer, lit, way / ANGLES)

    def controls(self) -> list[Control]:
        return [
            Knobs("bay", self._grid.box, "", self.selection, self._grid),
            *self._pagers(),
            MagnifierView.key(self.selection, self.corner(100)),
        ]

    def update(self, seconds: float) -> object:
        selection, snapshot = self.selection, self.snapshot
        machine, units = snapshot.machine, selection.units
        knobs = selection.owners, units
        values, turned = snapshot.knobs(*knobs), snapshot.turned[knobs]
        behind = self.state.motion.behind(*knobs)
        self.turns = to_turn(machine, values + behind)
        running = np.stack([behind > 0, behind < 0]) & self.controller.readable
        self._marks = np.stack([turned < 0, turned > 0]) & self.controller.readable
        self._motor_glows = self._motors.follow(running, seconds)
        self._glows = self._firing.follow(snapshot.firing[units], seconds)
        stopped = (abs(values) >= machine.settings.travel * (1 - 1e-4)) & (behind == 0)
        angles = np.rint(self.turns * ANGLES).clip(1 - ANGLES, ANGLES - 1)
        self._angles = np.where(stopped, np.sign(values) * ANGLES, angles).astype(np.intp)
        arrays = (
            self._angles,
            self._glows,
            self._motor_glows,
            self._marks,
            machine.dead_units[units],
        )
        pointed = selection.cell, selection.slot, selection.on_knob, selection.r_unit
        self._caption = self._count()
        return [array.tobytes() for array in arrays], pointed, self._caption

    def draw(self, canvas: Canvas) -> None:
        line = self._line.trim(right=self._pagers_width())
        canvas.label(self._caption, line, 13, IVORY if self._marks.any() else DIM, RIGHT)
        canvas, selection = canvas.zoomed(self._grid.zoom), self.selection
        units = selection.units
        centres = self._grid.centres[: len(units)]
        for up, glows in enumerate(self._motor_glows):
            canvas.scatter(centres[glows > 0], glows[glows > 0], fittings.motor, bool(up))
        glowing = (self._glows > 0) | self._motor_glows.any(axis=0)  # the dark ones are engraved
        canvas.scatter(centres[glowing], self._glows[glowing], fittings.pot)
        for lit in False, True:
            these = (self._glows > 0.25) == lit
            canvas.scatter(centres[these], self._angles[these] / ANGLES, fittings.pointer, lit)
        self._draw_oddities(canvas, centres)
        if selection.cell is None and "plugboard" in self.layout.plates:  # which shows that knob
            chosen = centres[min(selection.slot, len(units) - 1)]
            canvas.put(chosen, fittings.ring, 13.5, 2 if selection.on_knob else 1, WHITE)
        for up, marked in enumerate(self._marks):
            canvas.stamp(centres[marked], fittings.turned, bool(up))
        canvas.stamp(centres[self.machine.dead_units[units]], fittings.cross)
        if selection.cell is not None:
            excited, inhibited = selection.fed()
            canvas.stamp(centres[excited[units]], fittings.flag, AMBER, True)
            canvas.stamp(centres[inhibited[units]], fittings.flag, BLUE, False)

    def _draw_oddities(self, canvas: Canvas, centres: NDArray[np.float64]) -> None:
        """Mark faulty motors, and each knob that feeds another R-unit than its neighbours."""
        machine, owners = self.machine, self.selection.owners
        if machine.settings.stuck_motors or machine.settings.motor_spread:
            speeds = machine.potentiometers.motor_speeds[self.selection.units, owners] / FULL_SPEED
            stuck, slow = speeds == 0, (speeds > 0) & bool(machine.settings.motor_spread)
            canvas.scatter(centres[slow], speeds[slow].round(1), faults.speed_bar)
            canvas.stamp(centres[stuck], faults.seized)
        for slot in np.flatnonzero(owners != self.selection.runs):
            at, name = centres[slot] + 7 * self._grid.zoom, response_name(machine, owners[slot])
            canvas.put(at, fittings.plug, 6, BRASS, False)
            tag = name[:1] if machine.settings.code == "one-hot" else str(owners[slot] + 1)
            canvas.text(tag, at, 10 * self._grid.zoom, BLACK, MIDDLE, 11)

    def _count(self) -> str:
        """Count the triangles in view if there are any, and otherwise the knobs."""
        controller, shown = self.controller, len(self.selection.units)
        knobs, (down, up) = len(controller.machine.potentiometers), self._marks.sum(axis=1).tolist()
        if controller.moment and (up or down):
            key = "short" if shown < knobs else controller.moment.step.act.value
            return self.words(f"bay.{key}", up=up, down=down)
        if shown < knobs:
            return self.words("bay.some", shown=shown, knobs=knobs)
        return self.words("bay.firing", knobs=knobs, firing=int(controller.snapshot.firing.sum()))

    def _feeding(self) -> str:
        return self.words("bay.feeding", name=response_name(self.machine, self.selection.r_unit))

    def _pagers_width(self) -> float:
        """Return how much of the caption's line the pagers take."""
        arrows = self._pagers()
        return self._line.right - arrows[0].box.x + 10 if arrows else 0

    def _pagers(self) -> list[Control]:
        """Return the arrows that choose an R-unit and a bank, where there is a choice."""
        selection = self.selection
        _, first, last = self._line.row(0, 164, 176, gap=8)
        caption = f"Bank {selection.bank + 1} of {selection.banks}"
        tip = "The bay shows 512 A-units at a time. (Page Up, Page Down)"
        banks = pager("bank", last, caption, tip, selection.page, selection.banks)
        if not selection.shared or self.machine.r_units == 1:
            return banks
        box = first if banks else last
        tip = "Each R-unit has potentiometers of its own. Choose whose to see."
        return pager("r-unit", box, self._feeding(), tip, selection.watch_next) + banks
