"""This module says where the knobs are drawn while they turn to their new values.

The bay, the magnifier, the meters, the lamps and the answer are all drawn from it, so the needles
are always the sums of the knobs as they are drawn.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.hardware.response import NO_ANSWER, light_lamps
from mark1.machine.machine import Machine
from mark1.operating.playback import PULSE_SECONDS
from mark1.operating.snapshot import Snapshot

EVERY = slice(None)
QUICK_SECONDS = 0.3  # for a change that is no single pulse, such as a knob that is dragged


class Motion:
    """The motion takes every knob evenly from where it was drawn to where the machine has it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._goal = self.drawn = snapshot  # `drawn` has the sums, lamps and answer of the moment
        self.left = 0.0  # the share of the way that the knobs have still to go
        # For each A-unit and R-unit, the way from the goal back to where the knob set out.
        self._way = np.zeros(snapshot.machine.wired.T.shape)
        self._sums_way = np.zeros(len(snapshot.sums))

    def follow(self, goal: Snapshot, seconds: float, pulse: bool, in_bay: Any) -> None:
        """Let time pass. A `pulse` turns every knob slowly.

        Any other change is quicker, and to save time only the A-units `in_bay` are eased into it.
        """
        if goal is not self._goal:
            self._aim(goal, EVERY if pulse else in_bay)
        self.left = max(0, self.left - seconds / (PULSE_SECONDS if pulse else QUICK_SECONDS))
        self.drawn = goal
        if self.left and goal.added is None and goal.cells.any():
            sums, machine = goal.sums + self.left * self._sums_way, goal.machine
            agreement = machine.codes @ sums
            best = np.flatnonzero(agreement == agreement.max())
            answer = int(best[0]) if len(best) == 1 else NO_ANSWER
            lamps = light_lamps(sums[None], machine.settings)[0]
            self.drawn = replace(goal, sums=sums, lamps=lamps, answer=answer)

    def behind(self, r_units: Any, a_units: Any) -> NDArray[np.float64]:
        """Return how far these knobs are drawn from their real values."""
        return np.asarray(self.left * self._way[a_units, r_units])

    def _aim(self, goal: Snapshot, units: Any) -> None:
        old, self._goal, shape = self._goal, goal, goal.machine.wired.T.shape
        if self._way.shape != shape:
            self._way, self.left = np.zeros(shape), 0
        elif old.machine.potentiometers is not goal.machine.potentiometers:
            change = old.knobs(EVERY, units) - goal.knobs(EVERY, units)
            if change.any():
                way = change + self.behind(EVERY, units)
                self._way, self.left = np.zeros(shape), 1
                self._way[units] = way
        self._sums_way = self._way[goal.firing].sum(axis=0)


def to_turn(machine: Machine, values: ArrayLike) -> NDArray[np.float64]:
    """Return how far round a knob stands, from -1 to 1.

    The scale is spread out near zero and crowded towards the stops, so that one step shows.
    """
    knee, full = _scale(machine)
    return np.asarray(np.arcsinh(np.asarray(values) / knee) / full)


def from_turn(machine: Machine, turn: float) -> float:
    knee, full = _scale(machine)
    return float(knee * np.sinh(min(max(turn, -1), 1) * full))


def _scale(machine: Machine) -> tuple[float, float]:
    """Return the value up to which the scale is about even, and the scale's length."""
    knee = min(0.7, machine.settings.travel / 8)
    return knee, np.arcsinh(machine.settings.travel / knee)
