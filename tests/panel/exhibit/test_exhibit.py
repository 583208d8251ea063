"""No visitor can leave or spoil the exhibit, and it looks after itself."""

import gc
import weakref
from itertools import combinations
from string import ascii_uppercase

import numpy as np
import platformdirs
import pygame
import pytest
from PIL import Image

import mark1
from mark1.operating.operator import Operator
from mark1.panel.exhibit import logs
from tests.operating.drawings import trained, written
from tests.panel.exhibit.conftest import IDLE
from tests.panel.exhibit.fingers import Fingers
from tests.panel.looking import pixels, rest, run_to_the_end, teach


@pytest.mark.parametrize("size", [(720, 405), (405, 720)])
def test_random_visitors_cannot_leave_it_and_idleness_restores_it(attend, tmp_path, size):
    (machine := trained(preset="mark1")).save("ours.mark1")
    saved, visitor = (tmp_path / "ours.mark1").read_bytes(), attend(machine, size)
    panel, rng, changed = visitor.panel, np.random.default_rng(1), False
    rest(visitor)
    first, start = pixels(visitor), panel.controller.work
    fingers = Fingers(visitor)
    for turn in range(240):
        (fingers if turn % 4 else visitor).fumble(rng)
        assert not (panel.state.closed or panel.state.dialog or panel.state.helping)
        assert panel.controller.machine.settings == machine.settings
        changed |= bool(panel.controller.work.drawings)
    assert changed
    visitor.send(seconds=IDLE)
    assert panel.demonstrating
    assert panel.controller.work is start
    visitor.wait(8, tick=0.4)
    visitor.click(panel.layout.plates["keys"].centre)
    rest(visitor)
    assert np.array_equal(pixels(visitor), first)
    assert np.array_equal(
        panel.controller.machine.weights, mark1.Machine.load("ours.mark1").weights
    )
    assert panel.controller.operator.undo() == "There is nothing to undo."
    assert (tmp_path / "ours.mark1").read_bytes() == saved
    assert {file.name for file in tmp_path.rglob("*")} == {"ours.mark1", "logs", "visits.csv"}


def test_it_teaches_runs_explains_and_starts_again(attend):
    visitor = attend()
    panel = visitor.panel
    assert "WIDE" not in panel.controller.line
    teach(visitor, "EX")
    rest(visitor)
    visitor.click("EXPLAIN")
    while panel.controller.stage:
        visitor.click("NEXT")
    run_to_the_end(visitor)
    visitor.draw("E")
    assert panel.controller.snapshot.answer == 1
    visitor.send(seconds=IDLE - 1)
    assert len(panel.controller.work.drawings) == 2
    left = weakref.ref(panel.controller)
    visitor.click("START AGAIN")
    assert not (panel.controller.work.drawings or panel.controller.machine.weights.any())
    assert panel.controller.pad.blank
    visitor.send()
    gc.collect()
    assert left() is None, "nothing of a visit stays in memory"


@pytest.mark.parametrize("own_deck", [False, True])
def test_left_alone_it_draws_and_learns_round_after_round(attend, own_deck):
    names = ["sun", "moon"] if own_deck else ["E", "X"]
    pictures = np.array(written("O", 5) + written("C", 5))
    deck = mark1.Deck("sky", pictures, np.repeat(names, 5), names) if own_deck else "letters:EX"
    visitor = attend(mark1.Machine(names), (360, 360), deck)
    visitor.send(seconds=IDLE)
    first, ran, taught = visitor.panel.controller, False, set()
    while visitor.panel.controller is first:
        taught |= {drawing.label for drawing in first.work.drawings}
        ran |= first.running
        visitor.send(seconds=0.5)
    assert (taught, ran, visitor.panel.demonstrating) == ({*names}, True, True)
    visitor.draw("X")
    assert not visitor.panel.demonstrating
    assert len(visitor.panel.controller.pad.sheet.strokes) == 2, "the waking touch is not lost"


def test_staff_leave_by_their_keys(attend):
    visitor, both = attend(), pygame.KMOD_LCTRL | pygame.KMOD_LALT
    visitor.press(pygame.K_q, "q", both)
    assert not visitor.panel.state.closed
    visitor.send(seconds=IDLE)
    visitor.press(ord("й"), "", both | pygame.KMOD_RSHIFT, pygame.KSCAN_Q)
    assert visitor.panel.state.closed


def test_after_an_error_it_logs_a_bounded_amount_and_starts_again(attend, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "ERROR_BYTES", 4000)
    visitor = attend(size=(360, 360))
    visitor.draw("E")
    with monkeypatch.context() as broken:
        broken.setattr(Operator, "show", lambda *_: 1 / 0)
        for _ in range(12):
            visitor.panel.controller.start_or_pause()
            while visitor.panel.controller.running:
                visitor.panel.frame([], 0.1)
    files = list((tmp_path / "logs").glob("exhibit.log*"))
    assert "ZeroDivisionError" in files[0].read_text()
    assert [log.stat().st_size <= 4000 for log in files] == [True, True]
    assert visitor.panel.controller.pad.blank
    run_to_the_end(visitor)


@pytest.mark.parametrize("classes", ["AEOX", ascii_uppercase])
@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
def test_its_few_keys_are_large_and_apart(attend, size, classes):
    panel = attend(mark1.Machine(classes, a_units=512), (size[0] // 3, size[1] // 3)).panel
    controls = panel.controls()
    assert len(controls) == len(classes) + 6 + (8 if classes == "AEOX" else 0)
    assert min(min(c.box.w, c.box.h) for c in controls) * panel.layout.scale(size) >= 50
    for one, other in combinations(controls, 2):
        assert not pygame.FRect(one.box.inset(0.1)).colliderect(other.box)


def test_the_command_shows_it_and_keeps_no_work(command, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_data_path", None)
    mark1.Machine("EX").save("m.mark1")
    line = "--exhibit m.mark1 --idle 1 --frames 90 --size 360x640 --screenshot p.png --json"
    assert command(*line.split()).json["frames"] == 90
    assert Image.open("p.png").size == (360, 640)
    assert "--exhibit" in command("panel", "--idle", 5).err
