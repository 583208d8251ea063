"""Measure how well the machine reads real handwriting. docs/accuracy.md describes the data."""

import argparse
import time
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

import mark1

MNIST_TRAINING = "mnist/train-images-idx3-ubyte.gz"
MNIST_TEST = "mnist/t10k-images-idx3-ubyte.gz"


@dataclass(frozen=True)
class Row:
    train: str
    preset: str
    test: str
    settings: dict[str, Any] = field(default_factory=dict)


ROWS = {
    "letters": Row("letters", "wide", "capitals.npz"),
    "aeox": Row("letters:AEOX", "mark1", "capitals.npz"),
    "lower-case": Row(f"letters:{ascii_lowercase}", "wide", "lowercase.npz"),
    "shapes": Row("shapes", "wide", "shapes.npz"),
    "digits": Row("digits", "wide", MNIST_TEST),
    "mnist-512": Row(MNIST_TRAINING, "wide", MNIST_TEST, {"a_units": 512}),
    "mnist": Row(MNIST_TRAINING, "wide", MNIST_TEST),
    "mnist-large": Row(MNIST_TRAINING, "large", MNIST_TEST),
}


def held_out(path: Path, cards: int) -> np.ndarray:
    """The cards that played no part in choosing decks and settings."""
    if path.suffix != ".npz":
        return np.ones(cards, bool)
    with np.load(path) as arrays:
        return arrays["writer"] % 3 != 0


def measure(row: Row, data: Path, seed: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Which held-out cards were read rightly, which of all the cards, and seconds to train."""
    exam = mark1.load_deck(data / row.test)
    start = time.perf_counter()
    deck = mark1.load_deck(data / row.train if row.train == MNIST_TRAINING else row.train, seed)
    machine = mark1.Machine(deck.classes, row.preset, seed=seed, **row.settings)
    machine.train(machine.see(deck.pictures), deck.labels)
    seconds = time.perf_counter() - start
    right = np.array(machine.predict(machine.see(exam.pictures))) == exam.labels
    known = np.isin(exam.labels, deck.classes)
    return right[known & held_out(data / row.test, len(exam))], right[known], seconds


def share(runs: tuple[np.ndarray, ...]) -> str:
    """The mean over seeds, and their range if there are several."""
    each = 100 * np.mean(runs, axis=1)
    span = f" ({each.min():.2f} to {each.max():.2f})" if len(each) > 1 else ""
    return f"{each.mean():.2f}%{span} of {len(runs[0]):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--seeds", type=int, default=1, help="average over this many, from 0")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")
    print("| Row | Preset | Held out | Whole set | Seconds to train |\n|---|---|---|---|---|")
    for name in arguments.rows:
        row = ROWS[name]
        try:
            runs = [measure(row, arguments.data, seed) for seed in range(arguments.seeds)]
        except mark1.Mark1Error as error:
            parser.error(str(error))
        unseen, whole, seconds = zip(*runs, strict=True)
        cells = [name, row.preset, share(unseen), share(whole), f"{min(seconds):.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
