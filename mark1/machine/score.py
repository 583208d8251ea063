"""How well a machine did on a deck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.response import NO_ANSWER
from mark1.machine.classes import Label


@dataclass(frozen=True, eq=False)
class Score:
    """`targets` and `answers` are class numbers. No answer counts as wrong."""

    classes: Sequence[Label]
    targets: NDArray[np.int32]
    answers: NDArray[np.int32]
    lamp_accuracy: float  # the share of cards whose lamps showed exactly the right code

    @property
    def total(self) -> int:
        return len(self.targets)

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.answers == self.targets))

    @property
    def no_answer(self) -> float:
        return float(np.mean(self.answers == NO_ANSWER))

    @property
    def misread(self) -> NDArray[np.intp]:
        """The numbers of the cards that were not answered rightly."""
        return np.flatnonzero(self.answers != self.targets)

    @property
    def confusion(self) -> NDArray[np.int64]:
        """Counts by true class (rows) and answer (columns). The last column is no answer."""
        counts = np.zeros((len(self.classes), len(self.classes) + 1), np.int64)
        np.add.at(counts, (self.targets, self.answers), 1)
        return counts

    def most_confused(self, pairs: int = 5) -> list[tuple[Label, Label, int]]:
        """The commonest mistakes, as (true class, answer, count)."""
        counts = self.confusion[:, :-1]
        np.fill_diagonal(counts, 0)
        worst = np.argsort(-counts, axis=None, kind="stable")[:pairs]
        return [
            (self.classes[true], self.classes[answer], int(counts[true, answer]))
            for true, answer in zip(*np.divmod(worst, len(counts)), strict=True)
            if counts[true, answer]
        ]

    def __repr__(self) -> str:
        return f"<Score: {self.accuracy:.2%} of {self.total:,} cards>"

    def _repr_html_(self) -> str:
        from mark1.plots import figures, notebook

        counts = self.confusion
        totals = zip(self.classes, counts.sum(axis=1), counts.diagonal(), strict=True)
        rows = [(name, f"{n:,}", f"{right / n:.1%}") for name, n, right in totals if n]
        figure = figures.confusion(counts, self.classes)
        return notebook.view(self, figure, ["Class", "Cards", "Right"], rows)
