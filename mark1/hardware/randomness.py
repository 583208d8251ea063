"""All of a machine's randomness, drawn from its one seed."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

FACES = 2**16


class RandomStream(IntEnum):
    """One independent stream for each use. Saved machines depend on these numbers."""

    WIRING = 0
    ORDER = 1
    DEAD_CELLS = 2
    DEAD_UNITS = 3
    STUCK_MOTORS = 4
    MOTOR_SPREAD = 5
    TRAINER = 6
    SHAKE = 7
    TRAINING_NOISE = 8
    READING_NOISE = 9
    FLAWS = 10

    def generator(self, seed: int, clock: int = 0) -> np.random.Generator:
        return np.random.Generator(self._stream(seed).advance(clock << 64))

    def roll(self, seed: int, start: int, count: int, each: int) -> NDArray[np.uint16]:
        """Return rows `start` onwards of an endless table with `each` rolls in a row.

        A row is the same however the table is cut up, so a run does not depend on where it
        pauses. It is also the same in every numpy, which promises never to change PCG64.
        """
        words = -(-each // 4)
        rolls = self._stream(seed).advance(start * words).random_raw((count, words))
        return rolls.view(np.uint16)[:, :each]

    def pick(self, seed: int, share: float, size: int) -> NDArray[np.bool_]:
        """Mark a share of `size` things. A larger share includes the marks of a smaller."""
        marked = np.zeros(size, bool)
        if share:
            ranking = np.argsort(self._stream(seed).random_raw(size))
            marked[ranking[: round(share * size)]] = True
        return marked

    def key(self, seed: int) -> int:
        """Return a number from which `roll_one` can work out any roll by itself."""
        return int(self._stream(seed).random_raw()) >> 32

    def _stream(self, seed: int) -> np.random.PCG64:
        return np.random.PCG64([self.value, seed])


def roll_one(key: int, clock: int, part: Any) -> Any:
    """Return a roll below FACES for each numbered part, which is fresh at each count of the clock.

    It takes no table, so it suits parts that are many, and of which few are used at a time.
    """
    return scramble(scramble(key + clock) + part) >> 16


def scramble(number: Any) -> Any:
    """Turn a number into 32 bits that look unrelated to it. Saved machines depend on how."""
    for multiplier in 0x21F0AAAD, 0x735A2D97:
        number = number & 0xFFFFFFFF
        number = (number ^ (number >> 16)) * multiplier
    return number & 0xFFFFFFFF
