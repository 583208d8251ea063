import numpy as np
import pytest
from PIL import Image, ImageFilter
from scipy import ndimage

from mark1.camera import see
from tests.camera.photos import drawing, found_ink, on_white, strays


def cells_off(picture, reference, framing="centre"):
    return (see(picture, framing) != see(reference, framing)).sum()


def ruled(level, width, squared=False, side=400):
    paper = np.full((side, side), 250, np.uint8)
    for offset in range(width):
        paper[13 + offset :: 32] = level
        if squared:
            paper[:, 7 + offset :: 32] = level
    return paper


@pytest.mark.parametrize(("pen", "paper"), [(255, 0), (185, 245), (235, 250), (20, 60), (60, 40)])
def test_any_two_tones(pen, paper):
    ink = drawing()
    assert cells_off((paper + (pen - paper) * ink).round(), on_white(ink)) <= 1


def test_small_and_in_a_corner():
    assert cells_off(on_white(drawing(size=0.15, at=(0.88, 0.12))), on_white(drawing())) <= 8


@pytest.mark.parametrize("side", [400, 3000])
def test_a_hairline_stays_whole(side):
    (retina,) = see(on_white(drawing(canvas=(side, side), pen=1.5 / side)), "centre")
    assert ndimage.label(retina)[1] == 1
    assert strays(retina, see(on_white(drawing()), "centre")[0]) == 0


@pytest.mark.parametrize("pen", [0.015, 0.08])
@pytest.mark.parametrize("specks", [2, 60])
@pytest.mark.parametrize("level", [0, 180])
def test_dust_is_ignored(pen, specks, level):
    clean = (255 - (255 - level) * drawing(size=0.5, pen=pen)).round().astype(np.uint8)
    dusty = clean.copy()
    places = [(10, 380), (385, 12), *np.random.default_rng(1).integers(396, size=(58, 2))]
    for y, x in places[:specks]:
        dusty[y : y + 3, x : x + 3] = 0
    assert cells_off(dusty, clean) <= 8


@pytest.mark.parametrize("glyph", "ij=")
@pytest.mark.parametrize("pen", [0.02, 0.1])
def test_dots_and_separate_strokes_are_kept(glyph, pen):
    picture = on_white(drawing(glyph, size=0.5, pen=pen))
    picture[5:8, 390:393] = 0
    assert ndimage.label(found_ink(picture))[1] == 2


@pytest.mark.parametrize("level", [225, 190, 150, 110])
@pytest.mark.parametrize(("width", "squared"), [(1, False), (3, False), (1, True), (2, True)])
@pytest.mark.parametrize("pen", [0.015, 0.08])
def test_rules_lighter_than_the_pen_are_not_ink(level, width, squared, pen):
    clean = (250 - 220 * drawing(pen=pen)).round().astype(np.uint8)
    picture = np.minimum(clean, ruled(level, width, squared))
    assert cells_off(picture, clean, "bold") <= 6
    assert cells_off(picture, clean) <= 6
    assert strays(*see([picture, clean], "centre")) == 0


def test_rules_on_a_thumbnail():
    clean = on_white(drawing(canvas=(64, 64)))
    lined = clean.copy()
    lined[3::9] = np.minimum(lined[3::9], 150)
    assert cells_off(lined, clean) <= 6


def grain(side, spread, level=220):
    return np.random.default_rng(0).normal(level, spread, (side, side)).clip(0, 255).round()


@pytest.mark.parametrize(
    "blank",
    [
        np.zeros((28, 28)),
        np.full((400, 400), 255),
        np.zeros((99, 99, 4)),
        np.ones((1, 1)),
        *(grain(side, spread) for side in (28, 64, 400) for spread in (1, 4, 10)),
        grain(400, 20),
        grain(400, 6, 255),
        grain(400, 3, 4),
        np.linspace(90, 250, 400) * np.ones((400, 1)),
        np.pad(np.zeros((3, 3)), 200, constant_values=255),
        ruled(190, 1),
        ruled(150, 2, squared=True),
    ],
)
def test_blank_paper_leaves_the_retina_unlit(blank):
    assert not see([blank], "centre").any()


