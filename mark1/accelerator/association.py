"""Fires the A-units for 512 cards at once, and lists those that fire for each card.

A vector holds one bit for each card, so a few logical operations count a wire on them all. Few
units fire, so a list of them is less work to add up than a table of all.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mark1.accelerator.compiler import NotCompiled, compiled, inline_module, inlined
from mark1.accelerator.vectors import (
    aligned,
    count_bits,
    filled,
    item,
    load,
    lowest_bit,
    nonzero_lanes,
    store,
)
from mark1.hardware import association
from mark1.hardware.association import Activity, AssociationUnits
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import CELLS
from mark1.threads import in_parallel, shares

BATCH = 512  # cards, which make a vector of 8 words
CHUNK = 16  # each list is filled up to a multiple of this with the number A, which no unit has

# The rows of the scratch table, after one for each photocell and one for each one's opposite
DARK = 2 * CELLS  # never lit
FIRED = DARK + 1  # 64 A-units
HIGH = FIRED + 64  # the higher digits of a count
SCRATCH_ROWS = HIGH + 32

# For each byte, the places of its set bits
PLACES = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint16)


class Wires(NamedTuple):
    """The plugboard, where an inhibitory wire counts as one that is live when its cell is dark."""

    starts: NDArray[np.int64]  # where each unit's sources begin
    sources: NDArray[np.uint16]  # a photocell's number, plus 400 for its opposite
    needed: NDArray[np.int64]  # how many must be live for each unit to fire


class Listed(NamedTuple):
    """Some A-units, as compiled code passes them round: a stretch of an array of their numbers."""

    lists: NDArray[Any]
    first: int
    length: int
    backwards: bool  # whether to add up their rows from the end
    wanted_soon: int  # where a later card's stretch starts


@dataclass(frozen=True)
class FiringLists:
    """Stands in for the plain table of activity: it can be indexed by cards, or made an array."""

    units: NDArray[Any]  # the lists, end to end
    spans: NDArray[np.int64]  # for each card: where its list starts, and its length
    a_units: int

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, cards: slice | NDArray[np.integer]) -> "FiringLists":
        # For an array, `take` is several times as quick as indexing.
        spans = self.spans[cards] if isinstance(cards, slice) else self.spans.take(cards, axis=0)
        return replace(self, spans=spans)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.bool_]:
        table = np.zeros((len(self), self.a_units), bool)
        for row, (first, length) in zip(table, self.spans.tolist(), strict=True):
            row.put(self.units[first : first + length], True)
        return table

    @property
    def nbytes(self) -> int:
        return self.units.nbytes


def for_compiled_code(activity: FiringLists | Activity) -> tuple[NDArray[Any], ...]:
    """Return the lists and their spans, with room in which to list a card's idle units."""
    if not isinstance(activity, FiringLists):  # it was fired before `fire` was compiled
        raise NotCompiled
    return activity.units, activity.spans, np.empty(activity.a_units, activity.units.dtype)


_wires: WeakKeyDictionary[AssociationUnits, Wires] = WeakKeyDictionary()


