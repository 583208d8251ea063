"""The results folder: finding one that holds nothing to lose, and writing into it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from mark1.errors import Mark1Error
from mark1.files import StrPath, check_writable, replacing, spreadsheet_text
from mark1.lab import runfile
from mark1.lab.plan import Plan
from mark1.lab.schema import Save

JOURNAL = "unfinished.jsonl"
WRITTEN = (
    *("results.json", "report.html", "plot.png", "sweep.csv", JOURNAL),
    *("history.csv", "confusion.csv", "machine.mark1"),
)


@dataclass(frozen=True)
class Folder:
    path: Path
    resumed: bool = False

    def begin(self, plan: Plan) -> None:
        """Clear away an earlier run's results, and record what this one is."""
        try:
            for name in () if self.resumed else (*WRITTEN, *self._saved_machines()):
                (self.path / name).unlink(missing_ok=True)
        except OSError as error:
            raise Mark1Error(f"cannot replace {error.filename}: {error.strerror}") from None
        self.write("run.toml", plan.file.text)
        self.write_json("settings.json", plan.record())

    def _saved_machines(self) -> list[str]:
        """The files of an earlier run's save stages. Other machines here are the user's."""
        try:
            earlier = runfile.read(self.path / "run.toml")
        except Mark1Error:
            return []
        stems = {stage.stem for stage in earlier.stages if isinstance(stage, Save)}
        names = (path.name for path in self.path.glob("*.mark1"))
        return [name for name in names if re.sub(r"(\.\d+)?\.mark1$", "", name) in stems]

    def write(self, name: str, text: str) -> None:
        with replacing(self.path / name) as file:
            file.write(text.encode(errors="backslashreplace"))

    def write_json(self, name: str, value: object) -> None:
        self.write(name, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")

    def write_csv(self, name: str, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> None:
        text = io.StringIO()
        writer = csv.writer(text)
        for cells in [columns, *([row.get(column) for column in columns] for row in rows)]:
            writer.writerow(
                spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells
            )
        self.write(name, text.getvalue())


def claim(plan: Plan, out: StrPath | None, overwrite: bool) -> Folder:
    """An empty folder, or one that holds this very sweep unfinished, or one to be overwritten."""
    first = Path(f"{plan.file.path.stem}-results" if out is None else out)
    try:
        if out is None and not overwrite:
            names = (Path(f"{first}-{number}") if number > 1 else first for number in count(1))
            folder = next(filter(None, (_new_or_unfinished(path, plan) for path in names)))
        else:
            folder = _given(first, plan, overwrite)
    except OSError as error:
        raise Mark1Error(f"cannot keep results in {first}: {error.strerror}") from None
    check_writable(folder.path / "results.json")
    return folder


def _new_or_unfinished(path: Path, plan: Plan) -> Folder | None:
    try:
        path.mkdir(parents=True)
    except FileExistsError:
        return Folder(path, resumed=True) if _fingerprint(path) == plan.fingerprint else None
    return Folder(path)


def _given(path: Path, plan: Plan, overwrite: bool) -> Folder:
    if folder := _new_or_unfinished(path, plan):
        return Folder(path) if overwrite else folder
    if all(entry.name.startswith(".") for entry in path.iterdir()):
        return Folder(path)
    if not _is_results(path):
        raise Mark1Error(f"{path} holds files that are not a run's results: name a new folder")
    if (load := plan.file.start.load) and plan.file.beside(load).resolve().parent == path.resolve():
        raise Mark1Error(f"{path} holds the machine that this run loads: name another folder")
    if overwrite:
        return Folder(path)
    held = "earlier results"
    if _fingerprint(path):
        held = "an unfinished sweep, but the run file, its data or the software has changed since"
    raise Mark1Error(f"{path} holds {held}: name another folder, or add --overwrite")


def _is_results(path: Path) -> bool:
    try:
        return "mark1" in json.loads((path / "settings.json").read_bytes())["versions"]
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _fingerprint(path: Path) -> str | None:
    if not (path / JOURNAL).is_file():
        return None
    with (path / JOURNAL).open(encoding="ascii", errors="replace") as journal:
        return journal.readline().strip().strip('"')
