"""The association units (A-units): each fires when its wires sum to at least its threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.plugboard import Plugboard
from mark1.hardware.potentiometers import Units
from mark1.hardware.retina import Retinas

Activity = NDArray[np.bool_]  # a row for each card, which says whether each A-unit fires


@dataclass(frozen=True, eq=False)
class AssociationUnits:
    """The A-units behind one plugboard, of which some may be dead."""

    plugboard: Plugboard
    dead: NDArray[np.bool_]


def fire(units: AssociationUnits, retinas: Retinas) -> Activity:
    """Return which A-units fire for each retina."""
    board = units.plugboard
    activity = np.empty((len(retinas), len(board)), bool)
    for card, retina in enumerate(retinas):
        signals = retina.take(board.cells) * board.signs
        activity[card] = (board.total_per_unit(signals) >= board.thresholds) & ~units.dead
    return activity


def firing_units(activity: Activity, card: int) -> Units:
    """Return the numbers of the A-units that fire for one card."""
    return np.flatnonzero(activity[card])


def idle_units(activity: Activity, card: int) -> Units:
    """Return the numbers of the A-units that do not fire for one card."""
    return np.flatnonzero(~activity[card])
