"""This module draws the sample cards by which a deck is shown in a dialog."""

from functools import cache

from mark1.panel.dialogs.dialog import SAMPLES, Preview
from mark1.plural import counted
from mark1.stimuli import PREFIX, is_built_in, load_deck
from mark1.stimuli.built_in import classes_of


@cache
def deck_preview(source: str | None) -> Preview:
    """Return a few cards of a built-in deck. For any other deck, give its path and read nothing."""
    if not (source and is_built_in(source)):
        return Preview([], source or "")
    classes = len(classes_of(source))
    pictures = load_deck(PREFIX + source, cards=SAMPLES if classes < SAMPLES else 1).pictures
    chosen = [pictures[place * len(pictures) // SAMPLES] for place in range(SAMPLES)]
    return Preview(chosen, counted(classes, "class"))
