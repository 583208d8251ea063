"""Runs the plain rule on a packed copy of the potentiometers, whose rows can be added as vectors.

Packing pads every table to whole vectors, and stores it in the narrowest numbers that will do.
While every move is a whole step, positions count notches of many ticks, and so fit in 16 bits.
Nothing here knows one flaw or table from another, so a new one needs no change in this file.
"""

import math
from collections import namedtuple
from dataclasses import fields, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numba import types
from numba.extending import overload_attribute
from numpy.typing import NDArray

from mark1.accelerator import sums
from mark1.accelerator.association import CHUNK, FiringLists, Listed, for_compiled_code
from mark1.accelerator.compiler import compiled, inline_module, inlined
from mark1.accelerator.vectors import aligned
from mark1.hardware import potentiometers, randomness, response, rule
from mark1.hardware.potentiometers import FULL_SPEED, Flaws, Potentiometers
from mark1.hardware.response import Answers, Codes
from mark1.hardware.rule import CORRECT, Rule

FIELDS = [field.name for field in fields(Potentiometers)]

# numba takes tuples, but no dataclasses. `stop` is in notches, as the positions are. `counts` is
# room for the number of the present card's firing A-units that feed each R-unit.
Packed = namedtuple("Packed", [*FIELDS, "notch", "counts"])  # type: ignore[misc]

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
    lists = for_compiled_code(activity)
    packed = _pack(pots, whole_steps=switches.procedure == CORRECT and not switches.gamma)
    moving = [name for name, table in vars(pots).items() if _holds_ticks(table) and table.size]
    packed = packed._replace(**{name: _copied(getattr(packed, name)) for name in moving})
    meters, pushes = aligned((2, packed.positions.shape[1]), np.int64)[:, : len(pots.set_sizes)]
    answers, corrected = named.copy(), np.zeros(len(named), bool)
    compiled(rule.show_cards)(
        switches, packed, codes, lists, clock, meters, pushes, answers, corrected
    )

    unpacked: dict[str, Any] = {name: np.empty_like(pots.positions) for name in moving}
    for name, table in unpacked.items():
        compiled(_unpack)(getattr(packed, name), packed.notch, table)
    turned = replace(pots, **unpacked)
    _packed[turned] = packed
    return turned, answers, corrected


def respond(
    pots: Potentiometers, codes: Codes, activity: FiringLists, clock: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], Answers]:
    """Do what `response.respond` does."""
    lists = for_compiled_code(activity)
    packed, cards, r_units = _pack(pots, whole_steps=True), len(activity), len(pots.set_sizes)
    # A card's vector spills into the next rows, which are written later, or into the spare end.
    room = np.empty(cards * r_units + packed.positions.shape[1], np.int64)
    meters, answers = room[: cards * r_units].reshape(cards, r_units), np.empty(cards, np.int32)
    compiled(response.read_meters)(packed, codes, lists, clock, meters, answers)
    return meters, activity.spans[:, 1], answers


def _pack(pots: Potentiometers, whole_steps: bool) -> Any:
    """Return the packed form. `whole_steps` says that the rule will push by nothing else."""
    packed = _packed.get(pots)
    if not packed or (packed.notch > 1 and not whole_steps):
        _packed[pots] = packed = _in_notches(pots, _largest_notch(pots) if whole_steps else 1)
    return packed._replace(counts=np.empty(packed.positions.shape[1], np.int64))


