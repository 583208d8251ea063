"""Read a picture of a sheet that has a row of examples for each class."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.camera import Polarity, find_characters
from mark1.errors import Mark1Error
from mark1.plural import counted
from mark1.stimuli.readers.files import composed

STRAY = 4  # beside rows of so many, a mark on a line of its own is a blot or a page number


def read_sheet(
    picture: Any, rows: str | Sequence[str], ink: Polarity | None = None
) -> tuple[NDArray[np.uint8], NDArray[np.str_]]:
    """Return each character's picture, dark on white, and its label: the name of its row.

    `rows` names them from the top, as "ABC", as "heart,star" or in a list. A name may recur.
    """
    names = _names(rows)
    lines = find_characters(picture, ink=ink, sheet=True)
    full = [line for line in lines if len(line) > 1]
    if len(full) == len(names) and min(map(len, full)) >= STRAY:
        lines = full
    if not lines:
        raise Mark1Error(f"the camera finds no writing in {picture}")
    if len(lines) != len(names):
        lengths = shorten(", ".join(str(len(line)) for line in lines), 100, placeholder=" ...")
        raise Mark1Error(
            f"{picture} has {counted(len(lines), 'row')} of writing (of {lengths} characters), "
            f"but --rows names {len(names)}; name every row from the top, as ABC or heart,star, "
            "and crop off any heading"
        )
    pictures = np.array([character.picture for line in lines for character in line])
    return pictures, np.repeat(names, [len(line) for line in lines])


def _names(rows: str | Sequence[str]) -> list[str]:
    if isinstance(rows, str):
        rows = composed(rows)
        rows = rows.split(",") if "," in rows else list("".join(rows.split()))
    if not (names := [name for row in rows if (name := str(row).strip())]):
        raise Mark1Error("--rows names no class; name every row from the top, as ABC or heart,star")
    return names
