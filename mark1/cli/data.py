"""The cards that `train` and `test` are given, and their way to the retina."""

from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mark1.cli.console import progress_bar
from mark1.errors import Mark1Error
from mark1.stimuli import is_built_in, load_deck, open_data, test_deck

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.hardware.retina import Retinas


class Decks(NamedTuple):
    training: "Deck"
    test: "Deck | None"
    parts: list[str]  # those that the data came in


def load(names: list[str], seed: int, cards: int | None, tested: bool, **reading: Any) -> Decks:
    """The pooled training cards of some data, and, if it is to be `tested` on them, the others."""
    if cards is not None and not any(map(is_built_in, names)):
        raise Mark1Error(f"--cards applies to built-in decks, and not to {names[0]}")
    if reading["rows"] is not None and all(map(is_built_in, names)):
        raise Mark1Error(f"--rows applies to a picture of a sheet, and not to {names[0]}")
    decks, tests, parts = [], [], []
    for name in names:
        if is_built_in(name):
            decks.append(load_deck(name, seed, cards))
            tests.append(test_deck(name, seed) if tested else None)
        else:
            data = open_data(name, **reading)
            decks.append(data.deck())
            tests.append(data.test_deck() if tested else None)
            parts += data.parts
    held = [test for test in tests if test]
    return Decks(reduce(add, decks), reduce(add, held) if held else None, [*dict.fromkeys(parts)])


def is_picture(name: str) -> bool:
    from mark1.stimuli.readers.files import is_one_picture

    return Path(name).is_file() and is_one_picture(name)


def unknown_classes(machine: "Machine", deck: "Deck") -> list[str]:
    from mark1.machine.classes import label_text

    known = set(map(label_text, machine.classes))
    return [name for name in deck.classes if name not in known]


def check_known(machine: "Machine", deck: "Deck", advice: str = "") -> None:
    """Before the camera's work, which can be long."""
    from mark1.machine.classes import check_known

    try:
        check_known(deck.classes, machine.classes)
    except Mark1Error as error:
        raise Mark1Error(f"{deck.name}: {error}{advice}") from None


def known_cards(machine: "Machine", deck: "Deck") -> "Deck":
    import numpy as np

    unknown = unknown_classes(machine, deck)
    if unknown == deck.classes:
        check_known(machine, deck)
    classes = [name for name in deck.classes if name not in unknown]
    return replace(deck[np.isin(deck.labels, classes)], classes=classes)


def see(machine: "Machine", deck: "Deck") -> "Retinas":
    with progress_bar("Aiming the camera"):
        return machine.see(deck.pictures, deck.ink)
