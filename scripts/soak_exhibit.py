"""Run the exhibit for many frames, with crowds and quiet spells, and print its memory as it goes.

It reads the memory from /proc, and so needs Linux.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np

import mark1
from mark1.operating import decks
from mark1.operating.warm_up import warm_up
from mark1.panel.exhibit.exhibit import Exhibit
from tests.panel.visitor import Visitor

SPELL = 2_500  # frames


def main(log: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100_000)
    wanted, frames, rng = parser.parse_args().frames, 0, np.random.default_rng(0)

    def count() -> None:
        nonlocal frames
        frames += 1
        if frames % (wanted // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{frames:>9,} frames {pages * os.sysconf('SC_PAGESIZE') / 1e6:5.0f} MB", flush=True
            )

    operator = mark1.Operator(mark1.Machine("AEOX"), decks.exact(decks.FIRST))
    warm_up(operator.machine)
    visitor = Visitor(Exhibit(operator, (720, 405), 10, log), count)
    while frames < wanted:
        if frames // SPELL % 2:
            visitor.send(seconds=1 / 30)
        else:
            visitor.fumble(rng)
    print(log.read_text() if log.exists() else "No errors.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "exhibit.log"))
