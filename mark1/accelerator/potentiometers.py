"""Runs the plain rule on a packed copy of the potentiometers, whose rows can be added as vectors.

Packing pads every table to whole vectors, and stores it in the narrowest numbers that will do.
While every move is a whole step, positions count notches of many ticks, and so fit in 16 bits.
"""

import math
from collections import namedtuple
from dataclasses import fields, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mark1.accelerator.association import CHUNK, FiringLists
from mark1.accelerator.compiler import compiled, inline_module, inlined
from mark1.accelerator.vectors import aligned, filled, item, load, prefetch, store, widen
from mark1.hardware import potentiometers, randomness, response, rule
from mark1.hardware.potentiometers import FULL_SPEED, Flaws, Potentiometers
from mark1.hardware.response import Answers, Codes
from mark1.hardware.rule import CORRECT, Meters, Rule

FIELDS = [field.name for field in fields(Potentiometers)]

# numba takes tuples, but no dataclasses. `stop` is in notches, as the positions are.
Packed = namedtuple("Packed", [*FIELDS, "notch"])  # type: ignore[misc]

_packed: WeakKeyDictionary[Potentiometers, Any] = WeakKeyDictionary()


def learn(
    switches: Rule,
    pots: Potentiometers,
    codes: Codes,
    activity: FiringLists,
    named: Answers,
    clock: int,
) -> tuple[Potentiometers, Answers, NDArray[np.bool_]]:
    """Do what `rule.learn` does."""
    packed = _pack(pots, whole_steps=switches.procedure == CORRECT and not switches.gamma)
    r_units = len(pots.set_sizes)
    moving = [name for name, table in _tables(pots).items() if table.dtype == np.int64]
    packed = packed._replace(**{name: _copied(getattr(packed, name)) for name in moving})
    meters = Meters(*aligned((3, packed.positions.shape[1]), np.int64)[:, :r_units])
    answers, corrected = np.empty(len(named), np.int32), np.empty(len(named), bool)
    lists = activity.for_compiled_code()
    compiled(rule.show_cards)(
        switches, packed, codes, lists, named, clock, meters, answers, corrected
    )
    unpacked: dict[str, Any] = {name: np.empty_like(getattr(pots, name)) for name in moving}
    for name, table in unpacked.items():
        compiled(_unpack)(getattr(packed, name), packed.notch, table)
    turned = replace(pots, **unpacked)
    _packed[turned] = packed
    return turned, answers, corrected


def respond(
    pots: Potentiometers, codes: Codes, activity: FiringLists, clock: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], Answers]:
    """Do what `response.respond` does."""
    packed, r_units = _pack(pots, whole_steps=True), pots.positions.shape[1]
    # A row's vector spills into the next rows, which are written later, or into the spare end.
    room = np.empty(len(activity) * r_units + packed.positions.shape[1], np.int64)
    sums = room[: len(activity) * r_units].reshape(-1, r_units)
    answers = np.empty(len(activity), np.int32)
    compiled(response.read_meters)(
        packed, codes, activity.for_compiled_code(), clock, sums, answers
    )
    return sums, activity.spans[:, 1], answers


