"""The decks that the program draws for itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.stimuli import patterns
from mark1.stimuli.capitals import CAPITALS
from mark1.stimuli.deck import Deck
from mark1.stimuli.figures import DIGITS, SHAPES
from mark1.stimuli.hand import Hand, write

# Draws some cards of a class: (label, cards, fresh, rng) -> pictures.
Draw = Callable[[str, int, bool, np.random.Generator], NDArray[Any]]


@dataclass(frozen=True)
class Recipe:
    classes: Sequence[str]
    draw: Draw
    cards: int
    fresh_cards: int
    framing: Literal["fixed"] | None = None


def _written(forms: Mapping[str, Sequence[str]], hand: Hand) -> Draw:
    def draw(label: str, cards: int, _: bool, rng: np.random.Generator) -> NDArray[Any]:
        if label not in forms:
            raise Mark1Error(f"cannot draw {label!r}; choose from {' '.join(forms)}")
        return write(forms[label], cards, hand, rng)

    return draw


def _printed(label: str, cards: int, fresh: bool, rng: np.random.Generator) -> NDArray[Any]:
    from mark1.stimuli.typeset import reprint, sans

    card = sans(label)
    return np.stack([reprint(card, rng) if fresh or n else card for n in range(cards)])


RECIPES = {
    "letters": Recipe(ascii_uppercase, _written(CAPITALS, Hand()), 500, 100),
    "digits": Recipe(list(DIGITS), _written(DIGITS, Hand()), 1000, 100),
    "shapes": Recipe(list(SHAPES), _written(SHAPES, Hand(width=1.15, stretch=0.9, slant=0.08, turn=0.06, tumble=0.25, warp=0.04, rounding=0.25, pen=(0.025, 0.08))), 2000, 200),
    "typeset": Recipe(ascii_uppercase, _printed, 1, 5),
    "typeset-serif": Recipe(ascii_uppercase, lambda c, n, f, rng: write(CAPITALS[c][:1], n, Hand(0.8, *[0] * 10), rng), 1, 5),
    "bars": Recipe(["horizontal", "vertical"], lambda c, n, f, _: patterns.bars(c, n, f), 20, 40, "fixed"),
    "left-right": Recipe(["left", "right"], patterns.blocks, 50, 50, "fixed"),
}


def draw_deck(source: str, seed: int, cards: int | None, fresh: bool) -> Deck:
    name, colon, picked = source.partition(":")
    recipe = RECIPES[name]
    classes = list(dict.fromkeys(picked)) if colon else list(recipe.classes)
    if cards is None:
        cards = recipe.fresh_cards if fresh else recipe.cards
    stacks = [
        recipe.draw(label, cards, fresh, np.random.default_rng([seed, fresh, *map(ord, label)]))
        for label in classes
    ]
    pictures = np.stack(stacks, axis=1).reshape(-1, *stacks[0].shape[1:])
    return Deck(source, pictures, np.tile(classes, cards), classes, recipe.framing)
