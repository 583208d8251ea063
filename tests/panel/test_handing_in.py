"""A teacher hands out a set-up, pupils hand in their work, and the class pools it."""

from pathlib import Path

import pygame
import pytest

import mark1
from mark1.operating import work
from tests.panel.looking import drop, teach


def hand_in(visitor, name):
    visitor.click("SAVE")
    visitor.type(name)
    visitor.press(pygame.K_RETURN)
    return Path(f"{name}.mark1work").absolute()


@pytest.fixture
def collected(visit, tmp_path):
    """Two pupils' files. Both began with the teacher's A, and the second gave up a class."""
    (tmp_path / "collected").mkdir()
    teach(teacher := visit(), "A")
    start, files = hand_in(teacher, "start"), []
    for number, letters in enumerate(["EX", "O"], 1):
        drop(pupil := visit(), start)
        if number == 2:
            pupil.panel.controller.operator.add_class("heart")
            pupil.draw("X", shift=0.05)
            pupil.click("TEACH heart")
            pupil.panel.controller.operator.remove_class("heart")
        teach(pupil, letters)
        hand_in(pupil, f"collected/{number}")
        files.append(tmp_path / "collected" / f"{number}.mark1work")
    return files


def test_enter_saves_the_whole_work_and_opening_mixes_nothing_in(collected, visit):
    teacher = visit()
    for file, labels in zip(collected, [[*"AEX"], ["A", "heart", "O"]], strict=True):
        assert [drawing.label for drawing in work.read(file).drawings] == labels
        drop(teacher, file)
        assert [drawing.label for drawing in teacher.panel.controller.work.drawings] == labels
        assert "3 drawings" in teacher.panel.controller.line


def test_an_abandoned_class_does_not_spoil_the_test(collected, command):
    assert command("test", *collected).status == 0


@pytest.mark.parametrize("as_folder", [True, False])
def test_the_pool_has_each_drawing_once_and_no_abandoned_class(collected, command, as_folder):
    data = ["collected"] if as_folder else collected
    assert command("train", *data, "--out", "m.mark1", "--json").json["train"]["total"] == 4
    assert mark1.Machine.load("m.mark1").classes == [*"AEOX"]


def test_a_machine_handed_in_without_its_drawings_is_named(collected, command, caplog):
    mark1.Machine("AEOX").save("collected/anna.mark1")
    outcome = command("train", "collected")
    assert "anna.mark1" in outcome.err + caplog.text
