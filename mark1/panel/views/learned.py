"""LEARNED shows, for each class, the cards that it answers most strongly.

Where every A-unit serves every class, it also shows the class's weights on the retina. With
disjoint source sets a class has too few wires for that picture to mean anything.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.settings import SIDE
from mark1.operating.background_task import BackgroundValue
from mark1.operating.decks import DeckLoader
from mark1.operating.examination import favourites
from mark1.operating.work import Work
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLACK, BLUE, DIM, GLASS, INK, IVORY, PAPER, Colour
from mark1.panel.controls import Control, Hotspot, pager
from mark1.panel.layout import Box
from mark1.panel.views.large_view import LargeView

PIXELS = 440  # along the side of all the tiles together, before they are scaled to the screen
BLUR, SOFTENING, OUTLINE_BLUR = 1.15, 0.5, 0.8  # in photocells


class _Tile(NamedTuple):
    name: str
    pictures: list[pygame.Surface]  # the weights, if they are shown, and the cards


class LearnedView(LargeView):
    name, title = "learned", "LEARNED"
    tip = "See what each class has learned, as a picture on the retina. (Ctrl+L)"

    def prepare(self) -> None:
        self.background: BackgroundValue[list[_Tile]] = BackgroundValue()
        self.enlarged: int | None = None

    def update(self, seconds: float) -> object:
        work = self.controller.work
        pixels = round(PIXELS / len(work.classes) ** 0.5 * (1 if self.enlarged is None else 2))
        paint = partial(_tiles, self.controller.operator.loader, work, pixels)
        self.background.follow((work.machine, work.source, pixels), paint, seconds)
        return self.background.value, self.enlarged

    def controls(self) -> list[Control]:
        controls = super().controls()
        for number, box in self._places():
            tip = "Enlarge." if self.enlarged is None else "Back to all the classes."
            action = partial(setattr, self, "enlarged", number if self.enlarged is None else None)
            controls.append(Hotspot(f"tile {number}", box, tip, action))
        return controls + self._pager()

    def draw(self, canvas: Canvas) -> None:
        if not (tiles := self.background.value):
            notice = "Looking through the cards…" if tiles is None else _NOTHING
            return canvas.label(notice, self.room, 17, DIM, MIDDLE)
        for number, box in self._places():
            name, pictures = tiles[number]
            squares = box.grid(len(pictures), gap=2)
            side = squares[0].w
            for picture, square in zip(pictures, squares, strict=True):
                rect = canvas.rect(square._replace(h=side))
                canvas.surface.blit(pygame.transform.smoothscale(picture, rect.size), rect)
            if box.h > side:
                below, size = box.at(0.5, 0.5 + side / box.h / 2), (box.h - side) * 0.7
                canvas.text(name, below, size, IVORY, MIDDLE, box.w)
        lines = [
            "Left: where light speaks for the class (amber) and against it (blue, hatched).",
            "Right, and in outline: the mean of the cards that it answers most strongly.",
        ]
        if len(tiles[0].pictures) == 1:
            lines = ["For each class, the mean of the cards that it answers most strongly."]
        rows = self.room.part(0, -32, self.room.w, 40).grid(1, len(lines))
        for line, box in zip(lines, rows, strict=True):
            canvas.label(line, box, 14, DIM, MIDDLE)

    def _places(self) -> list[tuple[int, Box]]:
        """Return the number and place of each tile in view: its pictures, over its name."""
        if not (tiles := self.background.value):
            return []
        count, across = len(tiles), len(tiles[0].pictures)
        room = self.room.trim(bottom=36)
        numbers = range(count) if self.enlarged is None else [self.enlarged % count]
        foot = 30 if len(numbers) <= 8 else 18

        def side(columns: int) -> float:
            return min(
                (room.w / columns - 10) / across,
                room.h / math.ceil(len(numbers) / columns) - foot - 2,
            )

        columns = max(range(1, 10), key=side)
        cells = room.grid(columns, math.ceil(len(numbers) / columns))
        size = across * (side(columns) + 2) - 2, side(columns) + foot
        return [
            (n, Box.around(cell.centre, *size)) for n, cell in zip(numbers, cells, strict=False)
        ]

    def _pager(self) -> list[Control]:
        if (number := self.enlarged) is None or not (tiles := self.background.value):
            return []
        return pager(
            "tile",
            self.corner(160, 132),
            f"{number % len(tiles) + 1} of {len(tiles)}",
            "Another class.",
            lambda way: setattr(self, "enlarged", number + way),
        )


_NOTHING = "It has learned nothing yet. TEACH it, or press RUN."


def _tiles(loader: DeckLoader, work: Work, pixels: int) -> list[_Tile]:
    if not work.machine.weights.any():
        return []
    try:
        means = favourites(loader, work)
    except Mark1Error:  # no cards: the weights are still worth seeing
        means = np.zeros((len(work.classes), SIDE, SIDE))
    columns = [[_tinted(mean, PAPER, INK) for mean in smoothed(means, SOFTENING, pixels)]]
    if work.machine.feeds is None:
        maps = smoothed(work.machine.projection(), BLUR, pixels)
        maps /= np.maximum(abs(maps).max(axis=(1, 2), keepdims=True), 1e-9)
        columns.insert(0, list(map(_glow, maps, smoothed(means, OUTLINE_BLUR, pixels))))
    return [
        _Tile(name, list(map(_surface, pictures)))
        for name, *pictures in zip(work.classes, *columns, strict=True)
    ]


def smoothed(maps: NDArray[np.float64], blur: float, pixels: int) -> NDArray[np.float64]:
    """Blur (N, 20, 20) values by so many photocells, and enlarge them."""
    away = (np.arange(pixels)[:, None] + 0.5) * SIDE / pixels - 0.5 - np.arange(SIDE)
    spread = np.exp(-((away / blur) ** 2) / 2)
    spread /= spread.sum(axis=1, keepdims=True)
    return np.asarray(spread @ maps @ spread.T)


def _glow(weights: NDArray[np.float64], shape: NDArray[np.float64]) -> NDArray[np.float64]:
    """Colour positive weights amber and negative ones hatched blue, and outline `shape` on top."""
    stripes = np.add.outer(*[np.arange(len(weights))] * 2) / max(4, len(weights) / 36)
    against = (-weights).clip(0) * (0.85 + 0.15 * np.sin(2 * np.pi * stripes))
    colours = _tinted(weights.clip(0), GLASS, AMBER) + _tinted(against, BLACK, BLUE)
    slope = np.hypot(*np.gradient(shape)) + 1e-9
    outline = (1 - abs(shape - 0.5 * shape.max()) / slope).clip(0) * shape.any()
    return np.asarray(colours + 0.5 * outline[..., None] * (np.array(IVORY) - colours))


def _surface(colours: NDArray[np.float64]) -> pygame.Surface:
    return pygame.surfarray.make_surface(colours.clip(0, 255).astype(int).swapaxes(0, 1))


def _tinted(levels: NDArray[np.float64], none: Colour, full: Colour) -> NDArray[np.float64]:
    return np.asarray(none + levels[..., None] * np.subtract(full, none))
