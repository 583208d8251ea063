"""The tour leads a first visit: draw, teach and test. Each step follows from what is done."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mark1.operating.controller import Controller

SEEN = "tour-seen"  # an empty file beside the kept work
STEPS = 5


class TourStep(NamedTuple):
    number: int
    text: str
    plate: str  # where to look


class Tour:
    def __init__(self, controller: Controller, kept: Path) -> None:
        self._controller, self._marker = controller, kept / SEEN
        self._classes, self._over = controller.work.classes, False

    @property
    def step(self) -> TourStep | None:
        """The present step. It is None once it is dismissed, or the user goes their own way."""
        work, pad = self._controller.work, self._controller.pad
        if self._over or work.from_decks or work.classes != self._classes:
            return None
        met = list(dict.fromkeys(drawing.label for drawing in work.usable_drawings))
        drawn = self._controller.drawing and not pad.blank
        if not met:
            first = "E" if "E" in work.classes else work.classes[0]
            if pad.blank:
                text = f"This machine knows nothing yet. Draw a large {first} on the white pad."
                return TourStep(1, text, "camera")
            text = (
                "A lit knob belongs to a unit that your drawing fires. "
                f"Press TEACH {first}, and watch the motors turn just those knobs."
            )
            return TourStep(2, text, "responses")
        if len(met) == 1:
            other = [name for name in work.classes if name not in met][-1]
            text = (
                "A triangle marks a knob that has just turned: amber for up, blue for down. "
                f"So far it knows only {met[0]}. Draw {other}, and press TEACH {other}."
            )
            return TourStep(3, text, "responses" if drawn else "camera")
        if not drawn:
            text = f"Now test it. Draw {met[0]} or {met[1]} again, and see what it answers."
            return TourStep(4, text, "camera")
        text = (
            "If it is wrong, TEACH it. RUN shows it thousands of cards, and HELP names each part."
        )
        return TourStep(STEPS, text, "readout")

    def dismiss(self) -> None:
        self._over = True
        with suppress(OSError):
            self._marker.parent.mkdir(parents=True, exist_ok=True)
            self._marker.touch()
