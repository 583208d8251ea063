"""A second core for the training loop, in which every card depends on the one before.

Two threads run the same loop, each on its own copy of the potentiometers, and so come to the same
results. But each weighs only every other card, a little ahead, and leaves a note of the sums. A
note is stamped with the last pulse before it, so it is used only if no pulse has come between.
Neither thread ever waits: where a note is late, it weighs that card itself.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from mark1.hardware.compiled.layout import STAMP, Activity, Bay, Notes, aligned, copied
from mark1.threads import in_background, threads

Result = TypeVar("Result")

# Below these, passing the notes costs more than it saves.
LEAST_CARDS = 1_000
LEAST_FIRING = 800


def with_partner(show: Callable[[Bay, Activity], Result], bay: Bay, activity: Activity) -> Result:
    """What `show(bay, activity)` gives. It is quicker if few cards lead to a pulse."""
    cards, width = len(activity.spans), bay.positions.shape[1]
    if threads() < 2 or cards < LEAST_CARDS or activity.spans[:99, 1].mean() < LEAST_FIRING:
        return show(bay, activity)
    even, odd = (aligned((cards, width + STAMP), np.int64) for _ in range(2))
    its, mine = Notes(odd, even, np.array([1, 1])), Notes(even, odd, np.array([1, 0]))
    partner = in_background(show, copied(bay), activity._replace(notes=its))
    try:
        return show(bay, activity._replace(notes=mine))
    finally:
        partner.cancel()
