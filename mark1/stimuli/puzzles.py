"""Decks that test the limits of a perceptron. Their cards are finished retinas.

A card's class depends on the whole card, or on chance, so each deck is drawn in one go.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.settings import SIDE
from mark1.machine.wirings import SPOT_SIDE, SPOTS

Labelled = tuple[NDArray[np.bool_], NDArray[np.int64]]  # retinas, and their class numbers

USUAL_SPOTS = 3
FIGURE_LENGTH = 12


def random_dots(size: str, cards: int, _: bool, rng: np.random.Generator) -> Labelled:
    """A coin decides each photocell, and another the class."""
    _check_none(size)
    coins = rng.random((cards, SIDE * SIDE + 1)) < 0.5
    return coins[:, 1:].reshape(cards, SIDE, SIDE), coins[:, 0].astype(np.int64)


def parity(size: str, cards: int, *_: object) -> Labelled:
    """Each pattern of some spots in turn, over a bar that is lit even when no spot is."""
    if size not in ("", *map(str, range(1, len(SPOTS) + 1))):
        raise Mark1Error(f"parity takes from 1 to {len(SPOTS)} spots, as in parity:2, not {size!r}")
    spots = SPOTS[: int(size or USUAL_SPOTS)]
    turn = np.arange(cards) % 2 ** len(spots)
    patterns = turn ^ turn >> 1  # a Gray code: one spot changes at a time
    retinas = np.zeros((cards, SIDE, SIDE), np.bool_)
    retinas[:, 16:18, 2:18] = True
    for bit, (row, column) in enumerate(spots):
        lit = patterns >> bit & 1
        retinas[:, row : row + SPOT_SIDE, column : column + SPOT_SIDE] = lit[:, None, None]
    return retinas, turn % 2


def connectedness(size: str, cards: int, fresh: bool, rng: np.random.Generator) -> Labelled:
    """Three lines, with the middle one joined to the upper or the lower at each end.

    Unlike ends make one winding figure; like ends make a ring and a loose line. The cards come
    in fours that differ only at their ends, as in Minsky and Papert's proof. Fresh ones start
    on odd rows, and the others on even.
    """
    _check_none(size)
    retinas = np.zeros((-(-cards // 4), 4, SIDE, SIDE), np.bool_)
    for four in retinas:
        gap = rng.integers(3, 6)
        top = 2 * rng.integers(SIDE // 2 - gap) + fresh
        left = rng.integers(SIDE - FIGURE_LENGTH + 1)
        right = left + FIGURE_LENGTH - 1
        four[:, top : top + 2 * gap + 1 : gap, left : right + 1] = True
        for card, ends in zip(four, [(0, 1), (0, 0), (1, 0), (1, 1)], strict=True):
            for column, lower in zip((left, right), ends, strict=True):
                card[top + lower * gap : top + (lower + 1) * gap, column] = True
    return retinas.reshape(-1, SIDE, SIDE)[:cards], np.arange(cards) % 2


def _check_none(size: str) -> None:
    if size:
        raise Mark1Error(f"this deck takes nothing after a colon: leave out ':{size}'")
