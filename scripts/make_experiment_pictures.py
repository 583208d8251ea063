"""Run every experiment, and remake assets/experiments/ and the results in docs/experiments.md.

Name some experiments to run only those. The picture of a report needs Chromium on the PATH.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from mark1 import lab, load_deck, plots
from mark1.lab.output import wording
from mark1.plots import figures

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "assets" / "experiments"
PAGE = ROOT / "docs" / "experiments.md"
MARK = "<!-- scripts/make_experiment_pictures.py writes the rest of this page. -->\n"
CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars --window-size=1000,1700"
)


def keep(picture: Path, name: str) -> None:
    """Put a picture among the assets, with a palette, which makes it a third of the size."""
    with Image.open(picture) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=0)
    small.save(PICTURES / f"{name}.png", optimize=True)


def section(name: str, results: lab.Results) -> str:
    """Write an experiment's part of the manual."""
    file = results.file
    blocks = [f"## `{name}`: {file.title}", file.document.about]
    blocks.append(f"![{file.title}](../assets/experiments/{name}.png)")
    rows = [
        f"| {one['claim']} | {one['source']} | {wording.ours(one)} | "
        f"{wording.where(one['where'])} |"
        for one in results.summary["published"]
    ]
    if rows:
        blocks.append(
            "\n".join(["| Published | Source | Simulated | At |", "|---" * 4 + "|", *rows])
        )
    return "\n\n".join(filter(None, [*blocks, file.document.notes]))


def draw_puzzles(scratch: Path) -> None:
    decks = [load_deck(name)[:8] for name in ("random-dots", "parity", "connectedness")]
    cards = decks[0] + decks[1] + decks[2]
    plots.save(figures.gallery(cards.pictures, cards.labels), scratch / "puzzles.png")
    keep(scratch / "puzzles.png", "puzzles")


def photograph_report(scratch: Path) -> None:
    results = lab.run(ROOT / "assets" / "runs" / "first-run.toml", scratch / "first-run")
    flags = [*CHROMIUM_FLAGS.split(), f"--user-data-dir={scratch / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    shot, page = scratch / "report.png", (results.folder / "report.html").as_uri()
    subprocess.run(
        ["chromium", *flags, f"--screenshot={shot}", page], check=True, capture_output=True
    )
    keep(shot, "report")


def main() -> None:
    introduction, _, rest = PAGE.read_text("utf-8").partition(MARK)
    sections = {text.split("`")[1]: text.strip() for text in re.split(r"(?m)^(?=## `)", rest)[1:]}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or lab.EXPERIMENTS:
            results = lab.experiment(name, Path(scratch, name))
            keep(results.folder / "plot.png", name)
            sections[name] = section(name, results)
        rest = "\n\n".join(sections[name] for name in lab.EXPERIMENTS)
        PAGE.write_text(f"{introduction}{MARK}\n{rest}\n", "utf-8")
        draw_puzzles(Path(scratch))
        if shutil.which("chromium"):
            photograph_report(Path(scratch))
        else:
            print("There is no chromium, so report.png is as it was.")


if __name__ == "__main__":
    main()
