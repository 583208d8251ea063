"""Every view is a plate of the cabinet, with its fixed markings and its moving parts."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.machine.machine import Machine
from mark1.operating.background_task import BackgroundValue
from mark1.operating.explanation import ExplanationStage
from mark1.operating.snapshot import Snapshot
from mark1.operating.wording import Wording
from mark1.panel.art import fittings
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, ENAMEL, IVORY
from mark1.panel.art.typefaces import LEGEND
from mark1.panel.controls import Control
from mark1.panel.layout import Box, Layout
from mark1.panel.state import PanelState

GLOWS = 8  # a lamp's steps from dark to fully lit

# The plates that a stage is about. The others are dimmed.
SPOTLIGHTS = {
    ExplanationStage.CARD: ("camera",),
    ExplanationStage.PHOTOCELLS: ("camera", "retina"),
    ExplanationStage.UNITS: ("retina", "bay"),
    ExplanationStage.ADDING: ("bay", "responses"),
    ExplanationStage.ANSWER: ("responses", "readout"),
    ExplanationStage.VERDICT: ("camera", "responses", "readout"),
    ExplanationStage.MOTORS: ("bay", "responses"),
    ExplanationStage.SUMS: ("bay", "responses", "readout"),
}


class View:
    plate: str  # its name in the layout
    paint = ENAMEL
    about = ("", "")  # a heading and some plain words for the help overlay
    background: BackgroundValue[Any] | None = None  # what another thread works out for it

    def __init__(self, state: PanelState, layout: Layout) -> None:
        self.state, self.selection, self.controller = state, state.selection, state.controller
        self.layout, self.box = layout, layout.plates[self.plate]
        self.prepare()

    def prepare(self) -> None:
        """Work out where the view's parts go, and give its moving parts their first state."""

    @property
    def machine(self) -> Machine:
        return self.controller.machine

    @property
    def snapshot(self) -> Snapshot:
        return self.controller.snapshot

    @property
    def words(self) -> Wording:
        """Return the wording in use, which the exhibit can switch to another language."""
        return self.controller.words

    @property
    def wanted(self) -> bool:
        """Whether the view is to be shown. It then hides the earlier views that it covers."""
        return True

    @property
    def dimmed(self) -> bool:
        """Whether the view is darkened, so that the eye goes to what is being explained."""
        stage = self.controller.stage
        return stage is not None and self.plate not in SPOTLIGHTS[stage]

    @property
    def pointed_out(self) -> bool:
        """Whether the tour is drawing attention to this view."""
        return (step := self.state.tour_step) is not None and step.plate == self.plate

    def markings(self) -> object:
        """Return a value that changes whenever the view must be engraved afresh."""
        return None

    def engrave(self, canvas: Canvas) -> None:
        """Draw what seldom changes."""

    def controls(self) -> list[Control]:
        return []

    def update(self, seconds: float) -> object:
        """Move the moving parts. The view is redrawn when the value returned changes."""
        return None

    def draw(self, canvas: Canvas) -> None: ...

    def settle(self) -> None:
        """Wait for any work that the view has given to another thread."""
        if self.background:
            self.background.finish(None)

    def corner(self, width: float, margin: float = 22) -> Box:
        """Return the place for keys beside the heading, `margin` from the plate's right edge."""
        return self.box.part(-width - margin, 7, width, 28)

    def heading(self, canvas: Canvas, text: str, stage: int = 0) -> None:
        """Engrave the plate's heading. `stage` numbers the parts along the signal's path."""
        x, y = self.box.x + 20, self.box.y + 21
        if stage:
            canvas.put((x + 10, y), fittings.ring, 9.5, 1.3, AMBER)
            canvas.text(str(stage), (x + 10, y), 14, IVORY, MIDDLE, face=LEGEND)
            x += 29
        canvas.legend(text, (x, y), 16)


class Filaments:
    """Filaments make lamps light quickly and fade slowly."""

    def __init__(self, fade: float = 0.12) -> None:
        self._heat: NDArray[np.float64] = np.zeros(0)
        self._fade = fade

    def follow(self, lit: NDArray[np.bool_], seconds: float) -> NDArray[np.float64]:
        """Return each lamp's glow, from 0 to 1."""
        if self._heat.shape != lit.shape:
            self._heat = np.zeros(lit.shape)
        lag = np.where(lit, math.exp(-seconds / 0.03), math.exp(-seconds / self._fade))
        self._heat = lit + (self._heat - lit) * lag
        return np.rint(self._heat * GLOWS) / GLOWS