def _pack(pots: Potentiometers, whole_steps: bool) -> Any:
    """Return the packed form. `whole_steps` says that the rule will push by nothing else."""
    packed = _packed.get(pots)
    if packed and (whole_steps or packed.notch == 1):
        return packed
    notch = math.gcd(pots.step, pots.stop)
    stays_in_notches = (
        whole_steps
        and pots.flaws == Flaws()
        and not (pots.motor_speeds % FULL_SPEED).any()
        and np.array_equal(pots.positions // notch * notch, pots.positions)
    )
    if not stays_in_notches:
        notch = 1
    largest = max(CHUNK * pots.stop, *pots.flaws) // notch
    kind = np.int16 if largest < 2**15 else np.int32 if largest < 2**31 else np.int64

    values = {name: getattr(pots, name) for name in FIELDS}
    for name, table in _tables(pots).items():
        rows, columns = table.shape
        # The extra row is for the number that fills up the lists.
        values[name] = aligned((rows + 1, _padded(columns)), kind)
        values[name][:rows, :columns] = table // notch if table.dtype == np.int64 else table
    values |= {"stop": pots.stop // notch, "notch": notch}
    _packed[pots] = packed = Packed(**values)
    return packed


def _tables(pots: Potentiometers) -> dict[str, NDArray[Any]]:
    """Return the tables that have a number for each potentiometer. Those of int64 hold ticks."""
    return {name: value for name, value in vars(pots).items() if np.ndim(value) == 2}


def _padded(columns: int) -> int:
    return 8 if columns <= 8 else 16 if columns <= 16 else -(-columns // 32) * 32


def _copied(table: NDArray[Any]) -> NDArray[Any]:
    copy = aligned((len(table), table.shape[1]), table.dtype)
    copy[:] = table
    return copy


# The rest is compiled.


def _unpack(packed: Any, notch: int, table: Any) -> None:
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            table[row, column] = packed[row, column] * notch


def _row_adder(lanes: int) -> Any:
    """Make a function that adds up so many columns of a table, over a list of its rows."""

    def add_rows(table: Any, width: int, column: int, firing: Any, scale: int, sums: Any) -> None:
        lists, first, count, later = firing
        total = widen(filled(table, 0, lanes))
        for done in range(0, count, CHUNK):
            prefetch(lists, later + done)
            chunk = filled(table, 0, lanes)
            for at in range(CHUNK):
                chunk += load(table, item(lists, first + done + at) * width + column, lanes)
            total += widen(chunk)
        store(sums, column, widen(total) * scale)

    add_rows.__qualname__ += str(lanes)
    return inlined(add_rows)


_add_8, _add_16, _add_32 = map(_row_adder, (8, 16, 32))


@inlined
def _add_rows(table: Any, firing: Any, scale: int, sums: Any) -> None:
    width = table.shape[1]
    if width == 8:
        _add_8(table, 8, 0, firing, scale, sums)
    elif width == 16:
        _add_16(table, 16, 0, firing, scale, sums)
    else:
        for column in range(0, width, 32):
            _add_32(table, width, column, firing, scale, sums)


def _add_up(pots: Any, firing: Any, sums: Any) -> None:
    _add_rows(pots.wipers if pots.flaws.levels else pots.positions, firing, pots.notch, sums)


def _count_firing(pots: Any, firing: Any, counts: Any) -> None:
    if pots.shared:
        for column in range(0, len(counts), 8):
            store(counts, column, filled(counts, firing[2], 8))
    else:
        _add_rows(pots.joined, firing, 1, counts)


def _pulse(pots: Any, a_units: Any, r_unit: int, push: int, clock: int) -> None:
    lists, first, count, _ = a_units
    notches = push // pots.notch
    for at in range(first, first + count):
        _pulse_one(pots, lists[np.uint64(at)], np.uint32(r_unit), notches, clock)


def _leak(pots: Any, _a_units: Any, _r_units: Any, rounding: float) -> None:
    # The packed tables all have one width, so each can be taken as one long row.
    for place in range(pots.positions.size):
        _leak_one(pots, 0, np.uint64(place), rounding)


def _pulse_one(*_: Any) -> None:
    """Names the plain `pulse` in compiled code, where that name means `_pulse`."""


def _leak_one(*_: Any) -> None:
    """Names the plain `leak` in compiled code, where that name means `_leak`."""


inlined(potentiometers.pulse, in_place_of=_pulse_one)
inlined(potentiometers.leak, in_place_of=_leak_one)
inline_module(potentiometers, add_up=_add_up, count_firing=_count_firing, pulse=_pulse, leak=_leak)
for _module in randomness, response, rule:
    inline_module(_module)
