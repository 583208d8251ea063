"""`mark1 panel`, and that it trains exactly as `mark1 train` does."""

import json
import math
from pathlib import Path

import numpy as np
import platformdirs
import pytest
from PIL import Image

import mark1
from mark1.cli import main
from mark1.panel import window
from tests.panel.visitor import Visitor


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return ending.value.code, *capsys.readouterr()


@pytest.mark.parametrize(
    ("deck", "options"),
    [
        ("letters:AEOX", "--seed 3"),
        ("letters:TIL", "--preset wide --a-units 700 --noise 0.02 --no-shuffle"),
        ("left-right", "--system gamma --procedure forced"),
    ],
)
def test_a_watched_run_ends_as_train_does(capsys, tmp_path, monkeypatch, deck, options):
    panels, options = [], [*options.split(), "--cards", 25, "--epochs", 4]
    run_headless = window.run_headless
    monkeypatch.setattr(window, "run_headless", lambda *a: panels.append(a) or run_headless(*a))
    assert (
        command(capsys, "panel", "--deck", deck, "--frames", 1, "--size", "800x450", *options)[0]
        == 0
    )
    visitor = Visitor(panels[0][0])
    controller = visitor.panel.controller
    for name in ["STEP", "STEP", "RUN"]:
        visitor.click(name)
    visitor.wait(1.5, tick=0.1)
    visitor.click("RUN")
    visitor.draw("X")
    assert 2 < controller.machine.presentations < 50
    controller.pace.speed = math.inf
    visitor.click("RUN")
    while controller.running:
        visitor.panel.frame([], 1 / 60)

    assert command(capsys, "train", deck, "--out", tmp_path / "m.mark1", *options)[0] == 0
    trained = mark1.Machine.load(tmp_path / "m.mark1")
    assert trained.weights.any()
    assert trained.presentations == controller.machine.presentations
    assert np.array_equal(trained.weights, controller.machine.weights)


def test_frames_run_without_a_display_or_the_visitors_work(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_data_path", None)
    monkeypatch.chdir(tmp_path)
    mark1.Machine("EX").save("m.mark1")
    saved = (tmp_path / "m.mark1").read_bytes()
    arguments = "panel m.mark1 --run --frames 60 --cards 5 --screenshot p.png --json"
    code, out, _ = command(capsys, *arguments.split())
    result = json.loads(out)
    assert (code, result["frames"]) == (0, 60)
    assert result["presentations"] > 5
    assert result["frame_ms_p99"] >= result["frame_ms_median"] > 0
    assert Image.open("p.png").size == (1600, 900)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["m.mark1", "p.png"]
    assert (tmp_path / "m.mark1").read_bytes() == saved


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.mark1", "missing.mark1"),
        ("--deck nowhere", "nowhere"),
        ("--size big", "--size"),
        ("--size 99999x720", "--size"),
        ("--screenshot no/folder.png", str(Path("no/folder.png"))),
        ("m.mark1 --screenshot m.mark1", ".png"),
        ("--threshold 99", "threshold"),
        ("m.mark1 --deck digits --cards 1", "does not know"),
        ("m.mark1 --run", "no cards"),
    ],
)
def test_bad_input_names_its_cause(capsys, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    mark1.Machine(["cat", "dog"]).save("m.mark1")
    code, out, err = command(capsys, "panel", "--frames", 1, *arguments.split())
    assert (code, out) == (2, "")
    assert cause in err
