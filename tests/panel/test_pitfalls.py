"""The places where drawing programs and simulators commonly fail."""

import json
import os
import subprocess
import sys
import threading
from itertools import combinations

import numpy as np
import pygame
import pytest

from mark1.machine.trainer import Training
from mark1.operating import work
from mark1.panel.art import colours
from mark1.panel.controls import Key
from mark1.panel.layout import Box
from tests.panel.looking import CENTRES, layout, lit_photocells, pixels, rest, teach


def test_a_fast_stroke_leaves_no_holes(visit):
    visitor = visit(framing="fixed")
    visitor.drag([layout.pad.at(0.005, 0.005), layout.pad.at(0.995, 0.995)])
    rest(visitor)
    assert pixels(visitor, layout.pad.inset(6)).diagonal().max() < 60
    assert lit_photocells(visitor).reshape(20, 20).diagonal().all()


def test_a_stroke_may_leave_the_pad_and_come_back(visit):
    visitor = visit(framing="fixed")
    visitor.drag([layout.pad.at(0.5, 0.23), (1500, 176), (-900, -900), layout.pad.at(0.1, 0.1)])
    assert visitor.panel.controller.snapshot.cells.reshape(20, 20)[4, 11:].all()
    assert visitor.panel.controller.machine.presentations == 0


def test_a_tap_teaches_once(visit):
    visitor = visit()
    visitor.draw("E")
    x, y = at = visitor.control("TEACH E").box.centre
    finger = {"touch_id": 1, "finger_id": 0, "x": x / 1600, "y": y / 900, "dx": 0, "dy": 0}
    visitor.send(
        visitor.mouse(pygame.MOUSEBUTTONDOWN, at, touch=True),
        pygame.Event(pygame.FINGERDOWN, finger),
        visitor.mouse(pygame.MOUSEBUTTONUP, at, touch=True),
        pygame.Event(pygame.FINGERUP, finger),
    )
    assert visitor.panel.controller.machine.presentations == 1


def test_a_held_key_teaches_once(visit):
    visitor = visit()
    visitor.draw("E")
    visitor.send(*[pygame.Event(pygame.KEYDOWN, key=pygame.K_e, mod=0, unicode="e")] * 5)
    assert visitor.panel.controller.machine.presentations == 1


@pytest.mark.parametrize(
    ("size", "density"), [((1280, 720), 1), ((1280, 1024), 1), ((1720, 720), 1), ((3840, 2160), 2)]
)
def test_any_window_is_sharp_and_reaches_the_corner_cells(visit, size, density):
    visitor = visit(framing="fixed")
    visitor.panel.resize(size)
    visitor.panel.density = density
    for corner in [(0, 0), (1, 0), (0, 1), (1, 1)]:
        visitor.click(visitor.panel.layout.photocells.inset(2).at(*corner))
    visitor.move((0, 0))
    visitor.wait(0.2, tick=0.2)
    assert visitor.panel.surface.size == size
    assert list(np.flatnonzero(visitor.panel.controller.snapshot.cells)) == [0, 19, 380, 399]
    assert list(np.flatnonzero(lit_photocells(visitor))) == [0, 19, 380, 399]

    visitor.drag([visitor.panel.layout.pad.at(0.5, 0.1), visitor.panel.layout.pad.at(0.5, 0.9)])
    across = pixels(visitor, visitor.panel.layout.pad.part(40, 150, 224, 1))[0, :, 0]
    assert across.min() < 40
    assert np.count_nonzero((across > 40) & (across < 240)) <= 2, "each edge is one pixel wide"


