"""Everything that makes one machine differ from another, as one value that never changes.

A machine changes by taking a new state in one assignment. So Ctrl-C cannot leave it half changed,
and copies of a machine can share their parts.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1 import speed
from mark1.hardware import association, response, retina, shake
from mark1.hardware.association import Activity, AssociationUnits
from mark1.hardware.plugboard import Plugboard
from mark1.hardware.potentiometers import Potentiometers, Table
from mark1.hardware.randomness import RandomStream
from mark1.hardware.response import Codes
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import Settings
from mark1.machine.classes import Label
from mark1.machine.report import Bookmark
from mark1.machine.seen import SeenCards


@dataclass(frozen=True, eq=False)
class State:
    classes: list[Label]
    settings: Settings
    knocked_out: NDArray[np.bool_]  # the A-units that were unplugged by hand
    units: AssociationUnits
    pots: Potentiometers
    presentations: int = 0  # cards shown in training, which is the clock that all chance runs on
    bookmark: Bookmark | None = None
    seen: SeenCards = field(default_factory=SeenCards)

    @classmethod
    def assemble(
        cls,
        classes: list[Label],
        settings: Settings,
        plugboard: Plugboard,
        positions: Table,
        slack: Table,
        knocked_out: NDArray[np.bool_],
        **history: Any,
    ) -> "State":
        """Build the A-units and the potentiometers that these settings describe.

        `history` may give `presentations`, `bookmark` and `seen`.
        """
        r_units = positions.shape[1]
        plugboard.check(settings, r_units)
        dead = RandomStream.DEAD_UNITS.pick(settings.seed, settings.dead_units, settings.a_units)
        feeds = plugboard.feeds_for(r_units) if settings.source_sets == "disjoint" else None
        units = AssociationUnits(plugboard, dead | knocked_out)
        pots = Potentiometers.build(positions, slack, settings, feeds)
        return cls(classes, settings, knocked_out, units, pots, **history)

    def with_parts(self, **parts: Any) -> "State":
        """Assemble the machine again with some other parts, and keep the rest."""
        present: dict[str, Any] = {
            "settings": self.settings,
            "plugboard": self.units.plugboard,
            "positions": self.pots.positions,
            "slack": self.pots.slack,
            "knocked_out": self.knocked_out,
            "presentations": self.presentations,
            "bookmark": self.bookmark,
            "seen": self.seen,
        }
        return self.assemble(self.classes, **present | parts)

    @property
    def codes(self) -> Codes:
        return response.make_codes(self.settings.code, len(self.classes))

    def look(
        self, retinas: Retinas, run: speed.Runner, clock: int = 0, training: bool = False
    ) -> Activity:
        """Pass cards through the photocells to the A-units, at looks number `clock` onwards."""
        settings = self.settings
        if training and settings.shake:
            retinas = run(shake.shaken)(retinas, settings.shake, settings.seed, clock)
        return run(association.fire)(self.units, retina.expose(retinas, settings, clock, training))
