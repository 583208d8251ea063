from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw
from scipy import ndimage

from mark1.camera.framing import frame

FRAMINGS = ["fixed", "centre", "upright", "bold", "moments"]
AIMED = FRAMINGS[1:]

E = [[(0.7, 0), (0, 0), (0, 1), (0.7, 1)], [(0, 0.5), (0.5, 0.5)]]
K = [[(0, 0), (0, 1)], [(0.7, 0), (0, 0.55), (0.75, 1)]]
T = [[(0, 0), (0.8, 0)], [(0.4, 0), (0.4, 1)]]
RING = [[(0.4 + 0.4 * np.cos(t), 0.5 + 0.5 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 60)]]
HALF_TURN = np.linspace(0, np.pi, 20)
F = [[(0.6, 0), (0, 0), (0, 1)], [(0, 0.5), (0.5, 0.5)]]
L = [[(0, 0), (0, 1), (0.6, 1)]]
J = [[(0.5, 0), *((0.25 + 0.25 * np.cos(t), 0.75 + 0.25 * np.sin(t)) for t in HALF_TURN)]]
P = [[(0, 1), (0, 0), *((0.3 + 0.27 * np.sin(t), 0.27 - 0.27 * np.cos(t)) for t in HALF_TURN)]]
P[0].append((0, 0.54))
H = [[(0, 0), (0, 1)], [(0.8, 0), (0.8, 1)], [(0, 0.5), (0.8, 0.5)]]


def drawn(strokes, size=200, pen=10, at=(100, 50), slant=0, width=1, card=(400, 300)):
    picture = Image.new("L", card)
    draw = ImageDraw.Draw(picture)
    for stroke in strokes:
        points = [(at[0] + size * (x * width - slant * y), at[1] + size * y) for x, y in stroke]
        draw.line(points, 255, pen)
        for point in points if pen > 2 else []:
            draw.circle(point, pen / 2 - 0.5, 255)
    return np.asarray(picture)


def framed(ink, framing):
    return frame(ink[None], framing)[0]


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def pieces(cells):
    return ndimage.label(cells, np.ones((3, 3)))[1]


def extent(retina):
    return retina.any(axis=1).sum(), retina.any(axis=0).sum()


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("shape", [(2, 20, 20), (1, 1, 1), (3, 50, 9), (0, 28, 28)])
def test_an_empty_picture_is_unlit(framing, shape):
    retinas = frame(np.zeros(shape, np.uint8), framing)
    assert retinas.shape == (shape[0], 20, 20)
    assert retinas.dtype == bool
    assert not retinas.any()


@pytest.mark.parametrize("framing", AIMED)
@pytest.mark.parametrize("letter", [E, K, T, RING])
@pytest.mark.parametrize(
    "change", [{"pen": 1}, {"pen": 24}, {"size": 60, "pen": 3}, {"size": 120, "at": (280, 9)}]
)
def test_pen_size_and_place_change_little(framing, letter, change):
    usual, changed = drawn(letter), drawn(letter, **change)
    assert overlap(framed(usual, framing), framed(changed, framing)) > 0.7


@pytest.mark.parametrize("framing", AIMED)
def test_moving_a_drawing_by_whole_pixels_changes_nothing(framing):
    ink = drawn(K)
    assert np.array_equal(framed(ink, framing), framed(np.roll(ink, (-31, 77), (0, 1)), framing))


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("slant", [-0.2, 0, 0.13])
def test_a_hairline_on_a_large_picture_stays_unbroken(framing, slant):
    def hairline(strokes):
        return framed(drawn(strokes, 700, 1, (170, 140), slant, card=(1000, 1000)), framing)

    assert pieces(hairline(E)) == pieces(hairline(K)) == 1
    assert ndimage.label(~hairline(RING))[1] == 2


@pytest.mark.parametrize("framing", AIMED)
@pytest.mark.parametrize("pen", [1, 10, 30])
def test_a_line_stays_a_line_and_a_dot_a_dot(framing, pen):
    tall, wide = extent(framed(drawn([[(0, 0), (0.02, 1)]], pen=pen), framing))
    assert tall >= 16
    assert wide <= 4
    tall, wide = extent(framed(drawn([[(0, 0), (1, 0.02)]], pen=pen), framing))
    assert wide >= 16
    assert tall <= 4
    assert 1 <= framed(drawn([[(0, 0), (0, 0)]], pen=pen), framing).sum() <= 16


