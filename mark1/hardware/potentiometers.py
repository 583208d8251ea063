"""The weights: potentiometers between two end stops, each turned by a motor of its own.

    motor --> gears --> shaft, between the stops --> wiper --> the R-unit's sum

Positions are whole numbers of ticks, so results are the same on every processor. The motors'
inertia and the time that a pulse takes are not modelled.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.randomness import FACES, RandomStream, roll_one
from mark1.hardware.settings import Settings

TICKS = 64_000  # in one unit of step and travel
FULL_SPEED = 128  # of a sound motor

Table = NDArray[np.int64]  # a row for each A-unit, and a column for each R-unit
Row = NDArray[np.int64]  # a number for each R-unit
Units = NDArray[np.intp]  # the numbers of some A-units, in rising order


class Flaws(NamedTuple):
    """Each field copies the setting of the same name, and is off at 0."""

    asymmetry: int = 0
    motor_noise: int = 0
    backlash: int = 0
    meter_noise: int = 0
    levels: int = 0
    decay: float = 0.0

    @classmethod
    def of(cls, settings: Settings) -> "Flaws":
        """Convert lengths and shares to ticks, so that `pulse` needs only whole numbers."""
        return cls(
            asymmetry=to_ticks(settings.asymmetry),
            motor_noise=to_ticks(settings.motor_noise),
            backlash=to_ticks(settings.backlash),
            meter_noise=to_ticks(settings.meter_noise),
            levels=settings.levels,
            decay=settings.decay,
        )


@dataclass(frozen=True, eq=False)
class Potentiometers:
    """All of a machine's potentiometers. Machines share them, so turn only a `copy`."""

    positions: Table  # of the shafts, in ticks; 0 where unwired
    slack: Table  # how far each motor is from the middle of its slack; empty with no backlash
    wipers: Table  # the level that each wiper gives; empty with no levels
    wired: NDArray[np.bool_]  # whether a potentiometer joins this A-unit to this R-unit
    motor_speeds: NDArray[np.uint8]  # out of FULL_SPEED; 0 where stuck or unwired
    set_sizes: Row  # how many A-units feed each R-unit
    shared: bool  # whether every A-unit feeds every R-unit
    uneven: bool  # whether any speed is below FULL_SPEED
    step: int
    stop: int
    flaws: Flaws
    key: int  # for the flaws that come by chance

    @classmethod
    def build(
        cls, positions: Table, slack: Table, settings: Settings, feeds: NDArray[np.int32] | None
    ) -> "Potentiometers":
        """Make potentiometers at these positions, or as near to them as the stops allow.

        `feeds` is the R-unit of each A-unit, or None where every A-unit feeds them all.
        An empty `slack` leaves every motor in the middle of its own.
        """
        a_units, r_units = positions.shape
        wired = np.ones((a_units, r_units), bool)
        if feeds is not None:
            wired = feeds[:, None] == np.arange(r_units)
        speeds = _motor_speeds(settings, a_units, r_units if feeds is None else 1) * wired
        wired.flags.writeable = False
        stop, flaws = to_ticks(settings.travel), Flaws.of(settings)
        positions = np.ascontiguousarray(within(positions, stop) * wired)
        empty = np.empty((0, r_units), np.int64)
        if flaws.backlash:
            slack = (within(slack, flaws.backlash // 2) if len(slack) else np.int64(0)) * wired
        return cls(
            positions=positions,
            slack=np.ascontiguousarray(slack) if flaws.backlash else empty,
            wipers=nearest_level(positions, stop, flaws.levels) * wired if flaws.levels else empty,
            wired=wired,
            motor_speeds=speeds,
            set_sizes=wired.sum(axis=0),
            shared=bool(wired.all()),
            uneven=bool(speeds.min() < FULL_SPEED),
            step=to_ticks(settings.step),
            stop=stop,
            flaws=flaws,
            key=RandomStream.FLAWS.key(settings.seed),
        )

    def copy(self) -> "Potentiometers":
        return replace(
            self,
            positions=self.positions.copy(),
            slack=self.slack.copy(),
            wipers=self.wipers.copy(),
        )

    def weights(self, a_units: Any = slice(None)) -> NDArray[np.float64]:
        """Return a row of these A-units' weights for each R-unit, in the unit of step."""
        return np.ascontiguousarray(weights_in_ticks(self)[a_units].T / TICKS)

    @property
    def at_stops(self) -> int:
        return int(np.count_nonzero(abs(self.positions) == self.stop))

    def __len__(self) -> int:
        return int(self.set_sizes.sum())


def pulse(pots: Potentiometers, a_units: Units, r_unit: int, push: int, clock: int) -> None:
    """Run the motors between these A-units and one R-unit, to turn each knob by `push` ticks.

    `clock` counts the cards shown so far, and chooses this pulse's share of chance. Every line
    treats each knob by itself, so `a_units` may also be one number.
    """
    knobs, flaws = (a_units, r_unit), pots.flaws
    move: Any = push
    if flaws.asymmetry * push < 0:  # above 0 it weakens pushes down, and below 0 pushes up
        move = falling_short(move, abs(flaws.asymmetry))
    if pots.uneven:
        move = move * np.int64(pots.motor_speeds[knobs]) // FULL_SPEED
    if flaws.motor_noise:
        roll = roll_one(pots.key, clock, a_units * len(pots.set_sizes) + r_unit)
        move = falling_short(move, flaws.motor_noise * roll // FACES)
    if flaws.backlash:
        taken_up = within(pots.slack[knobs] + move, flaws.backlash // 2) - pots.slack[knobs]
        pots.slack[knobs] += taken_up
        move = move - taken_up
    pots.positions[knobs] = within(pots.positions[knobs] + move, pots.stop)
    if flaws.levels:
        move_wipers(pots, knobs)


def pulse_each(pots: Potentiometers, a_units: Units, pushes: Row, clock: int) -> None:
    """Pulse these A-units' motors for each R-unit that has a push."""
    for r_unit in range(len(pushes)):
        if pushes[r_unit]:
            pulse(pots, a_units, r_unit, pushes[r_unit], clock)


def leak(pots: Potentiometers, a_units: Any, r_units: Any, rounding: float) -> None:
    """Let these knobs slip towards the middle, by the share `decay` of their positions.

    `rounding`, from 0 to 1, is added to each loss before it is rounded down to whole ticks.
    """
    knobs = a_units, r_units
    position, can_move = pots.positions[knobs], pots.motor_speeds[knobs] > 0
    loss = np.floor(np.abs(position) * pots.flaws.decay + rounding)
    pots.positions[knobs] = position - np.copysign(loss, position) * can_move
    if pots.flaws.levels:
        move_wipers(pots, knobs)


def move_wipers(pots: Potentiometers, knobs: Any) -> None:
    """Put these knobs' wipers on the levels that are nearest to their shafts."""
    level = nearest_level(pots.positions[knobs], pots.stop, pots.flaws.levels)
    pots.wipers[knobs] = level if pots.shared else level * pots.wired[knobs]


def weights_in_ticks(pots: Potentiometers) -> Table:
    return pots.wipers if pots.flaws.levels else pots.positions


def add_up(pots: Potentiometers, firing: Units, sums: Row) -> None:
    """Fill in each R-unit's sum: the total of the weights of its firing A-units, in ticks."""
    sums[:] = weights_in_ticks(pots)[firing].sum(axis=0)


def count_firing(pots: Potentiometers, firing: Units, r_unit: int) -> int:
    """Return how many of the firing A-units feed one R-unit."""
    return len(firing) if pots.shared else int(np.count_nonzero(pots.wired[firing, r_unit]))


def falling_short(move: Any, share: Any) -> Any:
    """Return a move that is shorter by a share, of which TICKS is the whole."""
    return move - move * share // TICKS


def nearest_level(position: Any, stop: int, levels: int) -> Any:
    """Return the nearest of so many evenly spaced values from stop to stop."""
    spacing = 2 * stop / (levels - 1)
    return np.int64(np.rint(np.rint((position + stop) / spacing) * spacing)) - stop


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
