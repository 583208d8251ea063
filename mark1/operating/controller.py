"""The controller runs an operator behind a window, so that the window never has to wait.

Commands run in turn on a second thread, which alone changes the operator. Everything else belongs
to the window's thread, which calls `collect`, `refresh` and `advance` once for each frame.

Some words have one meaning here:

    work       the machine, its deck and the drawings, as one value that never changes
    showing    one card put before the camera, with the pulse that may follow
    step       the work before and after one or more showings
    moment     one view of a step in the slow playback
    stage      one part of an explanation

The controller is always in one `ControllerState`. These are the moves between them:

    Move                 From                  To
    edit_pad             any                   DRAWING
    teach                WAITING_TO_EXPLAIN    EXPLAINING, once the lesson has been given
                         any other             SHOWING, or HOLDING under the plain rule
    push                 any                   HOLDING
    release              HOLDING               SHOWING
    step, show_card      any                   SHOWING
    start_or_pause       RUNNING               SHOWING
                         any other             RUNNING
    explain              an untaught drawing   WAITING_TO_EXPLAIN
                         any other             EXPLAINING
    back_to_correction   SHOWING               REVIEWING
    go_on                REVIEWING             SHOWING
                         EXPLAINING            its next stage, and after the last SHOWING
    skip_to_end          EXPLAINING, REVIEWING or HOLDING: to SHOWING
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.machine.machine import Machine
from mark1.operating import decks, playback, teaching, wording
from mark1.operating.cards import Card
from mark1.operating.command_queue import CommandQueue, QueuedCall
from mark1.operating.explanation import ExplanationStage, as_far_as
from mark1.operating.operator import Operator
from mark1.operating.pad import Pad, Picture, Sheet
from mark1.operating.pad_reader import PadReader
from mark1.operating.playback import Moment, Playback
from mark1.operating.run import Act, Pace, Step
from mark1.operating.snapshot import Snapshot
from mark1.operating.wording import ENGLISH, Line, Wording, sentence

Command = Callable[..., object]  # its first argument is the operator
Then = Callable[[Any], object]  # what follows a command, and gets its result

CARD_SECONDS = 0.2  # the least time for which a card stays in view; faster would only flicker
MISTAKE_SECONDS = 1.4  # for which a card's answer is shown before the motors run
PATIENCE = 0.003  # seconds that a frame waits for the trainer


class ControllerState(Enum):
    DRAWING = auto()  # the pad is before the camera, and the pen adds to it
    WAITING_TO_EXPLAIN = auto()  # the same, and the next TEACH will be explained
    SHOWING = auto()  # what was just done is played, and stays in view; the pen starts a new card
    HOLDING = auto()  # a key is held down, and the motors get one pulse after another
    REVIEWING = auto()  # a correction stays in view, and its rehearsal waits to be shown
    EXPLAINING = auto()  # one stage of an explanation is in view
    RUNNING = auto()  # the trainer shows the deck


class Controller:
    """Holds what the panel draws: the work, the card in view, a snapshot and a line of text."""

    def __init__(self, operator: Operator, words: Wording = ENGLISH) -> None:
        operator.most_classes = limits.PANEL_CLASSES
        operator.check_room(len(operator.machine.classes))
        self.operator, self.work, self.words = operator, operator.work, words
        self.pad, self.pace, self.reader = Pad(), Pace(), PadReader()
        self.commands = CommandQueue(operator)
        self.card: Card | None = None  # a card that is before the camera in place of the pad
        self.state: ControllerState
        self._enter(ControllerState.DRAWING)
        self._card_seconds = math.inf  # for which the deck's card has been in view
        self._asked_at = 0  # the pad's version when the latest command was given
        self._snapshot_of: object = None
        self.say(wording.welcome(self.machine))
        self.refresh()

    @property
    def machine(self) -> Machine:
        """The machine in view. During a playback it is an earlier one than the operator's."""
        return self.work.machine

    @property
    def moment(self) -> Moment | None:
        return self.playback.moment

    @property
    def stage(self) -> ExplanationStage | None:
        return self.moment.stage if self.moment else None

    @property
    def running(self) -> bool:
        return self.state is ControllerState.RUNNING

    @property
    def drawing(self) -> bool:
        return self.state in (ControllerState.DRAWING, ControllerState.WAITING_TO_EXPLAIN)

    @property
    def rehearsing(self) -> bool:
        """Whether the cards of a rehearsal are passing before the camera."""
        return bool(self.card and self.moment and self.moment.step.act is Act.REHEARSAL)

    @property
    def readable(self) -> bool:
        """Whether cards come slowly enough to be followed one by one."""
        return not (self.rehearsing or (self.running and self.pace.rate >= 3))

    @property
    def line(self) -> str:
        """The text that says what has just happened."""
        return self.words.line(self._line)

    def say(self, line: Line | str, alarm: bool = False) -> None:
        self._line, self.alarm, self._pad_described = line, alarm, self.pad.version

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Show bad input as a notice, and stop any run or held key."""
        try:
            yield
        except (Mark1Error, OSError) as error:
            self.release()
            if self.running:
                self.state = ControllerState.SHOWING
            self.say(wording.complaint(error), alarm=True)

    # Commands

    def submit(
        self, command: Command, *arguments: object, waiting: str = "", then: Then | None = None
    ) -> None:
        """Queue `command(operator, *arguments)`. Its result goes to `then`, or else is said.

        `waiting` is the line to show if the command takes long.
        """
        self.skip_to_end()
        self._queue(command, *arguments, then=then or self.say, waiting=waiting)

    def _queue(self, command: Command, *arguments: object, then: Then, waiting: str = "") -> None:
        self._asked_at = time = self.pad.version

        def call() -> object:
            self.operator.history.time = time  # when it was asked for, however late it is done
            return command(self.operator, *arguments)

        self.commands.add(QueuedCall(call, then, waiting))

    def pause_and_submit(self, command: Command, *arguments: object, **named: Any) -> None:
        """Stop any run, put the pad before the camera, and then queue a command."""
        self.skip_to_end()
        self.card = None
        self._enter(ControllerState.DRAWING if self.drawing else ControllerState.SHOWING)
        self.submit(command, *arguments, **named)

    def undo(self, back: bool = True) -> None:
        """Take back the last thing that was done to the pad or to the work, or else redo it."""
        work_time = self._asked_at if self.commands.busy else self.operator.history.latest(back)
        if self.pad.history.latest(back) > work_time:
            self.edit_pad().move(back)
        else:
            self.pause_and_submit(Operator.undo if back else Operator.redo)

    def redo(self) -> None:
        self.undo(back=False)

    # Moves

    def _enter(self, state: ControllerState, playing: Playback | None = None) -> None:
        self.state, self.playback = state, playing or Playback()
        self._undo_group = object()  # the changes of one run, or of one held key, share this token
        self._go_to(0)

    def edit_pad(self) -> Pad:
        """Put the pad before the camera, and return it to be changed."""
        if not self.drawing:
            self._enter(ControllerState.DRAWING)
        self.card = None
        return self.pad

    def new_card(self) -> None:
        self.edit_pad().clear()

    def put_on_pad(self, picture: Picture) -> None:
        self.edit_pad().put(Sheet(picture))

    def fetch_card(self, label: str) -> None:
        """Put a card of this class on the pad, a different one each time."""
        self.pause_and_submit(Operator.picture_of, label, self.pad.version, then=self.put_on_pad)

    def show_card(self, card: Card) -> None:
        """Put a card before the camera, to be read and not learned."""
        self._enter(ControllerState.SHOWING)
        self.card = card
        self.say(wording.card_read(card, Snapshot.of(self.machine, card.retina)))

    def teach(self, label: str) -> None:
        """Press a TEACH key. Under the plain rule, it is held down until `release`."""
        self.skip_to_end()
        if self.card:
            return self.say(sentence("pad.not_yours"))
        retina = self.pad.retina(self.machine)
        explain = self.state is ControllerState.WAITING_TO_EXPLAIN
        if not retina.any():
            return self.say(sentence("pad.empty", label=label), alarm=True)
        picture = retina if self.pad.sheet.switches else self.pad.picture()
        self._hold(Operator.give_lesson, picture, label, then=partial(self._taught, explain))
        if explain or not self.work.plain:
            self.release()

    def push(self, r_unit: int, way: int) -> None:
        """Press a meter's plus (1) or minus (-1) key, and hold it down until `release`."""
        self.skip_to_end()
        if not self.snapshot.terms(r_unit).size:
            return self.say(sentence("hand.none_fires"))
        self._hold(Operator.pulse, self._retina(), r_unit, way, then=partial(self._pushed, r_unit))

    def release(self) -> None:
        """Let go of the key. The pulse that has begun is played to its end."""
        if self.state is ControllerState.HOLDING:
            self.state = ControllerState.SHOWING

    def start_or_pause(self) -> None:
        self.skip_to_end()
        pausing = self.running
        self._enter(ControllerState.SHOWING if pausing else ControllerState.RUNNING)
        self.say(sentence("run.paused") if pausing else "")

    def step(self) -> None:
        self._enter(ControllerState.SHOWING)
        self._card_seconds = math.inf
        self._submit_deck_command(Operator.show, 1, then=self._shown)

    def explain(self) -> None:
        """Press EXPLAIN. An explanation that is in view goes on to its next stage.

        Otherwise this explains the card that was just shown, or waits for TEACH if the pad has an
        untaught drawing, or shows cards of the deck until one is corrected and explains that.
        """
        if self.stage:
            return self.go_on()
        self.skip_to_end()
        by_hand = self.moment and self.moment.step.act is Act.HAND
        untaught = by_hand or self.state is ControllerState.DRAWING
        if self.playback.showing:
            self._enter(ControllerState.EXPLAINING, self.playback.explained())
        elif untaught and not (self.card or self.pad.blank):
            self._enter(ControllerState.WAITING_TO_EXPLAIN)
            self.say(sentence("explain.which"))
        else:
            self._enter(ControllerState.SHOWING)
            self._submit_deck_command(Operator.show_until_corrected, then=self._explain_card)

    def go_on(self) -> None:
        """Go to an explanation's next stage, or from a correction to its rehearsal."""
        self._go_to(self.playback.place + 1)

    def go_back(self) -> None:
        """Go to an explanation's previous stage."""
        self._go_to(self.playback.place - 1)

    def back_to_correction(self) -> None:
        """If a lesson with a rehearsal is in view, show the machine as its correction left it."""
        if not self.stage and (place := self.playback.end_of_correction) is not None:
            self._go_to(place)
            self.state = ControllerState.REVIEWING

    def skip_to_end(self) -> None:
        """Cut the playback short, and show how things ended."""
        self.release()
        if not self.playback.at_end:
            self._go_to(len(self.playback.moments))

    def _go_to(self, place: int) -> None:
        """Bring a moment of the playback into view."""
        self.playback.go_to(place)
        if not self.moment:
            return
        self.card = self.moment.card
        self.say(self.moment.line)
        if self.stage:
            self.state = ControllerState.EXPLAINING
        elif self.state in (ControllerState.EXPLAINING, ControllerState.REVIEWING):
            self.state = ControllerState.SHOWING

    # What follows a command

    def _hold(self, command: Command, *arguments: object, then: Then) -> None:
        """Give a command, and get ready to repeat it for as long as its key is held."""
        self._enter(ControllerState.HOLDING)
        self._pulse = partial(self._queue, command, *arguments, self._undo_group, then=then)
        self._pulse()

    def _submit_deck_command(self, command: Command, *arguments: object, then: Then) -> None:
        self.submit(command, *arguments, then=then, waiting=decks.fetching(self.work.source))

    def _play(self, playing: Playback) -> None:
        """Play what a command did, unless the user has gone on to something else meanwhile."""
        if self.drawing or self.commands.calls:
            return self.say(playing.moments[-1].line)
        self.playback = playing
        self._go_to(0)

    def _with_earlier_pulses(self, step: Step) -> Step:
        """Join a pulse to the earlier ones of the same held key."""
        return self.moment.step.then(step) if self.moment else step

    def _taught(self, explain: bool, lesson: teaching.Teaching) -> None:
        showing = lesson.correction[0]
        lesson.correction[0] = self._with_earlier_pulses(showing)
        playing = Playback(playback.of_lesson(lesson), showing)
        self._play(playing.explained() if explain else playing)

    def _pushed(self, r_unit: int, pulse: Step) -> None:
        step = self._with_earlier_pulses(pulse)
        self._play(Playback([Moment(step, wording.pushed(step, r_unit), self.card)]))

    def _explain_card(self, step: Step) -> None:
        self._play(playback.of_card(step, 0).explained())

    def _shown(self, step: Step) -> None:
        run = self.operator.run
        assert run
        if run.training.done:
            self.pace.restart()
            # Finding the cause of a poor run is slow, so it is left to the other thread.
            self.pause_and_submit(lambda _: wording.ending(run.training.report, self.work.source))
        elif self._card_seconds >= CARD_SECONDS and not self.drawing:
            self._card_seconds = 0
            if step.cards == 1 and self.readable:
                seconds = 0.5 / self.pace.rate if self.running else math.inf
                self._play(playback.of_card(step, min(MISTAKE_SECONDS, seconds)))
            elif self.running:
                self.card = step.card
                self.say(wording.passing(run.training, step.after))

    # Each frame

    def collect(self, wait: bool = False) -> None:
        """Follow up the command under way, if it has ended or if we are to `wait` for it."""
        patience = PATIENCE if self.running else 0
        with self.reporting_errors():
            self.commands.finish(None if wait else patience)
        self.commands.start_next()

    def refresh(self) -> None:
        """Bring `work`, `snapshot` and the line up to date."""
        work, reader = self.commands.work, self.reader
        if self.moment and self.playback.moments[-1].work is not work:
            self.skip_to_end()
            self.playback = Playback()  # the work has changed since, so this is out of date
        moment = self.moment
        reader.follow(self.pad, work, in_view=not (self.card or moment or self.running))
        added = self.playback.knobs_added
        sources = work, moment, self.pad.version, self.card, added, reader.text, reader.place
        if sources == self._snapshot_of:
            return
        self._snapshot_of, self.work = sources, moment.work if moment else work
        before = moment.step.before.machine if moment else None
        self.snapshot = Snapshot.of(self.machine, self._retina(), before)
        if self.stage:
            self.snapshot = as_far_as(self.snapshot, self.stage, added)
        if reader.text and self.drawing:
            self.say(wording.several(reader.text.page, reader.place))
        elif self._pad_described != self.pad.version:
            blank = self.pad.blank
            self.say(wording.welcome(self.machine) if blank else wording.reading(self.snapshot))

    def _retina(self) -> Picture:
        """Return the retina of whatever is before the camera."""
        if text := self.reader.text:
            return np.asarray(text.retinas[self.reader.place])
        return self.card.retina if self.card else self.pad.retina(self.machine)

    def advance(self, seconds: float, magnified: bool = False) -> None:
        """Let time pass. While the knobs are `magnified`, a rehearsal waits for the user."""
        self._card_seconds += seconds
        if magnified and self.playback.place == self.playback.end_of_correction:
            self.state = ControllerState.REVIEWING
        elif self.playback.update(seconds):
            self.go_on()
        with self.reporting_errors():
            self.reader.update(seconds, self.pad, self.work)
        if self.commands.busy:
            return
        if self.running and (count := self.pace.due(seconds)):
            most = self.operator.run.cards_per_frame if self.operator.run else 1
            self._submit_deck_command(
                Operator.show, min(count, most), self._undo_group, then=self._shown
            )
        elif self.state is ControllerState.HOLDING and self.moment and self.playback.moment_is_over:
            if teaching.goes_on_while_held(self.moment.step):
                self._pulse()
            else:
                self.release()

    def settle(self) -> None:
        """Wait for whatever is under way on other threads."""
        while self.commands.busy:
            self.collect(wait=True)
        self.reader.task.finish(None)

    def stop(self) -> None:
        """End any run, and wait for the changes that the user has asked for."""
        self.edit_pad()
        self.collect()
        while self.commands.has_unfinished_changes:
            self.collect(wait=True)
