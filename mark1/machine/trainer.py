"""The trainer: shows the cards pass after pass, names their classes, and keeps the record."""

import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.association import AssociationUnits
from mark1.hardware.compiled import FEW
from mark1.hardware.compiled.layout import Activity, Bay, Codes
from mark1.hardware.compiled.partner import with_partner
from mark1.hardware.potentiometers import Potentiometers
from mark1.hardware.randomness import FACES, RandomStream
from mark1.hardware.response import NO_ANSWER
from mark1.hardware.retina import Retinas, is_steady
from mark1.hardware.rule import PROCEDURES, Rule, learn
from mark1.hardware.settings import Settings
from mark1.machine.activity_cache import ActivityCache, Cards
from mark1.machine.classes import Label
from mark1.machine.recording import Recording
from mark1.machine.report import Bookmark, Pass, Report

SLICE = 2**30  # cards times positions, between two looks at Ctrl-C


class Trainable(Protocol):
    """What the trainer needs of a machine."""

    presentations: int
    bookmark: Bookmark | None

    @property
    def classes(self) -> list[Label]: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def association(self) -> AssociationUnits: ...
    @property
    def potentiometers(self) -> Potentiometers: ...
    @property
    def code_table(self) -> Codes: ...


class Shown(NamedTuple):
    """What happened at each presentation. Answers are class numbers, from before the pulse."""

    cards: Cards
    answers: NDArray[np.int32]
    right: NDArray[np.bool_]
    corrected: NDArray[np.bool_]


