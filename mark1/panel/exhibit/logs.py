"""The exhibit keeps two logs: one of its errors, and one with a line for each visit."""

import logging
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

ERRORS, VISITS = "exhibit.log", "visits.csv"
ERROR_BYTES = 2**19  # in each of two files


@dataclass
class Visit:
    began: datetime = field(default_factory=datetime.now)
    seconds: float = 0  # from the first touch to the latest
    presses: int = 0


class Logs:
    """Writes to the two files in a folder. A failure to write never stops the exhibit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unwritten = ""

    def error(self, message: str) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self._folder / ERRORS, "a", ERROR_BYTES, 1, "utf-8")
            with closing(handler):
                handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
                handler.handle(logging.makeLogRecord({"msg": message}))

    def visit(self, visit: Visit, lessons: int) -> None:
        """Add a visit's line. If a spreadsheet has the file locked, it goes in with the next."""
        self._unwritten += f"{visit.began:%Y-%m-%d %H:%M:%S},{visit.seconds:.0f},{lessons}\n"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with (self._folder / VISITS).open("a", encoding="utf-8") as file:
                if not file.tell():
                    file.write("time,seconds,lessons\n")
                file.write(self._unwritten)
            self._unwritten = ""
        except OSError as error:
            self.error(f"A visit could not be logged yet: {error}")
