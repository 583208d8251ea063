"""This module names decks, loads them, and shows them to the camera."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.hardware.presets import EPOCHS
from mark1.operating.cards import Cards, of_deck, of_drawings
from mark1.operating.work import Work
from mark1.stimuli import BUILT_IN, PREFIX, check_unambiguous, is_built_in, load_deck, open_data
from mark1.stimuli.built_in import classes_of
from mark1.stimuli.deck import Deck

Value = TypeVar("Value")

FIRST = "letters:AEOX"
ALPHABET = "letters"
XOR = "parity:2"

SAMPLE = 2_600  # cards of a deck that a rehearsal draws on
MOST_TEST_CARDS = 3_600


class DeckOptions(NamedTuple):
    """How decks are loaded and shown: the options of the same names in `mark1 train`."""

    epochs: int | None = None  # or as many as suit the deck
    shuffle: bool = True
    cards: int | None = None
    ink: Literal["dark", "light"] | None = None
    labels: str | None = None


class DeckLoader:
    """Loads decks and shows them to the camera. Both are slow, so it keeps the latest results.

    A saved work may name any path as its deck. So a path is read only once the user has asked for
    that deck, by picking it or by training on it.
    """

    def __init__(self, options: DeckOptions) -> None:
        self.options = options
        self.cache: dict[str, tuple[object, Any]] = {}
        self._given: dict[str, Deck] = {}  # decks that came from Python, by name
        self._asked_for: set[str] = set()

    def accept(self, deck: StrPath | Deck) -> str:
        """Check that a deck exists, and return a name for it that holds in any folder."""
        if isinstance(deck, Deck):
            self._given[deck.name] = deck
            return deck.name
        check_unambiguous(deck)
        if is_built_in(deck):
            classes_of(deck)
            return deck.removeprefix(PREFIX)
        if not Path(deck).exists():
            load_deck(deck)  # which complains of the name as it was typed
        self.load(source := str(Path(deck).absolute()), 0)
        return source

    def may_read(self, source: str) -> bool:
        return is_built_in(source) or source in self._given or source in self._asked_for

    def load(self, source: str, seed: int) -> Deck:
        """Return a deck that the user has asked for."""
        self._asked_for.add(source)
        if source in self._given:
            return self._given[source]
        if is_built_in(source):  # the prefix means the built-in deck, whatever files have its name
            read = partial(load_deck, PREFIX + source, seed, self.options.cards)
            return self._remembered("deck", (source, seed), read)
        read = partial(load_deck, source, ink=self.options.ink, labels=self.options.labels)
        return self._remembered("deck", source, read)

    def epochs(self, work: Work) -> int:
        """Return the most passes that RUN makes."""
        usual = self.load(work.source, work.machine.settings.seed).epochs if work.source else EPOCHS
        return self.options.epochs or usual

    def cards(self, work: Work) -> Cards:
        """Return the cards that RUN shows: the deck, and then the drawings that are not private."""
        work = work.public
        key = _view(work), work.drawings, work.plain
        return self._remembered("run", key, lambda: self._with_drawings(work))

    def sample(self, work: Work) -> Cards | None:
        """Return some cards of the deck, or None if the deck cannot be had."""
        source, seed = work.source, work.machine.settings.seed
        if not (source and self.may_read(source)):
            return None
        try:
            return self._remembered(
                "sample", _view(work), lambda: of_deck(self.load(source, seed), work, SAMPLE)
            )
        except Mark1Error:
            return None

    def test_cards(self, source: str, work: Work) -> tuple[Cards, bool]:
        """Return cards to test on, and whether they are other cards than those that RUN shows."""
        seed, options = work.machine.settings.seed, self.options
        if not self.may_read(source):
            raise Mark1Error(f"this work names the deck {source}: to use it, pick it under DECK")

        def see() -> tuple[Cards, bool]:
            if source in self._given:
                fresh = None
            elif is_built_in(source):
                fresh = load_deck(PREFIX + source, seed, part="test")
            else:
                fresh = open_data(source, options.ink, options.labels).test_deck()
            deck = self.load(source, seed) if fresh is None else fresh
            return of_deck(deck, work, MOST_TEST_CARDS), fresh is not None

        return self._remembered("test", _view(work), see)

    def _with_drawings(self, work: Work) -> Cards:
        cards = drawings = of_drawings(work)
        if source := work.source:
            whole = self.load(source, work.machine.settings.seed)
            deck = self._remembered("seen", _view(work), lambda: of_deck(whole, work))
            cards = deck + drawings
            if deck and not work.plain:
                # One card among thousands would be learned by rote, so shaken copies go with it.
                each = len(deck) // 2 // max(len(set(deck.labels)), len(drawings))
                cards += drawings.pick(np.arange(len(drawings)).repeat(each)).shaken(work.machine)
        if not cards:
            raise Mark1Error(
                f"the deck “{title(work.source)}” has no cards for these classes: "
                "teach some drawings, or pick another deck"
            )
        return cards

    def _remembered(self, purpose: str, key: object, make: Callable[[], Value]) -> Value:
        """Return the latest result for this purpose, unless it was made for another key."""
        if not (entry := self.cache.get(purpose)) or entry[0] != key:
            self.cache[purpose] = entry = key, make()
        value: Value = entry[1]
        return value


def _view(work: Work) -> object:
    """Return everything that a deck's cards depend on."""
    return work.source, work.classes, work.machine.settings.seed, work.machine.settings.framing


def title(source: str | None) -> str:
    if source is None:
        return "my drawings"
    return source.replace(":", " ") if is_built_in(source) else Path(source).name


def fetching(source: str | None) -> str:
    return f"Fetching the deck “{title(source)}”…"


def suiting(classes: Sequence[object]) -> str | None:
    """Return the built-in deck that has cards for these classes, if one does."""
    names = [str(name) for name in classes]
    for source, entry in BUILT_IN.items():
        known = entry.classes
        if set(names) == set(known):
            return source
        if set(names) < set(known) and len(known[0]) == 1:
            return f"{source}:{''.join(names)}"
    return None


def covering(source: str | None, classes: Sequence[object]) -> str | None:
    """Return the deck for changed classes. A deck of handwriting gains the characters it lacks."""
    if not (source and source.partition(":")[0] in ("letters", "digits", "letters-digits")):
        return source
    have = set(classes_of(source))
    characters = have.union(BUILT_IN["letters-digits"].classes)
    wanted = [name for name in map(str, classes) if name in characters]
    covered = set(wanted) == have or (set(wanted) < have and ":" not in source)
    return source if covered or len(wanted) < 2 else suiting(wanted) or source
