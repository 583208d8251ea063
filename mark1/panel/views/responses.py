"""Each response unit has a meter and a lamp. The TEACH keys lie beside them."""

from functools import partial

import numpy as np

from mark1.operating.wording import MINUS, response_name, signed
from mark1.panel.art import fittings, materials
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import BRASS, INK, IVORY
from mark1.panel.art.meters import meter
from mark1.panel.controls import DARK, Control, Hotspot, Key
from mark1.panel.dialogs.classes import ask_for_classes
from mark1.panel.layout import Box
from mark1.panel.views.stations import Station, arrange, lamp_marks
from mark1.panel.views.view import Filaments, View

PUSHES = ("down", -1, MINUS), ("up", 1, "+")
STIFFNESS, DAMPING = 170.0, 15.0  # of a needle: it overshoots a little, once


class ResponsesView(View):
    plate = "responses"
    about = (
        "RESPONSE UNITS",
        "Each meter adds up the knobs of the firing units on its cable, and its lamp is the "
        "machine's yes or no. TEACH tells the machine what your drawing really is: where it was "
        "wrong or inside the margin, the motors turn. Under PLAIN RULE, hold a meter's plus or "
        "minus key to run its motors yourself.",
    )

    def prepare(self) -> None:
        self._filaments = Filaments(fade=0.15)
        self.needles = self._speeds = self._targets = np.zeros(0)
        self._firing = np.zeros(0, bool)

    @property
    def _places(self) -> tuple[list[Station], list[Box]]:
        return arrange(self.layout.meters, self.controller.work)

    def markings(self) -> object:
        return self._places, self._watched

    @property
    def _watched(self) -> int | None:
        """The R-unit whose knobs the bay shows, where each has a bay of its own."""
        return self.selection.r_unit if self.selection.shared else None

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, self.words("responses.heading"), 4)
        settings, (stations, keys) = self.machine.settings, self._places
        if settings.code == "binary":
            canvas.legend(self.words("responses.teach"), (keys[0].x + 2, keys[0].y - 14), 13)
        if self._watched is not None:
            materials.outline(canvas, stations[self._watched].meter.inset(-1), BRASS)

    def controls(self) -> list[Control]:
        tip, ask = "Add, rename or remove classes. (F4)", partial(ask_for_classes, self.state)
        classes = Key("classes", self.corner(90), tip, ask, "CLASSES")
        controls: list[Control] = [classes, *self.teach_keys(), *self.push_keys()]
        for r_unit, station in enumerate(self._places[0]):
            name = response_name(self.machine, r_unit)
            total = signed(self.snapshot.sums[r_unit])
            tip = f"The sum for {name} is {total}. Click to see its knobs."
            watch = partial(self.selection.watch, r_unit)
            controls.append(Hotspot(f"meter {r_unit}", station.meter, tip, watch))
        return controls

    def teach_keys(self) -> list[Key]:
        controller, machine = self.controller, self.machine
        (stations, boxes), keys = self._places, []
        for number, (name, box) in enumerate(zip(controller.work.classes, boxes, strict=True)):
            tip = f"Tell the machine that the drawing is {name}."
            key = Key(f"teach {name}", box, tip, partial(controller.teach, name), text=name)
            key.let_go = controller.release
            key.colour = DARK if len(stations) > 12 else IVORY  # so that many meters stand out
            if machine.settings.code == "binary":
                key.tip += f" Its code is {''.join(str(int(b)) for b in machine.codes[number])}."
                key.lit = self.state.motion.drawn.answer == number
            else:
                key.legend = self.words("responses.teach")
            keys.append(key)
        return keys

    def push_keys(self) -> list[Key]:
        """Return each meter's minus and plus keys, which run its motors while they are held."""
        return [
            Key(
                f"{word} {r_unit}",
                box,
                f"Hold to turn this meter's firing knobs {word}.",
                partial(self._push, r_unit, way),
                symbol=symbol,
                let_go=self.controller.release,
            )
            for r_unit, station in enumerate(self._places[0])
            for box, (word, way, symbol) in zip(station.keys, PUSHES, strict=False)
        ]

    def _push(self, r_unit: int, way: int) -> None:
        self.selection.watched = r_unit
        self.controller.push(r_unit, way)

    def update(self, seconds: float) -> object:
        machine, snapshot = self.machine, self.state.motion.drawn
        if len(self.needles) != machine.r_units:
            self.needles = self._speeds = self._targets = np.zeros(machine.r_units)
        # One scale for all the meters, so that the strongest response is the needle furthest right.
        sharing = machine.r_units if machine.settings.source_sets == "disjoint" else 1
        firing = max(snapshot.firing.sum() / sharing, 1)
        half = firing * 1.5 * max(machine.settings.margin, machine.settings.step / 2)
        targets = snapshot.sums / (abs(snapshot.sums) + half)
        if np.array_equal(snapshot.firing, self._firing):
            # A needle swings to a new card, but keeps pace exactly with knobs that are turning.
            self.needles = self.needles + targets - self._targets
        self._targets, self._firing = targets, snapshot.firing
        tick = min(seconds, 0.05) / 3
        for _ in range(3):
            self._speeds = self._speeds + tick * (
                STIFFNESS * (targets - self.needles) - DAMPING * self._speeds
            )
            self.needles = np.clip(self.needles + tick * self._speeds, -1, 1)
        self._glows = self._filaments.follow(snapshot.lamps, seconds)
        readable = snapshot.firing.any() and self.controller.readable
        sums = snapshot.sums.round(1) if self.state.motion.left else snapshot.sums
        self._figures = dict(enumerate(map(signed, sums))) if readable else {}
        return self._glows.tobytes(), np.rint(self.needles * 400).tolist(), self._figures

    def draw(self, canvas: Canvas) -> None:
        machine = self.machine
        marks = lamp_marks([response_name(machine, r_unit) for r_unit in range(machine.r_units)])
        for r_unit, (_, dial, lamp, _) in enumerate(self._places[0]):
            glow = self._glows[r_unit]
            meter(
                canvas, dial, round(self.needles[r_unit] * 400) / 400, self._figures.get(r_unit, "")
            )
            canvas.put(lamp.centre, fittings.lamp, lamp.w / 2, glow)
            if lamp.w > 20:
                mark = marks[r_unit]
                size = lamp.w * (0.48 if len(mark) == 1 else 0.38)
                colour = INK if glow > 0.3 else (214, 180, 130)
                canvas.text(mark, lamp.centre, size, colour, MIDDLE, lamp.w * 0.75)
