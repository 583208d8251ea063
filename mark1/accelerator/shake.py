"""Shakes the camera one card at a time, in loops that the compiler turns into vectors."""

from typing import Any

import numpy as np

from mark1.accelerator.compiler import compiled, inline_module
from mark1.hardware import shake
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import CELLS, SIDE
from mark1.hardware.shake import HOMES, TERMS, between, wobbles
from mark1.threads import in_parallel, shares

ROW = 32  # cells in a row of the plate, which has a dark border


def shaken(retinas: Retinas, reach: float, seed: int, clock: int) -> Retinas:
    """Do what `shake.shaken` does."""
    seen = np.empty(retinas.shape, bool)

    def shake_part(part: slice) -> None:
        cards = retinas[part]
        plates = np.zeros((len(cards), SIDE + 3, ROW), np.uint8)
        plates[:, 1 : SIDE + 1, 1 : SIDE + 1] = cards.reshape(-1, SIDE, SIDE)
        wobble, levels = wobbles(reach, seed, clock + part.start, len(cards))
        scratch = np.empty((2, CELLS), np.float32), np.empty(CELLS, np.uint32)
        corners = np.empty((SIDE + 2) * ROW, np.uint8)
        rows = plates.reshape(len(cards), (SIDE + 3) * ROW)
        compiled(_warp)(rows, wobble, levels, seen[part], corners, *scratch)

    in_parallel(shake_part, shares(len(retinas), 2**13))
    return seen


def _warp(
    plates: Any, wobble: Any, levels: Any, seen: Any, corners: Any, xy: Any, four: Any
) -> None:
    """Fill in `seen`. The last three arrays are scratch space for one card."""
    real, terms = np.float32, len(TERMS)
    for card in range(len(plates)):
        plate = plates[card]
        for at in range(len(corners) - 1):  # the four cells round each place, as four bits
            above, below = (
                plate[at] | plate[at + 1] << 1,
                plate[at + ROW] | plate[at + ROW + 1] << 1,
            )
            corners[at] = above | below << 2
        for axis in range(2):
            for cell in range(CELLS):
                place = HOMES[axis, cell]
                for term in range(terms):
                    place += TERMS[term, cell] * wobble[card, axis * terms + term]
                xy[axis, cell] = min(max(place, real(0)), real(SIDE + 1))
        for cell in range(CELLS):
            four[cell] = np.int32(xy[1, cell]) * ROW + np.int32(xy[0, cell])
        for cell in range(CELLS):
            four[cell] = corners[four[cell]]
        for cell in range(CELLS):
            x, y, bits = xy[0, cell], xy[1, cell], four[cell]
            upper = between(real(bits & 1), real(bits >> 1 & 1), x - np.floor(x))
            lower = between(real(bits >> 2 & 1), real(bits >> 3 & 1), x - np.floor(x))
            seen[card, cell] = between(upper, lower, y - np.floor(y)) > levels[card]


inline_module(shake)
