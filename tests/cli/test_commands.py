import csv
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.cli.app import COMMANDS
from mark1.machine.trainer import Training
from tests.cards import blots

E = Path(__file__).parents[2] / "assets" / "drawings" / "E.png"


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    deck = mark1.load_deck("letters:AEOX")
    machine = mark1.Machine(deck.classes)
    machine.train(machine.see(deck.pictures), deck.labels)
    path = tmp_path_factory.mktemp("reader") / "reader.mark1"
    machine.save(path)
    return path


def save_deck(path, classes):
    retinas, labels = blots(classes, 12)
    np.savez(path, images=retinas, labels=labels)


def test_train_then_classify_prints_e(command, reader):
    trained = command("train", "letters:AEOX", "--out", "m.mark1")
    assert "the 1960 machine" in trained.out
    assert command("classify", "m.mark1", E) == (0, "E\n", "")
    assert Path("m.mark1").read_bytes() == reader.read_bytes()  # the same run as from Python


def test_train_and_test_agree_and_use_fresh_cards(command):
    trained = command("train", "letters:AEOX", "--cards", 2, "--out", "m.mark1", "--json").json
    tested = command("test", "m.mark1", "letters:AEOX", "--json").json
    assert (trained["converged"], trained["train_accuracy"]) == (True, 1)
    assert trained["epochs"] == len(trained["history"])
    assert 0.25 < trained["test_accuracy"] == tested["accuracy"] < 1
    assert tested["total"] > 8


def test_every_setting_is_an_option(command):
    given = {"a_units": 99, "source_sets": "disjoint", "threshold": -1, "step": 0.5, "seed": 3}
    options = [word for name, v in given.items() for word in (f"--{name.replace('_', '-')}", v)]
    result = command("train", "typeset", "--epochs", 1, "--json", *options).json
    assert (given | {"preset": "wide"}).items() <= result["settings"].items()


def test_a_deck_brings_its_framing_unless_one_is_named(command):
    assert command("train", "bars", "--json").json["settings"]["framing"] == "fixed"
    named = command("train", "bars", "--framing", "centre", "--json")
    assert named.json["settings"]["framing"] == "centre"


def test_a_data_set_has_no_test_unless_one_is_named(command):
    save_deck("d.npz", "AB")
    assert command("train", "d.npz", "--json").json["test_accuracy"] is None
    retinas, labels = blots("AB", 30)
    np.savez("d.npz", images=retinas[:24], labels=labels[:24])
    np.savez("more.npz", images=retinas[24:], labels=labels[24:])
    assert command("train", "d.npz", "--test", "more.npz", "--json").json["test_accuracy"] == 1


def test_resuming_equals_one_longer_run(command):
    deck = "train", "letters:AEOX", "--procedure", "forced", "--cards", 20
    command(*deck, "--seed", 4, "--epochs", 3, "--out", "whole.mark1")
    command(*deck, "--seed", 4, "--epochs", 1, "--out", "parts.mark1")
    command(*deck, "--resume", "parts.mark1", "--epochs", 2, "--out", "parts.mark1")
    assert Path("whole.mark1").read_bytes() == Path("parts.mark1").read_bytes()


def test_an_alphabet_on_the_1960_machine_fails_with_the_cause(command):
    result = command("train", "letters", "--preset", "mark1", "--cards", 30, "--json")
    assert not result.json["converged"]
    assert "beyond the 1960 machine" in result.err


def test_a_blank_picture_has_no_answer(command, reader):
    Image.new("L", (50, 50), 255).save("[bold]blank.png")
    letter, blank = command("classify", reader, E, "[bold]blank.png", "--json").json
    assert (letter["file"], letter["label"]) == (str(E), "E")
    assert (blank["file"], blank["label"], blank["confidence"]) == ("[bold]blank.png", None, 0)
    assert "[bold]blank.png: no answer" in command("classify", reader, E, "[bold]blank.png").out


