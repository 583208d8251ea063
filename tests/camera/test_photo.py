import tracemalloc

import numpy as np
import pytest
from PIL import Image

from mark1.camera import see
from tests.camera.photos import drawing, found_ink, on_white, photo, strays

PENCIL = {"pen": (135, 135, 138), "grainy": True}
SCENES = {
    **{light: {"light": light} for light in ("slope", "vignette", "edge", "hand", "patchy")},
    "faint pencil in shadow": {"pen": (185, 183, 178), "light": "slope", "dust": 6},
    "lined": {"rules": "lined", "margin": True, "light": "vignette", "bend": 0.03},
    "pencil and a red margin": {**PENCIL, "rules": "lined", "margin": True},
    "squared": {"rules": "squared", "tilt": 12, "pen": (30, 50, 160), "light": "edge"},
    **{f"desk {desk}": {"desk": desk, **PENCIL} for desk in ("edge", "corner", "around")},
    "red on yellow": {"pen": (200, 40, 40), "paper": (250, 235, 110), "desk": "around"},
    "chalk": {"pen": (230, 230, 225), "paper": (40, 70, 55), "grainy": True, "light": "patchy"},
    "poor JPEG": {"quality": 25, "noise": 8},
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_photo_gives_the_retina_of_its_drawing(scene):
    ink = drawing("A", (480, 360), size=0.5, pen=0.04)
    assert strays(*see([photo(ink, **SCENES[scene]), on_white(ink)], "centre")) == 0


@pytest.mark.parametrize("scene", SCENES)
def test_a_photo_of_blank_paper_is_unlit(scene):
    assert not see(photo(drawing("", (480, 360)), **SCENES[scene]), "centre").any()


@pytest.mark.parametrize("light", [None, "slope", "vignette", "edge"])
@pytest.mark.parametrize("shape", [{"glyph": "O", "filled": True}, {"glyph": "F", "pen": 0.25}])
def test_broad_ink_is_not_hollowed_out_as_shadow(shape, light):
    ink = drawing(canvas=(300, 300), size=0.65, **shape)
    found = found_ink(photo(ink, light=light, noise=6)) > 127
    assert np.sum(found != (ink > 0.5)) < 0.05 * ink.sum()


@pytest.mark.parametrize("glyph", "FE")
@pytest.mark.parametrize("size", [0.5, 0.75])
@pytest.mark.parametrize("shade", [0.42, 0.3])
def test_a_broad_pen_is_the_ink_though_half_the_paper_is_in_deep_shade(glyph, size, shade):
    ink = drawing(glyph, (300, 300), size, pen=0.18)
    grain = np.random.default_rng(0).normal(0, 3, ink.shape)
    picture = 250 * np.linspace(1, shade, 300) * (1 - ink) + 45 * ink + grain
    assert strays(*see([picture, on_white(ink)], "centre")) == 0


def test_pencil_on_the_dark_side_of_the_page():
    ink = drawing(canvas=(480, 360), size=0.2, pen=0.06, at=(0.85, 0.5))
    assert strays(*see([photo(ink, light="slope", **PENCIL), on_white(ink)], "centre")) == 0


def test_a_small_drawing_in_a_twelve_megapixel_photo():
    ink = drawing(canvas=(1000, 750), size=0.08, pen=0.04, at=(0.7, 0.3))
    large = photo(ink, light="slope", desk="edge").resize((4000, 3000), Image.Resampling.BILINEAR)
    assert strays(*see([large, on_white(ink)], "centre")) == 0


def test_a_large_deep_picture_is_seen_without_a_copy_of_it():
    picture = np.full((3000, 4000, 3), 60_000, np.uint16)
    picture[1000:2000, 1950:2050] = 0
    tracemalloc.start()
    retinas = see([picture], "centre")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert retinas.any()
    assert peak < picture.nbytes


def test_a_long_straight_stroke_is_no_rule_beside_the_darker_edge_of_its_box():
    stroke = 0.7 * drawing("L", (120, 120), size=0.97, pen=0.04)
    boxed = stroke.copy()
    boxed[:, -3:] = 1
    assert strays(*see([on_white(boxed), on_white(stroke)], "centre")) == 0
