"""Adds up the R-units' sums: for each firing A-unit, one row of packed weights, as a vector.

Most tables do not fit in the processor's nearest cache. So every other card is added up
backwards, starting on the rows that were read last.
"""

from typing import Any

import numpy as np

from mark1.accelerator.association import CHUNK, Listed
from mark1.accelerator.compiler import inlined
from mark1.accelerator.vectors import filled, item, load, prefetch, store, widen


def padded(columns: int) -> int:
    """Return the width that a packed table needs, for the vectors below to fit it."""
    return 8 if columns <= 8 else 16 if columns <= 16 else -(-columns // 32) * 32


# The rest is compiled.


def add_up(pots: Any, firing: Listed, sums: Any) -> None:
    """Do what the plain `add_up` does, and count the firing units for `count_firing` too."""
    _add_rows(pots.wipers if pots.flaws.levels else pots.positions, firing, pots.notch, sums)
    if not pots.shared:
        _add_rows(pots.wired, firing, np.int32(1), pots.counts)


def count_firing(pots: Any, firing: Listed, r_unit: int) -> int:
    return firing.length if pots.shared else item(pots.counts, r_unit)


def _row_adder(lanes: int) -> Any:
    """Make a function that adds up so many columns of a table, from one column on."""

    def add_rows(table: Any, width: int, column: int, rows: Listed, scale: Any, sums: Any) -> None:
        start, way = rows.first, CHUNK
        if rows.backwards:
            start, way = rows.first + ((rows.length - 1) & -CHUNK), -CHUNK
        total, done = widen(filled(table, 0, lanes)), 0
        while done < rows.length:
            prefetch(rows.lists, rows.wanted_soon + done)
            chunk = filled(table, 0, lanes)
            for at in range(CHUNK):
                chunk += load(table, item(rows.lists, start + at) * width + column, lanes)
            total += widen(chunk)
            start, done = start + way, done + CHUNK
        store(sums, column, widen(total) * scale)

    add_rows.__qualname__ += str(lanes)
    return inlined(add_rows)


_add_8, _add_16, _add_32 = map(_row_adder, (8, 16, 32))


@inlined
def _add_rows(table: Any, rows: Listed, scale: Any, sums: Any) -> None:
    """Fill in `sums` with the total of some rows of a table, times `scale`."""
    width = table.shape[1]
    if width == 8:
        _add_8(table, 8, 0, rows, scale, sums)
    elif width == 16:
        _add_16(table, 16, 0, rows, scale, sums)
    else:
        for column in range(0, width, 32):
            _add_32(table, width, column, rows, scale, sums)
