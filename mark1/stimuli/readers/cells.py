"""Read the cells of a table as numbers, as labels or as pictures."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mark1.camera import PictureFile, is_picture_file
from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import composed

MISSING = re.compile(r"(?i)|nan|inf|#?n/a|na|null|none|#.+[!?]")  # no label, among numbers


@lru_cache(2**16)  # a table has few different cells
def number(cell: str) -> float:
    """Read a cell as a number, with a decimal point or comma, or say why it is none."""
    if re.fullmatch(r"\s*[1-9]\d?,\d{3}\s*", cell):
        raise Mark1Error(f"the comma in {cell!r} could mark decimals or thousands; use a point")
    with suppress(ValueError):
        if abs(value := float(cell.replace(",", "."))) < 1e38:
            return value
    raise Mark1Error(f"{cell[:40]!r} is not a number" if cell.strip() else "a pixel is empty")


@lru_cache(2**16)
def number_or_nan(cell: str) -> float:
    """Read a cell as a number, or as nan if it is none."""
    with suppress(Mark1Error):
        return number(cell)
    return math.nan


def as_numbers(cells: Any) -> Any:
    """Read cells as numbers, with nan for any that is none. They are bytes if nothing is lost."""
    kind = cells.dtype.kind if isinstance(cells, np.ndarray) else "O"
    if kind in "biu":
        return cells
    if kind != "f":
        cells = np.fromiter(map(number_or_nan, map(str, cells)), np.float32)
    return cells.astype(np.uint8) if (cells == cells.clip(0, 255).round()).all() else cells


def as_labels(cells: Any) -> Any:
    """Remove stray spaces from labels, and read 7.0 or 7e+00 as 7 if all are whole numbers."""
    texts = {cell for cell in cells if isinstance(cell, str)}
    names = {cell: composed(" ".join(cell.split())) for cell in texts}
    if all(MISSING.fullmatch(name) or number_or_nan(name).is_integer() for name in names.values()):
        for cell, name in names.items():
            if not re.fullmatch("[0-9]+", name):  # 007 stays as it is
                names[cell] = "" if MISSING.fullmatch(name) else str(int(number(name)))
    return np.array([names.get(str(cell), cell) for cell in cells.tolist()], object)


def names_picture(cell: object) -> bool:
    """Say whether a cell is the name of a picture file."""
    return bool(re.search(r"\.[^\W\d]\w*$", str(cell))) and is_picture_file(str(cell), b"")


def is_picture(cell: object) -> bool:
    """Say whether a cell holds a whole picture: an image, an array, or the bytes of a file."""
    if isinstance(cell, bytes | list | np.ndarray):
        return len(cell) > 32 or np.ndim(cell) > 1  # and not a label
    return isinstance(cell, Image.Image | Path) or (isinstance(cell, dict) and "bytes" in cell)


def as_pictures(cells: Any, name: object) -> Any:
    """Return one array if the cells are arrays of one shape, and else a list for the camera."""
    if getattr(cells, "ndim", 0) > 1:
        return np.asarray(cells)
    if all(isinstance(cell, list | np.ndarray) for cell in cells):
        with suppress(ValueError):
            return np.array(list(cells))
    return [_picture(cell, f"{name}, row {row:,}") for row, cell in enumerate(cells, 1)]


def _picture(cell: Any, name: str) -> Any:
    """Turn one cell into something that the camera takes."""
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if cell is None:
        raise Mark1Error(f"{name}: the picture is missing")
    if isinstance(cell, str | Path):
        return PictureFile(str(cell))
    return PictureFile(cell, name) if isinstance(cell, bytes) else cell
