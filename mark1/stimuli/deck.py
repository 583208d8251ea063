"""A deck: the cards that are held before the camera, and what each one shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.presets import EPOCHS, FINE_WIRING

if TYPE_CHECKING:
    from mark1.camera import Polarity


SHOWN = 40  # cards in a notebook
SHAKEN_EPOCHS = 12  # shaken cards never stop needing corrections, but more passes gain nothing


@dataclass(frozen=True, eq=False)
class Deck:
    """Pictures for `Machine.see`, with a label each.

    `framing` is "fixed" where position or size is the point of the deck, and otherwise None.
    `preset` is None where the choice is left to `Machine`, which prefers the 1960 machine.
    `ink` is the tone of the ink, for `Machine.see`, or None where the pictures are left to show it.
    `shake` is the setting of that name which suits these cards under that preset, and
    `fine_wiring` says that they are best learned with more A-units than it has.
    A data set's deck also says which `part` it is, if any, and what it was `labelled_by`.
    """

    name: str
    pictures: NDArray[Any] | Sequence[Any]
    labels: NDArray[np.str_]
    classes: list[str]
    framing: Literal["fixed"] | None = None
    preset: Literal["wide"] | None = "wide"
    ink: "Polarity | None" = None
    part: str = ""
    labelled_by: str = ""
    shake: float = 0
    fine_wiring: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that the deck asks of a new machine, unless its user says otherwise."""
        return self.settings_with({})

    @property
    def epochs(self) -> int:
        """The most passes that are worth making through the deck."""
        return SHAKEN_EPOCHS if self.shake else EPOCHS

    def settings_with(self, given: dict[str, Any]) -> dict[str, Any]:
        """Lay a user's settings over the deck's.

        Another preset keeps its own shake and wiring. A user who sets any part of the wiring gets
        the preset's for the rest, since the fine wiring would not suit a small machine.
        """
        asked: dict[str, Any] = {"preset": self.preset, "framing": self.framing}
        if given.get("preset", self.preset) == self.preset:
            asked["shake"] = self.shake
            if self.fine_wiring and given.keys().isdisjoint([*FINE_WIRING, "wiring"]):
                asked |= FINE_WIRING
        return {name: value for name, value in asked.items() if value} | given

    def file_name(self, card: int) -> str | None:
        """Return the file that a card came from, if it had one to itself."""
        return file_of(self.pictures[card])

    def split(self, share: float, seed: int = 0) -> tuple["Deck", "Deck"]:
        """Return the cards to train on, and a `share` of each class that is held out.

        `seed` picks the cards. Copies of one picture stay on the same side.
        """
        from mark1.camera import see
        from mark1.machine.seen import fingerprints
        from mark1.stimuli.hold_out import held_out

        prints = fingerprints(see(self.pictures, self.framing or "upright", self.ink))
        held = held_out(self.labels, share, seed, prints, np.zeros(len(self), bool))
        return self[~held], replace(self[held], part="validation")

    def __getitem__(self, cards: Any) -> "Deck":
        """Pick some of the cards, by slice, numbers or mask. The classes stay as they are."""
        numbers = np.atleast_1d(np.arange(len(self))[cards])
        pictures: Any = self.pictures
        some = pictures[numbers] if hasattr(pictures, "shape") else [pictures[n] for n in numbers]
        return replace(self, pictures=some, labels=self.labels[numbers])

    def __add__(self, other: "Deck") -> "Deck":
        """Make one deck of the cards of both."""
        # In one array, a few cards of the other tone would be outvoted.
        theirs = other.pictures if self.ink == other.ink else list(other.pictures)
        return Deck(
            f"{self.name} + {other.name}",
            pooled([self.pictures, theirs]),
            np.concatenate([self.labels, other.labels]),
            list(dict.fromkeys([*self.classes, *other.classes])),
            self.framing or other.framing,
            self.preset or other.preset,
            self.ink if self.ink == other.ink else "either",
        )

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Deck {self.name!r}: {len(self):,} cards of {len(self.classes)} classes>"

    def _repr_html_(self) -> str:
        """Show a few cards of each class in a notebook, and how many there are."""
        from mark1.camera import grey
        from mark1.plots import figures, notebook

        members = [np.flatnonzero(self.labels == name) for name in self.classes]
        turns = range(min(10, max(1, SHOWN // len(members))))
        cards = [numbers[n] for n in turns for numbers in members if n < len(numbers)][:SHOWN]
        pictures = [grey(self.pictures[card]) for card in cards]
        look = {"cmap": "gray", "vmin": 0, "vmax": 255}
        figure = (
            figures.gallery(pictures, self.labels[cards].tolist(), **look) if pictures else None
        )
        counts = zip(self.classes, (f"{len(numbers):,}" for numbers in members), strict=True)
        return notebook.view(self, figure, ["Class", "Cards"], counts)


def file_of(picture: Any) -> str | None:
    """Return the name of the file that a picture is, or None if it is held in memory."""
    return None if isinstance(getattr(picture, "source", b""), bytes) else str(picture)


def pooled(piles: Sequence[Any]) -> Any:
    """Join the pictures of several piles: in one array if they are alike, and else in a list."""
    kinds = {(p.shape[1:], p.dtype) if isinstance(p, np.ndarray) else None for p in piles}
    if len(kinds) == 1 and None not in kinds:
        return np.concatenate(piles) if len(piles) > 1 else piles[0]  # which spares a copy
    return [pile[n] for pile in piles for n in range(len(pile))]
