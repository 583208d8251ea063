"""Read a table from a text file or from JSON, and a list of labels from a text file."""

import csv
import io
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice, starmap
from typing import Any

import numpy as np

from mark1.errors import Mark1Error
from mark1.stimuli.readers import cells
from mark1.stimuli.readers.cards import is_one_hot
from mark1.stimuli.readers.files import File, check_limits, note_left_out
from mark1.stimuli.readers.table import WIDEST, Column, Table, plain

SAMPLE = 100  # rows that show what a table is
LONGEST_LINE = 2**25
EDGE = 3  # so many columns at each end are kept as text, since they may be labels or names


def find_start(file: File, is_card: Callable[[list[str]], bool]) -> tuple[int, list[str]] | None:
    """Return the line of the first row that `is_card`, and the row above, which may be a header.

    Most of the next rows have to be cards too, or the file is only prose.
    """
    sample = list(islice(_rows(file), SAMPLE))
    above: list[str] = []
    for n, (line, row) in enumerate(sample):
        if is_card(row) and np.mean([is_card(row) for _, row in sample[n : n + 10]]) > 0.5:
            return line, above
        above = row
    return None


def is_pixel_row(row: list[str], narrowest: int) -> bool:
    """Say whether a row has at least the `narrowest` number of cells, and is a card of pixels."""
    filled = list(filter(None, row))
    if len(filled) < narrowest or (len(row) < WIDEST and any(map(cells.names_picture, row))):
        return False
    values = cells.as_numbers(filled).astype(float)
    if np.isnan(values[1:-1]).mean() >= 0.5:
        return False
    # A header may be numbers: pandas counts the columns 0, 1, 2, with perhaps a word for the label.
    numbers = values[~np.isnan(values)] if len(values) > 16 else values
    # Unnamed labels that were joined on bring another 0, at either end.
    inner = numbers[2:-1] if len(numbers) > 16 else numbers
    counted = numbers[0] < 2 and (np.diff(inner) == 1).all()
    return not (counted or _is_renamed(filled))


def read(file: File, start: int, header: list[str]) -> Table:
    """Read a table from the line `start`, without empty margins or a last row of totals."""
    lines, data = _parse(file, start)
    filled = [n for n, column in enumerate(data) if (column != "").any()]
    missing = filled[-1] + 1 - len(header)
    columns = list(map(Column, [""] * missing + header, data))[filled[0] : filled[-1] + 1]
    # R gives no head to a first column of row numbers. Otherwise a short header is ignored.
    is_short = missing > 1 or (missing == 1 and len(set(data[0])) < len(lines))
    if is_short or _is_renamed(header):
        for number, one in enumerate(columns, 1):
            one.head = str(number)
    for one in columns:
        one.head = "0" if one.head == "0.1" else one.head  # as pandas renames a second column 0
    if any(map(_ends_in_total, data)):
        note_left_out("are totals", [f"{file}, line {lines.pop()}"])
        for one in columns:
            one.cells = one.cells[:-1]
    return Table(file, columns, lines)


def read_json(file: File) -> Table:
    """Read JSON as a table: a record on each line, a list of records, or names with labels."""
    _count_lines(file)
    try:
        if file.suffix == ".jsonl":
            records = [json.loads(line) for line in _lines(file) if line.strip()]
        elif isinstance(records := json.loads("".join(_lines(file))), dict):
            records = [{"file": name, "label": label} for name, label in records.items()]
        columns: dict[str, Any] = defaultdict(lambda: np.full(len(records), "", object))
        for row, record in enumerate(records):
            for head, value in record.items():
                if isinstance(value, str | int | float):
                    columns[head][row] = str(value)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Mark1Error(f"{file} is not a table in JSON: {error}") from error
    return Table(file, list(starmap(Column, columns.items())))


def may_be_labels(file: File) -> bool:
    """Say whether a wide table is shaped as labels are: in one line, or in one-hot rows."""
    rows = [row for _, row in islice(_rows(file), 10)]
    return len(rows) == 1 or is_one_hot(_as_array(rows[1:]))


def read_labels(file: File) -> Any:
    """Read a label from each line, perhaps after its row's number. Or read one-hot rows."""
    _count_lines(file)
    rows = [row for _, row in _rows(file)]
    numbers = cells.as_numbers([row[0] for row in rows[1:]])
    if set(map(len, rows)) == {2} and all(np.diff(numbers) == 1):
        rows = [row[1:] for row in rows]
    wide = [row for row in rows if row[1:]]
    # Spaces may also lie within a label, unless it is all numbers.
    if wide and (_delimiter(file) != " " or np.isfinite(cells.as_numbers(wide[-1])).all()):
        table = _as_array(rows)
        has_header = len(table) > 1 and is_one_hot(table[1:]) and not is_one_hot(table)
        return table[1:] if has_header else table
    return cells.as_labels(np.array([" ".join(row) for row in rows], object))


