"""An operator at work behind a window: nothing here waits, and the panel draws what it holds.

Commands run in turn on a second thread, which alone changes the operator. All else belongs to
the thread that calls `collect`, `look` and `go` once a frame.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mark1 import limits
from mark1.camera import grey
from mark1.errors import Mark1Error
from mark1.machine.machine import Machine
from mark1.operating import decks, wording
from mark1.operating.cards import Card
from mark1.operating.command_queue import CommandQueue, QueuedCall
from mark1.operating.explanation import ExplanationStage, added_after, as_far_as
from mark1.operating.operator import Operator
from mark1.operating.pad import NewCard, Pad, Picture
from mark1.operating.pad_reader import PadReader
from mark1.operating.playback import Moment, Playback, explained, mistake_and_correction, moments_of
from mark1.operating.run import Pace, Progress
from mark1.operating.snapshot import Snapshot
from mark1.operating.teaching import Teaching

Command = Callable[..., object]  # takes the operator
Then = Callable[[Any], object]

IN_VIEW = 0.2  # the least time for which a card stays in view; faster would only flicker
MISTAKE_SECONDS = 1.4  # for which a card's answer is shown before the motors run
PATIENCE = 0.003  # how long a frame waits for the trainer to stop


class Controller:
    def __init__(self, operator: Operator, advising: bool = True) -> None:
        """Unless `advising`, its lines point to no key that an exhibit lacks."""
        operator.most_classes = limits.PANEL_CLASSES
        operator.check_room(len(operator.machine.classes))
        self.operator, self.work = operator, operator.work
        self.pad, self.pace, self.playback = Pad(), Pace(), Playback()
        self.commands, self.reader = CommandQueue(operator, self.say), PadReader()
        self._moment: Moment | None = None  # the latest, for as long as its card stays
        self.will_explain = False  # the next TEACH
        self.card: Card | None = None  # a deck's card, in the place of the pad
        self.snapshot = Snapshot.of(self.machine, self.pad.retina(self.machine))
        self._advising = advising
        self.line, self.alarm = self._welcome, False
        self._press: object = None  # of RUN, until the run is paused
        self._in_view = math.inf
        self._seen: object = None
        self._described = self.pad.version

    @property
    def machine(self) -> Machine:
        return self.work.machine

    @property
    def running(self) -> bool:
        return self._press is not None

    @property
    def busy(self) -> bool:
        return self.commands.busy

    @property
    def rehearsing(self) -> bool:
        """Whether a rehearsal is on show."""
        return bool(self.playback.moment and self.playback.moment.rehearsal)

    @property
    def stage(self) -> ExplanationStage | None:
        """Of the explanation on show."""
        return self.playback.moment.stage if self.playback.moment else None

    @property
    def step_in_view(self) -> Progress | None:
        return self._moment.step if self._moment else None

    @property
    def leisurely(self) -> bool:
        """Whether cards come slowly enough to be followed one by one."""
        return not (self.rehearsing or (self.running and self.pace.rate >= 3))

    @property
    def _welcome(self) -> str:
        return wording.welcome(self.machine) if self._advising else wording.WELCOME

    def say(self, line: str | None, alarm: bool = False) -> None:
        if line is not None:
            self.line, self.alarm, self._described = line, alarm, self.pad.version

    @contextmanager
    def noticing(self) -> Iterator[None]:
        """Turn bad input into a notice."""
        try:
            yield
        except (Mark1Error, OSError) as error:
            self._press = None
            self.say(wording.complaint(error), alarm=True)

    # Commands

    def adjust(
        self,
        command: Command,
        *arguments: object,
        then: Then | None = None,
        waiting: str | None = None,
    ) -> None:
        """Have `command(operator, *arguments)` done in turn. `then` gets its result, or `say`."""
        self.end_playback()
        call = partial(command, self.operator, *arguments)
        self.commands.add(QueuedCall(call, then or self.say, waiting))

    def do(self, command: Command, *arguments: object, **named: Any) -> None:
        """As `adjust`, but a run is paused first."""
        self.to_pad()
        self.adjust(command, *arguments, **named)

    def to_pad(self) -> None:
        """Take the deck away from the camera, which pauses the trainer."""
        self.end_playback()
        self._press = self.card = None

    def clear(self) -> None:
        self.to_pad()
        self.pad.clear()

    def undo_stroke(self) -> None:
        self.to_pad()
        self.pad.undo()

    def put_on_pad(self, picture: Picture) -> None:
        self.to_pad()
        self.pad.add(NewCard(picture))

    def open_picture(self, path: Path) -> None:
        self.do(
            lambda _: NewCard(grey(path), path), then=self.pad.add, waiting=f"Opening {path.name}…"
        )

    def fetch_card(self, label: str) -> None:
        """Put a card of that class on the pad, another each time."""
        waiting = decks.fetching(self.work.source)
        self.do(Operator.picture_of, label, self.pad.version, then=self.put_on_pad, waiting=waiting)

    def teach(self, label: str) -> None:
        self.end_playback()
        if self.card:
            return self.say("That card is from the deck. Draw one of your own to teach.")
        self.pad.spent = True
        picture = self.pad.retina(self.machine) if self.pad.switches else self.pad.picture()
        self.do(Operator.give_lesson, picture, label, then=self._taught)

    def _taught(self, lesson: Teaching) -> None:
        explaining, self.will_explain = self.will_explain, False
        if self.pad.spent and not self.commands.calls:  # or the visitor has gone on already
            moments = moments_of(lesson)
            self.playback.add(explained(moments[-1]) if explaining else moments)
        else:
            self.say(wording.lesson(lesson))

    def end_playback(self) -> None:
        self._enter(self.playback.clear())

    def _enter(self, moment: Moment | None) -> None:
        if moment and moment is not self._moment:
            self._moment, self.card = moment, moment.card
            self.say(moment.line)

    def start_or_pause(self) -> None:
        self.end_playback()
        self._press = None if self.running else object()
        self.pad.spent = True
        self.say("" if self.running else "Paused. STEP shows one card at a time.")

    def step(self) -> None:
        self._press, self.pad.spent, self._in_view = None, True, math.inf
        self._show(1)

    def explain(self) -> None:
        """Go through the step just made, or else the next one. If that has begun, go on."""
        if self.stage:
            return self.playback.skip()
        self.end_playback()
        self._press, last = None, self._moment
        if last and last.step and not last.explained and last.machine is self.operator.machine:
            self.playback.add(explained(last))
        elif not (self.card or self.pad.blank or self.pad.spent or self.will_explain):
            self.will_explain = True
            self.say(wording.EXPLAIN_WHICH)
        else:
            self.pad.spent, self.will_explain = True, False
            self._with_deck(Operator.show_until_corrected, then=self._explain_card)

    def _explain_card(self, step: Progress) -> None:
        if self.pad.spent:
            self.playback.add(explained(mistake_and_correction(step, 0)[-1]))

    def hold_up(self, card: Card) -> None:
        """Put a card before the camera, to be read and not learned."""
        self.to_pad()
        self.card, self.pad.spent = card, True
        self.say(wording.holding(card.label, Snapshot.of(self.machine, card.retina)))

    # Each frame

    def collect(self, wait: bool = False) -> None:
        """Cut the trainer's turn short, or `wait` for it, and follow up what has been done."""
        with self.noticing():
            self.commands.finish(None if wait else PATIENCE * self.running)
        self.commands.start_next()

    def look(self) -> None:
        """Bring `work` and `snapshot` up to date."""
        self._enter(moment := self.playback.moment)
        work, card, reader = self.commands.work, self.card, self.reader
        reader.follow(self.pad, work, in_view=not (card or moment or self.running))
        added = added_after(self.playback.elapsed) if self.stage is ExplanationStage.ADDING else 0
        seen = work, moment, self.pad.version, card, added, reader.text, reader.place
        if seen == self._seen:
            return
        self._seen, self.work = seen, replace(work, machine=moment.machine) if moment else work
        if reader.text:
            retina = reader.text.retinas[reader.place]
        else:
            retina = card.retina if card else self.pad.retina(self.machine)
        if not (moment or self._still_shows(self._moment)):
            self._moment = None
        self.snapshot = Snapshot.of(self.machine, retina)
        if (last := self._moment) and self.leisurely:
            self.snapshot = replace(self.snapshot, before=last.before, corrected=last.corrected)
        if self.stage:
            self.snapshot = as_far_as(self.snapshot, self.stage, added)
        if reader.text and not self.pad.spent:
            self.say(wording.several(reader.text.page, reader.place))
        elif self._described != self.pad.version:
            reading = not self.pad.blank and wording.reading(self.machine, self.snapshot)
            self.say(reading or self._welcome)

    def _still_shows(self, last: Moment | None) -> bool:
        """Whether its card is before the camera, and its machine has been shown no other."""
        if not last or last.card is not self.card or not self.pad.spent:
            return False
        then, now = (
            (m.plugboard, m.r_units, m.presentations) for m in (last.machine, self.machine)
        )
        return then == now

    def go(self, seconds: float) -> None:
        """Let time pass, and begin showing the cards that have come due."""
        self._in_view += seconds
        self.playback.update(seconds)
        with self.noticing():
            self.reader.update(seconds, self.pad, self.work)
        if self.running and not self.busy and (count := self.pace.due(seconds)):
            self._show(count)

    def settle(self) -> None:
        """Wait for whatever is under way."""
        while self.busy:
            self.collect(wait=True)
        self.reader.task.finish(None)

    def stop(self) -> None:
        """End any run, and wait for what the visitor has asked for."""
        self.to_pad()
        self.collect()
        while self.commands.owing:
            self.collect(wait=True)

    def _show(self, count: int) -> None:
        self.will_explain = False
        enough = self.commands.enough.is_set
        self._with_deck(Operator.show, count, self._press, enough, then=self._shown)

    def _with_deck(self, command: Command, *arguments: object, then: Then) -> None:
        work = self.operator.work
        fetching = None if self.operator.loader.ready(work) else decks.fetching(work.source)
        self.adjust(command, *arguments, then=then, waiting=fetching)

    def _shown(self, progress: Progress) -> None:
        run = self.operator.run
        assert run
        if run.done:
            self.pace.restart()
            self.do(lambda _: wording.ending(run.report, self.work.source, self._advising))
        elif self._in_view >= IN_VIEW and self.pad.spent:  # unless the pen has been taken up
            self.card, self._in_view = progress.card, 0
            if len(progress.shown.cards) == 1 and self.leisurely:
                share = 0.5 / self.pace.rate if self.running else math.inf
                self.playback.add(mistake_and_correction(progress, min(MISTAKE_SECONDS, share)))
            else:
                self.say(wording.passing(run, self.operator.loader.options.epochs))
