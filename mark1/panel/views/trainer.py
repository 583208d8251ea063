"""The trainer's desk: the deck, run and step, the procedure, and the dials."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from mark1.panel import decks, layout, workshop
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import IVORY
from mark1.panel.controls import Action, Control, Dial, Key
from mark1.panel.probe import Probe
from mark1.panel.run import RISING, SPEEDS
from mark1.panel.views.view import View

_PROCEDURES = {
    "correct": ("CORRECT", "The motors turn only when the answer is wrong or unsure."),
    "forced": ("FORCE", "The motors turn for every card, right or wrong."),
    "spontaneous": ("ON ITS OWN", "No teacher: the machine strengthens whatever it answers."),
}
_STEPS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class TrainerView(View):
    box = layout.TRAINER
    about = (
        "TRAINER",
        "RUN shows the machine a whole deck of cards and teaches it each one. STEP shows a single "
        "card. ZERO makes it forget. The keys and dials below choose how it learns.",
    )

    def __init__(self, probe: Probe, pick_deck: Action) -> None:
        super().__init__(probe)
        self._pick_deck = pick_deck

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, "TRAINER", 5)
        canvas.legend("PROCEDURE", (self.box.x + 16, self.box.y + 121), 12)

    def controls(self) -> list[Control]:
        bench, settings = self.bench, self.bench.machine.settings
        run, step, zero = self.box.part(14, 46, 336, 56).grid(3, gap=5)
        deck = decks.title(bench.work.source)
        controls: list[Control] = [
            Key(
                "DECK",
                self.box.part(-214, 7, 192, 28),
                "Choose the cards that RUN shows. (F3)",
                self._pick_deck,
                text=deck,
            ),
            Key(
                "RUN",
                run,
                "Train on the deck, or pause. (Space)",
                partial(bench.do, bench.start_or_pause),
                bench.running,
                IVORY,
                "PAUSE" if bench.running else "RUN",
            ),
            Key("STEP", step, "Show one card of the deck. (F5)", partial(bench.do, bench.step)),
            Key(
                "ZERO",
                zero,
                "Turn every potentiometer back to zero. (F8)",
                bench.order(workshop.zero),
            ),
        ]
        boxes = self.box.part(14, 133, 336, 34).grid(3, gap=5)
        for (procedure, (name, tip)), box in zip(_PROCEDURES.items(), boxes, strict=True):
            action = partial(self._setter("procedure", tip), procedure)
            controls.append(Key(name, box, tip, action, settings.procedure == procedure))
        return controls + self._dials()

    def _dials(self) -> list[Control]:
        bench, s = self.bench, self.bench.machine.settings
        speed, step, threshold, system = self.box.part(14, 182, 336, 108).grid(4)
        thresholds = sorted(
            {*range(max(1 - s.inhibitory, -2), min(s.excitatory, 8) + 1), s.threshold}
        )
        return [
            Dial(
                "SPEED",
                speed,
                "Cards a second. RISING starts slowly and keeps doubling.",
                SPEEDS,
                bench.speed,
                _speed(bench.speed),
                partial(setattr, bench, "speed"),
            ),
            Dial(
                "MOTOR STEP",
                step,
                "How far one pulse turns a potentiometer.",
                sorted({*_STEPS, s.step}),
                s.step,
                f"{s.step:g}",
                self._setter("step", "A pulse now turns a potentiometer by {:g}."),
            ),
            Dial(
                "THRESHOLD",
                threshold,
                "The balance of lit wires at which an A-unit fires.",
                thresholds,
                s.threshold,
                str(s.threshold),
                self._setter("threshold", "An A-unit now fires when its wires sum to {} or more."),
            ),
            Dial(
                "SYSTEM",
                system,
                "Alpha turns only the firing units. Gamma also turns the idle ones the other way.",
                ("alpha", "gamma"),
                s.system,
                s.system,
                self._setter("system", "The motors now follow the {} system."),
            ),
        ]

    def _setter(self, setting: str, line: str) -> Callable[[Any], None]:
        bench = self.bench
        return lambda value: bench.do(
            lambda: workshop.change(bench, line.format(value), **{setting: value})
        )


def _speed(speed: float) -> str:
    if speed in (RISING, math.inf):
        return "rising" if speed == RISING else "full"
    return f"{speed:,g} a sec" if speed >= 1 else f"1 in {1 / speed:g} sec"
