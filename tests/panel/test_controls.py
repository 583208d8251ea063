"""Every control does to the machine what its legend says."""

import numpy as np
import pygame
import pytest

import mark1
from mark1.operating.wording import percent
from mark1.panel.views.retina import cell_centres
from tests.panel.looking import (
    CENTRES,
    layout,
    lit_knobs,
    pixels,
    rest,
    run_to_the_end,
    set_dial,
    teach,
    words,
)
from tests.panel.visitor import written_on


def test_pen_eraser_undo_and_clear(visit):
    visitor = visit(framing="fixed")
    controller = visitor.panel.controller
    visitor.drag([layout.pad.at(0.1, 0.52), layout.pad.at(0.9, 0.52)])
    whole = controller.snapshot.cells
    visitor.click("ERASE")
    visitor.drag([layout.pad.at(0.5, 0.1), layout.pad.at(0.5, 0.9)])
    assert whole[210]
    assert not controller.snapshot.cells[210]
    visitor.press(pygame.K_z, "\x1a", pygame.KMOD_LCTRL)
    assert np.array_equal(controller.snapshot.cells, whole)
    visitor.click("NEW CARD")
    assert not controller.snapshot.cells.any()
    visitor.click("UNDO")
    assert np.array_equal(controller.snapshot.cells, whole)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("framing", "fixed"),
        ("framing", "upright"),
        ("procedure", "forced"),
        ("procedure", "spontaneous"),
        ("system", "gamma"),
        ("step", 2),
        ("margin", 0),
        ("threshold", 2),
    ],
)
def test_settings_keep_the_positions(visit, setting, value):
    visitor = visit(step=1, threshold=1)
    teach(visitor, "E")
    weights = visitor.panel.controller.machine.weights
    set_dial(visitor, "SETTINGS", setting, value)
    machine = visitor.panel.controller.machine
    assert getattr(machine.settings, setting) == value
    assert np.array_equal(machine.weights, weights)


def test_step_speed_and_pause(visit):
    visitor = visit()
    controller = visitor.panel.controller
    visitor.click("STEP")
    visitor.wait(2, tick=0.5)
    assert controller.machine.presentations == 1
    assert controller.line.startswith(
        f"The card shows {controller.card.label}. It had given no answer. The correction turned"
    )
    visitor.move(visitor.control("speed").box.centre)
    visitor.send(pygame.Event(pygame.MOUSEWHEEL, x=0, y=3))
    visitor.press(pygame.K_SPACE, " ")
    visitor.wait(5, tick=0.25)
    visitor.press(pygame.K_SPACE, " ")
    assert (controller.pace.speed, controller.machine.presentations) == (4, 1 + 1 + 4 * 5)
    visitor.wait(1, tick=0.25)
    assert controller.machine.presentations == 22


def test_taking_up_the_pen_pauses_the_run(visit):
    visitor = visit()
    visitor.click("RUN")
    visitor.wait(1, tick=0.25)
    visitor.draw("O")
    controller = visitor.panel.controller
    assert not controller.running
    assert np.array_equal(
        controller.snapshot.cells, controller.machine.see([controller.pad.picture()]).ravel()
    )


def test_a_knob_can_be_dragged_to_its_stop_and_knocked_out(visit):
    visitor = visit(size=(1600, 900))
    visitor.draw("O")
    unit = np.flatnonzero(visitor.panel.controller.snapshot.firing)[-1]
    x, y = CENTRES[unit]
    visitor.drag([(x, y), (x, y - 300)])
    machine = visitor.panel.controller.machine
    assert machine.weights[3, unit] == machine.weights.sum() == machine.settings.travel
    assert visitor.panel.controller.snapshot.answer == 3
    visitor.click((x, y), button=3)
    rest(visitor)
    assert list(np.flatnonzero(visitor.panel.controller.machine.dead_units)) == [unit]
    assert not lit_knobs(visitor)[unit]
    assert visitor.panel.controller.snapshot.answer == -1


