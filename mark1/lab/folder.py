"""The results folder. A run locks it, and lists each file that it writes with its checksum.

Only a file that still matches that list is ever removed or replaced. Any other is the user's.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mark1 import files
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.lab.plan import Plan
from mark1.lab.schema import SaveStage

JOURNAL = "unfinished.jsonl"
CHECKSUMS = ".checksums"
LOCK = ".mark1.lock"


class ResultsFolder:
    """A folder that one run has claimed. All of the run's files are written through it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.resumed = False
        lines = (line.partition("  ") for line in _read(path / CHECKSUMS).splitlines())
        self._checksums = {name: sum_ for sum_, _, name in lines if Path(name).name == name}

    def save(self, name: str, write: Callable[[Path], object]) -> None:
        """Have `write` make a file, and list it. If a user's file has the name, number ours."""
        path = self.path / name
        with files.uninterrupted():
            if not self._owns(name):
                path = files.unused(path)
            write(path)
            self._checksums[path.name] = files.checksum(path)
            self.append(CHECKSUMS, f"{self._checksums[path.name]}  {path.name}\n")

    def append(self, name: str, text: str) -> None:
        """Add text to the end of the journal or of the list of checksums."""
        try:
            with (self.path / name).open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise Mark1Error(f"cannot write {self.path / name}: {error.strerror}") from None

    def write(self, name: str, content: str | bytes) -> None:
        self.save(name, lambda path: _write(path, content))

    def write_json(self, name: str, value: object) -> None:
        self.write(name, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")

    def write_csv(
        self, name: str, columns: Sequence[str], rows: Iterable[Iterable[object]]
    ) -> None:
        self.write(name, files.csv_bytes([columns, *rows]))

    def begin(self, plan: Plan) -> None:
        """Clear away an earlier run's results, and record what this one is."""
        in_place = plan.file.path.resolve() == (self.path / "run.toml").resolve()
        spared = {"run.toml"} if in_place else set()
        for name in sorted(_file_names(plan) - spared):
            if os.path.lexists(self.path / name) and not self._owns(name):
                raise Mark1Error(
                    f"this run would write over {self.path / name}, which is not as a run left "
                    "it: move that file, or name another folder with --out"
                )
        if not self.resumed:
            for name in filter(self._owns, {*self._checksums, JOURNAL} - spared):
                (self.path / name).unlink()
            self._checksums = {n: self._checksums[n] for n in spared & self._checksums.keys()}
            self.tidy()
        self.write_json("settings.json", plan.record())
        if not in_place:
            self.write("run.toml", plan.file.text)

    def tidy(self) -> None:
        """Write the list of checksums afresh, with one line for each file."""
        names = sorted(self._checksums.keys() - {JOURNAL})
        _write(self.path / CHECKSUMS, "".join(f"{self._checksums[n]}  {n}\n" for n in names))

    def _owns(self, name: str) -> bool:
        """Tell whether this file is still exactly as a run wrote it."""
        path = self.path / name
        if name == JOURNAL:  # it grows, so its first line vouches for it
            return bool(_fingerprint(self.path))
        listed = self._checksums.get(name)
        return bool(listed and path.is_file() and listed == files.checksum(path))


@contextmanager
def claim(plan: Plan, out: StrPath | None, overwrite: bool) -> Iterator[ResultsFolder]:
    """Lock a folder for the run, and make it ready.

    The folder must be new or empty, hold this very sweep unfinished, or be one to overwrite.
    """
    first = Path(f"{plan.file.path.stem}-results" if out is None else out)
    with ExitStack() as lock:
        try:
            if out is None and not overwrite:
                folder = _first_free(first, plan, lock)
            else:
                folder = _given(first, plan, overwrite, lock)
            files.check_writable(folder.path / CHECKSUMS)
            with files.uninterrupted():
                folder.begin(plan)
        except TimeoutError:
            raise Mark1Error(
                f"another run is using {first}: wait for it, or name another folder with --out"
            ) from None
        except OSError as error:
            place = error.filename or first
            raise Mark1Error(f"cannot keep results in {place}: {error.strerror}") from None
        yield folder
        folder.tidy()


def _first_free(first: Path, plan: Plan, lock: ExitStack) -> ResultsFolder:
    """Claim the first of NAME, NAME-2 and so on that is new, or holds this sweep unfinished."""
    paths = files.numbered(first)
    while True:
        if not os.path.lexists(path := next(paths)) or _is_resumable(path, plan):
            with suppress(TimeoutError):
                return _given(path, plan, False, lock)


def _given(path: Path, plan: Plan, overwrite: bool, lock: ExitStack) -> ResultsFolder:
    """Claim this folder, or say why the run cannot have it."""
    path.mkdir(parents=True, exist_ok=True)
    if not ((path / CHECKSUMS).exists() or _is_empty(path)):
        raise Mark1Error(f"{path} holds files that are not a run's results: name a new folder")
    if (load := plan.file.start.load) and plan.file.beside(load).resolve().parent == path.resolve():
        raise Mark1Error(f"{path} holds the machine that this run loads: name another folder")
    lock.enter_context(files.locked(path / LOCK))
    folder = ResultsFolder(path)
    folder.resumed = not overwrite and _is_resumable(path, plan)
    if overwrite or folder.resumed or _is_empty(path):
        return folder
    held = "earlier results"
    if _fingerprint(path):
        held = "an unfinished sweep, but the run file, its data or the software has changed since"
    raise Mark1Error(f"{path} holds {held}: name another folder, or add --overwrite")


def _file_names(plan: Plan) -> set[str]:
    """Return the names of all the files that the run will write."""
    stems = [stage.stem for stage in plan.file.stages if isinstance(stage, SaveStage)]
    names = {"run.toml", "settings.json", "results.json", "report.html"}
    if plan.file.is_sweep:
        names |= {"sweep.csv", "plot.png", "plot.svg", "plot.pdf", JOURNAL}
        names |= {f"{stem}.{point}.mark1" for stem in stems for point, _, _ in plan.points()}
    else:
        names |= {"history.csv", "confusion.csv", "machine.mark1"}
        names |= {f"{stem}.mark1" for stem in stems}
    if plan.file.start.record:
        names.add("potentiometers.npz")
    return names


def _is_empty(path: Path) -> bool:
    return all(entry.name.startswith(".") for entry in path.iterdir())


def _is_resumable(path: Path, plan: Plan) -> bool:
    return _fingerprint(path) == plan.fingerprint and (path / CHECKSUMS).exists()


def _fingerprint(path: Path) -> str | None:
    """Return the fingerprint of the plan whose unfinished sweep is in this folder, if any."""
    found = re.match(r'"([0-9a-f]{64})"\n', _read(path / JOURNAL, 80))
    return found[1] if found else None


def _read(path: Path, most: int = -1) -> str:
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(most)


def _write(path: Path, content: str | bytes) -> None:
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    with files.replacing(path) as file:
        file.write(content)