def fire(units: AssociationUnits, retinas: Retinas) -> FiringLists:
    """Return which A-units fire for each retina."""
    if units not in _wires:
        _wires[units] = _wires_of(units)
    wires, a_units = _wires[units], len(units.dead)
    counts, parts = np.zeros(len(retinas), np.int64), shares(len(retinas), a_units)

    def fire_part(part: slice) -> NDArray[np.int64]:
        cells = retinas[part].view(np.uint8)
        cells.flags.writeable = False  # so that one compiled version serves all retinas
        # The spare columns keep the rows from all landing on one set of cache lines.
        bits = np.empty((-(-a_units // 64), len(cells) + 8), np.int64)
        compiled(_fire)(cells, wires, bits, counts[part], aligned((SCRATCH_ROWS, 8), np.int64))
        return bits

    jobs = list(zip(parts, in_parallel(fire_part, parts), strict=True))
    lengths = (counts + CHUNK - 1) & -CHUNK
    # Listing writes a little past the end, which must not be where another thread's lists begin.
    lengths[parts[0].stop - 1 :: parts[0].stop] += CHUNK
    spans = np.stack([lengths.cumsum() - lengths, counts], axis=1)
    lists = np.empty(lengths.sum() + CHUNK, np.uint16 if a_units < 2**16 else np.uint32)
    in_parallel(lambda job: compiled(_list_firing)(job[1], spans[job[0]], lists, a_units), jobs)
    return FiringLists(lists, spans, a_units)


def _wires_of(units: AssociationUnits) -> Wires:
    board = units.plugboard
    inhibitory, never = board.signs < 0, np.diff(board.starts) + 1
    needed = (board.thresholds + board.total_per_unit(inhibitory)).clip(0, never)
    sources = board.cells + np.uint16(CELLS) * inhibitory
    return Wires(board.starts, sources, np.where(units.dead, never, needed))


# The rest is compiled.


def _fire(cells: Any, wires: Wires, bits: Any, counts: Any, scratch: Any) -> None:
    """Fill in a column of `bits` for each card, with a bit for each A-unit, and count them."""
    for first in range(0, len(cells), BATCH):
        cards = min(BATCH, len(cells) - first)
        for card in range(cards):
            for word in range(7):
                start = min(64 * word, CELLS - 64)
                lit = nonzero_lanes(load(cells, (first + card) * CELLS + start, 64))
                store(scratch, word * BATCH + card, filled(scratch, lit >> (64 * word - start), 1))
        for word in range(7):
            _transpose(scratch, 64 * word)
        for cell in range(CELLS):
            store(scratch, 8 * (CELLS + cell), load(scratch, 8 * cell, 8) ^ -1)

        for word in range(len(bits)):
            for bit in range(64):
                fired = filled(scratch, 0, 8)
                if 64 * word + bit < len(wires.needed):
                    fired = _enough_are_live(wires, 64 * word + bit, scratch)
                store(scratch, 8 * (FIRED + bit), fired)
            _transpose(scratch, FIRED)
            for card in range(first, first + cards):
                some = item(scratch, 8 * FIRED + card - first)
                store(bits, word * bits.shape[1] + card, filled(bits, some, 1))
                store(counts, card, load(counts, card, 1) + count_bits(some))


@inlined
def _enough_are_live(wires: Wires, unit: int, scratch: Any) -> Any:
    """Return a vector of the cards for which one A-unit fires.

    Each card has a binary counter of live wires, which starts so that it overflows at the number
    needed. One vector holds the same digit of all 512 counters.
    """
    starts, sources, needed = wires
    need, wire, last = item(needed, unit), item(starts, unit), item(starts, unit + 1)
    ones, twos = filled(scratch, -(-need & 1), 8), filled(scratch, -(-need >> 1 & 1), 8)
    fours, fired = filled(scratch, -(-need >> 2 & 1), 8), filled(scratch, -(need == 0), 8)
    higher = 0
    while 8 << higher < need:
        store(scratch, 8 * (HIGH + higher), filled(scratch, -(-need >> (3 + higher) & 1), 8))
        higher += 1
    while wire < last:
        one = load(scratch, 8 * item(sources, wire), 8)
        other = load(scratch, 8 * (item(sources, wire + 1) if wire + 1 < last else DARK), 8)
        carry, ones = (one & other) | ((one ^ other) & ones), one ^ other ^ ones
        carry, twos = carry & twos, carry ^ twos
        carry, fours = carry & fours, carry ^ fours
        for row in range(HIGH, HIGH + higher):
            digit = load(scratch, 8 * row, 8)
            store(scratch, 8 * row, carry ^ digit)
            carry &= digit
        fired |= carry
        wire += 2
    return fired


@inlined
def _transpose(scratch: Any, top: int) -> None:
    """Swap rows with bits in each lane of 64 rows: first halves, then quarters, and so on."""
    pairs = 4 * scratch.shape[1]  # 32, but a compiler that knew so would spend a second unrolling
    half, mask = pairs, 0xFFFFFFFF
    while half:
        for pair in range(pairs):
            at = 8 * (top + pair + (pair & -half))
            upper, lower = load(scratch, at, 8), load(scratch, at + 8 * half, 8)
            differing = ((upper >> half) ^ lower) & mask
            store(scratch, at, upper ^ (differing << half))
            store(scratch, at + 8 * half, lower ^ differing)
        half >>= 1
        mask ^= mask << half


def _list_firing(bits: Any, spans: Any, lists: Any, filler: int) -> None:
    """Write the numbers of each card's firing units where its span says.

    It goes byte by byte where many fire, and bit by bit where few do. Both ways write more than
    they keep, which is quicker than asking how much to write.
    """
    for card in range(len(spans)):
        at, many = item(spans, 2 * card), item(spans, 2 * card + 1) > 4 * len(bits)
        for word in range(len(bits)):
            some = item(bits, word * bits.shape[1] + card)
            if many:
                base = filled(lists, 64 * word, 8)
                for byte in range(8):
                    eight = (some >> 8 * byte) & 255
                    store(lists, at, base + 8 * byte + load(PLACES, 8 * eight, 8))
                    at += count_bits(eight)
                continue
            end = at + count_bits(some)
            while True:
                for place in range(4):
                    store(lists, at + place, filled(lists, 64 * word + lowest_bit(some), 1))
                    some &= some - 1
                at += 4
                if not some:
                    break
            at = end
        store(lists, at, filled(lists, filler, CHUNK))


def _firing_units(activity: Any, card: int) -> Listed:
    lists, spans, _ = activity
    later = item(spans, 2 * min(card + 2, len(spans) - 1))
    return Listed(lists, item(spans, 2 * card), item(spans, 2 * card + 1), card % 2 == 1, later)


def _idle_units(activity: Any, card: int) -> Listed:
    """List all the units, strike out those that fire, and close the gaps."""
    lists, spans, idle = activity
    for unit in range(len(idle)):
        idle[unit] = unit
    for at in range(spans[card, 0], spans[card, 0] + spans[card, 1]):
        idle[item(lists, at)] = len(idle)
    count = 0
    for at in range(len(idle)):
        unit = item(idle, at)
        store(idle, count, filled(idle, unit, 1))
        count += unit < len(idle)
    return Listed(idle, 0, count, False, 0)


inline_module(association, firing_units=_firing_units, idle_units=_idle_units)
