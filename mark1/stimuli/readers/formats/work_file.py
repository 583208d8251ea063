"""The drawings in a file of the panel's work (described in docs/format.md)."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import NonNegativeInt

from mark1.camera import grey
from mark1.errors import Mark1Error
from mark1.hardware.settings import SIDE
from mark1.machine.storage import Versioned, check_format
from mark1.stimuli.readers.cards import RawCards
from mark1.stimuli.readers.files import File, check_limits

FORMAT = 1
SUFFIX = ".mark1work"


class WorkHeader(Versioned):
    deck: str | None
    labels: list[str]
    by_hand: NonNegativeInt = 0  # of the machine's presentations, those that came of teaching


@contextmanager
def opened(file: Path | IO[bytes], name: object) -> Iterator[tuple[zipfile.ZipFile, WorkHeader]]:
    try:
        with zipfile.ZipFile(file) as archive:
            check_limits("it", 0, sum(member.file_size for member in archive.infolist()))
            check_format(text := archive.read("work.json"), FORMAT)
            yield archive, WorkHeader.model_validate_json(text)
        return
    except Mark1Error as error:
        cause = str(error)
    except (
        OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError,
        SyntaxError, Image.DecompressionBombError,
    ) as error:  # fmt: skip
        cause = getattr(error, "strerror", None) or "it is cut off or damaged"
    raise Mark1Error(f"cannot open the work in {name}: {cause}")


def picture(archive: zipfile.ZipFile, number: int) -> NDArray[Any]:
    image = Image.open(BytesIO(archive.read(f"drawings/{number}.png")))
    finished = image.mode == "1" and image.size == (SIDE, SIDE)
    return np.array(image) != 0 if finished else grey(image)


def read(file: File) -> RawCards:
    with file.open() as stream, opened(stream, file) as (archive, header):
        pictures = [picture(archive, number) for number in range(len(header.labels))]
    return RawCards(pictures, np.array(header.labels, object), "what was taught")