@pytest.mark.parametrize("framing", AIMED)
def test_solid_shapes_stay_solid_and_distinct(framing):
    y, x = np.mgrid[-50:50, -50:50]
    disc = framed(np.uint8(255) * (np.hypot(x, y) < 30), framing)
    square = framed(np.uint8(255) * (np.maximum(abs(x), abs(y)) < 20), framing)
    assert disc[5:15, 5:15].all()
    assert square[2:18, 2:18].all()
    assert not disc[2, 2]


@pytest.mark.parametrize("change", [{"slant": 0.35}, {"slant": -0.3}, {"width": 1.5}])
def test_only_upright_evens_out_slant_and_proportions(change):
    usual, changed = drawn(E, pen=6), drawn(E, pen=6, **change)
    centre, upright = (overlap(framed(usual, way), framed(changed, way)) for way in AIMED[:2])
    assert upright > max(0.7, centre + 0.1)


@pytest.mark.parametrize("letter", [F, L, J, P])
@pytest.mark.parametrize("pen", [3, 10, 20])
def test_upright_adds_no_slant_to_an_upright_stem(letter, pen):
    def longest_column(framing):
        return framed(drawn(letter, pen=pen), framing).sum(axis=0).max()

    assert longest_column("upright") >= 15 > longest_column("moments")


@pytest.mark.parametrize("framing", ["centre", "upright"])
@pytest.mark.parametrize("pen", [3, 10, 20])
def test_an_even_bar_stays_even(framing, pen):
    bar = framed(drawn(H, pen=pen), framing)[:, 7:13]
    stem = framed(drawn(T, pen=pen), framing)[9:18]
    assert set(bar.sum(axis=0)) in ({2}, {3}, {4})
    assert set(stem.sum(axis=1)) in ({2}, {3}, {4})


@pytest.mark.parametrize("framing", ["centre", "upright"])
def test_a_ring_has_no_pimples(framing):
    for pen, width in product(range(2, 24, 3), (1, 1.1, 1.25, 1.4)):
        ring = framed(drawn(RING, pen=pen, width=width), framing)
        for counts in ring.sum(axis=0), ring.sum(axis=1):
            assert counts[counts > 0][[0, -1]].min() > 2


def test_a_pale_stroke_is_about_as_wide_as_a_dark_one():
    even = drawn(H)
    pale = np.where(np.arange(400) > 180, even // 2, even)
    assert framed(pale, "centre")[5, 10:].sum() in (2, 3)


def test_the_aim_leaves_the_centre_of_mass_to_make_room_for_a_stem():
    down, across = ndimage.center_of_mass(framed(drawn(T), "centre"))
    assert 7.5 < down < 9
    assert across == pytest.approx(9.5, abs=0.25)


@pytest.mark.parametrize("scale", [1, 3, 10])
def test_fixed_shows_the_picture_as_it_lies(scale):
    cells = np.zeros((20, 20), bool)
    cells[2:9, 1:6] = cells[12, 4:19] = cells[12:, 15] = True
    ink = np.uint8(255) * cells.repeat(scale, 0).repeat(scale, 1)
    assert np.array_equal(framed(ink, "fixed"), cells)


def test_fixed_keeps_the_proportions_of_an_oblong_picture():
    assert extent(framed(np.full((50, 100), 255, np.uint8), "fixed")) == (10, 20)


@given(arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, max_side=24)), st.sampled_from(AIMED))
def test_each_picture_is_framed_by_itself_whatever_the_layout(ink, framing):
    ink.flags.writeable = False
    alone = [framed(picture, framing) for picture in ink]
    assert np.array_equal(frame(np.asfortranarray(ink), framing), alone)


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_stack_of_many_batches_keeps_its_order(framing, monkeypatch):
    monkeypatch.setattr("mark1.camera.framing.BATCH", 4)
    three = np.stack([drawn(E), drawn(K), drawn(T)])
    assert np.array_equal(
        frame(np.tile(three, (9, 1, 1)), framing), np.tile(frame(three, framing), (9, 1, 1))
    )


@pytest.mark.parametrize("framing", FRAMINGS)
def test_pictures_of_several_sizes_are_framed_as_they_are_alone(framing):
    inks = [drawn(K, size, 2, (5, 3), 0.1, card=(size + 9, size + 6)) for size in (14, 40, 55, 300)]
    assert np.array_equal(frame(inks, framing), [framed(ink, framing) for ink in inks])
