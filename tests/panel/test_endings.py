"""What the panel says after a run is true, and names what stood in the way."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

import mark1
from mark1.machine.report import Pass
from mark1.operating import wording
from tests.panel.looking import layout, run_to_the_end, teach


def ending(visitor):
    run_to_the_end(visitor)
    return visitor.panel.controller.line


def own_deck(visitor):
    visitor.press(pygame.K_F3)
    visitor.click("my drawings")


def test_a_good_run_invites_a_drawing(visit):
    assert ending(visit()).endswith("Now draw something for it to read.")


def test_few_classes_can_be_beyond_the_1960_machine(visit):
    visitor = visit(["ellipse", "rectangle", "triangle"], cards=1500)
    line, last = ending(visitor), visitor.panel.controller.operator.run.training.report.history[-1]
    assert f"{4500 - last.errors:,} of 4,500 cards right" in line
    assert line.endswith("try WIDE.")


def test_many_classes_nearly_learned_are_not_beyond_it():
    deck = mark1.load_deck("typeset")
    machine = mark1.Machine(deck.classes, preset="mark1")
    report = machine.train(machine.see(deck.pictures), deck.labels, epochs=1)
    assert "WIDE" in wording.ENGLISH.line(wording.ending(report))
    report = replace(report, history=[Pass(cards=26, errors=2, corrections=2)])
    assert "WIDE" not in wording.ENGLISH.line(wording.ending(report))


@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_identical_drawings_of_two_classes_are_named(visit, preset):
    visitor = visit(preset=preset)
    for label, place in [("A", 0.25), ("E", 0.75)]:
        visitor.drag([layout.pad.at(place, 0.2), layout.pad.at(place, 0.8)])
        visitor.click(f"TEACH {label}")
    own_deck(visitor)
    line = ending(visitor)
    assert "'A' and 'E' have pictures that reach the retina identically" in line
    assert "framing" not in line


def test_knocked_out_units_are_blamed_before_the_machine(visit):
    visitor = visit()
    visitor.panel.controller.operator.knock_out(slice(500))
    assert ending(visitor).endswith("500 of 512 A-units are dead.")


@pytest.mark.parametrize("setting", [{"threshold": 4}, {"procedure": "spontaneous"}])
def test_so_are_unusual_settings(visit, setting):
    line = ending(visit(**setting))
    assert next(iter(setting)) in line.partition("may be the cause: ")[2]
    assert "beyond" not in line


def test_a_hundred_per_cent_means_all():
    shares = [1, 5999 / 6000, 0.57, 0]
    assert [wording.percent(share) for share in shares] == ["100%", "99.9%", "57%", "0%"]


def test_a_slip_of_the_key_is_put_right_by_the_next(visit):
    visitor = visit()
    teach(visitor, "A")
    visitor.draw("E")
    visitor.click("TEACH A")
    visitor.click("TEACH E")
    first, second = visitor.panel.controller.work.drawings
    assert (first.label, second.label) == ("A", "E")
    assert not np.array_equal(first.picture, second.picture)
    own_deck(visitor)
    assert ending(visitor).startswith("Finished")
