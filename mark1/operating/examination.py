"""Trying a machine on cards that it has not been trained on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.machine.machine import Machine
from mark1.machine.score import Score
from mark1.operating import decks
from mark1.operating.cards import Cards, of_deck, of_drawings
from mark1.operating.work import Work
from mark1.stimuli import is_built_in, load_deck, open_data

MOST_CARDS = 3_600
SHAKEN_COPIES = 40  # for a class that has only drawings
STRONGEST_SHARE = 0.25  # of a class's worth of cards


@dataclass(frozen=True, eq=False)
class Examination:
    cards: Cards
    kind: str  # what the cards are, as in "400 ..."
    score: Score
    repaired: Score | None  # with every A-unit plugged in, if some are knocked out


class Examiner:
    """Keeps a work's test cards for as long as they suit it, so that scores can be compared."""

    def __init__(self, loader: decks.DeckLoader) -> None:
        self._loader = loader
        self._kept: tuple[object, Cards, str] | None = None

    def examine(self, work: Work) -> Examination:
        (cards, kind), machine = self._cards(work), work.machine
        (whole := machine.copy()).knock_out(slice(None), False)
        damaged = not np.array_equal(whole.dead_units, machine.dead_units)
        repaired = whole.score(cards.retinas, cards.labels) if damaged else None
        return Examination(cards, kind, machine.score(cards.retinas, cards.labels), repaired)

    def favourites(self, work: Work) -> NDArray[np.float64]:
        """(C, 20, 20): for each class, the mean of the cards that it answers most strongly."""
        retinas, machine = self._cards(work)[0].retinas, work.machine
        count = max(1, round(STRONGEST_SHARE * len(retinas) / len(machine.classes)))
        return np.array(
            [
                retinas[np.argsort(-strength, kind="stable")[:count]].mean(axis=0)
                * (np.ptp(strength) > 0)  # or the choice would be an accident
                for strength in _strengths(machine, retinas)
            ]
        )

    def _cards(self, work: Work) -> tuple[Cards, str]:
        view, kept = decks.view_of(work.source, work), self._kept
        if not kept or kept[0] != view:
            self._kept = kept = view, *self._of_deck(work)
        _, cards, kind = kept
        drawings = of_drawings(work)
        copies = [
            np.resize(np.flatnonzero(drawings.labels == label), SHAKEN_COPIES)
            for label in sorted({*drawings.labels} - {*cards.labels})
        ]
        if copies:
            kind = f"{kind} and shaken drawings" if cards else "shaken drawings"
            shaken = drawings.pick(np.concatenate(copies))
            cards += shaken.shaken(work.machine, clock=2**40)
        if not cards:
            raise Mark1Error("there are no cards to try: teach some drawings, or pick a deck")
        return cards, kind

    def _of_deck(self, work: Work) -> tuple[Cards, str]:
        source, seed, loader = work.source, work.machine.settings.seed, self._loader
        if source is None:
            return of_drawings(work).pick(np.arange(0)), ""
        if source in loader.given:
            deck = None
        elif is_built_in(source):
            deck = load_deck(decks.exact(source), seed, part="test")
        else:
            deck = open_data(source, loader.options.ink).test_deck()
        if deck is None:
            return of_deck(loader.load(source, seed), work, MOST_CARDS), "training cards"
        return of_deck(deck, work, MOST_CARDS), "fresh cards"


def _strengths(machine: Machine, retinas: NDArray[np.bool_]) -> NDArray[np.float64]:
    """(C, N): each class's own meter, or in a binary code how well all the meters agree with it."""
    sums = machine.read(retinas).sums.T
    return sums if machine.settings.code == "one-hot" else np.where(machine.codes, 1.0, -1.0) @ sums
