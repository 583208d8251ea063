"""A training run at a pace that can be watched, and the recorder's record of it.

Cards are shown on another thread, between frames. The panel takes the machine back before it
reads or changes it.
"""

import math
import time
from bisect import bisect_right
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.trainer import Shown, Training
from mark1.panel.chore import Chore
from mark1.panel.decks import Cards
from mark1.panel.pad import Picture

RISING = 0.0
SPEEDS = (RISING, 1 / 3, 1.0, 4.0, 15.0, 60.0, 250.0, 1000.0, 4000.0, math.inf)  # cards a second
FIRST_PACE, DOUBLING = 4.0, 0.4  # a rising speed: cards a second, and seconds to double
GLIMPSE = 0.2  # the least time for which a card stays in view; faster would only flicker
BATCH_SECONDS = 0.0005
PATIENCE = 0.003  # how long a frame waits to get the machine back

_TRAINER = ThreadPoolExecutor(1)  # a new thread for every frame would be too slow to start


class Chart:
    """Running totals of cards and errors, kept at points that spread out as the run grows."""

    def __init__(self) -> None:
        self._cards, self._errors = [0], [0]
        self.shown = self.errors = 0
        self.curve: list[tuple[int, float]] = []  # cards shown, and the recent share of errors

    def add(self, right: NDArray[np.bool_]) -> None:
        errors = self.errors + np.cumsum(~right)
        while (due := math.ceil(self._cards[-1] * 1.05 + 0.5)) <= self.shown + len(right):
            self._cards.append(due)
            self._errors.append(int(errors[due - self.shown - 1]))
            cards, wrong = self._since(due, self._errors[-1])
            self.curve.append((due, wrong / cards))
        self.shown, self.errors = self.shown + len(right), int(errors[-1])

    def recent(self) -> tuple[int, int]:
        """How many of the latest cards the pen stands for, and the errors among them."""
        return self._since(self.shown, self.errors)

    def _since(self, shown: int, errors: int) -> tuple[int, int]:
        first = max(0, bisect_right(self._cards, min(shown - 20, shown * 0.8)) - 1)
        return shown - self._cards[first], errors - self._errors[first]


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The card that is in view."""

    picture: Picture
    retina: NDArray[np.bool_]
    label: str


class Progress(NamedTuple):
    shown: Shown
    glimpse: Glimpse | None
    turned: NDArray[np.float64] | None  # known where there was one card


class Run:
    def __init__(self, training: Training, cards: Cards) -> None:
        self.training, self.cards = training, cards
        self.elapsed = 0.0
        self.chore = Chore(_TRAINER.submit)
        self._due = 1.0
        self._in_view = math.inf
        self._batch = 64
        self._enough = Event()

    def pace(self, speed: float) -> float:
        return speed or FIRST_PACE * 2 ** min(self.elapsed / DOUBLING, 30)

    def go(self, seconds: float, speed: float, then: Callable[[Progress], None]) -> None:
        """Begin showing the cards that have come due."""
        self.elapsed += seconds
        self._in_view += seconds
        self._due = min(self._due + self.pace(speed) * max(seconds, 1e-6), 1e9)
        count, self._due = divmod(self._due, 1)
        if count:
            self.show(int(count), then, self._in_view >= GLIMPSE)

    def show(self, count: int, then: Callable[[Progress], None], glimpse: bool = True) -> None:
        if glimpse:
            self._in_view = 0
        self._enough.clear()
        self.chore.start(lambda: self._advance(count, glimpse), then)

    def collect(self, wait: bool) -> None:
        """Cut the slice short and take the machine back, or `wait` for all its cards."""
        if not wait:
            self._enough.set()
        self.chore.finish(None if wait else PATIENCE)

    def _advance(self, count: int, glimpse: bool) -> Progress:
        machine = self.training.machine
        before = machine.weights if count == 1 else None
        batches: list[Shown] = []
        while count and not self.training.done and not (batches and self._enough.is_set()):
            began = time.perf_counter()
            batches.append(self.training.advance(min(count, self._batch)))
            count -= len(batches[-1].cards)
            if time.perf_counter() - began > 2 * BATCH_SECONDS:
                self._batch = max(64, self._batch // 2)
            elif count and time.perf_counter() - began < BATCH_SECONDS:
                self._batch = min(2**16, self._batch * 2)
        shown = Shown(*map(np.concatenate, zip(*batches, strict=True)))
        card, cards = int(shown.cards[-1]), self.cards
        return Progress(
            shown,
            Glimpse(cards.picture(card), cards.retinas[card], cards.labels[card])
            if glimpse
            else None,
            None if before is None else machine.weights - before,
        )
