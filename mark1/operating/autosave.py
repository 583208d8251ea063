"""Autosave keeps the user's work from one start of the panel to the next.

Each start writes only to files of its own, and deletes none. When other work replaces the present
work, as on ZERO or WIDE, the file is left behind with that work in it and a new one is begun.
"""

import os
import secrets
import time
from functools import partial
from pathlib import Path

from mark1.errors import Mark1Error
from mark1.files import uninterrupted
from mark1.operating import work
from mark1.operating.background_task import BackgroundTask
from mark1.operating.operator import Operator
from mark1.stimuli.readers.formats.work_file import SUFFIX

PAUSE, PAUSE_IN_A_RUN = 2.0, 20.0  # seconds between saves


class Autosave:
    def __init__(self, operator: Operator, folder: Path) -> None:
        self.folder, self.task = folder, BackgroundTask()
        self.failure: Mark1Error | None = None  # of the latest save
        self._path = self._new_path()
        self._unsaved: dict[Path, work.Work] = {}  # the present work, and any that it replaced
        self._continued: work.Work | None = None
        self._rested = PAUSE_IN_A_RUN
        operator.on_change = self._changed

    def files(self) -> list[Path]:
        """Return the files of kept work, the latest first."""
        try:
            return sorted(self.folder.glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime_ns)
        except OSError:
            return []

    def read(self, path: Path) -> work.Work:
        """Read earlier work, which need not be written again until it changes."""
        self._continued = work.read(path)
        return self._continued

    def update(self, seconds: float, running: bool) -> None:
        self._rested += seconds
        self.task.finish()
        if self._rested >= (PAUSE_IN_A_RUN if running else PAUSE) and not self.task.busy:
            self._start()

    def flush(self) -> Mark1Error | None:
        """Save now, and return the reason if that fails."""
        with uninterrupted():
            self.task.finish(None)
            self._start()
            self.task.finish(None)
        return self.failure

    def _changed(self, new: work.Work, replaces: bool) -> None:
        if replaces:
            self._path = self._new_path()
        if new is not self._continued:
            self._unsaved[self._path] = new
        self._continued = None  # if UNDO comes back to it, that must be saved like any change

    def _start(self) -> None:
        if self._unsaved:
            self._rested = 0
            self.task.start(self._save, partial(setattr, self, "failure"))

    def _save(self) -> Mark1Error | None:
        for path in list(self._unsaved):
            kept = self._unsaved.pop(path)
            try:
                _write(kept, path)
            except Mark1Error as error:
                self._unsaved.setdefault(path, kept)  # unless later work has come meanwhile
                return error
        return None

    def _new_path(self) -> Path:
        name = f"{time.strftime('%Y-%m-%d %H.%M.%S')} {secrets.token_hex(4)}"
        return self.folder / f"{name}{SUFFIX}"


def _write(kept: work.Work, path: Path) -> None:
    worth_keeping = kept.drawings or kept.machine.weights.any() or not kept.machine.plugboard.random
    if worth_keeping or os.path.lexists(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Mark1Error(f"cannot keep your work in {path.parent}: {error.strerror}") from error
        work.write(kept, path)
