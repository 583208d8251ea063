"""Read a text table that has a square picture in each row, and perhaps its label."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error, within
from mark1.stimuli.readers.cards import FOR_FEATURES, RawCards
from mark1.stimuli.readers.files import File, check_limits
from mark1.stimuli.readers.formats import text
from mark1.stimuli.readers.labels import from_columns
from mark1.stimuli.readers.labels.tidying import tidied


def width_of(file: File) -> int:
    """Return the number of cells in a card's row, or 0 if the file is no such table."""
    with suppress(Mark1Error):
        return len(_start(file)[1][1])
    return 0


def read(file: File, column: str) -> RawCards:
    """Read the cards of a table. `column` is the one that the user names as the label, or ""."""
    header, (first_line, first) = _start(file)
    check_limits(file, 0, text.check_length(file) * len(first))
    margin = first.index(next(filter(None, first)))
    heads = no_heads = [""] * margin + from_columns.numbered(len(first) - margin)
    if len(header) >= len(first) - 1 and not _is_renamed(header):
        heads = [""] * (len(first) - len(header)) + header
    with within(file):
        pixels = from_columns.pixel_places(heads, column)[1:-1]  # either end may be a label
    lines, data = _columns(file, first_line, set(pixels))
    # R leaves the first column, of row numbers, unnamed. If it is not that, a name is missing.
    if len(header) < len(first) and len(set(data[0])) < len(data[0]):
        heads = no_heads
    if any(from_columns.is_total(cells[-1]) for cells in data):
        inner = np.array([data[n] for n in pixels])
        if np.allclose(inner[:, :-1].sum(1), inner[:, -1], 1e-3):
            data = [cells[:-1] for cells in data]
    heads = (heads + [""] * len(data))[: len(data)]
    return from_columns.cards(heads, data, column, file, lines)


def read_labels(file: File) -> NDArray[Any]:
    """Read a file of labels: a column, perhaps beside row numbers, a row, or one-hot rows."""
    text.check_length(file)
    rows = [cells for _, cells in text.rows(file)]
    if len(rows) < 2:
        return tidied(np.array(rows, object).ravel())
    width = len(rows[-1])
    numbered = width == 2 and (np.diff(text.numbers([row[0] for row in rows[1:]])) == 1).all()
    if width < 2 or numbered:
        return tidied(np.array([cells[-1] for cells in rows], object))
    marks = np.array([text.numbers(cells) for cells in rows if len(cells) == width])
    return marks if np.isin(marks[0], (0, 1)).all() else marks[1:]


def _columns(file: File, first_line: int, numeric: set[int]) -> tuple[list[int], list[Any]]:
    """Have numpy parse a table. Return the line of each row, and the columns.

    The `numeric` columns come as numbers, and the others as text.
    """
    delimiter = text.delimiter_of(file)
    lines: list[int] = []
    texts: dict[int, list[str]] = {}

    def rows() -> Iterator[str]:
        """Yield the cards, without empty rows, or a title or header that joined files repeat."""
        skipped = {""}
        for number, line in enumerate(text.lines(file), 1):
            bare = line.strip(f'{delimiter}" \t\n\ufeff\x1a')
            if number < first_line:
                skipped.add(bare)
            elif bare not in skipped:
                lines.append(number)
                yield line

    load = partial(np.loadtxt, comments=None, delimiter=delimiter.strip(" ") or None, quotechar='"')
    width = len(load(rows(), object, max_rows=1))

    def parse(kind: Any, converters: dict[int, Any]) -> NDArray[Any]:
        lines.clear()
        for n in set(range(width)) - numeric:
            texts[n] = []
            converters[n] = partial(_keep, texts[n])
        return load(rows(), kind, converters=converters, ndmin=2)

    try:  # most tables hold bytes, which numpy reads several times faster than other numbers
        with warnings.catch_warnings(action="error"):  # before 2.3, numpy only warns of a 0.5
            values = parse(np.uint8, {})
    except ValueError:
        try:
            values = text.compact(parse(np.float32, dict.fromkeys(numeric, text.number)))
        except Mark1Error:
            raise
        except ValueError as error:
            cause = (
                error.__cause__ or f"line {first_line} has {width:,} values, but this line has not"
            )
            raise Mark1Error(f"{file}, line {lines[-1]}: {cause}") from None
    columns = values.T.copy()
    return lines, [np.array(texts[n], object) if n in texts else columns[n] for n in range(width)]


def _keep(cells: list[str], cell: str) -> int:
    """Keep a cell's text, and give numpy a number to put in its place."""
    cells.append(cell)
    return 0


def _start(file: File) -> tuple[list[str], text.Row]:
    """Return the header, which may be empty, and the first card. Titles above are passed over."""
    header: list[str] = []
    for line, cells in islice(text.rows(file), text.SAMPLE):
        if len(filled := [cell for cell in cells if cell.strip()]) < 4:
            continue
        values = text.numbers(filled).astype(float)
        # pandas numbers the columns 0, 1, 2 and so on, with perhaps a word for the label.
        counted = values[~np.isnan(values)] if len(values) > 16 else values
        is_words = np.isnan(values[1:-1]).mean() >= 0.5
        if is_words or _is_renamed(filled) or (counted[0] < 2 and (np.diff(counted) == 1).all()):
            header = cells
        else:
            return header, (line, cells)
    raise Mark1Error(
        f"{file} has no rows of pixels, and names no picture in its folder or one level below; "
        f"{FOR_FEATURES}"
    )


def _is_renamed(cells: list[str]) -> bool:
    """Say whether pandas took a card for the header, and numbered equal cells: 0, 0.1, 0.2."""
    names = set(cells)
    copied = (name for name in names if name.isdigit() and {f"{name}.1", f"{name}.2"} <= names)
    return len(names) == len(cells) and any(copied)