def _as_array(rows: list[list[str]]) -> Any:
    """Return as numbers the rows that are as long as the last."""
    return np.array([cells.as_numbers(row) for row in rows if len(row) == len(rows[-1])])


def _lines(file: File) -> Iterator[str]:
    """Yield the lines of a UTF-8 file."""
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            while line := text.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE:
                    raise Mark1Error(f"{file} has a line of over {LONGEST_LINE:,} characters")
                yield line
        except UnicodeDecodeError as error:
            cause = "is not a data set in a known format. If it is a table, save it as CSV UTF-8"
            raise Mark1Error(f"{file} {cause}") from error


def _count_lines(file: File) -> int:
    """Count a file's lines, which is far quicker than parsing them, and hold it to the limits."""
    count = size = 0
    with file.open() as stream:
        while block := stream.read(2**22):
            count += block.count(b"\n") or block.count(b"\r")
            size += len(block)
            check_limits(file, count - SAMPLE, size)
    return count


def _delimiter(file: File) -> str:
    """Return the mark that separates a table's cells."""
    start = ""
    for line in islice(filter(None, map(str.strip, _lines(file))), SAMPLE):
        # In a list of paths, such as "hot dog/1.png", spaces separate nothing.
        start += line.replace(" ", "") if cells.names_picture(line[-20:]) else line[:2000]
    # Commas and spaces also turn up inside cells, so they have to win clearly.
    weights = {"\t": 4, ";": 4, "|": 4, ",": 2, " ": 0.1}
    return max(weights, key=lambda mark: weights[mark] * start.count(mark))


def _rows(file: File) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row that holds anything, up to its last full cell."""
    reader = csv.reader(_lines(file), delimiter=_delimiter(file), skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            while row and not row[-1].strip():
                row.pop()
            if row:
                yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1  # a quoted cell may run over several lines
    except csv.Error as error:
        raise Mark1Error(f"{file}, line {line}: {error}") from error


def _parse(file: File, start: int) -> tuple[list[int], Any]:
    """Have numpy parse the cards. Return the line of each, and the cells of each column."""
    count, delimiter = _count_lines(file), _delimiter(file)
    lines: list[int] = []

    def cards() -> Iterator[str]:
        """Yield the cards, without empty rows, or a title or header that joined files repeat."""
        lines.clear()
        skipped = [""]  # a set would have to hash every line
        for number, line in enumerate(_lines(file), 1):
            bare = line.strip(f'{delimiter}" \t\n\ufeff\x1a')
            if bare in skipped:
                continue
            if number < start:
                skipped.append(bare)
            else:
                lines.append(number)
                yield line

    load = partial(
        np.loadtxt, comments=None, delimiter=delimiter.strip(" ") or None, quotechar='"', ndmin=1
    )
    first = load(cards(), object, max_rows=1)
    check_limits(file, 0, count * len(first))
    is_pixel = np.isfinite(cells.as_numbers(first))
    is_pixel[:EDGE] = is_pixel[-EDGE:] = False
    texts = dict.fromkeys(np.flatnonzero(~is_pixel), _unquoted)
    pixels = dict.fromkeys(np.flatnonzero(is_pixel), cells.number)
    # Most tables hold bytes, which numpy reads several times faster than other numbers.
    for kind, converters in ("u1", texts), ("f4", texts | pixels):
        fields = [("", kind if pixel else "O") for pixel in is_pixel]
        try:
            with warnings.catch_warnings(action="error"):  # before 2.3, numpy only warns of a 0.5
                return lines, load(cards(), fields, converters=converters, unpack=True)
        except Mark1Error:
            raise
        except ValueError as error:
            cause = error.__cause__ or f"line {start} has {len(first):,} values, and this has not"
    raise Mark1Error(f"{file}, line {lines[-1]}: {cause}")


def _is_renamed(row: list[str]) -> bool:
    """Say whether pandas took a card for the header, and numbered equal cells: 0, 0.1, 0.2."""
    names = set(row)
    copied = ({f"{name}.1", f"{name}.2"} <= names for name in names if name.isdigit())
    return len(names) == len(row) and any(copied)


@lru_cache(2**16)
def _unquoted(cell: str) -> str:
    """Remove the spaces round a cell, and the quotes that numpy leaves after a space."""
    return re.sub(r'^ +"(.*)"$', r"\1", cell).strip()


def _ends_in_total(column: Any) -> bool:
    """Say whether a column's last cell, and no other, says "Total" or the like."""
    last = column[-1]
    return plain(last) in ("total", "totals", "grandtotal", "sum") and last not in column[:-1]
