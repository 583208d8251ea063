"""A user's work is a machine, a deck and drawings. docs/format.md describes its file."""

import zipfile
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1.files import replacing
from mark1.hardware.settings import Framing
from mark1.machine.classes import label_text
from mark1.machine.machine import Machine
from mark1.operating.error_curve import ErrorCurve
from mark1.operating.pad import Picture
from mark1.outputs import OutputKind
from mark1.stimuli.readers.formats.work_file import FORMAT, WorkHeader, opened, picture

OUTPUT = OutputKind("saved work", rb"PK\x03\x04.{26}work\.json")


@dataclass(frozen=True, eq=False)
class Drawing:
    picture: Picture
    label: str
    retinas: dict[Framing, Picture] = field(default_factory=dict)  # once the camera has seen it
    private: bool = False  # it is learned and rehearsed, but never put before the camera again


@dataclass(frozen=True, eq=False)
class Work:
    """A work is never altered: a change makes a new one. So any thread may read it at any time."""

    machine: Machine
    source: str | None  # the deck that RUN shows, or None for the drawings alone
    drawings: tuple[Drawing, ...] = ()
    curve: ErrorCurve = field(default_factory=ErrorCurve)
    by_hand: int = 0  # of the machine's presentations, those that came of teaching drawings
    plain: bool = False  # the PLAIN RULE switch

    @property
    def classes(self) -> list[str]:
        return [label_text(name) for name in self.machine.classes]

    @property
    def margin(self) -> float:
        """The margin that is in force. The machine keeps its own while the plain rule is on."""
        settings = self.machine.settings
        return 0 if self.plain or settings.procedure != "correct" else settings.margin

    def restarted(self, machine: Machine, source: str | None) -> "Work":
        """Return a work with another machine and deck, but the same drawings and rule."""
        return Work(machine, source, self.drawings, plain=self.plain)

    def trained_to(self, machine: Machine, right: NDArray[np.bool_], from_deck: bool) -> "Work":
        """Return the work as it is after some more cards, of which these were answered rightly."""
        curve = self.curve.extended(right, self.machine.presentations)
        by_hand = self.by_hand if from_deck and self.source else self.by_hand + len(right)
        return replace(self, machine=machine, curve=curve, by_hand=by_hand)

    @property
    def from_decks(self) -> int:
        """How many cards the machine was shown by RUN, or before it came here."""
        return max(0, self.machine.presentations - self.by_hand)

    @property
    def public(self) -> "Work":
        """The same work without its private drawings."""
        return replace(self, drawings=tuple(one for one in self.drawings if not one.private))

    @property
    def usable_drawings(self) -> list[Drawing]:
        """The drawings of the machine's classes. Others are kept in case their class returns."""
        classes = set(self.classes)
        return [drawing for drawing in self.drawings if drawing.label in classes]


def write(work: Work, path: Path) -> None:
    labels = [drawing.label for drawing in work.drawings]
    header = WorkHeader(
        format=FORMAT, deck=work.source, labels=labels, by_hand=work.by_hand, plain=work.plain
    )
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
    return Work(
        Machine.load(path), header.deck, tuple(drawings), by_hand=header.by_hand, plain=header.plain
    )
