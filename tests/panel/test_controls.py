"""Every control does to the machine what its legend says."""

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mark1.panel import layout
from mark1.panel.run import Chart
from mark1.panel.views.bay import CENTRES
from mark1.panel.views.retina import cell_centres
from mark1.panel.wording import percent
from tests.panel.looking import lit_knobs, pixels, rest, run_to_the_end, teach


def test_pen_eraser_undo_and_clear(visit):
    visitor = visit(framing="fixed")
    bench = visitor.panel.bench
    visitor.drag([layout.PAD.at(0.1, 0.52), layout.PAD.at(0.9, 0.52)])
    whole = bench.sight.cells
    visitor.click("ERASE")
    visitor.drag([layout.PAD.at(0.5, 0.1), layout.PAD.at(0.5, 0.9)])
    assert whole[210]
    assert not bench.sight.cells[210]
    visitor.press(pygame.K_z, "\x1a", pygame.KMOD_LCTRL)
    assert np.array_equal(bench.sight.cells, whole)
    visitor.click("CLEAR")
    assert not bench.sight.cells.any()
    visitor.click("UNDO STROKE")
    assert np.array_equal(bench.sight.cells, whole)


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("FIXED", "framing", "fixed"),
        ("UPRIGHT", "framing", "upright"),
        ("FORCE", "procedure", "forced"),
        ("ON ITS OWN", "procedure", "spontaneous"),
        ("SYSTEM", "system", "gamma"),
        ("MOTOR STEP", "step", 2),
        ("THRESHOLD", "threshold", 2),
    ],
)
def test_settings_keep_the_positions(visit, name, setting, value):
    visitor = visit(step=1, threshold=1)
    teach(visitor, "E")
    weights = visitor.panel.bench.machine.weights
    visitor.click(name)
    machine = visitor.panel.bench.machine
    assert getattr(machine.settings, setting) == value
    assert np.array_equal(machine.weights, weights)


def test_step_speed_and_pause(visit):
    visitor = visit()
    bench = visitor.panel.bench
    visitor.click("STEP")
    assert bench.machine.presentations == 1
    assert bench.line.startswith(f"The card shows {bench.glimpse.label}. Answered nothing. Turned")
    visitor.move(visitor.control("SPEED").box.centre)
    visitor.send(pygame.Event(pygame.MOUSEWHEEL, x=0, y=3))
    visitor.press(pygame.K_SPACE, " ")
    visitor.wait(5, tick=0.25)
    visitor.press(pygame.K_SPACE, " ")
    assert (bench.speed, bench.machine.presentations) == (4, 1 + 1 + 4 * 5)
    visitor.wait(1, tick=0.25)
    assert bench.machine.presentations == 22


def test_taking_up_the_pen_pauses_the_run(visit):
    visitor = visit()
    visitor.click("RUN")
    visitor.wait(1, tick=0.25)
    visitor.draw("O")
    bench = visitor.panel.bench
    assert not bench.running
    assert np.array_equal(bench.sight.cells, bench.machine.see([bench.pad.picture()]).ravel())


def test_a_knob_can_be_dragged_to_its_stop_and_knocked_out(visit):
    visitor = visit(size=(1600, 900))
    visitor.draw("O")
    machine = visitor.panel.bench.machine
    unit = np.flatnonzero(visitor.panel.bench.sight.firing)[-1]
    x, y = CENTRES[unit]
    visitor.drag([(x, y), (x, y - 300)])
    assert machine.weights[3, unit] == machine.weights.sum() == machine.settings.travel
    assert visitor.panel.bench.sight.answer == 3
    visitor.click((x, y), button=3)
    rest(visitor)
    assert list(np.flatnonzero(machine.dead_units)) == [unit]
    assert not lit_knobs(visitor)[unit]
    assert visitor.panel.bench.sight.answer == -1


def test_knocking_out_reports_the_loss_and_can_be_repaired(visit):
    visitor = visit()
    bench = visitor.panel.bench
    run_to_the_end(visitor)
    for _ in range(9):
        visitor.click("KNOCK OUT")
    accuracy = bench.machine.score(bench.cards.retinas, bench.cards.labels).accuracy
    assert accuracy < 0.95
    assert (
        bench.line
        == f"Knocked out: 459 of 512 A-units. It now gets {percent(accuracy)} of the deck right."
    )
    visitor.click("REPAIR")
    assert not bench.machine.dead_units.any()


def test_pointing_shows_the_real_wires(visit):
    visitor = visit(size=(1600, 900))
    board, cells = visitor.panel.bench.machine.plugboard, cell_centres(layout.PHOTOCELLS)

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
    assert changed(cells, 7.5) == {*board.excitatory[173], *board.inhibitory[173]}
    visitor.move(tuple(cells[210]))
    fed = np.flatnonzero((np.hstack([board.excitatory, board.inhibitory]) == 210).any(axis=1))
    assert changed(CENTRES, 12.5) - {173} == set(fed) - {173}


