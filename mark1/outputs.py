"""The rule for every file that a user names as an output: it replaces only one of its own kind.

Each kind of output begins in a way of its own, usually with a mark in its metadata. A table has no
room for a mark, since spreadsheets and numpy must be able to read it, and it looks much like a data
set. So mark1 also keeps the checksum of each table that it writes, in the user's folder for
application state.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mark1.errors import Mark1Error
from mark1.files import StrPath, check_writable, checksum, replacing

SEARCHED = 2**26  # bytes of an existing file, in which its mark must lie


class OutputKind(NamedTuple):
    """One kind of output, and a regular expression that matches from the start of such a file."""

    name: str
    pattern: bytes
    is_table: bool = False

    @property
    def mark(self) -> str:
        """The words that a picture or a page of this kind carries in its metadata."""
        return f"mark1 {self.name}"


_ZIP_OF = rb"PK\x03\x04.{26}"  # the name of the first member follows
_PNG = rb"\x89PNG.{0,200}"
_SVG = rb"<\?xml[^>]*>\s<!DOCTYPE svg.{0,1000}"
_PDF = rb"%PDF-1.4\n%\xac\xdc.*"  # as matplotlib begins one, so not a paper that includes a plot

MACHINE = OutputKind("machine", _ZIP_OF + rb"machine\.json")
PLOT = OutputKind("plot", rb"(%b|%b|%b)mark1 plot" % (_PNG, _SVG, _PDF))
SCREENSHOT = OutputKind("screenshot", _PNG + rb"mark1 screenshot")
FILM = OutputKind("film", rb"GIF89a.{0,1000}mark1 film")
REPORT = OutputKind("test report", rb"<!doctype html>.{0,200}mark1 test report")
ANSWERS = OutputKind("table of answers", rb"(\xef\xbb\xbf)?(file,row,|ImageId,)", is_table=True)
WIRING = OutputKind("wiring table", rb"PK|threshold,|feeds,|[-\d]", is_table=True)
WEIGHTS = OutputKind("table of weights", rb"PK|[-\d]", is_table=True)
WIRING_AND_WEIGHTS = OutputKind("file of wiring and weights", rb"PK", is_table=True)


def write(path: StrPath, kind: OutputKind, content: bytes) -> None:
    """Write the content to `path`, if the rule allows that."""
    check(path, kind, content)
    with replacing(path) as file:
        file.write(content)
    if kind.is_table:
        receipt = _receipt(kind, hashlib.sha256(content).hexdigest())
        with suppress(OSError):  # then only the very same table may replace this one
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()


def check(path: StrPath, kind: OutputKind, content: bytes | None = None) -> None:
    """Refuse a path that cannot be written, or that holds anything but an output of this kind.

    Commands call this before long work too. The last word on a table needs its new `content`,
    because writing the same bytes again loses nothing, whoever wrote them first.
    """
    check_writable(path)
    target = Path(path)
    if not target.exists() or target.stat().st_size == 0:
        return
    try:
        with target.open("rb") as file:
            is_own = bool(re.match(kind.pattern, file.read(SEARCHED), re.DOTALL))
        if is_own and kind.is_table and content is not None:
            old = checksum(target)
            is_same = old == hashlib.sha256(content).hexdigest()
            is_own = is_same or os.path.lexists(_receipt(kind, old))
    except OSError as error:
        raise Mark1Error(f"cannot write {path}: {error.strerror}") from None
    if not is_own:
        raise Mark1Error(
            f"writing {path} would overwrite a file that is not a {kind.name} as mark1 wrote it: "
            "choose another name, or delete that file first"
        )


def _receipt(kind: OutputKind, sha256: str) -> Path:
    """Return the path of the empty file which records that mark1 wrote such a table."""
    import platformdirs

    return platformdirs.user_state_path("mark1", appauthor=False) / "tables" / kind.name / sha256
