"""Held keys, the meters' plus and minus keys, the two acts of a TEACH, and the one UNDO."""

import threading

import numpy as np
import pygame
import pytest

from mark1 import Operator
from mark1.panel.controls import Dial, Key, Switch
from mark1.panel.motion import to_turn
from tests.panel.looking import lit_lamps, rest, run_to_the_end, teach, words


@pytest.fixture
def pupil(visit):
    """A visitor under the plain rule, whose machine firmly takes the X on the pad for an E."""
    visitor = visit()
    visitor.click("PLAIN RULE")
    visitor.draw("X")
    visitor.hold("up 1", 2)
    return visitor


def shown(visitor):
    return visitor.panel.controller.operator.machine.presentations


def test_a_meters_key_turns_just_its_firing_knobs_for_as_long_as_it_is_held(pupil):
    controller = pupil.panel.controller
    pupil.wait(3, tick=0.5)
    expected = np.zeros((4, 512))
    expected[1, 128:256] = shown(pupil) * controller.snapshot.firing[128:256]
    assert 3 <= shown(pupil) <= 4
    assert np.array_equal(controller.machine.weights, expected)
    assert not controller.work.drawings
    pupil.click("down 1")
    assert np.array_equal(controller.machine.weights, expected - (expected > 0))
    pupil.click("UNDO")
    assert np.array_equal(controller.machine.weights, expected)
    pupil.click("UNDO")
    assert not controller.machine.weights.any(), "one hold is one UNDO"


def test_with_no_unit_firing_a_meters_key_says_so(visit):
    visitor = visit()
    assert not visitor.has("up 0")
    visitor.press(pygame.K_r, "", pygame.KMOD_LCTRL)
    visitor.hold("up 0", 1)
    assert "no motor can run" in visitor.panel.controller.line
    assert shown(visitor) == 0


@pytest.mark.parametrize("by_key", [False, True])
def test_holding_teach_runs_the_motors_until_the_lamps_are_right(pupil, by_key):
    controller, pulses = pupil.panel.controller, shown(pupil)
    pupil.press(pygame.K_x, "x") if by_key else pupil.click("TEACH X")
    rest(pupil)
    assert shown(pupil) == pulses + 1
    assert controller.line.endswith("hold TEACH.")
    weights = controller.machine.weights
    if by_key:
        pupil.send(pygame.Event(pygame.KEYDOWN, key=pygame.K_x, mod=0, unicode="x"))
        pupil.wait(5, tick=0.25)
    else:
        pupil.hold("TEACH X", 5, tick=0.25)
    assert shown(pupil) == 2 * pulses
    assert list(lit_lamps(pupil)) == [False, False, False, True]
    pupil.press(pygame.K_z, "\x1a", pygame.KMOD_LCTRL)
    assert np.array_equal(controller.machine.weights, weights)


def test_under_force_they_run_for_as_long_as_it_is_held(visit):
    visitor = visit(procedure="forced")
    visitor.click("PLAIN RULE")
    visitor.draw("E")
    visitor.hold("TEACH E", 4)
    assert 6 <= (pulses := shown(visitor)) <= 7
    rest(visitor)
    assert visitor.panel.controller.machine.weights.max() == shown(visitor) == pulses


def test_the_command_starts_with_the_plain_rule(command, monkeypatch):
    panels = []
    monkeypatch.setattr("mark1.panel.window.run_headless", lambda p, *_: panels.append(p) or [1])
    assert command("panel", "--plain", "--frames", 1).status == 0
    assert panels[0].controller.operator.plain


@pytest.mark.parametrize("opened", ["before", "after"])
def test_the_magnifier_holds_on_the_correction_until_the_user_goes_on(visit, opened):
    visitor = visit(rehearsing=True)
    controller = visitor.panel.controller
    teach(visitor, "E")
    before = controller.machine.weights
    if opened == "before":
        visitor.click("MAGNIFY")
    teach(visitor, "X")
    visitor.wait(12, tick=1)
    if opened == "after":
        assert "2,400 rehearsed cards" in controller.line
        visitor.click("MAGNIFY")
    visitor.wait(12, tick=1)
    turned = controller.machine.weights - before
    assert not turned[:, ~controller.snapshot.firing].any()
    assert turned[1].max() == 0 > turned[1].min()
    assert "2 wrong, of 2 cards shown" in words(visitor, "recorder")
    visitor.press(pygame.K_SPACE, " ")
    visitor.wait(12, tick=1)
    assert controller.machine is controller.operator.machine
    assert any(text.endswith("of 2,402 cards") for text in words(visitor, "recorder"))


