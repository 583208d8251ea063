import itertools
import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mark1
from mark1 import lab, stimuli
from mark1.machine.trainer import Training
from tests.lab.files import contents, save_blocks, table

EXAMPLES = sorted((Path(__file__).parents[2] / "assets" / "runs").glob("*.toml"))
BARS = '[[stage]]\ntrain = "bars"\n'


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_run_and_meet_their_expectations(command, undrawn, example):
    assert len(EXAMPLES) >= 3
    status, out, _ = command("run", example, "--jobs", 1)
    assert status == 0
    assert f"{example.stem}-results" in out
    assert json.loads(Path(f"{example.stem}-results/results.json").read_text())["passed"]


def test_a_run_does_what_the_same_python_would(write, undrawn):
    results = lab.run(
        write("""
        [machine]
        seed = 3
        a_units = 100
        [[stage]]
        train = "letters:AEX"
        cards = 20
        epochs = 2
        watch = "letters:AEX"
        [[stage]]
        save = "early"
        [[stage]]
        damage = { dead_units = 0.4 }
        [[stage]]
        change = { step = 3 }
        [[stage]]
        train = "letters:AEX"
        cards = 20
        trials = 25
        [[stage]]
        test = "letters:AEX"
        """)
    )
    deck, exam = mark1.load_deck("letters:AEX", 3, 20), stimuli.test_deck("letters:AEX", 3)
    machine = mark1.Machine("AEX", seed=3, a_units=100)
    retinas, fresh = machine.see(deck.pictures), machine.see(exam.pictures)
    history = []
    for _ in range(2):
        [one] = machine.train(retinas, deck.labels, 1).history
        history.append((one.errors, machine.score(fresh, exam.labels).accuracy))
    early = machine.weights
    machine.change(dead_units=0.4, step=3)
    machine.training(retinas, deck.labels).advance(25)
    score = machine.score(fresh, exam.labels)

    folder = results.folder
    assert np.array_equal(mark1.Machine.load(folder / "early.mark1").weights, early)
    assert np.array_equal(mark1.Machine.load(folder / "machine.mark1").weights, machine.weights)
    assert results.rows[-1]["accuracy"] == score.accuracy
    assert results.rows[-1]["lamp_accuracy"] == score.lamp_accuracy
    rows = table(folder / "history.csv")
    assert [(int(row["errors"]), float(row["watched_accuracy"])) for row in rows] == history
    rows = [row for row in table(folder / "confusion.csv") if row["stage"] == "test"]
    counts = {(row["label"], row["answer"]): int(row["count"]) for row in rows}
    assert counts["A", "A"] == score.confusion[0, 0]
    assert sum(counts.values()) == score.total
    record = json.loads((folder / "settings.json").read_text())
    assert record["seeds"] == [3]
    assert record["runs"][0]["settings"]["travel"] == machine.settings.travel
    assert record["versions"]["mark1"] == mark1.__version__


def test_the_same_file_gives_the_same_bytes_in_a_new_folder(command, write):
    path = write("[machine]\nnoise = 0.1\n" + BARS + 'epochs = 3\n[[stage]]\ntest = "bars"')
    first, second = (command("run", path, "--json").json for _ in range(2))
    assert first == second == json.loads(Path("job-results/results.json").read_text())
    assert contents("job-results") == contents("job-results-2")


@pytest.mark.parametrize(
    ("expectation", "status"),
    [
        ("at_least = { accuracy = 1, converged = true }", 0),
        ("at_most = { total = 40 }", 0),
        ("at_most = { total = 39 }", 1),
        ("epochs = 0\nat_least = { accuracy = 0.1 }", 1),
    ],
)
def test_expectations_set_the_exit_status(command, write, undrawn, expectation, status):
    outcome = command("run", write(BARS + expectation))
    assert outcome.status == status
    assert ("NOT MET" in outcome.out) == bool(status)
    assert Path("job-results/report.html").exists()


def test_paths_start_from_the_file_and_a_saved_machine_goes_on(write, undrawn):
    train = '[[stage]]\ntrain = "blocks.npz"\nepochs = 2\n'
    forced = '[machine]\nprocedure = "forced"\n'
    first = write(forced + train, "study/first.toml")
    save_blocks("study/blocks.npz")
    lab.run(first, "study/first")
    second = lab.run(write('[machine]\nload = "first/machine.mark1"\n' + train, "study/b.toml"))
    whole = lab.run(write(forced + train + train, "study/whole.toml"))
    assert second.machine.presentations == 80
    assert np.array_equal(second.machine.weights, whole.machine.weights)
    with pytest.raises(mark1.Mark1Error, match="holds the machine that this run loads"):
        lab.run("study/b.toml", "study/first", overwrite=True)


