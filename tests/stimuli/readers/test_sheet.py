import numpy as np
import pytest
from PIL import Image

from mark1 import Mark1Error
from mark1.camera import see
from mark1.stimuli.readers.formats.sheet import read_sheet
from tests.camera.photos import drawing, on_white, photo, strays, writing

SHEET = writing("AAAAA\nOOOO\nKKKKKK", pitch=1.6, angle=-3)


@pytest.mark.parametrize("rows", ["AOK", "A O K", "A, O,K", ["A", "O", "K"]])
def test_each_row_is_a_class(rows):
    pictures, labels = read_sheet(photo(SHEET, light="slope", rules="lined"), rows)
    assert "".join(labels) == "AAAAAOOOOKKKKKK"
    alone = see([on_white(drawing(label)) for label in labels], "centre")
    assert max(map(strays, see(pictures, "centre"), alone)) <= 2


def test_names_may_be_words_and_may_recur():
    _, labels = read_sheet(on_white(SHEET), "tent,full moon,tent")
    assert labels.tolist() == ["tent"] * 5 + ["full moon"] * 4 + ["tent"] * 6


def test_a_symbol_in_two_parts_side_by_side_is_one_example():
    rings = writing("OOOOO\nOOOOO", pitch=2.2)
    bars = np.roll(writing("IIIII\n     ", pitch=2.2), 30, axis=1)
    assert "".join(read_sheet(on_white(rings + bars), "AB")[1]) == "AAAAABBBBB"


def test_a_stray_mark_is_no_row():
    assert len(read_sheet(on_white(writing("AAAA\nOOOO\n  X", pitch=1.6)), "AO")[1]) == 8


@pytest.mark.parametrize(
    ("ink", "rows", "cause"),
    [
        (SHEET, "AO", r"3 rows of writing \(of 5, 4, 6 characters\), but --rows names 2"),
        (SHEET, "AOKX", "3 rows .* names 4"),
        (SHEET, " ", "names no class"),
        (0 * SHEET, "AO", "no writing"),
    ],
    ids=["too few", "too many", "none", "blank"],
)
def test_a_wrong_number_of_rows_is_explained(ink, rows, cause):
    with pytest.raises(Mark1Error, match=cause):
        read_sheet(on_white(ink), rows)


def test_sheets_are_data_for_train_and_test(command, tmp_path):
    (tmp_path / "class").mkdir()
    Image.fromarray(on_white(SHEET)).save("class/first.png")
    other = writing("AAAAA\nOOOO\nKKKKKK", pitch=1.6, angle=3)  # copies would not count as a test
    Image.fromarray(~on_white(other)).save("class/second.png")
    options = "--rows", "AOX", "--json"
    alone = command(
        "train", "class/first.png", "--test", "class/second.png", "--out", "m", *options
    )
    assert (alone.json["train"]["total"], alone.json["test_accuracy"]) == (15, 1)
    assert command("test", "m", "class", *options).json["total"] == 30
    assert "--rows" in command("train", "class/first.png").err
    assert "--rows applies to a picture" in command("train", "letters", *options).err
