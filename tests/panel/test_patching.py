"""Patching by hand, and the service view."""

import numpy as np
import pygame
import pytest

from mark1.operating import work
from mark1.panel.layout import Box
from mark1.panel.views.retina import cell_centres
from tests.panel.looking import CENTRES, lit_lamps, pixels, rest, run_to_the_end, teach


def socket(visitor, cell):
    return tuple(cell_centres(visitor.control("sockets").box)[cell])


def machine_of(visitor):
    return visitor.panel.controller.machine


def lone_plug(visitor):
    """A photocell with one excitatory wire to the first A-unit."""
    return int(np.flatnonzero(machine_of(visitor).wiring[0] == 1)[0])


@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_a_drag_moves_one_wire_past_other_plugs_and_undoes_as_one(visit, preset):
    visitor = visit(preset=preset)
    teach(visitor, "AE")
    visitor.click("wires")
    before, start = machine_of(visitor), lone_plug(visitor)
    over = int(np.flatnonzero(before.wiring[0] < 0)[0])
    visitor.drag([socket(visitor, cell) for cell in (start, over, 1, 0)])
    expected = before.wiring.copy()
    expected[0, start] -= 1
    expected[0, 0] += 1
    assert (machine_of(visitor).wiring == expected).all()
    assert (machine_of(visitor).weights == before.weights).all()
    visitor.click("UNDO")
    assert (machine_of(visitor).wiring == before.wiring).all()


def test_each_tool_and_key_changes_the_count_at_a_photocell(visit):
    visitor = visit()
    visitor.press(pygame.K_p, mod=pygame.KMOD_CTRL)
    counts = []
    for tool in "ADD +", "ADD +", "FLIP", "ADD \N{MINUS SIGN}", "PULL":
        visitor.click(tool)
        visitor.click(socket(visitor, 399))
        counts.append(machine_of(visitor).wiring[0, 399])
    assert counts == [1, 2, -2, -3, 0]
    visitor.press(pygame.K_LEFT)
    visitor.press(pygame.K_MINUS, "-")
    assert machine_of(visitor).wiring[0, 398] == -1
    visitor.press(pygame.K_DELETE)
    assert machine_of(visitor).wiring[0, 398] == 0


def test_a_drag_from_an_empty_socket_patches_nothing(visit):
    visitor = visit()
    visitor.click("PATCH")
    visitor.drag([socket(visitor, 399), socket(visitor, 398)])
    assert machine_of(visitor).plugboard.random


def test_the_1960_board_refuses_a_wire_too_many(visit):
    wiring = np.zeros((8, 400), int)
    wiring[1, 5] = 40
    visitor = visit(wiring=wiring)
    visitor.click("PATCH")
    visitor.click(socket(visitor, 5))
    assert "40 per photocell" in visitor.panel.controller.line
    assert (machine_of(visitor).wiring == wiring).all()


def test_xor_wired_as_the_manual_says(visit):
    visitor = visit()
    visitor.click(tuple(CENTRES[300]))
    visitor.click("DECK")
    visitor.click("MORE DECKS")
    visitor.click("parity 2")
    visitor.click("PATCH")
    visitor.click("CLEAR BOARD")
    left, right, bar = 4 * 20 + 3, 4 * 20 + 9, 16 * 20 + 9
    visitor.click(socket(visitor, bar))
    visitor.click("next knob")
    visitor.click("next a-unit")
    for plus, minus in (left, right), (right, left):
        for tool, cell in ("ADD +", plus), ("ADD \N{MINUS SIGN}", minus):
            visitor.click(tool)
            visitor.click(socket(visitor, cell))
        for key in "FEEDS", "KNOB", "KNOB", "A-UNIT":
            visitor.click(f"next {key.lower()}")
    cards = np.zeros((4, 400), bool)
    cards[:, bar], cards[:, left], cards[:, right] = True, [0, 1, 0, 1], [0, 0, 1, 1]
    assert machine_of(visitor).predict(cards) == ["even", "odd", "odd", "even"]

    visitor.click("PULL")
    for cell in left, right:
        visitor.click("previous a-unit")
        visitor.click(socket(visitor, cell))
    run_to_the_end(visitor)
    assert machine_of(visitor).predict(cards) != ["even", "odd", "odd", "even"]
    for _ in range(3):
        visitor.click("UNDO")
    assert machine_of(visitor).predict(cards) == ["even", "odd", "odd", "even"]


def test_the_lamps_answer_a_threshold_at_once(visit):
    visitor = visit("AE", wiring=np.zeros((2, 400), int), thresholds=[1, 1])
    visitor.draw("A")
    visitor.click("PATCH")
    visitor.click("next knob")
    rest(visitor)
    assert lit_lamps(visitor).tolist() == [False, False]
    visitor.click("previous threshold")
    rest(visitor)
    assert lit_lamps(visitor).tolist() == [True, False]
    visitor.click("next feeds")
    rest(visitor)
    assert lit_lamps(visitor).tolist() == [False, True]


def test_a_patched_board_is_kept_though_nothing_is_learned(visit, tmp_path):
    visitor = visit(kept=tmp_path / "kept")
    visitor.click("PATCH")
    visitor.click(socket(visitor, 399))
    visitor.panel.close()
    (kept,) = (tmp_path / "kept").glob("*.mark1work")
    assert work.read(kept).machine.wiring[0, 399] == 1


def changed(visitor, centres, side, action):
    def look():
        rest(visitor)
        return [pixels(visitor, Box.around(tuple(centre), side, side)) for centre in centres]

    before = look()
    action()
    visitor.click("CLOSE")
    return np.array([abs(a - b).max() > 40 for a, b in zip(before, look(), strict=True)])


def turn_up(visitor, dial):
    visitor.click("SERVICE")
    for _ in range(4):
        visitor.click(visitor.control(f"dial {dial}").box.at(0.8, 0.3))


def test_just_the_dead_photocells_look_dead(visit):
    visitor = visit(size=(1280, 720))
    centres = cell_centres(visitor.panel.layout.photocells)
    marked = changed(visitor, centres, 8, lambda: turn_up(visitor, "dead_cells"))
    assert machine_of(visitor).settings.dead_cells == 0.1
    assert (marked == machine_of(visitor).dead_cells.ravel()).all()


def test_just_the_stuck_motors_look_stuck_and_mending_frees_them(visit):
    visitor = visit(size=(1280, 720))
    marked = changed(visitor, CENTRES, 12, lambda: turn_up(visitor, "stuck_motors"))
    stuck = machine_of(visitor).stuck.any(axis=0)
    assert stuck.sum() == 51
    assert (marked == stuck).all()
    visitor.click("SERVICE")
    visitor.click("MEND ALL")
    assert machine_of(visitor).settings.stuck_motors == 0
