"""What someone who has read nothing does first, replayed as pygame events."""

from string import ascii_uppercase

import numpy as np
import pygame
import pytest

from mark1.panel.motion import to_turn
from mark1.panel.views.bay import BayView
from tests.panel.looking import (
    CENTRES,
    layout,
    lit_knobs,
    lit_lamps,
    lit_photocells,
    patches,
    pixels,
    rest,
    run_to_the_end,
    stations,
    teach,
)


def test_photocells_and_units_light_while_the_pen_moves(visit):
    visitor = visit(size=(1600, 900))
    machine = visitor.panel.controller.machine
    assert not lit_photocells(visitor).any()
    assert pixels(visitor, layout.pad.inset(20)).min() < 150, "a hint on the pad"

    visitor.send(visitor.mouse(pygame.MOUSEBUTTONDOWN, layout.pad.at(0.3, 0.2)))
    visitor.move(layout.pad.at(0.3, 0.8))
    visitor.move(layout.pad.at(0.7, 0.8))
    visitor.wait(0.5, tick=0.1)

    retinas = machine.see([visitor.panel.controller.pad.picture()])
    assert retinas.sum() > 20
    assert np.array_equal(lit_photocells(visitor), retinas.ravel())
    assert np.array_equal(lit_knobs(visitor), machine.activations(retinas)[0])
    assert not lit_lamps(visitor).any()
    assert visitor.panel.controller.line.startswith("No answer")


@pytest.mark.parametrize("by_key", [False, True])
def test_teaching_turns_just_the_firing_knobs(visit, by_key):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    visitor.draw("E")
    rest(visitor)
    before = patches(visitor, CENTRES, 12)

    visitor.press(pygame.K_e, "e") if by_key else visitor.click("TEACH E")
    rest(visitor)

    firing, weights = controller.snapshot.firing, controller.machine.weights
    assert np.array_equal(weights.any(axis=0), firing)
    up, down = firing[128:256].sum(), firing.sum() - firing[128:256].sum()
    turned = f"The correction turned {up + down} of the knobs: {up} up, {down} down"
    assert controller.line == f"It had given no answer. {turned}. Now it reads E."
    after = patches(visitor, CENTRES, 12)
    assert [not np.array_equal(a, b) for a, b in zip(before, after, strict=True)] == list(firing)
    assert list(lit_lamps(visitor)) == [False, True, False, False]


def test_it_says_so_when_nothing_had_to_turn(visit):
    visitor = visit(margin=0)
    teach(visitor, "EE")
    assert visitor.panel.controller.line == "It had answered E: right. Nothing had to turn."
    assert len(visitor.panel.controller.work.drawings) == 1


def test_an_empty_pad_teaches_nothing(visit):
    visitor = visit()
    visitor.click("TEACH E")
    assert visitor.panel.controller.line.startswith("The camera sees nothing")
    assert visitor.panel.controller.machine.presentations == 0


def test_a_knob_travels_to_its_value_without_jumping(visit):
    visitor = visit()
    controller, bay = (
        visitor.panel.controller,
        next(v for v in visitor.panel.views if isinstance(v, BayView)),
    )
    controller.operator.turn(0, 5, 2)
    path = [0.0]
    while path[-1] < (goal := to_turn(controller.machine, 2)) and len(path) < 100:
        visitor.send(seconds=1 / 30)
        path.append(bay.turns[5])
    assert path[-1] == goal
    assert 0 < np.diff(path).min() <= np.diff(path).max() <= 0.11


def test_needles_lean_the_way_of_their_sums(visit):
    visitor = visit(size=(1600, 900))
    teach(visitor, "E")
    rest(visitor)
    for r_unit, station in enumerate(stations(visitor)):
        band = pixels(visitor, station.meter.part(12, 66, 142, 8)).sum(axis=(0, 2))
        assert (band.argmin() - len(band) / 2) * (1 if r_unit == 1 else -1) > 8


def test_after_a_run_it_reads_the_visitor(visit):
    visitor = visit(cards=200)
    controller, blank = visitor.panel.controller, pixels(visitor, layout.plates["recorder"])
    run_to_the_end(visitor)
    errors = [share for _, share in controller.work.curve.points]
    assert errors[0] == 1
    assert errors[-1] < 0.1
    assert not np.array_equal(pixels(visitor, layout.plates["recorder"]), blank)

    answers = set()
    for number, letter in enumerate("AEOX"):
        visitor.click("NEW CARD")
        visitor.draw(letter)
        visitor.wait(0.6, tick=0.2)
        assert controller.snapshot.answer == number
        assert lit_lamps(visitor)[number]
        assert letter in controller.line
        answers.add(pixels(visitor, layout.plates["readout"].part(24, 28, 70, 40)).tobytes())
    assert len(answers) == 4


@pytest.mark.parametrize(
    ("values", "line"),
    [
        ((1, 3, -1, -1), "Lamps are lit for A, E. The strongest is E."),
        ((-9, -9, -1, -9), "No lamp is lit. The strongest response is O."),
    ],
)
def test_two_lamps_or_none_are_explained(visit, values, line):
    visitor = visit()
    visitor.draw("X")
    controller = visitor.panel.controller
    for r_unit, value in enumerate(values):
        unit = 128 * r_unit + np.flatnonzero(controller.snapshot.firing[128 * r_unit :])[0]
        controller.operator.turn(r_unit, unit, value)
    visitor.click("NEW CARD")
    visitor.click("UNDO")
    assert controller.line == line


def test_wide_brings_the_alphabet_and_reads_it(visit):
    visitor = visit(cards=100, epochs=4)
    controller = visitor.panel.controller
    teach(visitor, "E")
    visitor.click("WIDE")
    assert controller.machine.classes == list(ascii_uppercase)
    assert controller.machine.predict(controller.machine.see([controller.pad.picture()])) == [
        "E"
    ], "retrained"
    run_to_the_end(visitor)
    for letter in "AEOX":
        visitor.click("NEW CARD")
        visitor.draw(letter)
        visitor.wait(0.6, tick=0.2)
        assert [ascii_uppercase[r] for r in np.flatnonzero(lit_lamps(visitor))] == [letter]
