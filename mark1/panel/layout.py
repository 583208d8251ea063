"""A layout says where things are, in the units of a drawing that is scaled to fit the window."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from mark1.geometry import Point

CENTRE = (800, 450)  # of every layout, so that a dialog need not know which is in use
GAP = 6  # between plates
LARGE_TEXT = 1.3
TRAINER = 208  # the height of its plate


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        return self.x + across * self.w, self.y + down * self.h

    def share(self, point: Point) -> Point:
        """Return how far across and down a point lies, as `at` takes them."""
        return (point[0] - self.x) / self.w, (point[1] - self.y) / self.h

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return self.trim(across, down, across, down)

    def trim(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        """Return what is left when these margins are cut off."""
        return Box(self.x + left, self.y + top, self.w - left - right, self.h - top - bottom)

    def part(self, x: float, y: float, w: float, h: float) -> "Box":
        """Return a box inside this one. A negative `x` or `y` counts from the far edge."""
        return Box(
            (self.x if x >= 0 else self.right) + x, (self.y if y >= 0 else self.bottom) + y, w, h
        )

    def grid(self, columns: int, rows: int = 1, gap: float = 0) -> list["Box"]:
        """Divide it into equal cells, in reading order."""
        across, down = (self.w + gap) / columns, (self.h + gap) / rows
        return [
            Box(self.x + column * across, self.y + row * down, across - gap, down - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def row(self, *widths: float, gap: float = 0) -> list["Box"]:
        """Divide it into cells from left to right. Those of width 0 share what the others leave."""
        spare = (self.w - sum(widths) - gap * (len(widths) - 1)) / max(widths.count(0), 1)
        cells, x = [], self.x
        for width in widths:
            cells.append(Box(x, self.y, width or spare, self.h))
            x = cells[-1].right + gap
        return cells

    def column(self, *heights: float, gap: float = 0) -> list["Box"]:
        """Divide it as `row` does, but from top to bottom."""
        cells = Box(self.y, self.x, self.h, self.w).row(*heights, gap=gap)
        return [Box(x, y, w, h) for y, x, h, w in cells]

    def square(self) -> "Box":
        """Return the largest square in the middle of this box."""
        return Box.around(self.centre, min(self.w, self.h), min(self.w, self.h))


@dataclass(frozen=True, eq=False)
class Layout:
    """A layout has a plate for each part of the panel."""

    whole: Box
    plates: Mapping[str, Box]
    text_size: float = 1  # lettering is this much larger, wherever it has the room

    def scale(self, size: tuple[int, int]) -> float:
        """Return the pixels to a unit, in a window of this size."""
        return min(size[0] / self.whole.w, size[1] / self.whole.h)

    @property
    def pad(self) -> Box:
        """The pad's place. The camera's keys lie below it, or beside it on a wide plate."""
        plate = self.plates["camera"]
        side = plate.h - 58 if plate.w > plate.h else min(plate.w - 32, plate.h - 118)
        return plate.part(16, 42, side, side)

    @property
    def photocells(self) -> Box:
        return self.plates["retina"].trim(20, 43, 20, 35).square()

    @property
    def modules(self) -> Box:
        """The place of the bay's knobs. A narrow bay has a second line of keys above them."""
        plate = self.plates["bay"]
        return plate.trim(14, 42 if plate.w > 800 else 74, 34, 14)

    @property
    def meters(self) -> Box:
        return self.plates["responses"].trim(16, 42, 14, 14)


@cache
def landscape(text_size: float = 1) -> Layout:
    """Return the layout for a screen of 16 by 9."""
    whole, plates, middle = _three_columns(1600, 900)
    plates["bay"], plates["readout"], foot = middle.column(0, 76 * text_size, 230, gap=GAP)
    plates["large view"], plates["explanation"] = plates["bay"], foot
    plates["plugboard"], plates["recorder"] = foot.row(474, 0, gap=GAP)
    return Layout(whole, plates, text_size)


@cache
def squarish(text_size: float = 1) -> Layout:
    """Return the layout for 4 by 3. The knobs shrink, so that keys and words keep their size."""
    whole, plates, middle = _three_columns(1280, 960)
    plates["readout"], plates["large view"] = middle.column(104 * text_size, 0, gap=GAP)
    rows = plates["large view"].column(0, 174, 230, gap=GAP)
    plates["bay"], plates["recorder"], plates["plugboard"] = rows
    plates["explanation"] = plates["recorder"]._replace(h=174 + GAP + 230)
    return Layout(whole, plates, text_size)


@cache
def upright(text_size: float = 1) -> Layout:
    """Return the layout for 9 by 16. The signal runs across the top, and then the middle."""
    whole, plates = Box.around(CENTRE, 900, 1600), {}
    rows = whole.inset(8).column(92, 380, 76 * text_size, 0, 230, gap=GAP)
    plates["name strip"], top, plates["readout"], middle, foot = rows
    plates["camera"], plates["retina"] = top.row(0, 364, gap=GAP)
    plates["bay"], right = middle.row(0, 364, gap=GAP)
    plates["responses"], plates["trainer"] = right.column(0, TRAINER, gap=GAP)
    plates["large view"], plates["explanation"] = plates["bay"], foot
    plates["plugboard"], plates["recorder"] = foot.row(0, 364, gap=GAP)
    return Layout(whole, plates, text_size)


def fitting(size: tuple[int, int], large_text: bool = False) -> Layout:
    """Return the layout that comes out largest in a window of this size."""
    layouts = [make(LARGE_TEXT if large_text else 1) for make in (landscape, squarish, upright)]
    return max(layouts, key=lambda layout: layout.scale(size))


def _three_columns(w: float, h: float) -> tuple[Box, dict[str, Box], Box]:
    """Return the whole, the plates along its top and sides, and the room that they leave."""
    whole, plates = Box.around(CENTRE, w, h), {}
    plates["name strip"], body = whole.inset(8).column(50, 0, gap=GAP)
    left, middle, right = body.row(336, 0, 364, gap=GAP)
    plates["camera"], plates["retina"] = left.column(body.h / 2 + 12, 0, gap=GAP)
    plates["responses"], plates["trainer"] = right.column(0, TRAINER, gap=GAP)
    return whole, plates, middle
