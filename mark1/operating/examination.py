"""TEST and SERVICE score a machine here, on cards that it has not been trained on if it can."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.machine.score import Score
from mark1.operating.cards import Cards, of_drawings
from mark1.operating.decks import DeckLoader
from mark1.operating.work import Work

SHAKEN_COPIES = 40  # for a class that has only drawings
STRONGEST_SHARE = 0.25  # of a class's worth of cards


@dataclass(frozen=True, eq=False)
class Examination:
    cards: Cards
    kind: str  # what the cards are, as in "400 ..."
    score: Score
    repaired: Score | None  # with every A-unit working, if some are dead


def examine(loader: DeckLoader, work: Work) -> Examination:
    (cards, kind), machine, repaired = _cards(loader, work), work.machine, None
    if machine.dead_units.any():
        (whole := machine.copy()).knock_out(slice(None), False)
        whole.change(dead_units=0)
        repaired = whole.score(cards.retinas, cards.labels)
    return Examination(cards, kind, machine.score(cards.retinas, cards.labels), repaired)


def favourites(loader: DeckLoader, work: Work) -> NDArray[np.float64]:
    """Return (C, 20, 20): for each class, the mean of the cards that it answers most strongly."""
    retinas, machine = _cards(loader, work)[0].retinas, work.machine
    strengths = machine.read(retinas).sums.T
    if machine.settings.code == "binary":
        strengths = np.where(machine.codes, 1.0, -1.0) @ strengths
    count = max(1, round(STRONGEST_SHARE * len(retinas) / len(machine.classes)))
    means = retinas[np.argsort(-strengths, kind="stable")[:, :count]].mean(axis=1)
    means[np.ptp(strengths, axis=1) == 0] = 0  # where all are level, the choice is an accident
    return np.asarray(means)


def _cards(loader: DeckLoader, work: Work) -> tuple[Cards, str]:
    """Return the deck's test cards, with shaken drawings for the classes that it lacks."""
    drawings = of_drawings(work)
    cards, kinds = drawings.pick(np.arange(0)), []
    if work.source:
        cards, fresh = loader.test_cards(work.source, work)
        if cards:
            kinds.append("fresh cards" if fresh else "training cards")
    if lacking := sorted({*drawings.labels} - {*cards.labels}):
        copies = [np.resize(np.flatnonzero(drawings.labels == c), SHAKEN_COPIES) for c in lacking]
        cards += drawings.pick(np.concatenate(copies)).shaken(work.machine, clock=2**40)
        kinds.append("shaken drawings")
    if not cards:
        raise Mark1Error("there are no cards to try: teach some drawings, or pick a deck")
    return cards, " and ".join(kinds)
