"""Loading the cards that `train` and `test` are given, and showing them to the camera."""

from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mark1.cli.console import progress_bar
from mark1.errors import Mark1Error
from mark1.stimuli import is_built_in, load_deck, open_data

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.hardware.retina import Retinas


class Decks(NamedTuple):
    """The decks that `train` was given. Each test deck comes with the name that was typed."""

    training: list["Deck"]
    tests: list[tuple[str, "Deck"]]
    parts: list[str]  # those that the data came in


def load(names: list[str], seed: int, cards: int | None, tested: bool, **reading: Any) -> Decks:
    """Load the training cards of each name, and its test cards too if it is to be `tested`."""
    if cards is not None and not any(map(is_built_in, names)):
        raise Mark1Error(f"--cards applies to built-in decks, and not to {names[0]}")
    if reading["rows"] is not None and all(map(is_built_in, names)):
        raise Mark1Error(f"--rows applies to a picture of a sheet, and not to {names[0]}")
    decks, works, tests, parts = [], [], [], []
    for name in names:
        if is_built_in(name):
            decks.append(load_deck(name, seed, cards))
            test = load_deck(name, seed, part="test") if tested else None
        else:
            data = open_data(name, **reading)
            if name.lower().endswith(".mark1work"):
                works.append(data.deck())
            else:
                decks.append(data.deck())
            test = data.test_deck() if tested else None
            parts += data.parts
        if test:
            tests.append((name, test))
    if works:
        decks.append(_each_drawing_once(reduce(add, works)))
    return Decks(decks, tests, [*dict.fromkeys(parts)])


def _each_drawing_once(work: "Deck") -> "Deck":
    """Drop the copies in pupils' pooled work, such as the drawings of a handed-out set-up."""
    cards = enumerate(zip(work.labels, work.pictures, strict=True))
    different = {(label, drawn.shape, drawn.tobytes()): card for card, (label, drawn) in cards}
    return replace(work[list(different.values())], classes=sorted(work.classes))


def is_picture(name: str) -> bool:
    """Tell whether this is a file of one picture, such as a photographed sheet."""
    from mark1.stimuli.readers.files import is_one_picture

    return Path(name).is_file() and is_one_picture(name)


def check_known(machine: "Machine", deck: "Deck", advice: str = "") -> None:
    """Refuse a deck with classes that the machine lacks, before the camera's long work."""
    from mark1.machine.classes import check_known

    try:
        check_known(deck.classes, machine.classes)
    except Mark1Error as error:
        raise Mark1Error(f"{deck.name}: {error}{advice}") from None


def known_cards(machine: "Machine", deck: "Deck") -> "Deck":
    """Return the deck without the classes that the machine lacks."""
    import numpy as np

    from mark1.machine.classes import label_text

    known = set(map(label_text, machine.classes))
    classes = [name for name in deck.classes if name in known]
    if not classes:
        check_known(machine, deck)
    return replace(deck[np.isin(deck.labels, classes)], classes=classes)


def see(machine: "Machine", deck: "Deck") -> "Retinas":
    """Turn the deck's pictures into retinas, under a progress bar."""
    with progress_bar("Aiming the camera"):
        return machine.see(deck.pictures, deck.ink)
