import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw

from mark1 import Mark1Error
from mark1.camera import find_characters, see
from tests.camera.photos import drawing, on_white, photo, strays, writing

TEXT = "HELLO TAXI\nKEi FOX=A"


def shape_of(lines):
    """The text, with an x for each character."""
    return "\n".join("".join(" " * one.after_space + "x" for one in line) for line in lines)


def masked(text):
    return "".join(glyph if glyph in " \n" else "x" for glyph in text)


def with_lines(ink, *lines, level=1.0):
    image = Image.fromarray(np.zeros_like(ink))
    for line in lines:
        ImageDraw.Draw(image).line(line, level, 2)
    return np.maximum(ink, image)


def box(left, top, right, bottom):
    return [left, top, right, top, right, bottom, left, bottom, left, top]


SCENES = {
    "drawn": on_white,
    "light on dark": lambda ink: ~on_white(ink),
    "shadow and dust": lambda ink: photo(ink, light="edge", dust=10),
    "shadow": lambda ink: photo(ink, light="slope"),
    "pencil": lambda ink: photo(ink, pen=(135, 135, 138), grainy=True, light="slope"),
    "lined": lambda ink: photo(ink, rules="lined", margin=False, light="vignette"),
    "squared": lambda ink: photo(ink, rules="squared", pen=(30, 50, 160)),
    "on a desk": lambda ink: photo(np.pad(ink, ((200, 200), (60, 60))), desk="around"),
    "on black": lambda ink: np.pad(on_white(ink), 70),
    "cropped close": lambda ink: on_white(
        ink[ink.any(axis=1).argmax() :, ink.any(axis=0).argmax() :]
    ),
}


@pytest.mark.parametrize("scene", SCENES)
def test_lines_characters_and_spaces(scene):
    assert shape_of(find_characters(SCENES[scene](writing(TEXT)))) == masked(TEXT)


@pytest.mark.parametrize("angle", [0, 4, -12, 20])
def test_each_character_comes_upright_and_in_order_from_a_sloping_page(angle):
    text = "HELOAX\nXAOLEH"
    found = [
        one.picture
        for line in find_characters(on_white(writing(text, angle=angle)))
        for one in line
    ]
    alone = [on_white(drawing(glyph)) for glyph in text.replace("\n", "")]
    assert max(map(strays, see(found, "centre"), see(alone, "centre"))) <= 4


def test_boxes_are_in_the_pixels_of_the_upright_original(tmp_path):
    ink = np.zeros((3000, 2200), np.float32)
    ink[1000:1400, 600:1000] = drawing("H", size=0.8)
    ink[1000:1400, 1100:1500] = drawing("O", size=0.8)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(on_white(ink))).save(tmp_path / "page.jpg", exif=exif)
    (line,) = find_characters(tmp_path / "page.jpg")
    for one, start in zip(line, (600, 1100), strict=True):
        y, x = np.nonzero(ink[:, start : start + 400])
        truth = start + x.min(), y.min(), start + x.max(), y.max()
        assert one.box == pytest.approx(truth, abs=4)


PAGE = writing("HEOX\nAOLE", pitch=2)  # its cells are 80 pixels square, from (80, 80)
CELLS = [(80 * x, 80 * y) for y in (1, 2) for x in (1, 2, 3, 4, 5)]  # the last column is empty
FORMS = {
    "boxes": [box(x + 8, y + 8, x + 72, y + 72) for x, y in CELLS],
    "boxes that touch": [box(x + 8, y + 20, x + 72, y + 75) for x, y in CELLS[:2]],
    "a table": [box(x, y, x + 79, y + 80) for x, y in CELLS],
    "one row of cells": [box(x, y, x + 79, y + 80) for x, y in CELLS[:4]],
    "a frame": [box(40, 40, 440, 280)],
    "a crooked frame": [[40, 44, 240, 38, 436, 48, 442, 280, 230, 274, 46, 282, 40, 44]],
    "lines through the writing": [[60, y, 420, y + 4] for y in (130, 210)],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scene", ["drawn", "shadow"])
def test_boxes_tables_and_underlines_are_not_writing(form, scene):
    def boxes(ink):
        return [[one.box for one in line] for line in find_characters(SCENES[scene](ink))]

    assert np.abs(np.subtract(boxes(with_lines(PAGE, *FORMS[form])), boxes(PAGE))).max() <= 6


def test_a_narrow_hand_is_stretched():
    narrow = Image.fromarray(on_white(writing("HOXEA", height=80)))
    (line,) = find_characters(narrow.resize((narrow.width // 2, narrow.height)))
    inked = line[1].picture < 128
    assert line[1].width < 0.5 * line[1].height
    assert inked.any(axis=0).sum() > 0.65 * inked.any(axis=1).sum()


def test_empty_squares_are_drawings():
    assert shape_of(find_characters(on_white(writing("□O□", pitch=1.6)))) == "xxx"


def test_characters_that_touch_are_parted_only_with_a_judge():
    def doubts_wide(cards):
        inked = cards < 128
        is_wide = inked.any(axis=1).sum(axis=1) > 1.2 * inked.any(axis=2).sum(axis=1)
        return np.where(is_wide, 1e-9, 1)

    ink = np.maximum(
        writing("OX HO O  AO", pitch=1.1), np.roll(writing("       O   ", pitch=1.1), -10, 1)
    )
    assert sum(map(len, find_characters(on_white(ink)))) == 7
    assert sum(map(len, find_characters(on_white(ink), doubts_wide))) == 8


def test_a_character_that_touches_the_line_below_is_parted_from_it():
    ink = with_lines(writing("HOXEL\nHOXEL"), [166, 138, 166, 184])
    assert shape_of(find_characters(on_white(ink))) == "xxxxx\nxxxxx"


def test_small_dense_writing_is_not_taken_for_rules():
    ink = writing("\n".join(["HOXEA" * 12] * 3), height=14, pitch=1.05, pen=0.12)[:, 26:-26]
    assert [len(line) for line in find_characters(photo(ink, light="slope", tilt=0))] == [60] * 3


@pytest.mark.parametrize("scene", SCENES)
def test_a_blank_page_has_no_lines(scene):
    blank = SCENES[scene](np.zeros((240, 400), np.float32))
    assert find_characters(blank) == []


def test_too_many_marks_are_refused(monkeypatch):
    monkeypatch.setattr("mark1.limits.PAGE_MARKS", 3)
    with pytest.raises(Mark1Error, match="more than 3 marks"):
        find_characters(on_white(writing("HELLO")))


@settings(max_examples=30)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12)))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_picture_gives_boxes_inside_it(cells):
    for picture in (
        cells,
        cells.repeat(9, 0).repeat(13, 1),
        cells.repeat(150, 0),
        cells.repeat(150, 1),
    ):
        for line in find_characters(picture, lambda cards: np.ones(len(cards))):
            for left, top, right, bottom in (one.box for one in line):
                assert 0 <= left < right <= picture.shape[1]
                assert 0 <= top < bottom <= picture.shape[0]
