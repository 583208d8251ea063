"""The things that the camera can be given, and how one picture is told from many."""

import math
import os
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1.errors import Mark1Error
from mark1.hardware.settings import SIDE

Source = str | zipfile.Path | bytes

NARROWEST = 8  # pixels, for one picture in colour: (N, 5, 3) is a stack of small glyphs


@dataclass(frozen=True)
class PictureFile(os.PathLike[str]):
    """A picture on disk, inside a zip or in memory, with the polarity of its deck."""

    source: Source = field(repr=False)
    name: str = ""
    ink: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not self.name and not isinstance(self.source, bytes):
            object.__setattr__(self, "name", str(self.source))

    def __fspath__(self) -> str:
        return self.source if isinstance(self.source, str) else self.name

    def __str__(self) -> str:
        return self.name


def as_file(picture: Any) -> PictureFile | None:
    """Return a path, a member of a zip or bytes as a `PictureFile`, and None for anything else."""
    if isinstance(picture, PictureFile):
        return picture
    source = os.fsdecode(picture) if isinstance(picture, os.PathLike) else picture
    return PictureFile(source) if isinstance(source, Source) else None


def is_retinas(pictures: Any) -> bool:
    """Say whether this is one finished retina, or a stack of them."""
    return (
        isinstance(pictures, np.ndarray)
        and pictures.dtype == np.bool_
        and pictures.ndim <= 3
        and pictures.shape[-2:] == (SIDE, SIDE)
    )


def as_array(pixels: Any, name: str) -> NDArray[Any]:
    """Return pixels as an array of numbers, or refuse them."""
    try:
        array = np.asarray(pixels)
    except ValueError as error:
        raise Mark1Error(f"{name} has rows of different lengths") from error
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        what = f"an array of {array.dtype}" if array.ndim else f"of type {type(pixels).__name__}"
        raise Mark1Error(f"{name} is {what}, not an array of numbers, a PIL image or a path")
    return array


def several(pictures: Any) -> Any:
    """Return whatever was given as a list of pictures, or as an array that is a stack of them."""
    if isinstance(pictures, Source | os.PathLike | Image.Image):
        return [pictures]
    if hasattr(pictures, "__array__"):
        pictures = np.asarray(pictures)
    if not isinstance(pictures, Iterable) or getattr(pictures, "ndim", 1) == 0:
        raise Mark1Error(f"the camera takes arrays, PIL images or files, not {pictures!r:.60}")
    if not isinstance(pictures, np.ndarray) or pictures.dtype.kind in "OUS" or not len(pictures):
        pictures = list(pictures)
        if pictures and all(_is_row(one, pictures[0]) for one in pictures):
            rows = as_array(pictures, "the table")
            _refuse_flat_rows(rows, rows.shape)
        return pictures
    shape = as_array(pictures, "the picture").shape
    if sum(length > 1 for length in shape) <= 2 and pictures.size:
        _refuse_flat_rows(np.atleast_2d(pictures.squeeze()), shape)
    if len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4 and shape[1] >= NARROWEST):
        return pictures[None]
    if len(shape) not in (3, 4):
        raise Mark1Error(f"pictures have shape {shape}, not (cards, height, width[, colours])")
    return pictures[..., 0] if shape[3:] == (1,) else pictures


def _is_row(one: Any, first: Any) -> bool:
    """Say whether this is a flat list of numbers, as long as the first one."""
    flat = one.ndim == 1 if isinstance(one, np.ndarray) else isinstance(one, list)
    return flat and len(one) == len(first) > 0 and isinstance(one[0], int | float | np.number)


def _refuse_flat_rows(rows: NDArray[Any], shape: tuple[int, ...]) -> None:
    """Refuse a table with a flattened picture in each row, which would pass for one picture."""
    count, length = rows.shape
    for colours, labels in ((1, 0), (3, 0), (1, 1)):
        side = math.isqrt(length // colours)
        if side <= 4 or colours * side**2 + labels != length:
            continue
        if max(count, length) > 4 * min(count, length) or _holds_pictures(rows, side, colours):
            each = f"{side}, {side}, 3" if colours == 3 else f"{side}, {side}"
            raise Mark1Error(
                f"an array of shape {shape} looks like a table with a picture in each row; "
                + ("leave out the column of labels and " if labels else "")
                + f"give the camera pictures.reshape(-1, {each}), or [picture] if it is one"
            )


def _holds_pictures(rows: NDArray[Any], side: int, colours: int) -> bool:
    """Say whether the rows are unlike each other, or each repeats itself line by line."""
    sample = rows[len(rows) // 3 :][:256].astype(float)
    stark = (0.2 * np.abs(sample).max()) ** 2  # more than the grain of any photo

    def change(down: int, across: int) -> float:
        moved = np.roll(sample, (down, across), (0, 1))
        return float(np.square(sample - moved).mean())

    next_row, far_row = change(1, 0), change(len(sample) // 2, 0)
    if next_row > max(far_row / 2, stark) and len(rows) != rows.shape[1]:
        return True
    next_line = min(change(0, side), change(0, side * colours))
    return next_line < 0.7 * change(0, side // 2 * colours) and next_row >= far_row / 2
