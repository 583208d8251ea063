"""The error curve is the recorder's record of how many cards were answered wrongly."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """The curve notes running totals of cards and errors, less often as the run grows."""

    shown: int = 0
    errors: int = 0
    totals: tuple[tuple[int, int], ...] = ((0, 0),)

    def extended(self, right: NDArray[np.bool_], earlier: int = 0) -> "ErrorCurve":
        """Add more cards. An empty curve begins after the `earlier` cards that a machine saw."""
        if earlier and not self.shown:
            return ErrorCurve(earlier, 0, ((earlier, 0),)).extended(right)
        errors, totals = self.errors + np.cumsum(~right), self.totals
        while (due := math.ceil(totals[-1][0] * 1.05 + 0.5)) <= self.shown + len(right):
            totals += ((due, int(errors[due - self.shown - 1])),)
        return ErrorCurve(self.shown + len(right), int(errors[-1]), totals)

    @property
    def points(self) -> list[tuple[int, float]]:
        """For each point, the cards shown and the share of errors among the latest of them."""
        recent = [(total[0], *self._latest(*total)) for total in self.totals[1:]]
        return [(shown, errors / cards) for shown, cards, errors in recent]

    def recent(self) -> tuple[int, int]:
        """Return how many of the latest cards the pen stands for, and the errors among them."""
        return self._latest(self.shown, self.errors)

    def _latest(self, shown: int, errors: int) -> tuple[int, int]:
        place = bisect_right(self.totals, (min(shown - 20, shown * 0.8), math.inf))
        cards_before, errors_before = self.totals[max(0, place - 1)]
        return shown - cards_before, errors - errors_before