class Training:
    """A run in progress. However it is cut into calls of `advance`, it ends the same."""

    def __init__(
        self,
        machine: Trainable,
        retinas: Retinas,
        targets: NDArray[np.int32] | None,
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
        self.machine, self.retinas, self.targets = machine, retinas, targets
        self.epochs, self.shuffle, self.record = int(epochs), bool(shuffle), record
        self.report = Report(retinas, targets, machine.classes, machine.settings)
        self._cache: ActivityCache | None = None
        self._began, self._pass = machine.presentations, Pass()
        mark = machine.bookmark
        if mark and mark.so_far.cards < len(retinas) and mark.deck == self._checksum:
            self._began, self._pass = mark.began, mark.so_far
        self._deal()
        if record:
            record.begin(machine.potentiometers)
        if not epochs:
            self.report.stopped = "epochs"

    @property
    def done(self) -> bool:
        return self.report.stopped != "unfinished"

    def advance(self, count: int) -> Shown:
        """Show the next `count` cards, or as many as remain."""
        nothing = Shown(*(np.empty(0, kind) for kind in (np.int64, np.int32, bool, bool)))
        return Shown(*map(np.concatenate, zip(nothing, *self._slices(count), strict=True)))

    def finish(self, progress: Callable[[int], object] | None = None) -> Report:
        """Run to the end. `progress` is told how many more cards have been shown, now and then."""
        for shown in self._slices(self.epochs * len(self.retinas)):
            if progress:
                progress(len(shown.cards))
        return self.report

    def _slices(self, count: int) -> Iterator[Shown]:
        machine = self.machine
        try:
            while count > 0 and not self.done:
                for activity, lit in self._activity(count):
                    with machine.potentiometers.all_or_nothing():
                        shown = self._show(activity, lit)
                    self._count(shown)
                    count -= len(lit)
                    yield shown
        finally:
            if self._pass.cards:
                machine.bookmark = Bookmark(self._checksum, self._began, self._pass)

    def _activity(self, count: int) -> Iterator[tuple[Activity, NDArray[np.bool_]]]:
        """The next cards of this pass in short slices, until the machine sees them differently."""
        machine = self.machine
        if not (self._cache and self._cache.suits(machine.association, machine.settings)):
            again = self.report.epochs + 1 < self.epochs
            self._cache = ActivityCache(self.retinas, machine.association, machine.settings, again)
        cards = self._order[self._pass.cards :][:count]
        most = min(2**15, 1 + SLICE // machine.potentiometers.bay.positions.size)
        for (units, spans, _), lit in self._cache.parts(cards, machine.presentations):
            while len(lit):
                if not self._cache.suits(machine.association, machine.settings):
                    return
                size = min(most, self.record.until_next) if self.record else most
                yield Activity(units, spans[:size]), lit[:size]
                spans, lit = spans[size:], lit[size:]

    def _show(self, activity: Activity, lit: NDArray[np.bool_]) -> Shown:
        turns = slice(self._pass.cards, self._pass.cards + len(lit))
        machine, truth, rule = self.machine, self._truth[turns], self._rule()
        codes, named, clock = machine.code_table, self._name(truth), machine.presentations

        def show(bay: Bay, activity: Activity) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
            results = np.empty(len(lit), np.int32), np.empty(len(lit), bool)
            learn.plainly_if(len(lit) <= FEW)(rule, bay, codes, activity, named, clock, *results)
            return results

        bay, (last,) = machine.potentiometers.bay, self.report.history[-1:] or [Pass()]
        calm = 8 * last.corrections < last.cards and not rule.decay and is_steady(machine.settings)
        answers, corrected = with_partner(show, bay, activity) if calm else show(bay, activity)
        answers[~lit] = NO_ANSWER
        return Shown(self._order[turns], answers, answers == truth, corrected)

    def _name(self, truth: NDArray[np.int32]) -> NDArray[np.int32]:
        """The classes that the trainer calls out."""
        s, classes = self.machine.settings, len(self.machine.classes)
        if s.procedure != "spontaneous" and self.targets[0] == NO_ANSWER:
            raise Mark1Error(f"procedure {s.procedure!r} needs labels")
        if s.procedure != "spontaneous" and not s.trainer_error:
            return truth
        rolls = RandomStream.TRAINER.roll(s.seed, self.machine.presentations, len(truth), 2)
        slip, choice = rolls.astype(np.int32).T
        if s.procedure == "spontaneous":
            return np.asarray(choice % classes)
        wrong = (truth + 1 + choice % (classes - 1)) % classes
        return np.where(slip < s.trainer_error * FACES, wrong, truth)

    def _rule(self) -> Rule:
        s, pots = self.machine.settings, self.machine.potentiometers
        switches = PROCEDURES.index(s.procedure), s.response == "winner", s.system == "gamma"
        return Rule(*switches, pots.step, pots.margin, s.decay)

    def _count(self, shown: Shown) -> None:
        machine, report = self.machine, self.report
        self._pass = Pass(
            self._pass.cards + len(shown.cards),
            self._pass.errors + len(shown.cards) - int(np.count_nonzero(shown.right)),
            self._pass.corrections + int(np.count_nonzero(shown.corrected)),
        )
        machine.presentations += len(shown.cards)
        if self._pass.cards == len(self.retinas):
            report.history.append(self._pass)
            report.classes, report.settings = machine.classes, machine.settings
            report.dead_units = int(np.count_nonzero(machine.association.dead))
            report.own_wiring = not machine.association.plugboard.random
            if not self._pass.corrections:
                report.stopped = "converged"
            elif report.epochs == self.epochs:
                report.stopped = "epochs"
            machine.bookmark = None
            self._began, self._pass = machine.presentations, Pass()
            if self.done:
                self._cache = None
            elif self.shuffle:
                self._deal()
        if self.record:
            self.record.note(machine.potentiometers, len(shown.cards))

    def _deal(self) -> None:
        """Put the cards in order for a pass."""
        self._order: Cards = np.arange(len(self.retinas))
        self._truth = self.targets
        if self.shuffle and len(self.retinas) > 1:
            order = RandomStream.ORDER.generator(self.machine.settings.seed, self._began)
            order.shuffle(self._order)
            self._truth = self.targets.take(self._order)

    @cached_property
    def _checksum(self) -> int:
        return zlib.crc32(self.retinas.data, zlib.crc32(self.targets.data, self.shuffle))