def test_one_undo_goes_back_through_strokes_and_lessons_in_their_order(visit):
    visitor = visit(cards=3, epochs=1)
    controller, states = visitor.panel.controller, []

    def state():
        return controller.pad.picture().tobytes(), controller.operator.machine

    for action in [
        lambda: visitor.draw("O"),
        lambda: visitor.click("TEACH O"),
        lambda: visitor.click("NEW CARD"),
        lambda: run_to_the_end(visitor),
        lambda: visitor.draw("O", shift=0.1),
        lambda: visitor.click("ZERO"),
    ]:
        states.append(state())
        action()
    states.append(state())
    assert not visitor.has("REDO")
    for earlier in states[-2::-1]:
        visitor.press(pygame.K_z, "\x1a", pygame.KMOD_LCTRL)
        assert state() == earlier
    for later in states[1:]:
        visitor.click("REDO")
        assert state() == later


@pytest.mark.parametrize("seed", range(4))
def test_undo_takes_back_the_latest_stroke_turn_or_redo(visit, seed):
    controller, rng = visit().panel.controller, np.random.default_rng(seed)
    done, undone, latest = [], [], None  # a model, in which each entry is a part and its value

    def state():
        return {"pad": controller.pad.sheet, "knob": controller.operator.machine.weights[0, 0]}

    for number, act in enumerate(rng.choice(["pad", "knob", "undo", "undo", "redo"], 120), 1):
        before = state()
        if act == "pad":
            controller.edit_pad().begin((0.5, 0.5))
        elif act == "knob":
            controller.submit(Operator.turn, 0, 0, number / 8)
        else:
            controller.undo(back=act == "undo")
        controller.settle()
        if act in before:
            if act == "pad" or latest != "knob":  # turns of one knob in a row count as one
                done.append((act, before[act]))
            undone = [entry for entry in undone if entry[0] != act]
        else:
            source, other = (done, undone) if act == "undo" else (undone, done)
            if not source:
                assert state() == before
                continue
            part, value = source.pop()
            other.append((part, before[part]))
            assert state() == before | {part: value}
        latest = act


def test_a_stroke_made_during_a_slow_command_is_undone_in_its_turn(visit):
    controller, may_end = visit().panel.controller, threading.Event()
    controller.submit(lambda operator: may_end.wait(10) and operator.turn(0, 0, 1))
    controller.edit_pad().begin((0.5, 0.5))
    controller.submit(Operator.turn, 0, 1, 1)
    may_end.set()
    for knobs, blank in (2, False), (1, False), (1, True), (0, True):
        controller.settle()
        assert (controller.operator.machine.weights.sum(), controller.pad.blank) == (knobs, blank)
        controller.undo()


def test_one_step_from_zero_is_a_plain_rotation(visit):
    assert 140 * to_turn(visit().panel.controller.machine, 1) > 30  # degrees


def test_the_opening_screen_is_calm(visit):
    controls = visit().panel.controls()
    assert sum(isinstance(control, Key | Dial | Switch) for control in controls) <= 26


@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_classes_promises_only_what_is_then_done(visit, preset):
    visitor = visit(preset=preset, a_units=512)
    teach(visitor, "EX")
    weights = visitor.panel.controller.machine.weights
    visitor.click("CLASSES")
    promise = visitor.panel.state.dialog.text
    visitor.type("heart")
    visitor.click("ADD")
    kept = np.array_equal(visitor.panel.controller.machine.weights[:4], weights)
    assert kept == ("keep their knobs" in promise) != ("rebuilds" in promise)


def test_a_deck_shows_cards_of_more_than_one_class(visit):
    visitor = visit()
    visitor.click("DECK")
    assert len(visitor.panel.state.dialog.choices) == 6
    visitor.click("MORE DECKS")
    bars = next(choice for choice in visitor.panel.state.dialog.choices if choice.text == "bars")
    spreads = [np.ptp(np.asarray(one, float).mean(axis=0)) for one in bars.preview().pictures]
    assert [spread > 0.9 * max(spreads) for spread in spreads] == [False, True, False, True]
