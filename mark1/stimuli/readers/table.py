"""Find the pictures and the labels in a table, whether it came as text, parquet or a DataFrame."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from mark1.errors import Mark1Error, nearest, some, within
from mark1.stimuli.readers import cells
from mark1.stimuli.readers.cards import FOR_FEATURES, RawCards, is_one_hot, shaped
from mark1.stimuli.readers.files import in_order
from mark1.stimuli.readers.flat_rows import side_of

LABEL_HEADS = (  # noqa: SIM905
    "label labels class target digit letter character y "
    "classname labelname category char symbol classid"
).split()
ROW_HEADS = re.compile(r"(image|row)?id|index|unnamed\d+|indexlevel\d|")
WIDEST = 64  # columns: a wider table holds pixels, and not just the names of pictures
BLOCK = 1024  # rows that are gathered at a time, so that they stay in the processor's cache
MOST_MARKS = 200  # one-hot columns that are looked for where no heads set them apart


@dataclass(eq=False)
class Column:
    """A column's head, and its cells in an array."""

    head: str
    cells: Any

    @cached_property
    def numbers(self) -> Any:
        """Its cells as numbers, with nan for any that is none."""
        return cells.as_numbers(self.cells)

    @property
    def names_pictures(self) -> bool:
        """Whether its cells are the names of picture files."""
        return cells.names_picture(self.cells[0])

    @property
    def counts_rows(self) -> bool:
        """Whether it is called "id" or the like, or nothing, and its cells seldom repeat."""
        is_named_so = bool(ROW_HEADS.fullmatch(plain(self.head)))
        return is_named_so and 2 * len(set(self.cells)) > len(self.cells)


class Table(NamedTuple):
    """Columns of equal length. If they came from text, `lines` has the line of each row."""

    name: object
    columns: list[Column]
    lines: Sequence[int] = ()

    def place(self, row: int) -> str:
        """Say where a row is, for a message."""
        return f"line {self.lines[row]}" if self.lines else f"row {row + 1}"


