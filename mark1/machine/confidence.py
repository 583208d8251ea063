"""How sure an answer is, from how far it leads the other classes on the meters.

A lead grows with the number of firing A-units and with the size of the weights, so both are
divided out. What is left is a cosine, which means about the same on every preset.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.settings import Settings

DOUBTFUL = 0.5  # an answer with less confidence than this is doubtful

# Cosines, chosen on real handwriting.
_RIVALRY = 0.01  # a class this near the runner-up counts too: a scribble is a little like many
_DOUBTFUL_LEAD = 0.016
_STEEPNESS = 0.006  # each such step of the lead multiplies the odds by e
_MARGIN_WORTH = 0.017, 0.15  # the least and the most that a lead of one margin counts for

_FEW_UNITS = 700  # with no more A-units than this, much of a lead is chance
_MOST_SWOLLEN = 3  # times


def is_doubtful(confidence: float) -> bool:
    return confidence < DOUBTFUL


def from_meters(
    agreement: NDArray[np.float64],
    firing: NDArray[np.integer],
    weights: NDArray[np.float64],
    settings: Settings,
) -> NDArray[np.float64]:
    """Return a confidence from 0 to 1 for each card.

    `agreement` is (N, C): each class's share of the meters. `firing` counts each card's firing
    A-units, and `weights` is (C, A): what each A-unit gives to each class.
    """
    # The squared distance between the weights of two classes, on average.
    apart = 2 * weights.var(axis=0, ddof=1).sum()
    scale = np.sqrt(firing * apart * (1 + _FEW_UNITS / weights.shape[1]))
    if settings.procedure == "correct":
        # The trainer's margin is a second yardstick, for weights that are swollen by cards that
        # are never learned, or that have barely begun to grow.
        margin = firing * (settings.margin + settings.step)
        least, most = _MARGIN_WORTH
        scale = np.clip(scale, margin / most, np.maximum(margin / least, scale / _MOST_SWOLLEN))
    cosines = np.sort(agreement, axis=1) / np.where(scale > 0, scale, 1)[:, None]
    rivals = _RIVALRY * np.logaddexp.reduce(cosines[:, :-1] / _RIVALRY, axis=1)
    lead = cosines[:, -1] - rivals
    return np.asarray(1 / (1 + np.exp((_DOUBTFUL_LEAD - lead) / _STEEPNESS)))