def test_an_interruption_keeps_the_machine_and_its_history(command, write, monkeypatch):
    show = Training._show

    def interrupted(training, *cards):
        if training.report.epochs == 3:
            raise KeyboardInterrupt
        return show(training, *cards)

    monkeypatch.setattr(Training, "_show", interrupted)
    status, _, err = command("run", write('[machine]\nprocedure = "forced"\n' + BARS))
    assert status == 130
    assert "job-results" in err
    assert mark1.Machine.load("job-results/machine.mark1").presentations == 120
    assert len(table("job-results/history.csv")) == 3
    summary = json.loads(Path("job-results/results.json").read_text())
    assert (summary["status"], summary["passed"]) == ("interrupted", False)


@pytest.mark.parametrize("seeds", [[], ["--seeds", 1]], ids=["run", "sweep"])
def test_ctrl_c_during_the_final_writing_loses_nothing(command, write, undrawn, monkeypatch, seeds):
    command("run", write(BARS), "--out", "calm", *seeds)
    fsync = os.fsync

    def interrupted(file):
        if Path("job-results/run.toml").exists() and next(writes) >= len(seeds):
            signal.raise_signal(signal.SIGINT)
        fsync(file)

    writes = itertools.count(1)
    monkeypatch.setattr(os, "fsync", interrupted)
    assert command("run", "job.toml", *seeds).status == 130
    assert contents("job-results") == contents("calm")


def test_excel_is_told_that_the_tables_are_utf_8(write, undrawn):
    save_blocks("blocks.npz", ("\u00c9", "\u732b"))
    saved = (
        lab.run(write("[[stage]]\ntrain = 'blocks.npz'")).folder / "confusion.csv"
    ).read_bytes()
    assert saved.startswith(b"\xef\xbb\xbfstage,label")
    assert ",\u00c9,".encode() in saved
    assert Path("job-results/history.csv").read_bytes().startswith(b"stage,pass")


def test_a_recording_has_the_positions_at_each_interval_and_at_the_end(write):
    text = "[machine]\nrecord = 30\nprocedure = 'forced'\n" + 2 * (BARS + "epochs = 1\n")
    results = lab.run(write(text))
    deck = mark1.load_deck("bars")
    with np.load(results.folder / "potentiometers.npz") as record:
        assert record["cards"].tolist() == [0, 30, 60, 80]
        for cards, weights in zip(record["cards"], record["weights"], strict=True):
            machine = mark1.Machine(deck.classes, procedure="forced")
            machine.training(deck.pictures, deck.labels).advance(cards)
            assert np.array_equal(weights, machine.weights)
    assert "Their paths" in (results.folder / "report.html").read_text("utf-8")


def test_split_data_is_learned_from_one_part_and_tested_on_the_other(write, undrawn):
    deck = mark1.load_deck("digits:38", cards=10)
    x, y = deck.pictures, deck.labels
    np.savez("split.npz", x_train=x[:14], y_train=y[:14], x_test=x[14:], y_test=y[14:])
    test = "[[stage]]\ntest = true\n"
    text = "[machine]\ndeck = 'split.npz'\n[[stage]]\ntrain = true\n" + 2 * test + "fresh = false"
    assert [row["total"] for row in lab.run(write(text)).rows] == [14, 6, 14]


def test_validation_and_labels_mean_what_they_do_on_the_command_line(command, write, undrawn):
    deck = mark1.load_deck("digits:17", cards=10)
    keys = "'x.npy'\nlabels = 'answers.txt'\n"
    machine = "[machine]\nvalidation = 0.3\nseed = 4\na_units = 20\n"
    path = write(f"{machine}[[stage]]\ntrain = {keys}[[stage]]\ntest = {keys}", "in/job.toml")
    np.save("in/x.npy", deck.pictures)
    write("\n".join(deck.labels), "in/answers.txt")
    results = lab.run(path)
    options = "--labels", "in/answers.txt", "--validation", 0.3, "--seed", 4, "--a-units", 20
    found = command("train", "in/x.npy", *options, "--out", "m.mark1", "--json").json
    assert [row["total"] for row in results.rows] == [14, 6]
    assert results.rows[1]["accuracy"] == found["test_accuracy"]
    assert np.array_equal(results.machine.weights, mark1.Machine.load("m.mark1").weights)


def test_a_sheet_is_a_deck(write, undrawn):
    sheet = Image.new("L", (500, 260), "white")
    for row, text in enumerate(["A  A  A", "X  X  X  X"]):
        ImageDraw.Draw(sheet).text((30, 30 + 110 * row), text, font_size=70)
    sheet.save("sheet.png")
    results = lab.run(write("[[stage]]\ntrain = 'sheet.png'\nrows = 'AX'"))
    assert (results.machine.classes, results.rows[0]["total"]) == (["A", "X"], 7)


def test_a_watched_deck_keeps_its_own_labels(write, undrawn):
    deck = mark1.load_deck("left-right", cards=5)
    np.save("x.npy", deck.pictures)
    write("\n".join(deck.labels), "answers.txt")
    np.savez("other.npz", images=deck.pictures[::-1], labels=deck.labels[::-1])
    text = "[[stage]]\ntrain = 'x.npy'\nlabels = 'answers.txt'\nwatch = 'other.npz'"
    assert table(lab.run(write(text)).folder / "history.csv")[-1]["watched_accuracy"] == "1.0"
