"""Run the exhibit for many frames, with crowds and quiet spells, and print its memory as it goes.

Up to five fingers are on the screen at once, along with a mouse and a keyboard.
It reads the memory from /proc, and so needs Linux.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

import mark1
from mark1.operating import decks
from mark1.operating.warm_up import warm_up
from mark1.panel.exhibit import logs, text
from mark1.panel.exhibit.exhibit import Exhibit
from tests.panel.exhibit.fingers import Fingers
from tests.panel.visitor import Visitor

SPELL = 2_500  # frames


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100_000)
    wanted, frames, rng = parser.parse_args().frames, 0, np.random.default_rng(0)

    def count() -> None:
        nonlocal frames
        frames += 1
        if (card := visitor.panel.controller.card) and card.origin != "deck":
            sys.exit("A visitor's drawing came back before the camera.")
        if frames % (wanted // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{frames:>9,} frames {pages * os.sysconf('SC_PAGESIZE') / 1e6:5.0f} MB", flush=True
            )

    operator = mark1.Operator(mark1.Machine("AEOX"), decks.FIRST)
    warm_up(operator.machine)
    visitor = Visitor(Exhibit(operator, (720, 405), 10, folder, text.load(text.LANGUAGES)), count)
    fingers = Fingers(visitor)
    while frames < wanted:
        if frames // SPELL % 2:
            visitor.send(seconds=1 / 30)
        elif rng.random() < 0.9:
            fingers.fumble(rng)
        else:
            visitor.fumble(rng)
    visitor.panel.keep()
    visits = np.loadtxt(folder / logs.VISITS, int, delimiter=",", skiprows=1, usecols=2, ndmin=1)
    print(f"Visits: {len(visits):,}. Lessons: {visits.sum():,}.")
    if (folder / logs.ERRORS).exists():
        sys.exit((folder / logs.ERRORS).read_text("utf-8"))
    print("No errors.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
