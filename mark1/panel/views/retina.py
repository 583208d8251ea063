"""The retina is shown as a lamp for each of the 400 photocells."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point
from mark1.hardware.settings import SIDE
from mark1.operating.background_task import BackgroundValue
from mark1.operating.snapshot import Snapshot
from mark1.panel.art import faults, fittings, materials
from mark1.panel.art.canvas import RIGHT, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, GLASS, WHITE
from mark1.panel.controls import Control, Key
from mark1.panel.layout import Box
from mark1.panel.selection import Selection
from mark1.panel.views.view import Filaments, View

SHADES = 8  # of amber and of blue, for WHY


@lru_cache(16)
def cell_centres(box: Box) -> NDArray[np.float64]:
    return np.array([cell.centre for cell in box.grid(SIDE, SIDE)])


def cell_at(box: Box, at: Point) -> int:
    column, row = (min(max(int(share * SIDE), 0), SIDE - 1) for share in box.share(at))
    return row * SIDE + column


def cell_beside(cell: int, across: int, down: int) -> int:
    row, column = divmod(cell, SIDE)
    return (row + down) % SIDE * SIDE + (column + across) % SIDE


def draw_faults(canvas: Canvas, box: Box, snapshot: Snapshot) -> None:
    dead = snapshot.machine.dead_cells.ravel()
    noisy = (snapshot.cells != snapshot.retina.ravel()) & ~dead
    for painter, cells in (faults.cracked, dead), (faults.misreading, noisy):
        canvas.stamp(cell_centres(box)[cells], painter, box.w / SIDE)


def draw_lamps(canvas: Canvas, box: Box, glows: NDArray[np.floating]) -> None:
    """Draw lit lamps over the dark ones that `draw_sockets` left."""
    canvas.scatter(cell_centres(box)[glows > 0], glows[glows > 0], fittings.bulb, box.w / SIDE)


def draw_sockets(canvas: Canvas, box: Box) -> None:
    materials.window(canvas, box.inset(-4), GLASS)
    canvas.stamp(cell_centres(box), fittings.bulb, box.w / SIDE, 0.0)


@dataclass
class _Photocells(Control):
    """This control lets the photocells be pointed at, and switched by hand."""

    selection: Selection
    on: bool = True  # what a drag sets the photocells to

    def point(self, at: Point | None) -> None:
        self.selection.cell = None if at is None else cell_at(self.box, at)

    def drag(self, at: Point, start: Point) -> None:
        self.point(at)
        self.selection.controller.pad.switch(cell_at(self.box, at), self.on, dragging=True)

    def activate(self) -> None:
        controller, cell = self.selection.controller, self.selection.cell or 0
        if controller.card:
            controller.put_on_pad(controller.card.picture)
        self.on = not controller.snapshot.cells[cell]
        controller.edit_pad().switch(cell, self.on)

    def nudge(self, across: int, down: int) -> None:
        self.selection.cell = cell_beside(self.selection.cell or 0, across, down)


class RetinaView(View):
    plate = "retina"
    about = (
        "RETINA",
        "All that the machine sees: 400 photocells, each on or off. Click one to switch it by "
        "hand, or point at it to find the units that it feeds.",
    )

    def prepare(self) -> None:
        self._filaments = Filaments(fade=0.06)
        self.background: BackgroundValue[NDArray[np.float64]] = BackgroundValue(rest=0)

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("retina.heading"), 2)
        draw_sockets(canvas, self.layout.photocells)

    def controls(self) -> list[Control]:
        selection = self.selection
        controls: list[Control] = [_Photocells("retina", self.layout.photocells, "", selection)]
        if self._offers_why:
            tip = "Colour the lit photocells by how they speak for the answer. (?)"
            box = self.corner(60)
            controls.append(Key("why", box, tip, selection.switch_why, "WHY", selection.asking_why))
        return controls

    def update(self, seconds: float) -> object:
        selection, snapshot = self.selection, self.snapshot
        self._glows = self._filaments.follow(snapshot.cells, seconds)
        self._owed, why = None, None  # what the answer owes to each photocell
        if selection.asking_why and self._answered:
            self.background.follow(snapshot, snapshot.why, seconds)
            self._owed = self.background.value
        if self._owed is not None:
            why = self._owed.tobytes(), snapshot.answer, snapshot.runner_up
        pointed = selection.cell, selection.on_knob and selection.potentiometer
        return self._glows.tobytes(), why, pointed

    @property
    def _answered(self) -> bool:
        controller = self.controller
        return controller.snapshot.answer >= 0 and controller.readable and not controller.stage

    @property
    def _offers_why(self) -> bool:
        return self.selection.asking_why or self._answered

    def _draw_why(self, canvas: Canvas, owed: NDArray[np.float64]) -> None:
        box, snapshot, classes = self.layout.photocells, self.snapshot, self.controller.work.classes
        shades = np.rint(SHADES * owed / (abs(owed).max() or 1))[snapshot.cells] / SHADES
        shades = np.sign(shades) * abs(shades) ** 0.7
        canvas.scatter(
            cell_centres(box)[snapshot.cells], shades, fittings.signed_bulb, box.w / SIDE
        )
        legend = Box(box.x, box.bottom + 11, box.w, 18).inset(6, 0).row(box.w * 0.33, 0)
        texts = (
            f"for {classes[snapshot.answer]}",
            f"for the runner-up, {classes[snapshot.runner_up]}",
        )
        for bulb, text, place in zip((1.0, -1.0), texts, legend, strict=True):
            canvas.put((place.x + 8, place.centre[1]), fittings.signed_bulb, 14, bulb)
            canvas.label(text, place.trim(20, right=2), 14)

    def draw(self, canvas: Canvas) -> None:
        selection, box = self.selection, self.layout.photocells
        centres = cell_centres(box)
        lit = self.words("retina.lit", lit=int(self.snapshot.cells.sum()))
        right = 92 if self._offers_why else 22
        canvas.label(lit, self.corner(self.box.w - right - 134, right), 13, DIM, RIGHT)
        if self._owed is not None:
            self._draw_why(canvas, self._owed)
        else:
            draw_lamps(canvas, box, self._glows)
        draw_faults(canvas, box, self.snapshot)
        if selection.cell is not None:
            canvas.put(centres[selection.cell], fittings.ring, 8, 1.8, WHITE)
        elif selection.on_knob:
            board, unit = self.machine.plugboard, selection.potentiometer[1]
            for cells, colour in zip(board.wires_of(unit), (AMBER, BLUE), strict=True):
                canvas.stamp(centres[cells], fittings.ring, 7.5, 1.8, colour)
