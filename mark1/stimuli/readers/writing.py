"""Save pictures as a folder deck, with a sub-folder for each class."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mark1.camera import grey
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.stimuli.readers.files import CLUTTER, one_file
from mark1.stimuli.readers.labels.from_paths import HOLDERS, NAME_FILE, class_name
from mark1.stimuli.readers.labels.tidying import composed
from mark1.stimuli.readers.parts import part_named

WINDOWS_DEVICES = r"(?i)con|prn|aux|nul|(com|lpt)\d"


def write_folder(path: StrPath, pictures: Iterable[Any], labels: Iterable[str]) -> list[Path]:
    """Add pictures to a folder deck as grey PNG files, and return their paths.

    Nothing is overwritten, and if one picture cannot be written, none is kept.
    """
    written: list[Path] = []
    names: dict[str, Iterator[Path]] = {}
    pictures, labels = list(pictures), [str(label) for label in labels]
    if len(pictures) != len(labels):
        raise Mark1Error(f"there are {len(pictures):,} pictures but {len(labels):,} labels")
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
        for number, (picture, label) in enumerate(zip(pictures, labels, strict=True), 1):
            png = io.BytesIO()
            Image.fromarray(np.asarray(grey(picture, f"picture {number:,}"))).save(png, "PNG")
            if label not in names:
                folder = _class_folder(Path(path), label)
                names[label] = map(folder.joinpath, map("{:04}.png".format, count(1)))
            for name in names[label]:
                with suppress(FileExistsError), name.open("xb") as file:
                    written.append(name)
                    file.write(png.getvalue())
                    break
    except BaseException as error:
        for name in written:
            name.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise Mark1Error(f"cannot write {path}: {error.strerror or error}") from error
        raise
    return written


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
    names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    folder = path / next(name for name in names if name.casefold() not in taken)
    folder.mkdir()
    if folder.name != label or part_named(label) or HOLDERS.fullmatch(label):
        (folder / NAME_FILE).write_bytes(f"{label}\r\n".encode("utf-8-sig", "replace"))
    return folder
