"""Teaching by hand, replayed as pygame events."""

import numpy as np
import pygame
import pytest

from tests.panel.looking import layout, lit_lamps, pixels, rest, run_to_the_end, teach
from tests.panel.visitor import HANDWRITING


@pytest.fixture
def reader(visit):
    """A visitor before a wide machine that has learned its deck."""
    visitor = visit(preset="wide", a_units=1024, cards=100, rehearsing=True)
    run_to_the_end(visitor)
    return visitor


def labels(visitor):
    return [drawing.label for drawing in visitor.panel.controller.work.drawings]


def test_one_press_is_played_step_by_step_and_then_the_rehearsal(reader):
    controller = reader.panel.controller
    reader.draw("O")
    shown, rehearsed = [controller.machine], set()
    reader.send(pygame.Event(pygame.KEYDOWN, key=pygame.K_x, mod=0, unicode="x"))
    while not controller.playback.at_end:
        if controller.rehearsing:
            assert controller.line.startswith("Rehearsing: so far")
            rehearsed.add(controller.snapshot.cells.tobytes())
        elif not rehearsed and controller.machine is not shown[-1]:
            assert len(shown) == 1 or f"In {len(shown)} showings" in controller.line
            assert abs(controller.machine.weights - shown[-1].weights).max() == 1
            shown.append(controller.machine)
        reader.send(seconds=0.1)
    rest(reader)
    assert len(shown) > 3
    assert len(rehearsed) > 3
    assert controller.card is None
    assert list(lit_lamps(reader)) == [False, False, False, True]
    assert controller.line.startswith("It had answered O. In ")


def test_hurrying_changes_nothing(visit):
    ends = []
    for wait in (0, 4):
        visitor = visit(rehearsing=True)
        for letter in "EXO":
            teach(visitor, letter)
            visitor.wait(wait, tick=0.25)
        ends.append(visitor.panel.controller.operator.machine.weights)
    assert np.array_equal(*ends)


def test_the_switch_leaves_the_bare_rule(visit):
    visitor = visit(rehearsing=True)
    visitor.click("PLAIN RULE")
    teach(visitor, "EX")
    rest(visitor)
    assert visitor.panel.controller.machine.presentations == 2


def test_a_wrong_teach_is_undone_and_redone(reader):
    controller = reader.panel.controller
    trained = controller.machine.weights
    reader.draw("O")
    reader.click("TEACH X")
    taught = controller.operator.machine.weights
    reader.click("UNDO")
    assert np.array_equal(controller.machine.weights, trained)
    assert (controller.line, labels(reader)) == ("Undid teaching X.", [])
    reader.press(pygame.K_y, "\x19", pygame.KMOD_LCTRL)
    assert np.array_equal(controller.machine.weights, taught)
    assert labels(reader) == ["X"]


def test_a_heart_joins_the_letters_and_stays(reader):
    controller = reader.panel.controller
    reader.click("CLASSES")
    reader.type("heart")
    reader.click("ADD")
    heart = [(0.5, 0.3), (0.3, 0.15), (0.15, 0.35), (0.5, 0.85), (0.85, 0.35), (0.7, 0.15)]
    reader.drag([layout.pad.at(*point) for point in [*heart, heart[0]]])
    reader.click("TEACH heart")
    reader.click("DECK")
    reader.click("letters AEOX")
    run_to_the_end(reader)
    assert controller.work.classes[controller.snapshot.answer] == "heart"
    for number, letter in enumerate(HANDWRITING):
        reader.click("NEW CARD")
        reader.draw(letter)
        assert controller.snapshot.answer == number


@pytest.mark.parametrize("typed", ["sun, full moon,star,", "sun;full  moon、 star"])
def test_a_new_set_of_classes_in_one_go(visit, typed):
    visitor = visit()
    visitor.click("CLASSES")
    visitor.type("sun")
    visitor.click("NEW SET")
    visitor.press(pygame.K_RETURN)
    assert "two names or more" in visitor.panel.state.dialog.complaint
    visitor.type(typed.removeprefix("sun"))
    visitor.press(pygame.K_RETURN)
    work = visitor.panel.controller.work
    assert (work.classes, work.source) == (["sun", "full moon", "star"], None)


def test_the_gallery_shows_relabels_and_deletes(visit):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    teach(visitor, "EO")
    visitor.draw("X")
    visitor.click("TEACH A")
    visitor.click("DECK")
    visitor.click("GALLERY (3)")
    middles = [visitor.control(f"choice {n}").box.part(46, 46, 6, 6) for n in (0, 1)]
    assert [pixels(visitor, box).min() < 80 for box in middles] == [True, False]
    visitor.click("choice 0")
    visitor.click("X")
    assert (labels(visitor), controller.snapshot.answer) == ([*"EOX"], 3)
    visitor.click("choice 1")
    visitor.click("DELETE")
    assert labels(visitor) == [*"EX"]
    visitor.click("choice 1")
    visitor.click("PUT ON THE PAD")
    assert controller.pad.picture() is controller.work.drawings[0].picture
    visitor.click("UNDO")  # the card on the pad
    visitor.click("UNDO")
    assert labels(visitor) == [*"EOX"]


@pytest.mark.parametrize(
    ("key", "line"), [("q", "No class is called q."), ("c", "The key c fits 2 classes.")]
)
def test_a_key_that_names_no_class_or_two_says_so(visit, key, line):
    visitor = visit(["cat", "cow", "dog"])
    visitor.draw("O")
    visitor.press(ord(key), key)
    assert visitor.panel.controller.line.startswith(line)
    assert labels(visitor) == []
