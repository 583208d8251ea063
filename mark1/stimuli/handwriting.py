"""The handwritten decks: which forms each has, and the hand that writes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error, nearest
from mark1.stimuli.capitals import CAPITALS
from mark1.stimuli.digits_and_shapes import DIGITS, SHAPES
from mark1.stimuli.hand import Hand, write
from mark1.stimuli.lower_case import LOWER_CASE

NEAT = Hand(
    lean=0.06,
    pen=(0.04, 0.18),
    haste=(0.3, 1.5),
    stretch=0.27,
    slant=0.2,
    turn=0.1,
    warp=0.05,
    aim=0.04,
    drift=0.025,
    overshoot=0.065,
    bow=0.2,
    rounding=0.2,
)
WRITING = Hand(
    width=0.78,
    lean=0.04,
    pen=(0.035, 0.185),
    stretch=0.29,
    slant=0.26,
    turn=0.15,
    warp=0.06,
    ripple=0.02,
    aim=0.045,
    wander=0.07,
    drift=0.04,
    overshoot=0.09,
    hook=0.1,
    bow=0.2,
    rounding=0.1,
    pressure=0.22,
)
SKETCHING = Hand(
    width=1.05,
    pen=(0.025, 0.08),
    haste=(0.5, 1.8),
    tumble=0.55,
    stretch=1.1,
    slant=0.15,
    turn=0.06,
    warp=0.035,
    aim=0.045,
    drift=0.025,
    overshoot=0.11,
    bow=0.11,
    rounding=0.05,
)


def _by_hand(forms: Mapping[str, Sequence[str]], hand: Hand) -> Callable[..., NDArray[np.uint8]]:
    def draw(label: str, cards: int, _: bool, rng: np.random.Generator) -> NDArray[np.uint8]:
        if label not in forms:
            raise Mark1Error(f"cannot draw {label!r}; {nearest(label, forms)}")
        return write(forms[label], cards, hand, rng)

    return draw


letters = _by_hand(CAPITALS | LOWER_CASE, WRITING)
neat_letters = _by_hand(CAPITALS, NEAT)
# Ten classes stay apart in a looser hand than 26 do.
digits = _by_hand(DIGITS, replace(WRITING, stretch=0.34, wander=0.1))
characters = _by_hand(CAPITALS | LOWER_CASE | DIGITS, WRITING)
shapes = _by_hand(SHAPES, SKETCHING)
