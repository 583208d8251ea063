"""How well a machine did on a deck, and which of the deck's cards no machine could learn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.classes import Label
from mark1.hardware.response import NO_ANSWER
from mark1.hardware.retina import Retinas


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


def obstacles(
    retinas: Retinas, targets: NDArray[np.int32], classes: Sequence[Label]
) -> tuple[list[str], int]:
    """A sentence for each reason why some cards cannot be learned, and how many it may be."""
    first_seen: dict[bytes, int] = {}
    clashes: Counter[tuple[int, int]] = Counter()
    lit = retinas.any(axis=1)
    images = np.packbits(retinas, axis=1)[lit]
    for image, target in zip(map(bytes, images), targets[lit].tolist(), strict=True):
        if (other := first_seen.setdefault(image, target)) != target:
            clashes[min(other, target), max(other, target)] += 1

    notes = [
        f"{classes[one]!r} and {classes[other]!r} have pictures that reach the retina "
        f"identically ({count:,} found): either the labels contradict each other, or the framing "
        "removes the difference, which framing 'fixed' would keep"
        for (one, other), count in clashes.most_common(5)
    ]
    if blank := int(np.count_nonzero(~lit)):
        notes.append(
            f"{blank:,} of {len(retinas):,} cards leave the retina unlit and get no answer"
        )
    return notes, blank + 2 * clashes.total()
