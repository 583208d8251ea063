"""This module draws patch cords, from photocells to the two strips of jacks of an A-unit."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mark1.geometry import Point
from mark1.operating.wording import MINUS, signed
from mark1.panel.art import fittings
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import AMBER, BLACK, BLUE
from mark1.panel.art.sprite import mix
from mark1.panel.layout import Box
from mark1.panel.views.retina import cell_centres

MOST_WIRES = 40  # of each sign
LABELLED = 6  # a plug of this radius has room for its sign

Wires = tuple[NDArray[np.integer], NDArray[np.integer]]  # excitatory and inhibitory, by photocell


def draw(canvas: Canvas, retina: Box, jacks: Box, wires: Wires, lit: NDArray[np.bool_]) -> None:
    """Draw the wires. Excitatory ones end on the upper jacks, and inhibitory ones on the lower."""
    centres, radius = cell_centres(retina), retina.w / 47
    thick, strips = radius**0.7 * 0.7, jacks.grid(1, 2, gap=12)
    plugs = []
    for cells, strip, colour, sign in zip(wires, strips, (AMBER, BLUE), ("+", MINUS), strict=True):
        cells = np.sort(cells)[:MOST_WIRES]
        at = strip.x + 9 + 1.7 * radius, strip.centre[1]
        canvas.text(sign, at, 15 + radius, colour, MIDDLE)
        for place, cell in enumerate(cells):
            start, jack = tuple(centres[cell]), strip.at(0, (place + 0.5) / len(cells))
            shade = colour if lit[cell] else mix(colour, BLACK, 0.42)
            cord = _sagging(start, jack, retina)
            canvas.line(cord, thick + 1.6, BLACK, 0.55)
            canvas.line(cord, thick if lit[cell] else 0.7 * thick, shade)
            canvas.put(jack, fittings.plug, round(min(radius, 6), 1), shade)
            count = np.count_nonzero(cells == cell)
            plugs.append((start, shade, sign if count == 1 else str(count)))
    for start, shade, label in plugs:
        canvas.put(start, fittings.plug, round(radius, 1), shade, radius < LABELLED)
        if radius >= LABELLED:
            canvas.text(label, start, 1.6 * radius, BLACK, MIDDLE)


def balance(wires: Wires, lit: NDArray[np.bool_]) -> str:
    up, down = (int(lit[cells].sum()) for cells in wires)
    return f"{up} for {MINUS} {down} against = {signed(up - down, '')}"


@lru_cache(128)
def _sagging(start: Point, end: Point, retina: Box) -> list[Point]:
    sag = 0.35 * (end[0] - start[0]) * (retina.bottom - max(start[1], end[1])) / retina.h
    return [
        (
            start[0] + (end[0] - start[0]) * t,
            start[1] + (end[1] - start[1]) * t * t * (3 - 2 * t) + sag * t * (1 - t),
        )
        for t in (place / 20 for place in range(21))
    ]
