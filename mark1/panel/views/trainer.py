"""The trainer's desk has the deck, RUN and STEP, the choice of rule, and the speed."""

import math
from functools import partial

from mark1.operating import decks
from mark1.operating.controller import ControllerState
from mark1.operating.operator import Operator
from mark1.operating.run import RISING, SPEEDS
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import AMBER, IVORY
from mark1.panel.controls import Control, Dial, Key, Switch
from mark1.panel.dialogs.decks import ask_for_deck
from mark1.panel.views.dials import PROCEDURES, SettingsView
from mark1.panel.views.view import View


class TrainerView(View):
    plate = "trainer"
    about = (
        "TRAINER",
        "RUN trains on a whole deck, and STEP on one card. EXPLAIN goes through a step slowly. "
        "ZERO makes it forget. PLAIN RULE leaves out the margin and rehearsal. SETTINGS has the "
        "other dials, and says what each does.",
    )

    def engrave(self, canvas: Canvas) -> None:
        self.heading(canvas, "TRAINER", 5)
        canvas.legend("SPEED", (self.box.x + 92, self.box.y + 142), 12)

    def controls(self) -> list[Control]:
        controller, box, work = self.controller, self.box, self.controller.work
        run, step, explain, zero = box.part(14, 46, 336, 54).row(0, 70, 98, 70, gap=5)
        deck = decks.title(work.source)
        if work.source and work.usable_drawings:
            deck += f" + {len(work.usable_drawings)}"
        settings = SettingsView.key(self.selection, box.part(-187, 154, 173, 38))
        if (procedure := work.machine.settings.procedure) != "correct":
            settings.text = PROCEDURES[procedure]  # or it would act unseen
        return [
            Key(
                "deck",
                self.corner(192),
                "Choose the cards that RUN shows. (F3)",
                partial(ask_for_deck, self.state),
                "DECK",
                text=deck,
            ),
            Key(
                "run",
                run,
                "Train on the deck, or pause. (Space)",
                controller.start_or_pause,
                "PAUSE" if controller.running else "RUN",
                controller.running,
                IVORY,
            ),
            Key("step", step, "Show one card of the deck. (F5)", controller.step, "STEP"),
            Key(
                "explain",
                explain,
                "Go through one learning step slowly, with a sentence for each part. (Ctrl+E)",
                controller.explain,
                "EXPLAIN",
                controller.state
                in (ControllerState.WAITING_TO_EXPLAIN, ControllerState.EXPLAINING),
            ),
            Key(
                "zero",
                zero,
                "Turn every potentiometer back to zero. (F8)",
                self.state.action(Operator.zero),
                "ZERO",
            ),
            Dial(
                "speed",
                box.part(16, 120, 68, 68),
                "How many cards RUN shows in a second. Rising starts slowly and keeps doubling.",
                SPEEDS,
                controller.pace.speed,
                partial(setattr, controller.pace, "speed"),
            ),
            Switch(
                "plain",
                box.part(-187, 112, 173, 34),
                "The textbook's rule: one showing for each TEACH, and no margin, rehearsal or "
                "shaking. Each meter gains keys that run its motors by hand. (Ctrl+R)",
                self.state.switch_rule,
                "PLAIN RULE",
                work.plain,
            ),
            settings,
        ]

    def draw(self, canvas: Canvas) -> None:
        speed = _speed(self.controller.pace.speed)
        canvas.text(speed, (self.box.x + 92, self.box.y + 162), 14, AMBER, room=80)


def _speed(speed: float) -> str:
    if speed in (RISING, math.inf):
        return "rising" if speed == RISING else "full"
    return f"{speed:,g} a sec" if speed >= 1 else f"1 in {1 / speed:g} sec"
