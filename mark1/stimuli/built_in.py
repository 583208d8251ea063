"""Drawing a deck that the registry lists."""

from numbers import Integral
from pkgutil import resolve_name
from typing import Any

import numpy as np

from mark1 import limits
from mark1.errors import Mark1Error, check_names, nearest
from mark1.stimuli.deck import Deck
from mark1.stimuli.registry import BUILT_IN, NEAT_LETTERS, PREFIX
from mark1.threads import in_parallel

# Classes that a deck has only when they are named.
ONLY_IF_PICKED = {"square-circle": ["diamond"], "shapes": ["diamond"]}


def draw_deck(source: str, seed: int, cards: int | None, fresh: bool) -> Deck:
    """Draw the deck "name" or "name:classes". Its classes take turns, card by card."""
    source, classes = source.removeprefix(PREFIX), classes_of(source)
    name, _, picked = source.partition(":")
    entry = (
        NEAT_LETTERS
        if name == "letters" and {*classes} <= {*NEAT_LETTERS.classes}
        else BUILT_IN[name]
    )
    usual = min(entry.cards, entry.most // len(classes))
    if cards is None:
        cards = entry.fresh_cards if fresh else usual
    _check_count("seed", seed, least=0)
    _check_count("cards", cards, least=1)
    if cards > limits.DRAWN_CARDS // len(classes):
        raise Mark1Error(
            f"cards {cards:,} times {len(classes)} classes is past the limit of "
            f"{limits.DRAWN_CARDS:,} cards in a built-in deck"
        )

    def rng(label: str) -> np.random.Generator:
        # A stream for each class, so its cards do not depend on which others are picked.
        stream = np.random.SeedSequence(int(seed), spawn_key=(fresh, *map(ord, label)))
        return np.random.default_rng(stream)

    draw = resolve_name(f"{__package__}.{entry.draw}")
    if entry.whole:
        pictures, numbers = draw(picked, cards, fresh, rng(name))
        return Deck(source, pictures, np.array(classes)[numbers], classes, entry.framing, None)
    each = in_parallel(lambda label: draw(label, cards, fresh, rng(label)), classes)
    pictures = np.stack(each, axis=1).reshape(-1, *each[0].shape[1:])
    preset: Any = None if entry.historical else "wide"
    labels, shake = np.tile(classes, cards), entry.shake if cards >= usual else 0
    fine = bool(shake) and not picked
    return Deck(
        source, pictures, labels, classes, entry.framing, preset, shake=shake, fine_wiring=fine
    )


def classes_of(source: str) -> list[str]:
    """Return a deck's classes, without drawing it."""
    name, colon, picked = source.removeprefix(PREFIX).partition(":")
    check_names([name], BUILT_IN, "built-in deck")
    entry = BUILT_IN[name]
    if not colon or entry.whole:
        return [*entry.classes]
    return _pick(picked, [*entry.classes, *ONLY_IF_PICKED.get(name, ())], source)


def _pick(picked: str, usual: list[str], source: str) -> list[str]:
    """Return the classes named after the colon: characters, as in "AEOX", or words with commas."""
    words = picked.replace(",", " ").split()
    if not words:
        raise Mark1Error(f"the deck {source!r} names no classes after its colon")
    if len(usual[0]) == 1:
        return list(dict.fromkeys("".join(words)))
    for word in words:
        if word not in usual:
            raise Mark1Error(f"cannot draw {word!r}; {nearest(word, usual)}")
    return list(dict.fromkeys(words))


def _check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise Mark1Error(f"{name} cannot be {value!r}: it should be a whole number from {least} up")
