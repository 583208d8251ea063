"""Read the drawings in a file of the panel's work (described in docs/format.md)."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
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
from mark1.machine import storage
from mark1.machine.classes import label_text
from mark1.stimuli.readers.cards import Parts, RawCards
from mark1.stimuli.readers.files import File, check_limits, note_left_out
from mark1.stimuli.readers.parts import split

FORMAT = 1
SUFFIX = ".mark1work"
MOST_DRAWINGS = 100_000
MOST_PIXELS = 1_000_000_000  # in all the drawings: about 1,000 photographs as the panel keeps them


class WorkHeader(storage.Versioned):
    """What work.json holds."""

    deck: str | None
    labels: list[str]
    by_hand: NonNegativeInt = 0  # of the machine's presentations, those that came of teaching
    plain: bool = False  # the PLAIN RULE switch


@contextmanager
def opened(file: Path | IO[bytes], name: object) -> Iterator[tuple[zipfile.ZipFile, WorkHeader]]:
    """Open a file of work and read its header. Any fault becomes an error that gives `name`."""
    try:
        with zipfile.ZipFile(file) as archive:
            check_limits("it", 0, sum(member.file_size for member in archive.infolist()))
            storage.check_format(text := archive.read("work.json"), FORMAT)
            header = WorkHeader.model_validate_json(text)
            _check_drawings(archive, len(header.labels))
            yield archive, header
        return
    except Mark1Error as error:
        cause = str(error)
    except MemoryError:
        raise
    except Exception as error:  # zipfile, Pillow and pydantic have a dozen kinds
        cause = getattr(error, "strerror", None) or "it is cut off or damaged"
    raise Mark1Error(f"cannot open the work in {name}: {cause}")


def picture(archive: zipfile.ZipFile, number: int) -> NDArray[Any]:
    """Read one drawing, as a grey picture or as a finished retina."""
    image = Image.open(BytesIO(archive.read(f"drawings/{number}.png")))
    finished = image.mode == "1" and image.size == (SIDE, SIDE)
    return np.array(image) != 0 if finished else grey(image)


def parts_of(files: list[File]) -> Parts:
    """Return the parts that the work files among these make, if there are any."""
    if not (works := [file for file in files if file.suffix == SUFFIX]):
        return {}
    alone = [file for file in files if file.suffix == ".mark1"]
    note_left_out("hold a machine but no drawings (save the whole work)", alone)
    parts = split(works, lambda file: file.path.split("/"))
    return {part: partial(_read, its) for part, its in parts.items()}


def _read(files: list[File]) -> RawCards:
    """Pool the drawings of several files. One that came with a handed-out set-up counts once."""
    cards: dict[object, tuple[NDArray[Any], str]] = {}
    for file in files:
        with file.open() as stream, opened(stream, file) as (archive, header):
            stream.seek(0)
            classes = set(map(label_text, storage.read(stream).classes))
            for number, label in enumerate(header.labels):
                if label in classes:
                    drawing = picture(archive, number)
                    cards[label, drawing.shape, drawing.tobytes()] = drawing, label
        note_left_out(f"are no longer classes of {file}", set(header.labels) - classes)
    labels = np.array([label for _, label in cards.values()], object)
    return RawCards([drawing for drawing, _ in cards.values()], labels, "what was taught")


def _check_drawings(archive: zipfile.ZipFile, count: int) -> None:
    """Refuse more drawings or pixels than the limits allow, before any is decoded."""
    if count > MOST_DRAWINGS:
        raise Mark1Error(f"it has {count:,} drawings, and the limit is {MOST_DRAWINGS:,}")
    pixels = 0
    for number in range(count):
        with Image.open(archive.open(f"drawings/{number}.png")) as image:
            pixels += image.width * image.height
        if pixels > MOST_PIXELS:
            raise Mark1Error(f"its drawings are past the limit of {MOST_PIXELS:,} pixels in all")