@pytest.mark.parametrize("glyph", "EHO")
@pytest.mark.parametrize("pen", [0.02, 0.14])
@pytest.mark.parametrize("noise", [0, 8])
def test_a_glyph_cropped_to_its_box_keeps_its_outer_strokes(glyph, pen, noise):
    ink = drawing(glyph, (200, 200), pen=pen)
    ink = ink[ndimage.find_objects((ink > 0.5).astype(int))[0]]
    picture = 230 - 200 * ink + np.random.default_rng(0).normal(0, noise, ink.shape)
    reference = on_white(np.pad(ink, 20))
    assert strays(see([picture], "centre")[0], see(reference, "centre")[0]) == 0


@pytest.mark.parametrize("side", [28, 64])
def test_a_thumbnail_lit_from_one_side(side):
    clean = on_white(drawing(canvas=(side, side), pen=0.12))
    assert cells_off(clean * np.linspace(0.35, 1, side), clean) <= 4


def test_strokes_far_apart_and_over_the_border_are_all_kept():
    ink = drawing("A", size=0.5, at=(0.15, 0.2)) + drawing("H", size=0.2, at=(0.95, 0.85))
    found = found_ink(on_white(ink)) > 100
    assert found[ink > 0.7].all()
    assert not found[ink < 0.4].any()


@pytest.mark.parametrize("blur", [2, 6])
def test_a_blurred_picture(blur):
    clean = Image.fromarray(on_white(drawing()))
    assert cells_off(clean.filter(ImageFilter.GaussianBlur(blur)), clean) <= 8


def test_the_box_of_a_form_and_a_scanners_black_edge_are_not_ink():
    clean = on_white(drawing())
    assert cells_off(np.pad(clean, 3), clean) == 0
    assert cells_off(np.pad(clean, [(0, 0), (40, 0)]), clean) == 0


@pytest.mark.parametrize("side", [30, 60, 300])
@pytest.mark.parametrize("noise", [1, 3])
def test_paler_strokes_count_as_much(side, noise):
    whole, stem = (drawing(glyph, (side, side), pen=0.07) for glyph in "FL")
    ink = np.maximum(0.35 * whole, np.minimum(whole, stem))
    picture = 210 - 150 * ink + np.random.default_rng(0).normal(0, noise, ink.shape)
    assert strays(*see([picture, on_white(whole)], "centre")) == 0


@pytest.mark.parametrize("side", [30, 60, 300])
@pytest.mark.parametrize("other", ["box edge", "corner of a box", "neighbour"])
def test_what_intrudes_at_the_border_is_dropped(side, other):
    alone = drawing("A", (side, side), size=0.55)
    ink = alone.copy()
    if other == "neighbour":
        ink += drawing("O", (side, side), size=0.55, at=(0.5, 1.2))
    else:
        ink[-1 - side // 50 :] = 0.8
        ink[:, : (1 + side // 50) * (other != "box edge")] = 0.8
    picture = 210 - 150 * ink + np.random.default_rng(0).normal(0, 2, ink.shape)
    assert strays(*see([picture, on_white(alone)], "centre")) == 0


@pytest.mark.parametrize("side", [30, 60, 300])
def test_a_stroke_of_the_drawing_that_runs_off_the_picture_is_kept(side):
    ink = drawing("I", (side, side), size=0.6, at=(0.6, 0.55))
    ink += drawing("-", (side, side), size=1.3, pen=0.04, at=(0.65, 0.15))
    picture = 210 - 150 * ink + np.random.default_rng(0).normal(0, 2, ink.shape)
    assert strays(*see([picture, on_white(ink)], "centre")) == 0
