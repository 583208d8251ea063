"""The bay holds the potentiometers: 8 x 8 modules of 8, or one page of a larger machine."""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.potentiometers import FULL_SPEED
from mark1.operating.wording import response_name
from mark1.panel.art import faults, fittings, materials
from mark1.panel.art.canvas import MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, BLACK, BLUE, BRASS, CRINKLE, DIM, IVORY, WHITE
from mark1.panel.controls import Control, Pager
from mark1.panel.layout import Box, Layout
from mark1.panel.motion import to_turn
from mark1.panel.state import PanelState
from mark1.panel.views.knobs import Knobs, knob_grid
from mark1.panel.views.magnifier import MagnifierView
from mark1.panel.views.view import GLOWS, Filaments, View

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

    def __init__(self, state: PanelState, layout: Layout) -> None:
        super().__init__(state, layout)
        self._grid = knob_grid(layout.modules)
        self.turns = np.zeros(0)  # where the knobs stand, on their way to the real values
        self._firing, self._motors = Filaments(), Filaments(fade=0.3)

    def markings(self) -> object:
        return len(self.selection.units), np.flatnonzero(np.diff(self.selection.runs)).tolist()

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("bay.heading"), 3)
        grid = self._grid
        for module in grid.modules:
            materials.chassis(canvas, module)
        # Where a run of units ends within a row, mark the place.
        for slot in np.flatnonzero(np.diff(self.selection.runs)) + 1:
            if slot % (8 * grid.columns):
                jog = slot % 2 - 0.5
                path = np.array([(jog, -0.57), (jog, 0.5), (-0.5, 0.5), (-0.5, 1.57)])
                canvas.line(grid.centres[slot - slot % 2] + path * grid.pitch, 2, BRASS)
        knobs = canvas.zoomed(grid.zoom)
        knobs.stamp(knobs.sprite(fittings.pot, 0.0), grid.centres[: len(self.selection.units)])
        for way in range(-ANGLES, ANGLES + 1):  # paint them now, and not in the middle of a run
            for lit in (False, True):
                knobs.sprite(fittings.pointer, way / ANGLES, lit)

    def controls(self) -> list[Control]:
        return [
            Knobs("bay", self._grid.box, "", self.selection, self._grid),
            *(key for pager in self._pagers() for key in pager.arrows()),
            MagnifierView.key(self.selection, self.box.part(-122, 7, 100, 28)),
        ]

    def update(self, seconds: float) -> object:
        selection, snapshot = self.selection, self.controller.snapshot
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
        pointed = selection.cell, selection.slot, selection.on_knob
        captions = [pager.caption for pager in self._pagers()]
        return [array.tobytes() for array in arrays], pointed, captions, self._caption()

    def draw(self, canvas: Canvas) -> None:
        self._draw_heading(canvas)
        canvas, selection = canvas.zoomed(self._grid.zoom), self.selection
        units, levels = selection.units, [glow / GLOWS for glow in range(GLOWS + 1)]
        centres = self._grid.centres[: len(units)]
        for up, glows in enumerate(self._motor_glows):
            lights = [canvas.sprite(fittings.motor, bool(up), level) for level in levels]
            canvas.scatter(lights, glows[glows > 0], centres[glows > 0])
        caps = [canvas.sprite(fittings.pot, level) for level in levels]
        glowing = (self._glows > 0) | self._motor_glows.any(axis=0)  # the dark ones are engraved
        canvas.scatter(caps, self._glows[glowing], centres[glowing])
        looks, which = np.unique(self._angles * 2 + (self._glows > 2), return_inverse=True)
        pointers = [
            canvas.sprite(fittings.pointer, look // 2 / ANGLES, bool(look % 2))
            for look in looks.tolist()
        ]
        canvas.scatter(pointers, which, centres)
        self._draw_oddities(canvas, centres)
        marks = [(self._marks[up], canvas.sprite(fittings.turned, bool(up))) for up in (0, 1)]
        marks.append((self.controller.machine.dead_units[units], canvas.sprite(fittings.cross)))
        if selection.cell is not None:
            excited, inhibited = selection.fed()
            marks.append((excited[units], canvas.sprite(fittings.flag, AMBER, True)))
            marks.append((inhibited[units], canvas.sprite(fittings.flag, BLUE, False)))
        elif "plugboard" in self.layout.plates:  # which shows the chosen one
            chosen = tuple(centres[min(selection.slot, len(units) - 1)])
            canvas.put(chosen, fittings.ring, 13.5, 2 if selection.on_knob else 1, WHITE)
        for marked, sprite in marks:
            canvas.stamp(sprite, centres[marked])

    def _draw_oddities(self, canvas: Canvas, centres: NDArray[np.float64]) -> None:
        """Mark faulty motors, and each knob that feeds another R-unit than its neighbours."""
        machine, owners = self.controller.machine, self.selection.owners
        if machine.settings.stuck_motors or machine.settings.motor_spread:
            speeds = machine.potentiometers.motor_speeds[self.selection.units, owners] / FULL_SPEED
            stuck, slow = speeds == 0, (speeds > 0) & bool(machine.settings.motor_spread)
            bars = [canvas.sprite(faults.speed_bar, tenths / 10) for tenths in range(11)]
            canvas.scatter(bars, np.rint(10 * speeds[slow]).astype(int), centres[slow])
            canvas.stamp(canvas.sprite(faults.seized), centres[stuck])
        for slot in np.flatnonzero(owners != self.selection.runs):
            at, name = (
                tuple(centres[slot] + 7 * self._grid.zoom),
                response_name(machine, owners[slot]),
            )
            canvas.put(at, fittings.plug, 6, BRASS, False)
            tag = name[:1] if machine.settings.code == "one-hot" else str(owners[slot] + 1)
            canvas.text(tag, at, 10 * self._grid.zoom, BLACK, MIDDLE, 11)

    def _draw_heading(self, canvas: Canvas) -> None:
        line, pagers = self._line, [pager for pager in self._pagers() if pager.pages > 1]
        for pager in pagers:
            pager.draw(canvas)
        right = pagers[0].box.x - 10 if pagers else line.right
        colour = IVORY if self._marks.any() else DIM
        canvas.text(self._caption(), (right, line.centre[1]), 13, colour, RIGHT, right - line.x)

    def _caption(self) -> str:
        """Count the triangles in view if there are any, and otherwise the knobs."""
        controller, shown = self.controller, len(self.selection.units)
        knobs, (down, up) = len(controller.machine.potentiometers), self._marks.sum(axis=1).tolist()
        if controller.moment and (up or down):
            key = "short" if shown < knobs else controller.moment.step.act.value
            return self.words(f"bay.{key}", up=up, down=down)
        if shown < knobs:
            return self.words("bay.some", shown=shown, knobs=knobs)
        return self.words("bay.firing", knobs=knobs, firing=int(controller.snapshot.firing.sum()))

    @property
    def _line(self) -> Box:
        """The place of the caption: beside the heading, or under it where the plate is narrow."""
        if self._grid.box.y - self.box.y < 50:
            return self.box.part(252, 7, self.box.w - 386, 28)
        return self.box.part(16, 39, self.box.w - 38, 28)

    def _pagers(self) -> list[Pager]:
        machine, selection = self.controller.machine, self.selection
        _, feeding, bank = self._line.row(0, 164, 176, gap=8)
        return [
            Pager(
                "r-unit",
                feeding if selection.banks > 1 else bank,
                self.words("bay.feeding", name=response_name(machine, selection.r_unit)),
                "Each R-unit has potentiometers of its own. Choose whose to see.",
                selection.watch_next,
                machine.r_units if machine.feeds is None else 1,
            ),
            Pager(
                "bank",
                bank,
                f"Bank {selection.bank + 1} of {selection.banks}",
                "The bay shows 512 A-units at a time. (Page Up, Page Down)",
                selection.page,
                selection.banks,
            ),
        ]
