"""A visitor's work, and the file in which it is kept (described in docs/format.md)."""

import zipfile
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

from PIL import Image

from mark1.files import replacing
from mark1.hardware.settings import Framing
from mark1.machine.classes import label_text
from mark1.machine.machine import Machine
from mark1.operating.error_curve import ErrorCurve
from mark1.operating.pad import Picture
from mark1.stimuli.readers.formats.work_file import FORMAT, WorkHeader, opened, picture


@dataclass(frozen=True, eq=False)
class Drawing:
    picture: Picture
    label: str
    retinas: dict[Framing, Picture] = field(default_factory=dict)  # once the camera has seen it


@dataclass(frozen=True, eq=False)
class Work:
    """A change makes a new one, with a new machine. So any thread may read it at any time."""

    machine: Machine
    source: str | None  # the deck that RUN shows, or None for the drawings alone
    drawings: tuple[Drawing, ...] = ()
    curve: ErrorCurve = field(default_factory=ErrorCurve)
    by_hand: int = 0  # of the machine's presentations, those that came of teaching drawings

    @property
    def classes(self) -> list[str]:
        return [label_text(name) for name in self.machine.classes]

    def taught_to(self, machine: Machine) -> "Work":
        """The work once its machine has become this one by being shown drawings."""
        return replace(self, machine=machine, by_hand=machine.presentations - self.from_decks)

    @property
    def from_decks(self) -> int:
        """How many cards the machine was shown by RUN, or before it came here."""
        return max(0, self.machine.presentations - self.by_hand)

    @property
    def usable_drawings(self) -> list[Drawing]:
        """The others belong to classes that the machine has lost, and wait for their return."""
        classes = set(self.classes)
        return [drawing for drawing in self.drawings if drawing.label in classes]


def write(work: Work, path: Path) -> None:
    labels = [drawing.label for drawing in work.drawings]
    header = WorkHeader(format=FORMAT, deck=work.source, labels=labels, by_hand=work.by_hand)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("work.json", header.model_dump_json(indent=2))
        work.machine.save(machine := BytesIO())
        archive.writestr("machine.mark1", machine.getvalue())
        for number, drawing in enumerate(work.drawings):
            with archive.open(f"drawings/{number}.png", "w") as member:
                Image.fromarray(drawing.picture).save(member, "PNG", compress_level=1)


def read(path: Path) -> Work:
    with opened(path, path) as (archive, header):
        drawings = [Drawing(picture(archive, n), label) for n, label in enumerate(header.labels)]
    return Work(Machine.load(path), header.deck, tuple(drawings), by_hand=header.by_hand)
