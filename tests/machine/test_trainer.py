import sys
import zlib
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mark1
from mark1.machine import trainer
from tests.cards import blots, machines, seen


def test_the_1960_machine_learns_the_printed_alphabet_within_40_exposures():
    retinas, labels = seen("typeset")
    learned = 0
    for seed in range(20):
        machine = mark1.Machine(sorted(labels), "mark1", seed=seed)
        report = machine.train(retinas, labels, epochs=40)
        assert machine.r_units == 5
        learned += report.converged and machine.score(retinas, labels).lamp_accuracy == 1
    assert learned >= 19


@pytest.mark.parametrize("preset", ["mark1", "wide"])
@pytest.mark.parametrize("system", ["alpha", "gamma"])
def test_forced_training_learns(preset, system):
    machine = mark1.Machine("AEOX", preset, procedure="forced", system=system)
    report = machine.train(*seen("letters:AEOX", cards=100), epochs=3)
    assert report.stopped == "epochs"
    assert machine.score(*seen("letters:AEOX", seed=1, cards=100)).accuracy > 0.7


@pytest.mark.parametrize("preset", ["mark1", "wide"])
@pytest.mark.parametrize("code", ["one-hot", "binary"])
@pytest.mark.parametrize("seed", range(5))
def test_spontaneous_training_separates_left_from_right_with_no_labels(preset, code, seed):
    retinas, labels = seen("left-right")
    machine = mark1.Machine(set(labels), preset, procedure="spontaneous", code=code, seed=seed)
    machine.train(retinas, epochs=5)
    score = machine.score(*seen("left-right", seed=1))
    assert score.no_answer == 0
    assert max(score.accuracy, 1 - score.accuracy) > 0.9


@given(machines(faults=True))
def test_card_by_card_equals_one_call(machine):
    retinas, labels = blots(machine.classes, 25)
    twin = machine.copy()
    machine.train(retinas, labels, epochs=1, shuffle=False)
    for retina, label in zip(retinas, labels, strict=True):
        twin.train([retina], [label], epochs=1)
    assert np.array_equal(machine.weights, twin.weights)


@given(machines(faults=True), st.integers(0, 39))
def test_a_run_that_is_paused_saved_and_resumed_ends_the_same(tmp_path_factory, machine, pause):
    cards = blots(machine.classes, 20)
    path = tmp_path_factory.mktemp("paused") / "paused.mark1"
    paused = machine.copy()
    whole = machine.train(*cards, epochs=3)
    first = paused.training(*cards, epochs=3)
    for _ in range(pause):
        first.advance(1)
    paused.save(path)
    resumed = mark1.Machine.load(path)
    rest = resumed.train(*cards, epochs=3 - first.report.epochs)
    assert np.array_equal(machine.weights, resumed.weights)
    assert first.report.history + rest.history == whole.history


def test_another_deck_does_not_take_up_an_unfinished_pass():
    machine = mark1.Machine("AB")
    machine.training(*blots("AB", 20)).advance(5)
    machine.train(*blots("AB", 20, seed=1), epochs=1)
    assert machine.presentations == 25


def test_a_deck_too_large_to_keep_its_activity_gives_the_same_result(monkeypatch):
    cards = blots("ABC", 300)
    kept, afresh = mark1.Machine("ABC", dead_cells=0.1), mark1.Machine("ABC", dead_cells=0.1)
    kept.train(*cards, epochs=3)
    monkeypatch.setattr(trainer, "KEPT_BYTES", 0)
    afresh.train(*cards, epochs=3)
    assert np.array_equal(kept.weights, afresh.weights)


def test_a_setting_changed_during_a_run_takes_effect():
    retinas, labels = blots("AB", 20)
    machine = mark1.Machine("AB")
    run = machine.training(retinas, labels, epochs=1, shuffle=False)
    run.advance(10)
    machine.change(threshold=1, system="gamma")
    machine.knock_out(slice(100))
    twin = machine.copy()
    run.advance(10)
    twin.train(retinas[10:], labels[10:], epochs=1, shuffle=False)
    assert np.array_equal(machine.weights, twin.weights)


def test_a_patch_during_a_run_takes_effect():
    def patch(_):
        if not twins:
            machine.patch(0, 0, 0)
            machine.set_threshold(1, -9)
            twins.append(machine.copy())

    retinas, labels = blots("AB", 9000)
    machine, twins = mark1.Machine("AB", procedure="forced", travel=2000), []
    machine.train(retinas, labels, epochs=2, shuffle=False, progress=patch)
    (twin,) = twins
    assert 0 < twin.presentations < 9000
    twin.train(retinas[twin.presentations :], labels[twin.presentations :], 1, shuffle=False)
    twin.train(retinas, labels, 1, shuffle=False)
    assert np.array_equal(machine.weights, twin.weights)


def test_the_report_counts_the_answers_given_before_each_pulse():
    retinas, labels = blots("ABC", 30)
    machine = mark1.Machine("ABC")
    twin, errors, corrections = machine.copy(), 0, 0
    for retina, label in zip(retinas, labels, strict=True):
        before = twin.weights
        errors += twin.predict([retina]) != [label]
        twin.train([retina], [label], epochs=1)
        corrections += not np.array_equal(before, twin.weights)
    report = machine.train(retinas, labels, epochs=100, shuffle=False)
    assert report.history[0] == (30, errors, corrections)
    assert report.converged
    assert [one.corrections == 0 for one in report.history] == [False] * (report.epochs - 1) + [
        True
    ]


