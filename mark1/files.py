"""Writing files so that a kill, a full disk or Ctrl-C leaves the old one or the new one whole."""

import csv
import hashlib
import io
import os
import re
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import BinaryIO

from mark1.errors import Mark1Error

StrPath = str | os.PathLike[str]

ENDING_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]
SIGN_OR_NUMBER = re.compile(r"[-+=@]|[-+][0-9.]+")  # which no spreadsheet takes for a formula


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once it is complete.

    This replaces any file. For a name that a user gave, use `mark1.outputs.write`.
    """
    with _draft(path) as (draft, target):
        _clear_drafts_once(target.parent)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: StrPath) -> None:
    """Raise now what `replacing(path)` would raise after the work is done."""
    with _draft(path) as (_, target):
        clear_drafts(target.parent)
        with suppress(FileExistsError):  # only trying tells whether the system takes such a name
            target.touch(exist_ok=False)
            target.unlink()


def clear_drafts(folder: Path) -> None:
    """Remove the drafts of writers that were killed. A live writer holds its draft's lock."""
    with suppress(OSError):
        for draft in list(folder.glob(f".mark1-{'[0-9a-f]' * 8}.part")):
            with suppress(OSError), locked(draft.with_suffix(".lock")) as has_lock:
                if has_lock:
                    draft.unlink()


_clear_drafts_once = cache(clear_drafts)  # or writing many files would take quadratic time


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Return a table as a CSV file that any spreadsheet opens rightly.

    Text beyond ASCII gets a byte-order mark, without which Excel does not read UTF-8.
    """
    table = io.StringIO()
    csv.writer(table).writerows(map(_spreadsheet_cell, row) for row in rows)
    text = table.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file's contents, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def numbered(path: Path) -> Iterator[Path]:
    """Yield name.png, name-2.png, name-3.png and so on."""
    yield path
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    for number in count(2):
        yield path.with_name(f"{stem}-{number}{suffix}")


def unused(path: Path) -> Path:
    """Return `path` if nothing has that name, or else the first free numbered name after it."""
    return next(name for name in numbered(path) if not os.path.lexists(name))


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Hold a lock file for the block, or raise TimeoutError at once if another process holds it.

    Some drives have no locks. There the block runs all the same, and is given False.
    """
    from filelock import FileLock

    lock = FileLock(path, timeout=0, fallback_to_soft=False)  # a soft lock would outlive a kill
    try:
        lock.acquire()
    except TimeoutError:
        raise
    except OSError:
        pass
    try:
        yield lock.is_locked
    finally:
        with suppress(OSError):  # Windows refuses, and there the library removes it
            path.unlink()
        lock.release()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, and the signals that are treated like it, until the block has ended."""
    heard: list[int] = []
    with ExitStack() as afterwards:
        afterwards.callback(lambda: signal.raise_signal(heard[0]) if heard else None)
        if threading.current_thread() is threading.main_thread():  # no other hears signals
            for number in (one for one in ENDING_SIGNALS if signal.getsignal(one) is not None):
                usual = signal.signal(number, lambda number, _: heard.append(number))
                afterwards.callback(signal.signal, number, usual)
        yield


def _spreadsheet_cell(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str) or SIGN_OR_NUMBER.fullmatch(cell):
        return cell
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


@contextmanager
def _draft(path: StrPath) -> Iterator[tuple[Path, Path]]:
    """Make an empty, locked draft, and give it with the real path that it is to replace."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".mark1-{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():
            raise Mark1Error(f"cannot write {path}: it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise Mark1Error(f"cannot write {path}: it is read-only")
        if not target.parent.is_dir():
            raise Mark1Error(f"cannot write {path}: there is no folder {Path(path).parent}")
        with locked(draft.with_suffix(".lock")):
            try:
                draft.touch(exist_ok=False)
                yield draft, target
            finally:
                with suppress(OSError):
                    draft.unlink()
    except OSError as error:
        raise Mark1Error(f"cannot write {path}: {error.strerror or error}") from error
