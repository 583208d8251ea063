"""Cables run from the bay to the meters, over whatever plates are on their way."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mark1.geometry import Point
from mark1.panel.art import fittings
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import BLACK, BRASS
from mark1.panel.layout import Box, Layout
from mark1.panel.selection import BANK, Selection
from mark1.panel.views.stations import arrange


class Cable(NamedTuple):
    """A cable is a bracket round a run of potentiometers, and the lead from it to their meter."""

    top: float
    bottom: float
    end: Point


def routes(layout: Layout, selection: Selection) -> list[Cable]:
    stations, _ = arrange(layout.meters, selection.controller.work)
    runs, modules, cables = selection.runs, layout.modules, []
    for first, last in pairwise(selection.run_edges):
        cell, meter, lamp, keys = stations[runs[first]]
        direct = cell.x == layout.meters.x  # or else it runs under the meters on its way
        end = (
            (min(part.x for part in (meter, lamp, *keys)) + 2, meter.centre[1])
            if direct
            else (meter.x + 8, cell.bottom + 3)
        )
        top, bottom = (modules.y + modules.h * slot / BANK for slot in (first, last))
        cables.append(Cable(top, bottom, end))
    return cables


def crossing(cables: list[Cable], plate: Box, layout: Layout) -> list[Cable]:
    return [
        cable
        for cable in cables
        if layout.modules.right < plate.right
        and plate.x < cable.end[0]
        and min(cable.top, cable.end[1]) < plate.bottom
        and plate.y < max(cable.bottom, cable.end[1])
    ]


def draw(canvas: Canvas, cables: list[Cable]) -> None:
    x, along = canvas.layout.modules.right + 8, np.linspace(0, 1, 24)
    across = x + 4 + along * 26
    bend = along**3 * (10 - 15 * along + 6 * along**2)
    for top, bottom, end in cables:
        middle, gap = (top + bottom) / 2, min(3, (bottom - top) / 4)
        top, bottom = top + gap, bottom - gap
        canvas.line([(x - 5, top), (x, top), (x, bottom), (x - 5, bottom)], 1.8, BRASS)
        path = np.vstack([np.column_stack([across, middle + bend * (end[1] - middle)]), end])
        canvas.line(np.add(path, (1, 2)), 5, BLACK, 0.4)
        canvas.line(path, 4, (120, 92, 48))
        canvas.line(np.add(path, (0, -0.6)), 1.8, BRASS)
        canvas.put((x + 2, middle), fittings.plug, 5, BRASS)
