"""What the machine is shown: decks that it draws itself, and decks read from files."""

from typing import TYPE_CHECKING, Any

from mark1.files import StrPath

if TYPE_CHECKING:
    from mark1.stimuli.deck import Deck

BUILT_IN = ("letters", "digits", "shapes", "typeset", "typeset-serif", "bars", "left-right")


def load_deck(source: StrPath, seed: int = 0, cards: int | None = None, ink: Any = None) -> "Deck":
    """A built-in deck with `cards` of each class, or the data set at a path."""
    if isinstance(source, str) and source.partition(":")[0] in BUILT_IN:
        from mark1.stimuli.built_in import draw_deck

        return draw_deck(source, seed, cards, fresh=False)
    from mark1.stimuli.readers import read_deck

    return read_deck(source, ink)


def test_deck(source: StrPath, seed: int = 0) -> "Deck | None":
    """Freshly drawn cards of a built-in deck, or None for a path."""
    if isinstance(source, str) and source.partition(":")[0] in BUILT_IN:
        from mark1.stimuli.built_in import draw_deck

        return draw_deck(source, seed, None, fresh=True)
    return None
