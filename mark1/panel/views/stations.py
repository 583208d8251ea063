"""This module says where each R-unit's meter, lamp and keys are, and the TEACH keys."""

import math
from functools import lru_cache
from typing import NamedTuple

from mark1.operating.work import Work
from mark1.panel.layout import Box


class Station(NamedTuple):
    """A station has the places of one R-unit's parts."""

    box: Box
    meter: Box
    lamp: Box
    keys: tuple[Box, ...] = ()  # minus and plus, under the plain rule


def arrange(room: Box, work: Work) -> tuple[list[Station], list[Box]]:
    """Return the places of the R-units and of the TEACH keys."""
    machine = work.machine
    return _arrange(room, machine.settings.code, machine.r_units, len(machine.classes), work.plain)


@lru_cache(8)
def _arrange(
    room: Box, code: str, r_units: int, classes: int, plain: bool
) -> tuple[list[Station], list[Box]]:
    stations, keys = (
        _binary(room, r_units, classes) if code == "binary" else _one_hot(room, classes)
    )
    for number, (box, meter, lamp, _) in enumerate(stations if plain else []):
        if code == "one-hot" and classes > 2 and meter.h >= 90:
            # There is room for the two keys under TEACH.
            keys[number], pair = keys[number].inset(0, -23).grid(1, 2, gap=4)
            minus, plus = pair.grid(2, gap=4)
        elif meter.w < 80:  # which leaves no room beside the meter
            minus, keys[number], plus = keys[number].row(21, 0, 21, gap=1)
        else:
            side = min(34, meter.w / 5)
            minus, meter, plus = meter.row(side, 0, side, gap=side / 10)
            minus, plus = (key.inset(0, max(0, key.h / 2 - 30)) for key in (minus, plus))
        stations[number] = Station(box, meter, lamp, (minus, plus))
    return stations, keys


def lamp_marks(names: list[str]) -> list[str]:
    """Return a different mark for each name, of a letter or two if those tell it from the rest."""
    shortenings = [
        [name if len(name) <= 2 else name[0] for name in names],
        [name[:2] for name in names],
        [name[0] + name.split(" ")[-1][:1] for name in names],
        [name[0] + name[-1] for name in names],
    ]
    for marks in shortenings:
        if len(set(marks)) == len(names):
            return marks
    return [str(number) for number, _ in enumerate(names, 1)]


def _binary(room: Box, r_units: int, classes: int) -> tuple[list[Station], list[Box]]:
    rows = room._replace(h=min(r_units * 156, room.h / 2)).grid(1, r_units, gap=6)
    lamp = min(rows[0].h, 44)
    stations = [
        Station(row, row._replace(w=row.w - 58), Box.around(row.at(0.92, 0.5), lamp, lamp))
        for row in rows
    ]
    columns = 2 if classes <= 8 else 4 if classes <= 20 else 6 if classes <= 30 else 8
    lines, top = math.ceil(classes / columns), rows[-1].bottom + 36
    keys = Box(room.x, top, room.w, min(room.bottom - top, lines * 72))
    return stations, keys.grid(columns, lines, gap=4)[:classes]


def _one_hot(room: Box, classes: int) -> tuple[list[Station], list[Box]]:
    rows, stations, keys = room.inset(0, -2).grid(1, classes), [], []
    if classes == 2:
        for row in rows:
            meter, foot = row.inset(24, 6).column(0, 52, gap=8)
            stations.append(Station(row, meter, foot.part(38, 0, 52, 52)))
            keys.append(foot.part(112, 2, 140, 48))
    elif classes <= 12:
        high = min(rows[0].h - (10 if classes <= 8 else 5), 124)
        for row in rows:
            lamp = Box.around(row.at(0.6, 0.5), min(high, 50), min(high, 50))
            stations.append(Station(row, Box.around(row.at(0.25, 0.5), 166, high), lamp))
            keys.append(Box.around(row.at(0.85, 0.5), round(0.305 * row.w), min(high, 48)))
    else:
        columns = math.ceil(classes / 9)
        for cell in room.grid(columns, math.ceil(classes / columns), gap=6)[:classes]:
            key, meter = cell.column(0, min(25, round(cell.h * 0.42)), gap=1)
            if columns < 4:
                lamp, key = key.row(min(key.h, 28), 0, gap=2)
            else:  # the key needs its whole width to say TEACH
                lamp, meter = meter.row(min(meter.h, 20), 0, gap=1)
            stations.append(Station(cell, meter, lamp.square().inset(1)))
            keys.append(key)
    return stations, keys
