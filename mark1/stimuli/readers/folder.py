"""A folder with a sub-folder of pictures for each class."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from PIL import Image

from mark1.files import StrPath
from mark1.hardware.pictures import grey


def read_folder(path: Path) -> tuple[list[str], list[str]]:
    kinds = Image.registered_extensions()
    files = [f for f in sorted(path.glob("*/[!.]*")) if f.suffix.lower() in kinds]
    return [str(file) for file in files], [unquote(file.parent.name) for file in files]


def write_folder(path: StrPath, pictures: Sequence[Any], labels: Sequence[str]) -> None:
    """Add the pictures to a folder deck as PNG files, overwriting nothing."""
    for picture, label in zip(pictures, labels, strict=True):
        folder = Path(path, quote(label, safe=" ").replace(".", "%2E"))
        folder.mkdir(parents=True, exist_ok=True)
        file = next(f for n in count(1) if not (f := folder / f"{n:04}.png").exists())
        Image.fromarray(grey(picture)).save(file)
