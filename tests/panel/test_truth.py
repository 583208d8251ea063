"""Over random operations, all that the panel states agrees with the weights before and after."""

import numpy as np
import pytest

from mark1.operating.wording import ENGLISH, Wording, signed
from mark1.panel.motion import from_turn
from mark1.panel.views.bay import BayView
from mark1.panel.views.responses import ResponsesView
from tests.panel.looking import lit_lamps, rest, stations, teach, words
from tests.panel.truth import Action, number

ACTIONS = 10  # for each machine
MACHINES = [
    {},
    {"preset": "wide", "a_units": 600},
    {"code": "binary", "travel": 3, "dead_cells": 0.1},
    {"system": "gamma", "stuck_motors": 0.3, "motor_spread": 0.5},
    {"procedure": "forced", "dead_units": 0.2},
    {"procedure": "spontaneous"},
    {"backlash": 3, "asymmetry": 0.5, "motor_noise": 0.5},
    {"levels": 9, "travel": 8, "meter_noise": 2},
    {"noise": 0.02, "shake": 1, "decay": 0.01},
]


def watch(visitor, action):
    """Go through all that follows a press, and check each new line and each view that stays."""
    controller, seen = visitor.panel.controller, None
    while True:
        if controller.line != seen:
            action.check_line(seen := controller.line, controller.machine)
        if controller.stage:
            visitor.click("next")
        elif controller.state.name == "REVIEWING" or controller.playback.at_end:
            visitor.wait(1, tick=1)
            action.check_figures(visitor)
            if controller.playback.at_end:
                return
            visitor.click("REHEARSAL")
        else:
            visitor.send(seconds=1)


def act(visitor, rng):
    """Do one thing at random, and return it for checking."""
    controller, operator = visitor.panel.controller, visitor.panel.controller.operator
    for key in "PLAIN RULE", "CLOSE" if visitor.has("CLOSE") else "MAGNIFY":
        if rng.random() < 0.35:
            visitor.click(key)
    before, plain, kind = operator.machine, operator.plain, rng.random()
    if kind < 0.25:
        visitor.click("STEP")
        action = Action(
            before, operator.machine, controller.card.retina, controller.card.label, plain
        )
    else:
        visitor.draw(rng.choice([*"AEOX"]), shift=rng.uniform(-0.1, 0.1))
        retina, label = controller.snapshot.retina, str(rng.choice([*"AEOX"]))
        seconds = rng.choice([0, 2.1])
        if plain and kind < 0.5:
            r_unit, way = rng.integers(before.r_units), rng.choice([-1, 1])
            visitor.hold(f"{'up' if way > 0 else 'down'} {r_unit}", seconds, tick=0.7)
            pushes = way * (np.arange(before.r_units) == r_unit)
            return Action(before, operator.machine, retina, pushes=pushes)
        if kind > 0.8:
            visitor.click("EXPLAIN")
        visitor.hold(f"TEACH {label}", seconds if plain else 0, tick=0.7)
        action = Action(before, operator.machine, retina, label, plain)
    single = operator.machine.presentations - before.presentations == 1
    if single and not controller.stage and rng.random() < 0.4:
        visitor.click("EXPLAIN")
    return action


@pytest.mark.parametrize("settings", MACHINES, ids=str)
def test_every_number_and_direction_agrees_with_the_weights(visit, settings, monkeypatch):
    monkeypatch.setattr("mark1.operating.teaching.REPEATS", 20)
    visitor, checked = visit(size=(640, 360), cards=20, rehearsing=True, **settings), set()
    rng = np.random.default_rng(MACHINES.index(settings))
    for _ in range(ACTIONS):
        watch(visitor, action := act(visitor, rng))
        checked |= action.checked
    assert len(checked) >= 10


@pytest.mark.parametrize(
    "lie",
    [
        ("turned", "once", "The correction turned {knobs} of the knobs: {down} up, {up} down."),
        ("rehearsal", "drawings", "Then {knobs} rehearsed cards, of yours, turned {knobs}."),
        ("turned", "margin", ""),
    ],
)
def test_the_check_notices_an_untruth(visit, lie):
    section, key, text = lie
    visitor = visit(rehearsing=True)
    controller = visitor.panel.controller
    controller.words = Wording({**ENGLISH.table, section: {**ENGLISH.table[section], key: text}})
    teach(visitor, "E")
    visitor.draw("X")
    before, retina = controller.machine, controller.snapshot.retina
    visitor.click("TEACH X")
    with pytest.raises(AssertionError, match=r"untrue|unnamed"):
        watch(visitor, Action(before, controller.operator.machine, retina, "X"))


def test_the_needle_is_the_sum_of_the_knobs_as_drawn_and_the_lamp_lights_as_it_crosses(visit):
    visitor = visit(size=(1280, 720))
    controller, views = visitor.panel.controller, {type(v): v for v in visitor.panel.views}
    visitor.click("PLAIN RULE")
    teach(visitor, "E")
    visitor.draw("X")
    rest(visitor)
    units, path = controller.snapshot.terms(3), []

    def look():
        drawn = sum(from_turn(controller.machine, turn) for turn in views[BayView].turns[units])
        motion = visitor.panel.state.motion
        assert motion.drawn.sums[3] == pytest.approx(drawn)
        assert motion.drawn.lamps[3] == (drawn > 0)
        path.append((drawn, views[ResponsesView].needles[3]))

    visitor.each_frame = look
    visitor.hold("up 3", 0.3, tick=0.05)
    visitor.each_frame = lambda: None
    (figure,) = words(visitor, stations(visitor)[3].meter)
    assert number(figure) == pytest.approx(path[-1][0], abs=0.051)
    visitor.each_frame = look
    visitor.wait(0.5, tick=0.05)
    sums, needles = np.array(path).T
    assert sums[0] < 0 < sums[-1] == pytest.approx(controller.snapshot.sums[3])
    assert np.array_equal(np.sign(needles), np.sign(sums))
    assert 0 <= np.diff(sums).min() <= np.diff(sums).max() < len(units) / 10, "it creeps"
    assert lit_lamps(visitor)[3]
    assert words(visitor, stations(visitor)[3].meter) == [signed(controller.snapshot.sums[3])]
