"""This module reads a pad that holds several characters, one after another."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1 import reading
from mark1.operating.background_task import BackgroundTask
from mark1.operating.pad import Pad, Picture
from mark1.operating.work import Work

STILL_SECONDS = 0.3  # for which the pen must rest first
CHARACTER_SECONDS, PAGE_SECONDS = 0.6, 8.0  # the most for each, and for all


@dataclass(frozen=True, eq=False)
class PadText:
    page: reading.Page
    retinas: NDArray[np.bool_]
    boxes: NDArray[np.float64]  # left, top, right and bottom, as shares of the pad's side


class PadReader:
    """Reads the pad once the pen rests. `text` is None while the pad holds just one drawing."""

    def __init__(self) -> None:
        self.text: PadText | None = None
        self.task = BackgroundTask()
        self._subject: object = None
        self._asked, self._seconds = False, 0.0

    @property
    def place(self) -> int:
        """The number of the character that is in view."""
        count = len(self.text.retinas) if self.text else 1
        return min(int(self._seconds / min(CHARACTER_SECONDS, PAGE_SECONDS / count)), count - 1)

    def follow(self, pad: Pad, work: Work, in_view: bool) -> None:
        """Forget the text once the pad or the machine has changed, or the pad is out of view."""
        if (subject := in_view and (pad.version, work.machine)) != self._subject:
            self._subject, self.text, self._asked, self._seconds = subject, None, False, 0.0

    def update(self, seconds: float, pad: Pad, work: Work) -> None:
        self._seconds += seconds
        self.task.finish()
        due = self._subject and not self._asked and self._seconds >= STILL_SECONDS
        if due and not (self.task.busy or pad.blank or pad.sheet.switches):
            self._asked, subject, picture, path = True, self._subject, pad.picture(), pad.sheet.path

            def show(text: PadText | None) -> None:
                if subject == self._subject:
                    self.text, self._seconds = text, 0.0

            self.task.start(lambda: _read(work, picture, path), show)


def _read(work: Work, picture: Picture, path: Path | None) -> PadText | None:
    machine = work.machine
    taught = any(np.array_equal(drawing.picture, picture) for drawing in work.drawings)
    if taught or not machine.weights.any():
        return None
    if reading.classify(machine, [picture])[0].cause != reading.SEVERAL:
        return None
    page = reading.read(machine, path or picture)  # the file has finer detail
    if len(page.characters) < 2:
        return None
    longest = max(picture.shape)
    if path:
        with Image.open(path) as image:
            longest = max(image.size)
    margins = (1 - np.array(picture.shape[::-1]) / max(picture.shape)) / 2
    boxes = np.array([one.box for one in page.characters]) / longest + np.tile(margins, 2)
    retinas = machine.see(np.array([one.picture for one in page.characters]), "dark")
    return PadText(page, retinas, boxes)
