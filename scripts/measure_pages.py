"""Measure the camera on real pictures: pages, pages laid on desks, and single characters.

docs/accuracy.md describes the data.
"""

import argparse
import csv
import io
import json
import string
import zipfile
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
from PIL import Image

import mark1
from mark1.camera.light import Evened
from mark1.camera.paper import Cutout
from mark1.reading import SEVERAL

CAPITALS, DIGITS, SMALL = string.ascii_uppercase, string.digits, string.ascii_lowercase
TABLE = SMALL + CAPITALS + DIGITS + '!"'

# The file, the deck to learn, and the text of its first lines. The texts are model-labelled.
PAGES = [
    ("number.jpg", "digits", ["05221859"]),
    ("word.jpg", "letters", ["HELLO"]),
    ("light-on-dark.jpg", "letters", ["BC EFGHXZQ"]),
    ("paint.png", "letters", ["HeLLO"]),
    ("boxes.jpg", "digits", [DIGITS] * 2),
    *(
        ("table.png", deck, [TABLE[start : start + 8] for start in range(0, len(TABLE), 8)])
        for deck in ("letters", "digits")
    ),
    ("tight-grid.png", "digits", [digit * 100 for digit in DIGITS for _ in range(5)]),
]

# Each stage of the camera, and a stand-in for it that does nothing.
SWITCHES = {
    "paper": ("pipeline.find_paper", lambda grey, _: Cutout(grey, np.eye(2, 3))),
    "light": (
        "pipeline.even_light",
        lambda grey, _, dark, __: Evened(_depth(grey if dark else ~grey), 16, True),
    ),
    "rules": ("pipeline.without_rules", lambda depth, *_: depth),
    "boxes": ("pipeline.without_boxes", lambda depth, _: depth),
    "ink": (
        "pipeline.find_ink",
        lambda depth, *_: cv2.threshold(depth, 0, 255, cv2.THRESH_OTSU)[1],
    ),
    "dust": ("only_drawing", lambda ink, _: ink),
}
DESKS = ["oak", "marble", "cloth", "granite"]


def _depth(grey: np.ndarray) -> np.ndarray:
    return cv2.subtract(np.full_like(grey, np.median(grey)), grey)


@cache
def trained(name: str) -> mark1.Machine:
    deck = mark1.load_deck(f"built-in:{name}")
    machine = mark1.Machine(deck.classes, **deck.settings)
    machine.train(machine.see(deck.pictures), deck.labels, deck.epochs)
    return machine


def mistakes(truth: str, text: str, known: set[str]) -> int:
    """Count the characters changed, lost or added. One that is not `known` may be anything."""
    costs = list(range(len(text) + 1))
    for wanted in truth:
        price = int(wanted in known)
        before, costs = costs, [costs[0] + price]
        for n, found in enumerate(text):
            change = price * (found != wanted)
            costs.append(min(before[n] + change, before[n + 1] + price, costs[n] + 1))
    return costs[-1]


def measure_pages(folder: Path) -> None:
    print(
        "\n| Page | Machine | Characters right | `classify` points to `read` |\n|---|---|---|---|"
    )
    for file, deck, truth in PAGES:
        machine = trained(deck)
        known = set(map(str, machine.classes))
        lines = mark1.read(machine, folder / file).text.replace(" ", "").split("\n")
        lines += [""] * len(truth)
        truth = [line.replace(" ", "") for line in truth]
        wrong = sum(mistakes(*pair, known) for pair in zip(truth, lines, strict=False))
        count = sum(character in known for character in "".join(truth))
        caught = mark1.classify(machine, [folder / file])[0].cause == SEVERAL
        print(f"| {file} | {deck} | {count - wrong:,} of {count:,} | {'yes' if caught else 'no'} |")


def measure_drawings(data: Path) -> None:
    sets = {}
    for name in ("capitals", "lowercase", "shapes"):
        with np.load(data / f"{name}.npz") as arrays:
            sets[f"{name}.npz"] = arrays["images"]
    for name in ("photographed.zip", "symbols.zip"):
        with zipfile.ZipFile(data / name) as archive:
            members = [m for m in archive.namelist() if m.endswith((".png", ".jpeg"))]
            sets[name] = [archive.read(member) for member in members]
    print("\n| Single drawings | Taken for a word |\n|---|---|")
    for name, pictures in sets.items():
        answers = mark1.classify(trained("letters"), pictures)
        print(f"| {name} | {sum(one.cause == SEVERAL for one in answers)} of {len(answers):,} |")


