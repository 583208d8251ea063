"""A run trains a machine a few cards at a time, and reports each stretch as a `Step`.

All of the panel's training goes through it: the deck, a correction and a rehearsal.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from mark1.hardware.potentiometers import weights_in_ticks
from mark1.machine.machine import Machine
from mark1.operating.cards import Card, Cards
from mark1.operating.snapshot import Snapshot
from mark1.operating.work import Work

RISING = 0.0
SPEEDS = (RISING, 1 / 3, 1.0, 4.0, 15.0, 60.0, 250.0, 1000.0, 4000.0, math.inf)  # cards a second
FIRST_RATE, DOUBLING = 4.0, 0.4  # a rising speed: cards a second, and seconds to double
FEWEST_PER_FRAME = 256  # cards, at full speed
FRAME_SECONDS = 0.008  # about how long the trainer works between two frames


class Act(Enum):
    """An act says what made the motors run."""

    DECK = "deck"
    CORRECTION = "correction"
    REHEARSAL = "rehearsal"
    HAND = "hand"


@dataclass(frozen=True, eq=False)
class Step:
    """A step is the work before and after some cards were shown. `card` was the last of them."""

    act: Act
    before: Work
    after: Work
    card: Card
    cards: int = 1
    answer: int = -1  # the class that was answered to the first card
    pulsed: bool = True
    for_margin: bool = False  # a pulse came of the margin alone; known for single showings

    def then(self, later: "Step") -> "Step":
        """Return this step and a later one, joined into one."""
        return replace(
            self,
            after=later.after,
            card=later.card,
            cards=self.cards + later.cards,
            pulsed=self.pulsed or later.pulsed,
            for_margin=self.for_margin or later.for_margin,
        )

    @property
    def was(self) -> Snapshot:
        return Snapshot.of(self.before.machine, self.card.retina)

    @cached_property
    def now(self) -> Snapshot:
        return Snapshot.of(self.after.machine, self.card.retina, self.before.machine)

    def knobs_turned(self) -> tuple[int, int]:
        """Return how many weights are higher after the step than before it, and how many lower."""
        was, now = (weights_in_ticks(w.machine.potentiometers) for w in (self.before, self.after))
        return int(np.count_nonzero(now > was)), int(np.count_nonzero(now < was))

    @property
    def target(self) -> int:
        return self.after.classes.index(self.card.label)

    @property
    def lamps_right(self) -> bool:
        """Whether the card now gets the right answer, and lights just the lamps of its class."""
        wanted = self.after.machine.codes[self.target]
        return self.now.answer == self.target and np.array_equal(self.now.lamps, wanted)


class Run:
    """A run remembers its place in the cards. The work may be changed between its steps."""

    def __init__(
        self, act: Act, work: Work, cards: Cards, epochs: int = 1, shuffle: bool = True
    ) -> None:
        self.act, self.cards, self.machine = act, cards, work.machine.copy()
        self.training = self.machine.training(cards.retinas, cards.labels, epochs, shuffle)
        self.cards_per_frame = FEWEST_PER_FRAME

    def advance(self, before: Work, count: int) -> Step:
        """Show the work's machine the next `count` cards."""
        began, usual = time.perf_counter(), before.machine.settings
        self.machine.state = before.machine.state
        if before.plain:
            self.machine.state = _with_rule(before.machine, 0, 0).state
        shown = self.training.advance(count)
        machine = _with_rule(self.machine, usual.margin, usual.shake)
        if self.act is Act.REHEARSAL:  # its thousands of shaken copies are not worth remembering
            machine.state = replace(machine.state, seen=before.machine.state.seen)
        after = before.trained_to(machine, shown.right, from_deck=self.act is Act.DECK)
        cards, pulsed = len(shown.cards), bool(shown.corrected.any())
        card = self.cards.card(shown.cards[-1])
        for_margin = cards == 1 and pulsed and _needed_margin(before, card, machine)
        rate = cards / (time.perf_counter() - began)
        self.cards_per_frame = max(FEWEST_PER_FRAME, int(rate * FRAME_SECONDS))
        return Step(self.act, before, after, card, cards, int(shown.answers[0]), pulsed, for_margin)

    def steps(self, work: Work, count: int) -> Iterator[Step]:
        """Go to the end, `count` cards at a time. Each step covers the whole run so far."""
        yield (so_far := self.advance(work, count))
        while not self.training.done:
            yield (so_far := so_far.then(self.advance(so_far.after, count)))


def same_knobs(one: Machine, other: Machine) -> bool:
    """Return whether every shaft stands alike in both, and every motor within its slack."""
    first, second = one.potentiometers, other.potentiometers
    return all(
        map(np.array_equal, (first.positions, first.slack), (second.positions, second.slack))
    )


def _with_rule(machine: Machine, margin: float, shake: float) -> Machine:
    """Return a copy with another margin and shake. `Machine.change` is too slow for each frame."""
    settings = machine.settings.model_copy(update={"margin": margin, "shake": shake})
    (changed := machine.copy()).state = replace(machine.state, settings=settings)
    return changed


def _needed_margin(before: Work, card: Card, after: Machine) -> bool:
    """Return whether one showing of a card would have gone otherwise with no margin.

    All chance follows the count of cards shown, so a twin of the machine meets the same noise.
    """
    if not before.margin:
        return False
    twin = _with_rule(before.machine, 0, before.machine.settings.shake)
    twin.training(card.retina, [card.label]).advance(1)
    return not same_knobs(twin, after)


class Pace:
    """Works out how many cards come due as time passes."""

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
