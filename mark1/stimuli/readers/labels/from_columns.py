"""Tell a table's pixels from its labels, whether it came as text, a DataFrame or an array."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.camera import is_picture_file
from mark1.errors import Mark1Error, nearest, some, within
from mark1.stimuli.readers.cards import FOR_FEATURES, RawCards, is_one_hot, shaped
from mark1.stimuli.readers.files import in_order
from mark1.stimuli.readers.flat_rows import side_of
from mark1.stimuli.readers.formats.text import number, numbers
from mark1.stimuli.readers.labels.tidying import tidied

LABEL_HEADS = (  # noqa: SIM905
    "label labels class target digit letter character y "
    "classname labelname category char symbol classid"
).split()
ROW_HEADS = re.compile(r"(image|row)?id|index|unnamed\d+|indexlevel\d|")
WIDEST = 64  # columns: a wider table holds pixels, and not just labels or the names of pictures

Column = NDArray[Any]


def plain(head: str) -> str:
    """Return a column's name in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", head.lower())


def is_label_head(head: str) -> bool:
    """Say whether a column is called "label" or the like."""
    return plain(head) in LABEL_HEADS


def is_total(cell: object) -> bool:
    """Say whether a cell marks a row of totals."""
    return plain(str(cell)) in ("total", "totals", "grandtotal", "sum")


def names_picture(cell: str) -> bool:
    """Say whether a cell is the name of a picture file."""
    return bool(re.search(r"\.[^\W\d]", cell)) and is_picture_file(cell.strip(), b"")


def numbered(count: int) -> list[str]:
    """Make heads for a table that has none."""
    return [str(place + 1) for place in range(count)]


def pixel_places(heads: Sequence[str], column: str) -> list[int]:
    """Return the places of the pixels' columns, which are named alike but for their numbers.

    If the heads do not set the label apart, its column is among these, at one end.
    """
    places = list(range(len(heads)))
    if column:
        places.remove(_place_of(column, heads, places))
    patterns = {n: re.sub(r"[0-9]+", "#", heads[n].strip().lower()) for n in places}
    usual = max(counts := Counter(patterns.values()), key=counts.__getitem__, default="")
    pixels = [n for n in places if patterns[n] == usual]
    if 2 * len(pixels) < len(places):  # named A, B, C as in a spreadsheet, or in some other way
        named = [n for n in places if not ROW_HEADS.fullmatch(plain(heads[n]))]
        return [n for n in named if len(heads[n]) == 1 or not is_label_head(heads[n])]
    if usual.count("#") == 1:  # two numbers could be row and column in either order
        pixels.sort(key=lambda n: in_order(heads[n].strip()))
    return pixels


def cards(
    heads: Sequence[str],
    data: Sequence[Column],
    column: str,
    name: object,
    lines: Sequence[int] = (),
) -> RawCards:
    """Read a table, given as its columns, with a column for each pixel.

    `column` is the one that the user names as the label, or "". A text file has `lines`.
    """
    with within(name):
        pixels = pixel_places(heads, column)
        others = {n: data[n] for n in sorted({*range(len(heads))} - {*pixels})}
        if side_of(len(pixels)):
            labels, where = choose_labels(heads, others, column)
        elif column or len(pixels) < 5 or any(is_label_head(heads[n]) for n in others):
            cause = f"its {len(pixels):,} columns of pixels do not make a square picture"
            raise Mark1Error(f"{cause}; {FOR_FEATURES}")
        else:
            kept, labels, where = _labels_at_one_end([data[n] for n in pixels])
            pixels = pixels[kept]
    values = [numbers(data[n]) for n in pixels]
    for n, cells in zip(pixels, values, strict=True):
        if not np.isfinite(cells).all():
            row = int(np.isfinite(cells).argmin())
            with within(f"{name}, line {lines[row]}" if lines else f"{name}, row {row + 1}"):
                number(str(data[n][row]))  # raises an error that says what is wrong with the cell
    rows = np.array(values).T.copy()
    return shaped(RawCards(rows, labels, where), name, [heads[n] for n in pixels])


def choose_labels(heads: Sequence[str], others: dict[int, Column], column: str) -> tuple[Any, str]:
    """Find the labels, if any, among the columns that hold no picture, and say where they are."""
    places = [n for name in LABEL_HEADS for n in others if plain(heads[n]) == name][:1]
    if column and others:
        places = [_place_of(column, heads, list(others))]
    places = places or [n for n in others if not ROW_HEADS.fullmatch(plain(heads[n]))]
    if len(places) > 1:
        marks = np.array([numbers(others[n]) for n in places]).T
        if not is_one_hot(marks):
            names = some([repr(heads[n]) for n in places], 8)
            raise Mark1Error(f"the labels could be in any of {names}; name one with --labels")
        prefix = r"(?i)^(label|class|y)([_ ]|(?=\d))"
        classes = np.array([re.sub(prefix, "", heads[n].strip()) for n in places], object)
        return classes[marks.argmax(1)], "one-hot columns"
    # A column with no name, or called "id", holds the labels if its values repeat.
    places = places or [n for n in others if 2 <= 2 * len({*others[n]} - {""}) <= len(others[n])]
    if not places:
        return None, "add a column called 'label'"
    return tidied(others[places[0]]), f"the column {heads[places[0]].strip()!r}"


def _place_of(column: str, heads: Sequence[str], places: Sequence[int]) -> int:
    """Return the place of the column that the user names: by its head, or as the first or last."""
    named = [n for n in places if heads[n]] or places  # an empty margin is not the first column
    by_name = {"first": named[0], "last": named[-1]} | {plain(heads[n]): n for n in places}
    if plain(column) not in by_name:
        names = ["first", "last", *(heads[n] for n in [*places[:4], *places[4:][-4:]])]
        raise Mark1Error(f"there is no column {column!r}; {nearest(column, names)}")
    return by_name[plain(column)]


def _labels_at_one_end(data: list[Column]) -> tuple[slice, Column, str]:
    """Find a label or one-hot columns at one end, and return what is left for the pixels first."""
    width = len(data)
    for side in range(math.isqrt(width - 2), math.isqrt(max(width // 2, width - 200)), -1):
        count = width - side * side
        for pixels, end in (slice(-count), data[-count:]), (slice(count, None), data[:count]):
            marks = np.array([numbers(cells) for cells in end]).T
            if is_one_hot(marks) and np.ptp(marks.argmax(1)):
                return pixels, marks.argmax(1), "one-hot columns"
    if not side_of(width - 1):
        cause = f"its rows of {width:,} values are not a label and a square picture"
        raise Mark1Error(f"{cause}; {FOR_FEATURES}")
    first, last = _oddness(*data[:3]), _oddness(*data[:-4:-1])
    if max(first, last) <= max(2 * min(first, last), 1):
        raise Mark1Error(
            "cannot tell whether the label is the first column or the last; "
            f"give --labels first or --labels last, or, {FOR_FEATURES}"
        )
    if first > last:
        return slice(1, None), tidied(data[0]), "the first column"
    return slice(-1), tidied(data[-1]), "the last column"


def _oddness(*columns: Column) -> float:
    """Measure how unlike a corner pixel a column is. A corner is like the two pixels beside it."""
    end, second, third = (numbers(cells).astype(float) for cells in columns)
    if np.isnan(end).mean() >= 0.5:
        return math.inf  # it holds words
    if np.nansum(end % 1):
        return 0.0  # a label is a whole number
    return float(np.nanmean(abs(end - second)) / (np.nanmean(abs(second - third)) + 0.01))
