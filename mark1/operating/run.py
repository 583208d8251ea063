"""A training run that goes a few cards at a time, and the pace at which they come."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mark1.machine.machine import Machine
from mark1.machine.report import Report
from mark1.machine.trainer import Shown, Training
from mark1.operating.cards import Card, Cards
from mark1.operating.decks import DeckOptions

RISING = 0.0
SPEEDS = (RISING, 1 / 3, 1.0, 4.0, 15.0, 60.0, 250.0, 1000.0, 4000.0, math.inf)  # cards a second
FIRST_RATE, DOUBLING = 4.0, 0.4  # a rising speed: cards a second, and seconds to double
BATCH_SECONDS = 0.0005


class Progress(NamedTuple):
    """Some cards have been shown, of which `card` was the last."""

    before: Machine
    after: Machine
    shown: Shown
    card: Card


class DeckRun:
    """It trains a machine of its own, and hands out copies."""

    _own: Machine
    _latest: Machine  # the copy that was last handed out
    _training: Training

    def __init__(self, machine: Machine, cards: Cards, options: DeckOptions) -> None:
        self.cards, self._options, self._batch = cards, options, 64
        self._take(machine)

    @property
    def report(self) -> Report:
        return self._training.report

    @property
    def done(self) -> bool:
        return self._training.done

    def goes_on(self, machine: Machine, cards: Cards) -> bool:
        """Whether this run is unfinished, and the machine has seen no other cards since."""
        same = cards is self.cards and machine.presentations == self._latest.presentations
        return same and not self.done

    def advance(self, machine: Machine, count: int, enough: Callable[[], bool]) -> Progress:
        """Show `count` cards, or fewer once `enough` says so."""
        if machine is not self._latest:  # a knob or a switch has been turned
            passes = self.report.history
            self._take(machine)
            self.report.history.extend(passes)
        batches: list[Shown] = []
        while count and not self.done and not (batches and enough()):
            began = time.perf_counter()
            batches.append(self._training.advance(min(count, self._batch)))
            count -= len(batches[-1].cards)
            if time.perf_counter() - began > 2 * BATCH_SECONDS:
                self._batch = max(64, self._batch // 2)
            elif count and time.perf_counter() - began < BATCH_SECONDS:
                self._batch = min(2**16, self._batch * 2)
        shown = Shown(*map(np.concatenate, zip(*batches, strict=True)))
        self._latest = self._own.copy()
        return Progress(machine, self._latest, shown, self.cards.card(int(shown.cards[-1])))

    def _take(self, machine: Machine) -> None:
        cards, options = self.cards, self._options
        self._latest, self._own = machine, machine.copy()
        self._training = self._own.training(
            cards.retinas, cards.labels, options.epochs, options.shuffle
        )


class Pace:
    """How many cards come due as time passes."""

    def __init__(self) -> None:
        self.speed = RISING
        self.restart()

    def restart(self) -> None:
        self._elapsed, self._due = 0.0, 1.0

    @property
    def rate(self) -> float:
        return self.speed or FIRST_RATE * 2 ** min(self._elapsed / DOUBLING, 30)

    def due(self, seconds: float) -> int:
        self._elapsed += seconds
        count, self._due = divmod(min(self._due + self.rate * max(seconds, 1e-6), 1e9), 1)
        return int(count)
