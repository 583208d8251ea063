"""The association units (A-units): each fires when its wires sum to at least the threshold.

Activity is kept as one bit per unit, in rows padded to whole banks of 512 units.
"""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import kernel
from mark1.hardware.plugboard import Wires
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import CELLS

Bits = NDArray[np.uint64]

BANK = 512
BATCH = 256  # cards side by side; their photocells and sums stay in the processor's cache


def padded(units: int) -> int:
    return -(-units // BANK) * BANK


def pack(flags: NDArray[np.bool_]) -> Bits:
    rows = np.zeros((*flags.shape[:-1], padded(flags.shape[-1]) // 8), np.uint8)
    rows[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return rows.view(np.uint64)


def unpack(bits: Bits, units: int) -> NDArray[np.bool_]:
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=units, bitorder="little").view(bool)


@kernel
def fire(
    retinas: Retinas,
    excitatory: Wires,
    inhibitory: Wires,
    threshold: int,
    alive: Bits,
    activity: Bits,
) -> None:
    """Fill `activity` with a row of bits for each retina.

    The innermost loops run across a batch of cards, so each wire costs a few vector additions.
    """
    units = len(excitatory)
    cells = np.zeros((CELLS, BATCH), np.int8)
    net = np.empty(BATCH, np.int8)
    firing = np.empty((8, BATCH), np.uint8)
    for first in range(0, len(retinas), BATCH):
        batch = retinas[first : first + BATCH]
        _transpose(batch, cells)
        for word in range(len(alive)):
            firing[:] = 0
            for unit in range(word * 64, min(word * 64 + 64, units)):
                for card in range(BATCH):
                    net[card] = 0
                for wire in range(excitatory.shape[1]):
                    cell = excitatory[unit, wire]
                    for card in range(BATCH):
                        net[card] += cells[cell, card]
                for wire in range(inhibitory.shape[1]):
                    cell = inhibitory[unit, wire]
                    for card in range(BATCH):
                        net[card] -= cells[cell, card]
                byte, bit = unit // 8 % 8, np.uint8(1 << unit % 8)
                for card in range(BATCH):
                    firing[byte, card] |= bit if net[card] >= np.int8(threshold) else np.uint8(0)
            for card in range(len(batch)):
                bits = np.uint64(0)
                for byte in range(8):
                    bits |= np.uint64(firing[byte, card]) << np.uint64(8 * byte)
                activity[first + card, word] = bits & alive[word]


@kernel
def _transpose(batch: Retinas, cells: NDArray[np.int8]) -> None:
    """cells[cell, card] = batch[card, cell], moving eight cards at a time as the bits of a byte."""
    eighth = BATCH // 8
    stacked = np.zeros((eighth, CELLS), np.uint8)
    for card in range(len(batch)):
        row, bit = card % eighth, np.uint8(1 << card // eighth)
        for cell in range(CELLS):
            stacked[row, cell] |= bit if batch[card, cell] else np.uint8(0)
    column = np.empty(eighth, np.uint8)
    for cell in range(CELLS):
        for row in range(eighth):
            column[row] = stacked[row, cell]
        for shift in range(8):
            for row in range(eighth):
                cells[cell, shift * eighth + row] = column[row] >> shift & 1
