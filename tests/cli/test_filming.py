from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.panel import replay
from mark1.panel.scene import Scene

BARS = "[[stage]]\ntrain = 'bars'\n"


@pytest.fixture
def filmed(monkeypatch):
    """The machine that the panel shows in each frame of a short film."""
    machines, draw = [], Scene.draw

    def noted(self, *arguments):
        draw(self, *arguments)
        machines.append(self.state.controller.machine)

    monkeypatch.setattr(replay, "FRAMES", 4)
    monkeypatch.setattr(replay, "SIZE", (640, 360))
    monkeypatch.setattr(Scene, "draw", noted)
    monkeypatch.setattr("mark1.plots.StyledFigure.savefig", lambda *_, **__: None)
    return machines


def test_a_runs_film_goes_through_its_stages_to_the_same_potentiometers(command, filmed):
    stages = f"{BARS}trials = 55\n[[stage]]\ndamage = {{ dead_units = 0.5 }}\n{BARS}epochs = 2"
    Path("job.toml").write_text("[machine]\nnoise = 0.1\n" + stages)
    assert command("run", "job.toml", "--out", "here", "--film", "here/run.gif").status == 0
    assert [machine.presentations for machine in filmed] == [1, 55, 55, 55, 56, 120, 120]
    assert [machine.dead_units.any() for machine in filmed] == [False] * 3 + [True] * 4
    assert np.array_equal(filmed[-1].weights, mark1.Machine.load("here/machine.mark1").weights)
    with Image.open("here/run.gif") as gif:
        assert gif.n_frames == len(filmed)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (BARS, "film.mp4", ".gif file"),
        (BARS, "nowhere/film.gif", "no folder"),
        (BARS + "epochs = [1, 2]", "film.gif", "shows one machine"),
        (
            "[[stage]]\ntrain = 'letters-digits:" + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789a'",
            "f.gif",
            "room for 36",
        ),
    ],
)
def test_a_film_that_cannot_be_made_is_refused_before_the_run(command, text, name, cause):
    Path("job.toml").write_text(text)
    status, _, err = command("run", "job.toml", "--film", name)
    assert status == 2
    assert cause in err
    assert not Path("job-results").exists()


def test_filming_a_training_changes_nothing_in_it(command, filmed):
    options = "train", "letters:AEOX", "--cards", 5, "--epochs", 3, "--shake", 1, "--json"
    plain = command(*options, "--out", "plain.mark1").json
    assert command(*options, "--film", "a.gif").json == plain
    assert np.array_equal(filmed[-1].weights, mark1.Machine.load("plain.mark1").weights)
    assert 0 < filmed[1].presentations < filmed[2].presentations < 60
    assert "would overwrite" in command(*options, "--film", "a.gif", "--out", "a.gif").err