def test_the_report_names_what_cannot_be_learned():
    retinas, _ = blots("AB", 3)
    retinas[1], retinas[2] = retinas[0], False
    clash, blank = mark1.Machine("oOx").train(retinas, ["o", "O", "x"]).obstacles
    assert "'o' and 'O' have pictures that reach the retina identically" in clash
    assert "1 of 3 cards leave the retina unlit" in blank


@pytest.mark.parametrize(
    ("cards", "labels", "epochs", "message"),
    [
        (2, ["A"], 1, "2 retinas need one label each, but got 1"),
        (2, ["A", "Q"], 1, "does not know the class 'Q'"),
        (2, ["A", None], 1, "does not know the class 'None'"),
        (2, None, 1, "needs labels"),
        (2, "AB", -1, "epochs cannot be -1"),
        (2, "AB", 1.5, "epochs cannot be 1.5"),
        (0, [], 1, "no cards"),
    ],
)
def test_bad_training_is_refused_and_turns_nothing(cards, labels, epochs, message):
    machine = mark1.Machine("AB")
    with pytest.raises(mark1.Mark1Error, match=message):
        machine.train(blots("AB", 2)[0][:cards], labels, epochs)
    assert not machine.weights.any()


def interrupted_at_line(number, work):
    """Raise KeyboardInterrupt at that line of the machine's code. Return whether it was reached."""
    lines = count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == number:
            raise KeyboardInterrupt
        return trace if frame.f_globals["__name__"].startswith("mark1.") else None

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(usual)
    return False


def test_a_run_resumed_after_ctrl_c_at_any_line_ends_the_same(monkeypatch):
    monkeypatch.setattr(trainer, "BATCH_SECONDS", 1e6)
    cards = blots("AB", 70)
    blank = mark1.Machine("AB", a_units=20, procedure="forced", trainer_error=0.3)
    whole, stops = blank.copy(), set()
    whole.train(*cards, epochs=2)
    for line in count():
        machine = blank.copy()
        run = machine.training(*cards, epochs=2)
        if not interrupted_at_line(line, lambda run=run: (run.advance(66), run.finish())):
            break
        stops.add(machine.presentations)
        machine.train(*cards, epochs=2 - machine.presentations // 70)
        assert np.array_equal(machine.weights, whole.weights)
    assert stops == {0, 66, 70, 140}


def test_a_pass_left_unfinished_in_format_2_is_taken_up():
    retinas, labels = blots("AB", 20)
    machine = mark1.Machine("AB")
    machine.training(retinas, labels).advance(5)
    targets = np.array([label == "B" for label in labels], np.int32)
    checksum = zlib.crc32(retinas.tobytes(), zlib.crc32(targets.tobytes(), 1))
    machine.state = replace(machine.state, bookmark=machine.bookmark._replace(deck=checksum))
    machine.train(retinas, labels, epochs=1)
    assert machine.presentations == 20


def test_a_machine_remembers_just_the_cards_that_it_was_shown(tmp_path):
    retinas, labels = blots("AB", 900)
    machine = mark1.Machine("AB", shake=1, noise=0.1)
    shown = machine.training(retinas[:100], labels[:100]).advance(30).cards
    assert np.flatnonzero(machine.has_seen(retinas)).tolist() == sorted(shown)
    for card in range(600):
        machine.train(retinas[[card]], [labels[card]], epochs=1)
    machine.change(step=2)
    machine.save(tmp_path / "m.mark1")
    loaded = mark1.Machine.load(tmp_path / "m.mark1")
    assert loaded.has_seen(retinas).tolist() == [True] * 600 + [False] * 300
    assert not loaded.has_seen(retinas[0].ravel() ^ np.eye(400, dtype=bool)).any()
    loaded.zero()
    assert not loaded.has_seen(retinas).any()


@pytest.mark.parametrize("classes", [list("AÉЖ"), [0, 7, 300], [-1, 5, 10**6], ["ab", "c", "d"]])
def test_many_labels_are_matched_as_few_are(classes):
    retinas, labels = blots(classes, 1200)
    targets = mark1.Machine(classes[::-1]).score(retinas, np.array(labels)).targets
    assert targets.tolist() == [2 - classes.index(label) for label in labels]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "beyond the 1960 machine"),
        ({"dead_units": 0.5}, "256 of 512 A-units are dead"),
        ({"stuck_motors": 0.9}, "may be the cause: stuck_motors"),
    ],
)
def test_a_poor_run_is_put_down_to_one_cause(settings, cause):
    retinas, _ = blots("AB", 3000)
    labels = np.random.default_rng(0).choice(["A", "B"], 3000)
    (obstacle,) = mark1.Machine("AB", **settings).train(retinas, labels, epochs=5).obstacles
    assert cause in obstacle


def test_a_report_that_is_read_early_still_tells_of_the_end():
    run = mark1.Machine("oO").training(np.ones((2, 20, 20), bool), ["o", "O"], epochs=3)
    assert run.report.obstacles == []
    assert "reach the retina identically" in run.finish().obstacles[0]
