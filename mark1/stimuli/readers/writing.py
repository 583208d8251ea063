"""Save pictures as a folder deck, with a sub-folder for each class."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import count, filterfalse
from os.path import lexists
from pathlib import Path
from typing import Any

from PIL import Image

from mark1.camera import grey
from mark1.errors import Mark1Error
from mark1.files import StrPath, numbered
from mark1.stimuli.readers.files import CLUTTER, composed, one_file
from mark1.stimuli.readers.layouts import HOLDERS, NAME_FILE, class_name
from mark1.stimuli.readers.parts import part_named

WINDOWS_DEVICES = r"(?i)con|prn|aux|nul|(com|lpt)\d"


def write_folder(path: StrPath, pictures: Iterable[Any], labels: Iterable[str]) -> list[Path]:
    """Add pictures to a folder deck as grey PNG files, and return their paths.

    Nothing is overwritten, and if one picture cannot be written, none is kept.
    """
    pictures, labels = list(pictures), [str(label) for label in labels]
    if len(pictures) != len(labels):
        raise Mark1Error(f"there are {len(pictures):,} pictures but {len(labels):,} labels")
    written: list[Path] = []
    free = {label: _free_names(Path(path), label) for label in set(labels)}
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:
            for picture, label in zip(pictures, labels, strict=True):
                image = Image.fromarray(grey(picture, f"picture {len(written) + 1:,}"))
                with (name := next(free[label])).open("xb") as file:
                    undo.callback(name.unlink)
                    image.save(file, "PNG")
                written.append(name)
            undo.pop_all()
    except OSError as error:
        raise Mark1Error(f"cannot write {path}: {error.strerror or error}") from error
    return written


def _free_names(path: Path, label: str) -> Iterator[Path]:
    """Yield the unused names 0001.png, 0002.png and so on in the folder of a class."""
    folder = _class_folder(path, label)
    yield from filterfalse(lexists, (folder / f"{n:04}.png" for n in count(1)))


def _class_folder(path: Path, label: str) -> Path:
    """Find the folder of a class, or make it under a name that every file system keeps apart."""
    for folder in sorted(path.iterdir()):
        if CLUTTER.fullmatch(folder.name) or not folder.is_dir():
            continue
        named = (folder / NAME_FILE).is_file()
        if label == (class_name(one_file(folder / NAME_FILE)) if named else composed(folder.name)):
            return folder
    stem = re.sub(r"[^\w\- ]", "_", composed(label))[:50].strip()
    if not stem or CLUTTER.fullmatch(stem) or re.fullmatch(WINDOWS_DEVICES, stem):
        stem += "_"
    taken = {composed(entry.name).casefold() for entry in path.iterdir()}
    folder = next(one for one in numbered(path / stem) if one.name.casefold() not in taken)
    folder.mkdir()
    if folder.name != label or part_named(label) or HOLDERS.fullmatch(label):
        (folder / NAME_FILE).write_bytes(f"{label}\r\n".encode("utf-8-sig", "replace"))
    return folder
