"""The weights: potentiometers between two end stops, each turned by a motor of its own.

    motor --> shaft, between the stops --> wiper --> the R-unit's sum

Positions are whole numbers of ticks, so results are the same on every processor. The motors'
inertia and the time that a pulse takes are not modelled.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.randomness import FACES, RandomStream
from mark1.hardware.settings import Settings

TICKS = 64_000  # in one unit of step and travel
FULL_SPEED = 128  # of a sound motor

Table = NDArray[np.int64]  # a row for each A-unit, and a column for each R-unit
Row = NDArray[np.int64]  # a number for each R-unit
Units = NDArray[np.intp]  # the numbers of some A-units, in rising order


class Flaws(NamedTuple):
    """The ways in which the potentiometers fall short of the ideal. Each is off at 0."""

    decay: float = 0.0


@dataclass(frozen=True, eq=False)
class Potentiometers:
    """All of a machine's potentiometers. Machines share them, so turn only a `copy`."""

    positions: Table  # in ticks; 0 where unwired
    joined: NDArray[np.bool_]  # whether a potentiometer joins this A-unit to this R-unit
    motor_speeds: NDArray[np.uint8]  # out of FULL_SPEED; 0 where stuck or unwired
    set_sizes: Row  # how many A-units feed each R-unit
    shared: bool  # whether every A-unit feeds every R-unit
    uneven: bool  # whether any speed is below FULL_SPEED
    step: int
    stop: int
    flaws: Flaws

    @classmethod
    def build(
        cls, positions: Table, settings: Settings, feeds: NDArray[np.int32] | None
    ) -> "Potentiometers":
        """Make potentiometers at these positions, or as near to them as the stops allow.

        `feeds` is the R-unit of each A-unit, or None where every A-unit feeds them all.
        """
        wired = np.ones(positions.shape, bool)
        if feeds is not None:
            wired = feeds[:, None] == np.arange(positions.shape[1])
        speeds = _motor_speeds(settings, len(wired), wired.shape[1] if feeds is None else 1) * wired
        wired.flags.writeable = False
        stop = to_ticks(settings.travel)
        return cls(
            positions=np.ascontiguousarray(within(positions, stop) * wired),
            joined=wired,
            motor_speeds=speeds,
            set_sizes=wired.sum(axis=0),
            shared=feeds is None,
            uneven=bool(speeds.min() < FULL_SPEED),
            step=to_ticks(settings.step),
            stop=stop,
            flaws=Flaws(decay=settings.decay),
        )

    def copy(self) -> "Potentiometers":
        return replace(self, positions=self.positions.copy())

    def weights(self, a_units: Any = slice(None)) -> NDArray[np.float64]:
        """Return a row of these A-units' weights for each R-unit, in the unit of step."""
        return np.divide(self.positions[a_units].T, TICKS, order="C")

    @property
    def wired(self) -> NDArray[np.bool_]:
        return self.joined.T

    @property
    def speeds(self) -> NDArray[np.float64]:
        return self.motor_speeds.T / FULL_SPEED

    @property
    def at_stops(self) -> int:
        return int(np.count_nonzero(abs(self.positions) == self.stop))

    def __len__(self) -> int:
        return int(self.set_sizes.sum())


def pulse(pots: Potentiometers, a_units: Units, r_unit: int, push: int) -> None:
    """Run the motors between these A-units and one R-unit, to turn each knob by `push` ticks.

    Every line treats each knob by itself, so `a_units` may also be one number.
    """
    move: Any = push
    if pots.uneven:
        move = move * np.int64(pots.motor_speeds[a_units, r_unit]) // FULL_SPEED
    pots.positions[a_units, r_unit] = within(pots.positions[a_units, r_unit] + move, pots.stop)


def leak(pots: Potentiometers, a_units: Any, r_units: Any, rounding: float) -> None:
    """Let these knobs slip towards the middle, by the share `decay` of their positions.

    `rounding`, from 0 to 1, is added to each loss before it is rounded down to whole ticks.
    """
    position = pots.positions[a_units, r_units]
    loss = np.floor(np.abs(position) * pots.flaws.decay + rounding)
    can_move = pots.motor_speeds[a_units, r_units] > 0
    pots.positions[a_units, r_units] = position - np.copysign(loss, position) * can_move


def add_up(pots: Potentiometers, firing: Units, sums: Row) -> None:
    """Fill in each R-unit's sum: the total of the weights of its firing A-units, in ticks."""
    sums[:] = pots.positions[firing].sum(axis=0)


def count_firing(pots: Potentiometers, firing: Units, counts: Row) -> None:
    """Fill in how many of each R-unit's A-units fire."""
    counts[:] = len(firing) if pots.shared else pots.joined[firing].sum(axis=0)


def within(value: Any, limit: int) -> Any:
    """Return the nearest value that lies between minus and plus `limit`."""
    return np.minimum(np.maximum(value, -limit), limit)


def to_ticks(value: float) -> int:
    """Convert to ticks, rounding down so that neither a step nor the travel is ever exceeded."""
    return math.floor(round(value * TICKS, 4))


def _motor_speeds(settings: Settings, a_units: int, motors_each: int) -> NDArray[np.uint8]:
    """Draw the speed of each A-unit's motors from the seed."""
    motors = a_units * motors_each
    speeds = np.full(motors, FULL_SPEED, np.uint8)
    if settings.motor_spread:
        lag = RandomStream.MOTOR_SPREAD.roll(settings.seed, 0, 1, motors)[0] / FACES
        speeds -= (lag * settings.motor_spread * FULL_SPEED).astype(np.uint8)
    speeds[RandomStream.STUCK_MOTORS.pick(settings.seed, settings.stuck_motors, motors)] = 0
    return np.ascontiguousarray(speeds.reshape(motors_each, a_units).T)
