"""The 20 x 20 photocells (S-units), and what can go wrong between the card and their output."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.hardware.randomness import FACES, RandomStream
from mark1.hardware.settings import CELLS, SIDE, Settings

Retinas = NDArray[np.bool_]


def as_retinas(retinas: ArrayLike) -> Retinas:
    """Return a row of 400 cells for each card, or raise an error that says what came instead."""
    advice = f"retinas are (N, {SIDE}, {SIDE}) on/off values, as machine.see(pictures) gives them"
    try:
        cells: NDArray[Any] = np.asarray(retinas)
    except ValueError:
        raise Mark1Error(f"these arrays differ in shape; {advice}") from None
    if cells.shape not in [(0,), (SIDE, SIDE)] and cells.shape[1:] not in [(SIDE, SIDE), (CELLS,)]:
        raise Mark1Error(f"got an array of shape {cells.shape}; {advice}")
    if cells.size > limits.CARDS * CELLS:
        raise Mark1Error(f"{len(cells):,} retinas are past the limit of {limits.CARDS:,} cards")
    if cells.dtype != bool and not np.array_equal(cells, cells != 0):
        raise Mark1Error(f"got values other than 0 and 1; {advice}")
    return np.ascontiguousarray(cells, bool).reshape(-1, CELLS)


def dead_cells(settings: Settings) -> NDArray[np.bool_]:
    return RandomStream.DEAD_CELLS.pick(settings.seed, settings.dead_cells, CELLS)


def expose(retinas: Retinas, settings: Settings, clock: int, training: bool) -> Retinas:
    """Return what the photocells give out for these cards, at looks number `clock` onwards."""
    seed, count = settings.seed, len(retinas)
    if settings.noise:
        stream = RandomStream.TRAINING_NOISE if training else RandomStream.READING_NOISE
        retinas = retinas ^ (stream.roll(seed, clock, count, CELLS) < round(settings.noise * FACES))
    if settings.dead_cells:
        retinas = retinas & ~dead_cells(settings)
    return retinas
