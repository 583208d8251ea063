"""This module draws the sample cards by which a deck is shown in a dialog."""

from functools import cache

import numpy as np

from mark1.panel.dialogs.dialog import SAMPLES, Preview
from mark1.plural import counted
from mark1.stimuli import PREFIX, is_built_in, load_deck
from mark1.stimuli.built_in import classes_of


@cache
def deck_preview(source: str | None) -> Preview:
    """Return a few cards of a built-in deck. For any other deck, give its path and read nothing."""
    if not (source and is_built_in(source)):
        return Preview([], source or "")
    count = len(classes_of(source))
    deck = load_deck(PREFIX + source, cards=SAMPLES if count < SAMPLES else 1)
    # The first card of each class comes first, and then the second of each.
    ranks = [np.count_nonzero(deck.labels[:n] == label) for n, label in enumerate(deck.labels)]
    chosen = np.lexsort((deck.labels, ranks))[:SAMPLES]
    return Preview([deck.pictures[number] for number in chosen], counted(count, "class"))
