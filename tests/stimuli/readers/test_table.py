import csv
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mark1 import Mark1Error, limits, load_deck
from tests.stimuli.readers.samples import IMAGES, LABELS, assert_is_the_sample

FIRST = np.column_stack([LABELS, IMAGES.reshape(30, 64)]).tolist()
LAST = [[*row[1:], row[0]] for row in FIRST]
HEADER = ["label", *(f"pixel{n}" for n in range(64))]
BY_NAME = np.argsort(HEADER)[::-1]


def text(rows, between=",", end="\n"):
    return "".join(between.join(map(str, row)) + end for row in rows)


def read(tmp_path, content, name="cards.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_deck(tmp_path / name)


FORMS = {
    "label first": text(FIRST),
    "label last": text(LAST),
    "header": text([HEADER, *FIRST]),
    "header in French": text([[*HEADER[1:], "étiquette"], *LAST]),
    "numbered columns": text([range(65), *LAST]),
    "numbered pixels": text([["label", *range(64)], *FIRST]),
    "R's row numbers": text([HEADER, *([n, *row] for n, row in enumerate(FIRST, 1))]),
    "a pixel's name is missing": text([[*HEADER[2:], "class"], *LAST]),
    "the label's name is missing": text([HEADER[1:], *LAST]),
    "one name short, label first": text([HEADER[:-1], *FIRST]),
    "row numbers": text([["", *HEADER], *([n, *row] for n, row in enumerate(FIRST))]),
    "other columns": text([["id", *HEADER, "writer"], *([7, *row, "pupil"] for row in FIRST)]),
    "a note here and there": text(
        [[*HEADER, "note"], *([*row, "smudged" * (n % 7 == 3)] for n, row in enumerate(FIRST))]
    ),
    "a note of two lines": text([[*HEADER, "note"], *([*row, '"a\nb"'] for row in FIRST)]),
    "notes first": text(
        [["note", *HEADER], *(["smudged" * (n % 7 == 3), *row] for n, row in enumerate(FIRST))]
    ),
    "columns renamed by pandas": text([[0, *(f"0.{n}" for n in range(1, 63)), 5, 5.1], *FIRST]),
    "columns sorted by name": text(np.array([HEADER, *FIRST])[:, BY_NAME]),
    "Excel": "\ufeffsep=;\r\n" + text([HEADER, *FIRST], ";", "\r\n"),
    "old Mac": text(FIRST, end="\r"),
    "tabs": text(LAST, "\t"),
    "spaces": text(FIRST, " "),
    "spaces after commas": text(FIRST, ", "),
    "quotes": text([f'"{cell}"' for cell in row] for row in FIRST),
    "floats": text([f"{cell:.18e}" for cell in row] for row in LAST),
    "decimal commas": text(([f"{cell},0" for cell in row] for row in FIRST), ";"),
    "title": text([["Digits, by class 4B", *[""] * 64], [], HEADER, *FIRST]),
    "a wide digit": text([["\uff10", *FIRST[0][1:]], *FIRST[1:]]),
    "empty rows": text([*FIRST[:9], [], [""] * 65, [" "], *FIRST[9:], []]),
    "empty margins": text(["", *row, ""] for row in FIRST),
    "two files joined": text([HEADER, *FIRST[:9], HEADER, *FIRST[9:]]),
    "total row": text([HEADER, *FIRST, ["Total", *np.sum(FIRST, axis=0)[1:]]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_deck(form, tmp_path):
    assert_is_the_sample(deck := read(tmp_path, FORMS[form]))
    assert deck.pictures.dtype == np.uint8


def test_a_long_table_keeps_its_rows_in_order(tmp_path):
    deck = read(tmp_path, text(FIRST * 40))
    assert np.array_equal(deck.pictures, np.tile(IMAGES, (40, 1, 1)))


def test_gzip_and_fractions(tmp_path):
    rows = [[row[0], *np.divide(row[1:], 16)] for row in FIRST]
    assert_is_the_sample(read(tmp_path, gzip.compress(text(rows).encode()), "X.CSV.gz"), 1 / 16)


def test_emnist_is_turned_upright_and_named_by_its_mapping(tmp_path):
    rows = np.column_stack([LABELS + 1, IMAGES.transpose(0, 2, 1).reshape(30, 64)])
    mapping = tmp_path / "emnist-letters-mapping.txt"
    mapping.write_text(text([n + 1, 65 + n, 97 + n] for n in range(26)).replace(",", " "))
    deck = read(tmp_path, text(rows), "emnist-letters-train.csv")
    assert np.array_equal(deck.pictures, IMAGES)
    assert deck.labels.tolist() == ["ABCDEFGHIJ"[label] for label in LABELS]
    mapping.write_text("1 65 97")
    with pytest.raises(Mark1Error, match=r"mapping\.txt has no line for the label '2'"):
        load_deck(tmp_path / "emnist-letters-train.csv")


def with_cell(row, column, cell):
    rows = [list(row) for row in FIRST]
    rows[row][column] = cell
    return text(rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (with_cell(4, 9, "n/a"), "line 5: 'n/a' is not a number"),
        (with_cell(4, 64, "NaN"), "line 5: 'NaN' is not a number"),
        (with_cell(4, 9, ""), "line 5: a pixel is empty"),
        (with_cell(4, 9, '"1,234"'), "line 5: .*decimals or thousands"),
        (with_cell(4, 0, ""), "picture 5 has no label"),
        (with_cell(4, 0, "#N/A"), "picture 5 has no label"),
        (text([*row[:9], "", *row[10:]] for row in FIRST), "line 1: a pixel is empty"),
        (text(FIRST)[:-40], "line 30: line 1 has 65 values"),
        (text(row[1:] for row in FIRST), "no label"),
        (text(row[:53] for row in FIRST), "not a label and a square"),
        (text([HEADER]), "no rows of pixels"),
        (text([[0] * 65] * 3), "first column or the last"),
        (text(FIRST).encode("utf-16"), "save it as CSV UTF-8"),
        (text([*FIRST * 9, ["É", *FIRST[0][1:]]]).encode("cp1252"), "save it as CSV UTF-8"),
        ("", "is empty"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_a_fault_is_named_with_its_line(content, cause, tmp_path):
    with pytest.raises(Mark1Error, match=rf"cards\.csv.*{cause}"):
        read(tmp_path, content)


@settings(max_examples=60)
@given(
    labels=st.lists(st.from_regex(r'[A-Zé][,;"# a-z]{0,4}[xЖ]', fullmatch=True), min_size=1),
    side=st.integers(3, 9),
    delimiter=st.sampled_from(",;\t"),
    last=st.booleans(),
)
def test_what_the_csv_module_writes_is_read_back(labels, side, delimiter, last, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    pictures = np.random.default_rng(side).integers(256, size=(len(labels), side, side))
    with path.open("w", encoding="utf-8", newline="") as file:
        for label, pixels in zip(labels, pictures.reshape(len(labels), -1), strict=True):
            row = [*pixels, label] if last else [label, *pixels]
            csv.writer(file, delimiter=delimiter).writerow(row)
    deck = load_deck(path, ink="either")
    assert np.array_equal(deck.pictures, pictures)
    assert deck.labels.tolist() == [" ".join(label.split()) for label in labels]


@pytest.mark.parametrize("head", ["", "id", "Index"])
def test_row_numbers_are_not_taken_for_labels(tmp_path, head):
    rows = [[head, *HEADER[1:]], *([7 * n % 30, *row[1:]] for n, row in enumerate(FIRST))]
    with pytest.raises(Mark1Error, match="no labels; add a column"):
        read(tmp_path, text(rows))
    assert_is_the_sample(read(tmp_path, text([rows[0], *FIRST])))


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CARDS", 1000)
    monkeypatch.setattr(np, "loadtxt", lambda *_, **__: pytest.fail("the table was parsed"))
    with pytest.raises(Mark1Error, match="more than 1,000 cards"):
        read(tmp_path, text(FIRST * 40))


@pytest.mark.parametrize("cell", [256, 1000, -1, 0.5])
def test_a_late_cell_that_is_no_byte_is_neither_wrapped_nor_rounded(cell, tmp_path):
    assert read(tmp_path, with_cell(29, 30, cell)).pictures[29].ravel()[29] == cell


def test_labels_stay_as_they_are_typed(tmp_path):
    labels = ["007", "NA", "#", "TRUE", "1e3"] * 6
    rows = [[label, *row[1:]] for label, row in zip(labels, FIRST, strict=True)]
    assert read(tmp_path, text([HEADER, *rows])).labels.tolist() == labels
