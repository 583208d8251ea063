import numpy as np
import pytest

from mark1.camera import find_characters, see
from tests.camera.photos import drawing, on_desk, on_white, photo, strays, writing

DESKS = ["dark wood", "pale wood", "checked cloth", "granite", "black"]


def on_paper(ink, paper=225):
    return (paper - 0.8 * paper * ink).astype(np.uint8)


@pytest.mark.parametrize("desk", DESKS)
@pytest.mark.parametrize(("angle", "paper"), [(9, 225), (-14, 140)])
def test_only_the_writing_is_found_on_a_page_that_lies_on_a_desk(desk, angle, paper):
    lines = find_characters(on_desk(on_paper(writing("HELOAX\nXAOL"), paper), desk, angle))
    assert [len(line) for line in lines] == [6, 4]
    found = see([one.picture for line in lines for one in line], "centre")
    alone = see([on_white(drawing(glyph)) for glyph in "HELOAXXAOL"], "centre")
    assert max(map(strays, found, alone)) <= 4


@pytest.mark.parametrize("desk", DESKS)
def test_one_drawing_on_a_desk_is_set_straight(desk):
    ink = drawing("A", size=0.5, pen=0.05)
    assert strays(*see([on_desk(on_paper(ink), desk, 15), on_white(ink)], "centre")) == 0


@pytest.mark.parametrize("desk", DESKS)
def test_a_blank_sheet_on_a_desk_has_no_writing(desk):
    assert find_characters(on_desk(np.full((300, 400), 250, np.uint8), desk)) == []


def test_boxes_are_where_the_characters_lie_in_the_photo():
    ink = writing("HOX")
    scene, blank = (on_desk(on_paper(one), "granite") for one in (ink, 0 * ink))
    y, x = np.nonzero(blank - scene.astype(int) > 90)
    (line,) = find_characters(scene)
    boxes = np.array([one.box for one in line])
    bounds = [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
    assert bounds == pytest.approx([x.min(), y.min(), x.max(), y.max()], abs=3)


def test_writing_in_a_shadow_or_outside_a_drawn_frame_is_not_taken_for_the_desk():
    ink = writing("HOX   AEL")
    assert len(find_characters(photo(ink, light="edge"))[0]) == 6
    ink[[70, 170], 70:240] = ink[70:170, [70, 240]] = 1
    assert len(find_characters(photo(ink, light="slope"))[0]) == 6


@pytest.mark.parametrize("bar", [3, 10])
@pytest.mark.parametrize(("paper", "pen"), [(140, 0.4), (90, 0.25), (220, 0.12)])
@pytest.mark.parametrize("turned", [False, True])
def test_a_dim_thumbnail_between_white_bars_gives_its_faint_thin_drawing(bar, paper, pen, turned):
    ink = drawing("A", (64, 64), size=0.6, pen=0.035)
    light = paper * np.linspace(1, 0.55, 64)[:, None]
    picture = light * (1 - pen * ink) + np.random.default_rng(0).normal(0, 0.7, ink.shape)
    bars = picture.T if turned else picture
    bars[:, :bar] = bars[:, -bar:] = 255
    assert strays(*see([picture, on_white(ink)], "centre")) == 0


def test_the_edge_of_the_page_is_no_character():
    ink = writing("HOX")
    ink[95:150, -3:] = ink[:, 6:9] = 1
    assert [len(line) for line in find_characters(on_white(ink))] == [3]


def test_scraps_along_the_outline_of_a_sheet_are_no_characters():
    ink = writing("HOX")
    ink[:, :7] = ink[:, -7:] = (np.arange(len(ink)) // 45 % 2)[:, None]
    lines = find_characters(on_desk(on_paper(ink, 140), "pale wood", 9))
    assert [len(line) for line in lines] == [3]
