"""A wiring as a table with a row for each A-unit, in a spreadsheet's CSV or in an npz file."""

import csv
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1 import limits
from mark1.errors import Mark1Error, within
from mark1.hardware.plugboard import Plugboard, as_table, whole_numbers
from mark1.hardware.presets import PRESETS
from mark1.hardware.settings import CELLS, Settings

ARRAYS = "wiring", "thresholds", "feeds"
# Headings, without a final s. The columns of notes are for people, and are not read.
EXTRAS = {"threshold": limits.THRESHOLD, "feed": limits.CLASSES}
NOTES = {"unit", "a-unit", "a_unit", "name", "note"}
HEADINGS = "'threshold', 'feeds' or 'note'"
NUMBERED = [[str(cell + first) for cell in range(CELLS)] for first in (0, 1)]


class WiringTable(NamedTuple):
    """The wires of each A-unit, and perhaps its threshold and the R-unit that it feeds."""

    wiring: NDArray[Any]  # (A, 400): excitatory minus inhibitory wires
    thresholds: NDArray[Any] | None = None
    feeds: NDArray[Any] | None = None
    rows: Sequence[str] = ()  # the file and row of each unit, to put before a complaint

    @classmethod
    def of(cls, board: Plugboard, settings: Settings) -> "WiringTable":
        """Return a plugboard's table.

        The thresholds are left out only if a new machine would get them anyway, whether it names
        this machine's preset or none.
        """
        presets = "mark1", "wide", settings.preset
        usual = all((board.thresholds == PRESETS[name]["threshold"]).all() for name in presets)
        return cls(board.counts(), None if usual else board.thresholds, board.feeds)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays of an npz file, by name."""
        return {name: array for name in ARRAYS if (array := getattr(self, name)) is not None}

    def csv(self) -> tuple[str, NDArray[Any]]:
        """Return the header and the rows of a CSV file. Bare wires need no header."""
        extras = {"threshold": self.thresholds, "feeds": self.feeds}
        columns = {name: column for name, column in extras.items() if column is not None}
        header = ",".join([*columns, *NUMBERED[0]]) if columns else ""
        return header, np.column_stack([*columns.values(), self.wiring])


def read(path: Path) -> WiringTable:
    """Read a wiring from an npz file, or else from a CSV file as a spreadsheet saves it."""
    with within(f"cannot read the wiring {path}"):
        try:
            return _from_npz(path) if path.suffix.lower() == ".npz" else _from_csv(path)
        except OSError as error:
            raise Mark1Error(error.strerror or str(error)) from None
        except (UnicodeDecodeError, csv.Error):
            raise Mark1Error("it is not a table in text; save it as CSV UTF-8") from None


def _from_npz(path: Path) -> WiringTable:
    """Read the arrays of an npz file."""
    try:
        with np.load(path) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > limits.UNPACKED_BYTES:
                raise Mark1Error(f"it unpacks to more than {limits.UNPACKED_BYTES // 2**30} GiB")
            wiring, thresholds, feeds = map(arrays.get, ARRAYS)
    except (OSError, Mark1Error, MemoryError):
        raise
    except Exception:  # zipfile and numpy raise errors of many kinds
        raise Mark1Error("it is not an npz file of numbers, or it is damaged") from None
    if wiring is None:
        raise Mark1Error("it has no array called 'wiring'")
    return WiringTable(as_table(wiring), thresholds, feeds)


def _from_csv(path: Path) -> WiringTable:
    """Read a table that may have a title, a row of headings, and columns besides the wires."""
    rows = _rows(path)
    first = next(rows, None)
    while first and _is_title(first[1]):
        first = next(rows, None)
    headings = [""] * CELLS
    if first and _is_header(first[1]):
        headings = [cell.lower().removesuffix("s") for cell in first[1]]
    elif first:
        rows = chain([first], rows)
    photocells, extras = _columns(headings)
    unheaded = [place for place, name in enumerate(headings) if not (name or place in photocells)]

    wiring: list[NDArray[np.int16]] = []
    places, columns = [], {name: list[int]() for name in extras}
    for line, cells in islice(rows, limits.A_UNITS + 1):
        with within(f"row {line:,}"):
            if len(cells) <= max(photocells) or any(cells[len(headings) :]):
                raise Mark1Error(
                    f"it has {len(cells):,} cells, not {len(headings):,}. A row has one for each "
                    f"of {CELLS} photocells; any other needs the heading {HEADINGS}"
                )
            for place in unheaded:  # pandas numbers the rows in such a column
                if cells[place : place + 1] not in ([], [""], [str(len(wiring))]):
                    raise Mark1Error(f"column {place + 1} needs a heading: {HEADINGS}")
            counts = [_whole(cells[place] or "0", "count of wires") for place in photocells]
            wiring.append(np.array(counts, np.int16))
            places.append(f"{path}: row {line:,}: ")
            for name, place in extras.items():
                columns[name].append(_whole("".join(cells[place : place + 1]), name))
    if not wiring:
        raise Mark1Error("it has no rows of numbers")
    thresholds, feeds = (np.array(columns[name]) if name in columns else None for name in EXTRAS)
    return WiringTable(np.array(wiring), thresholds, feeds, places)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, with its number as a spreadsheet shows it."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = list(islice(iter(lambda: file.readline(2**20), ""), 20))
        # Commas and spaces can also stand inside cells.
        marks = [mark for mark in ";\t, " if "".join(head).count(mark) > CELLS // 2]
        delimiter = marks[0] if marks else ","
        reader = csv.reader(chain(head, file), delimiter=delimiter, skipinitialspace=True)
        for line, cells in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells


def _is_title(cells: list[str]) -> bool:
    """Tell whether a row is a few words above the table."""
    return (
        not any(cells[CELLS // 2 :]) and math.isnan(_number(cells[0])) and not _names_extra(cells)
    )


def _is_header(cells: list[str]) -> bool:
    words = sum(math.isnan(_number(cell)) for cell in cells if cell)
    return _names_extra(cells) or words > CELLS // 2 or _numbered(cells) in NUMBERED


def _names_extra(cells: list[str]) -> bool:
    return any(cell.lower().removesuffix("s") in {*EXTRAS, *NOTES} for cell in cells)


def _numbered(cells: list[str]) -> list[str]:
    """Return the cells that could be the numbers of photocells, in rising order."""
    return sorted((cell for cell in cells if cell.isdecimal() and len(cell) <= 3), key=int)


def _columns(headings: list[str]) -> tuple[list[int], dict[str, int]]:
    """Find the photocells' columns, in order, and those of the thresholds and feeds."""
    extras = {name: headings.index(name) for name in EXTRAS if name in headings}
    rest = [n for n, name in enumerate(headings) if name not in NOTES and n not in extras.values()]
    named = [place for place in rest if headings[place]]
    if _numbered(headings) in NUMBERED and len(named) == CELLS:
        return sorted(named, key=lambda place: int(headings[place])), extras
    if CELLS not in (len(rest), len(named)):
        words = [headings[place] for place in named if not headings[place].isdecimal()]
        raise Mark1Error(
            f"its header has {len(rest):,} columns for the {CELLS} photocells. Any other"
            f"{f', such as {words[0]!r:.40},' if len(words) == 1 else ''} must be headed {HEADINGS}"
        )
    return rest if len(rest) == CELLS else named, extras


@lru_cache(4096)
def _whole(cell: str, noun: str) -> int:
    """Read a cell as a whole number within its limit, or say why it is none."""
    if math.isnan(number := _number(cell)):
        raise Mark1Error(f"a {noun} cannot be {repr(cell[:40]) if cell else 'empty'}")
    return int(whole_numbers(number, f"a {noun}", EXTRAS.get(noun, limits.WIRES_ON_A_CELL)))


def _number(cell: str) -> float:
    """Read a cell as a number, with a decimal point or comma. Return nan if it is none."""
    try:
        # A comma before three digits could mark thousands as well, so it is not accepted.
        decimal = len(cell.partition(",")[2]) != 3
        return float(cell.replace("\N{MINUS SIGN}", "-").replace(",", "." if decimal else ","))
    except ValueError:
        return math.nan
