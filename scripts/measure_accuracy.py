"""Measure how well the machine reads real handwriting. docs/accuracy.md describes the data."""

import argparse
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

import mark1
from mark1.machine.confidence import DOUBTFUL

MNIST = "mnist"


class Row(NamedTuple):
    train: str
    test: str
    preset: str | None = None
    a_units: int | None = None


ROWS = {
    "photo-capitals": Row("letters", "photographed.zip/capitals"),
    "photo-digits": Row("digits", "photographed.zip/digits"),
    "scanned-digits": Row("digits", "photographed.zip/scanned-digits"),
    "letters": Row("letters", "capitals.npz"),
    "aeox": Row("letters:AEOX", "capitals.npz"),
    "lower-case": Row(f"letters:{ascii_lowercase}", "lowercase.npz"),
    "shapes": Row("shapes", "shapes.npz"),
    "digits": Row("digits", MNIST),
    "mnist-512": Row(MNIST, MNIST, a_units=512),
    "mnist": Row(MNIST, MNIST),
    "mnist-large": Row(MNIST, MNIST, "large"),
}


class Measures(NamedTuple):
    """Shares of the held-out cards, but for `whole`."""

    right: float
    whole: float
    doubtful: float
    errors_doubtful: float
    errors_in_lowest_fifth: float


@cache
def trained(row: Row, data: Path, seed: int) -> mark1.Machine:
    deck = mark1.load_deck(data / MNIST if row.train == MNIST else f"built-in:{row.train}", seed)
    named = {"preset": row.preset, "a_units": row.a_units}
    settings = deck.settings_with({name: value for name, value in named.items() if value})
    machine = mark1.Machine(deck.classes, seed=seed, **settings)
    machine.train(machine.see(deck.pictures, deck.ink), deck.labels, deck.epochs)
    return machine


@cache
def exam(path: Path) -> tuple[mark1.Deck, np.ndarray]:
    """The cards, and which of them played no part in choosing decks and settings."""
    deck = mark1.load_deck(path, part="test")
    if path.name == MNIST:
        return deck, np.ones(len(deck), bool)
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return deck, arrays["writer"] % 3 != 0
    return deck, np.array([int(Path(deck.file_name(n)).stem) % 3 != 0 for n in range(len(deck))])


def measure(row: Row, data: Path, seed: int) -> tuple[Measures, int, int]:
    """Also the number of held-out cards, and of all the cards."""
    machine = trained(row._replace(test=""), data, seed)
    deck, held_out = exam(data / row.test)
    known = np.isin(deck.labels, machine.classes)
    retinas, held_out = machine.see(deck.pictures, deck.ink)[known], held_out[known]
    right = np.array(machine.predict(retinas)) == deck.labels[known]
    sure = machine.confidence(retinas)[held_out]
    errors = sure[~right[held_out]]
    caught = [errors < DOUBTFUL, errors <= np.quantile(sure, 0.2)]
    shares = [right[held_out], right, sure < DOUBTFUL, *caught]
    return Measures(*(s.mean() if len(s) else 1 for s in shares)), len(sure), len(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--seeds", type=int, default=1, help="average over this many, from 0")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")
    print(
        "| Row | Held out | Whole set | Doubtful | Errors doubtful | Errors in the lowest fifth |"
    )
    print("|---" * 6 + "|")
    for name in arguments.rows:
        try:
            runs = [measure(ROWS[name], arguments.data, seed) for seed in range(arguments.seeds)]
        except mark1.Mark1Error as error:
            parser.error(str(error))
        each, (_, held_out, cards) = np.array([run[0] for run in runs]), runs[0]
        right, whole, *doubt = each.mean(axis=0)
        cells = [
            f"{right:.2%} ({each[:, 0].min():.2%} to {each[:, 0].max():.2%}) of {held_out:,}",
            f"{whole:.2%} of {cards:,}",
            *(f"{share:.0%}" for share in doubt),
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
