"""Adds up the R-units' sums: for each firing A-unit, one row of packed weights, as a vector.

Most tables do not fit in the processor's nearest cache. For a table of middling size, the sums of
the next few cards are added up together while no motor runs, one part of the table at a time.
Otherwise every other card is added up backwards, starting on the rows that were read last.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.accelerator.association import CHUNK, Listed
from mark1.accelerator.compiler import inlined
from mark1.accelerator.vectors import aligned, filled, item, load, prefetch, store, widen

AHEAD = 8  # the most cards that are added up together
NEAREST_CACHE = 48_000  # bytes of the table, of which a few cards use about two thirds
MIDDLING = 8  # times that; in a larger table, looking ahead gains nothing
FIRST, END = range(2)


class Scratch(NamedTuple):
    """Room for the work of one call."""

    counts: NDArray[np.int64]  # of the present card's firing A-units, for each R-unit
    ahead: NDArray[np.int64]  # the sums of the cards from window[FIRST] up to window[END]
    window: NDArray[np.int64]
    halvings: int  # of the table, before a part fits in the nearest cache; 0 for no parts

    @classmethod
    def for_table(cls, table: NDArray[Any]) -> "Scratch":
        rows = aligned((AHEAD + 1, table.shape[1]), np.int64)
        size = table.nbytes // NEAREST_CACHE
        halvings = size.bit_length() if size < MIDDLING else 0
        return cls(rows[0], rows[1:], np.zeros(2, np.int64), halvings)


class Stretch(NamedTuple):
    """A part of the lists, which names the rows to add up."""

    lists: NDArray[Any]
    start: int
    length: int
    way: int  # from one chunk to the next, which is below 0 for going backwards
    later: int  # the start of a stretch that will be wanted soon


def padded(columns: int) -> int:
    """Return the width that a packed table needs, for the vectors below to fit it."""
    return 8 if columns <= 8 else 16 if columns <= 16 else -(-columns // 32) * 32


# The rest is compiled.


def add_up(pots: Any, firing: Listed, sums: Any) -> None:
    """Do what the plain `add_up` does, and count the firing units for `count_firing` too."""
    table = pots.wipers if pots.flaws.levels else pots.positions
    (lists, first, length, spans, card), (counts, ahead, window, halvings) = firing, pots.scratch
    later = item(spans, 2 * min(card + 2, len(spans) - 1))
    stretch = Stretch(lists, first, length, CHUNK, later)
    if card & 1:
        stretch = Stretch(lists, first + ((length - 1) & -CHUNK), length, -CHUNK, later)
    if not pots.shared:
        _add_rows(pots.wired, stretch, np.int32(1), counts, False)
    if not halvings:
        _add_rows(table, stretch, pots.notch, sums, False)
        return
    if card >= window[END]:
        # The longer no motor has run, the further it pays to look ahead.
        cards = min(AHEAD, 2 * (window[END] - window[FIRST]) or 1, len(spans) - card)
        window[FIRST], window[END] = card, card + cards
        _add_ahead(table, firing, cards, halvings if cards > 1 else 0, pots.notch, ahead)
    for r_unit in range(len(sums)):
        sums[r_unit] = ahead[card - window[FIRST], r_unit]


def count_firing(pots: Any, firing: Listed, r_unit: int) -> int:
    return firing.length if pots.shared else item(pots.scratch.counts, r_unit)


@inlined
def forget_sums_ahead(scratch: Scratch) -> None:
    scratch.window[FIRST] = scratch.window[END] = 0


@inlined
def _add_ahead(
    table: Any, firing: Listed, cards: int, halvings: int, scale: Any, sums: Any
) -> None:
    """Add up several cards. Lists are in order, so the same part of each uses the same rows."""
    lists, _, _, spans, present = firing
    for part in range(1 << halvings):
        for card in range(present, present + cards):
            first, chunks = item(spans, 2 * card), (item(spans, 2 * card + 1) + CHUNK - 1) // CHUNK
            start = CHUNK * (chunks * part >> halvings)
            end = CHUNK * (chunks * (part + 1) >> halvings)
            later = item(spans, 2 * min(card + cards, len(spans) - 1))
            stretch = Stretch(lists, first + start, end - start, CHUNK, later + start)
            _add_rows(table, stretch, scale, sums[card - present], part > 0)


def _row_adder(lanes: int) -> Any:
    """Make a function that adds up so many columns of a table, over a stretch of the lists."""

    def add_rows(table: Any, width: int, column: int, job: Any) -> None:
        (lists, start, length, way, later), scale, sums, more = job
        total, done = widen(filled(table, 0, lanes)), 0
        while done < length:
            prefetch(lists, later + done)
            chunk = filled(table, 0, lanes)
            for at in range(CHUNK):
                chunk += load(table, item(lists, start + at) * width + column, lanes)
            total += widen(chunk)
            start, done = start + way, done + CHUNK
        ticks = widen(total) * scale
        store(sums, column, ticks + load(sums, column, lanes) if more else ticks)

    add_rows.__qualname__ += str(lanes)
    return inlined(add_rows)


_add_8, _add_16, _add_32 = map(_row_adder, (8, 16, 32))


@inlined
def _add_rows(table: Any, stretch: Stretch, scale: Any, sums: Any, more: bool) -> None:
    """Add up some rows of a table, times `scale`, on top of `sums` if `more` says so."""
    width, job = table.shape[1], (stretch, scale, sums, more)
    if width == 8:
        _add_8(table, 8, 0, job)
    elif width == 16:
        _add_16(table, 16, 0, job)
    else:
        for column in range(0, width, 32):
            _add_32(table, width, column, job)
