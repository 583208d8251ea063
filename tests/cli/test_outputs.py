"""An output replaces only an earlier output of its own kind, whichever option names it."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import typer
from matplotlib.figure import Figure
from PIL import Image

import mark1
from mark1.cli.app import app
from mark1.panel import replay

ROOT = Path(__file__).parents[2]

# Each line ends with an option that names a file to write, and is given with that file's endings.
WRITERS = {
    "train bars --out": [".mark1", ".csv"],
    "train bars --epochs 1 --film": [".gif"],
    "run job.toml --film": [".gif"],
    "test m.mark1 bars --report": [".html"],
    "classify m.mark1 E.png --out": [".csv"],
    "classify m.mark1 E.png --kaggle --out": [".csv"],
    "read m.mark1 E.png --plot": [".png"],
    "show m.mark1 --plot": [".png", ".svg", ".pdf"],
    "show m.mark1 --wiring": [".csv", ".npz"],
    "show m.mark1 --weights": [".csv", ".npz"],
    "lesson neuron --out": [".png", ".gif"],
    "panel --frames 1 --size 640x480 --screenshot": [".png"],
}
FOLDERS = {"run --out", "experiment --out"}  # tests/lab/test_folder.py has their rule
# Every other option that takes free text, and so could name a file.
NOT_WRITTEN = {
    *("--test", "--resume", "--labels", "--rows", "--deck", "--size", "--text", "--scheduler"),
    *("train --wiring", "panel --wiring", "lesson --weights", "--hidden", "--widths"),
    *("--activation", "--loss", "--optimiser"),
    *(f"--{name.replace('_', '-')}" for name in mark1.Settings.model_fields),
}
CASES = [(line, ending) for line, endings in WRITERS.items() for ending in endings]


def test_every_option_that_could_name_a_file_is_tried_here():
    tried = {f"{line.split()[0]} {line.split()[-1]}" for line in WRITERS} | FOLDERS
    found = set()
    for function in (one.callback for one in app.registered_commands):
        options = typer.main.get_command(app).commands[function.__name__].params
        kinds = {
            name: repr(hint.__origin__) for name, hint in function.__annotations__.items() if hint
        }
        for option in options:
            takes_text = re.search(r"\b(str|Path)\b", kinds.get(option.name, ""))
            if takes_text and option.opts[0].startswith("--") and option.opts[0] not in NOT_WRITTEN:
                found.add(f"{function.__name__} {option.opts[0]}")
    assert found - NOT_WRITTEN == tried


@pytest.fixture
def ready(command, monkeypatch):
    """A machine, a picture and a run file in the current folder, and short films."""
    monkeypatch.setattr(replay, "FRAMES", 2)
    monkeypatch.setattr(replay, "SIZE", (640, 360))
    monkeypatch.setattr("mark1.textbook.presenting.animation.MOST_FRAMES", 2)
    monkeypatch.setattr("mark1.plots.learned.ROUNDS", 1)
    monkeypatch.setattr("mark1.lab.output.report.of_run", lambda *_: "")
    command("train", "bars", "--out", "m.mark1")
    shutil.copy(ROOT / "assets/drawings/E.png", "E.png")
    Path("job.toml").write_text("[[stage]]\ntrain = 'bars'\nepochs = 1")


def users_files(ending):
    """Yield, one after another at the same path, files that look as much like outputs as may be."""
    path = Path(f"mine{ending}")
    if ending in (".png", ".gif"):
        Image.open("E.png").save(path)
        yield path
    if ending in (".png", ".svg", ".pdf"):
        Figure().savefig(path)
        yield path
    if ending == ".npz":
        np.savez(path, classes=[1], wiring=np.eye(400), weights=np.ones((2, 512)))
        yield path
    if ending == ".mark1":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("notes/machine.json", "{}")
        yield path
    if ending == ".csv":
        for shape in (512, 400), (2, 512):
            np.savetxt(path, np.ones(shape), "%d", ",")
            yield path
        for text in "ImageId,Label\r\n1,7\r\n", "file,row,label,confidence,note\r\n":
            path.write_bytes(text.encode())
            yield path
    path.write_text("<!doctype html>\n<p>My notes")
    yield path


@pytest.mark.parametrize(("line", "ending"), CASES)
def test_an_output_replaces_its_own_kind_and_no_file_of_the_user(command, ready, line, ending):
    for path in users_files(ending):
        before = {one: one.read_bytes() for one in Path().glob("*.*")}
        status, _, err = command(*line.split(), path)
        assert (status, f"{path} would overwrite" in err) == (2, True)
        assert {one: one.read_bytes() for one in Path().glob("*.*")} == before
    assert command(*line.split(), f"out{ending}").status == 0
    command("train", "left-right", "--seed", 1, "--out", "other.mark1")
    other = line if line.startswith("test") else line.replace("m.mark1", "other.mark1")
    assert command(*other.split(), f"out{ending}").status == 0


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("show m.mark1 --wiring", "show m.mark1 --weights", "out.csv"),
        ("show m.mark1 --weights", "show m.mark1 --wiring", "out.npz"),
        ("panel --frames 1 --size 640x480 --screenshot", "show m.mark1 --plot", "out.png"),
        ("test m.mark1 bars --report", "train bars --out", "out"),
    ],
)
def test_an_output_of_another_kind_stays(command, ready, first, second, name):
    assert command(*first.split(), name).status == 0
    assert "would overwrite" in command(*second.split(), name).err


def test_a_table_that_was_edited_is_the_users_and_no_other_file_is_written(command, ready):
    command("show", "m.mark1", "--wiring", "wires.csv")
    edited = "7" + Path("wires.csv").read_text().lstrip("-")[1:]
    Path("wires.csv").write_text(edited)
    others = "--weights", "weights.csv", "--plot", "plot.png"
    assert command("show", "m.mark1", "--wiring", "wires.csv", *others).status == 2
    assert Path("wires.csv").read_text() == edited
    assert not Path("weights.csv").exists()
    assert not Path("plot.png").exists()


@pytest.mark.parametrize("name", ["w.csv", "w.npz"])
def test_the_same_table_is_written_twice_where_nothing_can_be_remembered(
    command, ready, monkeypatch, name
):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: Path("E.png"))
    assert [command("show", "m.mark1", "--weights", name).status for _ in range(2)] == [0, 0]


def test_a_document_that_includes_a_plot_is_no_plot(command, ready):
    for name, opening in ("a.pdf", b"%PDF-1.5\n"), ("a.svg", b"<svg>"):
        command("show", "m.mark1", "--plot", name)
        Path(name).write_bytes(opening + Path(name).read_bytes())
        assert "would overwrite" in command("show", "m.mark1", "--plot", name).err


def test_python_keeps_the_rule_and_replaces_an_empty_file_or_a_cut_off_machine(tmp_path):
    machine, path = mark1.Machine("AB"), tmp_path / "m"
    path.touch()
    machine.save(path)
    path.write_bytes(path.read_bytes()[:100])
    machine.save(path)
    path.write_text("mine")
    with pytest.raises(mark1.Mark1Error, match="would overwrite"):
        machine.save(path)
