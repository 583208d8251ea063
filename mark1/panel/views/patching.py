"""PATCH shows the plugboard from close by, where one A-unit's wires are patched by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mark1.geometry import Point
from mark1.hardware.settings import SIDE
from mark1.operating import patching
from mark1.operating.operator import Operator
from mark1.operating.wording import MINUS, response_name, signed
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import RIGHT, Canvas
from mark1.panel.art.colours import AMBER, DIM, GLASS, IVORY, WHITE
from mark1.panel.controls import Control, Key, pager
from mark1.panel.layout import Box
from mark1.panel.selection import Selection
from mark1.panel.views import wires
from mark1.panel.views.large_view import LargeView
from mark1.panel.views.retina import (
    cell_at,
    cell_beside,
    cell_centres,
    draw_faults,
    draw_lamps,
    draw_sockets,
)


class Tool(NamedTuple):
    id: str
    legend: str
    tip: str
    edit: Callable[[int], int]  # of the count of wires at a photocell


STEPPERS = "A-UNIT", "THRESHOLD", "FEEDS", "KNOB"
PULL = Tool("pull", "PULL", "A click pulls a plug out. (Right-click, Delete)", lambda count: 0)
TOOLS = (
    Tool(
        "excite", "ADD +", "A click on a photocell adds an excitatory wire. (Plus)", lambda n: n + 1
    ),
    Tool(
        "inhibit",
        f"ADD {MINUS}",
        "A click on a photocell adds an inhibitory wire. (Minus)",
        lambda n: n - 1,
    ),
    Tool("flip", "FLIP", "A click on a plug changes its sign.", lambda count: -count),
    PULL,
)


@dataclass
class _Sockets(Control):
    """This control is the board of sockets. A plug can be dragged, and a click uses the tool."""

    selection: Selection
    tool: Tool = TOOLS[0]
    cell: int | None = None
    _grabbed: tuple[patching.WireCounts, int] | None = None  # the wires then, and the photocell
    _drag: object = None

    def point(self, at: Point | None) -> None:
        self.cell = None if at is None else cell_at(self.box, at)

    def press(self, at: Point) -> None:
        self.cell, self._drag = cell_at(self.box, at), None
        self._grabbed = patching.wires_of(self.selection.controller.machine, self._unit), self.cell

    def drag(self, at: Point, start: Point) -> None:
        if self._grabbed and (cell := cell_at(self.box, at)) != self.cell:
            self.cell, self._drag = cell, self._drag or object()
            before, origin = self._grabbed
            if origin in before:
                after = patching.moved(before, origin, cell)
                self.selection.controller.submit(patching.set_wires, self._unit, after, self._drag)

    def release(self) -> None:
        if not self._drag:
            self.activate()

    def activate(self) -> None:
        self._edit(self.tool.edit)

    def remove(self) -> None:
        self._edit(PULL.edit)

    def turn(self, notches: int) -> None:
        self._edit(lambda count: count + notches)

    def nudge(self, across: int, down: int) -> None:
        self.cell = cell_beside(self.cell or 0, across, down)

    @property
    def _unit(self) -> int:
        return self.selection.potentiometer[1]

    def _edit(self, edit: Callable[[int], int]) -> None:
        if self.cell is not None:
            self.selection.controller.submit(patching.change_wires, self._unit, self.cell, edit)


class PatchingView(LargeView):
    name, title = "patch", "PATCH"
    tip = "Patch this A-unit's wires by hand. (Ctrl+P)"

    def prepare(self) -> None:
        room = self.room.inset(4)
        if room.w > 1.3 * room.h:
            board, side = room.row(min(room.h + 84, room.w - 230), 0, gap=14)
        else:
            board, side = room.column(min(room.w - 84, room.h - 330), 0, gap=14)
        width = min(board.w - 84, board.h)
        retina = Box(board.centre[0] - width / 2 - 42, board.centre[1] - width / 2, width, width)
        self._jacks = retina.part(width + 38, 0, 0, width).inset(0, width / 12)
        self._sockets = _Sockets("sockets", retina, "", self.selection)
        heights = (side.h * share for share in (0.4, 0.22, 0.26))
        steppers, self._sum, tools, keys = side.column(*heights, 0, gap=side.h / 90)
        self._rows = steppers.grid(1, 4)
        self._steppers = [
            Box.around(row.at(0.7, 0.5), row.w * 0.6, min(row.h - 3, 34)) for row in self._rows
        ]
        self._hint, tools, _ = tools.column(tools.h * 0.3, min(tools.h * 0.6, 44), 0)
        self._tools = tools.grid(4, gap=4)
        self._keys = keys.trim(top=max(keys.h - 34, 0)).grid(2, gap=4)

    def engrave(self, canvas: Canvas) -> None:
        super().engrave(canvas)
        draw_sockets(canvas, self._sockets.box)
        for strip in self._jacks.grid(1, 2, gap=12):
            materials.chassis(canvas, strip.trim(-13, right=-37))
        materials.window(canvas, self._sum.inset(5, 7), GLASS)
        for legend, row in zip(STEPPERS, self._rows, strict=True):
            canvas.legend(legend, row.at(0, 0.5), 13, room=row.w * 0.4 - 6)
        canvas.label("Drag a plug, or click a photocell to:", self._hint, 14, DIM)

    def controls(self) -> list[Control]:
        sockets, (clear, rewire) = self._sockets, self._keys
        return [
            *super().controls(),
            sockets,
            *self._pagers(),
            *(
                Key(
                    t.id,
                    box,
                    t.tip,
                    partial(setattr, sockets, "tool", t),
                    t.legend,
                    t is sockets.tool,
                )
                for t, box in zip(TOOLS, self._tools, strict=True)
            ),
            Key(
                "clear board",
                clear,
                "Pull every wire of every A-unit, to wire a machine of your own.",
                self._clear_board,
                "CLEAR BOARD",
            ),
            Key(
                "rewire",
                rewire,
                "Patch new random wires for every A-unit, and retrain on your drawings.",
                self.state.action(Operator.rewire),
                "REWIRE",
            ),
        ]

    def update(self, seconds: float) -> object:
        chosen = self.selection.potentiometer
        dead = self.machine.dead_units[chosen[1]]
        return self.snapshot.cells.tobytes(), self._sockets.cell, chosen, dead

    def draw(self, canvas: Canvas) -> None:
        snapshot, retina = self.snapshot, self._sockets.box
        r_unit, unit = self.selection.potentiometer
        own = snapshot.machine.plugboard.wires_of(unit)
        draw_lamps(canvas, retina, snapshot.cells * 0.25)
        draw_faults(canvas, retina, snapshot)
        wires.draw(canvas, retina, self._jacks, own, snapshot.cells)
        if (cell := self._sockets.cell) is not None:
            at = cell_centres(retina)[cell]
            canvas.put(at, fittings.ring, retina.w / SIDE * 0.56, 1.8, WHITE)
            row, column = divmod(cell, SIDE)
            place = f"Photocell {cell}: row {row + 1}, column {column + 1}"
            canvas.label(place, self.corner(300, 136), 13, DIM, RIGHT)
        if self.selection.shared:
            canvas.label("every R-unit", self._steppers[2].trim(8), 13.5, DIM)

        fires, (upper, lower) = snapshot.firing[unit], self._sum.inset(18, 8).grid(1, 2)
        vote = (
            f"{signed(snapshot.weights[r_unit, unit])} to {response_name(snapshot.machine, r_unit)}"
        )
        state = "knocked out" if snapshot.machine.dead_units[unit] else "below its threshold"
        size = min(17, 0.85 * upper.h / self.layout.text_size)
        canvas.label(wires.balance(own, snapshot.cells), upper, size, IVORY)
        canvas.put((lower.x + 9, lower.centre[1]), fittings.lamp, 9, float(fires))
        line, colour = (f"fires, and adds {vote}", AMBER) if fires else (state, DIM)
        canvas.label(line, lower.trim(27), size, colour)

    def _clear_board(self) -> None:
        self.selection.next_unit(-self.selection.potentiometer[1])
        self.state.submit(patching.clear_board)

    def _pagers(self) -> list[Control]:
        """Return the arrows that step the A-unit, its threshold, its R-unit and its knob."""
        machine, submit = self.machine, self.controller.submit
        r_unit, unit = self.selection.potentiometer
        value = float(self.snapshot.weights[r_unit, unit])
        units, threshold, feeds, knob = self._steppers
        return [
            *pager("a-unit", units, str(unit), "Patch another A-unit.", self.selection.next_unit),
            *pager(
                "threshold",
                threshold,
                signed(machine.thresholds[unit], ""),
                "The unit fires when its lit wires sum to at least this.",
                partial(submit, patching.step_threshold, unit),
            ),
            *pager(
                "feeds",
                feeds,
                response_name(machine, r_unit),
                "Plug the unit, with its knob, into another R-unit.",
                partial(submit, patching.step_feed, unit),
                1 if self.selection.shared else 2,
            ),
            *pager(
                "knob",
                knob,
                signed(value),
                "Turn the unit's potentiometer by one step.",
                lambda way: submit(
                    Operator.turn, r_unit, unit, value + way * machine.settings.step
                ),
            ),
        ]
