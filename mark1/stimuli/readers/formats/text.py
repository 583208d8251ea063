"""Split a table in text into rows and cells, and read cells as numbers."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File, check_limits

Row = tuple[int, list[str]]  # its line in the file, and its cells

SAMPLE = 100  # rows that show what a table is
LONGEST_LINE = 2**25


def lines(file: File) -> Iterator[str]:
    """Yield the lines of a UTF-8 file."""
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            while line := text.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE:
                    raise Mark1Error(f"{file} has a line of over {LONGEST_LINE:,} characters")
                yield "\n" if line[:10].lower() == "@attribute" else line  # ARFF's preamble
        except UnicodeDecodeError as error:
            cause = "is not a data set in a known format. If it is a table, save it as CSV UTF-8"
            raise Mark1Error(f"{file} {cause}") from error


def check_length(file: File) -> int:
    """Count a file's lines, which is far quicker than parsing them, and hold it to the limits."""
    count = size = 0
    with file.open() as stream:
        while block := stream.read(2**22):
            count += block.count(b"\n") or block.count(b"\r")
            size += len(block)
            check_limits(file, count - SAMPLE, size)
    return count


def delimiter_of(file: File) -> str:
    """Return the mark that separates a table's cells."""
    start = "".join(line[:2000] for line in islice(filter(str.strip, lines(file)), SAMPLE))
    # Commas and spaces also turn up inside cells, so they have to win clearly.
    weights = {"\t": 4, ";": 4, "|": 4, ",": 2, " ": 0.1}
    return max(weights, key=lambda mark: weights[mark] * start.count(mark))


def rows(file: File) -> Iterator[Row]:
    """Yield the rows that hold anything, without the empty cells at their ends."""
    if file.suffix in (".json", ".jsonl"):
        yield from _records(file)
        return
    reader = csv.reader(lines(file), delimiter=delimiter_of(file), skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1  # a quoted cell may run over several lines
    except csv.Error as error:
        raise Mark1Error(f"{file}, line {line}: {error}") from error


def _records(file: File) -> Iterator[Row]:
    """Read JSON as a table: a record on each line, a list of records, or names with labels."""
    try:
        if file.suffix == ".jsonl":
            values = [json.loads(line) for line in lines(file) if line.strip()]
        else:
            values = json.loads("".join(lines(file)))
        table: list[Any]
        if isinstance(values, dict):
            table = list(values.items())
        else:
            heads = dict.fromkeys(head for record in values for head in record)
            table = [heads, *(map(record.get, heads) for record in values)]
        for line, row in enumerate(table):
            yield line, [str(cell) if isinstance(cell, str | int | float) else "" for cell in row]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Mark1Error(f"{file} is not a table in JSON: {error}") from error


@lru_cache(2**16)  # a table has few different cells
def number(cell: str) -> float:
    """Read a cell as a number, with a decimal point or comma, or say why it is none."""
    if "," in cell and re.fullmatch(r"[1-9]\d?,\d{3}", cell.strip()):
        raise Mark1Error(f"the comma in {cell!r} could mark decimals or thousands; use a point")
    with suppress(ValueError):
        if abs(value := float(cell.replace(",", "."))) < 1e38:
            return value
    raise Mark1Error(f"{cell[:40]!r} is not a number" if cell.strip() else "a pixel is empty")


def number_or_nan(cell: object) -> float:
    """Read a cell as a number, or as nan if it is none."""
    try:
        return number(str(cell))
    except Mark1Error:
        return math.nan


def numbers(cells: Any) -> NDArray[Any]:
    """Read cells as an array of numbers, with nan for any that is none."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
        return cells
    return compact(np.array([number_or_nan(cell) for cell in cells], np.float32))


def compact(values: NDArray[Any]) -> NDArray[Any]:
    """Return the values as bytes if that loses nothing."""
    with np.errstate(invalid="ignore"):
        small = values.astype(np.uint8)
    return small if np.array_equal(small, values) else values
