"""Commands that open and save files. Each takes the operator, and returns a line to show."""

import os
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from PIL import Image

from mark1.errors import Mark1Error
from mark1.files import unused
from mark1.machine.machine import Machine
from mark1.operating import decks, wording, work
from mark1.operating.operator import Operator
from mark1.plural import counted
from mark1.stimuli.readers import write_folder
from mark1.stimuli.readers.formats.work_file import SUFFIX

MACHINE_SUFFIX = ".mark1"
DECK_SUFFIXES = (".npz", ".npy", ".csv", ".tsv", ".parquet", ".gz", ".zip")


class FileKind(Enum):
    FOLDER = auto()
    DECK = auto()
    PICTURE = auto()
    MACHINE = auto()
    WORK = auto()


def kind_of(path: Path) -> FileKind | None:
    suffix = path.suffix.lower()
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for what it may not read)
        return FileKind.FOLDER
    if suffix in DECK_SUFFIXES or path.name.endswith("ubyte"):
        return FileKind.DECK
    if suffix in Image.registered_extensions():
        return FileKind.PICTURE
    return {MACHINE_SUFFIX: FileKind.MACHINE, SUFFIX: FileKind.WORK}.get(suffix)


def open_file(operator: Operator, path: Path) -> str:
    """Take up a deck, earlier work or a machine."""
    if (kind := kind_of(path)) in (FileKind.FOLDER, FileKind.DECK):
        operator.loader.forget()
        return operator.pick_deck(str(path.absolute()))
    if kind is FileKind.WORK:
        return resume(operator, work.read(path))
    operator.take_up(replace(read_work(path), drawings=operator.work.drawings), "opening a machine")
    return f"Opened {path.name}."


def read_work(path: Path) -> work.Work:
    """Saved work, or a saved machine with the built-in deck that suits it."""
    if kind_of(path) is FileKind.WORK:
        return work.read(path)
    machine = Machine.load(path)
    return work.Work(machine, decks.suiting(machine.classes))


def resume(operator: Operator, earlier: work.Work) -> str:
    """Go back to earlier work. Drawings taught in the meantime come along."""
    line = f"Welcome back: {wording.summary(earlier)}"
    if drawings := operator.work.drawings:
        present = {(drawing.label, drawing.picture.tobytes()) for drawing in drawings}
        others = [d for d in earlier.drawings if (d.label, d.picture.tobytes()) not in present]
        earlier = replace(earlier, drawings=(*others, *drawings))
    operator.take_up(earlier, "opening earlier work")
    return line


def save(operator: Operator, path: Path) -> str:
    """The whole work or the machine alone, as the name says."""
    if kind_of(path) is FileKind.WORK:
        work.write(operator.work, path)
        drawings = counted(len(operator.work.drawings), "drawing")
        return f"Saved the machine, its deck and {drawings} as {path.name} in {path.parent}"
    operator.machine.save(path)
    return f"Saved the machine as {path.name} in {path.parent}"


def export_drawings(operator: Operator, parent: Path) -> str:
    drawings, folder = operator.work.drawings, unused(parent / "drawings")
    if not drawings:
        raise Mark1Error("there are no drawings to export: teach some first")
    write_folder(folder, [d.picture for d in drawings], [d.label for d in drawings])
    return f"Exported {counted(len(drawings), 'drawing')} to {folder.name} in {parent}"
