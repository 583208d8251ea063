"""Pages as they were read: a box round each character, and its answer above it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from mark1 import camera, plots
from mark1.errors import Mark1Error
from mark1.machine.confidence import is_doubtful
from mark1.reading import UNREAD, Page, ReadCharacter

MOST = 12  # pictures in one plot
WIDTH = 10  # inches, for writing of ordinary size
LEGIBLE = 0.3  # inches that a character should have


def check_count(pages: int) -> None:
    """Refuse to draw more pages than one plot can hold."""
    if pages > MOST:
        raise Mark1Error(f"--plot draws at most {MOST} pictures")


def save(files: Sequence[tuple[str, list[Page]]], path: Path) -> None:
    """Draw the pages of each file, and write the plot."""
    plots.save(draw(files), path)


def draw(files: Sequence[tuple[str, list[Page]]]) -> Figure:
    """Draw one page under another. Doubtful answers are amber, and their boxes dashed."""
    pages = [(file, page) for file, own in files for page in own]
    check_count(len(pages))
    pictures = [
        camera.load(page, longest=camera.PAGE)
        for file, _ in files
        for page in camera.pages_of(file)
    ]
    tall, wide = np.array([picture.shape for picture in pictures]).T
    heights = ([one.box[3] - one.box[1] for one in page.characters] for _, page in pages)
    sizes = np.array([np.mean(own) if own else np.inf for own in heights])
    width = float(np.clip(np.max(LEGIBLE * wide / sizes), WIDTH, 2.5 * WIDTH))
    inches = width * np.minimum(tall / wide, 1.5)
    with plots.figure(width, inches.sum() + 0.3 * len(pages) + 0.4) as figure:
        rows = figure.subplots(len(pages), squeeze=False, height_ratios=inches)
        for n, (axes,) in enumerate(rows):
            file, page = pages[n]
            extent = 0, wide[n], tall[n], 0
            axes.imshow(pictures[n].grey, "gray", extent=extent, vmin=0, vmax=255, alpha=0.75)
            axes.set_title(Path(file).name.encode(errors="backslashreplace").decode())
            axes.set_axis_off()
            marks = [mark for one in page.characters for mark in _marks(one, sizes[n])]
            axes.add_collection(PatchCollection(marks, match_original=True, clip_on=False))
        key = [
            Patch(fill=False, ec=plots.BLUE, label="sure"),
            Patch(fill=False, ec=plots.AMBER, ls="--", label="doubtful"),
        ]
        figure.legend(handles=key, loc="outside lower center", ncols=2)
    return figure


def _marks(character: ReadCharacter, size: float) -> list[Patch]:
    """Make a box and a tag with the answer, as outlines, which draw far faster than text."""
    pad, tag = 0.05 * size, 0.4 * size
    left, top, right, bottom = np.add(character.box, [-pad, -pad, pad, pad])
    colour, dashes = (plots.AMBER, "--") if is_doubtful(character.confidence) else (plots.BLUE, "-")
    name = "" if character.label is None else str(character.label).strip()
    letters = TextPath((0, 0), name.replace("$", r"\$") or UNREAD, size=tag)
    length = np.asarray(letters.vertices)[:, 0].max()
    room = max(length + 0.3 * tag, 0.9 * tag)
    place = Affine2D().scale(1, -1).translate(left + (room - length - tag / 12) / 2, top - tag / 5)
    return [
        Rectangle((left, top), right - left, bottom - top, fill=False, ec=colour, ls=dashes),
        Rectangle((left, top), room, -1.1 * tag, color=colour),
        PathPatch(place.transform_path(letters), fc="white", lw=0),
    ]
