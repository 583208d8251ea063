"""A snapshot is one look at the machine: what its lamps, knobs and needles are about to show."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.potentiometers import TICKS, weights_in_ticks
from mark1.hardware.retina import as_retinas, expose
from mark1.hardware.settings import CELLS
from mark1.machine.classes import label_text
from mark1.machine.machine import Machine


@dataclass(frozen=True, eq=False)
class Snapshot:
    machine: Machine
    retina: NDArray[np.bool_]
    cells: NDArray[np.bool_]  # (400,), after noise and dead photocells
    firing: NDArray[np.bool_]
    sums: NDArray[np.float64]
    lamps: NDArray[np.bool_]
    answer: int
    before: Machine | None = None  # the machine before the act that is in view
    added: int | None = None  # how many knobs each meter has added, while that is shown slowly

    @classmethod
    def of(
        cls, machine: Machine, retina: NDArray[np.bool_], before: Machine | None = None
    ) -> "Snapshot":
        retinas = as_retinas(retina)
        (sums,), (lamps,), (answer,) = machine.read(retinas)
        cells = expose(retinas, machine.settings, 0, False)[0]
        firing = machine.activations(retinas)[0]
        return cls(machine, retina, cells, firing, sums, lamps, int(answer), before)

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return self.machine.weights

    def knobs(self, r_units: Any, a_units: Any) -> NDArray[np.float64]:
        """Return `weights[r_units, a_units]`, without the work of making the whole table."""
        return np.asarray(weights_in_ticks(self.machine.potentiometers)[a_units, r_units] / TICKS)

    @cached_property
    def turned(self) -> NDArray[np.float64]:
        """(R, A): how far each knob has turned in the act that is in view."""
        if self.before is None:
            return np.broadcast_to(0.0, self.machine.wired.shape)
        return self.weights - self.before.weights

    @cached_property
    def confidence(self) -> float:
        return float(self.machine.confidence(self.retina)[0])

    @property
    def name(self) -> str | None:
        """The name of the class that is answered."""
        return label_text(self.machine.classes[self.answer]) if self.answer >= 0 else None

    @property
    def runner_up(self) -> int:
        agreement = self.machine.codes @ self.sums
        return next(int(c) for c in np.argsort(-agreement, kind="stable") if c != self.answer)

    def terms(self, r_unit: int) -> NDArray[np.intp]:
        """Return the firing A-units whose knobs an R-unit adds up."""
        return np.flatnonzero(self.firing & self.machine.wired[r_unit])

    def why(self) -> NDArray[np.float64]:
        """Return, for each photocell, how much of its lead the answer would lose without it."""
        machine, lit, owed = self.machine.copy(), np.flatnonzero(self.cells), np.zeros(CELLS)
        machine.change(noise=0, meter_noise=0)  # either would hide what the photocells do
        retinas = np.tile(self.cells, (len(lit) + 1, 1))  # the last is left whole
        retinas[np.arange(len(lit)), lit] = False
        lead = machine.codes[self.answer].astype(float) - machine.codes[self.runner_up]
        leads = machine.read(retinas).sums @ lead
        owed[lit] = leads[-1] - leads[:-1]
        return owed
