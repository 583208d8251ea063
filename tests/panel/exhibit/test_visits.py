"""A visitor can turn the motors and choose a language, and leaves only a line in the log."""

import csv
from datetime import datetime
from pathlib import Path

import numpy as np
import pygame
import pytest

import mark1
from mark1.panel.exhibit import text
from tests.operating.drawings import written
from tests.panel.exhibit.conftest import IDLE
from tests.panel.looking import rest, run_to_the_end, teach, words


def visits():
    with Path("logs/visits.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("deck", ["letters:AEOX", None])
def test_a_wiped_drawing_is_still_learned_but_never_shown_again(attend, deck):
    visitor = attend(deck=deck, size=(360, 360))
    controller = visitor.panel.controller
    visitor.draw("X")
    rude = controller.snapshot.retina
    visitor.click("TEACH A")
    visitor.click("NEW CARD")
    origins = set()

    def watch():
        origins.add(controller.card and controller.card.origin)
        assert not np.array_equal(controller.snapshot.retina, rude)

    visitor.each_frame = watch
    teach(visitor, "E")
    visitor.wait(8, tick=0.2)
    assert controller.machine.presentations > 1000, "it rehearsed"
    assert controller.machine.predict(rude[None])[0] == "A"
    for _ in range(12):
        visitor.click("NEW CARD")
        visitor.click("EXPLAIN")
        controller.skip_to_end()
    if deck:
        run_to_the_end(visitor)
    assert visitor.has("run") == bool(deck)
    assert origins == ({None, "deck"} if deck else {None})


def test_the_drawings_that_a_curator_saved_are_shown(attend):
    curator = mark1.Operator(mark1.Machine("AEOX"))
    for letter in "AO":
        curator.teach(written(letter, 1)[0], letter)
    visitor = attend(curator.work, deck=None)
    visitor.click("PRACTISE")
    visitor.send()
    assert visitor.panel.controller.card.origin == "drawing"


def test_holding_plus_turns_the_lit_knobs_of_one_meter(attend):
    visitor = attend()
    controller = visitor.panel.controller
    visitor.draw("E")
    visitor.hold("up 1", 1.5)
    rest(visitor)
    turned = np.argwhere(controller.machine.weights > 0)
    assert turned.tolist() == [[1, unit] for unit in controller.snapshot.terms(1)]
    assert controller.line.startswith(f"You turned {len(turned)} of its knobs, again and again!")
    assert controller.snapshot.name == "E"


def test_a_language_lasts_until_the_visitor_has_gone(attend):
    visitor = attend(texts=text.load(["en", "de", "fr"]))
    teach(visitor, "E")
    visitor.click("Deutsch")
    assert visitor.panel.controller.line.startswith("Sie wusste es nicht.")
    visitor.click("VON VORN")
    assert "ZEICHNE HIER" in words(visitor, "camera")
    visitor.send(seconds=IDLE)
    assert "TOUCH TO TRY IT YOURSELF" in words(visitor, "keys")
    visitor.click("Français")
    assert "DESSINE ICI" in words(visitor, "camera")
    assert not attend().has("English")


def test_the_about_card_makes_way_for_a_drawing(attend):
    visitor = attend()
    visitor.click("ABOUT")
    card = " ".join(words(visitor, "about"))
    assert "Rosenblatt" in card
    assert "more knobs" not in card
    assert not visitor.has("teach E")
    visitor.draw("E")
    assert visitor.has("teach E")
    visitor = attend(mark1.Machine("AEOX", "wide"))
    visitor.click("ABOUT")
    assert "more knobs than the real" in " ".join(words(visitor, "about"))


def test_an_error_is_told_in_the_visitors_language_and_logged_for_the_staff(attend):
    visitor = attend(deck=None, texts=text.load(["es"]))
    visitor.click("EXPLICAR")
    assert visitor.panel.controller.line.startswith("Eso no ha funcionado.")
    assert "has no cards" in Path("logs/exhibit.log").read_text("utf-8")


def test_each_visit_gets_a_line_and_the_demonstration_gets_none(attend):
    visitor, began = attend(size=(360, 360)), datetime.now().replace(microsecond=0)
    visitor.click("TEACH E")  # with nothing drawn, which is no lesson
    visitor.send(seconds=40)
    teach(visitor, "EX")
    visitor.send(seconds=IDLE)
    visitor.wait(8, tick=0.4)
    assert visitor.panel.controller.work.drawings, "the demonstration has taught"
    teach(visitor, "O")
    visitor.send(seconds=7)
    visitor.click("START AGAIN")
    visitor.click("START AGAIN")
    visitor.click("ABOUT")
    visitor.press(pygame.K_q, "", pygame.KMOD_LCTRL | pygame.KMOD_LALT | pygame.KMOD_LSHIFT)
    assert [list(visit.values())[1:] for visit in visits()] == [["40", "2"], ["8", "1"], ["0", "0"]]
    assert list(visits()[0]) == ["time", "seconds", "lessons"]
    assert began <= datetime.fromisoformat(visits()[0]["time"]) <= datetime.now()


def test_a_log_that_cannot_be_written_stops_nothing_and_loses_nothing(attend):
    visitor = attend(size=(360, 360))
    Path("logs").touch()
    teach(visitor, "E")
    visitor.click("START AGAIN")
    teach(visitor, "EX")
    assert len(visitor.panel.controller.work.drawings) == 2
    Path("logs").unlink()
    visitor.click("START AGAIN")
    assert [visit["lessons"] for visit in visits()] == ["1", "2"]
