"""Several fingers can work the panel, or the exhibit, at once."""

import numpy as np
import pytest

from tests.panel.exhibit.fingers import Fingers


@pytest.fixture(params=["visit", "attend"], ids=["panel", "exhibit"])
def fingers(request):
    return Fingers(request.getfixturevalue(request.param)())


def strokes(panel):
    return [np.round(stroke.points, 2).tolist() for stroke in panel.controller.pad.sheet.strokes]


def test_a_resting_palm_blocks_nothing(fingers):
    panel = fingers.visitor.panel
    fingers.down(0, panel.layout.plates["camera"].at(0.5, 0.02))
    fingers.down(1, panel.layout.pad.at(0.5, 0.2))
    fingers.move(0, panel.layout.pad.at(0.9, 0.1))
    fingers.move(1, panel.layout.pad.at(0.5, 0.8))
    fingers.up(1)
    fingers.tap(2, "TEACH E")
    assert [drawing.label for drawing in panel.controller.work.drawings] == ["E"]
    assert strokes(panel) == [[[0.5, 0.2], [0.5, 0.8], [0.5, 0.8]]]


def test_each_finger_draws_a_line_of_its_own(fingers):
    panel = fingers.visitor.panel
    for act, down in (fingers.down, 0.2), (fingers.move, 0.5), (fingers.move, 0.8):
        act(0, panel.layout.pad.at(0.2, down))
        act(1, panel.layout.pad.at(0.8, down))
    assert strokes(panel) == [[[x, 0.2], [x, 0.5], [x, 0.8]] for x in (0.2, 0.8)]
    assert (panel.controller.pad.picture()[:, 40:88] == 255).all()


def test_a_finger_left_on_the_pad_adds_nothing_to_a_taught_or_a_new_card(fingers):
    panel = fingers.visitor.panel
    pad, controller = panel.layout.pad, panel.controller
    fingers.down(0, pad.at(0.5, 0.2))
    fingers.move(0, pad.at(0.5, 0.8))
    fingers.tap(1, "TEACH E")
    line = controller.line
    fingers.move(0, pad.at(0.9, 0.9))
    assert (strokes(panel), controller.line) == ([[[0.5, 0.2], [0.5, 0.8]]], line)
    fingers.down(1, pad.at(0.1, 0.1))
    fingers.move(0, pad.at(0.8, 0.8))
    assert strokes(panel) == [[[0.1, 0.1]]]


def test_the_latest_key_runs_the_motors_until_its_own_finger_is_lifted(fingers):
    visitor = fingers.visitor
    controller = visitor.panel.controller
    controller.operator.plain = True
    visitor.draw("E")
    fingers.down(0, "up 0")
    fingers.down(1, "down 1")
    fingers.up(0)
    fingers.tap(2, visitor.panel.layout.plates["camera"].at(0.5, 0.02))
    visitor.wait(2, tick=0.2)
    fingers.up(1)
    visitor.wait(2, tick=0.2)
    weights, step = controller.machine.weights, controller.machine.settings.step
    assert weights[0].max() == step
    assert -4 * step <= weights[1].min() <= -3 * step


def test_fingers_on_a_trackpad_press_nothing(fingers):
    fingers.touch_id = -1
    fingers.down(0, fingers.visitor.panel.layout.pad.centre)
    assert fingers.visitor.panel.controller.pad.blank
