"""The drawing pad keeps its strokes as points, so that they can be redrawn at any size."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point, segment
from mark1.machine.machine import Machine
from mark1.operating.undo import Change, UndoHistory

Picture = NDArray[Any]  # grey, or 20 x 20 bool for a finished retina

CAMERA_PIXELS = 128
SHEETS_KEPT = 100  # for undoing
PEN, ERASER = 0.03, 0.06  # radii, as shares of the pad's side


@dataclass(eq=False)
class Stroke:
    points: list[Point]
    erases: bool


@dataclass(eq=False)
class Sheet:
    """All that is on the pad at one time. Each new stroke or card makes a new sheet."""

    photograph: Picture | None = None
    path: Path | None = None  # of the photograph's file
    strokes: tuple[Stroke, ...] = ()
    switches: dict[int, bool] = field(default_factory=dict)  # photocells that are set by hand


class StrokePainter:
    """Draws strokes as grey pixels. It adds only what is new since the last call."""

    def __init__(self, side: int) -> None:
        self.side = side
        self._ink = np.zeros((side, side), np.uint8)
        self._drawn: dict[Stroke, int] = {}

    def showing(self, strokes: tuple[Stroke, ...]) -> Picture:
        if tuple(self._drawn) != strokes[: len(self._drawn)]:
            self._ink[:], self._drawn = 0, {}
        for stroke in strokes:
            for end in range(self._drawn.get(stroke, 0), len(stroke.points)):
                self._join(stroke.points[max(end - 1, 0)], stroke.points[end], stroke.erases)
            self._drawn[stroke] = len(stroke.points)
        return ~self._ink

    def _join(self, start: Point, end: Point, erases: bool) -> None:
        radius = (ERASER if erases else PEN) * self.side
        ends = np.array([start, end]) * self.side
        left, top = (ends.min(axis=0) - radius - 1).clip(0, self.side).astype(int)
        right, bottom = (ends.max(axis=0) + radius + 2).clip(0, self.side).astype(int)
        y, x = np.ogrid[top:bottom, left:right]
        distance = segment(x + 0.5, y + 0.5, *ends)
        cover = (255 * np.clip(radius - distance + 0.5, 0, 1)).astype(np.uint8)
        ink = self._ink[top:bottom, left:right]
        ink[:] = np.minimum(ink, ~cover) if erases else np.maximum(ink, cover)


class Pad:
    def __init__(self) -> None:
        self.sheet = Sheet()
        self.erasing = False
        self.history = UndoHistory[Sheet](SHEETS_KEPT)
        self._painter = StrokePainter(CAMERA_PIXELS)
        self._retina: tuple[object, Picture] = None, np.zeros(0, bool)

    @property
    def version(self) -> int:
        """A number that goes up at every change. The history's time serves as that."""
        return self.history.time

    @property
    def blank(self) -> bool:
        return self.sheet.photograph is None and not (self.sheet.strokes or self.sheet.switches)

    def picture(self, painter: StrokePainter | None = None) -> Picture:
        """Return the photograph, or else the strokes: for the camera, or by this painter."""
        if self.sheet.photograph is not None:
            return self.sheet.photograph
        return (painter or self._painter).showing(self.sheet.strokes)

    def retina(self, machine: Machine) -> NDArray[np.bool_]:
        """Return what the camera makes of the picture, with any photocells set by hand."""
        if (view := (self.version, machine.settings.framing)) != self._retina[0]:
            retina = machine.see([self.picture()])[0].copy()
            retina.put(list(self.sheet.switches), list(self.sheet.switches.values()))
            self._retina = view, retina
        return self._retina[1]

    def begin(self, point: Point, used: bool = False) -> Stroke:
        """Begin a stroke. On a photograph, or on a card that has been `used`, take a new card."""
        if self.sheet.photograph is not None or (used and not self.erasing):
            self.clear()
        stroke = Stroke([point], self.erasing)
        self.put(replace(self.sheet, strokes=(*self.sheet.strokes, stroke)))
        return stroke

    def extend(self, point: Point, stroke: Stroke) -> None:
        """Add a point to a stroke, if that is still on the pad."""
        if stroke in self.sheet.strokes:
            stroke.points.append(point)
            self.history.time += 1

    def switch(self, cell: int, on: bool, dragging: bool = False) -> None:
        """Set a photocell by hand. Those of one drag are undone together."""
        if not dragging:
            self.put(replace(self.sheet))
        self.sheet.switches = self.sheet.switches | {cell: on}
        self.history.time += 1

    def clear(self) -> None:
        self.erasing = False
        if not self.blank:
            self.put(Sheet())

    def put(self, sheet: Sheet) -> None:
        self.history.time += 1
        self.history.add(Change("the drawing"), self.sheet)
        self.sheet = sheet

    def move(self, back: bool) -> None:
        """Undo one change, or redo one."""
        self.history.time += 1
        _, self.sheet = self.history.move(self.sheet, back)
