"""These commands open and save files. Each takes the operator, and returns a line to show."""

import os
from pathlib import Path
from typing import Literal

from mark1.camera import is_picture_file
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

FileKind = Literal["folder", "deck", "picture", "machine", "work"]


def kind_of(path: Path, by_name: bool = False) -> FileKind | None:
    suffix = path.suffix.lower()
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for what it may not read)
        return "folder"
    if suffix in DECK_SUFFIXES or path.name.endswith("ubyte"):
        return "deck"
    if suffix in (MACHINE_SUFFIX, SUFFIX):
        return "work" if suffix == SUFFIX else "machine"
    # A folder is listed by its names alone, since opening every file in it would be slow.
    return "picture" if is_picture_file(path, b"" if by_name else None) else None


def open_file(operator: Operator, path: Path) -> str:
    """Take up a deck, earlier work or a machine."""
    if (kind := kind_of(path)) in ("folder", "deck"):
        operator.loader.cache.clear()  # the file may have changed
        return operator.pick_deck(str(path.absolute()))
    if kind == "work":
        return resume(operator, work.read(path))
    opened = read_work(path)
    operator.take_up(operator.work.restarted(opened.machine, opened.source), "opening a machine")
    return f"Opened {path.name}, which holds a machine alone. The drawings are those you had."


def read_work(path: Path) -> work.Work:
    """Read saved work, or a saved machine with the built-in deck that suits it."""
    if kind_of(path) == "work":
        return work.read(path)
    machine = Machine.load(path)
    return work.Work(machine, decks.suiting(machine.classes))


def resume(operator: Operator, earlier: work.Work) -> str:
    """Put saved work in the place of the present work. Their drawings are not mixed."""
    operator.take_up(earlier, "opening saved work")
    return f"Opened {wording.summary(earlier)} {wording.what_runs(earlier)}"


def save(operator: Operator, path: Path) -> str:
    """Save the whole work or the machine alone, as the file's suffix says."""
    if kind_of(path) == "work":
        work.write(operator.work, path)
        drawings = counted(len(operator.work.drawings), "drawing")
        return f"Saved the machine, its deck and {drawings} as {path.name} in {path.parent}"
    operator.machine.save(path)
    return f"Saved the machine, without the drawings, as {path.name} in {path.parent}"


def export_drawings(operator: Operator, parent: Path) -> str:
    drawings, folder = operator.work.drawings, unused(parent / "drawings")
    if not drawings:
        raise Mark1Error("there are no drawings to export: teach some first")
    write_folder(folder, [d.picture for d in drawings], [d.label for d in drawings])
    return f"Exported {counted(len(drawings), 'drawing')} to {folder.name} in {parent}"
