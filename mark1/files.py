"""Writing files so that a kill or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mark1.errors import Mark1Error

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once it is complete."""
    with _draft(path) as (draft, target):
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: StrPath) -> None:
    """Raise now what `replacing(path)` would raise after the work is done."""
    with _draft(path):
        pass


def spreadsheet_text(text: str) -> str:
    """Users' text for a CSV cell, marked so that no spreadsheet runs it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


@contextmanager
def _draft(path: StrPath) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    draft = target.parent / f".mark1-{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():
            raise Mark1Error(f"cannot write {path}: it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise Mark1Error(f"cannot write {path}: it is read-only")
        if not target.parent.is_dir():
            raise Mark1Error(f"cannot write {path}: there is no folder {Path(path).parent}")
        draft.touch(exist_ok=False)
        yield draft, target
    except OSError as error:
        raise Mark1Error(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
