"""What all readers share: errors, limits, gzip, and labels as text."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.hardware.classes import label_text


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a message that names it."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Mark1Error(f"cannot read {path}: it is cut off or damaged ({error})") from error
    except OSError as error:
        cause = error.strerror or error
        raise Mark1Error(f"cannot read {error.filename or path}: {cause}") from error
    except MemoryError as error:
        raise Mark1Error(f"cannot read {path}: there is not enough memory for it") from error


def unpacked(path: Path) -> IO[bytes]:
    """Open a file, gzipped or not. Browsers unpack downloads, so the name does not tell."""
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if zipped else path.open("rb")


def check_limits(path: Path, cards: int, size: int = 0) -> None:
    if cards > limits.CARDS:
        raise Mark1Error(f"{path} has more than {limits.CARDS:,} cards, which is the limit")
    if size > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES / 2**30
        raise Mark1Error(f"{path} unpacks to more than {limit:g} GiB, which is the limit")


def class_labels(values: NDArray[Any], path: Path) -> tuple[NDArray[np.str_], list[str]]:
    """Each card's label as text, and the classes in order, with 2 before 10."""
    if values.ndim == 0 or values.size != len(values):
        raise Mark1Error(f"{path}: its labels have shape {values.shape}; give one for each card")
    distinct, which = np.unique(values.ravel(), return_inverse=True)
    if len(distinct) > limits.CLASSES:
        raise Mark1Error(f"{path} has {len(distinct):,} classes; the limit is {limits.CLASSES:,}")
    names = [_text(value, path) for value in distinct.tolist()]
    check_limits(path, len(values), 4 * len(values) * max(map(len, names), default=0))
    return np.array(names, str)[which], sorted(set(names), key=in_order)


def in_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name


def _text(label: object, path: Path) -> str:
    if isinstance(label, bytes):
        try:
            return label.decode()
        except UnicodeDecodeError as error:
            raise Mark1Error(f"{path}: the label {label!r} is not UTF-8 text") from error
    if isinstance(label, float) and not np.isfinite(label):
        raise Mark1Error(f"{path}: a label is missing ({label})")
    return label_text(label)