def test_a_wide_machine_pages_by_r_unit_and_bank(visit):
    visitor = visit(preset="wide", a_units=1100)
    teach(visitor, "O")
    bench, probe = visitor.panel.bench, visitor.panel.probe
    visitor.click("NEXT BANK")
    rest(visitor)
    assert np.array_equal(lit_knobs(visitor), bench.sight.firing[512:1024])
    visitor.click("NEXT R-UNIT")
    visitor.press(pygame.K_PAGEDOWN)
    visitor.move(tuple(CENTRES[500]))
    r_unit, unit = probe.potentiometer
    assert r_unit == 3
    assert 1024 <= unit < 1100


def test_classes_are_added_renamed_and_removed(visit):
    visitor = visit()
    bench = visitor.panel.bench
    teach(visitor, "EX")

    def edit(chosen, name, key):
        visitor.click("CLASSES")
        if chosen:
            visitor.click(f": {chosen}")
        visitor.type(name)
        visitor.click(key)

    edit(None, "Жук", "ADD")
    assert bench.machine.classes == [*"AEOX", "Жук"]
    assert bench.sight.answer == 3, "retrained on the drawings"
    weights = bench.machine.weights
    edit("X", "cross", "RENAME")
    assert np.array_equal(bench.machine.weights, weights)
    edit("A", "", "REMOVE")
    assert bench.machine.predict(bench.machine.see([bench.pad.picture()])) == ["cross"]
    edit(None, " E ", "ADD")
    assert visitor.panel.desk.dialog.complaint == "There is a class called E already."
    visitor.press(pygame.K_ESCAPE)
    visitor.draw("O")
    visitor.press(pygame.K_SEMICOLON, "ж")
    assert [drawing.label for drawing in bench.work.drawings] == ["E", "cross", "Жук"]


def test_a_deck_brings_its_classes_and_framing(visit):
    visitor = visit()
    bench = visitor.panel.bench
    for deck, classes, framing in [
        ("bars", ["horizontal", "vertical"], "fixed"),
        ("letters EX", ["E", "X"], "centre"),
    ]:
        visitor.click("DECK")
        visitor.click(f": {deck}")
        visitor.click("STEP")
        assert (bench.machine.classes, bench.machine.settings.framing) == (classes, framing)
        assert bench.glimpse.label in classes


def test_the_keyboard_reaches_everything_but_the_pad(visit):
    visitor = visit(threshold=2)
    panel, reached = visitor.panel, set()
    for _ in panel.controls():
        visitor.press(pygame.K_TAB)
        reached.add(panel.hands.focused)
        if panel.hands.focused == "retina":
            visitor.press(pygame.K_RIGHT)
            visitor.press(pygame.K_RETURN)
        if panel.hands.focused == "bay":
            visitor.press(pygame.K_DOWN)
            visitor.press(pygame.K_EQUALS, "+")
        if panel.hands.focused == "THRESHOLD":
            visitor.press(pygame.K_LEFT)
    assert reached == {control.name for control in panel.controls()} - {"pad"}
    assert panel.bench.sight.cells.sum() == panel.bench.machine.weights.sum() == 1
    assert panel.bench.machine.settings.threshold == 1


def test_help_and_tooltips_come_and_go(visit):
    visitor = visit()
    plain = pixels(visitor, layout.BAY)
    visitor.press(pygame.K_F1)
    assert pixels(visitor, layout.BAY).mean() > plain.mean() + 80
    visitor.press(pygame.K_ESCAPE)
    visitor.move(visitor.control("WIDE").box.centre)
    assert np.array_equal(pixels(visitor, layout.BAY), plain)
    visitor.wait(1, tick=0.5)
    assert not np.array_equal(pixels(visitor, layout.BAY), plain)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=90), min_size=1, max_size=9))
def test_the_chart_counts_the_same_however_the_cards_arrive(batches):
    chart, whole, right = Chart(), Chart(), np.concatenate(batches)
    whole.add(right)
    for batch in batches:
        chart.add(np.array(batch))
    cards, errors = chart.recent()
    assert errors == np.count_nonzero(~right[-cards:])
    assert chart.curve == whole.curve


def test_no_sequence_of_presses_breaks_it(visit):
    rng = np.random.default_rng(3)
    visitor = visit(cards=3)
    for _ in range(150):
        controls = [
            c
            for c in visitor.panel.controls()
            if c.name not in ("OPEN", "SAVE", "FROM A FILE", "FILM")
        ]
        box = controls[rng.integers(len(controls))].box
        visitor.drag([box.at(*rng.random(2)), box.at(*rng.random(2))], rng.choice([1, 1, 1, 3]))
        bench = visitor.panel.bench
        visitor.send(seconds=0)
        if not bench.running:
            assert np.array_equal(bench.sight.weights, bench.machine.weights)
