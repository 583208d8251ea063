"""The retina: a lamp for each of the 400 photocells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.settings import CELLS, SIDE
from mark1.panel import layout
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import RIGHT, Canvas
from mark1.panel.art.colours import AMBER, BLUE, DIM, GLASS, WHITE
from mark1.panel.controls import Control
from mark1.panel.layout import PHOTOCELLS, Box, Point
from mark1.panel.pad import NewCard, Switches
from mark1.panel.probe import Probe
from mark1.panel.views.view import GLOWS, Filaments, View


def cell_centres(box: Box) -> NDArray[np.float64]:
    rows, columns = np.divmod(np.arange(CELLS), SIDE)
    return np.column_stack(
        [box.x + (columns + 0.5) * box.w / SIDE, box.y + (rows + 0.5) * box.h / SIDE]
    )


def draw_lamps(canvas: Canvas, box: Box, glows: NDArray[np.intp]) -> None:
    """Lamps over the dark ones that `draw_sockets` left."""
    bulbs = [canvas.sprite(fittings.bulb, box.w / SIDE, glow / GLOWS) for glow in range(GLOWS + 1)]
    canvas.scatter(bulbs, glows[glows > 0], cell_centres(box)[glows > 0])


def draw_sockets(canvas: Canvas, box: Box) -> None:
    materials.window(canvas, box.inset(-4), GLASS)
    canvas.scatter(
        [canvas.sprite(fittings.bulb, box.w / SIDE, 0.0)], [0] * CELLS, cell_centres(box)
    )


@dataclass
class _Photocells(Control):
    probe: Probe

    def point(self, at: Point | None) -> None:
        self.probe.cell = None if at is None else self._cell(at)

    def press(self, at: Point) -> None:
        self.point(at)
        self.activate()

    def drag(self, at: Point, start: Point) -> None:
        self.point(at)
        self.probe.bench.pad.switch_too(self._cell(at))

    def activate(self) -> None:
        bench, cell = self.probe.bench, self.probe.cell or 0
        if bench.glimpse:
            bench.pad.add(NewCard(bench.glimpse.picture))
        bench.to_pad()
        bench.pad.add(Switches({cell}, not bench.sight.cells[cell]))

    def nudge(self, across: int, down: int) -> None:
        row, column = divmod(self.probe.cell or 0, SIDE)
        self.probe.cell = (row + down) % SIDE * SIDE + (column + across) % SIDE

    def _cell(self, at: Point) -> int:
        column, row = (min(max(int(share * SIDE), 0), SIDE - 1) for share in self.box.share(at))
        return row * SIDE + column


class RetinaView(View):
    box = layout.RETINA
    about = (
        "RETINA",
        "All that the machine sees: 400 photocells, each on or off. Click one to switch it by "
        "hand, or point at it to find the units that it feeds.",
    )

    def __init__(self, probe: Probe) -> None:
        super().__init__(probe)
        self._filaments = Filaments(fade=0.06)

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, "RETINA", 2)
        draw_sockets(canvas, PHOTOCELLS)

    def controls(self) -> list[Control]:
        return [_Photocells("retina", PHOTOCELLS, "", self.probe)]

    def update(self, seconds: float) -> object:
        probe = self.probe
        self._glows = self._filaments.follow(self.bench.sight.cells, seconds)
        return self._glows.tobytes(), probe.cell, probe.on_knob and probe.potentiometer

    def draw(self, canvas: Canvas) -> None:
        probe, centres = self.probe, cell_centres(PHOTOCELLS)
        lit = f"{self.bench.sight.cells.sum()} of {CELLS} photocells lit"
        canvas.text(lit, (self.box.right - 22, self.box.y + 21), 13, DIM, RIGHT)
        draw_lamps(canvas, PHOTOCELLS, self._glows)
        if probe.cell is not None:
            canvas.put(tuple(centres[probe.cell]), fittings.ring, 8, 1.8, WHITE)
        elif probe.on_knob:
            board, unit = self.bench.machine.plugboard, probe.potentiometer[1]
            for cells, colour in [(board.excitatory[unit], AMBER), (board.inhibitory[unit], BLUE)]:
                ring = canvas.sprite(fittings.ring, 7.5, 1.8, colour)
                canvas.scatter([ring], [0] * len(cells), centres[cells])
