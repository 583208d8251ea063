"""Decks in which position is the point. Their cards are finished retinas."""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.settings import SIDE


def bars(direction: str, cards: int, fresh: bool, _: np.random.Generator) -> NDArray[np.bool_]:
    """Draw bars four cells thick, at each place in turn on a retina that wraps round.

    There are only 20 of those, so fresh cards are three and five cells thick.
    """
    card = np.arange(cards)[:, None]
    thickness = 3 + 2 * ((card + card // SIDE) % 2) if fresh else 4
    rows = (np.arange(SIDE) - card) % SIDE < thickness
    lying = np.repeat(rows[:, :, None], SIDE, axis=2)
    return lying if direction == "horizontal" else lying.transpose(0, 2, 1)


def blocks(side: str, cards: int, fresh: bool, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Draw blocks that lie wholly in one half. Fresh ones have odd heights, and others even."""
    retinas = np.zeros((cards, SIDE, SIDE), np.bool_)
    for retina in retinas:
        height, width = 2 * rng.integers(4, 8) + fresh, rng.integers(6, 10)
        top, left = rng.integers(SIDE - height + 1), rng.integers(SIDE // 2 - width + 1)
        retina[top : top + height, left : left + width] = True
    return retinas if side == "left" else retinas[:, :, ::-1]


def solids(figure: str, cards: int, _: bool, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Draw filled squares, diamonds or circles of 100 to 170 cells, within a cell of the middle."""
    area = rng.uniform(100, 170, (cards, 1, 1))
    row, column = rng.uniform(-1, 1, (2, cards, 1, 1)) + (SIDE - 1) / 2
    down, across = np.arange(SIDE)[:, None] - row, np.arange(SIDE) - column
    if figure == "circle":
        return np.asarray(np.pi * (down**2 + across**2) <= area)
    if figure == "diamond":
        return np.asarray(abs(down) + abs(across) <= np.sqrt(area / 2))
    return np.asarray(np.maximum(abs(down), abs(across)) <= np.sqrt(area) / 2)
