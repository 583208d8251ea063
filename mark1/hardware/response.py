"""The response units (R-units): their meters, their lamps, and the answer that they give."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.association import Activity, firing_units
from mark1.hardware.potentiometers import Potentiometers, Row, add_up
from mark1.hardware.randomness import FACES, roll_one
from mark1.hardware.settings import Settings

NO_ANSWER = -1
LOWEST = -(2**63) + 1  # below every possible sum

Answers = NDArray[np.int32]  # a class number for each card, or NO_ANSWER


class Codes(NamedTuple):
    """Which R-units should be on for each class."""

    signs: NDArray[np.int64]  # a row for each class: +1 for on, and -1 for off
    one_hot: bool  # whether each class has an R-unit of its own


@lru_cache(16)
def make_codes(code: str, classes: int) -> Codes:
    """Give each class an R-unit of its own, or its number in binary with the highest bit first."""
    if code == "one-hot":
        on = np.eye(classes, dtype=np.int64)
    else:
        bits = np.arange((classes - 1).bit_length())[::-1]
        on = (np.arange(classes)[:, None] >> bits) & 1
    return Codes(2 * on - 1, code == "one-hot")


def respond(
    pots: Potentiometers, codes: Codes, activity: Activity, clock: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], Answers]:
    """Return for each card the R-units' sums in ticks, how many A-units fire, and the answer."""
    sums = np.empty((len(activity), len(pots.set_sizes)), np.int64)
    answers = np.empty(len(activity), np.int32)
    read_meters(pots, codes, activity, clock, sums, answers)
    return sums, activity.sum(axis=1), answers


def read_meters(
    pots: Potentiometers,
    codes: Codes,
    activity: Activity,
    clock: int,
    sums: NDArray[np.int64],
    answers: Answers,
) -> None:
    """Fill in the sums and the answer for each card."""
    for card in range(len(answers)):
        add_up(pots, firing_units(activity, card), sums[card])
        add_meter_noise(pots, sums[card], -1 - clock - card)  # training counts upwards
        answers[card] = best_class(codes, sums[card])


def add_meter_noise(pots: Potentiometers, sums: Row, clock: int) -> None:
    """Add a fresh error to each sum. Twelve even rolls add up to a bell curve of deviation 1."""
    if pots.flaws.meter_noise:
        for r_unit in range(len(sums)):
            bell = -6 * FACES
            for roll in range(12):  # numbered below 0, where no motor is
                bell += roll_one(pots.key, clock, -1 - 12 * r_unit - roll)
            sums[r_unit] += bell * pots.flaws.meter_noise // FACES


def best_class(codes: Codes, sums: Row) -> int:
    """Return the class whose code agrees best with the sums, or NO_ANSWER if the best two tie."""
    best, most, second = 0, LOWEST, LOWEST
    for candidate in range(len(codes.signs)):
        # One-hot codes rank just as their own R-units' sums do.
        score = sums[candidate] if codes.one_hot else agreement(codes, candidate, sums)
        best = candidate if score > most else best
        most, second = max(most, score), max(second, min(most, score))
    return best if most > second else NO_ANSWER


def agreement(codes: Codes, candidate: int, sums: Row) -> int:
    """Add the sums of the R-units that a class has on, and subtract those of the others."""
    total = 0
    for r_unit in range(len(sums)):
        total += codes.signs[candidate, r_unit] * sums[r_unit]
    return total


def light_lamps(sums: NDArray[np.float64], settings: Settings) -> NDArray[np.bool_]:
    """Return which R-units are on for each card: those above zero, or the one clear winner."""
    if settings.response == "independent":
        return sums > 0
    strongest = sums == sums.max(axis=1, keepdims=True)
    lamps: NDArray[np.bool_] = strongest & (strongest.sum(axis=1, keepdims=True) == 1)
    return lamps