def phone_pages(data: Path, held_out: bool) -> list[tuple[bytes, str, str]]:
    """Return each page's file, deck and text. Every second one by name was held out."""
    with (data / "phone-pages/truth.csv").open(encoding="utf-8", newline="") as file:
        pages = {
            row["file"]: (
                (data / "phone-pages" / row["file"]).read_bytes(),
                row["deck"],
                row["text"],
            )
            for row in csv.DictReader(file)
        }
    with zipfile.ZipFile(data / "pages-2.zip") as archive:
        for name, about in json.loads(archive.read("truth.json")).items():
            pages[name] = archive.read(name), about["deck"], about["text"]
    return [
        pages[name]
        for n, name in enumerate(sorted(pages))
        if (n % 2 == 1 and name != "spiral-pad.jpg") == held_out
    ]


def on_desk(file: bytes, kind: str, rng: np.random.Generator) -> np.ndarray:
    """Lay a page askew on a made-up desk, with a pen beside it."""
    page = Image.open(io.BytesIO(file)).convert("RGB").convert("RGBA")
    page.thumbnail((1200, 1200))
    page = page.rotate(rng.uniform(3, 15) * rng.choice([-1, 1]), Image.BICUBIC, expand=True)
    width = round(max(page.size) * rng.uniform(1.2, 1.6))
    height = max(round(1.4 * page.height), width * 2 // 3)

    def noise(rows: int, columns: int) -> np.ndarray:
        coarse = rng.standard_normal((rows, columns), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    colour, pattern = {
        "oak": ((165, 120, 75), 0.14 * noise(5, width // 7) + 0.1 * noise(30, width // 3)),
        "marble": ((215, 212, 205), -0.4 * np.exp(-30 * (noise(7, 9) + 0.3 * noise(40, 50)) ** 2)),
        "cloth": ((70, 90, 140), 0.15 * noise(height // 3, width // 3) + 0.1 * noise(6, 6)),
        "granite": ((150, 145, 135), 0.13 * noise(40, 50) + 0.1 * noise(height // 6, width // 6)),
    }[kind]
    scene = Image.fromarray(((1 + pattern[..., None]) * colour).clip(0, 255).astype(np.uint8))
    left, top = (width - page.width) // 2, (height - page.height) // 2
    scene.paste(page, (left, top), page)
    ends = (width // 4, top + page.height + 5), (width * 3 // 4, top + page.height + height // 20)
    pixels = cv2.line(np.array(scene), *ends, (25, 35, 110), width // 55)
    return (pixels * (0.95 + 0.06 * noise(3, 3))[..., None]).clip(0, 255).astype(np.uint8)


def share_read(pages: list[tuple]) -> str:
    """Report the characters right. A page cannot lose more characters than it has."""
    right = count = 0
    for picture, deck, text in pages:
        truth, found = (
            "".join(one.split()) for one in (text, mark1.read(trained(deck), picture).text)
        )
        right += max(0, len(truth) - mistakes(truth, found, set(truth)))
        count += len(truth)
    return f"{right / count:.1%} of {count:,}"


def share_classified(data: Path, held_out: bool) -> str:
    """Report the single characters right. Those whose number divides by three were tuned on."""
    right = []
    with zipfile.ZipFile(data / "photographed-2.zip") as archive:
        files = [Path(name) for name in archive.namelist() if Path(name).stem.isdigit()]
        files = [file for file in files if file.suffix and (int(file.stem) % 3 != 0) == held_out]
        for deck, is_wanted in ("letters", str.isalpha), ("digits", str.isdigit):
            own, machine = [file for file in files if is_wanted(file.parent.name)], trained(deck)
            labels = machine.predict(machine.see([archive.read(file.as_posix()) for file in own]))
            right.append(np.equal(np.array(labels, object), [file.parent.name for file in own]))
    return " | ".join(f"{one.mean():.1%} of {len(one):,}" for one in right)


def measure_stages(data: Path, held_out: bool, stages: list[str]) -> None:
    """Print a row for the whole camera, and one with each of these stages switched off."""
    pages, rng = phone_pages(data, held_out), np.random.default_rng(0)
    desks = [(on_desk(file, kind, rng), *rest) for file, *rest in pages for kind in DESKS]
    trained("letters"), trained("digits")  # before any stage is switched off
    print("| Without | Pages | On a desk | Single capitals | Single digits |\n" + "|---" * 5 + "|")
    for stage in ["", *stages]:
        name, stand_in = SWITCHES.get(stage, (None, None))
        with mock.patch(f"mark1.camera.{name}", stand_in) if stage else nullcontext():
            cells = stage, share_read(pages), share_read(desks), share_classified(data, held_out)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--tuning", action="store_true", help="use the pictures that were tuned on")
    parser.add_argument("--stages", action="store_true", help="switch off each stage in turn")
    arguments = parser.parse_args()
    measure_stages(arguments.data, not arguments.tuning, [*SWITCHES] if arguments.stages else [])
    if not arguments.stages:
        measure_pages(arguments.data / "pages")
        measure_drawings(arguments.data)
