"""Cards that a machine was trained on never pass for a test, in a command or in a run file."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mark1
from mark1 import lab
from mark1.machine.seen import SeenCards

DECK = mark1.load_deck("digits:358", cards=30)
SMALL = "--a-units", 300
TRAIN = "[[stage]]\ntrain = 'data.npz'\n"
TEST = "[[stage]]\ntest = 'data.npz'\n"


def save(name, deck):
    np.savez(name, images=deck.pictures, labels=deck.labels)


@pytest.fixture(autouse=True)
def data(command, monkeypatch):
    monkeypatch.setattr("mark1.plots.StyledFigure.savefig", lambda *_, **__: None)
    save("data.npz", DECK)


def run(stages, machine=""):
    Path("job.toml").write_text(f"[machine]\na_units = 300\n{machine}\n{stages}")
    return lab.run("job.toml", jobs=1)


def line(outcome, heading):
    [found] = [one for one in outcome.out.splitlines() if one.startswith(f"{heading}  ")]
    return found


def accuracy(path, deck):
    machine = mark1.Machine.load(path)
    return machine.score(machine.see(deck.pictures), deck.labels).accuracy


def test_testing_on_the_training_file_is_no_test(command):
    arguments = "train", "data.npz", "--test", "data.npz", *SMALL, "--out", "m.mark1"
    trained = command(*arguments, "--json").json
    assert (trained["test_accuracy"], trained["seen"]) == (None, 90)
    assert "%" not in line(command(*arguments), "Test")
    tested = command("test", "m.mark1", "data.npz", "--json").json
    assert (tested["seen"], tested["unseen"]) == (90, None)
    text = command("test", "m.mark1", "data.npz", "--report", "r.html")
    assert "%" not in line(text, "Test")
    assert "90 cards that it was trained on" in line(text, "Seen")
    assert "90 cards that the machine was trained on" in Path("r.html").read_text("utf-8")


def test_the_other_cards_are_scored_apart_and_keep_their_numbers(command):
    save("first.npz", DECK[:12])
    trained = command("train", "first.npz", "--test", "data.npz", "--out", "m.mark1", "--json").json
    tested = command("test", "m.mark1", "data.npz", "--json").json
    honest = accuracy("m.mark1", DECK[12:])
    assert trained["test_accuracy"] == tested["unseen"]["accuracy"] == honest < tested["accuracy"]
    assert (tested["seen"], tested["unseen"]["total"], tested["total"]) == (12, 78, 90)
    text = command("test", "m.mark1", "data.npz")
    assert f"{honest:.2%} right of 78 cards" in line(text, "Test")
    assert line(text, f"card {tested['misread'][0]['card']}")


def test_a_hold_out_has_no_copy_of_a_training_card(command):
    save("copy.npz", DECK[::-1])
    options = *SMALL, "--validation", 0.2, "--out", "m.mark1", "--json"
    result = command("train", "data.npz", "copy.npz", *options).json
    assert (result["train"]["total"], result["test"]["total"]) == (144, 36)
    tested = command("test", "m.mark1", "data.npz", "--json").json
    assert (tested["seen"], tested["unseen"]["accuracy"]) == (72, result["test_accuracy"])


@pytest.mark.parametrize("more", [[], ["--framing", "fixed"]])
def test_resuming_holds_out_only_what_was_never_trained_on(command, more):
    command("train", "data.npz", *SMALL, "--out", "all.mark1")
    resume = "train", "data.npz", *more, "--out", "m.mark1", "--resume"
    refused = command(*resume, "all.mark1", "--validation", 0.2)
    assert (refused.status, "trained on all of them" in refused.err) == (2, True)
    command("train", "data.npz", *SMALL, "--validation", 0.2, "--out", "m.mark1")
    for share in 0.2, 0.5:
        result = command(*resume, "m.mark1", "--validation", share, "--json").json
        assert (result["train"]["total"], result["test"]["total"]) == (72, 18)


def test_held_out_cards_compare_saved_machines(command):
    def train(name, *more):
        options = *SMALL, "--validation", 0.3, "--out", name, "--json", *more
        return command("train", "data.npz", *options).json["test_accuracy"]

    expected = [train("a.mark1"), train("b.mark1", "--framing", "fixed", "--epochs", 1)]
    results = command("test", "a.mark1", "b.mark1", "data.npz", "--json").json
    assert [one["unseen_by_all"]["accuracy"] for one in results] == expected
    assert [one["unseen_by_all"]["total"] for one in results] == [27, 27]
    train("c.mark1", "--seed", 1)
    text = command("test", "a.mark1", "c.mark1", "data.npz")
    assert line(text, "a.mark1").split()[1:4] == ["63", "27", f"{expected[0]:.2%}"]
    assert "new to all" in text.out


def test_a_part_that_the_file_lacks_is_refused(command):
    command("train", "data.npz", *SMALL, "--out", "m.mark1")
    status, _, err = command("test", "m.mark1", "data.npz", "--part", "validation")
    assert (status, "no validation part" in err) == (2, True)


def test_a_pooled_training_says_whose_cards_the_test_used(command):
    arguments = "train", "digits:358", "data.npz", "--cards", 50, "--seed", 1, *SMALL
    used = line(command(*arguments), "Tested on")
    assert ("digits:358" in used, "data.npz" in used) == (True, False)
    sources = command(*arguments, "--validation", 0.2, "--json").json["tested_on"]["sources"]
    assert [one["name"] for one in sources] == ["digits:358", "data.npz"]
    assert sum(one["total"] for one in sources) == 48


def test_fresh_cards_that_look_like_training_cards_still_count(command):
    trained = command("train", "square-circle", "--out", "m.mark1", "--json").json
    fresh = mark1.load_deck("square-circle", part="test")
    assert mark1.Machine.load("m.mark1").has_seen(fresh.pictures).any()
    assert (trained["test"]["total"], trained["seen"]) == (400, 0)
    assert command("test", "m.mark1", "square-circle", "--json").json["seen"] == 0
    assert (
        command("test", "m.mark1", "square-circle", "--part", "train", "--json").json["seen"] == 400
    )
    rows = run("[[stage]]\ntrain = 'square-circle'\n[[stage]]\ntest = 'square-circle'").rows
    assert (rows[1]["total"], rows[1]["seen"]) == (400, 0)


@pytest.mark.parametrize(("matches", "left_out"), [(2, 0), (10, 10)])
def test_a_data_sets_own_test_part_is_scored_whole_unless_much_of_it_was_trained_on(
    command, matches, left_out
):
    train, test = DECK[: 30 + matches], DECK[30:]
    arrays = {"x_train": train.pictures, "x_test": test.pictures}
    np.savez("data.npz", y_train=train.labels, y_test=test.labels, **arrays)
    trained = command("train", "data.npz", *SMALL, "--out", "m.mark1", "--json")
    assert (trained.json["seen"], trained.json["test"]["total"]) == (left_out, 60 - left_out)
    assert ("2 of the 60 cards" in trained.err) == (not left_out)
    assert command("test", "m.mark1", "data.npz", "--json").json["seen"] == left_out
    assert run(TRAIN + TEST).rows[1]["total"] == 60 - left_out


def test_a_machine_from_an_older_file_says_that_it_cannot_tell(command):
    command("train", "data.npz", *SMALL, "--out", "m.mark1")
    assert command("test", "m.mark1", "data.npz").err == ""
    machine = mark1.Machine.load("m.mark1")
    machine.state = replace(machine.state, seen=SeenCards())
    machine.save("m.mark1")
    assert "cannot be told apart" in command("test", "m.mark1", "data.npz").err


def test_parity_has_no_cards_but_its_training_cards(command):
    assert command("train", "parity:2", "--json").json["test_accuracy"] is None


@pytest.mark.parametrize(
    "stages",
    [
        TRAIN + TEST,
        TRAIN + "shift = 2\n" + TEST,
        TRAIN + "rotate = 30\n" + TEST,
        TRAIN + TEST + "shift = 1\nrepeat = 2\n",
        TRAIN + "[[stage]]\nchange = { framing = 'fixed' }\n" + TEST,
        TRAIN + "[[stage]]\ntransfer = { stuck_motors = 0.1 }\n" + TEST,
    ],
    ids=["plain", "shifted", "turned", "shifted in the test", "reframed", "transferred"],
)
def test_training_cards_meet_no_expectation_unless_the_stage_asks_for_them(stages):
    expectation = "at_least = { accuracy = 0.1 }\n"
    results = run(stages + expectation)
    assert not results.passed
    assert (results.rows[-1]["total"], results.rows[-1]["accuracy"]) == (0, None)
    assert "fresh = false" in results.summary["obstacles"][-1]
    assert run(stages + expectation + "fresh = false").passed


def test_a_sweep_says_that_it_left_the_training_cards_out(command):
    assert not run(TRAIN + TEST + "at_most = { accuracy = 1 }", "seeds = 2").passed
    assert (
        "on 0 test cards, without 90 that were trained on"
        in command("run", "job.toml", "--jobs", 1).out
    )


@pytest.mark.parametrize("name", ["data.npz", "./data.npz", "copy.npz"])
def test_validation_holds_however_the_test_names_the_cards(name):
    shutil.copy("data.npz", "copy.npz")
    results = run(f"{TRAIN}[[stage]]\ntest = '{name}'", "validation = 0.2")
    assert [row["total"] for row in results.rows] == [72, 18]


def test_a_run_holds_out_from_pooled_copies_and_a_loaded_machine_as_train_does(command):
    save("copy.npz", DECK[::-1])
    stages = "[[stage]]\ntrain = ['data.npz', 'copy.npz']\n" + TEST
    assert [row["total"] for row in run(stages, "validation = 0.2").rows] == [144, 18]
    Path("on.toml").write_text(
        f"[machine]\nload = 'job-results/machine.mark1'\nvalidation = 0.5\n{TRAIN}{TEST}"
    )
    assert [row["total"] for row in lab.run("on.toml").rows] == [72, 18]
