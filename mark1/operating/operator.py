"""Everything that can be done to a visitor's work. Each change goes through `Operator.apply`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.machine.classes import Label, as_classes, check_known, label_text
from mark1.machine.machine import Machine
from mark1.operating import decks, rebuilding, teaching, wording
from mark1.operating.cards import Cards, as_picture, of_drawings
from mark1.operating.decks import DeckLoader, DeckOptions
from mark1.operating.pad import Picture
from mark1.operating.run import DeckRun, Progress
from mark1.operating.teaching import Teaching
from mark1.operating.undo import Change, UndoHistory
from mark1.operating.work import Drawing, Work
from mark1.stimuli.deck import Deck

KNOCKED_SHARE = 0.1
SEARCH = 200  # cards that are gone through, to find one worth explaining


class Operator:
    """Works a machine as the panel does: it teaches, runs a deck, keeps drawings, and undoes.

    The machine that it is given stays as it is. `machine` is the one that now stands.
    Most methods return the line that the panel would show.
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
        self.rehearsing = True  # after each lesson
        self.history = UndoHistory()
        self.most_classes = limits.CLASSES
        self.on_change: Callable[[Work, bool], None] = lambda work, replaces: None
        self.run: DeckRun | None = None

    @property
    def machine(self) -> Machine:
        return self.work.machine

    def __repr__(self) -> str:
        drawings, deck = len(self.work.drawings), decks.title(self.work.source)
        return f"<Operator of {self.machine!r}, deck {deck!r}, drawings: {drawings}>"

    # The one way in

    def apply(self, work: Work, change: Change) -> None:
        """Make `work` the present work. Undo, autosave and redrawing follow from this."""
        self.check_room(len(work.machine.classes))
        self.history.add(change, self.work)
        self._become(work, change.replaces)

    def alter(self, change: Change, edit: Callable[[Machine], object]) -> None:
        """Apply what `edit` does to a copy of the machine."""
        edit(machine := self.machine.copy())
        self.apply(replace(self.work, machine=machine), change)

    def undo(self) -> str:
        return self._move(back=True)

    def redo(self) -> str:
        return self._move(back=False)

    def _move(self, back: bool) -> str:
        if not (entry := self.history.move(self.work, back)):
            return f"There is nothing to {'undo' if back else 'redo'}."
        change, work = entry
        self._become(work, change.replaces or change.major)
        return f"{'Undid' if back else 'Redid'} {change.what}."

    def _become(self, work: Work, replaces: bool) -> None:
        self.work = work
        self.on_change(work, replaces)

    def check_room(self, classes: int) -> None:
        if classes > self.most_classes:
            raise Mark1Error(f"there is room for {self.most_classes} classes, not {classes}")

    # Reading, teaching and running

    def read(self, picture: Any) -> Label | None:
        """The class that the machine answers, or None."""
        return self.machine.predict(self.machine.see([as_picture(picture)]))[0]

    def teach(self, picture: Any, label: Label) -> str:
        """One press of TEACH: correct the machine until it is right, and then rehearse."""
        return wording.lesson(self.give_lesson(picture, label))

    def give_lesson(self, picture: Any, label: Label) -> Teaching:
        """As `teach`, with every step. A picture taught before is kept under the later name."""
        check_known([label], self.machine.classes)
        drawing = Drawing(as_picture(picture).copy(), label_text(label))
        if not self.machine.see([drawing.picture]).any():
            raise Mark1Error(f"the camera sees nothing. Draw first, then press TEACH {label}")
        others = [d for d in self.work.drawings if not np.array_equal(d.picture, drawing.picture)]
        work = replace(self.work, drawings=(*others, drawing))
        lesson = teaching.teach(work, drawing, self._known(work), self.rehearsing)
        work = replace(work, curve=work.curve.extended(lesson.steps[1].shown.right))
        self.apply(work.taught_to(lesson.machine), Change(f"teaching {label}"))
        return lesson

    def switch_rehearsal(self) -> str:
        self.rehearsing = not self.rehearsing
        if self.rehearsing:
            return "After each TEACH it now rehearses your drawings, and what it knows of the deck."
        return "Rehearsal is off: TEACH only corrects it on the drawing before the camera."

    def delete_drawing(self, drawing: Drawing) -> str:
        others = tuple(other for other in self.work.drawings if other is not drawing)
        self.apply(replace(self.work, drawings=others), Change("deleting a drawing"))
        return "The drawing is deleted. To unlearn it too, press ZERO and then RUN."

    def _known(self, work: Work) -> Cards | None:
        """What a rehearsal should keep the machine from forgetting."""
        sample = self.rehearsing and work.from_decks and self.loader.sample(work)
        return teaching.learned(work, sample) if sample else None

    def show(
        self, count: int = sys.maxsize, key: object = None, enough: Callable[[], bool] = bool
    ) -> Progress:
        """Show the deck's next cards, or make a whole run. Calls with one `key` undo as one."""
        work, cards = self.work, self.loader.cards(self.work)
        if not (self.run and self.run.goes_on(work.machine, cards)):
            self.run = DeckRun(work.machine, cards, self.loader.options)
        progress = self.run.advance(work.machine, count, enough)
        curve = work.curve.extended(progress.shown.right)
        work = work if work.source else work.taught_to(progress.after)
        run = bool(count > 1 or key)
        change = Change("the run" if run else "the step", key, major=run)
        self.apply(replace(work, machine=progress.after, curve=curve), change)
        return progress

    def show_until_corrected(self) -> Progress:
        """The next card that turns the motors, and one that is misread if that comes soon."""
        key = object()
        for number in range(SEARCH):
            step = self.show(1, key)
            telling = step.shown.corrected[0] and (number >= SEARCH / 2 or not step.shown.right[0])
            if telling or (self.run and self.run.done):
                break
        return step

    def picture_of(self, label: str, number: int) -> Picture:
        """From the deck, or else from the drawings. Each `number` gives another."""
        for cards in self.loader.sample(self.work), of_drawings(self.work):
            if cards and len(places := np.flatnonzero(cards.labels == label)):
                return cards.card(places[number % len(places)]).picture
        raise Mark1Error(f"there is no card of {label}: the deck has none, and none has been drawn")

    # Switches and knobs

    def change(self, **settings: Any) -> None:
        what = f"the change of {wording.listed(list(settings))}"
        self.alter(Change(what), lambda machine: machine.change(**settings))

    def turn(self, r_unit: int, a_unit: int, value: float) -> str:
        change = Change(f"turning the knob of A-unit {a_unit}", key=(r_unit, a_unit))
        self.alter(change, lambda machine: machine.set_weight(r_unit, a_unit, value))
        return f"Turned the potentiometer of A-unit {a_unit} to {value:+.4g} by hand."

    def zero(self) -> str:
        (machine := self.machine.copy()).zero()
        self.take_up(Work(machine, self.work.source, self.work.drawings), "zeroing")
        return "Every potentiometer is back at zero. UNDO, at the top, restores them."

    def knock_out_some(self) -> str:
        dead = self.machine.dead_units
        rng = np.random.default_rng([self.machine.settings.seed, int(dead.sum())])
        count = max(1, round(KNOCKED_SHARE * len(dead)))
        return self.knock_out(rng.permutation(np.flatnonzero(~dead))[:count])

    def repair(self) -> str:
        return self.knock_out(slice(None), False)

    def knock_out(self, units: Any, dead: bool = True) -> str:
        change = Change("knocking out" if dead else "the repair")
        self.alter(change, lambda machine: machine.knock_out(units, dead))
        return wording.damage(self.machine) + self._deck_score()

    def set_faults(self, shares: dict[str, float]) -> str:
        self.alter(Change("the change of faults", key=(*shares,)), lambda m: m.change(**shares))
        done = "The faulty parts are marked." if any(shares.values()) else "Mended."
        return done + self._deck_score()

    def _deck_score(self) -> str:
        if not (cards := self.loader.ready(self.work)):
            return ""
        share = wording.percent(self.machine.score(cards.retinas, cards.labels).accuracy)
        return f" It now gets {share} of the deck right."

    # Classes, decks and other machines

    def take_up(self, work: Work, what: str) -> None:
        """Put other work in the place of the present."""
        self.apply(work, Change(what, replaces=True))

    def add_class(self, name: Label) -> str:
        return self._set_classes([*self.machine.classes, name], f"adding {name}")

    def remove_class(self, name: Label) -> str:
        check_known([name], self.machine.classes)
        rest = [other for other in self.machine.classes if label_text(other) != label_text(name)]
        return self._set_classes(rest, f"removing {name}")

    def _set_classes(self, classes: Sequence[Label], what: str) -> str:
        source = decks.covering(self.work.source, as_classes(classes))
        work = rebuilding.with_classes(self.work, classes, source)
        return self._rebuild(work, what, self.work.from_decks)

    def new_classes(self, classes: Sequence[Label]) -> str:
        """Start again with a machine for these classes."""
        return self._rebuild(rebuilding.afresh(self.work, classes), "the new set of classes")

    def rename_class(self, old: str, new: str) -> str:
        work, machine = self.work, self.machine.copy()
        machine.rename([new if label_text(name) == old else name for name in machine.classes])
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
        return self._rebuild(rebuilding.rewired(self.work), "rewiring")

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
        """Take up a new machine. One at zero gets the drawings, and so many cards of the deck."""
        self.check_room(len(work.classes))
        kept = bool(work.machine.presentations)
        if not kept and run_again and self.loader.sample(work):
            cards, options = self.loader.cards(work), self.loader.options
            run = DeckRun(work.machine, cards, options)
            work = replace(work, machine=run.advance(work.machine, run_again, bool).after)
        if any(not kept or d.label not in self.work.classes for d in work.usable_drawings):
            work = work.taught_to(teaching.relearn(work, self._known(work), self.rehearsing))
        lives_on = kept and set(self.work.classes) <= set(work.classes)
        self.apply(work, Change(what, replaces=not lives_on))
        return wording.kept_learning(work) if kept else wording.new_machine(work)