def test_knock_out_and_the_dial_for_dead_units_are_one_thing_with_one_score(visit):
    def score():
        visitor.wait(1, tick=0.5)
        return [text for text in words(visitor, "bay") if "% right, of" in text]

    visitor = visit()
    controller, deck = visitor.panel.controller, mark1.load_deck("letters:AEOX", part="test")
    run_to_the_end(visitor)
    visitor.click("TEST")
    for _ in range(9):
        visitor.click("KNOCK OUT")
    assert controller.line == "Knocked out: 461 of 512 A-units."
    accuracy = controller.machine.score(controller.machine.see(deck.pictures), deck.labels).accuracy
    assert accuracy < 0.95
    assert score() == [f"{percent(accuracy)} right, of 400 fresh cards"]
    visitor.click("SERVICE")
    assert visitor.control("dial dead_units").value == 0.9
    assert score() == [f"{percent(accuracy)} right, of 400 fresh cards"]
    visitor.click("TEST")
    visitor.click("REPAIR")
    assert not controller.machine.dead_units.any()

    visitor.click("CLOSE")
    visitor.click(tuple(CENTRES[5]), button=3)
    visitor.click("SERVICE")
    assert "0.2%" in words(visitor, "bay")
    visitor.click("MEND ALL")
    assert not controller.machine.dead_units.any()


def test_pointing_shows_the_real_wires(visit):
    visitor = visit(size=(1600, 900))
    board, cells = visitor.panel.controller.machine.plugboard, cell_centres(layout.photocells)

    def changed(centres, radius):
        moved = (pixels(visitor) != before).any(axis=2)
        return {
            n
            for n, (x, y) in enumerate(centres)
            if all(
                moved[int(y + dy), int(x + dx)]
                for dx, dy in [
                    (0, radius),
                    (0, -radius),
                    (radius, 0),
                    (-radius, 0),
                    (0.7 * radius, 0.7 * radius),
                    (-0.7 * radius, -0.7 * radius),
                ]
            )
        }

    visitor.move(tuple(CENTRES[173]))
    visitor.move((0, 0))
    before = pixels(visitor)
    visitor.move(tuple(CENTRES[173]))
    assert changed(cells, 7.5) == {*np.hstack(board.wires_of(173))}
    visitor.move(tuple(cells[210]))
    fed = np.flatnonzero(board.counts()[:, 210])
    assert changed(CENTRES, 12.5) - {173} == set(fed) - {173}


def test_a_wide_machine_pages_by_r_unit_and_bank(visit):
    visitor = visit(preset="wide", a_units=1100)
    teach(visitor, "O")
    controller, selection = visitor.panel.controller, visitor.panel.state.selection
    visitor.click("next bank")
    rest(visitor)
    assert np.array_equal(lit_knobs(visitor), controller.snapshot.firing[512:1024])
    visitor.click("next r-unit")
    visitor.press(pygame.K_PAGEDOWN)
    visitor.move(tuple(CENTRES[500]))
    r_unit, unit = selection.potentiometer
    assert r_unit == 3
    assert 1024 <= unit < 1100


def test_classes_are_added_renamed_and_removed(visit):
    visitor = visit()
    controller = visitor.panel.controller
    teach(visitor, "EX")

    def edit(chosen, name, key):
        visitor.click("CLASSES")
        if chosen:
            visitor.click(f"{chosen}")
        visitor.type(name)
        visitor.click(key)

    edit(None, "Жук", "ADD")
    assert controller.machine.classes == [*"AEOX", "Жук"]
    assert controller.snapshot.answer == 3, "retrained on the drawings"
    weights = controller.machine.weights
    edit("X", "cross", "RENAME")
    assert np.array_equal(controller.machine.weights, weights)
    edit("A", "", "REMOVE")
    assert controller.machine.predict(controller.machine.see([controller.pad.picture()])) == [
        "cross"
    ]
    edit(None, " E ", "ADD")
    assert visitor.panel.state.dialog.complaint == "There is a class called E already."
    visitor.press(pygame.K_ESCAPE)
    visitor.draw("O")
    visitor.press(pygame.K_SEMICOLON, "ж")
    assert [drawing.label for drawing in controller.work.drawings] == ["E", "cross", "Жук"]


