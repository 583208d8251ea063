"""SETTINGS and SERVICE are both a board of dials, each with a line on what it does."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from mark1.hardware.settings import BOLDER
from mark1.operating.operator import Operator
from mark1.operating.wording import signed
from mark1.panel.art import faults, fittings, materials
from mark1.panel.art.canvas import RIGHT, Canvas
from mark1.panel.art.colours import AMBER, DIM, IVORY
from mark1.panel.art.sprite import Sprite
from mark1.panel.controls import Control, Dial, Key
from mark1.panel.layout import Box
from mark1.panel.views.large_view import LargeView
from mark1.panel.views.scores import ScoredView

SHARES = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1)
STEPS = (0, 0.5, 1, 2, 4, 8, 16, 32)
PROCEDURES = {"forced": "force", "spontaneous": "on its own"}  # as the panel calls them


class Setting(NamedTuple):
    """A setting is one dial. If `values` maps each value to a line, all the lines are listed."""

    name: str  # as in the machine's settings
    legend: str
    values: Sequence[Any] | Mapping[Any, str]
    meaning: str = ""
    sample: Sequence[Callable[[float], Sprite]] = ()  # painters of a part, and of its fault's mark


class DialsView(LargeView):
    settings: Sequence[Setting]
    top = 0  # the room that is left above the dials

    def prepare(self) -> None:
        super().prepare()
        room = self.room.trim(top=self.top).inset(-4)
        columns = 2 if room.w > room.h else 1
        places = room.grid(columns, math.ceil(len(self.settings) / columns), gap=5)
        self._places = list(zip(self.settings, places, strict=False))

    def engrave(self, canvas: Canvas) -> None:
        super().engrave(canvas)
        for setting, place in self._places:
            materials.chassis(canvas, place)
            for painter in setting.sample:
                canvas.zoomed(1.3).put((place.right - 27, place.centre[1]), painter)

    def controls(self) -> list[Control]:
        controls = super().controls()
        for setting, place in self._places:
            value, values = self.value(setting.name), self.values(setting)
            if value not in values:
                values = sorted([*values, value], key=lambda v: (isinstance(v, str), v))
            box = Box.around((place.x + 40, place.centre[1]), 68, min(68, place.h))
            turn = partial(self.change, setting.name)
            controls.append(Dial(f"dial {setting.name}", box, "", values, value, turn))
        return controls

    def update(self, seconds: float) -> object:
        return super().update(seconds), self.controller.work.plain

    def draw(self, canvas: Canvas) -> None:
        for setting, place in self._places:
            margin = max(5, place.h / 2 - 54)
            words = place.trim(84, margin, 52 if setting.sample else 12, margin)
            heading, rest = words.column(min(30, words.h * 0.36), 0)
            canvas.legend(setting.legend, heading.at(0, 0.5), 14, room=heading.w / 2)
            reading = self.reading(setting)
            canvas.text(reading, heading.at(1, 0.5), 16, AMBER, RIGHT, heading.w / 2 - 4)
            if not isinstance(setting.values, Mapping):
                canvas.paragraph(setting.meaning, rest, 14, IVORY)
                continue
            for (value, line), row in zip(setting.values.items(), rest.grid(1, 3), strict=False):
                colour = IVORY if value == self.value(setting.name) else DIM
                canvas.text(line, row.at(0, 0.4), 14, colour, room=row.w)

    def value(self, name: str) -> Any:
        return getattr(self.machine.settings, name)

    def values(self, setting: Setting) -> list[Any]:
        return [*setting.values]

    def reading(self, setting: Setting) -> str:
        raise NotImplementedError

    def change(self, name: str, value: Any) -> None:
        self.controller.submit(partial(Operator.change, **{name: value}))


class SettingsView(DialsView):
    name, title = "settings", "SETTINGS"
    tip = "The procedure, the framing, the margin and other dials, with a line on what each does."
    settings = (
        Setting(
            "procedure",
            "PROCEDURE",
            {
                "correct": "Correct: the motors run only when needed.",
                "forced": "Force: they run for every card, right or wrong.",
                "spontaneous": "On its own: it strengthens whatever it answers.",
            },
        ),
        Setting(
            "framing",
            "FRAMING",
            {
                "fixed": "Fixed: the camera sees the card as it lies.",
                "centre": "Centre: it aims and zooms at the ink.",
                "upright": "Upright: it also evens out slant and width.",
            },
        ),
        Setting(
            "system",
            "SYSTEM",
            {
                "alpha": "Alpha: only the firing units' knobs turn.",
                "gamma": "Gamma: the idle ones turn the other way.",
            },
        ),
        Setting(
            "margin",
            "MARGIN",
            (0, 0.25, 0.5, 0.75, 1, 2, 4, 8, 16),
            "A sum that is right still gets a pulse, unless it is right by more than this for "
            "each firing unit.",
        ),
        Setting("step", "MOTOR STEP", (0.25, 0.5, 1, 2, 4, 8), "How far one pulse turns a knob."),
        Setting(
            "threshold",
            "THRESHOLD",
            range(-2, 9),
            "An A-unit fires when its lit wires, counted for and against it, come to this or more.",
        ),
    )

    def value(self, name: str) -> Any:
        # Machines of format 1 have framings of their own, which go by the usual names here.
        usual = {bolder: framing for framing, bolder in BOLDER.items()}
        return usual.get(value := super().value(name), value)

    def values(self, setting: Setting) -> list[Any]:
        wires = self.machine.settings
        if setting.name == "threshold":  # only those at which a unit can both fire and not fire
            return [n for n in setting.values if -wires.inhibitory < n <= wires.excitatory]
        return super().values(setting)

    def reading(self, setting: Setting) -> str:
        work, value = self.controller.work, self.value(setting.name)
        if setting.name == "margin" and value != work.margin:
            return f"{value:g}, not in use"
        if setting.name == "threshold" and (work.machine.thresholds != value).any():
            return "patched"
        return PROCEDURES.get(value, value) if isinstance(value, str) else f"{value:g}"

    def change(self, name: str, value: Any) -> None:
        super().change(name, value)
        if name == "framing" and not self.controller.running:
            self.controller.edit_pad()  # a deck's card would still be as the old framing saw it


_LIT, _DARK = partial(fittings.bulb, pitch=22, glow=1), partial(fittings.bulb, pitch=22, glow=0)
_KNOB = partial(fittings.pot, glow=0), partial(fittings.pointer, turn=0.3, lit=False)


class ServiceView(DialsView, ScoredView):
    name, title = "service", "SERVICE"
    tip = "Give the machine faults, such as noise, dead parts and poor motors, and see its score."
    top = 34
    settings = (
        Setting(
            "noise",
            "NOISE",
            SHARES,
            "Photocells misread, at random.",
            (_LIT, partial(faults.misreading, pitch=22)),
        ),
        Setting(
            "dead_cells",
            "DEAD CELLS",
            SHARES,
            "These photocells never light.",
            (_DARK, partial(faults.cracked, pitch=22)),
        ),
        Setting(
            "dead_units",
            "DEAD UNITS",
            [tenths / 10 for tenths in range(11)],
            "These A-units are knocked out.",
            (*_KNOB, fittings.cross),
        ),
        Setting(
            "stuck_motors",
            "STUCK MOTORS",
            SHARES,
            "These motors never turn their knobs.",
            (*_KNOB, faults.seized),
        ),
        Setting(
            "motor_spread",
            "SLOW MOTORS",
            SHARES,
            "Each motor always falls short of a step, by up to this.",
            (*_KNOB, partial(faults.speed_bar, speed=0.5)),
        ),
        Setting(
            "motor_noise", "MOTOR NOISE", SHARES, "Each pulse falls short at random, by up to this."
        ),
        Setting(
            "asymmetry",
            "ASYMMETRY",
            (-1, -0.8, -0.5, -0.2, 0, 0.2, 0.5, 0.8, 1),
            "Downward pulses fall short by this. Below zero, upward ones do.",
        ),
        Setting("backlash", "BACKLASH", STEPS, "A motor first takes up this much slack."),
        Setting(
            "levels",
            "LEVELS",
            (0, 65, 33, 17, 9, 5, 3, 2),
            "A knob gives only so many values.",
        ),
        Setting("meter_noise", "METER NOISE", STEPS, "Each sum is wrong by about this, at random."),
    )

    def controls(self) -> list[Control]:
        sound: dict[str, Any] = {setting.name: 0 for setting in self.settings}
        box, tip = self.corner(112, 128), "Turn every dial back to off."
        action = partial(self.controller.submit, partial(Operator.change, **sound))
        return [*super().controls(), Key("mend", box, tip, action, "MEND ALL")]

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        self.draw_score(canvas)

    def value(self, name: str) -> Any:
        machine = self.machine
        if name == "dead_units" and not machine.settings.dead_units:
            return float(machine.dead_units.mean())  # those that were knocked out one by one
        return super().value(name)

    def reading(self, setting: Setting) -> str:
        if not (value := self.value(setting.name)):
            return "off"
        return f"{signed(round(100 * value, 1), '')}%" if max(setting.values) <= 1 else f"{value:g}"