def _largest_notch(pots: Potentiometers) -> int:
    """Return a number of ticks of which every position is a multiple, and will stay so."""
    notch = math.gcd(pots.step, pots.stop)
    if notch >= 2**31 or pots.flaws != Flaws() or (pots.motor_speeds % FULL_SPEED).any():
        return 1
    return notch if np.array_equal(pots.positions // notch * notch, pots.positions) else 1


def _in_notches(pots: Potentiometers, notch: int) -> Any:
    largest = max(CHUNK * pots.stop, *pots.flaws) // notch
    kind = np.int16 if largest < 2**15 else np.int32 if largest < 2**31 else np.int64
    values: dict[str, Any] = vars(pots) | {
        "stop": pots.stop // notch,
        "notch": np.int32(notch),
        "counts": None,
    }
    for name, table in vars(pots).items():
        if np.ndim(table) == 2:
            rows, columns = table.shape
            # The extra row is for the number that fills up the lists.
            values[name] = aligned((rows + 1, sums.padded(columns)), kind)
            values[name][:rows, :columns] = table // notch if _holds_ticks(table) else table
    if pots.flaws == Flaws():
        values["flaws"] = ()  # see _no_such_flaw
    return Packed(**values)


def _holds_ticks(value: Any) -> bool:
    """Return whether this is a table that the motors can change."""
    return isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype == np.int64


def _copied(table: NDArray[Any]) -> NDArray[Any]:
    copy = aligned((len(table), table.shape[1]), table.dtype)
    copy[:] = table
    return copy


# The rest is compiled.


def _unpack(packed: Any, notch: int, table: Any) -> None:
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            table[row, column] = packed[row, column] * notch


def _pulse_column(pots: Any, a_units: Listed, r_unit: int, push: int, clock: int) -> None:
    """Run the plain `pulse` for one A-unit at a time. Unsigned indices spare numba a test."""
    notches = push // pots.notch
    for at in range(a_units.first, a_units.first + a_units.length):
        _plain_pulse(pots, a_units.lists[np.uint64(at)], np.uint32(r_unit), notches, clock)


def _pulse_each(pots: Any, a_units: Listed, pushes: Any, clock: int) -> None:
    """Do what `pulse_each` does. If most R-units have a push, it is quicker to go row by row."""
    pushed = 0
    for r_unit in range(len(pushes)):
        pushed += pushes[r_unit] != 0
    if pushed <= max(2, len(pushes) // 2):
        return _plain_pulse_each(pots, a_units, pushes, clock)
    for r_unit in range(len(pushes)):
        pushes[r_unit] //= pots.notch
    for at in range(a_units.first, a_units.first + a_units.length):
        a_unit = a_units.lists[np.uint64(at)]
        for r_unit in range(len(pushes)):
            _plain_pulse(pots, a_unit, np.uint64(r_unit), pushes[r_unit], clock)


def _plain_pulse_each(*_: Any) -> None:
    """Stand for the plain `pulse_each` in compiled code."""


def _leak_each(pots: Any, _a_units: Any, _r_units: Any, rounding: float) -> None:
    """Run the plain `leak` for every knob. The tables have one width, so each is one long row.

    The extra row is left out, since its wipers must stay at 0, where there may be no level.
    """
    for place in range(pots.positions.size - pots.positions.shape[1]):
        _plain_leak(pots, 0, np.uint64(place), rounding)


def _plain_pulse(*_: Any) -> None:
    """Stand for the plain `pulse` in compiled code, where that name means `_pulse_column`."""


def _plain_leak(*_: Any) -> None:
    """Stand for the plain `leak` in compiled code, where that name means `_leak_each`."""


def _no_such_flaw(flaws: Any) -> Any:
    """Make each flaw a constant 0 where the flaws are (), so that the compiler drops its code."""
    return None if len(flaws) else lambda flaws: 0


for _flaw in Flaws._fields:
    overload_attribute(types.Tuple, _flaw, strict=False)(_no_such_flaw)
inlined(potentiometers.pulse, in_place_of=_plain_pulse)
inlined(potentiometers.pulse_each, in_place_of=_plain_pulse_each)
inlined(potentiometers.leak, in_place_of=_plain_leak)
inline_module(
    potentiometers,
    add_up=sums.add_up,
    count_firing=sums.count_firing,
    pulse=_pulse_column,
    pulse_each=_pulse_each,
    leak=_leak_each,
)
for _module in randomness, response, rule:
    inline_module(_module)
