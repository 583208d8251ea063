"""Where each R-unit's meter and lamp are, and the TEACH keys."""

from functools import lru_cache
from typing import NamedTuple

from mark1.machine.machine import Machine
from mark1.panel.layout import Box


class Station(NamedTuple):
    """Where one R-unit's parts are."""

    box: Box
    meter: Box
    lamp: Box


def arrange(room: Box, machine: Machine) -> tuple[list[Station], list[Box]]:
    """The places of the R-units and of the TEACH keys."""
    if machine.settings.code == "binary":
        return _binary(room, machine.r_units, len(machine.classes))
    return _one_hot(room, machine.r_units)


@lru_cache(8)
def _binary(room: Box, r_units: int, classes: int) -> tuple[list[Station], list[Box]]:
    rows = room._replace(h=min(r_units * 156, room.h / 2)).grid(1, r_units, gap=6)
    lamp = min(rows[0].h, 44)
    stations = [
        Station(row, row._replace(w=row.w - 58), Box.around(row.at(0.92, 0.5), lamp, lamp))
        for row in rows
    ]
    columns = 2 if classes <= 8 else 4 if classes <= 20 else 6 if classes <= 30 else 8
    lines, top = -(-classes // columns), rows[-1].bottom + 36
    keys = Box(room.x, top, room.w, min(room.bottom - top, lines * 72))
    return stations, keys.grid(columns, lines, gap=4)[:classes]


@lru_cache(8)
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
            keys.append(Box.around(row.at(0.85, 0.5), 102, min(high, 48)))
    else:
        columns = -(-classes // 9)
        for cell in room.grid(columns, -(-classes // columns), gap=6)[:classes]:
            key, meter = cell.column(round(cell.h * 0.56), 0, gap=1)
            if columns < 4:
                lamp, key = key.row(key.h, 0, gap=2)
            else:  # the key needs its whole width to say TEACH
                lamp, meter = meter.row(min(meter.h, 20), 0, gap=1)
            stations.append(Station(cell, meter, lamp.square().inset(1)))
            keys.append(key)
    return stations, keys
