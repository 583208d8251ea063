"""The response units (R-units): their lamps, their codes, and reading an answer from the meters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import kernel
from mark1.hardware.kernels import Sums
from mark1.hardware.presets import r_unit_count
from mark1.hardware.settings import Settings

NO_ANSWER = -1
CHUNK = 1024  # cards


class Reading(NamedTuple):
    """The response panel for each card: (N, R) meters, (N, R) lamps, and N class numbers."""

    sums: NDArray[np.float64]
    lamps: NDArray[np.bool_]
    answers: NDArray[np.int32]  # NO_ANSWER where the retina is unlit or the best two tie


def make_codes(settings: Settings, class_count: int) -> NDArray[np.bool_]:
    """(C, R): the R-units that should be on for each class."""
    if settings.code == "one-hot":
        return np.eye(class_count, dtype=bool)
    bits = np.arange(r_unit_count(settings, class_count))[::-1]
    return (np.arange(class_count)[:, None] >> bits & 1).astype(bool)


def light_lamps(sums: NDArray[np.float64], settings: Settings) -> NDArray[np.bool_]:
    if settings.response == "independent":
        return sums > 0
    strongest = sums == sums.max(axis=1, keepdims=True)
    lamps: NDArray[np.bool_] = strongest & (strongest.sum(axis=1, keepdims=True) == 1)
    return lamps


@kernel
def read_meters(sums: Sums, codes: NDArray[np.bool_], lit: NDArray[np.bool_]) -> NDArray[np.int32]:
    """For each card, the class whose code agrees best with the sums.

    Adding the sums of the R-units that a code has on ranks the classes just as adding those and
    subtracting the others would.
    """
    answers = np.empty(len(lit), np.int32)
    best, total = np.empty(CHUNK, np.int64), np.empty(CHUNK, np.int64)
    one_hot = len(codes) == len(sums)
    for first in range(0, len(lit), CHUNK):
        last = min(first + CHUNK, len(lit))
        answer = answers[first:last]
        best[:] = np.iinfo(np.int64).min
        for candidate in range(len(codes)):
            if one_hot:
                agreement = sums[candidate, first:last]
            else:
                agreement = total[: last - first]
                agreement[:] = 0
                for r in range(len(sums)):
                    if codes[candidate, r]:
                        meter = sums[r, first:last]
                        for card in range(len(answer)):
                            agreement[card] += meter[card]
            for card in range(len(answer)):
                leader = candidate if agreement[card] > best[card] else answer[card]
                answer[card] = NO_ANSWER if agreement[card] == best[card] else leader
                best[card] = max(best[card], agreement[card])
    for card in range(len(lit)):
        answers[card] = answers[card] if lit[card] else NO_ANSWER
    return answers
