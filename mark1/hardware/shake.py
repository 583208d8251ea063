"""Camera shake: in training, each look at a card is shifted, tilted and bent a little.

This is no part of the 1960 machine. It stands in for a far larger deck.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.randomness import FACES, RandomStream
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import CELLS, SIDE

Reals = NDArray[np.float32]

# A cell's displacement is a random cubic in its position. These are the most that a term of each
# degree adds, in cells per unit of shake: a shift, a tilt or zoom, and two kinds of bend.
REACH = (1.0, 1.2, 0.5, 0.25)
WEIGHT = 0.2  # how much bolder or fainter the strokes can get

_X = np.linspace(-1, 1, SIDE)
_WAVES = np.ones(SIDE), _X, 2 * _X * _X - 1, _X * (4 * _X * _X - 3)  # Chebyshev's polynomials
TERMS = np.array(
    [REACH[i + j] * np.outer(_WAVES[i], _WAVES[j]).ravel() for i in range(4) for j in range(4 - i)],
    np.float32,
)
HOMES = np.array(np.divmod(np.arange(CELLS), SIDE)[::-1], np.float32) + 1  # inside a dark border


def shaken(retinas: Retinas, shake: float, seed: int, clock: int) -> Retinas:
    """Return the cards as a shaking camera sees them, at looks number `clock` onwards.

    Each photocell reads the card at a displaced place, which may lie between four of its cells.
    """
    wobble, levels = wobbles(shake, seed, clock, len(retinas))
    x, y = HOMES
    for term, shape in enumerate(TERMS):
        x = x + shape * wobble[:, [term]]
        y = y + shape * wobble[:, [len(TERMS) + term]]
    (x, left), (y, top) = np.modf(x.clip(0, SIDE + 1)), np.modf(y.clip(0, SIDE + 1))
    card, left, top = np.arange(len(retinas))[:, None], left.astype(int), top.astype(int)
    plate = np.zeros((len(retinas), SIDE + 3, SIDE + 3), np.float32)
    plate[:, 1 : SIDE + 1, 1 : SIDE + 1] = retinas.reshape(-1, SIDE, SIDE)
    upper = between(plate[card, top, left], plate[card, top, left + 1], x)
    lower = between(plate[card, top + 1, left], plate[card, top + 1, left + 1], x)
    lit: Retinas = between(upper, lower, y) > levels[:, None]
    return lit


def wobbles(shake: float, seed: int, clock: int, looks: int) -> tuple[Reals, Reals]:
    """Draw the size of each term for each look, and the light that a photocell then needs."""
    rolls = RandomStream.SHAKE.roll(seed, clock, looks, 2 * len(TERMS) + 1)
    wobble = (rolls / (FACES / 2) - 1) * shake
    levels = 0.5 + np.clip(WEIGHT * wobble[:, -1], -0.4, 0.4)
    return wobble.astype(np.float32), levels.astype(np.float32)


def between(start: Any, end: Any, share: Any) -> Any:
    """Return the value that lies this share of the way from `start` to `end`."""
    return start + share * (end - start)
