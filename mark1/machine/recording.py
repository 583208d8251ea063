"""A record of the potentiometers as they move."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.potentiometers import Potentiometers

MOST_BYTES = 2**27
MOST_SAMPLES = 10_000


class Recording:
    """The positions before training and after `every` so many cards, over any number of runs.

    When it is full, it drops every other sample and `every` doubles. To record more finely in the
    same memory, choose some `a_units`, by their numbers, a slice or a mask.
    """

    def __init__(self, every: int = 1, a_units: Any = slice(None)) -> None:
        if not isinstance(every, int | np.integer) or every < 1:
            raise Mark1Error(
                f"every cannot be {every!r}: it should be a number of cards, 1 or more"
            )
        self.every, self.a_units = int(every), a_units
        self.shown = 0
        self._samples: list[NDArray[np.float64]] = []

    @property
    def cards(self) -> NDArray[np.int64]:
        """How many cards had been shown at each sample."""
        return np.arange(len(self._samples)) * self.every

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weights at each sample, as an array of (samples, R-units, A-units)."""
        return np.array(self._samples)

    @property
    def until_next(self) -> int:
        return self.every - self.shown % self.every

    def begin(self, potentiometers: Potentiometers) -> None:
        try:
            sample = potentiometers.weights(self.a_units)
        except IndexError as error:
            raise Mark1Error(f"cannot record these A-units: {error}") from None
        self._samples = self._samples or [sample]
        if sample.shape != self._samples[0].shape:
            raise Mark1Error("this recording is of a machine of another size: start a new one")

    def note(self, potentiometers: Potentiometers, shown: int) -> None:
        """Count so many more cards, at most `until_next`, and take a sample if one is due."""
        self.shown += shown
        if self.shown % self.every:
            return
        self._samples.append(sample := potentiometers.weights(self.a_units))
        if len(self._samples) > max(2, min(MOST_SAMPLES, MOST_BYTES // max(1, sample.nbytes))):
            self._samples, self.every = self._samples[::2], 2 * self.every

    def __repr__(self) -> str:
        return f"<Recording: {len(self._samples):,} samples, one every {self.every:,} cards>"