def test_a_deck_brings_its_classes_and_framing(visit):
    visitor = visit()
    controller = visitor.panel.controller
    for deck, classes, framing in [
        ("bars", ["horizontal", "vertical"], "fixed"),
        ("letters EX", ["E", "X"], "centre"),
    ]:
        visitor.click("DECK")
        visitor.click("MORE DECKS")
        visitor.click(deck)
        visitor.click("STEP")
        assert (controller.machine.classes, controller.machine.settings.framing) == (
            classes,
            framing,
        )
        assert controller.card.label in classes


def test_the_keyboard_reaches_everything(visit):
    visitor = visit(threshold=2)
    panel, reached = visitor.panel, set()
    for _ in panel.controls():
        visitor.press(pygame.K_TAB)
        reached.add(focused := panel.input.pointed_at().id)
        if focused == "retina":
            visitor.press(pygame.K_RIGHT)
            visitor.press(pygame.K_RETURN)
        if focused == "bay":
            visitor.press(pygame.K_DOWN)
            visitor.press(pygame.K_EQUALS, "+")
        if focused == "speed":
            visitor.press(pygame.K_RIGHT)
    assert reached == {control.id for control in panel.controls()}
    assert panel.controller.snapshot.cells.sum() == panel.controller.machine.weights.sum() == 1
    assert panel.controller.pace.speed == 1 / 3


def test_help_and_tooltips_come_and_go(visit):
    visitor = visit()
    plain = pixels(visitor, layout.plates["bay"])
    visitor.press(pygame.K_F1)
    assert pixels(visitor, layout.plates["bay"]).mean() > plain.mean() + 20
    visitor.press(pygame.K_SPACE)
    assert pixels(visitor, layout.plates["bay"]).mean() > plain.mean() + 80
    visitor.press(pygame.K_ESCAPE)
    visitor.move(visitor.control("WIDE").box.centre)
    assert np.array_equal(pixels(visitor, layout.plates["bay"]), plain)
    visitor.wait(1, tick=0.5)
    assert not np.array_equal(pixels(visitor, layout.plates["bay"]), plain)


def test_no_sequence_of_presses_breaks_it(visit):
    rng = np.random.default_rng(3)
    visitor = visit(cards=3)
    for _ in range(150):
        controls = [
            c
            for c in visitor.panel.controls()
            if written_on(c) not in ("OPEN", "SAVE", "FROM A FILE")
        ]
        box = controls[rng.integers(len(controls))].box
        visitor.drag([box.at(*rng.random(2)), box.at(*rng.random(2))], rng.choice([1, 1, 1, 3]))
        controller = visitor.panel.controller
        visitor.send(seconds=0)
        if not controller.running:
            assert np.array_equal(controller.snapshot.weights, controller.machine.weights)


def test_the_wheel_turns_nothing_behind_the_help(visit):
    visitor = visit()
    visitor.move(tuple(CENTRES[7]))
    for turned in False, True:
        visitor.press(pygame.K_ESCAPE if turned else pygame.K_F1)
        visitor.send(pygame.Event(pygame.MOUSEWHEEL, x=0, y=1))
        assert visitor.panel.controller.machine.weights.any() == turned


def test_the_key_chosen_in_one_dialog_is_not_chosen_in_the_next(visit, tmp_path):
    visitor = visit()
    visitor.press(pygame.K_s, "s", pygame.KMOD_LCTRL)
    while visitor.panel.input.focused != visitor.control("MACHINE ONLY").id:
        visitor.press(pygame.K_TAB)
    visitor.press(pygame.K_ESCAPE)
    visitor.press(pygame.K_s, "s", pygame.KMOD_LCTRL)
    visitor.press(pygame.K_RETURN)
    assert [path.name for path in tmp_path.glob("work.*")] == ["work.mark1work"]
