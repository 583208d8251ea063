"""The operator does everything that can be done to a user's work, and can undo it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.machine.classes import Label, as_classes, check_known, label_text
from mark1.machine.machine import Machine
from mark1.operating import decks, rebuilding, teaching, wording
from mark1.operating.cards import Card, Cards, as_picture, of_drawings
from mark1.operating.decks import DeckLoader, DeckOptions
from mark1.operating.pad import Picture
from mark1.operating.run import Act, Run, Step
from mark1.operating.teaching import Teaching
from mark1.operating.undo import Change, UndoHistory
from mark1.operating.work import Drawing, Work
from mark1.stimuli.deck import Deck

SEARCH = 200  # cards that are gone through, to find one worth explaining
CHANGES_KEPT = 50  # for undoing


class Operator:
    """Works a machine as the panel does: it teaches, runs a deck, keeps drawings, and undoes.

    The machine that it is given stays as it is. `machine` is the one that now stands.
    Each change goes through `apply`. Most methods return the line that the panel would show.
    """

    def __init__(
        self,
        machine: Machine | Work,
        deck: StrPath | Deck | None = None,
        loader: DeckLoader | None = None,
    ) -> None:
        if not isinstance(machine, Machine | Work):
            raise Mark1Error(f"an operator needs a Machine, not {machine!r:.60}")
        self.loader = loader or DeckLoader(DeckOptions())
        work = machine if isinstance(machine, Work) else Work(machine, None)
        self.work = work if deck is None else replace(work, source=self.loader.accept(deck))
        self.rehearsing = True  # after each lesson, except under the plain rule
        self.private = False  # whether new drawings are private, as an exhibit's are
        self.history = UndoHistory[Work](CHANGES_KEPT)
        self.most_classes = limits.CLASSES
        self.on_change: Callable[[Work, bool], None] = lambda work, replaces: None
        self.run: Run | None = None

    @property
    def machine(self) -> Machine:
        return self.work.machine

    @property
    def plain(self) -> bool:
        """The PLAIN RULE switch: a lesson is one showing, with no margin, rehearsal or shaking."""
        return self.work.plain

    @plain.setter
    def plain(self, on: bool) -> None:
        if on != self.plain:
            self.apply(replace(self.work, plain=bool(on)), Change("the change of rule"))

    def __repr__(self) -> str:
        drawings, deck = len(self.work.drawings), decks.title(self.work.source)
        return f"<Operator of {self.machine!r}, deck {deck!r}, drawings: {drawings}>"

    # The one way in

    def apply(self, work: Work, change: Change) -> None:
        """Make `work` the present work. Undo, autosave and redrawing follow from this."""
        self.check_room(len(work.machine.classes))
        self.history.add(change, self.work)
        self._become(work, change.replaces_work)

    @contextmanager
    def altering(self, what: str, key: object = None) -> Iterator[Machine]:
        """Give a copy of the machine to be changed, and apply it unless there is an error."""
        machine = self.machine.copy()
        yield machine
        self.apply(replace(self.work, machine=machine), Change(what, key))

    def undo(self) -> str:
        return self._move(back=True)

    def redo(self) -> str:
        return self._move(back=False)

    def _move(self, back: bool) -> str:
        if not (self.history.past if back else self.history.future):
            return f"There is nothing to {'undo' if back else 'redo'}."
        change, work = self.history.move(self.work, back)
        self._become(work, change.replaces_work or change.archive_before_undo)
        return f"{'Undid' if back else 'Redid'} {change.what}."

    def _become(self, work: Work, replaces: bool) -> None:
        self.work = work
        self.on_change(work, replaces)

    def check_room(self, classes: int) -> None:
        if classes > self.most_classes:
            raise Mark1Error(f"there is room for {self.most_classes} classes, not {classes}")

    # Reading, teaching and running

    def read(self, picture: Any) -> Label | None:
        """Return the class that the machine answers, or None."""
        return self.machine.predict(self.machine.see([as_picture(picture)]))[0]

    def teach(self, picture: Any, label: Label) -> str:
        """Press TEACH once: correct the machine until it is right, and then rehearse."""
        return wording.ENGLISH.line(wording.lesson(self.give_lesson(picture, label)))

    def give_lesson(self, picture: Any, label: Label, key: object = None) -> Teaching:
        """Teach a picture, and return every step. Calls with the same `key` are undone as one.

        A picture that was taught before is kept under the later name.
        """
        check_known([label], self.machine.classes)
        drawing = Drawing(as_picture(picture).copy(), label_text(label), private=self.private)
        if not self.machine.see([drawing.picture]).any():
            raise Mark1Error(f"the camera sees nothing. Draw first, then press TEACH {label}")
        others = [d for d in self.work.drawings if not np.array_equal(d.picture, drawing.picture)]
        work = replace(self.work, drawings=(*others, drawing))
        lesson = teaching.teach(work, self._known(work), self.rehearsing)
        self.apply(lesson.last.after, Change(f"teaching {label}", key))
        return lesson

    def pulse(self, retina: Picture, r_unit: int, way: int, key: object = None) -> Step:
        """Pulse the motors of one R-unit's firing A-units, up (1) or down (-1)."""
        before, machine = self.work, self.machine.copy()
        # For the recorder, the card was answered rightly if the lamp was already as it is pushed.
        right = machine.read(retina).lamps[:, r_unit] == (way > 0)
        machine.pulse(retina, np.where(np.arange(machine.r_units) == r_unit, way, 0))
        self.apply(before.trained_to(machine, right, False), Change("the pulses by hand", key))
        return Step(Act.HAND, before, self.work, Card(retina, retina, ""))

    def delete_drawing(self, drawing: Drawing) -> str:
        others = tuple(other for other in self.work.drawings if other is not drawing)
        self.apply(replace(self.work, drawings=others), Change("deleting a drawing"))
        return "The drawing is deleted. To unlearn it too, press ZERO and then RUN."

    def _known(self, work: Work) -> Cards | None:
        """Return the deck's cards that a rehearsal should keep the machine from forgetting."""
        wanted = self.rehearsing and not work.plain and work.from_decks
        sample = self.loader.sample(work) if wanted else None
        return teaching.known_cards(work, sample) if sample else None

    def show(self, count: int = sys.maxsize, key: object = None) -> Step:
        """Show the deck's next cards, or make a whole run. Calls with one `key` undo as one."""
        if not isinstance(count, int | np.integer) or count < 1:
            raise Mark1Error(f"count cannot be {count!r}: it should be a whole number, 1 or more")
        run, cards = self.run, self.loader.cards(self.work)
        same_place = run and run.machine.presentations == self.machine.presentations
        if not (run and same_place and run.cards is cards) or run.training.done:
            self.run = run = self._deck_run(self.work)
        step, long = run.advance(self.work, count), bool(count > 1 or key)
        what = "the run" if long else "the step"
        self.apply(step.after, Change(what, key, archive_before_undo=long))
        return step

    def _deck_run(self, work: Work) -> Run:
        loader = self.loader
        return Run(Act.DECK, work, loader.cards(work), loader.epochs(work), loader.options.shuffle)

    def show_until_corrected(self) -> Step:
        """Show cards until one turns the motors. At first, only a misread one will do."""
        key = object()
        for number in range(SEARCH):
            step = self.show(1, key)
            telling = step.pulsed and (number >= SEARCH / 2 or step.answer != step.target)
            if telling or (self.run and self.run.training.done):
                break
        return step

    def picture_of(self, label: str, number: int) -> Picture:
        """Return a picture of a class, from the deck or the drawings. Each `number` has its own."""
        for cards in self.loader.sample(self.work), of_drawings(self.work.public):
            if cards and len(places := np.flatnonzero(cards.labels == label)):
                return cards.card(places[number % len(places)]).picture
        raise Mark1Error(f"there is no card of {label}: the deck has none, and none has been drawn")

    # Switches and knobs

    def change(self, **settings: Any) -> str:
        """Change settings. A share of `dead_units` takes the place of any knocked out singly."""
        was = dict(self.machine.settings)
        with self.altering("the change of settings", key=(*settings,)) as machine:
            machine.change(**settings)
            if "dead_units" in settings:
                machine.knock_out(slice(None), False)
        changed = [f"{name} is {new}" for name, new in self.machine.settings if new != was[name]]
        return f"Now {', '.join(changed)}.".replace("_", " ") if changed else "Done."

    def turn(self, r_unit: int, a_unit: int, value: float) -> str:
        with self.altering(f"turning the knob of A-unit {a_unit}", (r_unit, a_unit)) as machine:
            machine.set_weight(r_unit, a_unit, value)
        stands = wording.signed(self.machine.weights[r_unit, a_unit])
        return f"The knob of A-unit {a_unit} is at {stands}."

    def zero(self) -> str:
        (machine := self.machine.copy()).zero()
        self.take_up(self.work.restarted(machine, self.work.source), "zeroing")
        if left := np.count_nonzero(machine.weights):
            return f"Faults keep {left:,} of the knobs from zero. Any others are back there."
        return "Every potentiometer is back at zero. UNDO, at the top, restores them."

    def knock_out(self, units: Any, dead: bool = True) -> str:
        """Unplug some A-units or plug them back in, whatever made them dead."""
        with self.altering("knocking out" if dead else "the repair") as machine:
            machine.knock_out(machine.dead_units)
            machine.change(dead_units=0)
            machine.knock_out(units, dead)
        return wording.dead_units(self.machine)

    # Classes, decks and other machines

    def take_up(self, work: Work, what: str) -> None:
        """Put other work in the place of the present."""
        self.apply(work, Change(what, replaces_work=True))

    def add_class(self, name: Label) -> str:
        return self._set_classes([*self.machine.classes, name], f"adding {name}")

    def remove_class(self, name: Label) -> str:
        check_known([name], self.machine.classes)
        rest = [other for other in self.machine.classes if label_text(other) != label_text(name)]
        return self._set_classes(rest, f"removing {name}")

    @property
    def can_retrain(self) -> bool:
        """Whether a new machine could be shown the kinds of card that this one has learned."""
        source = self.work.source
        return not self.work.from_decks or bool(source and self.loader.may_read(source))

    def _set_classes(self, classes: Sequence[Label], what: str) -> str:
        source = decks.covering(self.work.source, as_classes(classes))
        work = rebuilding.with_classes(self.work, classes, source, self.can_retrain)
        return self._rebuild(work, what, self.work.from_decks)

    def new_classes(self, classes: Sequence[Label]) -> str:
        """Start again with a machine for these classes."""
        work = rebuilding.afresh(self.work, classes, decks.suiting(as_classes(classes)))
        return self._rebuild(work, "the new set of classes")

    def rename_class(self, old: Label, new: Label) -> str:
        check_known([old], self.machine.classes)
        work, machine, old = self.work, self.machine.copy(), label_text(old)
        machine.rename([new if label_text(name) == old else name for name in machine.classes])
        new = label_text(new)
        drawings = tuple(replace(d, label=new) if d.label == old else d for d in work.drawings)
        source = decks.covering(work.source, machine.classes)
        self.apply(
            replace(work, machine=machine, source=source, drawings=drawings), Change("renaming")
        )
        return f"{old} is now called {new}. {wording.what_runs(self.work)}"

    def forget_drawings(self) -> str:
        self.take_up(replace(self.work, drawings=()), "forgetting the drawings")
        return "Your drawings are forgotten. UNDO, at the top, brings them back."

    def rewire(self) -> str:
        work, seed = self.work, (self.machine.settings.seed + 1) % 2**63
        rewired = rebuilding.afresh(work, work.machine.classes, work.source, seed=seed)
        return self._rebuild(rewired, "rewiring")

    def switch(self, preset: str) -> str:
        if preset == self.machine.settings.preset:
            return "That is the machine that you have."
        return self._rebuild(rebuilding.with_preset(self.work, preset), "the change of machine")

    def pick_deck(self, source: str | None) -> str:
        work, what = replace(self.work, source=source), "the change of deck"
        if source:
            seed = self.machine.settings.seed
            work = rebuilding.with_deck(self.work, source, self.loader.load(source, seed))
        if work.classes != self.work.classes:
            return self._rebuild(work, what)
        self.apply(work, Change(what))
        return f"The deck is “{decks.title(source)}”. Press RUN to train on it."

    def _rebuild(self, work: Work, what: str, run_again: int = 0) -> str:
        """Take up a new machine. If it is at zero, first teach it the drawings.

        `run_again` is how many cards of the deck such a machine is shown before them.
        """
        self.check_room(len(work.classes))
        kept = bool(work.machine.presentations)
        if not kept and run_again and self.loader.sample(work):
            work = self._deck_run(work).advance(work, run_again).after
        if any(not kept or d.label not in self.work.classes for d in work.usable_drawings):
            work = teaching.relearn(work, self._known(work), self.rehearsing)
        lives_on = kept and set(self.work.classes) <= set(work.classes)
        self.apply(work, Change(what, replaces_work=not lives_on))
        if not kept:
            return wording.new_machine(work)
        part = "" if rebuilding.keeps_all(work.machine) else "part of "
        line = f"It has {len(work.classes)} classes, and keeps {part}what it learned."
        return f"{line} {wording.what_runs(work)}"
