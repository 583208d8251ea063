"""The compiled heart of the machine: summing the potentiometers, and turning them.

    activity --> weigh --> R-unit sums --> which way? --> turn
                   ^                           ^            |
                   |                        trainer         |
                   +------------- positions <---------------+

`reinforce` is the only training loop. Motor inertia and the time a pulse takes are not modelled.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from mark1.hardware.association import BANK, Bits
from mark1.hardware.compiled import kernel

Sums = NDArray[np.int64]  # (R, cards), in notches

SPEED_BITS = 7
FULL_SPEED = 1 << SPEED_BITS


class Bay(NamedTuple):
    """The potentiometers, as arrays with a row for each R-unit."""

    positions: NDArray[np.signedinteger]
    speeds: NDArray[np.uint8]  # out of FULL_SPEED; 0 where stuck or unwired
    wired: Bits
    source_sets: NDArray[np.int64]


class Rule(NamedTuple):
    """The trainer's switches. Step and travel are in notches, notch and margin in ticks."""

    correct: bool
    spontaneous: bool
    winner: bool
    one_hot: bool
    gamma: bool
    step: int
    travel: int
    notch: int
    margin: int
    decay: float


@kernel
def reinforce(
    bay: Bay,
    rule: Rule,
    codes: NDArray[np.int8],
    activity: Bits,
    cards: NDArray[np.int64],
    targets: NDArray[np.int32],
    clock: int,
    first: int,
    last: int,
    sums: Sums,
) -> NDArray[np.bool_]:
    """Show `cards` in turn to the R-units from `first` up to `last`, and pulse their motors.

    `targets` holds the class that the trainer names each time (with no teacher, a coin for
    ties). Fills `sums` as they stood before each pulse, and returns which cards caused one.
    """
    positions, speeds, wired, source_sets = bay
    pulsed = np.zeros(len(cards), np.bool_)
    for turn in range(len(cards)):
        card, target, rival, firing = cards[turn], targets[turn], -1, 0
        for r in range(first, last):
            sums[r, turn] = _weigh(positions, source_sets, r, activity, card)

        if rule.one_hot and (rule.winner or rule.spontaneous):
            rival = _strongest_but(target, sums, turn)
            if rule.spontaneous and sums[rival, turn] > sums[target, turn]:
                target = rival

        for r in range(first, last):
            if rule.decay:
                _leak(positions, speeds, source_sets, r, rule.decay, clock + turn)
            sign, step = codes[target, r], rule.step
            if rule.correct:
                if not rule.winner:
                    lead, judged = sign * sums[r, turn], r
                elif r == target or r == rival:  # noqa: SIM109
                    lead, judged = sums[target, turn] - sums[rival, turn], target
                else:
                    continue
                if rule.margin:
                    firing = _count_firing(wired, judged, activity, card)
                if lead * rule.notch > rule.margin * firing:
                    continue
            elif rule.one_hot and sign < 0:
                step //= len(positions) - 1  # or every R-unit would be driven off for good
            elif rule.spontaneous and not rule.one_hot and sums[r, turn]:
                sign = 1 if sums[r, turn] > 0 else -1

            idle = 0
            if rule.gamma:
                size = source_sets[r, 1] - source_sets[r, 0]
                idle = (step * _count_firing(wired, r, activity, card) + size // 2) // size
            up, down = sign * (step - idle), -sign * idle
            _turn(positions, speeds, source_sets, r, activity, card, up, down, rule.travel)
            pulsed[turn] = True
    return pulsed


@kernel
def weigh(bay: Bay, activity: Bits) -> Sums:
    """Every R-unit's sum for every card."""
    positions, _, _, source_sets = bay
    sums = np.empty((len(positions), len(activity)), np.int64)
    for first in range(0, len(activity), 16):  # a few cards to each row, while it is in cache
        for r in range(len(positions)):
            for card in range(first, min(first + 16, len(activity))):
                sums[r, card] = _weigh(positions, source_sets, r, activity, card)
    return sums


@kernel
def _weigh(positions: Any, source_sets: Any, r: int, activity: Bits, card: int) -> int:
    total = 0
    for bank in range(source_sets[r, 0] // BANK, (source_sets[r, 1] - 1) // BANK + 1):
        total += _bank_sum(positions, r, activity, card, bank)
    return total


@kernel
def _strongest_but(target: int, sums: Sums, turn: int) -> int:
    rival = 1 if target == 0 else 0
    for r in range(len(sums)):
        if r != target and sums[r, turn] > sums[rival, turn]:
            rival = r
    return rival


@kernel
def _count_firing(wired: Bits, r: int, activity: Bits, card: int) -> int:
    count = 0
    for word in range(activity.shape[1]):
        count += _count_bits(activity[card, word] & wired[r, word])
    return count


@kernel
def _turn(
    positions: Any,
    speeds: Any,
    source_sets: Any,
    r: int,
    activity: Bits,
    card: int,
    firing: int,
    idle: int,
    travel: int,
) -> None:
    """Pulse one R-unit's motors: by `firing` where the A-unit fires, and elsewhere by `idle`."""
    narrow = positions.dtype.type  # casting back after each sum keeps the vector lanes narrow
    for word in range(source_sets[r, 0] // 64, (source_sets[r, 1] - 1) // 64 + 1):
        bits = activity[card, word]
        for bit in range(64):
            unit = np.uint64(word * 64 + bit)
            pulse = narrow(firing) if bits >> np.uint64(bit) & np.uint64(1) else narrow(idle)
            position = narrow(positions[r, unit] + (pulse * speeds[r, unit] >> SPEED_BITS))
            positions[r, unit] = min(max(position, narrow(-travel)), narrow(travel))


@kernel
def _leak(positions: Any, speeds: Any, source_sets: Any, r: int, decay: float, clock: int) -> None:
    # Rounding up on a varying share of cards keeps even a very slow leak true on average.
    dither = clock * 40503 % 65536 / 65536
    for unit in range(np.uint64(source_sets[r, 0]), np.uint64(source_sets[r, 1])):
        position = positions[r, unit]
        loss = int(abs(position) * decay + dither) if speeds[r, unit] else 0
        positions[r, unit] = position - loss if position > 0 else position + loss


# Two processor instructions that numba has no word for. LLVM translates them for any processor.


@intrinsic  # type: ignore[untyped-decorator]
def _count_bits(_context: Any, word: Any) -> Any:
    return types.int64(word), lambda _c, builder, _s, arguments: builder.ctpop(arguments[0])


@intrinsic  # type: ignore[untyped-decorator]
def _bank_sum(_context: Any, positions: Any, r: Any, activity: Any, card: Any, bank: Any) -> Any:
    """Total a bank's positions where the card's bits are set, by masked vector additions."""
    bits = positions.dtype.bitwidth
    lanes, index = 512 // bits, ir.IntType(64)
    vector, wide = ir.VectorType(ir.IntType(bits), lanes), ir.IntType(min(2 * bits, 64))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def parts(table: int, width: int, kind: Any) -> list[Any]:
            """The bank's `width` items in one of the two tables, loaded as values of `kind`."""
            array_type = signature.args[table]
            array = context.make_array(array_type)(context, builder, arguments[table])
            place = [arguments[table + 1], builder.mul(arguments[4], index(width))]
            start = cgutils.get_item_pointer(context, builder, array_type, array, place)
            start = builder.bitcast(start, kind.as_pointer())
            return [
                builder.load(builder.gep(start, [index(part)]), align=1)
                for part in range(BANK // lanes)
            ]

        total = zero = vector(None)
        masks = parts(2, BANK // 64, ir.IntType(lanes))
        for mask, values in zip(masks, parts(0, BANK, vector), strict=True):
            firing = builder.bitcast(mask, ir.VectorType(ir.IntType(1), lanes))
            total = builder.add(total, builder.select(firing, values, zero))
        total = builder.sext(total, ir.VectorType(wide, lanes))
        add_lanes = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(wide, [total.type]),
            f"llvm.vector.reduce.add.v{lanes}i{wide.width}",
        )
        return builder.sext(builder.call(add_lanes, [total]), index)

    return types.int64(positions, types.int64, activity, types.int64, types.int64), generate
