"""CSV files: in each row a label, first or last, and the pixels of a square picture."""

import csv
import io
import math
import re
import unicodedata
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.stimuli.readers.checks import check_limits, unpacked

Row = tuple[int, list[str]]  # its line in the file, and its cells

FEWEST = 5  # cells in a row: a label and 2 x 2 pixels
LONGEST_LINE = 2**25
LABEL_HEADS = {"label", "labels", "class", "target", "y", "digit", "letter", "character"}
INDEX_HEADS = {"", "id", "index", "unnamed: 0"}


def read_table(path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    with io.TextIOWrapper(unpacked(path), encoding="utf-8-sig", newline="") as file:
        try:
            return _cards(_rows(_lines(file, path), path), path)
        except UnicodeDecodeError as error:
            raise Mark1Error(f"{path} is not UTF-8 text; save it as CSV UTF-8") from error


def _lines(file: IO[str], path: Path) -> Iterator[str]:
    size = 0
    while line := file.readline(LONGEST_LINE):
        size += len(line)
        check_limits(path, 0, size)
        if len(line) == LONGEST_LINE:
            raise Mark1Error(f"{path} has a line of over {LONGEST_LINE:,} characters")
        yield line


def _rows(lines: Iterator[str], path: Path) -> Iterator[Row]:
    """The rows that hold anything, without the empty cells at their ends."""
    head, size = [], 0
    while size < 2**16 and (line := next(lines, "")):
        head.append(line)
        size += len(line)
    text = "".join(head)
    # Commas and spaces also turn up inside cells, so they have to win clearly.
    weights = {"\t": 4, ";": 4, "|": 4, ",": 2, " ": 0.1}
    delimiter = max(weights, key=lambda mark: weights[mark] * text.count(mark))
    reader = csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                start = next(i for i, cell in enumerate(cells) if cell.strip())
                yield reader.line_num, cells[start:] if start else cells
    except csv.Error as error:
        raise Mark1Error(f"{path}, line {reader.line_num}: {error}") from error


def _cards(rows: Iterator[Row], path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    header, first = _start(rows, path)
    width = len(first[1])
    if len(header) == width - 1:
        header = ["", *header]  # pandas and R leave the row numbers' column unnamed
    heads = [head.strip().lower() for head in header] if len(header) == width else []
    skip = int(bool(heads) and heads[0] in INDEX_HEADS and _side(width - 2) > 0)
    if not (side := _side(width - 1 - skip)):
        cause = "a square picture but no label" if _side(width) else "not a label and a square"
        raise Mark1Error(f"{path}, line {first[0]}: {width:,} values are {cause}")

    numbers = _Numbers()
    middles = array("f")
    ends: list[tuple[int, str, str]] = []
    for line, cells in chain([first], rows):
        if cells == header[-len(cells) :] and len(cells) >= width - 1:
            continue  # files joined end to end repeat their header
        if len(cells) != width:
            raise Mark1Error(
                f"{path}, line {line}: it has {len(cells):,} values, "
                f"but line {first[0]} has {width:,}"
            )
        check_limits(path, len(ends) + 1, 4 * (len(ends) + 1) * width)
        try:
            middles.fromlist([0.0, *map(numbers.__getitem__, cells[skip + 1 : -1])])
        except ValueError as error:
            raise Mark1Error(f"{path}, line {line}: {error}") from error
        ends.append((line, cells[skip], cells[-1]))

    # One end of each row is the label; the other joins the pixels, in the place kept for it.
    pixels = np.frombuffer(middles, np.float32).reshape(len(ends), -1)
    label_first = _label_first(heads[skip:], ends, pixels[:, 1:], path)
    if label_first:
        pixels.ravel()[:-1] = pixels.ravel()[1:]
    for row, (line, left, right) in zip(pixels, ends, strict=True):
        try:
            row[-1 if label_first else 0] = numbers[right if label_first else left]
        except ValueError as error:
            raise Mark1Error(f"{path}, line {line}: {error}") from error
    labels = _labels([left if label_first else right for _, left, right in ends], path)
    return _compact(pixels).reshape(-1, side, side), labels


def _start(rows: Iterator[Row], path: Path) -> tuple[list[str], Row]:
    """The header, if there is one, and the first card. Titles and notes above are passed over."""
    header: list[str] = []
    for line, cells in islice(rows, 100):
        if len(cells) < FEWEST:
            continue
        values = np.array([_number_or_nan(cell) for cell in cells])
        if np.isnan(values[1:-1]).mean() < 0.5 and not _is_numbering(cells, values):
            return header, (line, cells)
        header = cells
    raise Mark1Error(f"{path} has no rows of pixels: each needs a label and a square's numbers")


def _is_numbering(cells: list[str], values: NDArray[Any]) -> bool:
    """Whether a row of numbers only numbers the columns, as pandas does: 0, 1, 2 and so on."""
    heads = {cell.strip().lower() for cell in (*cells[:2], cells[-1])}
    counted = values[~np.isnan(values)] if heads & LABEL_HEADS - {"y"} else values
    return bool(counted[0] in (0, 1) and (np.diff(counted) == 1).all())


def _label_first(
    heads: list[str], ends: list[tuple[int, str, str]], inner: NDArray[Any], path: Path
) -> bool:
    if heads and (heads[0] in LABEL_HEADS) != (heads[-1] in LABEL_HEADS):
        return heads[0] in LABEL_HEADS
    if named := LABEL_HEADS.intersection(heads[1:-1]):
        raise Mark1Error(f"{path}: the column {min(named)!r} must be the first or the last")
    if heads and (bare := [not re.search(r"\d", heads[i]) for i in (0, -1)]).count(True) == 1:
        return bare[0]  # pixel columns are numbered
    left, right = (np.array([_number_or_nan(end[i]) for end in ends]) for i in (1, 2))
    words = np.isnan(left).sum(), np.isnan(right).sum()
    if any(words):
        return bool(words[0] >= words[1])
    odd_left, odd_right = _oddness(left, inner), _oddness(right, inner[:, ::-1])
    if max(odd_left, odd_right) > max(2 * min(odd_left, odd_right), 1):
        return odd_left > odd_right
    raise Mark1Error(
        f"{path}: cannot tell whether the label is the first column or the last; "
        "add a header row that calls it 'label'"
    )


def _oddness(end: NDArray[Any], inner: NDArray[Any]) -> float:
    """How unlike a corner pixel a column is. A corner is much like the pixels beside it."""
    if (end != end.round()).any():
        return 0.0
    usual = np.abs(inner[:, 0] - inner[:, 1]).mean()
    return float(np.abs(end - inner[:, 0]).mean() / (usual + 0.01))


def _labels(cells: list[str], path: Path) -> NDArray[np.str_]:
    names = {cell: unicodedata.normalize("NFC", cell.strip()) for cell in set(cells)}
    # A table saved as floats writes the class 7 as 7.0 or 7.000e+00.
    if all(_number_or_nan(name).is_integer() for name in names.values()):
        names = {c: n if n.isdigit() else str(int(_number(n))) for c, n in names.items()}
    check_limits(path, len(cells), 4 * len(cells) * max(map(len, names.values())))
    return np.array([names[cell] for cell in cells])


def _compact(pixels: NDArray[np.float32]) -> NDArray[Any]:
    small = pixels.astype(np.uint8) if pixels.min() >= 0 and pixels.max() <= 255 else pixels
    return small if np.array_equal(small, pixels) else pixels


def _side(pixels: int) -> int:
    side = math.isqrt(pixels)
    return side if side * side == pixels else 0


class _Numbers(dict[str, float]):
    """Cells as numbers. A table has few different cells, so each is parsed once."""

    def __missing__(self, cell: str) -> float:
        number = _number(cell)
        if len(self) < 2**17:
            self[cell] = number
        return number


def _number(cell: str) -> float:
    if "," in cell and re.fullmatch(r"[1-9]\d?,\d{3}", cell.strip()):
        raise ValueError(f"the comma in {cell!r} could mark decimals or thousands; use a point")
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < 1e38:
        raise ValueError(f"{cell[:40]!r} is not a number" if cell.strip() else "a pixel is empty")
    return number


def _number_or_nan(cell: str) -> float:
    try:
        return _number(cell)
    except ValueError:
        return math.nan
