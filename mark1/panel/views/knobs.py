"""This module says where the bay's knobs are, and lets one be turned by hand."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point
from mark1.operating.operator import Operator
from mark1.panel.controls import Control
from mark1.panel.layout import Box
from mark1.panel.motion import from_turn, to_turn
from mark1.panel.selection import Selection

DRAG = 120  # how far the pointer moves to take a knob from the middle to a stop


class KnobGrid(NamedTuple):
    """The bay has 64 modules, each of four knobs across and two down."""

    box: Box
    modules: list[Box]
    columns: int  # of modules
    centres: NDArray[np.float64]
    pitch: Point
    zoom: float  # of the knobs


@cache
def knob_grid(box: Box) -> KnobGrid:
    columns = 8 if box.w > box.h else 4
    modules = box.grid(columns, 64 // columns, gap=3)
    across, down = modules[0].w * 0.243, modules[0].h * 0.477
    # Down and then across within a module, so that a run of units ends at an upright edge.
    offsets = [((place // 2 - 1.5) * across, (place % 2 - 0.5) * down) for place in range(8)]
    centres = np.concatenate([np.add(module.centre, offsets) for module in modules])
    zoom = round(min(across, down) / 24.4, 2)
    return KnobGrid(box, modules, columns, centres, (across, down), zoom)


@dataclass
class Knob(Control):
    """This control turns the potentiometer that the selection has chosen."""

    selection: Selection

    def press(self, at: Point) -> None:
        self.selection.pinned = self.selection.slot
        self._grip = float(to_turn(self.selection.controller.machine, self._value))

    def drag(self, at: Point, start: Point) -> None:
        moved = (at[0] - start[0]) - (at[1] - start[1])
        if abs(moved) > 3:
            self._set(from_turn(self.selection.controller.machine, self._grip + moved / DRAG))

    def turn(self, notches: int) -> None:
        self._set(self._value + notches * self.selection.controller.machine.settings.step)

    def remove(self) -> None:
        controller, unit = self.selection.controller, self.selection.potentiometer[1]
        controller.submit(Operator.knock_out, unit, not controller.machine.dead_units[unit])

    @property
    def _value(self) -> float:
        return float(self.selection.controller.snapshot.weights[self.selection.potentiometer])

    def _set(self, value: float) -> None:
        controller = self.selection.controller
        step, travel = controller.machine.settings.step, controller.machine.settings.travel
        value = min(max(round(value / step) * step, -travel), travel)
        if value != self._value:
            controller.submit(Operator.turn, *self.selection.potentiometer, value)


@dataclass
class Knobs(Knob):
    """This control is the bay's knobs, or the plugboard's large copy of the chosen one."""

    grid: KnobGrid

    def point(self, at: Point | None) -> None:
        selection = self.selection
        selection.on_knob = at is not None
        if at and self.grid.box.holds(at):
            distances = np.hypot(*(self.grid.centres[: len(selection.units)] - at).T)
            selection.slot = int(distances.argmin())
        elif selection.pinned is not None:
            selection.slot = selection.pinned

    def nudge(self, across: int, down: int) -> None:
        module, place = divmod(self.selection.slot, 8)
        columns = self.grid.columns
        column = (module % columns * 4 + place // 2 + across) % (4 * columns)
        row = (module // columns * 2 + place % 2 + down) % (128 // columns)
        self.point(tuple(self.grid.centres[row // 2 * 8 * columns + column * 2 + row % 2]))
        self.selection.pinned = self.selection.slot
