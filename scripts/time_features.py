"""Time each feature on small and large inputs, and print a Markdown table.

    python scripts/time_features.py DIGITS

DIGITS is MNIST's train-images-idx3-ubyte.gz.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

import mark1

ROOT = Path(__file__).parents[1]


def row(job: str, work: Callable[[], Any], repeats: int = 3) -> None:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    best = min(times)
    print(f"| {job} | {f'{best:.2f} s' if best >= 1 else f'{best * 1000:.3g} ms'} |", flush=True)


def training(job: str, retinas: Any, labels: Any, preset: str = "wide", **settings: Any) -> None:
    blank = mark1.Machine(np.unique(labels), preset, **settings)
    row(f"One pass, {job}", lambda: blank.copy().train(retinas, labels, epochs=1))


def command(*words: object, **environment: str) -> None:
    line = [sys.executable, "-m", "mark1", *map(str, words)]
    subprocess.run(line, check=True, capture_output=True, env=os.environ | environment)


def main(folder: Path) -> None:
    deck = mark1.load_deck(sys.argv[1])
    machine = mark1.Machine(deck.classes, "wide")
    retinas, labels = machine.see(deck.pictures), deck.labels
    many = np.tile(retinas, (10, 1, 1))
    machine.train(retinas, labels, epochs=1)
    print("| Job | Time |\n|---|---|")

    row("Predict 1 card", partial(machine.predict, retinas[:1]), 50)
    row("Predict 26 cards", partial(machine.predict, retinas[:26]), 50)
    row("Predict 60,000 cards", partial(machine.predict, retinas))
    row("Predict 600,000 cards", partial(machine.predict, many))
    row("Teach 1 card", partial(machine.train, retinas[:1], labels[:1], 1), 50)
    operator, odd = mark1.Operator(machine, deck), deck.pictures[0]
    row("One press of TEACH, with its rehearsal", partial(operator.teach, odd, labels[1]))
    row("Add a class", lambda: mark1.Operator(machine).add_class("heart"))
    training("60,000 cards", retinas, labels)
    training("600,000 cards", many, np.tile(labels, 10))
    training("2 classes", retinas, labels.astype(int) % 2)
    training("62 classes", retinas, (labels.astype(int) * 7 + np.arange(len(labels)) % 7) % 62)
    training("81,920 A-units", retinas, labels, a_units=81_920)
    training("`mark1`", retinas, labels, "mark1")
    training("forced", retinas, labels, procedure="forced")
    training("gamma", retinas, labels, system="gamma")
    training("decay", retinas, labels, decay=1e-5)
    faults = "noise", "dead_cells", "dead_units", "stuck_motors", "motor_spread", "trainer_error"
    training("every other fault", retinas, labels, **dict.fromkeys(faults, 0.02))
    flaws = {"backlash": 4, "asymmetry": 0.3, "motor_noise": 0.5, "levels": 33, "meter_noise": 4}
    training("every flaw of motors and meters", retinas, labels, **flaws)
    for preset, passes in ("wide", 20), ("large", 40):
        blank = mark1.Machine(deck.classes, preset)
        row(f"`{preset}`, {passes} passes", partial(blank.train, retinas, labels, passes), 1)
    training("shake", retinas, labels, shake=1)
    row("Build a machine", partial(mark1.Machine, deck.classes, "wide"))
    row("Save", partial(machine.save, folder / "m.mark1"))
    row("Load", partial(mark1.Machine.load, folder / "m.mark1"))

    pictures = np.concatenate([deck.pictures, deck.pictures[:10_000]])
    row("Camera, 70,000 pictures of 28 x 28", partial(machine.see, pictures))
    drawing = ImageOps.pad(Image.open(ROOT / "assets/drawings/E.png"), (4000, 3000), color="white")
    grain = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    photo = np.asarray(drawing.convert("RGB")) * np.linspace(0.6, 0.9, 4000)[:, None] + grain + 20
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(folder / "photo.jpg", quality=90)
    row("Camera, a 12-megapixel JPEG", partial(machine.see, [folder / "photo.jpg"]))
    lines = Image.open(ROOT / "assets/drawings/page.jpg")
    page = Image.fromarray(np.tile(lines, (8, 1))).resize((3000, 4000))
    page.save(folder / "page.jpg", quality=90)
    row("Read a 12-megapixel page", partial(mark1.read, machine, folder / "page.jpg"))
    for number, (picture, label) in enumerate(zip(pictures[:10_000], labels, strict=False)):
        (folder / "deck" / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(folder / "deck" / label / f"{number}.png")
    row(
        "Camera, a folder of 10,000 files",
        lambda: machine.see(mark1.load_deck(folder / "deck").pictures),
    )
    zipped = shutil.make_archive(str(folder / "deck"), "zip", folder / "deck")
    row(
        "`mark1 classify`, a zip of 10,000 files",
        partial(command, "classify", folder / "m.mark1", zipped),
    )
    table = np.column_stack(
        [labels.astype(int), np.reshape(pictures[: len(labels)], (len(labels), -1))]
    )
    np.savetxt(folder / "deck.csv", table, "%d", ",")
    row("Read a CSV of 60,000 cards", partial(mark1.load_deck, folder / "deck.csv"))
    row("Draw the `letters` deck", partial(mark1.load_deck, "letters"))

    row("`mark1 --help`", partial(command, "--help"))
    row("`mark1 train letters`", partial(command, "train", "letters"))
    row("`mark1 train` on MNIST", partial(command, "train", sys.argv[1]))
    row(
        "`mark1 classify`",
        partial(command, "classify", folder / "m.mark1", ROOT / "assets/drawings/E.png"),
    )
    film = folder / "film.gif"
    row(
        "`mark1 train letters:AEOX --film`",
        partial(command, "train", "letters:AEOX", "--film", film),
    )
    for name in "noise", "capacity", "parity", "connectedness":
        row(
            f"`mark1 experiment {name}`",
            partial(command, "experiment", name, "--out", folder / name),
            1,
        )
    first = partial(command, "train", "letters:AEOX", NUMBA_CACHE_DIR=str(folder / "cache"))
    row("`mark1 train letters:AEOX`, first run, compiling", first, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
