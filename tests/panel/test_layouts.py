"""Every layout shows every view without clipping or crowding, and keeps the screen up to date."""

from itertools import combinations
from string import ascii_uppercase, digits

import pygame
import pytest

from mark1.operating.wording import MINUS
from mark1.panel import scene
from mark1.panel.controls import Key
from tests.panel.looking import lettering, run_to_the_end, teach

SIZES = (1280, 720), (1024, 768), (720, 1280)
SCREENS = (
    "STEP",
    "MAGNIFY",
    "TEST",
    "LEARNED",
    "PATCH",
    "SERVICE",
    "SETTINGS",
    "EXPLAIN" + " NEXT" * 7,
)
MACHINES = {
    "1960": ("AEOX", {}),
    "binary": (ascii_uppercase, {"preset": "mark1"}),
    "36 classes": (ascii_uppercase + digits, {"preset": "wide", "a_units": 2048}),
}


def faults(visitor):
    panel = visitor.panel
    pieces, plates = lettering(visitor), [panel.scene.picture.rect(v.box) for v in panel.views]
    for text, rect in pieces:
        if "…" in text and text not in panel.controller.line:
            yield "cut short", text
        if not any(plate.contains(rect) for plate in plates):
            yield "off its plate", text
    for number, (text, rect) in enumerate(pieces):
        for other in rect.collidelistall([place for _, place in pieces[:number]]):
            if {text, pieces[other][0]} != {"+", MINUS}:  # two plugs may share a photocell
                yield "overlapping", text, pieces[other][0]
    for one, other in combinations(panel.controls(), 2):
        if pygame.FRect(one.box.inset(0.1)).colliderect(other.box):
            yield "overlapping", one.id, other.id


@pytest.mark.parametrize(
    ("machine", "size", "large_text"),
    [
        *(("36 classes", size, True) for size in SIZES),
        ("36 classes", (1024, 768), False),
        ("1960", (1280, 720), False),
        ("1960", (720, 1280), True),
        ("binary", (1280, 720), True),
    ],
)
def test_nothing_is_clipped_or_overlaps(visit, machine, size, large_text):
    classes, settings = MACHINES[machine]
    visitor = visit(classes, size, cards=4, epochs=1, **settings)
    visitor.panel.state.large_text = large_text
    run_to_the_end(visitor)
    visitor.panel.controller.operator.knock_out(slice(50))
    visitor.panel.controller.operator.plain = large_text
    visitor.press(pygame.K_SLASH, "?")
    for keys in SCREENS:
        for name in keys.split():
            visitor.click(name)
        visitor.send(seconds=2)
        assert not [*faults(visitor)], keys
        visitor.press(pygame.K_ESCAPE)


@pytest.mark.parametrize("size", [*SIZES, (1080, 1920), (1920, 1080)])
def test_the_panel_fills_its_screen_and_36_keys_are_large_enough(visit, size):
    panel = visit(ascii_uppercase + digits, size, preset="wide", a_units=512).panel
    rect = panel.scene.picture.rect
    assert rect(panel.layout.whole).size == size
    assert min(rect(key.box).h for key in panel.controls() if isinstance(key, Key)) >= 18


def test_larger_text_is_larger(visit):
    visitor = visit(size=(1280, 720))

    def height(text):
        return dict(lettering(visitor))[text].h

    texts = ["SPEED", "The threshold is 2", "RUN"]
    usual = [height(text) for text in texts]
    visitor.press(pygame.K_F10)
    assert all(height(text) > 1.15 * was for text, was in zip(texts, usual, strict=True))


def test_a_screen_that_is_given_only_the_changes_shows_the_whole_picture(visit):
    visitor = visit(size=(900, 450), cards=3)
    panel, screen = visitor.panel, pygame.Surface((900, 450), depth=32)

    def compare():
        panel.scene.copy_to(screen)
        assert screen.get_buffer().raw == panel.surface.get_buffer().raw

    visitor.each_frame = compare
    visitor.draw("E")
    for name in "TEACH E", "STEP", "MAGNIFY", "CLOSE", "EXPLAIN", "STOP", "DECK", "CLOSE", "HELP":
        visitor.move(visitor.control(name).box.centre)
        visitor.wait(1, tick=0.5)  # for its tip
        visitor.click(name)
    visitor.press(pygame.K_ESCAPE)


def test_views_that_take_turns_end_up_as_they_would_have(visit, monkeypatch):
    pictures = []
    for most_pixels in 10**9, 1:
        monkeypatch.setattr(scene, "MOST_PIXELS", most_pixels)
        visitor = visit()
        teach(visitor, "E")
        visitor.draw("X")
        visitor.wait(6, tick=0.1)
        pictures.append(visitor.panel.surface.get_buffer().raw)
    assert pictures[0] == pictures[1]
