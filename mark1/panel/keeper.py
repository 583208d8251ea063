"""Keeps the visitor's work between sittings.

Each sitting has a file of its own, so that neither a second window nor a fresh start can
overwrite what someone taught.
"""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from mark1.errors import Mark1Error
from mark1.panel import work
from mark1.panel.bench import Bench
from mark1.panel.chore import Chore

PAUSE, PAUSE_IN_A_RUN = 2.0, 20.0  # seconds between saves


class Keeper:
    def __init__(self, bench: Bench, folder: Path) -> None:
        self.bench, self.folder = bench, folder
        self.path = (
            folder / f"{time.strftime('%Y-%m-%d %H.%M')} {secrets.token_hex(2)}{work.SUFFIX}"
        )
        self.replaces: Path | None = None  # the file that this sitting continues
        self.chore = Chore()
        self._kept = self._tried = bench.revision
        self._written = self._complained = False
        self._rested = PAUSE_IN_A_RUN

    def latest(self) -> Path | None:
        try:
            files = self.folder.glob(f"*{work.SUFFIX}")
            return max(files, key=lambda file: file.stat().st_mtime_ns, default=None)
        except OSError:
            return None

    def update(self, seconds: float) -> None:
        self._rested += seconds
        try:
            self.chore.finish()
        except Mark1Error:
            if not self._complained:  # once: the line is needed for the lessons
                self._complained = True
                raise
        due = self._rested >= (PAUSE_IN_A_RUN if self.bench.running else PAUSE)
        if due and self._tried != self.bench.revision and not (self.bench.busy or self.chore.busy):
            self._save()

    def close(self) -> None:
        """Save now, or raise the reason why that cannot be done."""
        with suppress(Mark1Error):
            self.chore.finish(None)
        if self._kept != self.bench.revision:
            self._save()
            self.chore.finish(None)

    def _save(self) -> None:
        revision, kept = self.bench.revision, self.bench.work.copy()
        self._tried, self._rested = revision, 0.0
        if kept.drawings or kept.machine.weights.any() or self._written or self.replaces:
            self.chore.start(lambda: self._write(kept), lambda _: setattr(self, "_kept", revision))

    def _write(self, kept: work.Work) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Mark1Error(f"cannot keep your work in {self.folder}: {error.strerror}") from error
        work.write(kept, self.path)
        self._written = True
        if self.replaces:
            with suppress(OSError):
                self.replaces.unlink()
            self.replaces = None
