"""One look at the machine: everything that the lamps, knobs and needles are about to show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.retina import as_retinas, expose
from mark1.hardware.settings import CELLS, SIDE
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
    before: Machine | None = None  # as it was when this card came, if motors have run since
    corrected: Machine | None = None  # as this card left it, before any rehearsal
    added: int | None = None  # of each meter's firing knobs, while they are added up slowly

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
    def dead(self) -> NDArray[np.bool_]:
        return self.machine.dead_units

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return self.machine.weights

    @cached_property
    def turned(self) -> NDArray[np.float64]:
        """(R, A): how far each knob has turned since this card came."""
        if self.before is None:
            return np.broadcast_to(0.0, self.weights.shape)
        return self.weights - self.before.weights

    @cached_property
    def corrections(self) -> NDArray[np.float64]:
        """As `turned`, without what a rehearsal has done, which is a little to every knob."""
        if self.before and self.corrected:
            return self.corrected.weights - self.before.weights
        return self.turned

    @cached_property
    def confidence(self) -> float:
        return float(self.machine.confidence(self.retina)[0])

    @property
    def runner_up(self) -> int:
        agreement = self.machine.codes @ self.sums
        return next(int(c) for c in np.argsort(-agreement, kind="stable") if c != self.answer)

    def terms(self, r_unit: int) -> NDArray[np.intp]:
        """The firing A-units whose knobs an R-unit adds up."""
        return np.flatnonzero(self.firing & self.machine.potentiometers.wired[r_unit])

    def why(self) -> NDArray[np.float64]:
        """(400,): how much of its lead over the runner-up the answer owes to each lit photocell.

        That is what the lead would lose if this photocell alone went dark.
        """
        machine, lit, owed = self.machine.copy(), np.flatnonzero(self.cells), np.zeros(CELLS)
        machine.change(noise=0)  # the cells have had theirs
        retinas = np.tile(self.cells, (len(lit), 1))
        retinas[np.arange(len(lit)), lit] = False
        lead = machine.codes[self.answer].astype(float) - machine.codes[self.runner_up]
        owed[lit] = (self.sums - machine.read(retinas.reshape(-1, SIDE, SIDE)).sums) @ lead
        return owed
