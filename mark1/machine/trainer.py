"""The trainer: shows the cards pass after pass, names their classes, and keeps the record."""

import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mark1 import speed
from mark1.errors import Mark1Error
from mark1.hardware import rule
from mark1.hardware.association import Activity
from mark1.hardware.randomness import FACES, RandomStream
from mark1.hardware.response import NO_ANSWER, Answers
from mark1.hardware.retina import Retinas
from mark1.machine.recording import Recording
from mark1.machine.report import Bookmark, Pass, Report
from mark1.machine.seen import fingerprints
from mark1.machine.state import State

Cards = NDArray[np.int64]  # places in the deck
Marks = NDArray[np.bool_]  # one for each card

BATCH_SECONDS = 0.05  # compiled code does not notice Ctrl-C, so it is given short batches
FEWEST = 16  # cards in a batch
KEPT_BYTES = 2**29  # the most activity that is kept from pass to pass


class Trainable(Protocol):
    state: State


class Shown(NamedTuple):
    """What happened at each presentation. Answers are class numbers, from before the pulse."""

    cards: Cards
    answers: Answers
    right: Marks
    corrected: Marks


class Training:
    """A run in progress. However it is cut into calls of `advance`, it ends the same."""

    def __init__(
        self,
        machine: Trainable,
        retinas: Retinas,
        targets: Answers | None,
        epochs: int,
        shuffle: bool,
        record: Recording | None,
    ) -> None:
        if not isinstance(epochs, int | np.integer) or epochs < 0:
            raise Mark1Error(f"epochs cannot be {epochs!r}: it should be a whole number, 0 or more")
        if not len(retinas):
            raise Mark1Error("there are no cards to train on")
        if targets is None:
            targets = np.full(len(retinas), NO_ANSWER, np.int32)
        state = machine.state
        self.machine, self.retinas, self.targets = machine, retinas, targets
        self.epochs, self.shuffle, self.record = int(epochs), bool(shuffle), record
        self.report = Report(retinas, targets, state.classes, state.settings)
        self._fingerprints = fingerprints(retinas)
        self._unlit = self._fingerprints == 0
        self._kept: dict[object, Activity | None] = {}
        self._batch = min(2**13, FEWEST + 2**27 // state.pots.positions.size)
        self._began, self._pass = state.presentations, Pass()
        if state.bookmark and self._takes_up(state.bookmark):
            self._began, self._pass = state.bookmark.began, state.bookmark.so_far
        self._deal()
        if record:
            record.begin(state.pots)
        if not epochs:
            self.report.stopped = "epochs"

    @property
    def done(self) -> bool:
        return self.report.stopped != "unfinished"

    def advance(self, count: int) -> Shown:
        """Show the next `count` cards, or as many as remain."""
        nothing = Shown(*(np.empty(0, kind) for kind in (np.int64, np.int32, bool, bool)))
        return Shown(*map(np.concatenate, zip(nothing, *self._batches(count), strict=True)))

    def finish(self, progress: Callable[[int], object] | None = None) -> Report:
        """Run to the end. `progress` is told how many more cards have been shown, now and then."""
        for shown in self._batches(self.epochs * len(self.retinas)):
            if progress:
                progress(len(shown.cards))
        return self.report

    def _batches(self, count: int) -> Iterator[Shown]:
        """Show up to `count` cards, in batches that each lie within one pass."""
        run, several_passes = speed.for_job(count), count > len(self.retinas)
        while count > 0 and not self.done:
            kept = self._kept_activity(run) if several_passes else None
            size = min(count, self._batch, self.record.until_next if self.record else count)
            start, state = time.perf_counter(), self.machine.state
            cards = self._order[self._pass.cards :][:size]
            # A slice copies nothing.
            places = cards if self.shuffle else slice(cards[0], cards[-1] + 1)
            if kept is None:
                activity = state.look(self.retinas[places], run, state.presentations, training=True)
            else:
                activity = kept[places]
            shown = Shown(cards, *self._show(places, activity, run))
            seconds = time.perf_counter() - start
            self._batch = min(2**15, FEWEST + int(len(cards) * BATCH_SECONDS / (seconds + 1e-6)))
            count -= len(cards)
            yield shown

    def _kept_activity(self, run: speed.Runner) -> Activity | None:
        """Return the activity for the whole deck, unless it varies or would fill the memory."""
        state = self.machine.state
        if state.settings.shake or state.settings.noise:
            return None
        key = run, state.units, state.settings.dead_cells
        if key not in self._kept:
            fits = len(self.retinas) * state.settings.a_units * 4 <= KEPT_BYTES
            if not fits:
                sample = self.retinas[np.linspace(0, len(self.retinas) - 1, speed.FEW).astype(int)]
                bytes_each = state.look(sample, run).nbytes / len(sample)
                fits = bytes_each * len(self.retinas) <= KEPT_BYTES
            self._kept = {key: state.look(self.retinas, run) if fits else None}
        return self._kept[key]

    def _show(
        self, cards: Cards | slice, activity: Activity, run: speed.Runner
    ) -> tuple[Answers, Marks, Marks]:
        """Let the rule learn from one batch, and give the machine its new state.

        Return the answers, which of them were right, and which cards led to a pulse.
        """
        state, truth = self.machine.state, self.targets[cards]
        switches, named = rule.Rule.of(state.settings), self._named_classes(truth)
        pots, answers, corrected = run(rule.learn)(
            switches, state.pots, state.codes, activity, named, state.presentations
        )
        answers[self._unlit[cards]] = NO_ANSWER
        right = answers == truth
        so_far = Pass(
            self._pass.cards + len(truth),
            self._pass.errors + len(truth) - int(np.count_nonzero(right)),
            self._pass.corrections + int(np.count_nonzero(corrected)),
        )
        finished = so_far.cards == len(self.retinas)
        self.machine.state = replace(
            state,
            pots=pots,
            presentations=state.presentations + len(truth),
            bookmark=None if finished else Bookmark(self._checksum, self._began, so_far),
            seen=state.seen if self.report.epochs else state.seen.plus(self._fingerprints[cards]),
        )
        self._pass = so_far
        if finished:
            self._end_pass()
        if self.record:
            self.record.note(pots, len(truth))
        return answers, right, corrected

    def _named_classes(self, truth: Answers) -> Answers:
        """Return the classes that the trainer calls out. With no teacher, they are random."""
        state = self.machine.state
        settings, classes = state.settings, len(state.classes)
        taught = settings.procedure != "spontaneous"
        if taught and self.targets[0] == NO_ANSWER:
            raise Mark1Error(f"procedure {settings.procedure!r} needs labels")
        if taught and not settings.trainer_error:
            return truth
        rolls = RandomStream.TRAINER.roll(settings.seed, state.presentations, len(truth), 2)
        slip, choice = rolls.astype(np.int32).T
        if not taught:
            return np.asarray(choice % classes)
        wrong = (truth + 1 + choice % (classes - 1)) % classes
        return np.where(slip < settings.trainer_error * FACES, wrong, truth)

    def _end_pass(self) -> None:
        """Add the pass to the report, and then stop or deal the cards again."""
        state, report = self.machine.state, self.report
        report.history.append(self._pass)
        report.classes, report.settings = state.classes, state.settings
        report.dead_units = int(np.count_nonzero(state.units.dead))
        report.own_wiring = not state.units.plugboard.random
        if not self._pass.corrections:
            report.stopped = "converged"
        elif report.epochs == self.epochs:
            report.stopped = "epochs"
        self._began, self._pass = state.presentations, Pass()
        if self.done:
            self._kept = {}
        elif self.shuffle:
            self._deal()

    def _deal(self) -> None:
        """Put the cards in order for a pass."""
        self._order: Cards = np.arange(len(self.retinas))
        if self.shuffle and len(self.retinas) > 1:
            seed = self.machine.state.settings.seed
            RandomStream.ORDER.generator(seed, self._began).shuffle(self._order)

    def _takes_up(self, bookmark: Bookmark) -> bool:
        """Return whether the pass that was left unfinished was a pass through this very deck."""
        if bookmark.so_far.cards >= len(self.retinas):
            return False
        # Files of formats 1 and 2 have a checksum of the retinas themselves, which takes longer.
        return bookmark.deck == self._checksum or bookmark.deck == self._checksum_of(self.retinas)

    @cached_property
    def _checksum(self) -> int:
        return self._checksum_of(self._fingerprints)

    def _checksum_of(self, cards: NDArray[np.generic]) -> int:
        return zlib.crc32(cards.data, zlib.crc32(self.targets.data, self.shuffle))