def test_see_prints_the_retina(command):
    rows = command("see", E, "--json").json["retina"]
    expected = mark1.Machine("AB").see([E])[0]
    assert [[cell == "#" for cell in row] for row in rows] == expected.tolist()


def test_show_exports_exactly(command, reader):
    machine = mark1.Machine.load(reader)
    shown = command("show", reader, "--weights", "w.csv", "--plot", "w.png", "--json").json
    assert (shown["classes"], shown["potentiometers"]) == (list("AEOX"), 512)
    with Path("w.csv").open() as file:
        assert np.array_equal(np.array(list(csv.reader(file)), float), machine.weights)
    assert Image.open("w.png").width > 400
    assert "A, E, O, X" in command("show", reader, "--wiring", "m.npz", "--weights", "m.npz").out
    with np.load("m.npz") as tables:
        assert np.array_equal(tables["wiring"], machine.wiring)
        assert np.array_equal(tables["weights"], machine.weights)


@pytest.mark.parametrize("name", ["", *(function.__name__ for function in COMMANDS)])
def test_help_names_no_type_beside_a_switch(command, name):
    status, out, _ = command(*name.split(), "--help")
    assert (status, "--help" in out, "bool" in out.lower()) == (0, True, False)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train nowhere --out m.mark1", "nowhere"),
        ("train bars --out no/such/m.mark1", re.escape(f"no folder {Path('no/such')}")),
        ("train bars --out .", "folder"),
        ("train d.npz --out d.npz", "would overwrite a file that is not a machine"),
        ("train bars --a-units 600 --out m.mark1", "1960 machine had 512"),
        ("train bars --system beta", "'alpha' or 'gamma'"),
        ("train bars --seed -1", "seed"),
        ("train bars --a-units many", "--a-units"),
        ("train bars --epoch 3", r"--epoch\b.*mark1 train --help"),
        ("train", "DATA"),
        ("train d.npz --cards 3", "--cards applies to built-in decks"),
        ("train bars --out E.png", "not a machine"),
        ("train bars --out labels-idx1-ubyte", "not a machine"),
        ("train d.npz --test other.npz --out m.mark1", "other.npz.* does not know the class 'C'"),
        ("train letters:AEOX --resume m.mark1 --field 3", "would rewire"),
        ("test m.mark1 other.npz", "does not know the classes 'B', 'C'"),
        ("test d.npz bars", "d.npz: it is some other kind of file"),
        ("classify m.mark1 m.mark1 --out a.csv", "is a saved machine"),
        ("classify m.mark1 E.png --out d.npz", "would overwrite"),
        ("classify m.mark1 E.png --kaggle", "add --out"),
        ("test m.mark1 d.npz --report m.mark1", "would overwrite"),
        ("test --report m.mark1 gone.mark1 bars", "would overwrite"),
        ("classify gone.mark1 E.png --out m.mark1", "would overwrite"),
        ("show m.mark1 --plot E.png", "not a plot"),
        ("train bars --out first.mark1work", "end the name in .mark1"),
        ("--json train bars", "--json"),
        ("trian bars", "No such command"),
        ("train d.npz --validation 20", "between 0 and 1"),
        ("train d.npz --validation 0.2 --test d.npz", "choose one"),
        ("classify gone.mark1 x.png", "gone.mark1: No such file"),
        ("see gone.png", "gone.png"),
        ("show m.mark1 --plot m.mark1", "must end in one of"),
        ("show m.mark1 --weights w.txt", ".csv or .npz"),
        ("show m.mark1 --weights w.csv --wiring w.csv", "a CSV holds one"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(command, reader, monkeypatch, line, message):
    shutil.copy(reader, "m.mark1")
    save_deck("d.npz", "AB")
    save_deck("other.npz", "ABC")
    shutil.copy(E, "E.png")
    Path("labels-idx1-ubyte").write_bytes(bytes([0, 0, 8, 1, 0, 0, 0, 1, 7]))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(Training, "finish", lambda *_: pytest.fail("training began"))
    status, out, err = command(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert re.search(message, err)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_panel_s_options_need_no_command(command, reader):
    options = "--full-screen", "--frames", 1, "--size", "640x480", "--json"
    assert command(*options).json["presentations"] == 0
    shown = mark1.Machine.load(reader).presentations
    assert command(reader, *options).json["presentations"] == shown


def test_an_interrupted_run_is_kept_beside_the_old_machine(command, reader, monkeypatch):
    def interrupted(run, _):
        run.advance(7)
        raise KeyboardInterrupt

    shutil.copy(reader, "m.mark1")
    monkeypatch.setattr(Training, "finish", interrupted)
    assert command("train", "bars", "--out", "m.mark1").status == 130
    assert Path("m.mark1").read_bytes() == reader.read_bytes()
    assert mark1.Machine.load("m-unfinished-1.mark1").presentations == 7


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any name")
def test_odd_names_stay_on_one_line_and_never_steer_the_terminal(command, reader):
    shutil.copy(E, name := "a\nb\x1b[2J\udcff.png")
    shown = r"a\nb\x1b[2J\udcff.png"
    assert command("classify", reader, name, name).out == f"{shown}: E\n" * 2
    assert command("see", f"{name}x").err == f"mark1: cannot read {shown}x: there is no such file\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any name")
def test_a_name_that_is_not_text_is_refused_only_as_a_class(command):
    for folder in "A", "caf\udce9":
        Path("deck", folder).mkdir(parents=True)
        shutil.copy(E, Path("deck", folder))
    assert re.search(r"deck.*caf\S+ is not .* text", command("train", "deck").err)
    Path("deck/caf\udce9/class-name.txt").write_bytes("café".encode())
    assert command("train", "deck", "--json").json["classes"] == ["A", "café"]
    Path("caf\udce9.toml").write_text('[machine]\nseeds = 1\n[[stage]]\ntrain = "bars"')
    assert command("run", "caf\udce9.toml", "--json").json["title"] == "caf\ufffd"


@pytest.mark.parametrize(
    ("options", "shake", "epochs"),
    [
        ((), 0.7, 12),
        (("--shake", 0, "--epochs", 2), 0, 2),
        (("--preset", "mark1"), 0, 12),
        (("--cards", 100), 0, 40),
    ],
)
def test_a_handwritten_deck_of_the_usual_size_brings_shake_and_fewer_passes(
    command, options, shake, epochs
):
    found = command("train", "letters:OQ", "--a-units", 16, *options, "--json").json
    assert (found["settings"]["shake"], found["epochs"]) == (shake, epochs)


def test_python_trains_on_a_handwritten_deck_as_the_command_does(command):
    command("train", "letters:OQ", "--a-units", 200, "--out", "m.mark1")
    deck = mark1.load_deck("letters:OQ")
    machine = mark1.Machine(deck.classes, a_units=200, **deck.settings)
    machine.train(machine.see(deck.pictures), deck.labels, deck.epochs)
    assert np.array_equal(machine.weights, mark1.Machine.load("m.mark1").weights)


def test_a_whole_handwritten_deck_brings_more_a_units_unless_the_user_chooses_the_wiring():
    def wiring(deck, **given):
        settings = mark1.Machine(deck.classes, **deck.settings_with(given)).settings
        return settings.a_units, settings.inhibitory, settings.threshold, settings.field

    digits = mark1.load_deck("digits")
    assert wiring(digits) == wiring(digits, seed=3, preset="wide") == (32768, 4, 3, 8)
    assert wiring(digits, a_units=100) == (100, 3, 2, 6)
    assert wiring(digits, field=5) == (8192, 3, 2, 5)
    assert wiring(digits, preset="mark1") == (512, 3, 2, 8)
    for part in mark1.load_deck("digits:01"), mark1.load_deck("digits", cards=20):
        assert wiring(part) == (8192, 3, 2, 6)
