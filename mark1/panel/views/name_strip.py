"""The white strip along the top has the machine's name, the choice of machine, and files."""

from functools import partial

from mark1.operating import wording
from mark1.operating.operator import Operator
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import BLUE, FADED, INK, WHITE
from mark1.panel.art.lettering import width
from mark1.panel.art.typefaces import LEGEND, NAMEPLATE
from mark1.panel.controls import Control, Key
from mark1.panel.dialogs import files
from mark1.panel.views.view import View


class NameStripView(View):
    plate = "name strip"
    paint = (250, 242, 221)

    def prepare(self) -> None:
        inside = self.box.inset(24, 8)
        if inside.h > 60:
            self._name, keys = inside.column(0, 34, gap=8)
        else:
            self._name, keys = inside.row(0, 760)
        machines, history, rest = keys.row(226, 184, 0, gap=26)
        self._keys = [*machines.row(0, 80, gap=4), *history.grid(2, gap=4), *rest.grid(3, gap=4)]

    def engrave(self, canvas: Canvas) -> None:
        x, y = self._name.x + 4, self._name.centre[1]
        for drop, colour in [(1, WHITE), (0, INK)]:
            canvas.text("MARK I PERCEPTRON", (x, y + drop), 29, colour, room=408, face=NAMEPLATE)
        if self._name.w > 640:
            for lift, line in [(-7.5, "A SIMULATION OF THE"), (7.5, "LEARNING MACHINE OF 1960")]:
                room = width(line, 11.5, LEGEND)
                canvas.text(line, (x + 448, y + lift), 11.5, FADED, room=room, face=LEGEND)

    def controls(self) -> list[Control]:
        state, controller = self.state, self.controller
        small, wide, undo, redo, open_, save, help_ = self._keys
        of_1960 = controller.machine.settings.preset == "mark1"
        controls: list[Control] = []
        if failure := state.autosave and state.autosave.failure:
            box = self._name.trim(430 if self._name.w > 640 else 0, right=10)
            tip, warn = wording.complaint(failure), partial(files.warn_not_saved, state, failure)
            controls.append(Key("not saved", box, tip, warn, "WORK NOT SAVED", colour=BLUE))
        controls += [
            Key(
                "1960",
                small,
                "The machine as built: 512 potentiometers. (F6)",
                state.action(Operator.switch, "mark1"),
                "1960 MACHINE",
                of_1960,
            ),
            Key(
                "wide",
                wide,
                "The same parts, enough of them for the whole alphabet. (F7)",
                state.action(Operator.switch, "wide"),
                "WIDE",
                not of_1960,
            ),
            Key(
                "undo",
                undo,
                "Take back the last stroke, lesson or other change. (Ctrl+Z)",
                controller.undo,
                "UNDO",
            ),
        ]
        # UNDO stays where it is when REDO appears, so that it can be pressed again and again.
        if controller.operator.history.future or controller.pad.history.future:
            controls.append(Key("redo", redo, "Put it back. (Ctrl+Y)", controller.redo, "REDO"))
        if state.capture.filming:
            tip = "Stop filming, and save the GIF. (F9)"
            saving = Key("stop film", save, tip, state.capture.film_or_stop, "STOP", lit=True)
        else:
            tip = "Save your work, a photo of the panel, or a film. (Ctrl+S)"
            saving = Key("save", save, tip, partial(files.ask_to_save, state), "SAVE")
        tip = "Open a machine, a picture, a deck or earlier work. (Ctrl+O)"
        return [
            *controls,
            Key("open", open_, tip, partial(files.ask_to_open, state), "OPEN"),
            saving,
            Key("help", help_, "What each part does, and every key. (F1)", state.turn_help, "HELP"),
        ]
