import numpy as np
import pytest
from PIL import Image, ImageDraw

from mark1.camera import see
from mark1.camera.paper import find_paper
from tests.camera.photos import drawing, on_white, strays

CARD = on_white(drawing("F", (240, 240)))
(CLEAN,) = see([CARD], "centre")


@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize("margins", [((60, 90), (40, 20)), ((0, 0), (100, 100))])
@pytest.mark.parametrize(("pen", "paper"), [(30, 210), (90, 160), (220, 60)])
def test_a_photo_pasted_on_white_is_read_as_its_drawing(tmp_path, suffix, margins, pen, paper):
    light = np.linspace(0.75, 1, 240)
    grain = np.random.default_rng(0).normal(0, 2, CARD.shape)
    photo = (pen + (paper - pen) * (CARD / 255)) * light + grain
    path = tmp_path / f"slide.{suffix}"
    Image.fromarray(np.pad(photo, margins, constant_values=255).astype(np.uint8)).save(path)
    assert strays(see([path], "centre")[0], CLEAN) <= 2


def test_a_dark_window_with_a_clear_margin_is_read_as_its_drawing():
    window = np.dstack([~CARD, np.full_like(CARD, 255)])
    assert np.array_equal(see([np.pad(window, ((30, 30), (30, 30), (0, 0)))], "centre")[0], CLEAN)


@pytest.mark.parametrize(
    ("fill", "width"), [(0, 0), (120, 0), (255, 9), (180, 2), (180, 9), (180, 25), (255, 60)]
)
def test_a_drawn_rectangle_is_not_a_pasted_picture(fill, width):
    image = Image.new("L", (300, 300), 255)
    ImageDraw.Draw(image).rectangle((40, 60, 250, 220), fill, 0, width)
    assert np.array_equal(find_paper(np.array(image), is_page=False).grey, image)
