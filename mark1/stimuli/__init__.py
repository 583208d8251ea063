"""Load the decks that the machine is shown: built-in ones, and those read from files."""

import os
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from mark1.errors import Mark1Error, check_names
from mark1.files import StrPath
from mark1.stimuli.registry import BUILT_IN, PREFIX, check_unambiguous, is_built_in

if TYPE_CHECKING:
    from mark1.stimuli.deck import Deck
    from mark1.stimuli.readers import DataSet

__all__ = [
    "BUILT_IN",
    "PREFIX",
    "check_unambiguous",
    "is_built_in",
    "load_deck",
    "open_data",
    "test_deck",
]


def load_deck(
    source: Any,
    seed: int = 0,
    cards: int | None = None,
    ink: Any = None,
    *,
    labels: Any = None,
    rows: Any = None,
    part: str = "train",
) -> "Deck":
    """Load a built-in deck, such as "letters:AEOX", or a data set at a path or in memory.

    A built-in deck is drawn from `seed`, with `cards` of each class; its other parts are fresh
    cards. For a data set, `ink` says which tone is the ink where the pictures do not show it, and
    `labels` gives the labels or says where they are. `rows` names the rows of a sheet.
    Rows of numbers that do not look like pictures are refused, unless `ink` is given.
    """
    if hasattr(seed, "__len__"):
        raise Mark1Error("the second argument is a seed; give the labels as labels=")
    if not is_built_in(source):
        return open_data(source, ink, labels, rows).deck(part)
    check_unambiguous(source)
    check_names([part], ["train", "test", "validation"], "part")
    from mark1.stimuli.built_in import draw_deck

    return draw_deck(source, seed, cards, fresh=part != "train")


def test_deck(source: StrPath, seed: int = 0) -> "Deck | None":
    """Return fresh cards of a built-in deck, unlike its training cards, or None for a path."""
    return load_deck(source, seed, part="test") if is_built_in(source) else None


def open_data(source: Any, ink: Any = None, labels: Any = None, rows: Any = None) -> "DataSet":
    """Open a data set, which may have several parts such as train and test."""
    if isinstance(source, str) and not source:
        raise Mark1Error(f"a deck is a path or one of {', '.join(BUILT_IN)}, not ''")
    if isinstance(source, str | os.PathLike) and not os.path.lexists(source):
        meant = get_close_matches(str(source).partition(":")[0].lower(), BUILT_IN, 1, 0.8)
        if meant:
            hint = f"did you mean the built-in deck {meant[0]!r}?"
            raise Mark1Error(f"cannot read {source}: there is no such file or folder; {hint}")
    from mark1.stimuli.readers import DataSet

    return DataSet(source, ink, labels, rows)
