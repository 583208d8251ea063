"""A card is a picture that the camera has seen, with its class. The trainer shows cards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1 import speed
from mark1.camera import grey, is_retinas
from mark1.camera.pictures import several
from mark1.errors import Mark1Error
from mark1.hardware.settings import CELLS, SIDE
from mark1.hardware.shake import shaken
from mark1.machine.machine import Machine
from mark1.operating.pad import Picture
from mark1.operating.work import Work
from mark1.stimuli.deck import Deck

SHAKE = 1.8  # photocells
FEWEST_TO_SHAKE = 10  # lit photocells; a sparser card is a pattern, and no handwriting


@dataclass(frozen=True, eq=False)
class Card:
    picture: Picture
    retina: NDArray[np.bool_]
    label: str
    origin: str = "deck"  # or "drawing", "shaken" or "test"


@dataclass(frozen=True, eq=False)
class Cards:
    retinas: NDArray[np.bool_]
    labels: NDArray[np.str_]
    card: Callable[[int], Card]  # with its picture, which may have to be read from a file

    @classmethod
    def of(
        cls,
        pictures: Any,
        retinas: NDArray[np.bool_],
        labels: NDArray[np.str_],
        origin: str = Card.origin,
    ) -> "Cards":
        retinas = retinas.reshape(-1, SIDE, SIDE)
        return cls(
            retinas,
            labels,
            lambda n: Card(as_picture(pictures[n]), retinas[n], str(labels[n]), origin),
        )

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: "Cards") -> "Cards":
        return Cards(
            np.concatenate([self.retinas, other.retinas]),
            np.concatenate([self.labels, other.labels]),
            lambda n: self.card(n) if n < len(self) else other.card(n - len(self)),
        )

    def pick(self, numbers: NDArray[np.integer]) -> "Cards":
        return Cards(self.retinas[numbers], self.labels[numbers], lambda n: self.card(numbers[n]))

    def shaken(self, machine: Machine, clock: int = 0) -> "Cards":
        """Shift, tilt and bend each card a little, unless the framing is fixed."""
        settings, cells = machine.settings, self.retinas.reshape(-1, CELLS)
        reach = max(SHAKE**2 - settings.shake**2, 0) ** 0.5  # the machine adds its own
        if settings.framing != "fixed":
            sparse = np.count_nonzero(cells, axis=1) < FEWEST_TO_SHAKE
            moved = speed.for_job(len(cells))(shaken)(cells, reach, settings.seed, clock)
            moved[sparse] = cells[sparse]
            cells = moved
        retinas = cells.reshape(-1, SIDE, SIDE)
        return Cards.of(retinas, retinas, self.labels, "shaken")


def as_picture(picture: Any) -> Picture:
    """Turn one picture, in any form that the camera takes, into grey pixels or a retina."""
    pictures = [picture] if getattr(picture, "ndim", 0) == 2 else several(picture)
    if len(pictures) != 1:
        raise Mark1Error(f"give one picture at a time, not {len(pictures):,}")
    return np.asarray(pictures[0]) if is_retinas(pictures[0]) else grey(pictures[0])


def of_deck(deck: Deck, work: Work, most: int | None = None) -> Cards:
    """Return the deck's cards of the machine's classes, or at `most` so many from all over it."""
    places = np.flatnonzero(np.isin(deck.labels, work.classes))
    if most and len(places) > most:
        places = np.sort(np.random.default_rng(0).choice(places, most, replace=False))
    some = deck[places] if len(places) < len(deck) else deck  # which spares a copy
    return Cards.of(some.pictures, work.machine.see(some.pictures, some.ink), some.labels)


def of_drawings(work: Work) -> Cards:
    """Return the work's drawings as cards. The camera sees each only once for each framing."""
    drawings, framing = work.usable_drawings, work.machine.settings.framing
    unseen = [drawing for drawing in drawings if framing not in drawing.retinas]
    for drawing, retina in zip(unseen, work.machine.see([d.picture for d in unseen]), strict=True):
        drawing.retinas[framing] = retina
    retinas = np.array([drawing.retinas[framing] for drawing in drawings], bool)
    labels = np.array([drawing.label for drawing in drawings], str)
    return Cards.of([drawing.picture for drawing in drawings], retinas, labels, "drawing")
