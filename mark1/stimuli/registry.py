"""The list of built-in decks. It imports none of their drawing code, so it is quick to read."""

import os
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase, digits
from typing import Any, Literal, NamedTuple, TypeGuard

from mark1.errors import Mark1Error
from mark1.files import StrPath

PREFIX = "built-in:"  # says that a name is the deck's, whatever files there are


class BuiltInDeck(NamedTuple):
    """How a deck is drawn, with its usual classes and the usual number of cards of each.

    `draw` names a function of this package: (class, cards, fresh, rng) -> that many pictures.
    """

    draw: str
    classes: Sequence[str]
    cards: int
    fresh_cards: int  # for testing
    framing: Literal["fixed"] | None = None
    historical: bool = False  # made for the experiments of 1960, and so for that machine
    whole: bool = False  # drawn and counted whole, not class by class: see puzzles.py
    shake: float = 0  # that it asks of a machine, unless it is drawn smaller than usual
    most: int = 48_000  # cards in all, unless more are asked for, so that training takes seconds


_PUZZLE: dict[str, Any] = {"framing": "fixed", "historical": True, "whole": True}

BUILT_IN = {
    "letters": BuiltInDeck("handwriting:letters", ascii_uppercase, 1300, 100, shake=0.7),
    "digits": BuiltInDeck("handwriting:digits", digits, 4800, 100, shake=0.7),
    "letters-digits": BuiltInDeck(
        "handwriting:characters", ascii_uppercase + digits, 1300, 100, shake=0.7
    ),
    "shapes": BuiltInDeck("handwriting:shapes", ("ellipse", "rectangle", "triangle"), 16_000, 200),
    "typeset": BuiltInDeck("typeset:sans", ascii_uppercase, 1, 5, historical=True),
    "typeset-serif": BuiltInDeck("typeset:serif", ascii_uppercase, 1, 5, historical=True),
    "bars": BuiltInDeck("patterns:bars", ("horizontal", "vertical"), 20, 40, "fixed", True),
    "left-right": BuiltInDeck("patterns:blocks", ("left", "right"), 50, 50, "fixed", True),
    "square-circle": BuiltInDeck("patterns:solids", ("circle", "square"), 200, 200, "fixed", True),
    "random-dots": BuiltInDeck("puzzles:random_dots", ("heads", "tails"), 100, 100, **_PUZZLE),
    "parity": BuiltInDeck("puzzles:parity", ("even", "odd"), 64, 64, **_PUZZLE),
    "connectedness": BuiltInDeck("puzzles:connectedness", ("one", "two"), 80, 80, **_PUZZLE),
}
# Stands in for `letters` when only these are picked, so that the 1960 machine can learn them.
NEAT_LETTERS = BuiltInDeck("handwriting:neat_letters", "AEOX", 1500, 100, historical=True)
BEYOND_SMALL_FIELDS = ("parity", "connectedness")  # each has an experiment of its name


def is_built_in(source: StrPath) -> TypeGuard[str]:
    """Whether this names a built-in deck. A `Path` never does."""
    return isinstance(source, str) and (
        source.startswith(PREFIX) or source.partition(":")[0] in BUILT_IN
    )


def check_unambiguous(source: StrPath, folder: StrPath = "") -> None:
    """Refuse what a user typed if it names both a built-in deck and something in `folder`."""
    path = Path(folder, source)
    if is_built_in(source) and not source.startswith(PREFIX) and os.path.lexists(path):
        raise Mark1Error(
            f"{source!r} is both a built-in deck and your {'folder' if path.is_dir() else 'file'} "
            f"{path.absolute()}; write ./{source} for yours, or {PREFIX}{source} for the deck"
        )
