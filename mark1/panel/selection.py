"""The selection is what the user is pointing at, and which potentiometers the bay has in view."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.plugboard import Plugboard
from mark1.operating.controller import Controller
from mark1.operating.run import Act

BANK = 512  # the potentiometers that the bay has room for

_feeds = lru_cache(2)(Plugboard.feeds_for)  # every frame asks many times


class Selection:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.cell: int | None = None
        self.slot = 0  # the place in the bay whose unit the plugboard shows
        self.pinned: int | None = None  # the slot to go back to when the pointer leaves the bay
        self.on_knob = False
        self.watched = 0  # the R-unit in view, where each has a bay of its own
        self.opened: str | None = None  # the name of a large view, in the place of the bay
        self.asking_why = False
        self._bank = 0
        self._step: object = None

    @property
    def r_unit(self) -> int:
        return min(self.watched, self.controller.machine.r_units - 1)

    @property
    def shared(self) -> bool:
        """Whether every A-unit feeds every R-unit, so that each R-unit has a bay of its own."""
        return self.controller.machine.settings.source_sets == "shared"

    @property
    def banks(self) -> int:
        return math.ceil(self.controller.machine.settings.a_units / BANK)

    @property
    def bank(self) -> int:
        return self._bank % self.banks

    @property
    def units(self) -> NDArray[np.intp]:
        """The A-units in the bay."""
        first = self.bank * BANK
        return np.arange(first, min(first + BANK, self.controller.machine.settings.a_units))

    @property
    def owners(self) -> NDArray[np.int32]:
        """The R-unit that each potentiometer in the bay feeds."""
        if self.shared:
            return np.full(len(self.units), self.r_unit)
        machine = self.controller.machine
        return _feeds(machine.plugboard, machine.r_units)[self.units]

    @property
    def runs(self) -> NDArray[np.int32]:
        """The R-unit whose cable brackets each knob. A repatched knob may feed another."""
        machine, owners = self.controller.machine, self.owners
        if (owners[:-1] <= owners[1:]).all():
            return owners
        return replace(machine.plugboard, feeds=None).feeds_for(machine.r_units)[self.units]

    @property
    def run_edges(self) -> list[int]:
        """The slot at which each cable's run of knobs begins, and that at which the last ends."""
        return [0, *(np.flatnonzero(np.diff(self.runs)) + 1).tolist(), len(self.units)]

    @property
    def potentiometer(self) -> tuple[int, int]:
        """The R-unit and A-unit of the knob last pointed at."""
        slot = min(self.slot, len(self.units) - 1)
        return int(self.owners[slot]), int(self.units[slot])

    def fed(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Return the A-units that the photocell pointed at excites, and those that it inhibits."""
        wires = self.controller.machine.plugboard.counts_at(self.cell or 0)
        return wires > 0, wires < 0

    def open_or_close(self, name: str) -> None:
        if self.controller.stage:
            self.controller.skip_to_end()
        self.opened = None if self.opened == name else name
        if self.magnified:
            self.controller.back_to_correction()

    @property
    def magnified(self) -> bool:
        return self.opened == "magnify"

    def switch_why(self) -> None:
        self.asking_why = not self.asking_why

    def choose(self, r_unit: int, a_unit: int) -> None:
        self.watched = r_unit
        self._bank, self.slot = divmod(a_unit, BANK)

    def next_unit(self, way: int) -> None:
        self.choose(
            self.watched, (self.potentiometer[1] + way) % len(self.controller.machine.plugboard)
        )
        self.pinned = self.slot

    def follow_step(self) -> None:
        """Where each class has a bay of its own, show that of the card which is being learned."""
        step = self.controller.moment.step if self.controller.moment else None
        taught = step is not self._step and step and step.act in (Act.DECK, Act.CORRECTION)
        if step and taught and self.controller.machine.settings.code == "one-hot":
            self.watched = step.target
        self._step = step

    def page(self, way: int) -> None:
        self._bank = (self.bank + way) % self.banks

    def watch_next(self, way: int) -> None:
        self.watch(self.r_unit + way)

    def watch(self, r_unit: int) -> None:
        machine = self.controller.machine
        self.watched = r_unit % machine.r_units
        if not self.shared:
            self.choose(self.watched, int(np.argmax(machine.feeds == self.watched)))
            self.pinned = self.slot