def plain(head: object) -> str:
    """Return a column's name in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", str(head).lower())


def cards_in(table: Table, asked: str) -> RawCards:
    """Read a table in which one column holds whole pictures, or else many hold a pixel each.

    `asked` is the column that the user names as the label, or "".
    """
    columns = table.columns
    if not columns or not len(columns[0].cells):
        raise Mark1Error(f"{table.name} has no rows")
    whole = [one for one in columns if any(map(cells.is_picture, one.cells[:10]))]
    if len(columns) < WIDEST:  # in a wider table, names only lie beside the pixels
        whole += [one for one in columns if one.names_pictures]
    with within(table.name):
        pixels = whole or _pixel_columns(columns, asked)
        others = sorted(set(columns) - set(pixels), key=columns.index)
        if whole or side_of(len(pixels)):
            labels, where = labels_in(others, asked)
        elif asked or len(pixels) < 5 or any(plain(one.head) in LABEL_HEADS for one in others):
            cause = f"its {len(pixels):,} columns of pixels do not make a square picture"
            raise Mark1Error(f"{cause}; {FOR_FEATURES}")
        else:
            pixels, labels, where = _labels_at_one_end(pixels)
    pictures = cells.as_pictures(whole[0].cells, table.name) if whole else _rows(table, pixels)
    return shaped(RawCards(pictures, labels, where), table.name, [one.head for one in pixels])


def labels_in(columns: list[Column], asked: str) -> tuple[Any, str]:
    """Find the labels, if any, among columns that hold no pictures, and say where they are."""
    found = [one for name in LABEL_HEADS for one in columns if plain(one.head) == name][:1]
    if asked and columns:
        found = [_column_called(asked, columns)]
    found = found or [one for one in columns if not one.counts_rows]
    if len(found) > 1:
        if not is_one_hot(marks := _numbers(found)):
            heads = some([repr(one.head) for one in found], 8)
            raise Mark1Error(f"the labels could be in any of {heads}; name one with --labels")
        classes = [re.sub(r"(?i)^(label|class|y)([_ ]|(?=\d))", "", one.head) for one in found]
        return np.array(classes)[marks.argmax(1)], "one-hot columns"
    if not found:
        return None, "add a column called 'label', or name one with --labels"
    return cells.as_labels(found[0].cells), f"the column {found[0].head!r}"


def _column_called(name: str, columns: list[Column]) -> Column:
    """Return the column that the user names: by its head, or as the first or the last."""
    known = {"first": columns[0], "last": columns[-1]} | {plain(one.head): one for one in columns}
    if plain(name) not in known:
        raise Mark1Error(f"there is no column {name!r}; {nearest(name, list(known)[:8])}")
    return known[plain(name)]


def _pixel_columns(columns: list[Column], asked: str) -> list[Column]:
    """Return the columns of pixels, which are named alike but for their numbers.

    If the heads do not set the label apart, its column is among these, at one end.
    """
    label = _column_called(asked, columns) if asked else None
    forms = {one: re.sub(r"\d+", "#", one.head.lower()) for one in columns if one is not label}
    usual = mode(forms.values() or [""])
    pixels = [one for one in forms if forms[one] == usual]
    if 2 * len(pixels) < len(forms):  # each has a name of its own, which may be Y after X
        named = [one for one in forms if not one.counts_rows]
        return [one for one in named if len(one.head) == 1 or plain(one.head) not in LABEL_HEADS]
    # Two numbers could be row and column in either order, and a repeated head could be the label's.
    if usual.count("#") == 1 and len({one.head for one in pixels}) == len(pixels):
        pixels.sort(key=lambda one: in_order(one.head))
    return pixels


def _labels_at_one_end(columns: list[Column]) -> tuple[list[Column], Any, str]:
    """Find the labels at one end of a square of pixels. Return the pixels, the labels and where."""
    width = len(columns)
    for count in range(2, min(MOST_MARKS, width // 2)):
        if not side_of(width - count):
            continue
        for pixels, end in (columns[:-count], columns[-count:]), (columns[count:], columns[:count]):
            may_be = sum(float(one.numbers[0]) for one in end) == 1  # a quick look at one card
            if may_be and is_one_hot(marks := _numbers(end)) and np.ptp(marks.argmax(1)):
                return pixels, marks.argmax(1), "one-hot columns"
    if not side_of(width - 1):
        cause = f"its rows of {width:,} values are not a label and a square picture"
        raise Mark1Error(f"{cause}; {FOR_FEATURES}")
    first, last = _oddness(columns[:3]), _oddness(columns[:-4:-1])
    if first > max(2 * last, 1):
        return columns[1:], cells.as_labels(columns[0].cells), "the first column"
    if last > max(2 * first, 1):
        return columns[:-1], cells.as_labels(columns[-1].cells), "the last column"
    raise Mark1Error(
        "cannot tell whether the label is the first column or the last; "
        f"give --labels first or --labels last, or, {FOR_FEATURES}"
    )


def _oddness(columns: list[Column]) -> float:
    """Measure how unlike a corner pixel the first column is. A corner is like its neighbours."""
    end, second, third = _numbers(columns).T.astype(float)
    if np.isnan(end).mean() >= 0.5:
        return np.inf  # it holds words
    if np.nansum(end % 1):
        return 0.0  # a label is a whole number
    return float(np.nanmean(abs(end - second)) / (np.nanmean(abs(second - third)) + 0.01))


def _numbers(columns: list[Column]) -> Any:
    """Return columns as an array with a row of numbers for each card."""
    blocks = (slice(start, start + BLOCK) for start in range(0, len(columns[0].cells), BLOCK))
    return np.vstack([np.column_stack([one.numbers[rows] for one in columns]) for rows in blocks])


def _rows(table: Table, pixels: list[Column]) -> Any:
    """Return the rows of pixels, or name the first cell that is not a number."""
    rows = _numbers(pixels)
    if not (finite := np.isfinite(rows)).all():
        row, column = divmod(int(finite.argmin()), len(pixels))
        with within(f"{table.name}, {table.place(row)}"):
            cells.number(str(pixels[column].cells[row]))  # raises an error that gives the cause
    return rows