@pytest.mark.parametrize(
    ("count", "preset"),
    [(2, "mark1"), (7, "mark1"), (9, "mark1"), (36, "mark1"), (13, "wide"), (36, "wide")],
)
def test_controls_neither_overlap_nor_leave_their_plates(visit, count, preset):
    panel = visit([f"Ωκεανός №{n}" for n in range(count)], preset=preset, a_units=512).panel
    for view in panel.views:
        for control in view.controls():
            assert view.box.holds(control.box.at(0, 0))
            assert view.box.holds(control.box.at(1, 1))
    for one, other in combinations(panel.controls(), 2):
        assert one.id != other.id
        assert not pygame.FRect(one.box.inset(0.1)).colliderect(other.box), (one.id, other.id)
    assert sum(isinstance(c, Key) and c.id.startswith("teach") for c in panel.controls()) == count


def _panel(tmp_path, script, **environment):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SDL_", "XDG_")) and "DISPLAY" not in name
    }
    home = {
        "HOME": str(tmp_path),
        "XDG_RUNTIME_DIR": str(tmp_path),
        "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    }
    return subprocess.run(
        [sys.executable, "-c", script],
        env=inherited | home | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_no_display_is_one_line(tmp_path):
    result = _panel(tmp_path, "from mark1.cli import main; main([])")
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert "mark1 train" in line


def test_the_window_needs_no_sound_card_or_system_font(tmp_path):
    script = """
import pygame, pygame.sysfont
from mark1.cli import main
from mark1.panel.panel import Panel
pygame.font.SysFont = pygame.sysfont.initsysfonts = None
frame = Panel.frame
def then_quit(*arguments):
    pygame.event.post(pygame.Event(pygame.QUIT))
    return frame(*arguments)
Panel.frame = then_quit
main(["panel", "--size", "800x450", "--screenshot", "%s"])
""" % (picture := (tmp_path / "panel.png").as_posix())
    result = _panel(tmp_path, script, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="none at all")
    assert (result.returncode, result.stderr) == (0, "")
    title = pygame.surfarray.array3d(pygame.image.load(picture))[16:220, 8:24]
    assert title.min() < 60 < 200 < title.max()


def test_it_draws_and_learns_with_no_compiler(tmp_path):
    script = """
import sys, mark1
from mark1.operating.controller import Controller
from mark1.panel.panel import Panel
from tests.panel.visitor import Visitor
sys.modules["numba"] = None
visitor = Visitor(Panel(controller := Controller(mark1.Operator(mark1.Machine("EX"))), (800, 450)))
visitor.draw("X")
visitor.click("TEACH X")
print(controller.snapshot.answer)
"""
    assert _panel(tmp_path, script).stdout.strip() == "1"


def test_it_answers_while_the_trainer_is_busy(visit, monkeypatch):
    visitor, free, advance = visit(), threading.Event(), Training.advance
    panel = visitor.panel
    visitor.click("RUN")
    monkeypatch.setattr(Training, "advance", lambda *given: free.wait(60) and advance(*given))
    panel.frame([], 1)
    before = pixels(visitor)
    panel.frame([visitor.mouse(pygame.MOUSEBUTTONDOWN, visitor.control("HELP").box.centre)], 1)
    assert panel.controller.commands.busy
    assert not np.array_equal(pixels(visitor), before)
    free.set()
    panel.controller.settle()


def test_an_idle_panel_is_not_redrawn(visit):
    visitor = visit()
    teach(visitor, "E")
    rest(visitor)
    assert not any(visitor.panel.frame([], 0.2) for _ in range(5))


def test_up_and_down_differ_in_position_as_well_as_colour(visit):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    controller.operator.turn(0, 10, 8)
    controller.operator.turn(0, 20, -8)
    visitor.wait(4, tick=0.05)
    for unit, colour, side in [(10, colours.AMBER, 1), (20, colours.BLUE, -1)]:
        knob = pixels(visitor, Box.around(tuple(CENTRES[unit]), 24, 24))
        _, columns = np.nonzero(abs(knob - colour).sum(axis=2) < 60)
        assert (columns.mean() - 11.5) * side > 3


def test_odd_names_stay_text(visit, tmp_path):
    names = ["{0}", "\u0301", "a\0b\n", "字🙂", "w" * 5000]
    visitor = visit(names, kept=tmp_path)
    for letter, name in zip("AEOXA", names, strict=True):
        visitor.draw(letter, shift=len(name) % 7 / 100)
        visitor.click(f"TEACH {name}")
        visitor.move(visitor.control(f"meter {names.index(name)}").box.centre)
        visitor.wait(1, tick=1)
    visitor.click("CLASSES")
    visitor.send(pygame.Event(pygame.QUIT))
    assert [
        drawing.label for drawing in work.read(visitor.panel.state.autosave.files()[0]).drawings
    ] == names


def test_altgr_q_types_and_ctrl_q_quits(visit):
    visitor = visit()
    visitor.press(pygame.K_q, "@", pygame.KMOD_LCTRL | pygame.KMOD_RALT)
    assert not visitor.panel.state.closed
    visitor.press(pygame.K_q, "\x11", pygame.KMOD_LCTRL)
    assert visitor.panel.state.closed


def test_shortcuts_work_on_a_russian_layout(visit):
    visitor = visit()
    for letter, place, title in [("ы", pygame.KSCAN_S, "SAVE"), ("щ", pygame.KSCAN_O, "OPEN")]:
        visitor.press(ord(letter), "", pygame.KMOD_LCTRL, place)
        assert visitor.panel.state.dialog.title == title
        visitor.press(pygame.K_ESCAPE)
    visitor.press(pygame.K_a, "", pygame.KMOD_LCTRL, pygame.KSCAN_Q)  # a French keyboard's A
    assert not visitor.panel.state.closed
    visitor.press(ord("й"), "", pygame.KMOD_LCTRL, pygame.KSCAN_Q)
    assert visitor.panel.state.closed


def test_a_name_can_be_pasted_or_composed(visit, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "big\r\n")
    visitor = visit()
    visitor.click("CLASSES")
    visitor.press(pygame.K_v, "\x16", pygame.KMOD_LCTRL)
    dialog = visitor.panel.state.dialog
    before = pixels(visitor, dialog.box)
    visitor.send(pygame.Event(pygame.TEXTEDITING, text="neko", start=4, length=0))
    assert not np.array_equal(pixels(visitor, dialog.box), before)
    visitor.press(pygame.K_RETURN)  # picks the candidate
    visitor.type("猫")
    visitor.press(pygame.K_RETURN)
    assert visitor.panel.controller.work.classes[-1] == "big猫"


def test_the_screen_may_sleep(tmp_path):
    script = """
import pygame
from mark1.panel.window import Window
Window((800, 450), False)
print(pygame.display.get_allow_screensaver())
"""
    assert _panel(tmp_path, script, SDL_VIDEODRIVER="dummy").stdout.strip() == "True"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_told_to_end_keeps_the_work(tmp_path, name):
    script = f"""
import signal, sys
from mark1.cli import main
from mark1.panel.panel import Panel
def then_end(panel, *_):
    panel.controller.operator.turn(0, 5, 3)
    signal.raise_signal(signal.{name})
Panel.frame = then_end
sys.argv[1:] = ["panel", "--size", "800x450"]
main()
"""
    assert _panel(tmp_path, script, SDL_VIDEODRIVER="dummy").stderr == ""
    (file,) = tmp_path.rglob("*.mark1work")
    assert work.read(file).machine.weights[0, 5] == 3


def test_closing_does_not_leave_a_task_to_the_interpreters_exit(tmp_path):
    script = """
import atexit, sys, threading
from mark1.cli import main
from mark1.panel import window
from mark1.panel.panel import Panel
window.warm_up = lambda _: threading.Event().wait()
Panel.frame = lambda panel, *_: panel.close()
atexit.register(print, "finalised")
sys.argv[1:] = ["panel", "--size", "800x450", "--json"]
main()
"""
    ended = _panel(tmp_path, script, SDL_VIDEODRIVER="dummy")
    assert (ended.returncode, ended.stderr, json.loads(ended.stdout)["frames"]) == (0, "", 1)
