"""Remake the pictures in docs/lessons.md, and print the figures that it gives over many seeds."""

from itertools import pairwise
from pathlib import Path
from statistics import mean

from PIL import Image

from mark1.textbook import GATES, teach
from mark1.textbook.lessons import LESSONS

FOLDER = Path(__file__).parent.parent / "assets" / "lessons"
ANIMATED = ("gates", "line", "xor")
SEEDS = range(20)


def make_pictures() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in LESSONS:
        path = FOLDER / f"{name}.{'gif' if name in ANIMATED else 'png'}"
        teach(name).save(path)
        if name not in ANIMATED:  # a palette makes the file a third of the size
            picture = Image.open(path).convert("RGB")
            picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")


def print_figures() -> None:
    print(f"Over seeds 0 to {SEEDS[-1]}:")
    runs = [teach("xor", seed=seed).numbers for seed in SEEDS]
    for way in ("mark1", "network"):
        failed = [seed for seed in SEEDS if tuple(runs[seed][way]["outputs"]) != GATES["XOR"]]
        print(f"xor, {way}: {len(SEEDS) - len(failed)} learn it; seeds that fail: {failed}")

    runs = [teach("moons", seed=seed).numbers for seed in SEEDS]
    for model in runs[0]:
        scores = [run[model] for run in runs]
        print(f"moons, {model}: mean {mean(scores):.3f}, {min(scores):.3f} to {max(scores):.3f}")

    errors = [teach("approximation", seed=seed).numbers["errors"] for seed in SEEDS]
    falling = sum(all(narrow > wide for narrow, wide in pairwise(run)) for run in errors)
    print(f"approximation: the error falls at every widening in {falling}")


if __name__ == "__main__":
    make_pictures()
    print_figures()
