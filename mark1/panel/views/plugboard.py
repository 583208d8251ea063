"""The plugboard shows the wires of the A-unit or photocell pointed at, and its arithmetic."""

import numpy as np

from mark1.hardware.settings import SIDE
from mark1.operating.wording import response_name, signed
from mark1.panel.art import fittings
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import AMBER, CRINKLE, DIM
from mark1.panel.controls import Control, Hotspot
from mark1.panel.motion import to_turn
from mark1.panel.views import wires
from mark1.panel.views.dials import ServiceView
from mark1.panel.views.knobs import Knobs, knob_grid
from mark1.panel.views.patching import PatchingView
from mark1.panel.views.retina import draw_lamps, draw_sockets
from mark1.panel.views.view import View
from mark1.plural import counted


class PlugboardView(View):
    plate = "plugboard"
    paint = CRINKLE
    about = (
        "PLUGBOARD",
        "The wires of the unit you point at. Light on an amber wire counts for it and on a blue "
        "wire against; it fires if the balance reaches the threshold. PATCH moves them.",
    )

    def prepare(self) -> None:
        box, side = self.box, self.box.h - 70
        self._retina, self._jacks = box.part(22, 49, side, side), box.part(-238, 50, 0, side - 2)
        self._knob, self._words = box.part(-104, 44, 84, 84), box.part(-206, 136, 192, side - 80)
        self._name = box.part(-206, 70, 192, 28)

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, "PLUGBOARD")
        draw_sockets(canvas, self._retina)

    def controls(self) -> list[Control]:
        selection, grid = self.selection, knob_grid(self.layout.modules)
        left, right = self.corner(184).row(100, 0, gap=4)
        patch = PatchingView.key(selection, right)
        wired = self._retina._replace(w=self._jacks.x + 10 - self._retina.x)
        return [
            ServiceView.key(selection, left),
            patch,
            Hotspot("wires", wired, patch.tip, patch.action),
            Knobs("knob", self._knob, "Drag to turn this potentiometer by hand.", selection, grid),
        ]

    def update(self, seconds: float) -> object:
        snapshot, chosen = self.snapshot, self.selection.potentiometer
        unit = float(snapshot.knobs(*chosen)), snapshot.machine.dead_units[chosen[1]]
        return snapshot.cells.tobytes(), self.selection.cell, chosen, unit

    def draw(self, canvas: Canvas) -> None:
        draw_lamps(canvas, self._retina, self.snapshot.cells * 0.375)
        if self.selection.cell is None:
            self._unit(canvas)
        else:
            self._photocell(canvas, self.selection.cell)

    def _unit(self, canvas: Canvas) -> None:
        machine, snapshot = self.machine, self.snapshot
        r_unit, unit = self.selection.potentiometer
        own = machine.plugboard.wires_of(unit)
        wires.draw(canvas, self._retina, self._jacks, own, snapshot.cells)
        value, fires = float(snapshot.knobs(r_unit, unit)), snapshot.firing[unit]
        canvas.put(self._knob.centre, fittings.graduations, 31, (-1.0, -0.5, 0.0, 0.5, 1.0))
        canvas.put(self._knob.centre, fittings.knob, 31, round(float(to_turn(machine, value)), 2))
        canvas.label(str(unit), self._name._replace(w=70), 26)
        state = "knocked out" if machine.dead_units[unit] else "fires" if fires else "idle"
        at_stop = ", at its stop" if abs(value) >= machine.settings.travel else ""
        notes = [
            wires.balance(own, snapshot.cells),
            f"The threshold is {signed(machine.thresholds[unit], '')}",
            f"The knob is at {signed(value)}{at_stop}",
            f"It adds {signed(value) if fires else 'nothing'} to {response_name(machine, r_unit)}",
        ]
        self._describe(canvas, "A-UNIT", fires, state, notes)

    def _photocell(self, canvas: Canvas, cell: int) -> None:
        excited, inhibited = (int(fed.sum()) for fed in self.selection.fed())
        fed = np.full(excited, cell), np.full(inhibited, cell)
        wires.draw(canvas, self._retina, self._jacks, fed, self.snapshot.cells)
        row, column = divmod(cell, SIDE)
        canvas.label(f"Row {row + 1}, column {column + 1}", self._name, 20)
        notes = [
            f"It excites {counted(excited, 'A-unit')}",
            f"and inhibits {inhibited:,}.",
            "They are ringed in the bay.",
            "A click switches it by hand.",
        ]
        lit = self.snapshot.cells[cell]
        self._describe(canvas, "PHOTOCELL", lit, "lit" if lit else "dark", notes)

    def _describe(self, canvas: Canvas, kind: str, on: bool, state: str, notes: list[str]) -> None:
        """Write the kind of part above its name, and its lamp, state and notes below."""
        x, y = self._name.at(0, 0.5)
        canvas.legend(kind, (x, y - 26), 12)
        canvas.put((x + 7, y + 30), fittings.lamp, 7, float(on))
        canvas.text(state, (x + 20, y + 30), 13.5, AMBER if on else DIM, room=80)
        for line, box in zip(notes, self._words.grid(1, 4), strict=True):
            canvas.label(line, box, 14)
